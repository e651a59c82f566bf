// A team's work on one line, or one part of it, for each kind of stage.
#pragma once

#include <tenfold/cuda/kernels/absorb.hpp>
#include <tenfold/cuda/kernels/general_lanes.hpp>
#include <tenfold/cuda/kernels/team.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

template <class Stage> inline constexpr int inputs_of = decltype(Stage::formula)::operands;

template <class Stage> auto blank_state(const Stage& code) {
    if constexpr (Stage::reduces) return empty_state(code.reducer);
    else return code.scanner.start(typename Stage::scanner_type::input_type{}, 0);
}
/// What a reduction or a scan carries.
template <class Stage> using state_t = decltype(blank_state(std::declval<const Stage&>()));

template <int Output, class Lanes, class T, index_t N>
TENFOLD_DEVICE void store_results(const Lanes& lanes, const array<T, N>& values) {
    lanes.template store<Output>(values);
}
template <int Output, class Lanes, int... Is, class... Ts, index_t N>
TENFOLD_DEVICE void
store_results(const Lanes& lanes,
              const array<indexed_tuple<std::integer_sequence<int, Is...>, Ts...>, N>& values) {
    (lanes.template store<Output + Is>(members_at<Is>(values)), ...);
}

template <int Output, class Line, class T>
TENFOLD_DEVICE void store_result(const Line& line, const T& value) {
    line.template first<T, Output>() = value;
}
template <int Output, class Line, int... Is, class... Ts>
TENFOLD_DEVICE void
store_result(const Line& line,
             const indexed_tuple<std::integer_sequence<int, Is...>, Ts...>& values) {
    (store_result<Output + Is>(line, slot<Is>(values)), ...);
}

/// Top is the formula of the kernel's root.
template <class Top, geometry Shape, bool HasParts, class Line, kernel_thread Thread>
struct line_worker {
    static constexpr int run = run_of(Shape), lane_count = lanes_of(Shape);

    const launch_shape& shape;
    const Line& line;
    const team<Thread>& members;
    const place& at;

    template <class Stage> TENFOLD_DEVICE void map(const Stage& code) const {
        for_each_step([&](index_t first) {
            const auto lanes = lanes_from(first);
            store_results<inputs_of<Stage>>(lanes, values_of(code, lanes, first));
        });
    }

    template <class Stage> TENFOLD_DEVICE void reduce(const Stage& code) const {
        members.reduce(code.reducer, absorbed(code), [&](const state_t<Stage>& state) {
            if (members.rank() != 0 || !at.is_real) return;
            if (HasParts && shape.parts > 1) *own_state<Stage>() = state;
            else
                store_result<inputs_of<Stage>>(line, code.reducer.finish(state, line.stage.length));
        });
    }

    /// Every thread of a warp takes the same number of steps, with elements or without.
    template <class Stage> TENFOLD_DEVICE void scan(const Stage& code) const {
        const index_t begin = at.part * shape.part_length;
        const bool totals_only = HasParts && shape.totals_only;
        bool carries = at.is_real && at.part > 0 && !totals_only;
        state_t<Stage> carry = carries ? own_state<Stage>()[-1] : state_t<Stage>{};
        TENFOLD_ROLLED
        for (index_t done = 0; done < shape.part_length; done += members.size() * lane_count) {
            const index_t first =
                at.is_real ? begin + done + members.rank() * run : line.stage.length;
            const auto lanes = lanes_from(first);
            array<typename Stage::scanner_type::input_type, lane_count> x{};
            if (lanes.is_live(0)) x = values_of(code, lanes, first);
            refuse_host_only_op(code.scanner, x[0]);

            const bool stores = !totals_only && lanes.is_live(0);
            if constexpr (requires { typename Stage::scanner_type::within_step; }) {
                carry = scan_stepwise(code.scanner, lanes, x, carry);
                if (stores) lanes.template store<inputs_of<Stage>>(x);
            } else {
                array<state_t<Stage>, lane_count> states;
                TENFOLD_UNROLL
                for (int lane = 0; lane < lane_count; lane += run) {
                    TENFOLD_UNROLL
                    for (int k = 0; k < run; ++k)
                        states[lane + k] =
                            code.scanner.start(x[lane + k], first + lane / run * gap() + k);
                    if (carries && members.rank() == 0 && lanes.is_live(lane))
                        states[lane] = code.scanner.combine(carry, states[lane]);
                    carry = scan_runs(code.scanner, lanes, states, lane);
                    carries = true;
                }
                if (stores) store_scanned(code, lanes, states);
            }
        }
        if (totals_only && at.is_real && members.rank() == 0) *own_state<Stage>() = carry;
    }

  private:
    TENFOLD_DEVICE int gap() const { return members.size() * run; }
    TENFOLD_DEVICE auto lanes_from(index_t first) const {
        return lanes_at<Shape>(line, first, gap());
    }

