// The planner: from a described graph to a schedule, which says how the CPU runs it.
#pragma once

#include <tenfold/cpu/runtime/block_cutter.hpp>
#include <tenfold/plan/passes/fuse.hpp>
#include <tenfold/plan/passes/nest.hpp>
#include <tenfold/plan/passes/overlap.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// A graph, and the blocking of each stage and the binding of each operand.
struct schedule {
    graph& g;
    blocking* blockings;
    binding* bindings;

    binding* bindings_of(const stage& s) const { return bindings + s.first_number; }
};

/// Calls f for each task, in order. A task is a group that has tiles, or one stage of a group that
/// has none. It is named by its last stage.
template <std::invocable<int> F> TENFOLD_INLINE void for_each_task(const graph& g, F f) {
    for (int pass = 0; pass < 2 * g.stage_count; ++pass) {
        const bool is_late = pass >= g.stage_count;
        const int root = pass - (is_late ? g.stage_count : 0);
        if (g[root].group != root || g[root].is_late != is_late) continue;
        for (int s = g[root].tile_loops > 0 ? root : g[root].first_member; s <= root; ++s)
            if (g[s].group == root) f(s);
    }
}

/// The axis along which threads share a stage that has seams and no tiles.
inline int shared_axis(const stage& s) {
    int found = s.rank - 1;
    for (int k = found; k >= 0 && s.shape[found] < short_run; --k)
        if (s.shape[k] > s.shape[found]) found = k;
    return found;
}

/// Whether stage `s` reduces in a task, and keeps its result past the task's tiles.
inline bool reduces_in_task(const graph& g, int s, int task) {
    return g[s].reduces() &&
           (s == task || (g[task].tile_loops > 0 && g[s].group == task && g[s].leader != none));
}

/// Cuts a long reduction with few results into parts that threads can take. One thread takes the
/// same parts, and their states are merged in order, so the bits do not depend on who ran them.
[[gnu::cold]] inline void choose_parts(const schedule& p, int task) {
    graph& g = p.g;
    const planned_stage& s = g[task];
    int loop = s.loops + s.tile_loops - 1;
    while (loop > 0 && s.extent[loop] == 1) --loop;
    if (!contains(s.reduced_loops, loop)) return;
    for (int member = s.first_member; member < task; ++member)
        if (g[member].leader == task && g[member].scans()) return;

    index_t results = 0;
    for (int member = s.first_member; member <= task; ++member) {
        if (!reduces_in_task(g, member, task)) continue;
        if (g[member].info->keeps_order) return;
        for (int k = 0; k < g[member].loops; ++k)
            if (!contains(g[member].reduced_loops, k) &&
                (g[member].extent[k] > p.blockings[member].span_of(k) ||
                 k == p.blockings[member].batch_loop))
                return; // more than one block of results: threads can take those instead
        results = most(results, g[member].result_size(g[member].shape));
    }

    blocking& b = p.blockings[task];
    const index_t length = divide_up(most(part_elements, results * elements_per_merge),
                                     most(s.elements() / s.extent[loop], 1));
    if (2 * length > s.extent[loop]) return;
    b.part_loop = loop;
    b.part_length = loop == b.column_loop || loop == b.row_loop ? round_up(length, 64) : length;
    for (int member = s.first_member; member <= task; ++member) {
        if (!reduces_in_task(g, member, task)) continue;
        blocking& own = p.blockings[member];
        const auto [state, count] =
            states_of_block(kernels_of(g[member]), own.is_across, own.results());
        if (own.states_at == none) own.states_at = g.reserve(state, count, g.period_of(s.group));
        own.totals_at = g.reserve(state, count, g.period_of(s.group), pool::shared);
    }
}

/// The same for a scan of one row. Each part starts afresh, and its results take in those before.
[[gnu::cold]] inline void choose_scan_parts(const schedule& p, int task) {
    const planned_stage& s = p.g[task];
    blocking& b = p.blockings[task];
    if (b.is_across || s.count != s.elements()) return;
    b.part_loop = b.column_loop;
    b.part_length = scan_part_elements;
    const element_info* const state = kernels_of(s).along_state;
    if (b.states_at == none) b.states_at = p.g.reserve(state, 1, p.g.period_of(s.group));
    b.totals_at = p.g.reserve(state, 1, p.g.period_of(s.group), pool::shared);
}

[[gnu::noinline]] inline schedule plan(graph& g) {
    if (g.stage_count == 0) return {g, nullptr, nullptr}; // a tie of empty results
    column_list unused;
    if (const stage& last = g[g.last()]; last.is_result && interleaves(last) &&
                                         last.output().stride[0] == 1 &&
                                         !kernels_of(last).find_columns(g, last, unused)) {
        divert(g, g.last());
        count_readers(g);
    }
    detail::copy_repeated_parts(g);
    fuse(g, budget);
    avoid_overlap(g);
    const schedule p{g, g.memory.take<blocking>(g.stage_count),
                     g.memory.take<binding>(g.operand_count)};

    build_nests(g);
    for (int s = 0; s < g.stage_count; ++s) {
        p.blockings[s].part_loop = none;
        p.blockings[s].may_stop = false;
        if (g[s].group == none || g[s].runs_in_boxes()) continue;
        block_cutter(g, s, p.blockings[s], p.bindings_of(g[s])).run();
        if (g[s].has_halos && g[s].group == s) shift_routines_of(g).share_prefetching(p, s);
        for (int led = g[s].first_member; p.blockings[s].may_stop && led < s; ++led)
            p.blockings[s].may_stop = g[led].leader != s || g[s].tile_loops == 0;
        if (g[s].reduces() && g[s].count > 1 && g[s].elements() >= 2 * part_elements &&
            (g[s].group == s || g[s].tile_loops == 0))
            choose_parts(p, s);
        if (kernels_of(g[s]).finish_scan != nullptr && g[s].count >= 2 * part_elements &&
            g[s].tile_loops == 0)
            choose_scan_parts(p, s);
    }
    return p;
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
