// A GPU's schedule in words.
#pragma once

#include <tenfold/cuda/planner/boxes.hpp>
#include <tenfold/plan/passes/explain.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

inline std::string teams_text(const planned_nest& nest) {
    return concatenate("lines of ", nest.length, ", ", counted(nest.team.size, "thread"),
                       " to each", nest.team.abreast > 0 ? ", abreast" : "");
}

/// Describes the launches of a root, and counts them.
inline std::string launches_text(const schedule& p, int id, int& launches) {
    const planned_stage& s = p.g[id];
    if (s.joins() || s.is_peeled) {
        int count = 0;
        box_planner(p, nullptr, [&](const schedule&) { ++count; }).run(s);
        launches += count;
        return concatenate(counted(count, "kernel"),
                           s.joins() ? " for its pieces" : " for its interior and its borders");
    }
    if (s.multiplies()) {
        ++launches;
        return s.info->products_text(s, s.shape) + ", by cuBLAS";
    }
    if (s.transforms()) return ++launches, "a routine";
    const stage_plan& plan = p[id];
    const launch_shape& shape = plan.shape;
    std::string text =
        concatenate("launch of ", counted(plan.size.blocks, "block"), " of ", plan.size.threads,
                    " threads: ", counted(shape.rows, "row"),
                    shape.parts > 1 ? concatenate(" in ", shape.parts, " parts") : "", ", ",
                    shape.batch, " to a block; ", teams_text(plan.nest),
                    shape.stepping == geometry::vector ? ", 4 adjacent elements at a time" : "",
                    shape.stepping == geometry::short_row ? ", one element at a time" : "",
                    is_held(shape.stepping) ? ", which hold it in registers" : "");
    if (plan.size.shared_bytes > 0)
        text += concatenate("\n  ", plan.size.shared_bytes, " bytes of shared memory",
                            plan.inputs[0].of != nullptr ? ", which hold the block's rows" : "");
    if (const auto skipped = std::ranges::count_if(plan.calls, &planned_call::is_skipped))
        text += concatenate("\n  it reuses the values of ", counted(skipped, "costly call"));
    ++launches;
    if (shape.parts == 1 || s.is_map()) return text;
    launches += s.reduces() ? 1 : 2;
    return text + (s.reduces() ? "\n  a second launch merges the parts"
                               : "\n  2 earlier launches find what comes before each part");
}

inline explanation explain_schedule(const schedule& p) {
    const graph& g = p.g;
    explanation result;
    std::string lines;
    for (int id = 0; id < g.stage_count; ++id) {
        const planned_stage& s = g[id];
        if (s.group == none) continue;
        ++result.stages;
        lines += stage_heading(g, id);
        if (s.group != id) {
            ++result.fused_stages;
            lines += concatenate("\n  fused into the launch of stage ", stage_number(g, s.group),
                                 "; ", teams_text(p[id].nest), "\n");
        } else {
            lines += concatenate("\n  ", destination_text(s), "\n  ",
                                 launches_text(p, id, result.launches), "\n");
        }
    }
    result.scratch_bytes = g.scratch_bytes;
    result.copies_for_overlap = g.copies_for_overlap;
    result.text =
        concatenate(counted(result.stages, "stage"), ", ", counted(result.launches, "kernel"), ", ",
                    counted(g.scratch_bytes, "byte"), " of scratch\n", lines);
    return result;
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
