// The bodies of the kernels: each is a function of one thread.
#pragma once

#include <tenfold/cuda/kernels/steps.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

template <class Stage, int Indirections>
using arguments_for = arguments<Stage::total.stages, Stage::total.operands, Indirections,
                                most_costly_calls<decltype(Stage::formula)>>;

template <class Stage>
inline constexpr bool uses_shared_memory =
    decltype(Stage::formula)::holds.reduces || Stage::kind != stage_kind::map;

/// Runs a stage, and the reductions that are fused into it, on one batch of rows. The stages are
/// numbered as in the graph: a stage comes after those under it, and its operands before theirs.
template <geometry Shape, class Root, int Indirections> struct rows_kernel {
    static constexpr bool is_fusing = decltype(Root::formula)::holds.reduces;
    static constexpr bool has_shared = uses_shared_memory<Root>;

    Root root;
    arguments_for<Root, Indirections> args;

    template <kernel_thread Thread> TENFOLD_DEVICE void operator()(const Thread& thread) const {
        if constexpr (has_shared) fetch_rows(thread);
        run<0, 0>(thread, root);
        if constexpr (has_shared && !Root::reduces) deliver_rows(thread);
    }

  private:
    template <kernel_thread Thread> TENFOLD_DEVICE index_t first_unit(const Thread& thread) const {
        return thread.block() * args.shape.batch;
    }
    template <kernel_thread Thread> TENFOLD_DEVICE int units(const Thread& thread) const {
        return thread.block() == args.shape.last_block ? args.shape.last_batch : args.shape.batch;
    }

    /// Calls copy(its size, in global memory, in shared memory) for a thread's pieces of a window.
    template <kernel_thread Thread, class Copy>
    TENFOLD_DEVICE void for_each_piece(const Thread& thread, const window& rows, Copy copy) const {
        std::byte* const global = rows.first + first_unit(thread) * rows.row_bytes;
        std::byte* const shared = thread.shared() + rows.shared_at;
        const int bytes = units(thread) * rows.row_bytes;
        const bool is_aligned = reinterpret_cast<std::uintptr_t>(global) % widest_access == 0;
        const int wide = is_aligned ? bytes - bytes % widest_access : 0;
        TENFOLD_ROLLED
        for (int k = thread.rank() * widest_access; k < wide;
             k += thread.block_size() * widest_access)
            copy(std::integral_constant<int, widest_access>{}, global + k, shared + k);
        TENFOLD_ROLLED
        for (int k = wide + thread.rank() * 4; k < bytes; k += thread.block_size() * 4)
            copy(std::integral_constant<int, 4>{}, global + k, shared + k);
    }

    template <kernel_thread Thread> TENFOLD_DEVICE void fetch_rows(const Thread& thread) const {
        if (args.shape.inputs[0].row_bytes == 0) return;
        TENFOLD_ROLLED
        for (int k = 0; k < most_windows && args.shape.inputs[k].row_bytes != 0; ++k)
            for_each_piece(thread, args.shape.inputs[k], [&](auto size, auto* from, auto* to) {
                thread.template fetch<decltype(size)::value>(to, from);
            });
        thread.await();
        thread.barrier();
    }

    template <kernel_thread Thread> TENFOLD_DEVICE void deliver_rows(const Thread& thread) const {
        if (args.shape.output.row_bytes == 0) return;
        thread.barrier();
        for_each_piece(thread, args.shape.output, [&](auto size, auto* to, auto* from) {
            thread.template deliver<decltype(size)::value>(to, from);
        });
    }

    template <int FirstStage, int FirstOperand, kernel_thread Thread, class Stage>
    TENFOLD_DEVICE void run(const Thread& thread, const Stage& code) const {
        constexpr int id = FirstStage + Stage::total.stages - 1;
        constexpr int bound = inputs_of<Stage> + Stage::outputs;
        constexpr bool is_root = id == Root::total.stages - 1;
        run_under<FirstStage, FirstOperand + bound + 1>(thread, code.formula);
        const device_stage& stage = args.stages[id];
        if (!is_root && !stage.runs) return;

        if constexpr (Shape == geometry::short_row) {
            place at{.row = first_unit(thread) + thread.rank(), .row_in_batch = thread.rank()};
            short_row<bound> line(args, id, FirstOperand, thread.shared(), at);
            TENFOLD_ROLLED
            for (int left = units(thread) - thread.rank(); left > 0; left -= thread.block_size()) {
                run_line<false>(team(thread, 1), code, line, at);
                line.advance();
                at.row_in_batch += thread.block_size();
            }
        } else {
            const team members(thread, stage.team);
            const int lines = units(thread) * (is_fusing ? static_cast<int>(stage.lines) : 1);
            TENFOLD_ROLLED
            for (int turn = 0; turn < lines; turn += members.count()) {
                const place at = place_of<is_root>(thread, stage, turn + members.number(), lines);
                const line_operands<bound + 1, (Indirections > 0), has_shared> line(
                    args, id, FirstOperand, thread.shared(), at);
                run_line<is_root>(members, code, line, at);
            }
        }
        if constexpr (!is_root) thread.barrier();
    }

    /// Where a line of the batch is, by its number. Only a root is ever in parts.
    template <bool IsRoot, kernel_thread Thread>
    TENFOLD_DEVICE place place_of(const Thread& thread, const device_stage& stage, int number,
                                  int lines) const {
        place at{.is_real = number < lines};
        at.row_in_batch = at.is_real ? number : 0;
        if (is_fusing && stage.line_loops > 0) {
            index_t row = at.row_in_batch;
            at.line = static_cast<int>(stage.line_number.take_digit(row));
            at.row_in_batch = static_cast<int>(row);
        }
        at.row = first_unit(thread) + at.row_in_batch;
        if (IsRoot && args.shape.parts > 1) {
            at.part = at.row;
            at.row = args.shape.row_number.take_digit(at.part);
        }
        return at;
    }

    template <bool HasParts, kernel_thread Thread, class Stage, class Line>
    TENFOLD_DEVICE void run_line(const team<Thread>& members, const Stage& code, const Line& line,
                                 const place& at) const {
        const line_worker<decltype(Root::formula), Shape, HasParts, Line, Thread> worker{
            args.shape, line, members, at};
        if constexpr (Stage::reduces) worker.reduce(code);
        else if constexpr (Stage::kind == stage_kind::scan) worker.scan(code);
        else worker.map(code);
    }

    template <int, int, kernel_thread Thread, class Leaf>
    TENFOLD_DEVICE void run_under(const Thread&, const Leaf&) const {}

    template <int FirstStage, int FirstOperand, kernel_thread Thread, class Stage, class T>
        requires Stage::reduces
    TENFOLD_DEVICE void run_under(const Thread& thread, const stage_read<Stage, T>& read) const {
        run<FirstStage, FirstOperand>(thread, read.stage);
    }

    template <int FirstStage, int FirstOperand, kernel_thread Thread, class Indices, class Formula>
    TENFOLD_DEVICE void run_under(const Thread& thread,
                                  const looked_up<Indices, Formula>& gather) const {
        run_under<FirstStage, FirstOperand>(thread, gather.indices);
        run_under<FirstStage + Indices::total.stages, FirstOperand + Indices::total.operands - 1>(
            thread, gather.formula);
    }

    template <int FirstStage, int FirstOperand, kernel_thread Thread, class T, class F, int... Is,
              class... Args>
    TENFOLD_DEVICE void
    run_under(const Thread& thread,
              const indexed_call<T, F, std::integer_sequence<int, Is...>, Args...>& formula) const {
        using call_type = indexed_call<T, F, std::integer_sequence<int, Is...>, Args...>;
        (run_under<FirstStage + call_type::template stages_before<Is>,
                   FirstOperand + call_type::template nested_operands_before<Is>>(
             thread, slot<Is>(formula.args)),
         ...);
    }
};

