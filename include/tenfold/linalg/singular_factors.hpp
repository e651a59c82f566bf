// The singular value decomposition of one matrix. Eigen reduces it to a bidiagonal one.
#pragma once

#include <tenfold/linalg/batch.hpp>
#include <tenfold/linalg/bidiagonal.hpp>

#include <Eigen/QR>
#include <Eigen/SVD>

#include <optional>

namespace tenfold::detail::inline TENFOLD_ABI {

enum class singular_vectors { omitted, reduced, complete };

/// The matrix may be empty.
template <class T> class singular_factors {
    using real = magnitude_t<T>;
    using matrix = eigen_matrix<T>;

  public:
    matrix u, v;
    matrix_fault fault = nullptr;

    singular_factors(matrix a, singular_vectors wanted);

    /// In descending order.
    eigen_vector<real> values() const {
        eigen_vector<real> result = scaled_;
        shift(result.data(), result.size(), excess_);
        return result;
    }

    /// How many values exceed a share of the largest.
    index_t rank(std::optional<double> share) const {
        if (scaled_.size() == 0) return 0;
        const real rounding = static_cast<real>(longer_) * std::numeric_limits<real>::epsilon();
        return (scaled_.array() > (share ? static_cast<real>(*share) : rounding) * scaled_[0])
            .count();
    }

    /// The shortest x that brings the matrix times x closest to b.
    matrix solve(matrix b, std::optional<double> share) const;
    matrix inverse(std::optional<double> share) const;

  private:
    index_t longer_;
    eigen_vector<real> scaled_; ///< the values, which are still to be shifted by `excess_`
    int excess_ = 0;

    matrix divided_v(index_t count) const {
        return v.leftCols(count) * scaled_.head(count).cwiseInverse().asDiagonal();
    }

    /// A very tall matrix is made a triangle first, which takes half the work.
    void decompose_tall(matrix& a) {
        if (a.rows() < 2 * a.cols()) return decompose(a);
        const Eigen::HouseholderQR<Eigen::Ref<matrix>> qr(a);
        decompose(a.topRows(a.cols()).template triangularView<Eigen::Upper>());
        if (v.size() > 0) u.applyOnTheLeft(qr.householderQ());
    }

    /// Writes v, and the rows of u that the matrix has.
    void decompose(const matrix& a) {
        Eigen::internal::UpperBidiagonalization<matrix> reduction(a);
        auto bands = reduction.bidiagonal();
        bidiagonal_svd<real> svd(bands.diagonal(), bands.template diagonal<1>());
        rotation_product<real> left(v.cols()), right(v.cols());
        if (!svd.diagonalise(left, right)) {
            fault = not_converged;
            return;
        }
        scaled_.resize(a.cols());
        for (index_t k = 0;
             const index_t from : svd.order_by([](auto value) { return -std::abs(value); })) {
            if (v.size() > 0) {
                left.copy_column(from, 1, &u(0, k));
                right.copy_column(from, svd.diagonal[from] < 0 ? -1 : 1, &v(0, k));
            }
            scaled_[k++] = static_cast<real>(std::abs(svd.diagonal[from]));
        }
        if (v.size() == 0) return;
        matrix top = u.topLeftCorner(a.rows(), least(u.cols(), a.rows()));
        top.applyOnTheLeft(reduction.householderU());
        u.topLeftCorner(top.rows(), top.cols()) = top;
        v.applyOnTheLeft(reduction.householderV());
    }
};

// These are not inline, so that `extern template` can spare them.

template <class T>
singular_factors<T>::singular_factors(matrix a, singular_vectors wanted)
    : longer_(most(a.rows(), a.cols())) {
    if (!a.allFinite()) {
        fault = not_finite;
        return;
    }
    const bool is_wide = a.rows() < a.cols();
    if (is_wide) a.adjointInPlace();
    excess_ = normalise(a.data(), a.size(), exponent_for_squares<T>);
    if (wanted != singular_vectors::omitted) {
        u.setIdentity(a.rows(), wanted == singular_vectors::complete ? a.rows() : a.cols());
        v.resize(a.cols(), a.cols());
    }
    if (a.size() > 0) decompose_tall(a);
    if (is_wide) u.swap(v);
}

template <class T>
eigen_matrix<T> singular_factors<T>::solve(matrix b, std::optional<double> share) const {
    const index_t count = rank(share);
    const Eigen::VectorXi excess = normalise_columns(b, exponent_for_squares<T>);
    matrix x = divided_v(count) * (u.leftCols(count).adjoint() * b);
    shift_columns(x, excess.array() - excess_);
    return x;
}

template <class T> eigen_matrix<T> singular_factors<T>::inverse(std::optional<double> share) const {
    const index_t count = rank(share);
    matrix x = divided_v(count) * u.leftCols(count).adjoint();
    shift(x.data(), x.size(), -excess_);
    return x;
}

} // namespace tenfold::detail::inline TENFOLD_ABI
