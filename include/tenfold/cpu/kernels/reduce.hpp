// The kernels of reductions: with the lanes along the reduced axis, or across the results.
#pragma once

#include <tenfold/cpu/kernels/frame.hpp>
#include <tenfold/cpu/tuning.hpp>

#include <algorithm>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

template <class Stage, class Width>
using input_lanes_t = typename Width::template of<typename Stage::reducer_type::input_type>;

/// The reducer's state for as many results as Width has lanes.
template <class Stage, class Width>
using state_t = decltype(std::declval<const Stage&>().reducer.widen(
    std::declval<const Stage&>().reducer.start(std::declval<input_lanes_t<Stage, Width>>()),
    coverage{}));

/// Combines the lanes that are Distance apart, and so on in a tree down to those Last apart.
template <int Distance, int Last = 1, class Reducer, class Partial>
TENFOLD_FUSED Partial fold_lanes(const Reducer& reducer, const Partial& partial) {
    if constexpr (Distance < Last) {
        return partial;
    } else {
        auto swapped = for_fields(
            [](const auto& field) TENFOLD_FUSED_LAMBDA { return simd::exchange<Distance>(field); },
            partial);
        return fold_lanes<Distance / 2, Last>(reducer, reducer.combine(partial, swapped));
    }
}

/// One reduction's part in a loop along rows.
template <class Stage> class row_reduction {
    using reducer_type = typename Stage::reducer_type;
    using state_type = state_t<Stage, simd::one_lane>;
    using wide = typename kernel_frame<Stage>::wide;
    using narrow = typename kernel_frame<Stage>::narrow;

  public:
    static constexpr index_t chain =
        reducer_type::may_stop ? steps_between_stops : reducer_type::chain;
    kernel_frame<Stage> b;

    TENFOLD_FUSED row_reduction(const block& given, spread_values<Stage>& spread, bool runs)
        : b(given), spread_(spread), state_(empty_state(b.stage.reducer)), runs_(runs) {}

    TENFOLD_FUSED void begin_row(index_t row) {
        state_ = b.is_first ? empty_state(b.stage.reducer) : states()[row];
        if (b.columns > 0) b.open_row(row, spread_);
    }

    TENFOLD_FUSED auto begin_chain() const {
        return b.stage.reducer.start(
            input_lanes_t<Stage, wide>(typename reducer_type::input_type{}));
    }

    /// Takes in a wide step of the chain that starts at `begin`.
    template <class P>
    TENFOLD_FUSED void add(P& partial, index_t row, index_t column, index_t begin) {
        if (!runs_) [[unlikely]]
            return;
        auto x = values(b.template in_row<wide, false>(row, column), partial, column == begin);
        partial = b.stage.reducer.add(partial, x, column - begin);
    }

    /// Takes in the narrow steps from `column` on, which end a row, and the chain into the state.
    template <class P>
    TENFOLD_FUSED void end_chain(P& wide_partial, index_t row, index_t begin, index_t column,
                                 index_t end) {
        if (!runs_) [[unlikely]]
            return;
        const reducer_type& reducer = b.stage.reducer;
        auto partial = first_lanes<narrow::lanes>(
            fold_lanes<wide::lanes / 2, narrow::lanes>(reducer, placed(wide_partial)));
        if constexpr (narrow::lanes > 1) {
            for (; column < end; column += narrow::lanes) {
                auto lanes = b.template in_row<narrow, true>(row, column);
                auto x = values(lanes, partial, column == begin);
                auto added = reducer.add(reducer_type::indexed ? reducer.start(x) : partial, x,
                                         column - begin);
                if constexpr (reducer_type::indexed)
                    added = reducer.combine(partial, placed(added));
                if (lanes.live < narrow::lanes) {
                    auto live = simd::live_lanes(x, lanes.live);
                    added =
                        for_fields([&](const auto& yes, const auto& no)
                                       TENFOLD_FUSED_LAMBDA { return simd::select(live, yes, no); },
                                   added, partial);
                }
                partial = added;
            }
        }
        state_ = reducer.merge(
            state_,
            reducer.widen(first_lanes<1>(fold_lanes<narrow::lanes / 2>(reducer, partial)),
                          coverage{end - begin, b.positions.first + begin * b.positions.step,
                                   b.positions.step}));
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
    spread_values<Stage>& spread_;
    state_type state_;
    bool runs_;

    TENFOLD_FUSED state_type* states() const { return static_cast<state_type*>(b.states); }

    /// The formula's values. The first of a chain is its sample.
    template <class Width, bool Partial, class P>
    TENFOLD_FUSED auto values(const lanes_at<Width, Partial, true>& lanes, P& partial,
                              bool is_first) {
        input_lanes_t<Stage, Width> x = b.values(lanes);
        if (reducer_type::needs_sample && is_first)
            partial = b.stage.reducer.start(decltype(x)(simd::first_lane(x)));
        return x;
    }

    template <class P> TENFOLD_FUSED P placed(const P& partial) const {
        if constexpr (reducer_type::indexed) return b.stage.reducer.spread(partial);
        else return partial;
    }

    template <int N, class P> static TENFOLD_FUSED auto first_lanes(const P& partial) {
        return for_fields([](const auto& field)
                              TENFOLD_FUSED_LAMBDA { return simd::first_lanes<N>(field); },
                          partial);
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
    constexpr index_t lanes = kernel_frame<Model>::wide::lanes;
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
    spread_values<Stage> spread;
    row_reduction<Stage> only(given, spread, true);
    reduce_rows(only, only);
}

/// The same for several stages at once. A block that is given twice runs once.
template <class... Stages>
[[gnu::noinline]] TENFOLD_FLAT void reduce_siblings_kernel(const block* const* given) {
    [&]<int... Is>(std::integer_sequence<int, Is...>) TENFOLD_FUSED_LAMBDA {
        tuple<spread_values<Stages>...> spread;
        tuple<row_reduction<Stages>...> all{
            {{*given[Is], slot<Is>(spread),
              std::find(given, given + Is, given[Is]) == given + Is}}...};
        reduce_rows(slot<0>(all), slot<Is>(all)...);
    }(std::make_integer_sequence<int, sizeof...(Stages)>{});
}

/// output[c] = the reduction of formula[:, c], with the lanes across the results.
template <class Stage>
[[gnu::noinline]] TENFOLD_FLAT void reduce_across_kernel(const block& given) {
    kernel_frame<Stage> b(given);
    using reducer_type = typename Stage::reducer_type;
    using narrow = typename kernel_frame<Stage>::narrow;
    const reducer_type& reducer = b.stage.reducer;
    static_assert(reducer_type::chain >= rows_in_flight);
    // Narrow rows make a single stream, however many they are, and cached ones need no prefetcher.
    constexpr index_t in_flight =
        is_busy_reducer<reducer_type> ? busy_rows_in_flight : rows_in_flight;
    const index_t band = least(
        reducer_type::chain,
        b.is_cached || b.full_columns <= 4 * kernel_frame<Stage>::wide::lanes ? b.rows : in_flight);

    index_t top = 0;
    for (;;) { // once even with no rows, which gives the identity
        const index_t bottom = least(top + band, b.rows);
        const coverage covered{bottom - top, b.positions.first + top * b.positions.step,
                               b.positions.step};
        b.across_row([&]<class Width, bool Partial>(index_t column) TENFOLD_FUSED_LAMBDA {
            using values = input_lanes_t<Stage, Width>;
            using state_type = state_t<Stage, Width>;
            static_assert(sizeof(state_type) * narrow::lanes <=
                          sizeof(state_t<Stage, narrow>) * Width::lanes);

            auto partial = reducer.start(values(typename reducer_type::input_type{}));
            for (index_t row = top; row < bottom; ++row) {
                values x = b.values(b.template at<Width, Partial>(row, column));
                if (reducer_type::needs_sample && row == top) partial = reducer.start(x);
                partial = reducer.add(partial, x, row - top);
            }

            auto lanes = b.template at<Width, Partial>(0, column);
            auto* const output = static_cast<typename Stage::type*>(b.output);
            if constexpr (reducer_type::ends_with_partial)
                if (covered.count == b.positions.count) return lanes.store(output, partial);

            auto kept = [&]() TENFOLD_FUSED_LAMBDA {
                return reinterpret_cast<state_type*>(
                    static_cast<state_t<Stage, narrow>*>(b.states) + column / narrow::lanes);
            };
            state_type state = reducer.widen(partial, covered);
            if (!b.is_first || top > 0) state = reducer.merge(*kept(), state);
            if (b.is_last && bottom == b.rows)
                lanes.store(output, reducer.finish(state, b.positions.count));
            else *kept() = state;
        });
        top = bottom;
        if (top < b.rows) continue;
        if (!b.next_in_batch()) return;
        top = 0;
    }
}

/// Merges the states of results [begin, end), which the kernels lay out in units of Unit.
template <class Stage, class Width, class Unit>
TENFOLD_FUSED void merge_states(const merger& m, index_t begin, index_t end) {
    using state = state_t<Stage, Width>;
    for (index_t k = begin; k < end; k += Width::lanes) {
        auto& total = *reinterpret_cast<state*>(static_cast<state_t<Stage, Unit>*>(m.totals) +
                                                k / Unit::lanes);
        const auto& part = *reinterpret_cast<const state*>(
            static_cast<const state_t<Stage, Unit>*>(m.states) + k / Unit::lanes);
        if (m.is_first) total = part;
        else total = static_cast<const Stage*>(m.code)->reducer.merge(total, part);
    }
}

template <class Stage> bool is_decided(const void* code, const void* state) {
    return static_cast<const Stage*>(code)->reducer.is_decided(
        *static_cast<const state_t<Stage, simd::one_lane>*>(state));
}

template <class Stage> [[gnu::cold]] void merge_along(const merger& m) {
    merge_states<Stage, simd::one_lane, simd::one_lane>(m, 0, m.results);
}

template <class Stage> [[gnu::cold]] void merge_across(const merger& m) {
    using wide = typename kernel_frame<Stage>::wide;
    using narrow = typename kernel_frame<Stage>::narrow;
    const index_t whole = m.results - m.results % wide::lanes;
    merge_states<Stage, wide, narrow>(m, 0, whole);
    merge_states<Stage, narrow, narrow>(m, whole, m.results);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
