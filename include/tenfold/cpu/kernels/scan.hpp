// The two kernels of a scan.
#pragma once

#include <tenfold/cpu/kernels/frame.hpp>
#include <tenfold/cpu/tuning.hpp>
#include <tenfold/ops/scanners.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// The scanner's state for as many scans as Width has lanes.
template <class Stage, class Width>
using scan_state_t = decltype(std::declval<const Stage&>().scanner.start(
    std::declval<typename Width::template of<typename Stage::scanner_type::input_type>>(), 0));

/// Stores whichever of a scan's two results are wanted.
template <class Stage, class Lanes, class State>
TENFOLD_FUSED void store_scanned(const kernel_frame<Stage>& b, const Lanes& lanes,
                                 const State& state) {
    constexpr bool indexed = Stage::scanner_type::indexed;
    if (!indexed || b.output != nullptr)
        lanes.store(static_cast<typename Stage::type*>(b.output) + lanes.row * b.output_pitch,
                    b.stage.scanner.finish(state), b.stores);
    if constexpr (indexed)
        if (b.indices != nullptr)
            lanes.store(static_cast<index_t*>(b.indices) + lanes.row * b.indices_pitch,
                        b.stage.scanner.position(state), b.stores);
}

template <class State> inline constexpr bool is_plain_state = std::is_arithmetic_v<State>;
template <class T>
inline constexpr bool is_plain_state<number_pair<T>> = std::is_arithmetic_v<T> && sizeof(T) <= 8;

/// Whether a long row is scanned in parts.
template <class Stage>
concept scans_in_parts =
    Stage::scanner_type::regroups && is_plain_state<scan_state_t<Stage, simd::one_lane>>;

/// The same along a row, which may be such a part.
template <class Stage, class Width, bool Partial, bool InRow, class State>
TENFOLD_FUSED void store_in_row(const kernel_frame<Stage>& b,
                                const lanes_at<Width, Partial, InRow>& lanes, const State& state) {
    if constexpr (scans_in_parts<Stage>) {
        using single = scan_state_t<Stage, simd::one_lane>;
        if (b.unfinished != nullptr) return lanes.store(static_cast<single*>(b.unfinished), state);
        State whole = state;
        if (b.before != nullptr)
            whole = b.stage.scanner.combine(State(*static_cast<const single*>(b.before)), state);
        store_scanned(b, lanes, whole);
    } else {
        store_scanned(b, lanes, state);
    }
}

/// Sklansky's scan of the lanes: the upper half of each group takes in the end of its lower half.
template <int Half = 1, class Scanner, class P>
TENFOLD_FUSED P scan_lanes(const Scanner& scanner, const P& a) {
    P ends = simd::ends_of_lower_halves<Half>(a), next;
    if constexpr (requires { scanner.combine_few(a, a); }) next = scanner.combine_few(ends, a);
    else next = scanner.combine(ends, a);
    next = simd::upper_halves<Half>(next, a);
    if constexpr (2 * Half < P::lanes) return scan_lanes<2 * Half>(scanner, next);
    else return next;
}

/// Scans a row a pack at a time, and returns its last state.
template <class Stage, class State>
TENFOLD_FUSED State scan_regrouped(kernel_frame<Stage>& b, index_t row, const State& before) {
    using width = typename kernel_frame<Stage>::narrow;
    const auto& scanner = b.stage.scanner;
    scan_state_t<Stage, width> carry = before;
    auto step = [&]<bool Partial>(index_t column, bool has_carry) TENFOLD_FUSED_LAMBDA {
        auto lanes = b.template in_row<width, Partial>(row, column);
        auto own = scan_lanes(scanner, scanner.start(b.values(lanes), 0));
        auto result = has_carry ? scanner.combine(carry, own) : own;
        store_in_row(b, lanes, result);
        // The next step waits for one combination, not for a shuffle too.
        carry = has_carry ? scanner.combine(carry, simd::last_lane(own)) : simd::last_lane(own);
        return result;
    };
    for (index_t column = 0;; column += width::lanes) {
        if (column > 0)
            for (; column + width::lanes < b.columns; column += width::lanes)
                step.template operator()<false>(column, true);
        auto result = step.template operator()<true>(column, column > 0 || !b.is_first);
        if (column + width::lanes < b.columns) continue;
        array<State, width::lanes> states;
        width::store(states.begin(), result);
        return states[b.columns - column - 1];
    }
}

