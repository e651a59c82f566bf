// Random pipelines of stencils, each beside the result of storing every step.
#pragma once

#include "layouts.hpp"

#include <string>
#include <vector>

using lazy_grid = ten::dynamic_expression<float, 3>;
using stored_grid = ten::dynamic_tensor<float, 3>;

class random_pipeline {
  public:
    lazy_grid fused;
    stored_grid stored;
    std::string steps; ///< their kinds, for a message

    explicit random_pipeline(unsigned seed) : random_pipeline(dice(seed)) {}

  private:
    using slices = std::array<slice, 3>;

    dice roll_;

    explicit random_pipeline(dice roll)
        : fused(stored_grid()), stored(first_grid(roll)), roll_(roll) {
        fused = stored_grid(stored);
        lazy_grid earlier = fused;
        stored_grid stored_earlier = stored;
        for (int left = 2 + roll_.below(7); left > 0; --left) {
            const int kind = roll_.below(14);
            steps += " " + std::to_string(kind);
            const dice before = roll_;
            stored_grid next = step(kind, stored, stored_earlier);
            roll_ = before;
            lazy_grid lazy = step(kind, fused, earlier);
            if (roll_.below(2) == 0) earlier = fused, stored_earlier = stored;
            fused = std::move(lazy), stored = std::move(next);
        }
    }

    /// Large enough for several tiles.
    static stored_grid first_grid(dice& roll) {
        constexpr std::array<shape3, 8> shapes{{{1, 400, 370},
                                                {1, 70, 2600},
                                                {3, 260, 200},
                                                {50, 60, 70},
                                                {1, 1, 150000},
                                                {230, 250, 3},
                                                {1, 5000, 40},
                                                {2, 130, 1100}}};
        const shape3 shape = shapes[static_cast<std::size_t>(roll.below(8))];
        return noise(shape[0], shape[1] + (shape[1] > 1 ? roll.below(9) : 0),
                     shape[2] + (shape[2] > 3 ? roll.below(9) : 0));
    }

    /// Mostly the longest axes.
    int some_axis(const lazy_grid& x) {
        const int axis = roll_.below(3);
        return x.extent(axis) > 8 ? axis : x.extent(1) > x.extent(2) ? 1 : 2;
    }

    /// A box of some shape, anywhere in x, and now and then reversed.
    auto box_in(const auto& x, const shape3& shape, const shape3& steps_by = {1, 1, 1}) {
        const auto along = [&](std::size_t k) {
            const index_t span = (shape[k] - 1) * steps_by[k] + 1,
                          room = x.extent(static_cast<int>(k)) - span,
                          first = roll_.below(static_cast<int>(std::min<index_t>(room, 6)) + 1);
            if (first > 0 && roll_.below(30) == 0)
                return slice(first + span - 1, first - 1, -steps_by[k]);
            return slice(first, first + span, steps_by[k]);
        };
        const slices all{along(0), along(1), along(2)};
        return x(all[0], all[1], all[2]);
    }

    shape3 shape_within(const lazy_grid& x, const lazy_grid& y) {
        shape3 shape{};
        for (int k = 0; k < 3; ++k) {
            const index_t extent = std::min(x.extent(k), y.extent(k));
            shape[static_cast<std::size_t>(k)] = extent > 8 ? extent - roll_.below(4) : extent;
        }
        return shape;
    }

    auto padded(const lazy_grid& x, const auto& mode) {
        const auto width = [&](int axis) {
            return x.extent(axis) > 3 ? roll_.below(roll_.below(8) == 0 ? 12 : 3) : 0;
        };
        return pad(x, {{width(0), width(0)}, {width(1), width(1)}, {width(2), width(2)}}, mode);
    }

    /// The dice are rolled in statements of their own, so that both calls roll them in one order.
    lazy_grid step(int kind, const lazy_grid& x, const lazy_grid& earlier) {
        const shape3 shape{x.extent(0), x.extent(1), x.extent(2)};
        const int axis = some_axis(x), other = some_axis(x), shift = roll_.below(5) - 2;
        const auto mode = static_cast<ten::pad_mode>(roll_.below(3));
        switch (kind) {
        case 0: {
            const auto p = padded(x, mode);
            const auto a = box_in(p, shape), b = box_in(p, shape);
            return a - b / 2;
        }
        case 1:
            return padded(x, ten::constant(1));
        case 2:
            return padded(x, mode);
        case 3:
        case 4:
            return ten::roll(x, shift, axis) - ten::roll(ten::roll(x, 1, other), -shift, axis) / 2 +
                   x / 4;
        case 5:
            return max(sliding_window(x * 2 + 1, 3 + shift / 2, axis, 1 + roll_.below(5) / 4), -1);
        case 6:
            return min(sliding_window(padded(x, mode), 3, axis), -1);
        case 7:
            return x - max(x, axis, keepdims);
        case 8:
            return swapaxes(x, axis, other);
        case 9: {
            shape3 by{1, 1, 1}, fewer = shape;
            const auto k = static_cast<std::size_t>(axis);
            by[k] = 2, fewer[k] = (shape[k] - 1) / 2;
            const auto a = box_in(x, fewer, by), b = box_in(x, fewer, by);
            return a + b;
        }
        default: {
            const bool joins_earlier =
                earlier.extent(1) > shape[1] / 2 && earlier.extent(2) > shape[2] / 2;
            const lazy_grid& y = joins_earlier ? earlier : x;
            const shape3 common = shape_within(x, y);
            const auto a = box_in(x, common), b = box_in(x, common), c = box_in(y, common);
            return a + b / 2 - c;
        }
        }
    }
};
