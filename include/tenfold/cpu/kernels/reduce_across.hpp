// The kernel of a reduction with the lanes across the results.
#pragma once

#include <tenfold/cpu/kernels/frame.hpp>
#include <tenfold/cpu/kernels/states.hpp>
#include <tenfold/cpu/tuning.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Of two inputs, one is often the same for all results: the taps of a filter, a vector before a
/// matrix. The loop is compiled again for each, with no test in it (1.3 times).
template <class Stage, class Formula = decltype(Stage::formula)>
concept may_have_weight = steps_evenly<Stage> && Formula::operands == 2 && !Formula::holds.costly &&
                          !Stage::reducer_type::is_compute_bound;

/// Whether a band may be longer than a chain, whose results it then combines in registers. That
/// would slow a plain sum, which has less to do for each row.
template <class Stage>
concept combines_chains = may_have_weight<Stage> && Stage::reducer_type::chain < longest_band;

/// The partial result of a band of rows. The input with the number Weight is constant along them.
template <class Width, bool Partial, int Weight, class Stage>
TENFOLD_FUSED auto reduce_band(kernel_frame<Stage>& b, index_t top, index_t bottom,
                               index_t column) {
    using reducer_type = typename Stage::reducer_type;
    using input = typename reducer_type::input_type;
    using values = input_lanes_t<Stage, Width>;
    const reducer_type& reducer = b.stage.reducer;
    auto total = reducer.start(values(input{}));
    for (index_t begin = top;;) {
        const index_t end =
            combines_chains<Stage> ? least(begin + reducer_type::chain, bottom) : bottom;
        auto partial = reducer.start(values(input{}));
        if constexpr (!reducer_type::is_associative)
            if (!b.is_first || top > 0) partial = static_cast<const input*>(b.states)[column];
        index_t plane = 0;
        do {
            for (index_t row = begin; row < end; ++row) {
                auto lanes = b.template at<Width, Partial>(row, column, plane);
                values x = [&]() TENFOLD_FUSED_LAMBDA {
                    if constexpr (Weight == none) {
                        return b.values(lanes);
                    } else { // the two inputs differ, so there is no repeat to test for
                        b.prefetch(Width::lanes);
                        return b.stage.formula.template run<0>(
                            stepping_at<Width, 1, Weight>{lanes});
                    }
                }();
                if (reducer_type::needs_sample && row == begin && plane == 0)
                    partial = reducer.start(x);
                partial = reducer.add(partial, x, row - begin);
            }
        } while (!reducer_type::is_compute_bound && ++plane < b.planes);
        if constexpr (combines_chains<Stage>)
            if (begin > top) partial = reducer.combine(total, partial);
        if (end == bottom) return partial;
        total = partial, begin = end;
    }
}

