// Plans a graph for a GPU: which stages share a launch, and the shape of each launch.
#pragma once

#include <tenfold/cuda/planner/geometry.hpp>
#include <tenfold/cuda/planner/peeling.hpp>
#include <tenfold/cuda/planner/rows.hpp>
#include <tenfold/cuda/planner/shared_memory.hpp>
#include <tenfold/plan/passes/nest.hpp>
#include <tenfold/plan/passes/overlap.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// Splits the rows of a lone stage: an elementwise one into a few steps, others to fill the GPU.
inline void split_rows(const planned_stage& s, const planned_nest& nest, launch_shape& shape) {
    const int team = nest.team.size;
    const index_t span = index_t{team} * lanes_of(shape.stepping);
    const index_t steps = divide_up(nest.length, span), threads = shape.rows * team;
    if (shape.stepping == geometry::short_row || s.info->keeps_order) return;
    if (s.is_map()) {
        shape.parts = divide_up(steps, least(steps * threads / plenty_of_threads + 1, map_steps));
    } else if (steps <= serial_steps) {
        return;
    } else if (s.reduces()) {
        if (shape.rows < plenty_of_threads / 4 / team)
            shape.parts = least(plenty_of_threads / threads, steps / 4);
    } else if (shape.rows < 2 * enough_threads / team) { // parts cost a scan a second pass
        const index_t parts = least(least(scan_threads / threads, most_scan_parts), steps / 4);
        shape.part_length = divide_up(steps, parts) * span;
        shape.parts = divide_up(nest.length, shape.part_length);
    }
}

inline void shape_launch(const schedule& p, int root, geometry simplest = geometry::vector) {
    graph& g = p.g;
    sort_loops(p, root);
    stage_plan& plan = p[root];
    launch_shape& shape = plan.shape;
    shape.rows = shape.parts = 1;
    for (int t = 0; t < plan.nest.row_loops; ++t)
        shape.rows *= plan.nest.extent[plan.nest.loops_in_row() + t];
    shape.part_length = plan.nest.length;
    shape.stepping = geometry_for(p, root, simplest);

    const bool is_fusing = has_members(g, root);
    int widest = warp_size;
    index_t row_threads = 1;
    for_each_in_group(g, root, [&](int id) {
        planned_nest& nest = p[id].nest;
        nest.team = team_for(p, id, is_fusing);
        widest = most(widest, nest.team.size);
        row_threads = most(row_threads, least(nest.lines, block_threads) * nest.team.size);
    });
    if (!is_fusing) split_rows(g[root], plan.nest, shape);
    if (g[root].accumulates() && shape.parts > 1)
        plan.states_at =
            g.reserve(&launcher_of(g[root]).state, shape.rows * shape.parts, g.period_of(root));

    // A batch gives each thread a line, or through windows enough lines to keep memory busy.
    const shared_memory memory(p, root);
    const index_t units = shape.rows * shape.parts;
    const bool is_short = shape.stepping == geometry::short_row;
    const int threads = most(widest, is_fusing || is_short ? small_block_threads : block_threads);
    const index_t elements = is_short ? short_row_elements : lanes_of(geometry::vector);
    const index_t turns =
        memory.has_windows()
            ? least(divide_up(elements * row_threads, most(row_length(g[busiest(g, root)]), 1)),
                    most(units / (enough_blocks * threads), 1))
            : 1;
    team_shape& team = plan.nest.team;
    const index_t lines = team.abreast > 0 ? team.abreast : most(threads / row_threads, 1) * turns;
    const index_t room = is_held(shape.stepping) ? lines : memory.largest_batch();
    shape.batch = static_cast<int>(least(least(lines, room), units));
    shape.last_block = (units - 1) / shape.batch;
    shape.last_batch = static_cast<int>(units - shape.last_block * shape.batch);
    plan.size = {shape.last_block + 1,
                 most(widest, power_of_two_for(shape.batch * row_threads, threads))};
    if (team.abreast > 0) {
        team = {team.size, shape.batch};
        plan.size.threads = static_cast<int>(round_up(shape.batch * row_threads, warp_size));
    }
    plan.size.shared_bytes = memory.place(shape.batch, plan.size.threads);
}

inline schedule find_groups(graph& g, int shared_limit) {
    const schedule p(g, shared_limit);
    for (int s = 0; s < g.stage_count; ++s) ungroup(g, s);
    for (int s = g.last(); s >= 0; --s)
        if (g[s].runs() && g[s].group == none) row_finder(p, s).run();
    return p;
}

inline void shape_launches(const schedule& p, int whole) {
    graph& g = p.g;
    avoid_overlap(g);
    for (int s = 0; s < g.stage_count; ++s)
        g[s].is_peeled = g[s].group == s && s != whole && is_lone_map(g, s) &&
                         interior_of(g.memory, g[s]).has_value();
    build_nests(g);
    // Fused results go to shared memory, so only the hoisted ones keep their scratch.
    g.scratch_bytes = g.shared_bytes = g.buffer_count = 0;
    for (int s = 0; s < g.stage_count; ++s) {
        if (g[s].group != s) continue;
        for (const operand& o : g[s].outputs())
            if (o.from == source::stage)
                g[s].result_at[o.part] = g.reserve(o.element, g[s].result_size(g[s].shape),
                                                   {g.period_of(s).from, g[s].needed_until});
        if (!g[s].runs_in_boxes()) shape_launch(p, s);
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