/// Merges the states of the parts of each row, and finishes the reduction.
template <class Stage, int Indirections> struct merge_kernel {

    typename Stage::reducer_type reducer;
    arguments_for<Stage, Indirections> args;
    int team_size;

    template <kernel_thread Thread> TENFOLD_DEVICE void operator()(const Thread& thread) const {
        const launch_shape& shape = args.shape;
        const team members(thread, team_size);
        const place at{.row = thread.block() * members.count() + members.number()};
        const auto* const states = static_cast<const state_t<Stage>*>(shape.states);
        state_t<Stage> state = empty_state(reducer);
        for (index_t part = members.rank(); at.row < shape.rows && part < shape.parts;
             part += team_size)
            state = reducer.merge(state, states[at.row * shape.parts + part]);
        state = members.reduce(reducer, state);
        if (members.rank() != 0 || at.row >= shape.rows) return;
        const line_operands<inputs_of<Stage> + Stage::outputs, false, false> line(
            args, Stage::total.stages - 1, 0, nullptr, at);
        store_result<inputs_of<Stage>>(line, reducer.finish(state, line.stage.length));
    }
};

/// Scans the totals of the parts of each row, a warp to a row. Nothing needs that of the last.
template <class Scanner, class State> struct carry_kernel {

    Scanner scanner;
    State* states;
    index_t parts;

    template <kernel_thread Thread> TENFOLD_DEVICE void operator()(const Thread& thread) const {
        const team members(thread, warp_size);
        State* const totals = states + thread.block() * parts;
        State carry{};
        for (index_t done = 0; done < parts - 1; done += warp_size) {
            const index_t part = done + members.rank();
            const bool is_live = part < parts - 1;
            State state = is_live ? totals[part] : State{};
            if (done > 0 && members.rank() == 0) state = scanner.combine(carry, state);
            state = members.scan(scanner, state, is_live);
            if (is_live) totals[part] = state;
            carry = members.of_last(state);
        }
    }
};

/// Calls f(k) for each k below `count`.
template <class F> struct for_each_kernel {

    F f;
    index_t count;

    grid size() const { return {divide_up(count, block_threads), block_threads}; }

    template <kernel_thread Thread> TENFOLD_DEVICE void operator()(const Thread& thread) const {
        if (const index_t k = thread.block() * block_threads + thread.rank(); k < count) f(k);
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
