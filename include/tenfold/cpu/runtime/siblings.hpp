// Reductions that one formula reads, as in `sum(a * b, 1) / sum(a * a, 1)`, run in one loop if they
// turn out to loop alike. Each keeps the bits that it has alone.
#pragma once

#include <tenfold/cpu/runtime/hints.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Has the first of the reductions that stage `id` reads run them all, if `alike(each, first)`.
/// Returns whether it does.
template <std::derived_from<kernel_choice> Choice, std::predicate<int, int> Alike>
bool join_siblings(const graph& g, int id, Choice* choices, Alike alike) {
    const stage& reader = g[id];
    const std::span operands = kernels_of(reader).siblings->operands;
    int first = id, last = 0;
    for (const int k : operands) {
        if (reader.first[k].from != source::stage || !g[reader.first[k].stage].reduces())
            return false;
        first = least(first, reader.first[k].stage);
        last = most(last, reader.first[k].stage);
    }
    for (const int k : operands) {
        const int member = reader.first[k].stage;
        for (const operand& o : g[member].inputs())
            if (o.stage > first) return false; // it is not there yet
        if (first == last || choices[member].is_across || choices[member].runs_with != none ||
            !alike(member, first))
            return false;
    }
    for (const int k : operands) choices[reader.first[k].stage].runs_with = first;
    choices[first].siblings_of = id;
    return true;
}

inline void plan_siblings(const graph& g, blocking* blockings, const binding* bindings, int id) {
    const auto alike = [&](int member, int first) {
        const planned_stage &s = g[member], &model = g[first];
        const blocking& b = blockings[member];
        return s.group == model.group && s.loops == model.loops &&
               s.reduced_loops == model.reduced_loops && s.split_loop == model.split_loop &&
               (s.split_loop == none || s.last_extent == model.last_extent) && b.is_one_block &&
               !b.has_packed_output && b.column_loop == blockings[first].column_loop &&
               b.row_loop == blockings[first].row_loop &&
               (s.tile_loops > 0 || b.part_loop == none) &&
               std::equal(s.extent.begin(), s.extent.begin() + s.loops, model.extent.begin());
    };
    if (!join_siblings(g, id, blockings, alike)) return;
    for (const int k : kernels_of(g[id]).siblings->operands) {
        const int member = g[id].first[k].stage;
        choose_prefetch(g, g[member], bindings + g[member].first_number, blockings[member], true);
    }
}

template <std::invocable<int> BlockOf> void run_siblings(const stage& reader, BlockOf block_of) {
    const sibling_kernel& joint = *kernels_of(reader).siblings;
    array<const block*, most_siblings> blocks;
    const block** next = blocks.begin();
    for (const int k : joint.operands) *next++ = block_of(reader.first[k].stage);
    joint.run(blocks.begin());
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
