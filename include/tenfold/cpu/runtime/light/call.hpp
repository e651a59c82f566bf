// Calls the kernel of a light stage, with any loops around it.
#pragma once

#include <tenfold/cpu/light/loops.hpp>
#include <tenfold/cpu/runtime/blocking.hpp>
#include <tenfold/plan/passes/footprint.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Calls f at each point of some loops, with the operands moved there.
template <std::invocable F>
void for_each_point(axis_set loops, const index_t* extent, std::span<light_operand> operands,
                    F& f) {
    if (loops == 0) return f();
    const int loop = static_cast<int>(std::bit_width(loops)) - 1;
    const auto move = [&](index_t steps) {
        for (light_operand& o : operands)
            o.data = advanced(o.data, steps * o.stride[loop] * o.element->size);
    };
    for (index_t k = 0; k < extent[loop]; ++k, move(1))
        for_each_point(loops & ~axis_bit(loop), extent, operands, f);
    move(-extent[loop]);
}

/// How an input of an elementwise stage lies to its output.
inline overlap overlap_of(const light_stage& s, const light_loops& loops,
                          const light_operand& input) {
    const auto footprint_of = [&](const light_operand& o) {
        return footprint{o.data, o.element->size, s.info.rank, o.stride.begin(),
                         loops.extent.begin()};
    };
    return detail::overlap_of(footprint_of(input), footprint_of(s.output()));
}

/// The block that a kernel's loops make of some operands. The last is its output.
inline block block_of(const void* code, std::span<const light_operand> operands,
                      const kernel_loops& loops, bool accumulates, stream* streams) {
    const bool is_across = loops.way == direction::across;
    const int columns = is_across ? 2 : 0,
              rows = is_across     ? 0
                     : accumulates ? 2
                                   : 1,
              planes = accumulates ? 1 : 2;
    stream* last = streams - 1;
    for (const light_operand& o : operands) {
        const auto stride = [&](int loop) {
            return loops.count[loop] > 1 ? o.stride[loops.axis[loop]] : 0;
        };
        *++last = {o.data, stride(rows), stride(columns), stride(planes)};
    }
    block b(code, streams, loops.count[rows], loops.count[columns], const_cast<void*>(last->data),
            last->pitch);
    b.planes = loops.count[planes];
    b.positions.count = loops.count[0] * b.planes;
    b.full_columns = b.columns;
    return b;
}

inline kernel kernel_for(const stage_kernels& kernels, direction way) {
    switch (way) {
    case direction::across:
        return kernels.across;
    case direction::down:
        return kernels.short_rows;
    case direction::every_other:
        return kernels.every_other;
    default:
        return kernels.along;
    }
}

/// The kernel with wide steps that can take a stage's operands as they lie, or null.
inline kernel large_kernel(const stage_kernels& kernels, const light_loops& loops) {
    const auto [terms, planes, results] = loops.count.items;
    if (loops.way >= direction::down) return kernel_for(kernels, loops.way);
    if (loops.way == direction::scalar || (loops.outer & loops.reduced) != 0 ||
        (planes > 1 && kernels.indexed))
        return nullptr;
    if (loops.way == direction::along) { // many short rows are better packed into one
        const index_t shortest =
            kernels.kind == stage_kind::map ? short_row(kernels.lanes) : shortest_row;
        return terms < shortest && loops.elements > shortest_chain * terms ? nullptr
                                                                           : kernels.along;
    }
    const bool takes_planes =
        !kernels.is_compute_bound && terms <= rows_in_flight && terms * planes <= shortest_chain;
    const bool fits = results <= long_run || !carries_states(kernels, terms);
    return fits && (planes == 1 || takes_planes) ? kernels.across : nullptr;
}

inline void call_kernel(const light_stage& s, const light_loops& loops, arena& memory,
                        int outputs = 1) {
    const stage_kernels& kernels = *s.info.kernels;
    const std::span operands(s.operands, s.operands + s.info.inputs + outputs);
    const bool is_across = loops.way == direction::across;
    auto* const streams = memory.take<stream>(std::ssize(operands));
    std::byte* const states =
        is_across && !loops.is_small && carries_states(kernels, loops.count[0])
            ? memory.allocate(states_of_block(kernels, true, loops.count[2]).bytes())
            : nullptr;
    // The small kernel, and that of a reduction across rows, run the first outer loop themselves.
    const bool takes_batch =
        !loops.is_small && is_across && kernels.kind == stage_kind::reduce && loops.outer != 0;
    index_t more_blocks = 0;
    index_t* batch_strides = nullptr;
    if (takes_batch) {
        const int batch = std::countr_zero(loops.outer);
        more_blocks = loops.extent[batch] - 1;
        batch_strides = memory.take<index_t>(std::ssize(operands) + 1);
        for (std::size_t j = 0; j < operands.size(); ++j)
            batch_strides[j] = operands[j].stride[batch] * operands[j].element->size;
        batch_strides[operands.size()] = 0; // the blocks use the same states
    }
    auto call = [&] {
        if (loops.is_small) return s.info.small_kernel(s.code, s.operands, loops);
        block b = block_of(s.code, operands, loops, kernels.kind != stage_kind::map, streams);
        b.states = states;
        b.may_repeat = !s.is_near_output;
        b.more_blocks = more_blocks;
        b.batch_strides = batch_strides;
        kernel_for(kernels, loops.way)(b);
    };
    for_each_point(loops.is_small || takes_batch ? loops.outer & (loops.outer - 1) : loops.outer,
                   loops.extent.begin(), operands, call);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
