// The kernel that runs a stage and everything fused into it, and the one that joins split rows.
#pragma once

#include <tenfold/cuda/lanes.hpp>
#include <tenfold/plan/program.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

template <class Stage> using state_t = decltype(empty_state(std::declval<const Stage&>().reducer));
template <class Stage> inline constexpr int inputs_of = decltype(Stage::formula)::operands;

template <class Stage, int Unravels>
using arguments_for = arguments<Stage::total.stages, Stage::total.operands, Unravels>;

template <class Reducer>
concept has_users_op = requires(const Reducer& reducer) { reducer.op.function; };

template <class Reducer, class T>
__device__ __forceinline__ void refuse_host_only_op([[maybe_unused]] const Reducer& reducer,
                                                    [[maybe_unused]] const T& x) {
    if constexpr (has_users_op<Reducer>) static_cast<void>(call_on_device(reducer.op, x, x));
}

/// One team's work on one part of one row. The stages under a root are numbered as in the graph:
/// a stage comes after those under it, and its operands before theirs.
template <geometry Shape, class Arguments> struct row_worker {
    const Arguments& args;
    team members;
    index_t row, part;
    bool is_real; ///< false for the teams that only fill the last block

    template <int FirstStage, int FirstOperand, bool IsRoot, class Stage>
    __device__ __forceinline__ void run(const Stage& code) const {
        constexpr int inputs = inputs_of<Stage>;
        run_under<FirstStage, FirstOperand + inputs + stage_demand.operands>(code.formula);

        const auto at = operands<FirstStage + Stage::total.stages - 1, FirstOperand, Stage>();
        if constexpr (!Stage::reduces) {
            for_each_step(at, [&](const auto& lanes) {
                lanes.template store<inputs>(code.formula.template run<0>(lanes));
            });
        } else if (IsRoot || at.stage.runs) {
            const state_t<Stage> state = members.reduce(code.reducer, reduce_own_items(code, at));
            if (members.rank() == 0 && is_real) {
                if (IsRoot && args.shape.parts > 1)
                    static_cast<state_t<Stage>*>(args.shape.states)[row * args.shape.parts + part] =
                        state;
                else finish<IsRoot>(code, at, state);
            }
            if constexpr (!IsRoot) members.barrier();
        }
    }

    __device__ __forceinline__ void prefetch() const {
        constexpr int line = 128;
        const row_prefetch& input = args.shape.prefetch;
        for (index_t at = members.rank() * line; at < input.bytes; at += members.size * line)
            asm volatile("prefetch.global.L2 [%0];" ::"l"(input.first + row * input.pitch + at));
    }

    template <int Id, int FirstOperand, class Stage>
    __device__ __forceinline__ auto operands() const {
        row_operands<inputs_of<Stage> + stage_demand.operands> result{
            args.stages[Id],
            &args.operands[FirstOperand],
            Arguments::has_unravels ? args.unravels.begin() : nullptr,
            shared_slots() + members.number() * args.shape.slot_bytes,
            args.shape.fault,
            {}};
        result.seek(row, args.shape.row_loops);
        return result;
    }

    template <bool IsRoot, class Stage, int Count>
    __device__ __forceinline__ void finish(const Stage& code, const row_operands<Count>& at,
                                           const state_t<Stage>& state) const {
        using result = typename Stage::type;
        const device_operand& output = at.operands[inputs_of<Stage>];
        const result value = code.reducer.finish(state, at.stage.count);
        if constexpr (IsRoot) static_cast<result*>(output.data)[at.start[inputs_of<Stage>]] = value;
        else *reinterpret_cast<result*>(at.slots + output.offset) = value;
    }

  private:
    template <int, int, class Leaf> __device__ __forceinline__ void run_under(const Leaf&) const {}

    template <int FirstStage, int FirstOperand, class Stage>
    __device__ __forceinline__ void run_under(const stage_read<Stage>& read) const {
        run<FirstStage, FirstOperand, false>(read.stage);
    }

    template <int FirstStage, int FirstOperand, class T, class F, int... Is, class... Args>
    __device__ __forceinline__ void
    run_under(const indexed_call<T, F, std::integer_sequence<int, Is...>, Args...>& formula) const {
        using call_type = indexed_call<T, F, std::integer_sequence<int, Is...>, Args...>;
        (run_under<FirstStage + call_type::template stages_before<Is>,
                   FirstOperand + call_type::template nested_operands_before<Is>>(
             slot<Is>(formula.args)),
         ...);
    }

    template <int Count, class F>
    __device__ __forceinline__ void for_each_step(const row_operands<Count>& at, F f) const {
        const index_t span = members.size * lanes_of(Shape), end = is_real ? at.stage.length : 0;
        for (index_t first = part * span + members.rank() * run_of(Shape); first < end;
             first += args.shape.parts * span)
            f(thread_lanes<Shape, Count>(at, first, members.size * run_of(Shape)));
    }

    template <class Stage, int Count>
    __device__ __forceinline__ state_t<Stage>
    reduce_own_items(const Stage& code, const row_operands<Count>& at) const {
        using reducer_type = typename Stage::reducer_type;
        static_assert(lanes_of(Shape) <= reducer_type::chain);
        const reducer_type& reducer = code.reducer;
        state_t<Stage> state = empty_state(reducer);
        for_each_step(at, [&](const auto& lanes) {
            const auto x = code.formula.template run<0>(lanes);
            refuse_host_only_op(reducer, x[0]);
            [[maybe_unused]] auto partial = reducer.start(x[0]);
            [[maybe_unused]] int added = 0;
            TENFOLD_UNROLL
            for (int lane = 0; lane < lanes_of(Shape); ++lane) {
                if (!lanes.is_live(lane)) continue;
                // A thread's positions are not evenly spaced, so each is a chain of its own.
                if constexpr (reducer_type::indexed) {
                    const coverage one{1, lanes.template position<Count - 1>(lane), 1};
                    state = reducer.merge(
                        state, reducer.widen(reducer.add(reducer.start(x[lane]), x[lane], 0), one));
                } else {
                    partial = reducer.add(partial, x[lane], added++);
                }
            }
            if constexpr (!reducer_type::indexed)
                state = reducer.merge(state, reducer.widen(partial, coverage{added}));
        });
        return state;
    }
};

