// What follows from the LU decomposition of a square matrix. NaN propagates.
#pragma once

#include <tenfold/linalg/batch.hpp>
#include <tenfold/linalg/lu.hpp>
#include <tenfold/ops/generators.hpp>

#include <numbers>

/// @page linalg Linear algebra
/// These need Eigen 3.4 or 5. Matrices are the last two axes of any expression on the host, and the
/// axes before them are a batch, which `par` shares out with the bits of `seq`. Results are new
/// tensors, with the static extents that follow from the operands'. Bools and integers are computed
/// in `double`, and 16-bit floats in `float`. A `value_error` names the first bad matrix of the
/// batch. NaN and infinities propagate wherever they are no error. [The guide](../linalg.md) has
/// the accuracy.

namespace tenfold {

namespace linalg {

/// `{sign, logabsdet}`: the result of `slogdet`.
template <expression Sign, expression Logarithm>
struct TENFOLD_NODISCARD_ASSIGNABLE signed_logarithm {
    Sign sign;
    Logarithm logabsdet;
};

} // namespace linalg

namespace detail::inline TENFOLD_ABI {

/// Larger factors would not stay in registers, and take long to compile.
inline constexpr int largest_unrolled_side = 8;

/// The Side of the `lu_factors` of some matrices.
template <matrices X>
inline constexpr int unrolled_side =
    static_diagonal<X> >= 2 && static_diagonal<X> <= largest_unrolled_side ? static_diagonal<X>
                                                                           : Eigen::Dynamic;

template <class T, int Side = Eigen::Dynamic>
matrix_fault solve_square(eigen_matrix<T> a, eigen_matrix<T>& b) {
    if (a.size() == 0) return nullptr;
    const lu_factors<T, Side> lu(a);
    if (lu.is_singular()) return "is singular";
    if (b.size() > 0) lu.solve_in_place(b);
    return nullptr;
}

template <class T, int Side = Eigen::Dynamic>
scaled_number<promote_t<T, double>> determinant_of(eigen_matrix<T> a) {
    if (a.size() == 0) return {1, 0};
    return lu_factors<T, Side>(a).determinant();
}

template <host_policy Policy, matrices X>
auto inverses(const char* op, const Policy& policy, const X& x) {
    const index_t side = checked_square(op, x);
    using T = field_t<X>;
    const auto batch = batch_of(op, x);
    auto result = batch.template result<T, static_rows<X>, static_columns<X>>(side, side);
    const auto& a = in_memory<T>(policy, x);
    batch.for_each(policy, x, [&](index_t k) {
        eigen_matrix<T> inverse = eigen_matrix<T>::Identity(side, side);
        const matrix_fault fault = solve_square<T, unrolled_side<X>>(batch.get(a, k), inverse);
        batch.put(result, k, inverse);
        return fault;
    });
    return result;
}

} // namespace detail::inline TENFOLD_ABI

namespace linalg::inline TENFOLD_ABI {

/// @family square
/// @throws shape_error if the matrices are not square.

/// @family inverting
/// @like square
/// @throws value_error if a matrix is singular, which means a pivot of exactly 0.

/// @family solving
/// b is one vector, or matrices whose batch broadcasts with a's.
/// @throws shape_error if a and b differ in rows, or their batches do not broadcast.

/// The x with `matmul(a, x) == b`.
/// @like inverting solving
template <detail::host_policy Policy, detail::matrices A, detail::right_side B>
auto solve(const Policy& policy, const A& a, const B& b) {
    detail::checked_square("solve", a);
    return detail::solutions("solve", policy, a, b,
                             detail::solve_square<detail::field_t<A, B>, detail::unrolled_side<A>>);
}

/// The inverse.
/// @like inverting
template <detail::host_policy Policy, detail::matrices X>
auto inv(const Policy& policy, const X& x) {
    return detail::inverses("inv", policy, x);
}

/// The determinant, which is 1 for 0 x 0.
/// @like square
template <detail::host_policy Policy, detail::matrices X>
auto det(const Policy& policy, const X& x) {
    using T = detail::field_t<X>;
    detail::checked_square("det", x);
    const auto batch = detail::batch_of("det", x);
    auto result = batch.template result<T>();
    const auto& a = detail::in_memory<T>(policy, x);
    batch.for_each(policy, x, [&](index_t k) {
        const auto [fraction, exponent] =
            detail::determinant_of<T, detail::unrolled_side<X>>(batch.get(a, k));
        detail::data_of(result)[k] = detail::simd::convert<T>(detail::shifted(
            fraction, static_cast<int>(std::clamp<index_t>(exponent, INT32_MIN, INT32_MAX))));
        return nullptr;
    });
    return result;
}

/// `{sign, logabsdet}`, which do not overflow: the determinant is `sign * exp(logabsdet)`. A
/// singular matrix gives 0 and minus infinity.
/// @like square
template <detail::host_policy Policy, detail::matrices X>
auto slogdet(const Policy& policy, const X& x) {
    using T = detail::field_t<X>;
    using real = detail::magnitude_t<T>;
    detail::checked_square("slogdet", x);
    const auto batch = detail::batch_of("slogdet", x);
    signed_logarithm result{batch.template result<T>(), batch.template result<real>()};
    const auto& a = detail::in_memory<T>(policy, x);
    batch.for_each(policy, x, [&](index_t k) {
        const auto [fraction, exponent] =
            detail::determinant_of<T, detail::unrolled_side<X>>(batch.get(a, k));
        const auto size = std::abs(fraction);
        using wide = std::remove_const_t<decltype(size)>;
        detail::data_of(result.sign)[k] =
            size == 0 ? T{0} : detail::simd::convert<T>(fraction / size);
        detail::data_of(result.logabsdet)[k] = static_cast<real>(
            std::log(size) + static_cast<wide>(exponent) * std::numbers::ln2_v<wide>);
        return nullptr;
    });
    return result;
}

/// The product of n copies, or of -n inverses, in the type of x.
/// @like square
/// @throws value_error if n is negative, and a matrix is singular or of integers.
template <detail::host_policy Policy, detail::matrices X, detail::integer N>
auto matrix_power(const Policy& policy, const X& x, N n) {
    using T = detail::value_t<X>;
    const index_t side = detail::checked_square("matrix_power", x);
    auto base = tenfold::eval(policy, x);
    auto left = static_cast<std::uint64_t>(n);
    if (std::cmp_less(n, 0)) {
        if constexpr (std::integral<T>)
            detail::fail<value_error>(
                "matrix_power: a negative power of integers; cast them first");
        else tenfold::assign(policy, base, detail::inverses("matrix_power", policy, base));
        left = 0 - left;
    }
    if (left == 0) {
        tenfold::assign(policy, base(ellipsis), tenfold::eye<T>(side));
        return base;
    }
    const auto multiply = [&](auto& product) {
        tenfold::assign(policy, product, tenfold::matmul(policy, product, base));
    };
    for (; left % 2 == 0; left /= 2) multiply(base);
    auto result = base;
    while ((left /= 2) > 0) {
        multiply(base);
        if (left % 2 == 1) multiply(result);
    }
    return result;
}

TENFOLD_WITHOUT_POLICY(solve)
TENFOLD_WITHOUT_POLICY(inv)
TENFOLD_WITHOUT_POLICY(det)
TENFOLD_WITHOUT_POLICY(slogdet)
TENFOLD_WITHOUT_POLICY(matrix_power)

} // namespace linalg::inline TENFOLD_ABI
} // namespace tenfold
