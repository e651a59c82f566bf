// Lanes that find each element on its own: through several loops, generators and indirections.
#pragma once

#include <tenfold/cuda/kernels/lanes.hpp>
#include <tenfold/cuda/kernels/short_rows.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// The dot product of `stride` and the digits of `number`, over loops [first, last).
TENFOLD_DEVICE index_t position_over(index_t number, const array<radix, device_loops>& extent,
                                     const dims<device_loops>& stride, int first, int last) {
    index_t position = 0;
    TENFOLD_ROLLED
    for (int k = first; k + 1 < last; ++k) position += extent[k].take_digit(number) * stride[k];
    return position + number * stride[last - 1];
}

TENFOLD_DEVICE index_t unravelled(const device_indirection& d, index_t number) {
    index_t position = d.offset;
    TENFOLD_ROLLED
    for (int k = 0; k < d.rank; ++k) {
        const index_t digit = k + 1 < d.rank ? d.shape[k].take_digit(number) : number;
        position += stretch_at(d.ends, digit + d.start[k], d.length[k]).position * d.stride[k];
    }
    return position;
}

/// A Locator has the `operands`, their `indirections` and `data`, and each lane's `position` by the
/// strides alone. Lookups are the operands that hold the indices of the enclosing gathers.
template <class Locator, int... Lookups> class general_lanes : public calling_lanes {
    static constexpr int lanes = Locator::lanes;
    template <class T> using values = array<T, lanes>;
    using lookup_values = array<values<index_t>, sizeof...(Lookups)>;

  public:
    TENFOLD_DEVICE explicit general_lanes(const Locator& at, const lookup_values& indices = {})
        : calling_lanes(at.line.faults), at_(at), indices_(indices) {}

    TENFOLD_DEVICE bool is_live(int lane) const { return at_.is_live[lane]; }

    template <int Operand> TENFOLD_DEVICE index_t position(int lane) const {
        index_t result = at_.template position<Operand>(lane);
        if constexpr (Locator::has_indirections) {
            TENFOLD_ROLLED
            for (int k = at_.line.operands[Operand].through; k != none;) {
                const device_indirection& d = at_.line.indirections[k];
                if (d.indices_before == 0) result = unravelled(d, result);
                else result += d.stride[0] * index_from(Operand - d.indices_before, lane);
                k = d.next;
            }
        }
        return result;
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

    /// The lanes under a gather. A bad index is noted, and then reads element 0.
    template <int Operand> TENFOLD_DEVICE auto looking_up() const {
        constexpr int known = sizeof...(Lookups);
        array<values<index_t>, known + 1> all;
        TENFOLD_UNROLL
        for (int k = 0; k < known; ++k) all[k] = indices_[k];
        all[known] = load<index_t, Operand>();
        const index_range& range = at_.line.operands[Operand].range;
        TENFOLD_UNROLL
        for (int lane = 0; lane < lanes; ++lane) {
            if (range.holds(all[known][lane])) continue;
            note_bad_index(*faults_, range, all[known][lane]);
            all[known][lane] = 0;
        }
        return general_lanes<Locator, Lookups..., Operand>(at_, all);
    }

  private:
    Locator at_;
    lookup_values indices_;

    /// A chain of selections, as a variable subscript would move the indices out of registers.
    TENFOLD_DEVICE index_t index_from([[maybe_unused]] int operand,
                                      [[maybe_unused]] int lane) const {
        index_t found = 0;
        [[maybe_unused]] int k = 0;
        ((found = Lookups == operand ? indices_[k][lane] : found, ++k), ...);
        return found;
    }
};

/// A thread's elements of a line with any number of loops.
template <class Line> class line_locator {
  public:
    static constexpr int lanes = lanes_of(geometry::general);
    static constexpr bool has_indirections = Line::has_indirections;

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
        const dims<device_loops>& stride = line.operands[Operand].stride;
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
    else return linear_lanes<Shape, Line>(line, first, gap);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
