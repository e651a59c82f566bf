// The stages of a small graph gain nothing from being fused, so they run in turn, each as a whole.
#pragma once

#include <tenfold/cpu/runtime/plane.hpp>
#include <tenfold/cpu/runtime/schedule.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Whether a stage reads several reductions that might run in one loop.
inline bool has_siblings(const stage& s) {
    const sibling_kernel* const joint = kernels_of(s).siblings;
    for (int k = 1; joint != nullptr && k < joint->count; ++k)
        if (s.first[joint->operands[k]].stage != s.first[joint->operands[0]].stage) return true;
    return false;
}

/// Whether a graph has one result, no joins or siblings, plain types, and either few elements, or
/// only stages that are blocks and fit one tile.
inline bool runs_in_turn(const graph& g) {
    index_t stored = 0, longest = 0;
    for (int id = 0; id < g.stage_count; ++id) {
        const stage& s = g[id];
        if (s.readers == 0) continue;
        const index_t elements = s.elements();
        if (elements >= direct_elements || s.count == 0 || s.joins() || has_siblings(s) ||
            s.is_result != (id == g.last()) || s.output_count > 1 ||
            s.output().element->construct != nullptr)
            return false;
        stored += s.reduces() ? 0 : elements;
        longest = most(longest, elements);
    }
    if (g.stage_count == 1 || (longest <= direct_line && stored <= unfused_elements)) return true;
    if (!is_small(g, budget)) return false;
    auto* const streams = g.memory.take<stream>(g.operand_count);
    for (int id = 0; id < g.stage_count; ++id)
        if (g[id].readers > 0 && !find_plane(g[id], streams)) return false;
    return true;
}

/// Gives each result its memory. Then calls `on_block(id, block)` for a stage that is a block as it
/// lies, if `takes_blocks`, or else `on_graph(id, graph)` with a graph of that stage alone.
template <std::invocable<int, const block&> OnBlock, std::invocable<int, graph&> OnGraph>
void for_each_in_turn(graph& g, bool takes_blocks, OnBlock on_block, OnGraph on_graph) {
    auto* const streams = g.memory.take<stream>(g.operand_count);
    for (int id = 0; id < g.stage_count; ++id) {
        planned_stage& s = g[id];
        if (s.readers == 0) continue;
        if (!s.is_result)
            s.output().data = g.memory.allocate(s.result_size(s.shape) * s.output().element->size);
        for (operand& o : s.inputs())
            if (o.from == source::stage) o.data = g[o.stage].output().data;
        if (const auto b = find_plane(s, streams); takes_blocks && b) {
            on_block(id, *b);
        } else {
            stack_arena<piece_stack_bytes> memory;
            graph alone = g.stage_count == 1 ? g : isolate(s, memory);
            on_graph(id, alone);
        }
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
