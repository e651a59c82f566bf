// Lanes that find each element on its own: through several loops, generators and indirections.
#pragma once

#include <tenfold/cuda/kernels/lanes.hpp>
#include <tenfold/cuda/kernels/short_rows.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// The dot product of `stride` and the digits of `number`, over loops [first, last).
TENFOLD_DEVICE index_t position_over(index_t number, const array<radix, max_loops>& extent,
                                     const loop_dims& stride, int first, int last) {
    index_t position = 0;
    TENFOLD_ROLLED
    for (int k = first; k + 1 < last; ++k) position += extent[k].take_digit(number) * stride[k];
    return position + number * stride[last - 1];
}

/// A Locator has the `operands`, their `indirections` and `data`, and each lane's `position` by the
/// strides alone.
template <class Locator, class Lookups = lookups<Locator::lanes>>
class general_lanes : public calling_lanes {
    static constexpr int lanes = Locator::lanes;
    template <class T> using values = array<T, lanes>;

  public:
    TENFOLD_DEVICE explicit general_lanes(const Locator& at, const Lookups& indices = {})
        : calling_lanes(at.line.faults), at_(at), indices_(indices) {}

    TENFOLD_DEVICE bool is_live(int lane) const { return at_.is_live[lane]; }

    template <int Operand> TENFOLD_DEVICE index_t position(int lane) const {
        return followed<Operand, true>(at_.line, at_.template position<Operand>(lane),
                                       [&](int operand) { return indices_.from(operand, lane); });
    }

    template <class T, int Operand, bool = false> TENFOLD_DEVICE values<T> load() const {
        const T* const from = at_.line.template data<T, Operand>();
        values<T> result;
        TENFOLD_UNROLL
        for (int lane = 0; lane < lanes; ++lane) {
            const index_t at = position<Operand>(lane);
            if constexpr (std::same_as<T, index_t>)
                result[lane] = at_.line.operands[Operand].mode == access::index ? at : from[at];
            else result[lane] = from[at];
        }
        return result;
    }

    template <int Operand, class T> TENFOLD_DEVICE void store(const values<T>& result) const {
        T* const to = at_.line.template data<T, Operand>();
        TENFOLD_UNROLL
        for (int lane = 0; lane < lanes; ++lane)
            if (is_live(lane)) to[at_.template position<Operand>(lane)] = result[lane];
    }

    /// The lanes under a gather.
    template <int Operand> TENFOLD_DEVICE auto looking_up() const {
        auto all = indices_.template with<Operand>(at_.line, load<index_t, Operand>());
        return general_lanes<Locator, decltype(all)>(at_, all);
    }

  private:
    Locator at_;
    Lookups indices_;
};

/// A thread's elements of a line with any number of loops.
template <class Line> class line_locator {
  public:
    static constexpr int lanes = lanes_of(geometry::general);

    const Line& line;
    array<bool, lanes> is_live;

    TENFOLD_DEVICE line_locator(const Line& of, index_t first, int gap) : line(of) {
        TENFOLD_UNROLL
        for (int lane = 0; lane < lanes; ++lane) {
            is_live[lane] = first + lane * gap < line.stage.length;
            column_[lane] = is_live[lane] ? first + lane * gap : first;
            outer_[lane] = 0;
            if (line.stage.loops == 1) continue;
            outer_[lane] = column_[lane];
            column_[lane] = line.stage.extent[0].take_digit(outer_[lane]);
        }
    }

    template <int Operand> TENFOLD_DEVICE index_t position(int lane) const {
        const loop_dims& stride = line.operands[Operand].stride;
        return line.start[Operand] + column_[lane] * stride[0] +
               (line.stage.loops > 2
                    ? position_over(outer_[lane], line.stage.extent, stride, 1, line.stage.loops)
                    : outer_[lane] * stride[1]);
    }

  private:
    array<index_t, lanes> column_, outer_;
};

/// A thread's elements from `first` on, whose runs are `gap` apart.
template <geometry Shape, class Line>
TENFOLD_DEVICE auto lanes_at(const Line& line, index_t first, [[maybe_unused]] int gap) {
    if constexpr (Shape == geometry::general)
        return general_lanes<line_locator<Line>>({line, first, gap});
    else if constexpr (Shape == geometry::short_row)
        return single_lane<Line>(line, static_cast<int>(first));
    else return linear_lanes<Shape, Line>(line, {line.stage.length, first, gap});
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
