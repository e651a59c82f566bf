// The three kernels. They know neither rank nor layout.
#pragma once

#include <tenfold/cpu/block.hpp>
#include <tenfold/cpu/tuning.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Stores columns [begin, end) of a row in narrow steps, of which the last may be partial.
template <class Stage>
TENFOLD_INLINE void map_narrow(const Stage& stage, const stream* inputs,
                               typename Stage::type* output, index_t row, index_t begin,
                               index_t end) {
    using narrow = typename local_block<Stage>::narrow;
    for (index_t column = begin; column < end; column += narrow::lanes) {
        lanes_at<narrow, (narrow::lanes > 1)> lanes{
            inputs, row, column, static_cast<int>(least(end - column, narrow::lanes))};
        lanes.store(output, stage.formula.template run<0>(lanes));
    }
}

/// output[r, c] = formula[r, c]
template <class Stage> [[gnu::noinline]] TENFOLD_FLAT void map_kernel(const block& given) {
    using T = typename Stage::type;
    using wide = typename local_block<Stage>::wide;
    constexpr bool can_stream =
        simd::has_streaming_stores && wide::lanes > 1 && !std::same_as<T, bool>;
    local_block<Stage> b(given);
    for (index_t row = 0; row < b.rows; ++row) {
        T* const output = static_cast<T*>(b.output) + row * b.output_pitch;
        // Streaming needs whole cache lines, so narrow steps lead up to the first as well as end
        // the row.
        index_t column = 0, stop = wide::lanes > 1 ? 0 : b.columns;
        if (can_stream && b.streams_output)
            stop = least((-address_of(output) & (simd::cache_line - 1)) / index_t{sizeof(T)},
                         b.columns);
        for (;; stop = b.columns) {
            map_narrow(b.stage, b.streams.begin(), output, row, column, stop);
            if (stop == b.columns) break;
            for (column = stop; column + wide::lanes <= b.columns; column += wide::lanes) {
                auto lanes = b.template at<wide, false>(row, column);
                auto result = b.values(lanes);
                if constexpr (can_stream) {
                    if (b.streams_output) {
                        simd::store_streaming(output + column, result);
                        continue;
                    }
                }
                lanes.store(output, result);
            }
        }
    }
}

template <class Stage, class Width>
using input_lanes_t = typename Width::template of<typename Stage::reducer_type::input_type>;

/// The reducer's state for as many results as Width has lanes.
template <class Stage, class Width>
using state_t = decltype(std::declval<const Stage&>().reducer.widen(
    std::declval<const Stage&>().reducer.start(std::declval<input_lanes_t<Stage, Width>>()),
    coverage{}));

/// Combines each 2 * Distance lanes, in a tree.
template <int Distance, class Reducer, class Partial>
TENFOLD_FUSED Partial fold_lanes(const Reducer& reducer, const Partial& partial) {
    auto swapped = for_fields([](const auto& field)
                                  TENFOLD_FUSED_LAMBDA { return simd::exchange<Distance>(field); },
                              partial);
    if constexpr (Distance == 1) return reducer.combine(partial, swapped);
    else return fold_lanes<Distance / 2>(reducer, reducer.combine(partial, swapped));
}

/// The state of columns [begin, end) of one row, which must fit one chain.
template <class Width, bool Partial, class Stage>
TENFOLD_FUSED auto reduce_run(local_block<Stage>& b, index_t row, index_t begin, index_t end) {
    using reducer_type = typename Stage::reducer_type;
    using values = input_lanes_t<Stage, Width>;
    const reducer_type& reducer = b.stage.reducer;

    auto partial = reducer.start(values(typename reducer_type::input_type{}));
    for (index_t column = begin; column < end; column += Width::lanes) {
        auto lanes = b.template at<Width, Partial>(row, column);
        values x = b.values(lanes);
        if (reducer_type::needs_sample && column == begin)
            partial = reducer.start(values(simd::first_lane(x)));
        auto added = reducer.add(partial, x, column - begin);
        if constexpr (Partial) {
            if (lanes.live < Width::lanes) {
                auto live = simd::live_lanes(x, lanes.live);
                partial =
                    for_fields([&](const auto& yes, const auto& no)
                                   TENFOLD_FUSED_LAMBDA { return simd::select(live, yes, no); },
                               added, partial);
                break;
            }
        }
        partial = added;
    }

    if constexpr (reducer_type::indexed) partial = reducer.spread(partial);
    if constexpr (Width::lanes > 1) partial = fold_lanes<Width::lanes / 2>(reducer, partial);
    return reducer.widen(
        for_fields([](const auto& field) TENFOLD_FUSED_LAMBDA { return simd::first_lane(field); },
                   partial),
        coverage{end - begin, b.positions.first + begin * b.positions.step, b.positions.step});
}

/// output[r] = the reduction of formula[r, :], with the lanes along the reduced axis.
template <class Stage> [[gnu::noinline]] TENFOLD_FLAT void reduce_along_kernel(const block& given) {
    local_block<Stage> b(given);
    using wide = typename local_block<Stage>::wide;
    using narrow = typename local_block<Stage>::narrow;
    const auto& reducer = b.stage.reducer;
    constexpr index_t chain = Stage::reducer_type::chain;
    auto* const states = static_cast<state_t<Stage, simd::one_lane>*>(b.states);

    for (index_t row = 0; row < b.rows; ++row) {
        auto state = b.is_first ? empty_state(reducer) : states[row];
        index_t column = 0;
        auto take = [&]<class Width, bool Partial>(index_t stop) TENFOLD_FUSED_LAMBDA {
            while (column < stop) {
                const index_t end = column + least(stop - column, chain * Width::lanes);
                state = reducer.merge(state, reduce_run<Width, Partial>(b, row, column, end));
                column = end;
            }
        };
        if constexpr (wide::lanes > narrow::lanes)
            take.template operator()<wide, false>(b.columns - b.columns % wide::lanes);
        take.template operator()<narrow, (narrow::lanes > 1)>(b.columns);

        if (b.is_last)
            static_cast<typename Stage::type*>(b.output)[row * b.output_pitch] =
                reducer.finish(state, b.positions.count);
        else states[row] = state;
    }
}

/// output[c] = the reduction of formula[:, c], with the lanes across the results.
template <class Stage>
[[gnu::noinline]] TENFOLD_FLAT void reduce_across_kernel(const block& given) {
    local_block<Stage> b(given);
    using reducer_type = typename Stage::reducer_type;
    using narrow = typename local_block<Stage>::narrow;
    const reducer_type& reducer = b.stage.reducer;
    static_assert(reducer_type::chain >= rows_in_flight);
    // Narrow rows make a single stream, however many they are.
    constexpr index_t in_flight =
        is_busy_reducer<reducer_type> ? busy_rows_in_flight : rows_in_flight;
    const index_t band =
        least(reducer_type::chain,
              b.full_columns <= 4 * local_block<Stage>::wide::lanes ? b.rows : in_flight);

    index_t top = 0;
    do { // once even with no rows, which gives the identity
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
    } while (top < b.rows);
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

template <class Stage> void merge_along(const merger& m) {
    merge_states<Stage, simd::one_lane, simd::one_lane>(m, 0, m.results);
}

template <class Stage> void merge_across(const merger& m) {
    using wide = typename local_block<Stage>::wide;
    using narrow = typename local_block<Stage>::narrow;
    const index_t whole = m.results - m.results % wide::lanes;
    merge_states<Stage, wide, narrow>(m, 0, whole);
    merge_states<Stage, narrow, narrow>(m, whole, m.results);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
