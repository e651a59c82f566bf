// What the QR iterations of the SVD and of eigh share. Each rotates the band beside a diagonal to
// zeros.
#pragma once

#include <tenfold/linalg/rotations.hpp>

#include <algorithm>
#include <numeric>

namespace tenfold::detail::inline TENFOLD_ABI {

/// A real bidiagonal matrix, or a symmetric tridiagonal one. Its rotations are found in at least
/// double.
template <std::floating_point Real> class two_bands {
  public:
    using wide = std::common_type_t<Real, double>;
    eigen_vector<wide> diagonal;

    template <class Diagonal, class Band>
    two_bands(const Diagonal& main, const Band& beside)
        : diagonal(main.template cast<wide>()), band_(beside.template cast<wide>()) {}

    /// The places of the diagonal, in ascending order of a key.
    template <std::invocable<wide> Key> std::vector<index_t> order_by(Key key) const {
        std::vector<index_t> places(static_cast<std::size_t>(diagonal.size()));
        std::iota(places.begin(), places.end(), 0);
        std::ranges::sort(places, {}, [&](index_t k) { return std::pair(key(diagonal[k]), k); });
        return places;
    }

  protected:
    static constexpr wide epsilon = std::numeric_limits<wide>::epsilon(),
                          tolerance =
                              most(wide{std::numeric_limits<Real>::epsilon()} / 4, 4 * epsilon),
                          negligible = std::numeric_limits<wide>::min() / epsilon;

    /// A part with no zero in its band, which is read from `column` on, forwards or backwards.
    struct block {
        wide *first, *first_beside;
        index_t column, step, last;

        wide& d(index_t k) const { return first[k * step]; }
        wide& e(index_t k) const { return first_beside[k * step]; }
    };

    /// Has blocks swept or split until none is left, and says whether it got there.
    template <std::invocable<block> F> bool iterate(F improve) {
        const index_t side = diagonal.size();
        index_t budget = 30 * side * side, previous_first = side;
        bool runs_down = true;
        for (index_t last = side - 1; last > 0;) {
            index_t first = last;
            while (first > 0 && std::abs(band_[first - 1]) > negligible) --first;
            if (first == last) {
                --last;
                continue;
            }
            // A sweep converges at its end, so that should be the small one. It keeps its direction
            // in the parts of a block, or it could undo its work.
            if (last < previous_first)
                runs_down = std::abs(diagonal[first]) >= std::abs(diagonal[last]);
            previous_first = first;
            budget -= last - first;
            if (budget < 0) return false;
            improve(runs_down ? block{&diagonal[first], &band_[first], first, 1, last - first}
                              : block{&diagonal[last], &band_[last - 1], last, -1, last - first});
        }
        return true;
    }

    static wide length(wide a, wide b) {
        const wide squares = a * a + b * b;
        return squares > negligible ? std::sqrt(squares) : std::hypot(a, b);
    }

    /// The rotation that takes (a, b) to (r, 0).
    static rotation<wide> onto_first(wide a, wide b, wide& r) {
        r = length(a, b);
        if (r > negligible) return {a / r, b / r};
        r = a;
        return {1, 0};
    }

  private:
    eigen_vector<wide> band_;
};

} // namespace tenfold::detail::inline TENFOLD_ABI
