// The Cholesky, QR and Hermitian eigenvalue decompositions.
#pragma once

#include <tenfold/linalg/batch.hpp>
#include <tenfold/linalg/tridiagonal.hpp>

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/QR>

/// @page linalg

namespace tenfold {

namespace linalg {

struct upper_t {};
/// Has `cholesky` read and give the upper triangle.
inline constexpr upper_t upper{};

/// `{q, r}`: the result of `qr`.
template <expression Q, expression R> struct TENFOLD_NODISCARD_ASSIGNABLE qr_factors {
    Q q;
    R r;
};

/// `{eigenvalues, eigenvectors}`: the result of `eigh`.
template <expression Values, expression Vectors> struct TENFOLD_NODISCARD_ASSIGNABLE eigenpairs {
    Values eigenvalues;
    Vectors eigenvectors;
};

} // namespace linalg

namespace detail::inline TENFOLD_ABI {

/// Clears what is above the diagonal, and says whether the rest is finite.
template <class T> bool keep_lower(eigen_matrix<T>& a) {
    a.template triangularView<Eigen::StrictlyUpper>().setZero();
    return a.allFinite();
}

/// Replaces a matrix by the Cholesky factor of one triangle. Its diagonal is brought near 1 first,
/// as Eigen's complex division squares the divisor.
template <class T> matrix_fault factor_cholesky(eigen_matrix<T>& a, bool is_upper) {
    using real = magnitude_t<T>;
    if (is_upper) a.transposeInPlace();
    if (!keep_lower(a)) return not_finite;
    eigen_vector<real> scales(a.rows());
    for (index_t k = 0; k < a.rows(); ++k)
        scales[k] = std::ldexp(real{1}, -exponent_of(std::real(a(k, k))) / 2);
    a = scales.asDiagonal() * a * scales.asDiagonal();
    const Eigen::LLT<Eigen::Ref<eigen_matrix<T>>> factors(a);
    a = scales.cwiseInverse().asDiagonal() * a;
    // Eigen takes a pivot for positive if it has overflowed into NaN.
    if (factors.info() != Eigen::Success || !keep_lower(a)) return "is not positive definite";
    if (is_upper) a.transposeInPlace();
    return nullptr;
}

/// Returns r, and turns the first columns of the identity into q.
template <class T> eigen_matrix<T> factor_qr(eigen_matrix<T> a, eigen_matrix<T>& q) {
    const auto excess = normalise_columns(a, exponent_for_squares<T>);
    const Eigen::HouseholderQR<Eigen::Ref<eigen_matrix<T>>> factors(a);
    q.applyOnTheLeft(factors.householderQ());
    eigen_matrix<T> r = a.topRows(q.cols()).template triangularView<Eigen::Upper>();
    shift_columns(r, excess);
    return r;
}

/// Writes the eigenvalues of a lower triangle, and may replace it by the vectors.
template <bool WithVectors, class T>
matrix_fault diagonalise(eigen_matrix<T>& a, magnitude_t<T>* values) {
    using real = magnitude_t<T>;
    if (!keep_lower(a)) return not_finite;
    const int excess = normalise(a.data(), a.size(), exponent_for_squares<T>);
    const Eigen::Tridiagonalization<eigen_matrix<T>> reduction(a);
    tridiagonal_eigenvalues<real> solver(reduction.diagonal(), reduction.subDiagonal());
    rotation_product<real> vectors(WithVectors ? a.rows() : 0);
    if (!solver.diagonalise(vectors)) return not_converged;
    for (index_t to = 0; const index_t from : solver.order_by(std::identity{})) {
        vectors.copy_column(from, 1, &a(0, to));
        values[to++] = static_cast<real>(solver.diagonal[from]);
    }
    shift(values, a.rows(), excess);
    if constexpr (WithVectors) a.applyOnTheLeft(reduction.matrixQ());
    return nullptr;
}

template <bool WithVectors, host_policy Policy, matrices X>
auto eigenpairs_of(const char* op, const Policy& policy, const X& x) {
    using T = field_t<X>;
    using real = magnitude_t<T>;
    const index_t side = checked_square(op, x), columns = WithVectors ? side : 0;
    const auto batch = batch_of(op, x);
    linalg::eigenpairs result{
        batch.template result<real, static_rows<X>>(side),
        batch.template result<T, static_rows<X>, (WithVectors ? static_columns<X> : 0)>(side,
                                                                                        columns)};
    const auto& a = in_memory<T>(policy, x);
    batch.for_each(policy, x, [&](index_t k) -> matrix_fault {
        if (side == 0) return nullptr;
        eigen_matrix<T> matrix = batch.get(a, k);
        const matrix_fault fault =
            diagonalise<WithVectors>(matrix, data_of(result.eigenvalues) + k * side);
        if constexpr (WithVectors) batch.put(result.eigenvectors, k, matrix);
        return fault;
    });
    return result;
}

} // namespace detail::inline TENFOLD_ABI

namespace linalg::inline TENFOLD_ABI {

/// @family iterating
/// @throws value_error if a matrix has NaN or infinities, or its iteration does not converge.

/// The lower triangular l whose product with its adjoint is x, or with `upper` that adjoint. Only
/// that triangle of x is read.
/// @like square
/// @throws value_error if a matrix has NaN or infinities, or is not positive definite.
template <detail::host_policy Policy, detail::matrices X, std::same_as<upper_t>... Upper>
auto cholesky(const Policy& policy, const X& x, Upper...) {
    using T = detail::field_t<X>;
    constexpr bool is_upper = sizeof...(Upper) > 0;
    const index_t side = detail::checked_square("cholesky", x);
    const auto batch = detail::batch_of("cholesky", x);
    auto result =
        batch.template result<T, detail::static_rows<X>, detail::static_columns<X>>(side, side);
    const auto& a = detail::in_memory<T>(policy, x);
    batch.for_each(policy, x, [&](index_t k) -> detail::matrix_fault {
        if (side == 0) return nullptr;
        detail::eigen_matrix<T> matrix = batch.get(a, k);
        const detail::matrix_fault fault = detail::factor_cholesky(matrix, is_upper);
        batch.put(result, k, matrix);
        return fault;
    });
    return result;
}

/// `{q, r}`: orthonormal columns, and an upper triangle. The form is `reduced` or `complete`.
/// @call qr([policy], expression x, form = reduced)
template <detail::host_policy Policy, detail::matrices X, detail::factor_form Form = reduced_t>
auto qr(const Policy& policy, const X& x, Form = {}) {
    using T = detail::field_t<X>;
    using matrix = detail::eigen_matrix<T>;
    constexpr bool is_complete = std::same_as<Form, complete_t>;
    constexpr index_t static_inner =
        is_complete ? detail::static_rows<X> : detail::static_diagonal<X>;
    const index_t rows = x.extent(-2), columns = x.extent(-1),
                  inner = is_complete ? rows : detail::diagonal_length(x);
    const auto batch = detail::batch_of("qr", x);
    qr_factors result{
        batch.template result<T, detail::static_rows<X>, static_inner>(rows, inner),
        batch.template result<T, static_inner, detail::static_columns<X>>(inner, columns)};
    const auto& a = detail::in_memory<T>(policy, x);
    batch.for_each(policy, x, [&](index_t k) {
        matrix q = matrix::Identity(rows, inner);
        if (!x.empty()) batch.put(result.r, k, detail::factor_qr(batch.get(a, k), q));
        batch.put(result.q, k, q);
        return nullptr;
    });
    return result;
}

/// `{eigenvalues, eigenvectors}`, ascending, of the Hermitian matrix with the lower triangle of x.
/// Column k of the vectors belongs to value k, and may differ from NumPy's by a sign or a phase.
/// @like square iterating
template <detail::host_policy Policy, detail::matrices X>
auto eigh(const Policy& policy, const X& x) {
    return detail::eigenpairs_of<true>("eigh", policy, x);
}

/// The eigenvalues of `eigh`.
/// @like square iterating
template <detail::host_policy Policy, detail::matrices X>
auto eigvalsh(const Policy& policy, const X& x) {
    return detail::eigenpairs_of<false>("eigvalsh", policy, x).eigenvalues;
}

TENFOLD_WITHOUT_POLICY(cholesky)
TENFOLD_WITHOUT_POLICY(qr)
TENFOLD_WITHOUT_POLICY(eigh)
TENFOLD_WITHOUT_POLICY(eigvalsh)

} // namespace linalg::inline TENFOLD_ABI
} // namespace tenfold
