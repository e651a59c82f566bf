// Chooses for a light stage between its kernels, copies and a plan.
#pragma once

#include <tenfold/cpu/runtime/light/packing.hpp>
#include <tenfold/cpu/runtime/light/planning.hpp>
#include <tenfold/cpu/runtime/light/shifts.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// The most elements that are copied whole.
inline index_t most_packed(const stage_kernels& kernels) {
    return kernels.widest <= 4 ? 2 * packed_elements : packed_elements;
}

/// Whether a stage is so large that planning pays. That is sooner if it joins rows, or packs.
inline bool repays_planning(const light_stage& s, const light_loops& loops, kernel large) {
    const bool has_long_rows =
        large != nullptr && (loops.way == direction::down || loops.row() >= short_run);
    return !loops.is_small &&
           loops.elements > (has_long_rows ? light_elements : most_packed(*s.info.kernels));
}

/// The elements along the two innermost axes.
inline index_t inner_plane(const light_stage& s, const light_loops& loops) {
    index_t plane = 1;
    for (int k = 0, taken = 0; k < s.info.rank; ++k)
        if (loops.extent[k] > 1 && ++taken <= 2) plane *= loops.extent[k];
    return plane;
}

/// Whether the small kernel is the quickest although it takes many steps.
inline bool stays_small(const light_stage& s, const light_loops& loops) {
    const stage_kernels& kernels = *s.info.kernels;
    const bool is_map = kernels.kind == stage_kind::map;
    if (s.info.small_kernel == nullptr || loops.elements == 0 || loops.elements > light_elements ||
        (loops.outer & loops.reduced) != 0 || kernels.multiply != nullptr)
        return false;
    if (kernels.lanes == 1) return loops.elements <= packed_elements;
    // The others would pack many tiny blocks, as in a batch of 4 x 4 transposes (5 times).
    if (is_map && loops.way <= direction::along && inner_plane(s, loops) <= few_elements)
        return true;
    // They would end many rows: `x + row` over rows of 50 takes twice as long.
    if (const index_t row = loops.row(); s.info.has_small_lanes(loops.way))
        return loops.way == direction::across
                   ? row < few_steps * kernels.lanes
                   : row >= (is_map ? kernels.lanes : short_row(kernels.lanes)) &&
                         row < middling_row;
    // They would store single values from a tile, as into a column (2 times).
    return is_map && loops.way == direction::scalar &&
           std::none_of(&s.output().stride[0], &s.output().stride[s.info.rank],
                        [](index_t stride) { return magnitude(stride) == 1; });
}

/// Packing such rows would take 1.5 to 2.5 times as long.
inline bool takes_every_other(const light_stage& s, const light_loops& loops) {
    const int axis = loops.axis[0];
    return s.info.kernels->halves_rows_of(loops.count[0]) && !s.is_near_output &&
           s.output().stride[axis] == 1 &&
           std::all_of(s.operands, &s.output(),
                       [=](const light_operand& o) { return o.stride[axis] == 2; });
}

/// Returns false if the stage is left to the planner.
[[gnu::noinline]] inline bool try_unplanned(const action& how, const light_stage& s,
                                            light_loops& loops) {
    stack_arena<piece_stack_bytes> memory;
    const stage_kernels& kernels = *s.info.kernels;
    if (!loops.is_small && takes_every_other(s, loops)) loops.way = direction::every_other;
    loops.is_small = loops.is_small || stays_small(s, loops);
    const kernel large = large_kernel(kernels, loops);
    const bool packs = !loops.is_small && large == nullptr;
    bool is_planned = repays_planning(s, loops, large);
    overlap found = overlap::apart;
    if (kernels.kind == stage_kind::map) {
        if (loops.may_overlap) found = hazard_of(s, loops);
        if (found == overlap::repeated && (is_planned || packs)) found = overlap::other;
        const bool is_shift = found == overlap::ahead || found == overlap::behind;
        loops.may_overlap = found == overlap::other || (is_shift && large == nullptr);
        is_planned = !how.team.is_one(loops.elements) ||
                     (loops.may_overlap && loops.elements > most_packed(kernels)) ||
                     (is_planned && (found == overlap::apart || loops.may_overlap));
    } else {
        if (kernels.kind == stage_kind::reduce && loops.count[2] == 1)
            loops.may_overlap = false; // a single result is stored last
        // Its bits depend on who runs it, so neither threads nor addresses may choose. Threads
        // could share the results of a user's slow function, so that is always planned.
        is_planned =
            !loops.is_small && (is_planned || loops.elements == 0 || kernels.along == nullptr ||
                                (kernels.opaque && loops.count[2] > 1));
    }
    if (is_planned) return false;
    if (packs || loops.may_overlap) return run_with_copies(how, s, loops, packs, memory), true;
    loops.may_overlap = found == overlap::repeated;
    const index_t copied = loops.may_overlap ? copy_repeated_parts(how, s, loops, memory) : 0;
    if (!how.runs()) how.note(*how.into, s, loops, copied);
    else if (found == overlap::behind) run_descending(s, loops, memory);
    else call_kernel(s, loops, memory);
    return true;
}

