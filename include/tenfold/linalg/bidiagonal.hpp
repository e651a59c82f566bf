// The singular values of a bidiagonal matrix, by the QR iteration of Golub and Kahan, with the
// tests and the unshifted sweep of Demmel and Kahan. Rotations keep the vectors orthonormal
// whatever the values are. Eigen's divide and conquer does not, and its Jacobi method is many times
// slower.
#pragma once

#include <tenfold/linalg/two_bands.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// The matrix is `left`, times the diagonal, times the transpose of `right`.
template <std::floating_point Real> class bidiagonal_svd : public two_bands<Real> {
    using base = two_bands<Real>;
    using base::epsilon, base::tolerance, base::length, base::onto_first;
    using typename base::block;
    using typename base::wide;
    using product = rotation_product<Real>;

  public:
    using base::base;

    /// Leaves the diagonal with any signs and in any order, and says whether it converged.
    bool diagonalise(product& left, product& right) {
        // Read backwards, a block is the transpose.
        const bool converged = this->iterate([&](const block& b) {
            improve(b, b.step > 0 ? left : right, b.step > 0 ? right : left);
        });
        left.apply();
        right.apply();
        return converged;
    }

  private:
    /// Splits a block, or sweeps it once.
    static void improve(const block& b, product& left, product& right) {
        if (std::abs(b.e(b.last - 1)) <= tolerance * std::abs(b.d(b.last)))
            return void(b.e(b.last - 1) = 0);
        // `bound` estimates the smallest singular value of the rows so far.
        wide bound = std::abs(b.d(0)), smallest = bound, largest = bound;
        for (index_t k = 0; k < b.last; ++k) {
            const wide link = std::abs(b.e(k)), next = std::abs(b.d(k + 1));
            if (link <= tolerance * bound) return void(b.e(k) = 0);
            bound = next * (bound / (bound + link));
            smallest = least(smallest, bound);
            largest = most(largest, most(link, next));
        }
        left.begin_sweep(b.column, b.step);
        right.begin_sweep(b.column, b.step);
        // A shift would swamp values that are this small.
        if (smallest <= largest * std::sqrt(epsilon)) sweep_unshifted(b, left, right);
        else sweep(b, smaller_value(b.d(b.last - 1), b.e(b.last - 1), b.d(b.last)), left, right);
    }

    /// The smaller singular value of {{f, g}, {0, h}}. The roots are the sum and the difference of
    /// the two.
    static wide smaller_value(wide f, wide g, wide h) {
        const wide a = std::abs(f), b = std::abs(h);
        return a * (2 * b / (length(a + b, g) + length(a - b, g)));
    }

    /// Chases the bulge that the shift makes down the block.
    static void sweep(const block& b, wide shift, product& left, product& right) {
        wide f = (std::abs(b.d(0)) - shift) * (std::copysign(wide{1}, b.d(0)) + shift / b.d(0)),
             bulge = b.e(0), unused = 0;
        for (index_t k = 0; k < b.last; ++k) {
            const auto columns = onto_first(f, bulge, k > 0 ? b.e(k - 1) : unused);
            const wide d = columns.c * b.d(k) + columns.s * b.e(k),
                       e = columns.c * b.e(k) - columns.s * b.d(k), next = columns.c * b.d(k + 1);
            const auto rows = onto_first(d, columns.s * b.d(k + 1), b.d(k));
            f = rows.c * e + rows.s * next;
            b.d(k + 1) = rows.c * next - rows.s * e;
            if (k + 1 < b.last) {
                bulge = rows.s * b.e(k + 1);
                b.e(k + 1) *= rows.c;
            }
            right.add(columns);
            left.add(rows);
        }
        b.e(b.last - 1) = f;
    }

    /// The same without a shift, where nothing is subtracted. It also moves a zero to the end.
    static void sweep_unshifted(const block& b, product& left, product& right) {
        rotation<wide> columns{1, 0}, rows{1, 0};
        for (index_t k = 0; k < b.last; ++k) {
            wide r = 0;
            columns = onto_first(b.d(k) * columns.c, b.e(k), r);
            if (k > 0) b.e(k - 1) = rows.s * r;
            rows = onto_first(rows.c * r, b.d(k + 1) * columns.s, b.d(k));
            right.add(columns);
            left.add(rows);
        }
        const wide corner = b.d(b.last) * columns.c;
        b.d(b.last) = corner * rows.c;
        b.e(b.last - 1) = corner * rows.s;
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
