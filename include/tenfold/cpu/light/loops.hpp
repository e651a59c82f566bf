// Chooses the loops of a light stage. It knows no formula, and is compiled once for each rank.
#pragma once

#include <tenfold/cpu/light/stage.hpp>
#include <tenfold/cpu/tuning.hpp>
#include <tenfold/plan/byte_range.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

template <class Rank>
inline constexpr int room_for = std::same_as<Rank, int> ? max_rank : most<int>(Rank{}, 1);

template <class Rank>
TENFOLD_INLINE byte_range reach(const light_operand& o, Rank rank, const index_t* extent) {
    return detail::reach(o.data, o.element->size, rank, o.stride.begin(), extent);
}

/// Whether a stage may read an input after it has written there. If it is `in_step`, it may read
/// each element just before it writes it.
template <class Rank>
TENFOLD_INLINE bool reads_too_late(const light_operand& input, const light_operand& output,
                                   byte_range written, Rank rank, const index_t* extent,
                                   bool in_step) {
    if (input.data != output.data) return reach(input, rank, extent).meets(written);
    in_step &= input.element->size == output.element->size;
    for_each_index(
        rank, [&](int k) TENFOLD_ALWAYS_INLINE { in_step &= input.stride[k] == output.stride[k]; });
    return !in_step;
}

/// Whether a stage may read any input too late. It refuses a destination that repeats elements.
template <std::convertible_to<int> Rank, std::convertible_to<int> Inputs>
TENFOLD_INLINE bool may_overlap(const light_stage& s, Rank rank, Inputs inputs) {
    const light_operand& output = s.operands[inputs];
    const auto kind = [&]() TENFOLD_ALWAYS_INLINE { return s.info.kernels->kind; };
    dims<room_for<Rank>> extent{};
    for_each_index(rank, [&](int k) TENFOLD_ALWAYS_INLINE {
        extent[k] = s.shape[rank - 1 - k];
        if (output.stride[k] == 0) [[unlikely]]
            if (kind() == stage_kind::map && extent[k] > 1) refuse_shared_elements(rank - 1 - k);
    });
    byte_range written = reach(output, rank, extent.begin());
    bool may = false;
    for_each_index(inputs, [&](int j) TENFOLD_ALWAYS_INLINE {
        if (reads_too_late(s.operands[j], output, written, rank, extent.begin(),
                           kind() != stage_kind::reduce)) [[unlikely]]
            may = true;
    });
    return may;
}

/// Apart from `launch`, neither runs out of registers.
template <int Rank> [[gnu::noinline]] bool may_overlap(const light_stage& s) {
    return may_overlap(s, static_count<Rank>{}, s.info.inputs);
}

/// Whether the kernel for short rows takes a stage whose innermost axis has their length.
[[gnu::noinline]] inline bool takes_short_rows(const light_stage& s, const light_loops& loops) {
    const stage_kernels& kernels = *s.info.kernels;
    int rows = 1;
    while (rows + 1 < s.info.rank && loops.extent[rows] == 1) ++rows;
    return kernels.short_rows != nullptr && loops.extent[rows] >= kernels.lanes &&
           loops.reduced == (kernels.kind == stage_kind::map ? 0 : 1) &&
           std::all_of(s.operands, &s.output() + 1, [&](const light_operand& o) {
               return kernels.is_short_row(o.stride[rows], o.stride[0], &o == &s.output());
           });
}

/// Rank and Inputs are each an int, or a constant. Then no index here is a variable, and all stays
/// in registers.
template <bool Accumulates, std::convertible_to<int> Rank, std::convertible_to<int> Inputs = int>
class loop_picker {
  public:
    TENFOLD_INLINE loop_picker(const light_stage& s, Rank rank, Inputs inputs, light_loops& into)
        : s_(s), rank_(rank), inputs_(inputs), to_(into) {}

