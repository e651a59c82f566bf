// Runs a stage that joins: the part of each piece that falls into a tile is planned and run as an
// assignment of its own.
#pragma once

#include <tenfold/cpu/run.hpp>
#include <tenfold/plan/pieces.hpp>
#include <tenfold/plan/program.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Makes `part` the graph that writes a box of a piece, from `start` on, to `output`.
inline void describe_part(graph& part, const workplace& w, const stage& piece,
                          const loop_dims& start, const loop_dims& box, const operand& output) {
    const auto clear_unit_axes = [&](operand& o) {
        for (int k = 0; k < piece.rank; ++k)
            if (box[k] == 1) o.stride[k] = 0;
    };
    operand* const inputs = open_stage(part, piece.input_count);
    for (int i = 0; i < piece.input_count; ++i) {
        operand& o = inputs[i] = piece.first[i];
        if (o.from == source::stage) {
            o.data = w.base_of(o);
            o.from = source::memory;
        }
        for (int k = 0; k < piece.rank; ++k) o.offset += start[k] * o.stride[k];
        clear_unit_axes(o);
    }
    add_stage(part, piece.info, piece.code, {inputs, inputs + piece.input_count}, output.element,
              piece.rank, box, 0);
    clear_unit_axes(part[0].output() = output);
}

/// Without tiles, a share is of the joined axis. `part` has room for the operands of any piece.
inline void run_pieces(const workplace& p, int id, const index_t* tile, share range,
                       const schedule& part) {
    const stage& s = p.g[id];
    const int axis = s.joined;
    loop_dims origin{}, box = s.tile;
    axis_numbers tiled;
    for (int t = tiled_axes(p.g[s.group], tiled) - 1; t >= 0; --t) {
        const int own = s.own_axis[tiled[t]];
        origin[own] = tile[t] * s.tile[own];
        box[own] = least(s.tile[own], s.shape[own] - origin[own]);
    }
    const index_t start = origin[axis];
    const bool is_shared = s.tile_loops == 0 && range.loop != none;
    const index_t from = is_shared ? range.begin : start,
                  to = is_shared ? range.end : start + box[axis];
    const graph blank = part.g;
    operand output = s.output();
    output.from = source::memory;
    for_each_piece(p.g, s, from, to, [&](const stage& piece, index_t begin) {
        const index_t first = most(from, begin);
        origin[axis] = first - begin;
        box[axis] = least(to, begin + piece.shape[axis]) - first;
        output.data =
            p.base_of(s.output()) + (first - start) * output.stride[axis] * output.element->size;
        part.g = blank;
        describe_part(part.g, p, piece, origin, box, output);
        gather_group(part.g, 0);
        plan_loops(part);
        run(part);
    });
}

template <int MostInputs>
void run_join(const workplace& w, int id, const index_t* tile, share range) {
    constexpr int operands = MostInputs + stage_demand.operands;
    graph_storage<1, operands, 0> storage;
    graph g = storage.empty_graph();
    schedule_storage<1, operands> room;
    run_pieces(w, id, tile, range, room.schedule_of(g));
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
