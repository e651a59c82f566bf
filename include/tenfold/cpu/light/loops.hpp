// Chooses the loops of a light stage. It knows no formula, and is compiled once for each rank.
#pragma once

#include <tenfold/cpu/light/stage.hpp>
#include <tenfold/cpu/tuning.hpp>
#include <tenfold/plan/byte_range.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

template <int N> using constant = std::integral_constant<int, N>;

/// Calls f(0), f(1) and so on. For a constant it is no loop, which g++ would take long to unroll.
template <class F> TENFOLD_INLINE void for_each_index(int count, F f) {
    for (int k = 0; k < count; ++k) f(k);
}
template <int N, class F> TENFOLD_INLINE void for_each_index(constant<N>, [[maybe_unused]] F f) {
    if constexpr (N > 0) {
        for_each_index(constant<N - 1>{}, f);
        f(N - 1);
    }
}

template <class Rank>
TENFOLD_INLINE byte_range reach(const light_operand& o, Rank rank, const index_t* extent) {
    auto range = byte_range::of(o.data, o.element->size);
    for_each_index(rank, [&](int k) TENFOLD_ALWAYS_INLINE {
        range = range.extended(o.stride[k] * o.element->size, extent[k]);
    });
    return range;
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

/// Rank and Inputs are each an int, or a constant.
template <bool Accumulates, std::convertible_to<int> Rank, std::convertible_to<int> Inputs = int>
class loop_picker {
  public:
    TENFOLD_INLINE loop_picker(const light_stage& s, Rank rank, Inputs inputs, light_loops& into)
        : s_(s), rank_(rank), inputs_(inputs), to_(into) {}

    TENFOLD_INLINE void run(int outputs = 1) {
        const light_info& info = s_.info;
        to_.elements = 1;
        to_.reduced = 0;
        for_each_index(rank_, [&](int k) TENFOLD_ALWAYS_INLINE {
            to_.elements *= to_.extent[k] = s_.shape[rank_ - 1 - k];
            if (Accumulates) to_.reduced |= (s_.reduced >> (rank_ - 1 - k) & 1) << k;
        });
        look_at_operands(outputs);

        const bool has_small = info.small_elements[0] > 0;
        if (info.kernels->static_columns != 0 && has_short_rows()) [[unlikely]] {
            pick(0, axis_bit(0));
            pick(Accumulates ? 2 : 1, axis_bit(std::countr_zero(left_)));
            pick(Accumulates ? 1 : 2, 0);
            to_.way = direction::down;
        } else if constexpr (Accumulates) {
            // Positions count in the order of the axes.
            const bool is_long =
                pick(0, to_.reduced, info.kernels->indexed ? 2 : shortest_reduced_row) >=
                (has_small ? shortest_reduced_row : shortest_row);
            pick(1, to_.reduced);
            const bool is_wide = pick(2, ~to_.reduced, shortest_row) >= shortest_row;
            to_.way = is_long && takes_lanes(to_.axis[0], info.kernels->kind == stage_kind::scan)
                          ? direction::along
                      : is_wide && takes_lanes(to_.axis[2], true) ? direction::across
                                                                  : direction::scalar;
        } else {
            const index_t shortest = has_small ? shortest_row : 2,
                          columns = pick(0, left_, shortest);
            pick(1, left_);
            to_.count[2] = 1, to_.axis[2] = 0;
            to_.way = (columns >= shortest && takes_lanes(to_.axis[0], true)) ||
                              (!has_small && columns == 1)
                          ? direction::along
                          : direction::scalar;
        }
        to_.outer = left_;
        to_.is_small =
            static_cast<std::uint64_t>(to_.elements - 1) <
                static_cast<std::uint64_t>(info.small_elements[static_cast<int>(to_.way)]) &&
            (left_ & to_.reduced) == 0;
    }

  private:
    static constexpr int room = std::same_as<Rank, int> ? max_rank : most<int>(Rank{}, 1);
    const light_stage& s_;
    Rank rank_;
    Inputs inputs_;
    light_loops& to_;
    axis_set left_ = 0;
    array<std::uint64_t, room> steps_{};        ///< the bits of the inputs' strides
    array<std::uint64_t, room> output_steps_{}; ///< those of the outputs', less 1

    /// Tests for overlap, and merges the axes.
    TENFOLD_INLINE void look_at_operands(int outputs) {
        const light_operand& output = s_.operands[inputs_];
        const index_t* const extent = to_.extent.begin();
        to_.may_overlap = false;
        if (s_.info.copier != nullptr) {
            const byte_range written = reach(output, rank_, extent);
            if constexpr (!Accumulates)
                for_each_index(rank_, [&](int k) TENFOLD_ALWAYS_INLINE {
                    if (output.stride[k] == 0 && extent[k] > 1) [[unlikely]]
                        refuse_shared_elements(rank_ - 1 - k);
                });
            const bool in_step = !Accumulates || s_.info.kernels->kind == stage_kind::scan;
            for_each_index(inputs_, [&](int j) TENFOLD_ALWAYS_INLINE {
                to_.may_overlap |=
                    reads_too_late(s_.operands[j], output, written, rank_, extent, in_step);
            });
        }

        dims<room> gaps{};
        const auto take_in = [&](const light_operand& o, auto& steps,
                                 index_t usual) TENFOLD_ALWAYS_INLINE {
            for_each_index(rank_, [&](int k) TENFOLD_ALWAYS_INLINE {
                steps[k] |= static_cast<std::uint64_t>(o.stride[k] - usual);
                if (k > 0) gaps[k] |= o.stride[k] - o.stride[k - 1] * extent[k - 1];
            });
        };
        for_each_index(inputs_,
                       [&](int j) TENFOLD_ALWAYS_INLINE { take_in(s_.operands[j], steps_, 0); });
        for (int j = 0; j < outputs; ++j) take_in((&output)[j], output_steps_, 1);
        for_each_index(rank_, [&](int back) TENFOLD_ALWAYS_INLINE {
            const int k = rank_ - 1 - back;
            if (k > 0 && gaps[k] == 0 && contains(to_.reduced, k) == contains(to_.reduced, k - 1))
                to_.extent[k - 1] *= std::exchange(to_.extent[k], 1);
            else if (extent[k] != 1) left_ |= axis_bit(k);
        });
    }

    /// Gives a loop the innermost of some axes that is as long as wanted, or else the longest.
    TENFOLD_INLINE index_t pick(int loop, axis_set among, index_t wanted = INT64_MAX) {
        among &= left_;
        to_.axis[loop] = 0;
        if (among == 0) return to_.count[loop] = 1;
        int axis = std::countr_zero(among);
        for_each_index(rank_, [&](int k) TENFOLD_ALWAYS_INLINE {
            if (k > 0 && contains(among, k) && to_.extent[axis] < least(wanted, to_.extent[k]))
                axis = k;
        });
        left_ ^= axis_bit(axis);
        to_.axis[loop] = axis;
        return to_.count[loop] = to_.extent[axis];
    }

    TENFOLD_INLINE bool has_short_rows() const {
        const stage_kernels& kernels = *s_.info.kernels;
        if (rank_ < 2 || left_ < 2 || to_.extent[0] != kernels.static_columns ||
            to_.reduced != (Accumulates ? 1 : 0))
            return false;
        const int rows = std::countr_zero(left_ & ~axis_bit(0));
        bool has = to_.extent[rows] >= kernels.lanes;
        for (int j = 0; j <= s_.info.inputs; ++j)
            has = has && kernels.is_short_row(s_.operands[j].stride[rows], s_.operands[j].stride[0],
                                              j == s_.info.inputs);
        return has;
    }

    TENFOLD_INLINE bool takes_lanes(int axis, bool stores) const {
        return steps_[axis] <= 1 && (!stores || output_steps_[axis] == 0);
    }
};

template <bool Accumulates, int Rank>
[[gnu::noinline]] void launch(const action& how, const light_stage& s) {
    light_loops loops;
    loop_picker<Accumulates, constant<Rank>>(s, {}, s.info.inputs, loops).run();
    if (loops.is_small && !loops.may_overlap && loops.outer == 0 && how.runs() &&
        (Accumulates || how.team.is_one(loops.elements))) [[likely]]
        s.info.small_kernel(s.code, s.operands, loops);
    else run_light(how, s, loops);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