/// output[c] = the reduction of formula[:, c], with the lanes across the results.
template <class Stage>
[[gnu::noinline]] TENFOLD_FLAT void reduce_across_kernel(const block& given) {
    kernel_frame<Stage> b(given);
    using reducer_type = typename Stage::reducer_type;
    using input = typename reducer_type::input_type;
    using narrow = typename kernel_frame<Stage>::narrow;
    // States have no layout for this width, so it serves only results that need none (1.9 times on
    // a convolution of 16 channels).
    using middle = std::conditional_t<reducer_type::ends_with_partial,
                                      typename simd::widths<Stage>::middle, narrow>;
    const reducer_type& reducer = b.stage.reducer;
    static_assert(reducer_type::chain >= shortest_chain);
    // Narrow rows make a single stream, however many they are (3 times).
    constexpr index_t in_flight = reducer_type::is_compute_bound ? short_run : rows_in_flight;
    const bool is_narrow = b.full_columns <= few_steps * kernel_frame<Stage>::wide::lanes;
    const index_t band =
        least(combines_chains<Stage> ? longest_band : reducer_type::chain, b.band > 0  ? b.band
                                                                           : is_narrow ? b.rows
                                                                                       : in_flight);
    // Widening costs about as much as a band, so sums first combine those of several, if they fit.
    constexpr bool defers = narrow::lanes > 1 && !reducer_type::is_compute_bound &&
                            !std::same_as<state_t<Stage, simd::one_lane>, input>;
    using narrow_partial = decltype(reducer.start(input_lanes_t<Stage, narrow>(input{})));
    alignas(64) array<std::byte, defers ? long_run / narrow::lanes * sizeof(narrow_partial) : 0>
        deferred;
    int weight = none;
    if constexpr (may_have_weight<Stage>)
        if (b.inputs[0].step != b.inputs[1].step) weight = b.inputs[0].step == 0 ? 0 : 1;

    for (index_t top = 0, first = 0;;) { // once even with no rows, which gives the identity
        const index_t bottom = least(top + band, b.rows);
        const coverage covered{(bottom - first) * b.planes,
                               b.positions.first + first * b.positions.step, b.positions.step};
        const bool widens = !defers || b.full_columns > long_run || bottom == b.rows ||
                            covered.count >= longest_band;
        // The next band is prefetched a row at a time.
        index_t fetched = 0;
        if (b.ahead.gap != 0)
            b.ahead.address = given.ahead.address + top * (b.columns * b.ahead.step + b.ahead.gap);
        const auto fold = [&]<class Width, bool Partial>(index_t column) TENFOLD_FUSED_LAMBDA {
            if constexpr (may_have_weight<Stage> && !Partial) {
                if (weight == 0) return reduce_band<Width, false, 0>(b, top, bottom, column);
                if (weight == 1) return reduce_band<Width, false, 1>(b, top, bottom, column);
            }
            return reduce_band<Width, Partial, none>(b, top, bottom, column);
        };
        const auto step = [&]<class Width, bool Partial>(index_t column) TENFOLD_FUSED_LAMBDA {
            using state_type = state_t<Stage, Width>;
            static_assert(sizeof(state_type) * narrow::lanes <=
                          sizeof(state_t<Stage, narrow>) * Width::lanes);

            auto partial = fold.template operator()<Width, Partial>(column);
            if constexpr (defers) {
                auto* const earlier = reinterpret_cast<decltype(partial)*>(
                    reinterpret_cast<narrow_partial*>(deferred.begin()) + column / narrow::lanes);
                if (top > first) partial = reducer.combine(*earlier, partial);
                if (!widens) return void(*earlier = partial);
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
            if (reducer_type::is_associative && (!b.is_first || first > 0))
                state = reducer.merge(*kept(), state);
            if (b.is_last && bottom == b.rows)
                lanes.store(output, reducer.finish(state, b.positions.count));
            else *kept() = state;
        };
        // Narrow blocks of one band go side by side, so that what a column needs is found once (2.2
        // times).
        const index_t others =
            is_narrow && b.rows <= band ? least(b.more_blocks, shortest_chain - 1) : 0;
        const auto steps = [&]<class Width, bool Partial>(index_t column) TENFOLD_FUSED_LAMBDA {
            for (index_t left = others;; b.move_in_batch(1)) {
                if constexpr (std::same_as<Width, middle> && middle::lanes > narrow::lanes)
                    b.template at<Width, false>(0, column).store(
                        static_cast<typename Stage::type*>(b.output),
                        fold.template operator()<Width, false>(column));
                else step.template operator()<Width, Partial>(column);
                if (left-- == 0) break;
            }
            if (others > 0) b.move_in_batch(-others);
            fetched += band * Width::lanes;
            if (b.ahead.gap != 0 && fetched >= b.columns) fetched -= b.columns, b.end_row();
        };
        b.template across_row<middle>(steps, b.rows <= band && covered.count == b.positions.count);
        top = bottom;
        if (widens) first = top;
        if (top < b.rows) continue;
        b.more_blocks -= others + 1;
        if (b.more_blocks < 0) return;
        b.move_in_batch(others + 1);
        top = first = 0;
    }
}

template <class Stage> [[gnu::cold]] void merge_across(const merger& m) {
    using wide = typename kernel_frame<Stage>::wide;
    using narrow = typename kernel_frame<Stage>::narrow;
    const index_t whole = m.results - m.results % wide::lanes;
    merge_states<Stage, wide, narrow>(m, 0, whole);
    merge_states<Stage, narrow, narrow>(m, whole, m.results);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
