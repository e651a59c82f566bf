// How a thread feeds the values of a step to a reducer.
#pragma once

#include <tenfold/cuda/kernels/joint.hpp>
#include <tenfold/cuda/kernels/repeats.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// Whether a reducer can take one element at a time, and whether all under a formula can.
template <class Reducer>
inline constexpr bool adds_singly =
    requires(const Reducer& r, typename Reducer::input_type x) { r.add(r.start(x), x, 0); };
template <class Formula, class = typename parts_of<Formula>::type>
inline constexpr bool all_add_singly = false;
template <class Formula, class... Parts>
inline constexpr bool all_add_singly<Formula, type_list<Parts...>> = [] {
    if constexpr (requires { Formula::stage.reducer; })
        if (!adds_singly<decltype(Formula::stage.reducer)>) return false;
    return (all_add_singly<Parts> && ...);
}();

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

/// Takes the live lanes of `x` into a state. Operand Position numbers the reduced elements.
template <int Position, class Reducer, class State, class Lanes, class T, index_t N>
TENFOLD_DEVICE void absorb(const Reducer& reducer, State& state, const Lanes& lanes,
                           const array<T, N>& x) {
    static_assert(N <= Reducer::chain);
    refuse_host_only_op(reducer, x[0]);
    if constexpr (!Reducer::is_associative) {
        TENFOLD_UNROLL
        for (int lane = 0; lane < N; ++lane)
            if (lanes.is_live(lane)) state = reducer.add(state, x[lane], lane);
    } else if constexpr (requires { reducer.of_step(x, 1); }) {
        if (lanes.is_live(N - 1)) {
            state = reducer.merge(state, reducer.of_step(x, N));
        } else {
            int count = 1;
            TENFOLD_UNROLL
            for (int lane = 1; lane < N - 1; ++lane) count += lanes.is_live(lane) ? 1 : 0;
            state = reducer.merge(state, reducer.of_step(x, count));
        }
    } else if constexpr (Reducer::indexed && !requires { lanes.distance(0); }) {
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

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
