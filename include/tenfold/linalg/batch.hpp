// What the decompositions share: they take the matrices of a batch to Eigen one by one.
#pragma once

#include <tenfold/linalg/scaling.hpp>
#include <tenfold/products/host.hpp>

#include <algorithm>

// The sentence for a call that does not fit a function, and its form that runs under `seq`.
#define TENFOLD_WITHOUT_POLICY(name)                                                               \
    template <class T = void> auto name(...) {                                                     \
        static_assert(detail::never<T>,                                                            \
                      "tenfold: " #name " takes matrices in the last two axes of a tensor on the " \
                      "host, and then its own options");                                           \
        return detail::scalar_node<bool>(false);                                                   \
    }                                                                                              \
    template <detail::matrices X, class... Rest> auto name(const X& x, const Rest&... rest) {      \
        return linalg::name(seq, x, rest...);                                                      \
    }

/// @page linalg

namespace tenfold {

namespace linalg {

struct complete_t {};
struct reduced_t {};
/// Has `qr` and `svd` give square unitary factors, or only the columns that the product needs.
inline constexpr complete_t complete{};
inline constexpr reduced_t reduced{};

} // namespace linalg

namespace detail::inline TENFOLD_ABI {

template <class X>
concept numbers_on_host = expression<X> && kind_of<value_t<X>> != kind::custom &&
                          simd::one_of<memory_t<X>, host_memory, any_memory>;
template <class X>
concept matrices = numbers_on_host<X> && rank_v<X> >= 2;
/// A vector, or matrices.
template <class X>
concept right_side = numbers_on_host<X> && rank_v<X> >= 1;
template <class Form>
concept factor_form = simd::one_of<Form, linalg::complete_t, linalg::reduced_t>;

/// The type that Eigen computes in.
template <expression... Xs> using field_t = real_or_double_t<computed_t<promoted_t<Xs...>>>;

template <matrices X> inline constexpr index_t static_rows = extents_t<X>::statics[rank_v<X> - 2];
template <right_side X>
inline constexpr index_t static_columns = extents_t<X>::statics[rank_v<X> - 1];
template <matrices X>
inline constexpr index_t static_diagonal =
    static_rows<X> == 0 || static_columns<X> == 0 ? 0 : least(static_rows<X>, static_columns<X>);
static_assert(dyn < 0, "so the least of two static extents is dyn if either is");

template <matrices X> index_t diagonal_length(const X& x) {
    return least(x.extent(-2), x.extent(-1));
}

/// Returns their side.
template <matrices X> index_t checked_square(const char* op, const X& x) {
    static_assert(may_be_equal<extents<static_rows<X>>, extents<static_columns<X>>>(),
                  "tenfold: these matrices must be square");
    if (x.extent(-2) != x.extent(-1))
        fail<shape_error>(op, ": the matrices of shape ", shape_of(x), " are not square");
    return x.extent(-1);
}

/// What is wrong with a matrix, or null.
using matrix_fault = const char*;
inline constexpr matrix_fault not_finite = "has NaN or infinities",
                              not_converged = "did not converge";

/// The leading axes of some operands, broadcast together.
template <class Extents> struct matrix_batch {
    static constexpr int rank = Extents::rank;
    const char* op;
    dims<rank> shape;

    /// A new tensor with these axes, and then some more.
    template <class T, index_t... Statics, std::same_as<index_t>... Sizes>
    auto result(Sizes... sizes) const {
        using all = extents_for<followed_by(Extents::statics, Statics...)>;
        check_shape(op, followed_by(shape, sizes...), sizeof(T));
        return tensor_under_t<sequenced_policy, T, all>(uninitialized_t{},
                                                        all(followed_by(shape, sizes...)));
    }

    /// A copy of an operand's matrix k. A vector is one column.
    template <stored X> eigen_matrix<value_t<X>> get(const X& x, index_t k) const {
        const auto& all = as_matrices<1>(x);
        const auto* const first = data_of(all);
        const index_t rows = all.extent(-2), columns = all.extent(-1), pitch = all.stride(-2),
                      step = all.stride(-1);
        const index_t start =
            cpu::position_in(k, shape, batch_axes<rank>(strides_of(x), shape_of(x), 0));
        eigen_matrix<value_t<X>> copy(rows, columns);
        for (index_t c = 0; c < columns; ++c)
            for (index_t r = 0; r < rows; ++r) copy(r, c) = first[start + r * pitch + c * step];
        return copy;
    }

    /// Writes part k of a result.
    template <stored Result>
    static void put(Result& to, index_t k, const eigen_matrix<value_t<Result>>& part) {
        eigen_result(data_of(to) + k * part.size(), part.rows(), part.cols(), part.cols()) = part;
    }

    /// Calls f(k) for each matrix of x, whose right sides have `width` columns.
    /// The fault that is reported is the first, on any threads.
    template <host_policy Policy, matrices X, std::invocable<index_t> F>
    void for_each(const Policy& policy, const X& x, F f, index_t width = 0) const {
        constexpr index_t most_shares = 256, to_start = 1024;
        const index_t count = product(shape),
                      steps = least(x.extent(-2) * x.extent(-1), 1 << 20) *
                              least(diagonal_length(x), 1 << 10),
                      work = least(count, INT32_MAX) * (to_start + steps),
                      shares = least(count, policy.threads_for(work) == 1 ? 1 : most_shares),
                      share = divide_up(count, most(shares, 1));
        const auto side = static_cast<double>(most(x.extent(-2), x.extent(-1)));
        const double bytes = side * most(side, static_cast<double>(width)) * sizeof(field_t<X>);
        array<std::pair<index_t, matrix_fault>, most_shares> faults{};
        policy.for_each(shares, work, [&](index_t part) {
            run_eigen(bytes, [&] {
                for (index_t k = part * share; k < least((part + 1) * share, count); ++k)
                    if (const matrix_fault fault = f(k)) {
                        faults[part] = {k, fault};
                        return;
                    }
            });
        });
        for (const auto& [k, fault] : faults)
            if (fault != nullptr) refuse(k, fault);
    }

  private:
    static constexpr auto followed_by(const dims<rank>& first, std::same_as<index_t> auto... rest) {
        dims<rank + sizeof...(rest)> all{};
        [[maybe_unused]] int next = 0;
        for (const index_t extent : first) all[next++] = extent;
        ((all[next++] = rest), ...);
        return all;
    }

    [[noreturn]] void refuse(index_t number, matrix_fault fault) const {
        if (rank == 0) fail<value_error>(op, ": the matrix ", fault);
        dims<rank> place{};
        for (int k = rank - 1; k >= 0; number /= shape[k--]) place[k] = number % shape[k];
        fail<value_error>(op, ": the matrix at ", place, " of the batch ", fault);
    }
};

template <right_side... Xs> auto batch_of(const char* op, const Xs&... xs) {
    constexpr int rank = std::max({rank_v<Xs>...}) - 2;
    require_broadcastable<batch_extents_t<rank, Xs>...>();
    return matrix_batch<broadcast_extents<batch_extents_t<rank, Xs>...>>{
        op, batch_shape<rank>(op, xs...)};
}

/// The solutions that `solve(a, b)` leaves in b, for matrices of a and their right sides.
template <host_policy Policy, matrices A, right_side B, class Solve>
auto solutions(const char* op, const Policy& policy, const A& a, const B& b, Solve solve) {
    using T = field_t<A, B>;
    constexpr int row_axis = most(rank_v<B> - 2, 0);
    static_assert(may_be_equal<extents<static_rows<A>>, extents<extents_t<B>::statics[row_axis]>>(),
                  "tenfold: the right side must have as many rows as the matrix");
    if (b.extent(row_axis) != a.extent(-2))
        fail<shape_error>(op, ": shapes ", shape_of(a), " and ", shape_of(b),
                          " do not fit: ", a.extent(-2), " rows meet ", b.extent(row_axis));
    const auto batch = batch_of(op, a, b);
    auto result = [&] {
        if constexpr (rank_v<B> == 1)
            return batch.template result<T, static_columns<A>>(a.extent(-1));
        else
            return batch.template result<T, static_columns<A>, static_columns<B>>(a.extent(-1),
                                                                                  b.extent(-1));
    }();
    const auto& left = in_memory<T>(policy, a);
    const auto& right = in_memory<T>(policy, b);
    batch.for_each(
        policy, a,
        [&](index_t k) {
            eigen_matrix<T> x = batch.get(right, k);
            const matrix_fault fault = solve(batch.get(left, k), x);
            if (fault == nullptr) batch.put(result, k, x);
            return fault;
        },
        b.extent(-1));
    return result;
}

} // namespace detail::inline TENFOLD_ABI
} // namespace tenfold
