// The kernel of a reduction with the lanes along the reduced axis.
#pragma once

#include <tenfold/cpu/kernels/frame.hpp>
#include <tenfold/cpu/kernels/second_look.hpp>
#include <tenfold/cpu/tuning.hpp>

#include <algorithm>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

template <class Stage>
concept looks_twice =
    narrow_width_t<Stage>::lanes > 1 && requires { typename second_look_t<Stage>; };

/// The widths of a loop along rows. A first look works in the type of its values.
template <class Stage> struct row_code {
    static constexpr simd::type_range types =
        looks_twice<Stage>
            ? decltype(Stage::formula)::types | accumulated_types<typename Stage::reducer_type>
            : Stage::types;
};
template <class Stage> using row_widths = simd::widths<row_code<Stage>>;

/// What such a loop keeps in memory.
template <class Stage> struct row_memory : spread_values<Stage, row_widths<Stage>> {
    alignas(
        64) array<typename Stage::reducer_type::input_type,
                  looks_twice<Stage> ? shortest_chain * row_widths<Stage>::wide::lanes : 0> held;
};

/// The loop along rows.
template <class Stage> class row_reduction {
    using reducer_type = typename Stage::reducer_type;
    using state_type = state_t<Stage, simd::one_lane>;
    using wide = typename row_widths<Stage>::wide;
    using narrow = typename row_widths<Stage>::narrow;
    using input = typename reducer_type::input_type;
    static constexpr bool holds = looks_twice<Stage>;
    static_assert(holds || !reducer_type::indexed || narrow::lanes == 1, "lanes have no positions");
    /// Its second look reads the operand where it lies.
    static constexpr bool rereads = holds && std::same_as<decltype(Stage::formula), read<input>>;
    /// In elements.
    static constexpr index_t chain =
        wide::lanes * (holds || reducer_type::may_stop ? shortest_chain : reducer_type::chain);

  public:
    TENFOLD_FUSED row_reduction(const block& given, row_memory<Stage>& memory)
        : b_(given), memory_(memory) {}

    TENFOLD_FUSED void run(index_t row) {
        const reducer_type& reducer = b_.stage.reducer;
        auto* const states = static_cast<state_type*>(b_.states);
        state_type state = b_.is_first ? empty_state(reducer) : states[row];
        for (index_t plane = 0; plane < b_.planes && b_.columns > 0; ++plane) {
            b_.open_row(row, memory_, plane);
            [[maybe_unused]] const input* first = nullptr;
            if constexpr (rereads) {
                first = static_cast<const input*>(b_.inputs->data) + row * b_.inputs->pitch +
                        plane * b_.inputs->plane_pitch;
                if (b_.inputs->step == 0) [[unlikely]]
                    std::fill_n(memory_.held.begin(), least(b_.columns, chain),
                                *std::exchange(first, nullptr));
            }
            for (index_t begin = 0; begin < b_.columns && !is_decided(state); begin += chain) {
                const index_t end = least(begin + chain, b_.columns);
                auto total = reduce_chain(state, begin, end);
                coverage covered{end - begin, b_.positions.first + begin * b_.positions.step,
                                 b_.positions.step};
                if constexpr (holds)
                    state = second_look_t<Stage>::second(
                        reducer, state, first != nullptr ? first + begin : memory_.held.begin(),
                        total, covered);
                else if constexpr (!reducer_type::is_associative) state = total;
                else state = reducer.merge(state, reducer.widen(total, covered));
            }
        }
        if (b_.is_last)
            static_cast<typename Stage::type*>(b_.output)[row * b_.output_pitch] =
                reducer.finish(state, b_.positions.count);
        else states[row] = state;
    }

  private:
    kernel_frame<Stage, row_widths<Stage>> b_;
    row_memory<Stage>& memory_;

    TENFOLD_FUSED bool is_decided([[maybe_unused]] const state_type& state) const {
        if constexpr (reducer_type::may_stop) return b_.stage.reducer.is_decided(state);
        else return false;
    }

    TENFOLD_FUSED decltype(auto) first_look() const {
        if constexpr (holds) return second_look_t<Stage>::first(b_.stage.reducer);
        else return (b_.stage.reducer);
    }

    /// Wide steps, and then the narrow ones that end a row.
    TENFOLD_FUSED auto reduce_chain([[maybe_unused]] const state_type& state, index_t begin,
                                    index_t end) {
        auto partial = first_look().start(input_lanes_t<Stage, narrow>(input{}));
        index_t column = begin;
        if (column + wide::lanes <= end) {
            auto wider = first_look().start(input_lanes_t<Stage, wide>(input{}));
            if constexpr (!reducer_type::is_associative) wider = state;
            for (; column + wide::lanes <= end; column += wide::lanes) {
                auto x = values(b_.template in_row<wide, false>(0, column), wider, column - begin);
                wider = first_look().add(wider, x, column - begin);
            }
            partial = fold_to<narrow::lanes>(first_look(), wider);
        }
        if constexpr (narrow::lanes > 1) {
            for (; column < end; column += narrow::lanes) {
                auto lanes = b_.template in_row<narrow, true>(0, column);
                auto x = values(lanes, partial, column - begin);
                auto added = first_look().add(partial, x, column - begin);
                if (lanes.live < narrow::lanes)
                    added = select_fields(simd::live_lanes(x, lanes.live), added, partial);
                partial = added;
            }
        }
        return fold_to<1>(first_look(), partial);
    }

    /// The formula's values at position k of a chain. The first is its sample.
    template <class Width, bool Partial, class P>
    TENFOLD_FUSED auto values(const lanes_at<Width, Partial, true>& lanes, P& partial, index_t k) {
        input_lanes_t<Stage, Width> x = b_.values(lanes);
        if constexpr (holds && !rereads) Width::store(memory_.held.begin() + k, x);
        if constexpr (std::remove_cvref_t<decltype(first_look())>::needs_sample) {
            if (k != 0) return x;
            if constexpr (holds)
                partial = first_look().start(decltype(x)(first_look().sample_of(x)));
            else partial = first_look().start(decltype(x)(simd::first_lane(x)));
        }
        return x;
    }
};

/// output[r] = the reduction of formula[:, r, :], with the lanes along the reduced axis.
template <class Stage> [[gnu::noinline]] TENFOLD_FLAT void reduce_along_kernel(const block& given) {
    row_memory<Stage> memory;
    row_reduction<Stage> loop(given, memory);
    for (index_t row = 0, rows = given.rows; row < rows; ++row) loop.run(row);
}

template <class Stage> bool is_decided(const void* code, const void* state) {
    return static_cast<const Stage*>(code)->reducer.is_decided(
        *static_cast<const state_t<Stage, simd::one_lane>*>(state));
}

template <class Stage> [[gnu::cold]] void merge_along(const merger& m) {
    merge_states<Stage, simd::one_lane, simd::one_lane>(m, 0, m.results);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
