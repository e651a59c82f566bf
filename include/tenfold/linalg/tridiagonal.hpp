// The eigenvalues of a symmetric tridiagonal matrix, by the QR iteration with Wilkinson's shift.
// That of Eigen 3.4.0 does not converge on some matrices of low rank.
#pragma once

#include <tenfold/linalg/two_bands.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

template <std::floating_point Real> class tridiagonal_eigenvalues : public two_bands<Real> {
    using base = two_bands<Real>;
    using base::epsilon, base::tolerance, base::length, base::onto_first;
    using typename base::block;
    using typename base::wide;

  public:
    using base::base;

    /// Leaves the diagonal in any order, and says whether it converged.
    bool diagonalise(rotation_product<Real>& vectors) {
        const bool converged = this->iterate([&](const block& b) {
            if (!splits(b)) sweep(b, vectors);
        });
        vectors.apply();
        return converged;
    }

  private:
    /// Clears a link that is small beside its neighbours, or so small in its block that it could
    /// stop the bulge.
    static bool splits(const block& b) {
        wide largest = 0;
        for (index_t k = 0; k < b.last; ++k)
            largest = most(largest, most(std::abs(b.d(k)), std::abs(b.e(k))));
        for (index_t k = b.last - 1; k >= 0; --k) {
            const wide link = std::abs(b.e(k));
            if (link > largest * epsilon * epsilon &&
                link * link > tolerance * tolerance * std::abs(b.d(k) * b.d(k + 1)))
                continue;
            b.e(k) = 0;
            return true;
        }
        return false;
    }

    static void sweep(const block& b, rotation_product<Real>& vectors) {
        const wide link = b.e(b.last - 1), half_gap = (b.d(b.last - 1) - b.d(b.last)) / 2;
        const wide shift =
            b.d(b.last) -
            link * (link / (half_gap + std::copysign(length(half_gap, link), half_gap)));
        wide lead = b.d(0) - shift, bulge = b.e(0), unused = 0;
        vectors.begin_sweep(b.column, b.step);
        for (index_t k = 0; k < b.last; ++k) {
            const auto by = onto_first(lead, bulge, k > 0 ? b.e(k - 1) : unused);
            const wide t = by.s * (b.d(k + 1) - b.d(k)) + 2 * by.c * b.e(k);
            b.d(k) += by.s * t;
            b.d(k + 1) -= by.s * t;
            lead = b.e(k) = by.c * t - b.e(k);
            if (k + 1 < b.last) {
                bulge = by.s * b.e(k + 1);
                b.e(k + 1) *= by.c;
            }
            vectors.add(by);
        }
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
