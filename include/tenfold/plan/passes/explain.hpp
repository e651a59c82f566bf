// A plan in words.
#pragma once

#include <tenfold/plan/explanation.hpp>
#include <tenfold/plan/passes/group.hpp>
#include <tenfold/plan/product.hpp>

#include <string>

namespace tenfold::detail::inline TENFOLD_ABI {

inline std::string counted(index_t count, const char* noun) {
    return concatenate(count, " ", noun, count == 1 ? "" : "s");
}

/// A box over a stage's axes, in the user's order.
inline std::string box_text(const stage& s, const loop_dims& extents) {
    loop_dims list{};
    for (int k = 0; k < s.rank; ++k) list[k] = extents[s.rank - 1 - k];
    return concatenate(number_list{list.begin(), s.rank});
}

/// Stages are numbered from 1, leaving out those that do not run.
inline int stage_number(const graph& g, int id) {
    int number = g.earlier_stages;
    for (int s = 0; s <= id; ++s) number += g[s].runs() ? 1 : 0;
    return number;
}

inline bool reads_stage(const graph& g, const stage& s, int id) {
    for (const operand& o : s.inputs())
        if (o.from == source::stage && (s.joins() ? reads_stage(g, g[o.stage], id) : o.stage == id))
            return true;
    return false;
}

/// What a stage computes: "stage 2: sum over axes (1) of (32, 1024), reading stage 1".
inline std::string stage_heading(const graph& g, int id) {
    const planned_stage& s = g[id];
    std::string text = concatenate("stage ", stage_number(g, id), ": ");
    if (s.joins()) {
        text += concatenate(s.name, " along axis ", s.rank - 1 - s.joined, " into ");
    } else if (s.transforms()) {
        text += s.name;
        if (s.reduced != 0)
            text += concatenate(" along axis ", s.rank - 1 - std::countr_zero(s.reduced));
        text += " into ";
    } else if (s.accumulates()) {
        loop_dims axes{};
        int count = 0;
        for (int k = 0; k < s.rank; ++k)
            if (contains(s.reduced, s.rank - 1 - k)) axes[count++] = k;
        text += concatenate(s.name, " over axes ", number_list{axes.begin(), count}, " of ");
    } else {
        text += s.name != nullptr ? concatenate(s.name, " of ") : "elementwise over ";
    }
    text += box_text(s, s.shape);

    const char* lead = ", reading stage ";
    for (int read = 0; read < id; ++read) {
        if (!g[read].is_piece && reads_stage(g, s, read))
            text += concatenate(std::exchange(lead, " and "), stage_number(g, read));
    }
    return text;
}

/// Where the result of a stage that is not fused goes.
inline std::string destination_text(const stage& s) {
    return s.is_result
               ? "writes the result"
               : concatenate("hoisted: runs once, into ",
                             counted(static_cast<index_t>(s.result_bytes(s.shape)), "byte"));
}

/// When a stage runs, and where its result goes.
inline std::string stage_placement(const graph& g, int id) {
    const planned_stage& s = g[id];
    if (s.lives_in_tile)
        return concatenate("fused into each tile of stage ", stage_number(g, s.group), ", keeping ",
                           counted(static_cast<index_t>(s.result_bytes(s.tile)), "byte"),
                           s.has_halos ? " for a box of " + box_text(s, s.tile) : "");
    std::string text = destination_text(s);
    const index_t tiles = s.tile_count();
    if (tiles > 1) text += concatenate(", in ", tiles, " tiles of ", box_text(s, s.tile));
    if (tiles > 1 && s.leader != none)
        text += concatenate(", beside stage ", stage_number(g, s.leader));
    return text;
}

/// The loops within a tile, outermost first: "4 x 1024 (reduced)".
inline std::string loops_text(const planned_stage& s) {
    std::string text;
    for (int k = s.loops - 1; k >= 0; --k)
        if (s.extent[k] != 1)
            text += concatenate(text.empty() ? "" : " x ", s.extent[k],
                                !contains(s.reduced_loops, k) ? ""
                                : s.scans()                   ? " (scanned)"
                                                              : " (reduced)");
    return text.empty() ? "1" : text;
}

inline std::string transform_text(const routine_base& routine) {
    return routine.lines_at_once > 1
               ? concatenate("a routine, on ", routine.lines_at_once, " lines at once")
               : "a routine";
}

inline std::string products_text(const stage& s, const loop_dims& extents) {
    const product_layout all(s, extents);
    return concatenate(counted(all.batch.size, "matrix product"), " of ", all.rows.size, " x ",
                       all.depth.size, " by ", all.depth.size, " x ", all.columns.size);
}

} // namespace tenfold::detail::inline TENFOLD_ABI
