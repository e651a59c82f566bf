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
    std::byte* const base = p.base_of(output);
    output.from = source::memory;

    // Where the box is rows of whole slices, a small contiguous piece is a few plain copies.
    index_t rows = 1, pitch = 0, slice_bytes = output.element->size;
    bool has_rows = routines_of(output).is_raw;
    for (int k = 0; k < s.rank; ++k) {
        if (s.shape[k] == 1) continue;
        if (k > axis && rows == 1) pitch = output.stride[k] * output.element->size;
        has_rows =
            has_rows && (k == axis || box[k] == s.shape[k]) &&
            output.stride[k] * output.element->size == (k <= axis ? slice_bytes : pitch * rows);
        if (k != axis) (k < axis ? slice_bytes : rows) *= s.shape[k];
    }
    const auto copy_if_small = [=](const listed_piece& piece) {
        const index_t bytes = (piece.end - piece.begin) * slice_bytes;
        if (!has_rows || piece.strides != nullptr || piece.begin < from || piece.end > to ||
            rows * bytes > small_piece_bytes)
            return true;
        for (index_t r = 0; r < rows; ++r)
            copy_bytes(base + r * pitch + (piece.begin - start) * slice_bytes,
                       static_cast<const std::byte*>(piece.data) + r * bytes, bytes);
        return false;
    };
    for_each_piece(p.g, s, from, to, copy_if_small, [&](const stage& piece, index_t begin) {
        const index_t first = most(from, begin);
        origin[axis] = first - begin;
        box[axis] = least(to, begin + piece.shape[axis]) - first;
        output.data = base + (first - start) * output.stride[axis] * output.element->size;
        with_own_graph([&](graph& part) {
            isolate(part, piece, origin, box, output,
                    [&](const operand& o) { return p.base_of(o); });
            plan_and_run(part);
        });
    });
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
