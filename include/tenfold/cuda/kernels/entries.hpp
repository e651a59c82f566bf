// The bodies of the kernels: each is a function of one thread.
#pragma once

#include <tenfold/cuda/kernels/stages.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// Runs a stage, and the reductions that are fused into it, on one batch of rows.
template <geometry Shape, class Root, int Indirections> struct rows_kernel {
    static constexpr bool has_shared = is_fusing<Root> || Shape == geometry::short_row;

    Root root;
    arguments_for<Shape, Root, Indirections> args;

    template <kernel_thread Thread> TENFOLD_DEVICE void operator()(const Thread& thread) const {
        if constexpr (has_shared) fetch_rows(thread);
        const auto each = [&](auto number, const auto& code) { run(thread, number, code); };
        for_each_stage(root, each);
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

    template <kernel_thread Thread, int Id, int FirstOperand, class Stage>
    TENFOLD_DEVICE void run(const Thread& thread, numbered<Id, FirstOperand>,
                            const Stage& code) const {
        constexpr int bound = inputs_of<Stage> + Stage::outputs;
        constexpr bool is_root = Id == Root::total.stages - 1;
        const auto& stage = args.stages[Id];
        if (!is_root && !stage.runs) return;

        if constexpr (Shape == geometry::short_row) {
            place at{.row = first_unit(thread) + thread.rank(), .row_in_batch = thread.rank()};
            short_row<bound> line(args, Id, FirstOperand, thread.shared(), at);
            TENFOLD_ROLLED
            for (int left = units(thread) - thread.rank(); left > 0; left -= thread.block_size()) {
                run_line<false>(team(thread, {1}), code, line, at);
                line.advance();
                at.row_in_batch += thread.block_size();
            }
        } else {
            constexpr bool may_be_abreast =
                is_root && Shape == geometry::strided && Stage::kind != stage_kind::scan;
            const team members(thread, stage.team, may_be_abreast);
            const int lines = units(thread) * (is_fusing<Root> ? static_cast<int>(stage.lines) : 1);
            TENFOLD_ROLLED
            for (int turn = 0; turn < lines; turn += members.count()) {
                place at = place_of<is_root>(thread, stage, turn + members.number(), lines);
                if (may_be_abreast && members.rank() >= members.size()) at.is_real = false;
                const line_operands<decltype(args), bound + 1, has_shared> line(
                    args, Id, FirstOperand, thread.shared(), at);
                run_line<is_root>(members, code, line, at);
                if constexpr (!is_fusing<Root>) break; // a batch has no more lines than teams
            }
        }
        if constexpr (!is_root) thread.barrier();
    }

    /// Where a line of the batch is, by its number. Only a root is ever in parts.
    template <bool IsRoot, kernel_thread Thread>
    TENFOLD_DEVICE place place_of(const Thread& thread, const device_stage<loops_of(Shape)>& stage,
                                  int number, int lines) const {
        place at{.is_real = number < lines};
        at.row_in_batch = at.is_real ? number : 0;
        if (is_fusing<Root> && stage.line_loops > 0) {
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
};

/// Merges the states of the parts of each row, and finishes the reduction.
template <class Reducer, int Outputs> struct merge_kernel {
    Reducer reducer;
    arguments<max_loops, 1, Outputs, 0, 0> args;
    team_shape teams;

    template <kernel_thread Thread> TENFOLD_DEVICE void operator()(const Thread& thread) const {
        const launch_shape& shape = args.shape;
        const team members(thread, teams);
        const place at{.row = thread.block() * members.count() + members.number()};
        auto state = empty_state(reducer);
        const auto* const states = static_cast<const decltype(state)*>(shape.states);
        for (index_t part = members.rank(); at.row < shape.rows && part < shape.parts;
             part += teams.size)
            state = reducer.merge(state, states[at.row * shape.parts + part]);
        members.reduce(reducer, state, [&](const auto& total) {
            if (members.rank() != 0 || at.row >= shape.rows) return;
            const line_operands<decltype(args), Outputs, false> line(args, 0, 0, nullptr, at);
            store_result<0>(line, reducer.finish(total, line.stage.length));
        });
    }
};

/// Scans the totals of the parts of a row, of which each thread of a block takes a stretch. Shared
/// memory has a state for each warp.
template <class Scanner, class State> struct carry_kernel {
    Scanner scanner;
    State* states;
    int parts;

    grid size(index_t rows) const {
        const int threads = most(power_of_two_for(parts / 4, block_threads), warp_size);
        return {rows, threads, threads / warp_size * int{sizeof(State)}};
    }

    template <kernel_thread Thread> TENFOLD_DEVICE void operator()(const Thread& thread) const {
        const team warp(thread, {warp_size});
        State* const totals = states + thread.block() * parts;
        State* const of_warp = reinterpret_cast<State*>(thread.shared());
        const int count = parts - 1; // nothing needs the total of the last
        const int each = (count - 1) / thread.block_size() + 1;
        const int begin = thread.rank() * each, end = least(begin + each, count);

        State state = begin < end ? totals[begin] : State{};
        for (int k = begin + 1; k < end; ++k) state = scanner.combine(state, totals[k]);
        state = warp.scan(scanner, state, begin < end);
        if (warp.rank() == warp_size - 1) of_warp[warp.number()] = state;
        state = warp.of_previous(state);
        thread.barrier();
        if (begin >= end) return;

        int earlier = warp.number();
        if (warp.rank() == 0 && earlier > 0) state = of_warp[--earlier];
        while (earlier > 0) state = scanner.combine(of_warp[--earlier], state);
        for (int k = begin; k < end; ++k)
            totals[k] = state = k == 0 ? totals[0] : scanner.combine(state, totals[k]);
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
