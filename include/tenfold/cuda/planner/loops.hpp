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

/// The loop that is the line of an elementwise stage, or none if all are. It is the first that is
/// not short, if neighbouring teams can take those inside it.
inline int line_loop(const planned_stage& s, bool is_alone) {
    const bool may_be_abreast = is_alone && launcher_of(s).takes(geometry::strided) &&
                                std::ranges::none_of(s.inputs(), &operand::through);
    index_t inside = 1;
    for (int k = 0; k < (may_be_abreast ? s.loops : 1) && inside <= widest_abreast; ++k) {
        if (s.extent[k] >= shortest_shared_line) return k;
        inside *= s.extent[k];
    }
    return none;
}

/// Renumbers the strides of a stage's operands to match the nest that it returns.
inline planned_nest sorted_nest(const planned_stage& s, axis_set continuing, int line) {
    planned_nest nest{};
    nest.runs = true;
    nest.length = nest.lines = 1;
    array<int, max_loops> was{};
    int count = 0;
    const auto add = [&](int loop, index_t extent) {
        was[count] = loop;
        nest.extent[count++] = extent;
    };
    const auto is_in_line = [&](int k) {
        return s.accumulates() ? contains(s.reduced_loops, k) : k == line || line == none;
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
    const bool is_alone = is_lone_map(p.g, root);
    for_each_in_group(p.g, root, [&](int id) {
        const int line = p.g[id].is_map() ? line_loop(p.g[id], is_alone) : none;
        p[id].nest = sorted_nest(p.g[id], continuing, line);
        if (line > 0) p[id].is_along = false;
    });
    // The lines of a lone elementwise stage are independent, so they are rows.
    if (planned_nest& nest = p[root].nest; is_alone) {
        nest.row_loops = std::exchange(nest.line_loops, 0);
        nest.lines = 1;
    }
}

/// Whether an operand is contiguous along a line, and its first loops move it by whole runs.
inline bool keeps_runs(const operand& o, int loops, int run) {
    index_t steps = 0;
    for (int k = 1; k < loops; ++k) steps |= o.stride[k];
    for (const indirection* d = o.through; d != nullptr; d = d->next) steps |= d->stride[0];
    return o.stride[0] == 1 && steps % run == 0;
}

/// Whether each run of an operand in the device's memory can be one access. Scratch is aligned.
inline bool has_aligned_runs(const planned_nest& nest, const operand& o, int run) {
    if (o.from == source::index) return true;
    const index_t size = o.element->size;
    const index_t first = (o.from == source::stage ? 0 : address_of(o.data)) + o.offset * size;
    return keeps_runs(o, nest.loops_in_row() + nest.row_loops, run) &&
           first % least(run * size, widest_access) == 0;
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
