// The kernel for a chain whose rows a team takes in a single step. It has no loops, and a row does
// not pass through shared memory. Every stage is one line, of the same length.
#pragma once

#include <tenfold/cuda/kernels/stages.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// A stage's operands in a row that is held. Each thread of a team's first warp has a copy of each
/// fused result in shared memory, where a number can select it, and which needs no barrier.
struct held_line {
    static constexpr bool has_indirections = false, has_shared = false;

    const device_operand<few_loops>* operands;
    fault_record* faults;
    dims<few_loops - 1> digits; ///< of the row, for each of its loops
    bool has_several;
    std::byte* shared;
    int copy; ///< the one that this thread reads

    template <int Operand> TENFOLD_DEVICE index_t start_of() const {
        const device_operand<few_loops>& o = operands[Operand];
        index_t start = o.offset + digits[0] * o.stride[1];
        if (has_several) start += digits[1] * o.stride[2] + digits[2] * o.stride[3];
        return start;
    }
    template <class T, int Operand> TENFOLD_DEVICE T* data() const {
        return static_cast<T*>(operands[Operand].data);
    }
    template <class T, int Operand> TENFOLD_DEVICE T& first() const {
        return data<T, Operand>()[start_of<Operand>()];
    }

    template <class T, int Operand> TENFOLD_DEVICE T& own_copy() const {
        return reinterpret_cast<T*>(shared + operands[Operand].shared_at)[copy];
    }
    template <class T, int Operand> TENFOLD_DEVICE T statistic() const {
        if (operands[Operand].shared_at != none) return own_copy<T, Operand>();
        return first<T, Operand>();
    }
};

template <geometry Shape, class Root> struct held_kernel {
    using values = held_values<decltype(Root::formula)>;

    Root root;
    arguments<few_loops, Root::total.stages, Root::total.operands, 0, 0> args;
    typename values::repeated flags{};

    /// Once the arguments are there.
    void find_repeats() {
        typename values::finder finder(args.operands.begin(), flags);
        const auto each = [&]<int Id, int First>(numbered<Id, First>, const auto& code) {
            if (args.stages[Id].runs) finder.template visit<Id == last>(code.formula, First);
        };
        for_each_stage(root, each);
    }

    template <kernel_thread Thread> TENFOLD_DEVICE void operator()(const Thread& thread) const {
        const device_stage<few_loops>& stage = args.stages[last];
        const team members(thread, stage.team);
        index_t row = thread.block() * args.shape.batch + members.number();
        const bool is_real = row < args.shape.rows;
        // Each warp has a stretch of its own, so that those past the end of a row have no work.
        const int lane = members.rank() & (warp_size - 1), stretch = members.rank() & -warp_size;
        held_line line{nullptr,         args.shape.faults,      {row}, stage.row_loops > 1,
                       thread.shared(), thread.rank() - stretch};
        if (line.has_several) {
            line.digits[0] = stage.extent[1].take_digit(row);
            line.digits[1] = stage.row_loops > 2 ? stage.extent[2].take_digit(row) : row;
            line.digits[2] = row;
        }

        const step<Shape> at(is_real ? static_cast<int>(stage.length) : 0,
                             stretch * lanes + lane * run, least(members.size(), warp_size) * run);
        typename values::template registers<lanes> held;
        const worker<Thread> each{*this, members, line, at, held};
        for_each_stage(root, each);
    }

  private:
    static constexpr int last = Root::total.stages - 1;
    static constexpr int lanes = lanes_of(Shape), run = run_of(Shape);

    template <kernel_thread Thread> struct worker {
        const held_kernel& kernel;
        const team<Thread>& members;
        held_line& line;
        const step<Shape>& at;
        typename values::template registers<lanes>& held;

        template <int Id, int First, class Stage>
        TENFOLD_DEVICE void operator()(numbered<Id, First>, const Stage& code) const {
            constexpr int output = inputs_of<Stage>;
            if (Id != last && !kernel.args.stages[Id].runs) return;
            line.operands = &kernel.args.operands[First];
            if constexpr (!Stage::reduces) {
                if (at.is_live(0)) store_results<output>(lanes_from(0), values_of<Id, First>(code));
            } else {
                state_t<Stage> state = empty_state(code.reducer);
                if (at.is_live(0)) {
                    constexpr int chain = int{least(lanes, Stage::reducer_type::chain)};
                    const auto x = values_of<Id, First>(code);
                    TENFOLD_UNROLL
                    for (int lane = 0; lane < lanes; lane += chain)
                        if (lane == 0 || at.is_live(lane))
                            absorb<output + Stage::outputs>(code.reducer, state, lanes_from(lane),
                                                            some_lanes<chain>(x, lane));
                }
                members.reduce(code.reducer, state, [&](const state_t<Stage>& total) {
                    const auto result = code.reducer.finish(total, kernel.args.stages[last].length);
                    if constexpr (Id != last)
                        line.own_copy<typename Stage::type, output>() = members.of_first(result);
                    else if (members.rank() == 0 && at.is_live(0))
                        store_result<output>(line, result);
                });
            }
        }

        TENFOLD_DEVICE linear_lanes<Shape, held_line> lanes_from(int lane) const {
            return {line, at.from_lane(lane)};
        }
        template <int Id, int First, class Stage>
        TENFOLD_DEVICE auto values_of(const Stage& code) const {
            constexpr bool is_last = Id == last;
            return in_all_lanes<lanes>(values::template value<is_last, 0, First>(
                code.formula, lanes_from(0), held, kernel.flags));
        }
    };
};

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
