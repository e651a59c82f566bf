// Sorts a group's loops as a kernel takes them: within a line, over lines, over rows.
#pragma once

#include <tenfold/cuda/planner.hpp>
#include <tenfold/plan/passes/group.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// The loops over rows that merely continue the one before, for every operand of the group.
inline axis_set continuing_row_loops(const graph& g, int root) {
    axis_set continuing = ~axis_bit(0);
    for_each_in_group(g, root, [&](int id) {
        const planned_stage& s = g[id];
        for (int t = 1, k = s.loops + 1; t < s.tile_loops; ++t, ++k)
            for (const operand& o : s.operands())
                if (o.stride[k] != o.stride[k - 1] * s.extent[k - 1]) continuing &= ~axis_bit(t);
    });
    return continuing;
}

/// Renumbers the strides of a stage's operands to match the nest that it returns.
inline planned_nest sorted_nest(const planned_stage& s, axis_set continuing) {
    planned_nest nest{};
    nest.runs = true;
    nest.length = nest.lines = 1;
    array<int, max_loops> was{};
    int count = 0;
    const auto add = [&](int loop, index_t extent) {
        was[count] = loop;
        nest.extent[count++] = extent;
    };
    // An elementwise stage with a short innermost loop is a single line.
    const auto is_in_line = [&](int k) {
        return s.accumulates() ? contains(s.reduced_loops, k)
                               : k == 0 || s.extent[0] < shortest_shared_line;
    };

    for (int k = 0; k < s.loops; ++k) {
        if (!is_in_line(k) || s.extent[k] == 1) continue;
        add(k, s.extent[k]);
        nest.length *= s.extent[k];
    }
    if (count == 0) add(none, 1);
    nest.loops = count;
    for (int k = 0; k < s.loops; ++k) {
        if (is_in_line(k) || s.extent[k] == 1) continue;
        add(k, s.extent[k]);
        nest.lines *= s.extent[k];
    }
    nest.line_loops = count - nest.loops;
    for (int t = 0; t < s.tile_loops; ++t) {
        if (contains(continuing, t)) nest.extent[count - 1] *= s.extent[s.loops + t];
        else add(s.loops + t, s.extent[s.loops + t]);
    }
    nest.row_loops = count - nest.loops - nest.line_loops;

    for (operand& o : s.operands()) {
        const loop_dims before = std::exchange(o.stride, {});
        for (int k = 0; k < count; ++k) o.stride[k] = was[k] == none ? 0 : before[was[k]];
    }
    return nest;
}

inline void sort_loops(const schedule& p, int root) {
    const axis_set continuing = continuing_row_loops(p.g, root);
    for_each_in_group(p.g, root, [&](int id) { p[id].nest = sorted_nest(p.g[id], continuing); });
    // The lines of a lone elementwise stage are independent, so they are rows.
    if (planned_nest& nest = p[root].nest; p.g[root].is_map() && !has_members(p.g, root)) {
        nest.row_loops = std::exchange(nest.line_loops, 0);
        nest.lines = 1;
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
