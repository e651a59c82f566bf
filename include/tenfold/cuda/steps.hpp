// A team's work on one line, or one part of it, for each kind of stage.
#pragma once

#include <tenfold/cuda/general_lanes.hpp>
#include <tenfold/cuda/joint.hpp>
#include <tenfold/cuda/team.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

template <class Stage> inline constexpr int inputs_of = decltype(Stage::formula)::operands;

template <class Stage> auto blank_state(const Stage& code) {
    if constexpr (Stage::reduces) return empty_state(code.reducer);
    else return code.scanner.start(typename Stage::scanner_type::input_type{}, 0);
}
/// What a reduction or a scan carries.
template <class Stage> using state_t = decltype(blank_state(std::declval<const Stage&>()));

template <class Accumulator, class T>
TENFOLD_DEVICE void refuse_host_only_op([[maybe_unused]] const Accumulator& accumulator,
                                        [[maybe_unused]] const T& x) {
    if constexpr (requires { accumulator.op.function; })
        if (false) // NOLINT(readability-simplify-boolean-expr): only compiling it matters
            static_cast<void>(call_on_device(accumulator.op, x, x));
}

template <int I, class Tuple, index_t Lanes>
TENFOLD_DEVICE auto members_at(const array<Tuple, Lanes>& tuples) {
    array<std::remove_cvref_t<decltype(slot<I>(tuples[0]))>, Lanes> result;
    TENFOLD_UNROLL
    for (int lane = 0; lane < Lanes; ++lane) result[lane] = slot<I>(tuples[lane]);
    return result;
}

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

/// Takes the live lanes of `x` into a state. Operand Position numbers the reduced elements.
template <int Position, class Reducer, class State, class Lanes, class T, index_t N>
TENFOLD_DEVICE void absorb(const Reducer& reducer, State& state, const Lanes& lanes,
                           const array<T, N>& x) {
    static_assert(N <= Reducer::chain);
    refuse_host_only_op(reducer, x[0]);
    if constexpr (Reducer::indexed && !requires { lanes.distance(0); }) {
        // These positions are not evenly spaced, so each is a chain of its own.
        TENFOLD_UNROLL
        for (int lane = 0; lane < N; ++lane) {
            if (!lanes.is_live(lane)) continue;
            const coverage one{1, lanes.template position<Position>(lane), 1};
            state = reducer.merge(
                state, reducer.widen(reducer.add(reducer.start(x[lane]), x[lane], 0), one));
        }
    } else {
        auto partial = reducer.start(x[0]);
        int count = 0;
        const auto add = [&](int lane) {
            if constexpr (Reducer::indexed)
                partial = reducer.add(partial, x[lane], lanes.distance(lane));
            else partial = reducer.add(partial, x[lane], lane);
            ++count;
        };
        if (lanes.is_live(N - 1)) { // a whole step tests no lane
            TENFOLD_UNROLL
            for (int lane = 0; lane < N; ++lane) add(lane);
        } else {
            TENFOLD_UNROLL
            for (int lane = 0; lane < N - 1; ++lane)
                if (lanes.is_live(lane)) add(lane);
        }
        coverage covered{count};
        if constexpr (Reducer::indexed)
            covered = {count, lanes.template position<Position>(0),
                       lanes.template stride<Position>()};
        state = reducer.merge(state, reducer.widen(partial, covered));
    }
}
template <int Position, int... Is, class... Reducers, class State, class Lanes, class T, index_t N>
TENFOLD_DEVICE void absorb(const joint_reducer<std::integer_sequence<int, Is...>, Reducers...>& all,
                           State& state, const Lanes& lanes, const array<T, N>& x) {
    (absorb<Position>(slot<Is>(all.parts), slot<Is>(state), lanes, members_at<Is>(x)), ...);
}

/// Only a root is ever in parts.
template <geometry Shape, bool IsRoot, class Line, kernel_thread Thread> struct line_worker {
    static constexpr int run = run_of(Shape), lane_count = lanes_of(Shape);

    const launch_shape& shape;
    const Line& line;
    const team<Thread>& members;
    const place& at;

    template <class Stage> TENFOLD_DEVICE void map(const Stage& code) const {
        for_each_step([&](const auto& lanes) {
            store_results<inputs_of<Stage>>(lanes, values_of(code, lanes));
        });
    }

    template <class Stage> TENFOLD_DEVICE void reduce(const Stage& code) const {
        state_t<Stage> state = empty_state(code.reducer);
        for_each_step([&](const auto& lanes) {
            absorb<inputs_of<Stage> + Stage::outputs>(code.reducer, state, lanes,
                                                      values_of(code, lanes));
        });
        state = members.reduce(code.reducer, state);
        if (members.rank() != 0 || !at.is_real) return;
        if (IsRoot && shape.parts > 1) *own_state<Stage>() = state;
        else store_result<inputs_of<Stage>>(line, code.reducer.finish(state, line.stage.length));
    }

    /// Every thread of a warp takes the same number of steps, with elements or without.
    template <class Stage> TENFOLD_DEVICE void scan(const Stage& code) const {
        const int gap = members.size() * run;
        const index_t begin = at.part * shape.part_length;
        bool carries = at.is_real && at.part > 0 && !shape.totals_only;
        state_t<Stage> carry = carries ? own_state<Stage>()[-1] : state_t<Stage>{};
        for (index_t done = 0; done < shape.part_length; done += members.size() * lane_count) {
            const index_t first =
                at.is_real ? begin + done + members.rank() * run : line.stage.length;
            const auto lanes = lanes_at<Shape>(line, first, gap);
            array<typename Stage::scanner_type::input_type, lane_count> x{};
            if (lanes.is_live(0)) x = values_of(code, lanes);
            refuse_host_only_op(code.scanner, x[0]);

            array<state_t<Stage>, lane_count> states;
            TENFOLD_UNROLL
            for (int lane = 0; lane < lane_count; lane += run) {
                TENFOLD_UNROLL
                for (int k = 0; k < run; ++k)
                    states[lane + k] =
                        code.scanner.start(x[lane + k], first + lane / run * gap + k);
                if (carries && members.rank() == 0 && lanes.is_live(lane))
                    states[lane] = code.scanner.combine(carry, states[lane]);
                carry = scan_runs(code.scanner, lanes, states, lane);
                carries = true;
            }
            if (!shape.totals_only && lanes.is_live(0)) store_scanned(code, lanes, states);
        }
        if (shape.totals_only && at.is_real && members.rank() == 0) *own_state<Stage>() = carry;
    }

  private:
    template <class Stage, class Lanes>
    static TENFOLD_DEVICE auto values_of(const Stage& code, const Lanes& lanes) {
        return in_all_lanes<lane_count>(code.formula.template run<0>(lanes));
    }

    template <class Stage> TENFOLD_DEVICE state_t<Stage>* own_state() const {
        return static_cast<state_t<Stage>*>(shape.states) + at.row * shape.parts + at.part;
    }

    template <class F> TENFOLD_DEVICE void for_each_step(F f) const {
        const index_t span = members.size() * lane_count, end = at.is_real ? line.stage.length : 0;
        TENFOLD_ROLLED
        for (index_t first = at.part * span + members.rank() * run; first < end;
             first += IsRoot ? shape.parts * span : span)
            f(lanes_at<Shape>(line, first, members.size() * run));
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
