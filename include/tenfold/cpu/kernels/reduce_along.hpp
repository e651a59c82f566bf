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
    alignas(64) array<typename Stage::reducer_type::input_type,
                      looks_twice<Stage> ? held_steps * row_widths<Stage>::wide::lanes : 0> held;
};

/// One reduction's part in a loop along rows.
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

  public:
    static constexpr index_t chain = holds                    ? held_steps
                                     : reducer_type::may_stop ? steps_between_stops
                                                              : reducer_type::chain;
    kernel_frame<Stage, row_widths<Stage>> b;

    TENFOLD_FUSED row_reduction(const block& given, row_memory<Stage>& memory, bool runs)
        : b(given), memory_(memory), state_(empty_state(b.stage.reducer)), runs_(runs) {}

    TENFOLD_FUSED void begin_row(index_t row) {
        state_ = b.is_first ? empty_state(b.stage.reducer) : states()[row];
        if (b.columns > 0) b.open_row(row, memory_);
        if constexpr (rereads)
            if (b.inputs->step == 0 && b.columns > 0) [[unlikely]]
                std::fill_n(memory_.held.begin(), least(b.columns, chain * wide::lanes),
                            *row_start(row));
    }

    TENFOLD_FUSED auto begin_chain() const {
        if constexpr (!reducer_type::is_associative) return state_;
        else return first().start(input_lanes_t<Stage, wide>(input{}));
    }

    /// Takes in a wide step of the chain that starts at `begin`.
    template <class P>
    TENFOLD_FUSED void add(P& partial, index_t row, index_t column, index_t begin) {
        if (!runs_) [[unlikely]]
            return;
        auto x = values(b.template in_row<wide, false>(row, column), partial, column - begin);
        partial = first().add(partial, x, column - begin);
    }

    /// Takes in the narrow steps from `column` on, which end a row, and the chain into the state.
    template <class P>
    TENFOLD_FUSED void end_chain(P& wide_partial, index_t row, index_t begin, index_t column,
                                 index_t end) {
        if (!runs_) [[unlikely]]
            return;
        auto partial = fold_to<narrow::lanes>(first(), wide_partial);
        if constexpr (narrow::lanes > 1) {
            for (; column < end; column += narrow::lanes) {
                auto lanes = b.template in_row<narrow, true>(row, column);
                auto x = values(lanes, partial, column - begin);
                auto added = first().add(partial, x, column - begin);
                if (lanes.live < narrow::lanes)
                    added = select_fields(simd::live_lanes(x, lanes.live), added, partial);
                partial = added;
            }
        }
        const reducer_type& reducer = b.stage.reducer;
        auto total = fold_to<1>(first(), partial);
        coverage covered{end - begin, b.positions.first + begin * b.positions.step,
                         b.positions.step};
        if constexpr (holds)
            state_ = second_look_t<Stage>::second(
                reducer, state_,
                rereads && b.inputs->step != 0 ? row_start(row) + begin : memory_.held.begin(),
                total, covered);
        else if constexpr (!reducer_type::is_associative) state_ = total;
        else state_ = reducer.merge(state_, reducer.widen(total, covered));
    }

    TENFOLD_FUSED bool is_decided() const {
        if constexpr (reducer_type::may_stop) return !runs_ || b.stage.reducer.is_decided(state_);
        else return false;
    }

    TENFOLD_FUSED void end_row(index_t row) const {
        if (!runs_) return;
        if (b.is_last)
            static_cast<typename Stage::type*>(b.output)[row * b.output_pitch] =
                b.stage.reducer.finish(state_, b.positions.count);
        else states()[row] = state_;
    }

  private:
    row_memory<Stage>& memory_;
    state_type state_;
    bool runs_;

    TENFOLD_FUSED state_type* states() const { return static_cast<state_type*>(b.states); }
    TENFOLD_FUSED const input* row_start(index_t row) const {
        return static_cast<const input*>(b.inputs->data) + row * b.inputs->pitch;
    }
    TENFOLD_FUSED decltype(auto) first() const {
        if constexpr (holds) return second_look_t<Stage>::first(b.stage.reducer);
        else return (b.stage.reducer);
    }

    /// The formula's values at position k of a chain. The first is its sample.
    template <class Width, bool Partial, class P>
    TENFOLD_FUSED auto values(const lanes_at<Width, Partial, true>& lanes, P& partial, index_t k) {
        input_lanes_t<Stage, Width> x = b.values(lanes);
        if constexpr (holds && !rereads) Width::store(memory_.held.begin() + k, x);
        if constexpr (std::remove_cvref_t<decltype(first())>::needs_sample) {
            if (k != 0) return x;
            if constexpr (holds) partial = first().start(decltype(x)(first().sample_of(x)));
            else partial = first().start(decltype(x)(simd::first_lane(x)));
        }
        return x;
    }
};

template <class Stage>
using chain_t = decltype(std::declval<const row_reduction<Stage>&>().begin_chain());

template <index_t Lanes, class... Stages>
TENFOLD_FUSED void reduce_chain(index_t row, index_t begin, index_t end,
                                row_reduction<Stages>&... all, chain_t<Stages>&&... partials) {
    index_t column = begin;
    for (; column + Lanes <= end; column += Lanes) (all.add(partials, row, column, begin), ...);
    (all.end_chain(partials, row, begin, column, end), ...);
}

/// Runs reductions in lockstep. They have the rows, columns, widths and chain of the model.
template <class Model, class... Stages>
TENFOLD_FUSED void reduce_rows(const row_reduction<Model>& model, row_reduction<Stages>&... all) {
    constexpr index_t lanes = row_widths<Model>::wide::lanes;
    const index_t columns = model.b.columns;
    for (index_t row = 0; row < model.b.rows; ++row) {
        (all.begin_row(row), ...);
        for (index_t begin = 0, end = 0; begin < columns && !(all.is_decided() && ...);
             begin = end) {
            end = least(begin + row_reduction<Model>::chain * lanes, columns);
            reduce_chain<lanes, Stages...>(row, begin, end, all..., all.begin_chain()...);
        }
        (all.end_row(row), ...);
    }
}

/// output[r] = the reduction of formula[r, :], with the lanes along the reduced axis.
template <class Stage> [[gnu::noinline]] TENFOLD_FLAT void reduce_along_kernel(const block& given) {
    row_memory<Stage> memory;
    row_reduction<Stage> only(given, memory, true);
    reduce_rows(only, only);
}

/// The same for several stages at once. A block that is given twice runs once.
template <class... Stages>
[[gnu::noinline]] TENFOLD_FLAT void reduce_siblings_kernel(const block* const* given) {
    [&]<int... Is>(std::integer_sequence<int, Is...>) TENFOLD_FUSED_LAMBDA {
        tuple<row_memory<Stages>...> memory;
        tuple<row_reduction<Stages>...> all{
            {{*given[Is], slot<Is>(memory),
              std::find(given, given + Is, given[Is]) == given + Is}}...};
        reduce_rows(slot<0>(all), slot<Is>(all)...);
    }(std::make_integer_sequence<int, sizeof...(Stages)>{});
}

template <class Stage> bool is_decided(const void* code, const void* state) {
    return static_cast<const Stage*>(code)->reducer.is_decided(
        *static_cast<const state_t<Stage, simd::one_lane>*>(state));
}

template <class Stage> [[gnu::cold]] void merge_along(const merger& m) {
    merge_states<Stage, simd::one_lane, simd::one_lane>(m, 0, m.results);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