    template <class Stage, class Lanes>
    TENFOLD_DEVICE auto values_of(const Stage& code, const Lanes& lanes, index_t first) const {
        using recurring = typename costly_calls<decltype(Stage::formula)>::template recurring<Top>;
        const index_t length = line.stage.length;
        const kept_line<Shape> kept{{length, first, gap()},
                                    line.shared(),
                                    at.row_in_batch,
                                    at.line,
                                    static_cast<int>(length)};
        repeats<Top, Shape, Lanes, recurring> once(lanes, kept, line.repeats);
        return in_all_lanes<lane_count>(once.template value<0, 0>(code.formula));
    }

    template <class Stage> TENFOLD_DEVICE state_t<Stage>* own_state() const {
        return static_cast<state_t<Stage>*>(shape.states) + at.row * shape.parts + at.part;
    }

    /// Calls f with the thread's first element in each of its steps.
    template <class F> TENFOLD_DEVICE void for_each_step(F f) const {
        if constexpr (Shape == geometry::short_row) {
            int k = 0;
            TENFOLD_ROLLED
            do f(k);
            while (++k < static_cast<int>(line.stage.length));
        } else {
            const index_t span = members.size() * lane_count;
            const index_t end = at.is_real ? line.stage.length : 0;
            TENFOLD_ROLLED
            for (index_t first = at.part * span + members.rank() * run; first < end;
                 first += HasParts ? shape.parts * span : span)
                f(first);
        }
    }

    /// The state of the thread's elements of the line.
    template <class Stage> TENFOLD_DEVICE state_t<Stage> absorbed(const Stage& code) const {
        constexpr int position = inputs_of<Stage> + Stage::outputs;
        const auto& reducer = code.reducer;
        if constexpr (Shape == geometry::short_row) { // the row is a single chain
            static_assert(shortest_shared_line <= Stage::reducer_type::chain);
            auto partial = reducer.start(typename Stage::reducer_type::input_type{});
            for_each_step([&](int k) {
                const auto x = values_of(code, lanes_from(k), k)[0];
                refuse_host_only_op(reducer, x);
                if (Stage::reducer_type::needs_sample && k == 0) partial = reducer.start(x);
                partial = reducer.add(partial, x, k);
            });
            return reducer.widen(partial, {line.stage.length, line.operands[position].offset,
                                           line.operands[position].stride[0]});
        } else {
            state_t<Stage> state = empty_state(reducer);
            for_each_step([&](index_t first) {
                const auto lanes = lanes_from(first);
                absorb<position>(reducer, state, lanes, values_of(code, lanes, first));
            });
            return state;
        }
    }

    /// Scans a step in the type of its elements, in place, and returns the carry after it.
    template <class Scanner, class Lanes, class T, class State>
    TENFOLD_DEVICE State scan_stepwise(const Scanner& scanner, const Lanes& lanes,
                                       array<T, lane_count>& x, const State& carry) const {
        const typename Scanner::within_step within{};
        T earlier = scanner.finish(State{});
        TENFOLD_UNROLL
        for (int lane = 0; lane < lane_count; lane += run) {
            const T total = scan_runs(within, lanes, x, lane);
            TENFOLD_UNROLL
            for (int k = lane; k < lane + run; ++k) x[k] = scanner.finish(carry, earlier, x[k]);
            earlier = within.combine(earlier, total);
        }
        return scanner.combine(carry, scanner.start(earlier, 0));
    }

    /// Scans the members' runs that begin at `lane`. Returns the total, which is valid if all of
    /// them are live.
    template <class Scanner, class Lanes, class State>
    TENFOLD_DEVICE State scan_runs(const Scanner& scanner, const Lanes& lanes,
                                   array<State, lane_count>& states, int lane) const {
        const int last = lane + run - 1;
        TENFOLD_UNROLL
        for (int k = lane + 1; k <= last; ++k)
            if (lanes.is_live(k)) states[k] = scanner.combine(states[k - 1], states[k]);
        states[last] = members.scan(scanner, states[last], lanes.is_live(last));
        if constexpr (run > 1) {
            const State before = members.of_previous(states[last]);
            TENFOLD_UNROLL
            for (int k = lane; k < last; ++k)
                if (members.rank() > 0 && lanes.is_live(k))
                    states[k] = scanner.combine(before, states[k]);
        }
        return members.of_last(states[last]);
    }

    template <class Stage, class Lanes, class State>
    TENFOLD_DEVICE void store_scanned(const Stage& code, const Lanes& lanes,
                                      const array<State, lane_count>& states) const {
        constexpr int output = inputs_of<Stage>;
        if (line.operands[output].mode != access::absent)
            lanes.template store<output>(
                lanes.call([&](const State& state) { return code.scanner.finish(state); }, states));
        if constexpr (Stage::indexed)
            if (line.operands[output + 1].mode != access::absent)
                lanes.template store<output + 1>(lanes.call(
                    [&](const State& state) { return code.scanner.position(state); }, states));
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
