// Runs a stage that joins: the part of each piece that falls into a tile runs as an assignment of
// its own.
#pragma once

#include <tenfold/cpu/runtime/run.hpp>
#include <tenfold/plan/pieces.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Without tiles, a portion is of the joined axis.
template <class = void>
void run_join(const workplace& p, int id, const index_t* tile, portion range) {
    const planned_stage& s = p.g[id];
    const int axis = s.joined;
    loop_dims origin{}, box = s.tile;
    axis_numbers tiled;
    for (int t = tiled_axes(p.g[s.group], tiled) - 1; t >= 0; --t) {
        const int own = s.own_axis[tiled[t]];
        origin[own] = tile[t] * s.tile[own];
        box[own] = least(s.tile[own], s.shape[own] - origin[own]);
    }
    const index_t start = origin[axis];
    const bool is_portion = s.tile_loops == 0 && range.loop != none;
    const index_t from = is_portion ? range.begin : start,
                  to = is_portion ? range.end : start + box[axis];
    operand output = s.output();
    output.from = source::memory;
    for_each_piece(p.g, s, from, to, [&](const stage& piece, index_t begin) {
        const index_t first = most(from, begin);
        origin[axis] = first - begin;
        box[axis] = least(to, begin + piece.shape[axis]) - first;
        output.data =
            p.base_of(s.output()) + (first - start) * output.stride[axis] * output.element->size;
        with_own_graph([&](graph& part) {
            isolate(part, piece, origin, box, output,
                    [&](const operand& o) { return p.base_of(o); });
            plan_and_run(part);
        });
    });
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
