// The singular value decomposition, and what follows from it.
#pragma once

#include <tenfold/linalg/singular_factors.hpp>

/// @page linalg

namespace tenfold {

namespace linalg {

/// `{u, s, vh}`: the result of `svd`.
template <expression U, expression S, expression Vh>
struct TENFOLD_NODISCARD_ASSIGNABLE svd_factors {
    U u;
    S s;
    Vh vh;
};

} // namespace linalg

namespace detail::inline TENFOLD_ABI {

inline void check_tolerance(const char* op, std::optional<double> share) {
    if (share && (simd::is_nan(*share) || *share < 0))
        fail<value_error>(op, ": the tolerance must not be negative or NaN");
}

/// Calls f(k, the factors of matrix k).
template <host_policy Policy, matrices X, class Extents, class F>
void for_each_svd(const Policy& policy, const X& x, const matrix_batch<Extents>& batch,
                  singular_vectors vectors, F f) {
    const auto& a = in_memory<field_t<X>>(policy, x);
    batch.for_each(policy, x, [&](index_t k) {
        const singular_factors<field_t<X>> factors(batch.get(a, k), vectors);
        if (factors.fault == nullptr) f(k, factors);
        return factors.fault;
    });
}

template <host_policy Policy, matrices X>
auto singular_values(const char* op, const Policy& policy, const X& x) {
    using factors = singular_factors<field_t<X>>;
    const auto batch = batch_of(op, x);
    auto result =
        batch.template result<magnitude_t<field_t<X>>, static_diagonal<X>>(diagonal_length(x));
    for_each_svd(policy, x, batch, singular_vectors::omitted,
                 [&](index_t k, const factors& found) { batch.put(result, k, found.values()); });
    return result;
}

} // namespace detail::inline TENFOLD_ABI

namespace linalg::inline TENFOLD_ABI {

/// `{u, s, vh}`, with s descending: x is u, times the diagonal s, times vh. The form is `complete`
/// or `reduced`. The vectors may differ from NumPy's by a sign or a phase.
/// @call svd([policy], expression x, form = complete)
/// @like iterating
template <detail::host_policy Policy, detail::matrices X, detail::factor_form Form = complete_t>
auto svd(const Policy& policy, const X& x, Form = {}) {
    using T = detail::field_t<X>;
    using factors = detail::singular_factors<T>;
    constexpr bool is_complete = std::same_as<Form, complete_t>;
    constexpr index_t m = detail::static_rows<X>, n = detail::static_columns<X>,
                      both = detail::static_diagonal<X>;
    const index_t rows = x.extent(-2), columns = x.extent(-1), count = detail::diagonal_length(x);
    const auto batch = detail::batch_of("svd", x);
    svd_factors result{
        batch.template result<T, m, (is_complete ? m : both)>(rows, is_complete ? rows : count),
        batch.template result<detail::magnitude_t<T>, both>(count),
        batch.template result<T, (is_complete ? n : both), n>(is_complete ? columns : count,
                                                              columns)};
    detail::for_each_svd(policy, x, batch,
                         is_complete ? detail::singular_vectors::complete
                                     : detail::singular_vectors::reduced,
                         [&](index_t k, const factors& found) {
                             batch.put(result.u, k, found.u);
                             batch.put(result.s, k, found.values());
                             batch.put(result.vh, k, found.v.adjoint());
                         });
    return result;
}

/// The singular values, descending.
/// @like iterating
template <detail::host_policy Policy, detail::matrices X>
auto svdvals(const Policy& policy, const X& x) {
    return detail::singular_values("svdvals", policy, x);
}

/// @family truncating
/// Singular values of up to `rtol` times the largest count as 0. By default that is the type's
/// epsilon times the longer side.
/// @like iterating
/// @throws value_error if rtol is negative or NaN.

/// The number of singular values that are not 0, as an int64.
/// @like truncating
template <detail::host_policy Policy, detail::matrices X>
auto matrix_rank(const Policy& policy, const X& x, std::optional<double> rtol = {}) {
    using factors = detail::singular_factors<detail::field_t<X>>;
    detail::check_tolerance("matrix_rank", rtol);
    const auto batch = detail::batch_of("matrix_rank", x);
    auto result = batch.template result<index_t>();
    detail::for_each_svd(
        policy, x, batch, detail::singular_vectors::omitted,
        [&](index_t k, const factors& found) { detail::data_of(result)[k] = found.rank(rtol); });
    return result;
}

/// The pseudoinverse.
/// @like truncating
template <detail::host_policy Policy, detail::matrices X>
auto pinv(const Policy& policy, const X& x, std::optional<double> rtol = {}) {
    using T = detail::field_t<X>;
    using factors = detail::singular_factors<T>;
    detail::check_tolerance("pinv", rtol);
    const auto batch = detail::batch_of("pinv", x);
    auto result = batch.template result<T, detail::static_columns<X>, detail::static_rows<X>>(
        x.extent(-1), x.extent(-2));
    detail::for_each_svd(
        policy, x, batch, detail::singular_vectors::reduced,
        [&](index_t k, const factors& found) { batch.put(result, k, found.inverse(rtol)); });
    return result;
}

/// The shortest x that brings `matmul(a, x)` closest to b, alone.
/// @like solving truncating
template <detail::host_policy Policy, detail::matrices A, detail::right_side B>
auto lstsq(const Policy& policy, const A& a, const B& b, std::optional<double> rtol = {}) {
    using factors = detail::singular_factors<detail::field_t<A, B>>;
    detail::check_tolerance("lstsq", rtol);
    return detail::solutions("lstsq", policy, a, b, [rtol](auto matrix, auto& x) {
        const factors found(std::move(matrix), detail::singular_vectors::reduced);
        if (found.fault == nullptr) x = found.solve(std::move(x), rtol);
        return found.fault;
    });
}

TENFOLD_WITHOUT_POLICY(svd)
TENFOLD_WITHOUT_POLICY(svdvals)
TENFOLD_WITHOUT_POLICY(matrix_rank)
TENFOLD_WITHOUT_POLICY(pinv)
TENFOLD_WITHOUT_POLICY(lstsq)

} // namespace linalg::inline TENFOLD_ABI
} // namespace tenfold