    TENFOLD_INLINE void run(int outputs = 1) {
        const light_info& info = s_.info;
        index_t elements = 1;
        for_each_index(rank_, [&](int k) TENFOLD_ALWAYS_INLINE {
            elements *= extent_[k] = s_.shape[rank_ - 1 - k];
            if (Accumulates) reduced_ |= (s_.reduced >> (rank_ - 1 - k) & 1) << k;
        });
        merge_axes(outputs);

        direction way = direction::scalar;
        // A few short rows are done before their kernel would start (1.7 times).
        if (rank_ > 1 && extent_[0] == info.kernels->static_columns &&
            elements > (Accumulates ? 1 : 2) * few_elements && takes_short_rows(s_, to_))
            [[unlikely]] {
            pick(0, axis_bit(0));
            pick(Accumulates ? 2 : 1, all_axes, 2);
            pick(Accumulates ? 1 : 2, 0);
            way = direction::down;
        } else if constexpr (Accumulates) {
            // Positions count in the order of the axes.
            loop terms = pick(0, reduced_, info.kernels->indexed ? 2 : shortest_reduced_row);
            pick(1, reduced_);
            loop results = pick(2, ~reduced_, shortest_row);
            if (terms.count >= info.shortest_along &&
                terms.takes_lanes(info.kernels->kind == stage_kind::scan))
                way = direction::along;
            else if (results.count >= shortest_row && results.takes_lanes(true))
                way = direction::across;
        } else {
            loop columns = pick(0, all_axes, most(info.shortest_along, 2));
            pick(1, all_axes);
            pick(2, 0);
            if (columns.count >= info.shortest_along && columns.takes_lanes(true))
                way = direction::along;
        }
        axis_set outer = 0;
        for_each_index(rank_, [&](int k) TENFOLD_ALWAYS_INLINE {
            if (extent_[k] != 1) outer |= axis_bit(k);
        });
        to_.way = way, to_.elements = elements, to_.outer = outer;
        to_.is_small = info.is_small(elements, way, to_.row()) && (outer & reduced_) == 0;
    }

  private:
    struct loop {
        index_t count = 1;
        std::uint64_t input_strides = 0, output_strides = 0;

        TENFOLD_INLINE bool takes_lanes(bool stores) const {
            return input_strides <= 1 && (!stores || output_strides == 0);
        }
    };

    static constexpr int room = room_for<Rank>;
    static constexpr axis_set all_axes = ~axis_set{0};
    const light_stage& s_;
    Rank rank_;
    Inputs inputs_;
    light_loops& to_;
    axis_set reduced_ = 0;
    dims<room> extent_{}; ///< 1 once a loop has the axis
    /// The bits of all inputs' strides, and of the outputs' less 1.
    array<std::uint64_t, room> input_strides_{}, output_strides_{};

    /// Merges the axes along which all operands go on evenly.
    TENFOLD_INLINE void merge_axes(int outputs) {
        const light_operand& output = s_.operands[inputs_];
        dims<room> gaps{};
        const auto take_in = [&](const light_operand& o, auto& strides,
                                 index_t usual) TENFOLD_ALWAYS_INLINE {
            for_each_index(rank_, [&](int k) TENFOLD_ALWAYS_INLINE {
                strides[k] |= static_cast<std::uint64_t>(o.stride[k] - usual);
                if (k > 0) gaps[k] |= o.stride[k] - o.stride[k - 1] * extent_[k - 1];
            });
        };
        for_each_index(inputs_, [&](int j) TENFOLD_ALWAYS_INLINE {
            take_in(s_.operands[j], input_strides_, 0);
        });
        for (int j = 0; j < outputs; ++j) take_in((&output)[j], output_strides_, 1);

        for_each_index(rank_, [&](int back) TENFOLD_ALWAYS_INLINE {
            const int k = rank_ - 1 - back;
            if (k > 0 && gaps[k] == 0 && contains(reduced_, k) == contains(reduced_, k - 1))
                extent_[k - 1] *= std::exchange(extent_[k], 1);
            to_.extent[k] = extent_[k];
        });
        to_.reduced = reduced_;
    }

    /// Gives a loop the innermost of some axes that is as long as wanted, or else the longest.
    TENFOLD_INLINE loop pick(int number, axis_set among, index_t wanted = INT64_MAX) {
        loop best;
        int axis = 0;
        for_each_index(rank_, [&](int k) TENFOLD_ALWAYS_INLINE {
            if (contains(among, k) && best.count < extent_[k] && best.count < wanted)
                best = {extent_[k], input_strides_[k], output_strides_[k]}, axis = k;
        });
        for_each_index(rank_, [&](int k) TENFOLD_ALWAYS_INLINE {
            if (k == axis && best.count > 1) extent_[k] = 1;
        });
        to_.count[number] = best.count, to_.axis[number] = axis;
        return best;
    }
};

template <bool Accumulates, int Rank>
[[gnu::noinline]] void launch(const action& how, const light_stage& s) {
    light_loops loops;
    loops.may_overlap = s.is_near_output && may_overlap<Rank>(s);
    loop_picker<Accumulates, static_count<Rank>>(s, {}, s.info.inputs, loops).run();
    if (loops.is_small && !loops.may_overlap && (loops.outer & (loops.outer - 1)) == 0 &&
        how.runs() && (Accumulates || how.team.is_one(loops.elements))) [[likely]]
        s.info.small_kernel(s.code, s.operands, loops);
    else run_light(how, s, loops);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
