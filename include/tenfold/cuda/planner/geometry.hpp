// Picks the kernel of a group, and how many threads share each of its lines.
#pragma once

#include <tenfold/cuda/planner/loops.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// The stage of a group that has the most to do in a row.
inline int busiest(const graph& g, int root) {
    int found = root;
    for_each_in_group(g, root, [&](int id) {
        if (row_length(g[id]) > row_length(g[found])) found = id;
    });
    return found;
}

/// The simplest geometry in which a stage can take an operand.
inline geometry geometry_for(const graph& g, const operand& o) {
    for (const indirection* d = o.through; d != nullptr; d = d->next)
        if (!d->is_lookup()) return geometry::general;
    if (o.stride[0] == 0)
        return o.range != nullptr && o.from == source::index ? geometry::general : geometry::vector;
    if (o.range != nullptr) return geometry::general;
    if (o.from == source::index) return geometry::vector;
    if (magnitude(o.stride[0]) > INT32_MAX / o.element->size) return geometry::general;
    return o.stride[0] == 1 && !is_statistic(g, o) ? geometry::vector : geometry::strided;
}

/// Whether every stage of a strided group has one short line in each row. Loading one element at a
/// time is too slow for a lone stage if each is in another sector.
inline bool has_short_rows(const schedule& p, int root) {
    const graph& g = p.g;
    bool fits = launcher_of(g[root]).takes(geometry::short_row);
    for_each_in_group(g, root, [&](int id) {
        const planned_nest& nest = p[id].nest;
        fits = fits && nest.length > 0 && nest.length < shortest_shared_line &&
               nest.line_loops == 0 && nest.row_loops <= 1 &&
               std::ranges::all_of(
                   g[id].inputs(),
                   [&](const operand& o) {
                       return o.is_affine() && (o.stride[0] == 0 || !is_statistic(g, o));
                   });
    });
    if (has_members(g, root)) return fits;
    for (const operand& o : g[root].inputs())
        fits = fits && magnitude(o.stride[0]) * o.element->size < sector_bytes;
    return fits && g[root].accumulates();
}

/// A geometry in which a team holds a row of a group that suits `vector`, or else that.
inline geometry held_geometry(const schedule& p, int root) {
    const graph& g = p.g;
    const index_t length = p[root].nest.length;
    bool fits = has_members(g, root);
    for_each_in_group(g, root, [&](int id) {
        const planned_nest& nest = p[id].nest;
        fits = fits && nest.lines == 1 && nest.length == length && !g[id].info->keeps_order &&
               widest_team(launcher_of(g[id]).state.size) == block_threads;
    });
    const stage_launcher& code = launcher_of(g[root]);
    const bool is_long = length > longest_held_short && code.takes(geometry::held);
    const geometry held = is_long ? geometry::held : geometry::held_short;
    return fits && code.takes(held) && length <= block_threads * lanes_of(held) ? held
                                                                                : geometry::vector;
}

/// Whether the runs of a group that suits `vector` would be split into single accesses. A geometry
/// sets the order of a reduction, so an address has a say only where there is none.
inline bool breaks_runs(const schedule& p, int root) {
    const graph& g = p.g;
    constexpr int run = run_of(geometry::vector);
    const bool is_free = is_lone_map(g, root);
    bool breaks = false;
    for_each_in_group(g, root, [&](int id) {
        const planned_nest& nest = p[id].nest;
        for (const operand& o : std::span(g[id].first, &g[id].position()))
            if (o.stride[0] != 0 && o.from != source::index)
                breaks =
                    breaks || !(is_free ? has_aligned_runs(nest, o, run)
                                        : keeps_runs(o, nest.loops_in_row() + nest.row_loops, run));
    });
    return breaks;
}

/// The simplest geometry that suits every stage of a group.
inline geometry geometry_for(const schedule& p, int root, geometry simplest) {
    const graph& g = p.g;
    const stage_launcher& code = launcher_of(g[root]);
    if (!p[busiest(g, root)].is_along) simplest = most(simplest, geometry::strided);
    for_each_in_group(g, root, [&](int id) {
        const planned_nest& nest = p[id].nest;
        if (nest.loops > 1 || nest.loops_in_row() + nest.row_loops > few_loops)
            simplest = geometry::general;
        for (const operand& o : std::span(g[id].first, &g[id].position()))
            simplest = most(simplest, geometry_for(g, o));
    });
    if (simplest == geometry::vector) {
        if (const geometry held = held_geometry(p, root); is_held(held)) return held;
        // A scan pays for each run with shuffles.
        const bool may_change = code.takes(geometry::strided) && !g[root].scans();
        return may_change && breaks_runs(p, root) ? geometry::strided : geometry::vector;
    }
    if (simplest == geometry::general || !code.takes(geometry::strided)) return geometry::general;
    return has_short_rows(p, root) ? geometry::short_row : geometry::strided;
}

inline bool transposes(const planned_stage& s, const planned_nest& nest) {
    for (const operand& o : s.inputs())
        if (nest.row_loops > 0 && nest.extent[1] >= transposing_team &&
            magnitude(o.stride[0]) > 1 && magnitude(o.stride[1]) == 1)
            return true;
    return false;
}

/// Teams abreast, for a lone stage whose neighbouring lines are adjacent in memory. They are as
/// large as a block allows if few lines are adjacent, and else as it takes to fill the GPU.
inline team_shape teams_abreast(const planned_nest& nest, index_t rows) {
    index_t adjacent = 1;
    int k = nest.loops_in_row();
    const int end = k + nest.row_loops;
    while (k < end && adjacent * nest.extent[k] <= widest_abreast) adjacent *= nest.extent[k++];
    const bool is_wide = adjacent == 1 && k < end;
    const int width = is_wide ? warp_size : static_cast<int>(adjacent);
    const index_t steps = divide_up(nest.length, lanes_of(geometry::strided));
    const int size = power_of_two_for(
        is_wide ? least(steps, plenty_of_threads / 4 / rows) : steps,
        static_cast<int>(std::bit_floor(static_cast<unsigned>(block_threads / width))));
    return {size, size > 1 ? block_threads / size / width * width : 0};
}

inline team_shape team_for(const schedule& p, int id, bool is_fusing) {
    const planned_stage& s = p.g[id];
    const launch_shape& launch = p[s.group].shape;
    const int lanes = lanes_of(launch.stepping), widest = widest_team(launcher_of(s).state.size);
    if (is_held(launch.stepping))
        return {power_of_two_for(divide_up(p[id].nest.length, lanes), block_threads)};
    if (!p[id].is_along) {
        const bool may_share = !is_fusing && launch.stepping == geometry::strided && !s.scans() &&
                               !s.info->keeps_order && p[id].nest.length >= shortest_shared_line &&
                               widest == block_threads;
        return may_share ? teams_abreast(p[id].nest, launch.rows) : team_shape{1};
    }
    const index_t steps = divide_up(p[id].nest.length, lanes);
    if (s.scans()) return {power_of_two_for(most(steps, 2), warp_size)};
    // More steps for each thread spread the cost of finding a line and of merging; but a team of
    // under 8 conflicts with its neighbours in shared memory.
    if (is_fusing)
        return {power_of_two_for(most(divide_up(steps, 4), least(divide_up(steps, 2), 8)), widest)};
    if (s.is_map() && transposes(s, p[id].nest)) return {power_of_two_for(steps, transposing_team)};
    return {power_of_two_for(steps > warp_size ? divide_up(steps, 2) : most(steps, 2), widest)};
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
