// The LU decomposition of one matrix, whatever the scales of its rows and columns.
#pragma once

#include <tenfold/linalg/scaling.hpp>
#include <tenfold/ops/length.hpp>

#include <Eigen/LU>

namespace tenfold::detail::inline TENFOLD_ABI {

/// `fraction * 2^exponent`
template <class T> struct scaled_number {
    T fraction;
    index_t exponent;
};

/// The matrix must not be empty. With a static Side, Eigen unrolls its loops, and does not compile
/// its blocked kernels, which take half a minute with AVX-512.
template <class T, int Side> class lu_factors {
    using wide = promote_t<T, double>;
    static constexpr bool is_static = Side != Eigen::Dynamic;

  public:
    /// It may overwrite the matrix.
    explicit lu_factors(eigen_matrix<T>& a) : lu_(balanced(a)) {}

    /// As in LAPACK, it is only if a pivot is exactly 0.
    bool is_singular() const { return (lu_.matrixLU().diagonal().array() == T{0}).any(); }

    void solve_in_place(eigen_matrix<T>& b) const {
        const Eigen::VectorXi sides = rows_.size() > 0 ? equilibrate(b) : Eigen::VectorXi();
        b = substituted(b);
        for (index_t c = 0; c < sides.size(); ++c)
            for (index_t r = 0; r < b.rows(); ++r)
                b(r, c) = shifted(b(r, c), sides[c] - columns_[r]);
    }

    scaled_number<wide> determinant() const {
        scaled_number<wide> product{lu_.permutationP().determinant() < 0 ? wide{-1} : wide{1},
                                    rows_.template cast<index_t>().sum() +
                                        columns_.template cast<index_t>().sum()};
        const auto fraction_of = [&](const wide& x) {
            if (is_ordinary(size_of(x))) return x;
            const int exponent = exponent_of(size_of(x));
            product.exponent += exponent;
            return shifted(x, -exponent);
        };
        for (index_t k = 0; k < lu_.rows(); ++k)
            product.fraction = fraction_of(product.fraction * fraction_of(lu_.matrixLU()(k, k)));
        return product;
    }

  private:
    Eigen::VectorXi rows_, columns_; ///< the exponents that were taken out, if any
    Eigen::PartialPivLU<
        std::conditional_t<is_static, Eigen::Matrix<T, Side, Side>, Eigen::Ref<eigen_matrix<T>>>>
        lu_;

    eigen_matrix<T> solved(const eigen_matrix<T>& b) const {
        if constexpr (is_static) {
            using column = Eigen::Matrix<T, Side, 1>;
            eigen_matrix<T> x(Side, b.cols());
            for (index_t c = 0; c < b.cols(); ++c)
                column::Map(&x(0, c)) = column(lu_.solve(column::Map(&b(0, c))));
            return x;
        } else {
            return lu_.solve(b);
        }
    }

    /// A huge right side can overflow on the way to its solution. Only then is it scaled down,
    /// which may flush its small elements. That changes b.
    eigen_matrix<T> substituted(eigen_matrix<T>& b) const {
        eigen_matrix<T> x = solved(b);
        if (x.allFinite()) return x;
        const Eigen::VectorXi excess = normalise_columns(b, 0);
        eigen_matrix<T> again = solved(b);
        shift_columns(again, excess);
        for (index_t c = 0; c < x.cols(); ++c)
            if (!x.col(c).allFinite()) x.col(c) = again.col(c);
        return x;
    }

    static bool is_ordinary(magnitude_t<wide> size) {
        constexpr auto bound = two_to_the<magnitude_t<wide>>(exponents_of<T> / 4);
        return size >= 1 / bound && size <= bound;
    }

    /// An ordinary matrix is left as it is, so that it has LAPACK's pivots.
    eigen_matrix<T>& balanced(eigen_matrix<T>& a) {
        bool is_in_range = true;
        for (index_t k = 0; k < a.rows() && is_in_range; ++k) {
            // The diagonal usually vouches for a row, which is slow to read.
            auto in_row = size_of(a(k, k));
            for (index_t c = 0; c < a.cols() && !is_ordinary(in_row); ++c)
                in_row = most(in_row, size_of(a(k, c)));
            is_in_range =
                is_ordinary(in_row) && is_ordinary(parts_from(&a(0, k), a.rows()).abs().maxCoeff());
        }
        if (is_in_range) return a;
        rows_ = column_exponents(a.transpose(), Eigen::VectorXi::Zero(a.cols()));
        columns_ = equilibrate(a);
        return a;
    }

    /// The highest in each column, after each row's has been taken out.
    template <class Matrix>
    static Eigen::VectorXi column_exponents(const Matrix& a, const Eigen::VectorXi& of_rows) {
        constexpr int unknown = INT32_MIN;
        Eigen::VectorXi highest = Eigen::VectorXi::Constant(a.cols(), unknown);
        for (index_t c = 0; c < a.cols(); ++c) {
            for (index_t r = 0; r < a.rows(); ++r)
                if (const auto size = size_of(a(r, c)); is_scalable(size))
                    highest[c] = most(highest[c], std::ilogb(size) - of_rows[r]);
            if (highest[c] == unknown) highest[c] = 0;
        }
        return highest;
    }

    /// Takes out the exponents of the rows, and those of the columns, which it returns. It does
    /// both at once, or the first could flush a small column to 0.
    Eigen::VectorXi equilibrate(eigen_matrix<T>& a) const {
        Eigen::VectorXi of_columns = column_exponents(a, rows_);
        for (index_t c = 0; c < a.cols(); ++c)
            for (index_t r = 0; r < a.rows(); ++r)
                a(r, c) = shifted(a(r, c), -rows_[r] - of_columns[c]);
        return of_columns;
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
