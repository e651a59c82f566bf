// A CPU schedule in words.
#pragma once

#include <tenfold/cpu/runtime/in_turn.hpp>
#include <tenfold/plan/passes/explain.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

inline std::string lanes_text(int lanes) {
    return lanes > 1 ? concatenate(lanes, " SIMD lanes (", simd::instruction_set(), ")")
                     : "plain scalar code";
}

inline std::string choice_text(const graph& g, int id, const kernel_choice& choice) {
    std::string text;
    if (g[id].reduces())
        text = choice.is_across ? " across the results" : " along the reduced axis";
    if (g[id].scans()) text = choice.is_across ? " across the scans" : " along the scanned axis";
    if (choice.runs_with == none || choice.runs_with == id) return text;
    return concatenate(text, ", in the loop of stage ", stage_number(g, choice.runs_with));
}

inline std::string kernel_text(const schedule& p, int id) {
    const planned_stage& s = p.g[id];
    const blocking& b = p.blockings[id];
    std::string text = lanes_text(kernels_of(s).lanes) + choice_text(p.g, id, b);
    if (b.is_flat) text += " over joined rows";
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
    if (s.is_peeled)
        return concatenate("an inner box where its operands lie, and then the borders; ",
                           lanes_text(kernels_of(s).lanes));
    if (!s.joins()) return concatenate("loops ", loops_text(s), "; ", kernel_text(p, id));
    const index_t pieces = s.listed.empty() ? s.input_count : std::ssize(s.listed);
    if (column_list unused; s.tile_loops == 0 && kernels_of(s).find_columns(p.g, s, unused))
        return concatenate(counted(pieces, "piece"), ", interleaved straight into its result");
    return concatenate(counted(pieces, "piece"), ", each an elementwise loop of its own");
}

inline std::string block_text(index_t rows, index_t columns, int lanes) {
    return concatenate(rows == 1 ? "one contiguous loop" : counted(rows, "contiguous row"), " of ",
                       columns, "; ", lanes_text(lanes));
}

inline explanation explain_graph(graph& g, int threads) {
    explanation result;
    result.threads = threads;
    result.vectorized = true;
    std::string lines;
    const auto add_stage = [&](const graph& within, int id, const std::string& heading,
                               const std::string& placement, const std::string& work) {
        ++result.stages;
        result.vectorized = result.vectorized && is_vectorized(within, within[id]);
        lines += concatenate(heading, "\n  ", placement, "\n  ", work, "\n");
    };
    const auto add_costs = [&](const graph& planned) {
        result.scratch_bytes += planned.shared_bytes + threads * planned.scratch_bytes;
        result.copies_for_overlap = planned.copies_for_overlap;
    };
    if (const turn* const turns = find_turns(g, threads == 1)) {
        const auto add_whole = [&](int id, const std::string& work) {
            add_stage(g, id, stage_heading(g, id), destination_text(g[id]), work);
            if (!g[id].is_result)
                result.scratch_bytes += static_cast<index_t>(g[id].result_bytes(g[id].shape));
        };
        for_each_in_turn(
            g, turns,
            [&](int id) {
                const turn& t = turns[id];
                add_whole(id, block_text(t.rows, t.columns, kernels_of(g[id]).lanes) +
                                  choice_text(g, id, t) + (t.descends ? ", from the end" : ""));
                if (t.is_across)
                    result.scratch_bytes += states_of_block(g[id], true, t.columns).bytes();
            },
            [&](int id, graph& alone) {
                const schedule p = plan(alone);
                add_whole(id, work_text(p, 0));
                add_costs(alone);
                if (alone.copies_for_overlap)
                    add_stage(alone, 1,
                              concatenate("stage ", result.stages + 1, ": copy, forced by overlap"),
                              "writes the result", work_text(p, 1));
            });
    } else {
        const schedule p = plan(g);
        add_costs(g);
        for (int id = 0; id < g.stage_count; ++id) {
            if (g[id].group == none) continue;
            result.fused_stages += g[id].lives_in_tile ? 1 : 0;
            add_stage(g, id, stage_heading(g, id), stage_placement(g, id), work_text(p, id));
        }
    }
    result.text = concatenate(
        counted(result.stages, "stage"), ", ", counted(result.scratch_bytes, "byte"), " of scratch",
        threads > 1 ? concatenate(", ", threads, " threads") : "", "\n", lines);
    return result;
}

inline void add_unplanned_stage(explanation& to, const char* route, const std::string& work,
                                int lanes) {
    to.vectorized = (to.stages == 0 || to.vectorized) && lanes > 1;
    const std::string earlier = to.text.substr(to.text.find('\n') + 1);
    ++to.stages;
    to.text =
        concatenate(counted(to.stages, "stage"), ", ", counted(to.scratch_bytes, "byte"),
                    " of scratch, ", route, "\n", earlier, "stage ", to.stages, ": ", work, "\n");
}

inline void note_call(explanation& to, index_t length, call_note note) {
    to.scratch_bytes += note.scratch_bytes;
    add_unplanned_stage(
        to, "direct",
        concatenate(note.reduction != nullptr ? note.reduction : "elementwise",
                    length == 1 ? ", of one number" : ", in " + block_text(1, length, note.lanes)),
        note.lanes);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
