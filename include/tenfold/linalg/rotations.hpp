// A product of many rotations of neighbouring columns.
#pragma once

#include <tenfold/linalg/scaling.hpp>

#include <vector>

namespace tenfold::detail::inline TENFOLD_ABI {

/// Takes (a, b) to (c a + s b, c b - s a).
template <std::floating_point Real> struct rotation {
    Real c, s;
};

/// It starts as the identity. Applied one by one, each rotation would pass over two whole columns.
/// So they are collected, and then a strip of rows takes them all while it is in cache.
template <std::floating_point Real> class rotation_product {
  public:
    /// With a side of 0 it ignores the rotations.
    explicit rotation_product(index_t side)
        : side_(side), strips_(strip::Zero(height, divide_up(side, height) * side)) {
        for (index_t k = 0; k < side; ++k) strips_(k % height, k / height * side + k) = 1;
    }

    /// The next rotations take a column and the one `step` after it, then that and the next, and so
    /// on.
    void begin_sweep(index_t column, index_t step) {
        if (side_ == 0) return;
        if (std::ssize(rotations_) >= most_pending) apply();
        sweeps_.push_back({column, step, 0});
    }
    template <std::floating_point Wide> void add(rotation<Wide> by) {
        if (side_ == 0) return;
        rotations_.push_back({static_cast<Real>(by.c), static_cast<Real>(by.s)});
        ++sweeps_.back().count;
    }

    /// Comes after the last rotation, and before `copy_column`.
    [[gnu::noinline]] TENFOLD_FLAT void apply() {
        for (index_t first = 0; first < strips_.cols(); first += side_) {
            const rotation<Real>* next = rotations_.data();
            for (const auto [column, step, count] : sweeps_) {
                Real* at = &strips_(0, first + column);
                piece carried = piece::Map(at);
                for (const auto* const end = next + count; next != end;
                     ++next, at += step * height) {
                    const auto [c, s] = *next;
                    const piece other = piece::Map(at + step * height);
                    piece::Map(at) = c * carried + s * other;
                    carried = c * other - s * carried;
                }
                piece::Map(at) = carried;
            }
        }
        sweeps_.clear();
        rotations_.clear();
    }

    template <class T> void copy_column(index_t column, Real factor, T* to) const {
        for (index_t r = 0; r < side_; ++r)
            to[r] = factor * strips_(r % height, r / height * side_ + column);
    }

  private:
    static constexpr int height =
        4 * most(EIGEN_MAX_STATIC_ALIGN_BYTES / int{sizeof(Real)}, 1); // registers
    static constexpr index_t most_pending = 1 << 14;
    using piece = Eigen::Array<Real, height, 1>;
    using strip = Eigen::Array<Real, height, Eigen::Dynamic>;
    struct sweep {
        index_t column, step, count;
    };

    index_t side_;
    strip strips_; ///< one after the other
    std::vector<sweep> sweeps_;
    std::vector<rotation<Real>> rotations_;
};

} // namespace tenfold::detail::inline TENFOLD_ABI