/// The same, an element at a time. The formula under it is still computed on packs.
template <class Stage, class State>
TENFOLD_FUSED State scan_in_order(kernel_frame<Stage>& b, index_t row, State state) {
    using width = typename kernel_frame<Stage>::narrow;
    using input = typename Stage::scanner_type::input_type;
    const auto& scanner = b.stage.scanner;
    bool has_state = !b.is_first;
    auto one_by_one = [&](const auto& x, index_t column, int count) TENFOLD_FUSED_LAMBDA {
        array<input, width::lanes> values;
        width::store(values.begin(), x);
        for (int k = 0; k < count; ++k, has_state = true) {
            auto own = scanner.start(values[k], b.positions.first + column + k);
            state = has_state ? scanner.combine(state, own) : own;
            store_in_row(b, b.template at<simd::one_lane, false>(row, column + k), state);
        }
    };
    index_t column = 0;
    using values = typename width::template of<input>;
    if constexpr (width::lanes > 1 && requires(values x) { scanner.is_unmoved(state, x); }) {
        while (column + width::lanes <= b.columns) {
            auto repeated = scanner.start(values(state.value), state.at);
            for (bool moved = false; !moved && column + width::lanes <= b.columns;
                 column += width::lanes) {
                auto lanes = b.template in_row<width, false>(row, column);
                values x = b.values(lanes);
                moved = !has_state || !scanner.is_unmoved(state, x);
                if (moved) [[unlikely]]
                    one_by_one(x, column, width::lanes);
                else store_scanned(b, lanes, repeated);
            }
        }
    }
    for (; column < b.columns; column += width::lanes) {
        auto lanes = b.template in_row<width, (width::lanes > 1)>(row, column);
        one_by_one(b.values(lanes), column, lanes.live);
    }
    return state;
}

/// output[r, :] = the scan of formula[r, :], with the lanes along the scanned axis.
template <class Stage> [[gnu::noinline]] TENFOLD_FLAT void scan_along_kernel(const block& given) {
    using state_type = scan_state_t<Stage, simd::one_lane>;
    kernel_frame<Stage> b(given);
    auto* const states = static_cast<state_type*>(b.states);
    spread_values<Stage> spread;
    for (index_t row = 0; row < b.rows; ++row) {
        b.open_row(row, spread);
        state_type state = b.is_first ? state_type{} : states[row];
        if constexpr (Stage::scanner_type::regroups && kernel_frame<Stage>::narrow::lanes > 1)
            state = scan_regrouped(b, row, state);
        else state = scan_in_order(b, row, state);
        if (!b.is_last) states[row] = state;
    }
}

/// Turns the unfinished states of one row into results.
template <class Stage> [[gnu::noinline]] TENFOLD_FLAT void finish_scan_kernel(const block& given) {
    using width = narrow_width_t<Stage>;
    kernel_frame<Stage> b(given);
    const auto* const states = static_cast<const scan_state_t<Stage, simd::one_lane>*>(
        std::exchange(b.unfinished, nullptr));
    for (index_t column = 0; column < b.columns; column += width::lanes) {
        auto lanes = b.template at<width, (width::lanes > 1)>(0, column);
        store_in_row(b, lanes, width::load(states + column, lanes.live));
    }
}

template <class Stage> [[gnu::cold]] void merge_scanned(const merger& m) {
    using state = scan_state_t<Stage, simd::one_lane>;
    state& total = *static_cast<state*>(m.totals);
    const state& part = *static_cast<const state*>(m.states);
    total = m.is_first ? part : static_cast<const Stage*>(m.code)->scanner.combine(total, part);
}

template <class Scanner>
concept sums_floats = std::same_as<Scanner, fold_scanner<float, add_fn, double, float>>;

/// output[:, c] = the scan of formula[:, c], with the lanes across the scans.
template <class Stage> [[gnu::noinline]] TENFOLD_FLAT void scan_across_kernel(const block& given) {
    using narrow = typename kernel_frame<Stage>::narrow;
    kernel_frame<Stage> b(given);
    const auto& scanner = b.stage.scanner;
    // The states stay in registers down a band of rows, which are read and written.
    const index_t band = b.band > 0 ? b.band : rows_in_flight / 2;
    for (index_t top = 0; top < b.rows; top += band) {
        const index_t bottom = least(top + band, b.rows);
        b.across_row([&]<class Width, bool Partial>(index_t column) TENFOLD_FUSED_LAMBDA {
            using state_type = scan_state_t<Stage, Width>;
            static_assert(sizeof(state_type) * narrow::lanes <=
                          sizeof(scan_state_t<Stage, narrow>) * Width::lanes);
            auto& kept = *reinterpret_cast<state_type*>(
                static_cast<scan_state_t<Stage, narrow>*>(b.states) + column / narrow::lanes);
            state_type state{};
            if (top > 0 || !b.is_first) state = kept;
            if constexpr (sums_floats<typename Stage::scanner_type>) {
                // As in a sum, a short chain is added in float, and the chains in double (2 times).
                using floats = typename Width::template of<float>;
                if (top == 0 && b.is_first) state = state_type(-0.0);
                floats before = simd::convert<float>(state), chain(-0.F);
                for (index_t row = top; row < bottom; ++row) {
                    auto lanes = b.template at<Width, Partial>(row, column);
                    chain = chain + b.values(lanes);
                    lanes.store(static_cast<float*>(b.output) + row * b.output_pitch,
                                before + chain, b.stores);
                }
                kept = state + simd::convert<double>(chain);
            } else {
                for (index_t row = top; row < bottom; ++row) {
                    auto lanes = b.template at<Width, Partial>(row, column);
                    state_type own = scanner.start(b.values(lanes), b.positions.first + row);
                    if (row == 0 && b.is_first) [[unlikely]]
                        state = own;
                    else state = scanner.combine(state, own);
                    store_scanned(b, lanes, state);
                }
                kept = state;
            }
        });
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
