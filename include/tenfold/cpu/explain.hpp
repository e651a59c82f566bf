// A CPU schedule in words.
#pragma once

#include <tenfold/cpu/schedule.hpp>
#include <tenfold/plan/explain.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

inline std::string lanes_text(int lanes) {
    return lanes > 1 ? concatenate(lanes, " SIMD lanes (", simd::instruction_set(), ")")
                     : "plain scalar code";
}

inline std::string kernel_text(const schedule& p, int id) {
    const stage& s = p.g[id];
    const blocking& b = p.blockings[id];
    std::string text = lanes_text(kernels_of(s).lanes);
    if (s.reduces()) text += b.is_across ? " across the results" : " along the reduced axis";
    if (s.scans()) text += b.is_across ? " across the scans" : " along the scanned axis";
    if (b.runs_with != none && b.runs_with != id)
        text += concatenate(", in the loop of stage ", stage_number(p.g, b.runs_with));
    if (b.is_flat) text += " over joined rows";
    int packed = 0;
    for (int k = 0; k < s.port_count(); ++k) packed += p.ports_of(s)[k].is_packed ? 1 : 0;
    if (packed > 0)
        text += concatenate("; ", counted(packed, "operand"), " packed in blocks of ", b.rows,
                            " x ", b.columns);
    if (b.part_loop != none)
        text += concatenate("; merged from ", divide_up(s.extent[b.part_loop], b.part_length),
                            " parts");
    return text;
}

inline bool is_vectorized(const graph& g, const stage& s) {
    if (!s.joins()) return kernels_of(s).lanes > 1;
    for (const operand& o : s.inputs())
        if (!is_vectorized(g, g[o.stage])) return false;
    return true;
}

inline std::string work_text(const schedule& p, int id) {
    const stage& s = p.g[id];
    if (!s.joins()) return concatenate("loops ", loops_text(s), "; ", kernel_text(p, id));
    const index_t pieces = s.listed.empty() ? s.input_count : std::ssize(s.listed);
    return concatenate(counted(pieces, "piece"), ", each an elementwise loop of its own");
}

inline explanation explain_schedule(const schedule& p, int threads = 1) {
    explanation result;
    result.threads = threads;
    result.scratch_bytes = p.g.shared_bytes + threads * p.g.scratch_bytes;
    result.vectorized = true;
    result.copies_for_overlap = p.g.copies_for_overlap;
    std::string lines;
    for (int id = 0; id < p.g.stage_count; ++id) {
        if (p.g[id].group == none) continue;
        ++result.stages;
        result.fused_stages += p.g[id].lives_in_tile ? 1 : 0;
        result.vectorized = result.vectorized && is_vectorized(p.g, p.g[id]);
        lines += concatenate(stage_heading(p.g, id), "\n  ", stage_placement(p.g, id), "\n  ",
                             work_text(p, id), "\n");
    }
    result.text = concatenate(
        counted(result.stages, "stage"), ", ", counted(result.scratch_bytes, "byte"), " of scratch",
        threads > 1 ? concatenate(", ", threads, " threads") : "", "\n", lines);
    return result;
}

inline std::string plane_text(index_t rows, index_t columns, bool reduces, int lanes) {
    return concatenate(rows == 1 ? "one contiguous loop" : counted(rows, "contiguous row"), " of ",
                       columns, reduces ? " (reduced); " : "; ", lanes_text(lanes));
}

/// The explanation of a single stage that skips the planner.
inline explanation explain_shortcut(number_list shape, const std::string& how, bool vectorized) {
    return {.stages = 1,
            .vectorized = vectorized,
            .text = concatenate("1 stage, 0 bytes of scratch\nstage 1: result of shape ", shape,
                                "\n  ", how, "\n")};
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