/// Calls f(worker) for each of `units` rows or parts, with every thread of a block in step.
template <geometry Shape, class Arguments, class F>
__device__ __forceinline__ void for_each_unit(const Arguments& args, team members, index_t units,
                                              F f) {
    const index_t per_block = members.per_block();
    for (index_t first = blockIdx.x * per_block; first < units; first += gridDim.x * per_block) {
        const bool is_real = first + members.number() < units;
        index_t part = is_real ? first + members.number() : 0;
        const index_t row = take_digit(part, args.shape.rows);
        f(row_worker<Shape, Arguments>{args, members, row, part, is_real});
    }
}

template <geometry Shape, class Stage, class Arguments>
__global__ void __launch_bounds__(largest_team)
    rows_kernel(const __grid_constant__ Stage code, const __grid_constant__ Arguments args) {
    for_each_unit<Shape>(args, team{args.shape.team}, args.shape.rows * args.shape.parts,
                         [&](const auto& worker) {
                             if constexpr (Shape == geometry::vector && Stage::total.stages > 1)
                                 worker.prefetch();
                             worker.template run<0, 0, true>(code);
                         });
}

template <class Stage, class Arguments>
__global__ void __launch_bounds__(largest_team)
    join_kernel(const __grid_constant__ Stage code, const __grid_constant__ Arguments args,
                team members) {
    for_each_unit<geometry::strided>(args, members, args.shape.rows, [&](const auto& worker) {
        const auto* const states =
            static_cast<const state_t<Stage>*>(args.shape.states) + worker.row * args.shape.parts;
        state_t<Stage> state = empty_state(code.reducer);
        for (index_t part = members.rank(); part < args.shape.parts; part += members.size)
            state = code.reducer.merge(state, states[part]);
        state = members.reduce(code.reducer, state);
        if (members.rank() == 0 && worker.is_real)
            worker.template finish<true>(
                code, worker.template operands<Stage::total.stages - 1, 0, Stage>(), state);
    });
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
