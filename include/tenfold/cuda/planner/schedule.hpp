// Plans a graph for a GPU: which stages share a launch, and the shape of each launch.
#pragma once

#include <tenfold/cuda/planner/loops.hpp>
#include <tenfold/cuda/planner/rows.hpp>
#include <tenfold/cuda/planner/shared_memory.hpp>
#include <tenfold/plan/passes/nest.hpp>
#include <tenfold/plan/passes/overlap.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// The stage of a group that has the most to do in a row.
inline int busiest(const graph& g, int root) {
    int found = root;
    for_each_in_group(g, root, [&](int id) {
        if (row_length(g[id]) > row_length(g[found])) found = id;
    });
    return found;
}

/// The simplest geometry that suits every stage of a group. Alignment has no say, because the
/// geometry sets the order of a reduction.
inline geometry geometry_for(const schedule& p, int root, geometry simplest) {
    const graph& g = p.g;
    if (!p[busiest(g, root)].is_along) simplest = most(simplest, geometry::strided);
    for_each_in_group(g, root, [&](int id) {
        if (p[id].nest.loops > 1) simplest = geometry::general;
        for (const operand& o : std::span(g[id].first, &g[id].position())) {
            const bool is_statistic = o.from == source::stage && g[o.stage].reduces();
            if (!o.is_affine() || o.range != nullptr) simplest = geometry::general;
            else if (o.stride[0] != 0 && (o.stride[0] != 1 || is_statistic))
                simplest = most(simplest, geometry::strided);
        }
    });
    return simplest;
}

/// Whether every stage of a strided group has one short line in each row, with steps that fit an
/// int. Loading one element at a time is too slow for a lone stage if each is in another sector.
inline bool has_short_rows(const schedule& p, int root) {
    const graph& g = p.g;
    bool fits = launcher_of(g[root]).takes_short_rows;
    for_each_in_group(g, root, [&](int id) {
        const planned_nest& nest = p[id].nest;
        fits = fits && nest.length > 0 && nest.length < shortest_shared_line &&
               nest.line_loops == 0 && nest.row_loops <= 1;
        for (const operand& o : std::span(g[id].first, &g[id].position()))
            fits = fits && magnitude(o.stride[0]) <= INT32_MAX / o.element->size;
    });
    if (has_members(g, root)) return fits;
    for (const operand& o : g[root].inputs())
        fits = fits && magnitude(o.stride[0]) * o.element->size < sector_bytes;
    return fits && g[root].accumulates();
}

inline bool transposes(const planned_stage& s, const planned_nest& nest) {
    for (const operand& o : s.inputs())
        if (nest.row_loops > 0 && nest.extent[1] >= transposing_team &&
            magnitude(o.stride[0]) > 1 && magnitude(o.stride[1]) == 1)
            return true;
    return false;
}

inline int team_for(const schedule& p, int id, geometry stepping, bool is_fusing) {
    const planned_stage& s = p.g[id];
    if (!p[id].is_along) return 1;
    const index_t steps = divide_up(p[id].nest.length, lanes_of(stepping));
    if (s.scans()) return power_of_two_for(steps, warp_size);
    // More steps for each thread spread the cost of finding a line and of merging; but a team of
    // under 8 conflicts with its neighbours in shared memory.
    if (is_fusing)
        return power_of_two_for(most(divide_up(steps, 4), least(divide_up(steps, 2), 8)),
                                block_threads);
    if (s.is_map() && transposes(s, p[id].nest)) return power_of_two_for(steps, transposing_team);
    return power_of_two_for(steps > warp_size ? divide_up(steps, 2) : steps, block_threads);
}

/// Splits the rows of a lone stage: an elementwise one into single steps, others to fill the GPU.
inline void split_rows(const planned_stage& s, const planned_nest& nest, launch_shape& shape) {
    const index_t span = nest.team * lanes_of(shape.stepping), steps = divide_up(nest.length, span);
    if (shape.stepping == geometry::short_row || s.info->keeps_order) return;
    if (s.is_map()) {
        shape.parts = steps;
    } else if (s.reduces()) {
        if (shape.rows < plenty_of_threads / 4 / nest.team)
            shape.parts = most(least(plenty_of_threads / (shape.rows * nest.team), steps / 4), 1);
    } else if (shape.rows < 2 * enough_threads / nest.team) { // parts cost a scan a second pass
        const index_t wanted = plenty_of_threads / 4 / (shape.rows * nest.team);
        const index_t parts = most(least(least(wanted, most_scan_parts), steps / 4), 1);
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
    if (shape.stepping == geometry::strided && has_short_rows(p, root))
        shape.stepping = geometry::short_row;

    const bool is_fusing = has_members(g, root);
    int widest = warp_size;
    index_t row_threads = 1;
    for_each_in_group(g, root, [&](int id) {
        planned_nest& nest = p[id].nest;
        nest.team = team_for(p, id, shape.stepping, is_fusing);
        widest = most(widest, nest.team);
        row_threads = most(row_threads, least(nest.lines, block_threads) * nest.team);
    });
    if (!is_fusing) split_rows(g[root], plan.nest, shape);
    if (g[root].accumulates() && shape.parts > 1 && !is_whole_scan(p, root))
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
    shape.batch = static_cast<int>(
        least(least(most(threads / row_threads, 1) * turns, memory.largest_batch()), units));
    shape.last_block = (units - 1) / shape.batch;
    shape.last_batch = static_cast<int>(units - shape.last_block * shape.batch);
    plan.size = {shape.last_block + 1,
                 most(widest, power_of_two_for(shape.batch * row_threads, threads)),
                 memory.place(shape.batch)};
}

inline schedule find_groups(graph& g, int shared_limit) {
    const schedule p{g, shared_limit};
    p.add_plans();
    for (int s = 0; s < g.stage_count; ++s) ungroup(g, s);
    for (int s = g.last(); s >= 0; --s)
        if (g[s].runs() && g[s].group == none) row_finder(p, s).run();
    return p;
}

inline void shape_launches(const schedule& p) {
    graph& g = p.g;
    const int count = g.stage_count;
    avoid_overlap(g);
    p.add_plans();
    for (int s = count; s < g.stage_count; ++s) p[s].is_along = true;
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
