// Plans a graph for the CPU.
#pragma once

#include <tenfold/cpu/blocker.hpp>
#include <tenfold/plan/nest.hpp>
#include <tenfold/plan/overlap.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// A graph, with room for what the CPU adds to each stage and each operand.
struct schedule {
    graph& g;
    blocking* blockings;
    port* ports;
    stream* streams;
    current_block* blocks;

    port* ports_of(const stage& s) const { return ports + (s.first - g.operands); }
};

template <int Stages, int Operands> struct schedule_storage {
    array<blocking, Stages> blockings;
    array<port, Operands> ports;
    array<stream, Operands> streams;
    array<current_block, Stages> blocks;

    schedule schedule_of(graph& g) {
        return {g, blockings.begin(), ports.begin(), streams.begin(), blocks.begin()};
    }
};

/// Calls f for each task, in order. A task is a group that has tiles, or one stage of a group that
/// has none. It is named by its last stage.
template <std::invocable<int> F> TENFOLD_INLINE void for_each_task(const graph& g, F f) {
    for (int pass = 0; pass < 2 * g.stage_count; ++pass) {
        const bool is_late = pass >= g.stage_count;
        const int root = pass - (is_late ? g.stage_count : 0);
        if (g[root].group != root || g[root].is_late != is_late) continue;
        for (int s = g[root].tile_loops > 0 ? root : 0; s <= root; ++s)
            if (g[s].group == root) f(s);
    }
}

/// Whether stage `s` reduces in a task, and keeps its result past the task's tiles.
inline bool reduces_in_task(const graph& g, int s, int task) {
    return g[s].reduces() &&
           (s == task || (g[task].tile_loops > 0 && g[s].group == task && g[s].leader != none));
}

/// Cuts a long reduction with few results into parts that threads can take. One thread takes the
/// same parts, and their states are merged in order, so the bits do not depend on who ran them.
inline void choose_parts(const schedule& p, int task) {
    graph& g = p.g;
    const stage& s = g[task];
    int loop = s.loops + s.tile_loops - 1;
    while (loop > 0 && s.extent[loop] == 1) --loop;
    if (!contains(s.reduced_loops, loop)) return;
    for (int member = 0; member < task; ++member)
        if (g[member].leader == task && g[member].scans()) return;

    index_t results = 0;
    for (int member = 0; member <= task; ++member) {
        if (!reduces_in_task(g, member, task)) continue;
        for (int k = 0; k < g[member].loops; ++k)
            if (!contains(g[member].reduced_loops, k) &&
                g[member].extent[k] > p.blockings[member].step_of(k))
                return; // more than one block of results: threads can take those instead
        results = most(results, g[member].result_size(g[member].shape));
    }

    blocking& b = p.blockings[task];
    const index_t length = divide_up(most(part_elements, results * elements_per_merge),
                                     most(elements_of(s) / s.extent[loop], 1));
    if (2 * length > s.extent[loop]) return;
    b.part_loop = loop;
    b.part_length = loop == b.column_loop || loop == b.row_loop ? round_up(length, 64) : length;
    for (int member = 0; member <= task; ++member) {
        if (!reduces_in_task(g, member, task)) continue;
        blocking& own = p.blockings[member];
        const auto [state, count] = states_of_block(g[member], own);
        if (own.states_at == none) own.states_at = g.reserve(state, count);
        own.totals_at = g.reserve(state, count, pool::shared);
    }
}

[[gnu::noinline]] inline void plan_loops(const schedule& p) {
    graph& g = p.g;
    build_nests(g);
    for (int s = 0; s < g.stage_count; ++s) {
        p.blockings[s].part_loop = p.blockings[s].runs_with = none;
        if (g[s].group == none || g[s].joins()) continue;
        blocker(g, g[s], p.blockings[s], p.ports_of(g[s])).run();
        if (g[s].reduces() && g[s].count > 1 && elements_of(g[s]) >= 2 * part_elements &&
            (g[s].group == s || g[s].tile_loops == 0))
            choose_parts(p, s);
        if (const sibling_kernel* const joint = kernels_of(g[s]).siblings)
            joint->plan(g, p.blockings, p.ports, s);
    }
}

/// Equal stages have been found.
[[gnu::noinline]] inline void plan(const schedule& p) {
    fuse(p.g, budget);
    avoid_overlap(p.g);
    plan_loops(p);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