[[gnu::noinline]] inline void run_light(const action& how, const light_stage& s,
                                        light_loops& loops) {
    if (graph* const g = how.adds_to; g != nullptr && s.info.copier == nullptr) {
        void* const code = std::memcpy(g->memory.allocate(static_cast<index_t>(s.info.code_bytes)),
                                       s.code, s.info.code_bytes);
        s.output().stage = add_to_graph(*g, s, code, {s.shape, s.info.rank}).stage;
    } else if (g != nullptr || !try_unplanned(how, s, loops)) {
        plan_last(how, s);
    }
}

/// Finds the loops of an elementwise stage, and whether its large kernel is the way to run them.
[[gnu::noinline]] inline bool takes_large_kernel(const light_stage& s, light_loops& loops,
                                                 int outputs) {
    loops.may_overlap = false;
    loop_picker<false, int>(s, s.info.rank, s.info.inputs, loops).run(outputs);
    const kernel large = large_kernel(*s.info.kernels, loops);
    return large != nullptr &&
           (!repays_planning(s, loops, large) || (outputs > 1 && loops.count[0] >= middling_row));
}

inline bool try_one_loop(const action& how, const light_stage& s, int outputs) {
    light_loops loops;
    if (!takes_large_kernel(s, loops, outputs)) return false;
    for (const light_operand& output : std::span(&s.output(), &s.output() + outputs)) {
        for (int k = 0; k < s.info.rank; ++k)
            if (loops.extent[k] > 1 && output.stride[k] == 0) return false;
        const byte_range written = reach(output, s.info.rank, loops.extent.begin());
        for (const light_operand* o = s.operands; o != &output; ++o)
            if (reads_too_late(*o, output, written, s.info.rank, loops.extent.begin(), true))
                return false;
    }
    stack_arena<packed_bytes> memory;
    if (how.runs()) call_kernel(s, loops, memory, outputs);
    else how.note(*how.into, s, loops, 0);
    return true;
}

/// Runs an elementwise stage of a graph, if its kernel can take the operands as they lie. Only
/// a result may overlap them, and then in place.
inline bool try_in_place(const stage& whole, arena& memory) {
    auto* const operands = memory.take<light_operand>(whole.input_count + 1);
    for (int j = 0; j <= whole.input_count; ++j) {
        const operand& o = whole.first[j];
        if (!o.is_affine() || o.range != nullptr) return false;
        operands[j] = {advanced(o.data, o.offset * o.element->size), &routines_of(o), none, {}};
        std::copy_n(o.stride.begin(), whole.rank, operands[j].stride.begin());
    }
    dims<max_rank> shape;
    std::reverse_copy(&whole.shape[0], &whole.shape[whole.rank], shape.begin());
    const light_info info{&kernels_of(whole), nullptr,           nullptr, {},
                          whole.rank,         whole.input_count, 0};
    const light_stage s{info, whole.code, operands, shape.begin(), 0, nullptr, whole.is_result};
    light_loops loops;
    if (!takes_large_kernel(s, loops, 1)) return false;
    call_kernel(s, loops, memory);
    return true;
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
