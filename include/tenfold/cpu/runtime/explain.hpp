// A CPU schedule in words.
#pragma once

#include <tenfold/cpu/runtime/light/run.hpp>
#include <tenfold/cpu/runtime/schedule.hpp>
#include <tenfold/plan/passes/explain.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

inline std::string lanes_text(int lanes) {
    return lanes > 1 ? concatenate(lanes, " SIMD lanes (", simd::instruction_set(), ")")
                     : "plain scalar code";
}

inline const char* direction_text(const stage& s, bool is_across, bool is_down) {
    if (is_down) return " down the columns of short rows";
    if (s.reduces()) return is_across ? " across the results" : " along the reduced axis";
    if (s.scans()) return is_across ? " across the scans" : " along the scanned axis";
    return "";
}

inline std::string kernel_text(const schedule& p, int id) {
    const planned_stage& s = p.g[id];
    const blocking& b = p.blockings[id];
    std::string text = lanes_text(kernels_of(s).lanes) +
                       direction_text(s, b.is_across, b.run == kernels_of(s).short_rows);
    if (b.merges_rows) text += " over merged rows";
    int packed = 0;
    for (int k = 0; k < s.inputs_and_outputs(); ++k)
        packed += p.bindings_of(s)[k].is_packed ? 1 : 0;
    if (b.is_packing_only) text += "; packed straight into its result";
    else if (packed > 0)
        text += concatenate("; ", counted(packed, "operand"), " packed in blocks of ", b.rows,
                            " x ", b.columns);
    if (b.part_loop != none)
        text += concatenate("; merged from ", divide_up(s.extent[b.part_loop], b.part_length),
                            " parts");
    return text;
}

inline bool is_vectorized(const graph& g, const planned_stage& s) {
    if (!s.joins()) return kernels_of(s).lanes > 1;
    for (const operand& o : s.inputs())
        if (!is_vectorized(g, g[o.stage])) return false;
    return true;
}

inline std::string work_text(const schedule& p, int id) {
    const planned_stage& s = p.g[id];
    if (s.multiplies()) return s.info->products_text(s, s.tile);
    if (s.transforms()) return transform_text(*static_cast<const routine_base*>(s.code));
    if (!s.joins())
        return concatenate("loops ", loops_text(s),
                           s.seams != 0 ? ", with the borders apart; " : "; ", kernel_text(p, id));
    const index_t pieces = s.listed.empty() ? s.input_count : std::ssize(s.listed);
    if (column_list unused; s.tile_loops == 0 && kernels_of(s).find_columns(p.g, s, unused))
        return concatenate(counted(pieces, "piece"), ", interleaved straight into its result");
    return concatenate(counted(pieces, "piece"), ", each an elementwise loop of its own");
}

/// Adds a stage, and renews the first line.
inline void add_stage_text(explanation& to, const std::string& heading,
                           const std::string& placement, const std::string& work,
                           bool is_vectorized) {
    to.vectorized = (to.stages == 0 || to.vectorized) && is_vectorized;
    ++to.stages;
    const std::string earlier = to.text.substr(to.text.find('\n') + 1);
    to.text =
        concatenate(counted(to.stages, "stage"), ", ", counted(to.scratch_bytes, "byte"),
                    " of scratch", to.threads > 1 ? concatenate(", ", to.threads, " threads") : "",
                    "\n", earlier, heading, "\n  ", placement, "\n  ", work, "\n");
}

inline void explain_graph(explanation& to, graph& g, int threads) {
    const schedule p = plan(g);
    if (g.stage_count == 0) to.text = "0 stages: every result is empty\n";
    if (g.ends_in_scratch) {
        stage& last = g[g.last()];
        last.is_result = false;
        to.scratch_bytes += static_cast<index_t>(last.result_bytes(last.shape));
    }
    g.earlier_stages = to.stages;
    to.threads = most(to.threads, threads);
    to.scratch_bytes += g.shared_bytes + threads * g.scratch_bytes;
    to.copies_for_overlap = to.copies_for_overlap || g.copies_for_overlap;
    for (int id = 0; id < g.stage_count; ++id) {
        if (g[id].group == none) continue;
        to.fused_stages += g[id].lives_in_tile ? 1 : 0;
        add_stage_text(to, stage_heading(g, id), stage_placement(g, id), work_text(p, id),
                       is_vectorized(g, g[id]));
    }
}

inline void note_stage(explanation& to, const light_stage& s, const light_loops& loops,
                       index_t scratch_bytes) {
    arena memory;
    graph g{memory};
    g.earlier_stages = to.stages;
    stage& described = g[add_to_graph(g, s, s.code, {s.shape, s.info.rank}).stage];
    described.readers = 1;
    described.is_result = s.info.copier != nullptr || s.info.code_bytes == 0;
    to.scratch_bytes +=
        scratch_bytes +
        (described.is_result ? 0 : static_cast<index_t>(described.result_bytes(described.shape)));
    to.copies_for_overlap = to.copies_for_overlap || loops.may_overlap;
    const bool is_scalar = loops.is_small && !s.info.has_small_lanes(loops.way);
    const int lanes = is_scalar ? 1 : s.info.kernels->lanes;
    std::string counts = concatenate(loops.count[0]);
    for (const index_t count :
         {loops.count[1], loops.count[2], loops.elements / product(loops.count)})
        if (count > 1) counts = concatenate(count, " x ", counts);
    add_stage_text(to, stage_heading(g, 0),
                   destination_text(described) +
                       (loops.may_overlap ? ", through a copy that overlap forces" : ""),
                   concatenate("light loops ", counts, "; ", lanes_text(lanes),
                               is_scalar ? ""
                                         : direction_text(described, loops.way == direction::across,
                                                          loops.way == direction::down)),
                   lanes > 1);
}

inline void note_transform(explanation& to, const char* name, shape_ref shape, index_t bytes,
                           const routine_base& routine) {
    to.scratch_bytes += bytes;
    add_stage_text(to,
                   concatenate("stage ", to.stages + 1, ": ", name, " into ",
                               number_list{shape.extents, shape.rank}),
                   concatenate("hoisted: runs once, into ", counted(bytes, "byte")),
                   "light; " + transform_text(routine),
                   simd::widths<simd::code_over<float>>::narrow::lanes > 1);
}

inline void note_unrolled(explanation& to) {
    add_stage_text(to, "stage 1: small and static", "writes the result",
                   "light; unrolled, for the compiler to vectorise", false);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
