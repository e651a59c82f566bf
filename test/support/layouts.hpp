// Random shapes, and random ways to lay them out in memory.
#pragma once

#include "check.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <random>

using shape3 = std::array<index_t, 3>;

/// Where the elements of a shape lie in a buffer of `span` elements.
struct layout {
    shape3 shape, strides;
    index_t offset, span;
};

class dice {
  public:
    explicit dice(unsigned seed) : engine_(seed) {}

    int below(int limit) { return static_cast<int>(engine_() % static_cast<unsigned>(limit)); }

    /// Extents around the SIMD widths and the block and tile sizes, with at most `limit` elements.
    shape3 shape(index_t limit) {
        constexpr std::array<index_t, 24> extents{1,  1,  2,  2,   3,   3,    4,    5,
                                                  7,  8,  9,  16,  17,  31,   32,   33,
                                                  47, 48, 65, 130, 300, 1030, 2100, 9000};
        for (;;) {
            shape3 result{};
            for (index_t& extent : result) extent = extents[engine_() % extents.size()];
            if (result[0] * result[1] * result[2] <= limit) return result;
        }
    }

    /// The shape with some of its extents set to 1.
    shape3 broadcast_from(shape3 shape) {
        for (index_t& extent : shape)
            if (below(4) == 0) extent = 1;
        return shape;
    }

    /// Often plain row-major; else with permuted, padded, stepped and reversed axes.
    layout place(const shape3& shape) {
        std::array<std::size_t, 3> order{2, 1, 0};
        const bool plain = below(3) == 0;
        for (int k = plain ? 0 : below(6); k > 0; --k) std::ranges::next_permutation(order);
        layout result{shape, {}, below(9), 0};
        index_t stride = 1;
        for (const std::size_t axis : order) {
            if (!plain && below(6) == 0) stride *= 2 + below(2);
            result.strides[axis] = stride;
            if (!plain && below(6) == 0) {
                result.offset += stride * (shape[axis] - 1);
                result.strides[axis] = -stride;
            }
            stride = stride * shape[axis] + (!plain && below(5) == 0 ? 1 + below(3) : 0);
        }
        // It ends with the last element, so that a sanitizer sees any read past it.
        result.span = result.offset + 1;
        for (std::size_t k = 0; k < 3; ++k)
            result.span += std::max<index_t>(result.strides[k], 0) * (shape[k] - 1);
        return result;
    }

    /// Quarters from -4 to 4: their sums are exact, and ties are common.
    template <std::floating_point T> vec<T> values(index_t count) {
        auto result = ten::empty<T>(count);
        for (T& value : result) value = static_cast<T>(below(33) - 16) / 4;
        return result;
    }

  private:
    std::mt19937 engine_;
};

template <ten::expression Buffer> auto view_of(Buffer& buffer, const layout& where) {
    return ten::wrap_strided(buffer.data() + where.offset, where.shape, where.strides);
}
