// Runs a stage that joins: the part of each piece that falls into a tile runs as an assignment of
// its own.
#pragma once

#include <tenfold/cpu/runtime/light/run.hpp>
#include <tenfold/cpu/runtime/run.hpp>
#include <tenfold/plan/passes/pieces.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Whether an operand is row-major over a stage's axes from `axis` on, at `step` along the first.
inline bool is_dense_from(const stage& s, const operand& o, int axis, index_t step) {
    for (int k = axis; k < s.rank; step *= s.shape[k++])
        if (s.shape[k] != 1 && o.stride[k] != step) return false;
    return true;
}

/// Whether a join interleaves contiguous columns in memory, which then need no tile (2.7 times).
inline bool find_columns(const graph& g, const stage& s, column_list& starts) {
    bool fits = interleaves(s) && s.shape[0] > 1 && is_dense_from(s, s.output(), 0, 1);
    if (!fits) return false;
    for_each_piece(g, s, [&](const stage& piece, index_t begin) {
        const operand& o = *piece.first;
        fits = fits && kernels_of(piece).copies && piece.input_count == 1 && piece.shape[0] == 1 &&
               o.from == source::memory && o.is_affine() && is_dense_from(piece, o, 1, 1);
        if (fits) starts[begin] = advanced(o.data, o.offset * o.element->size);
    });
    return fits;
}

/// Runs a box of a piece, unless it gets no scratch and need not run.
[[gnu::noinline]] inline bool try_piece(const workplace& p, const stage& piece, const box& b,
                                        const operand& output, bool must_run) {
    stack_arena<piece_stack_bytes> memory;
    graph part{memory};
    part.shifts = p.g.shifts;
    isolate(part, piece, b.origin, b.shape, output, [&](const operand& o) { return p.base_of(o); });
    if (try_in_place(part[0], memory)) return true;
    const schedule planned = plan(part);
    if (!must_run && !memory.secure(workplace::bytes_for(part))) return false;
    run(planned);
    return true;
}

/// Runs a box of a piece. Other pieces may be written by now, so a failed allocation must not end
/// the join: the box goes in halves then, until those need no more than the stack.
inline void run_piece(const workplace& p, const stage& piece, box& b, operand& output) {
    const auto axis = static_cast<int>(
        std::max_element(b.shape.begin(), b.shape.begin() + piece.rank) - b.shape.begin());
    if (try_piece(p, piece, b, output, b.shape[axis] == 1)) return;
    const index_t whole = b.shape[axis], half = whole / 2, step = output.stride[axis];
    b.shape[axis] = half;
    run_piece(p, piece, b, output);
    b.shape[axis] = whole - half, b.origin[axis] += half, output.offset += half * step;
    run_piece(p, piece, b, output);
    b.shape[axis] = whole, b.origin[axis] -= half, output.offset -= half * step;
}

/// Without tiles, a portion is of the joined axis.
inline void run_join(const workplace& p, int id, const index_t* tile, portion range) {
    const planned_stage& s = p.g[id];
    const int axis = s.joined;
    box part = box_of_tile(s, tile);
    const index_t start = part.origin[axis];
    const bool is_portion = s.tile_loops == 0 && range.loop != none;
    const index_t from = is_portion ? range.begin : start,
                  to = is_portion ? range.end : start + part.shape[axis];
    operand output = s.output();
    std::byte* const base = p.base_of(output);
    output.from = source::memory;

    if (column_list starts{}; s.tile_loops == 0 && find_columns(p.g, s, starts)) {
        // Threads take shares of the rows in place of pieces.
        const index_t columns = s.shape[0], share = s.elements() / columns,
                      size = output.element->size, top = share * from / columns;
        for (index_t c = 0; c < columns; ++c) starts[c] = advanced(starts[c], top * size);
        return interleave(routines_of(output), base + top * columns * size, starts,
                          share * to / columns - top, columns);
    }

    // Where the box is rows of whole slices, a small contiguous piece is a few plain copies (14
    // times).
    index_t rows = 1, pitch = 0, slice_bytes = output.element->size;
    bool has_rows = routines_of(output).is_raw;
    for (int k = 0; k < s.rank; ++k) {
        if (s.shape[k] == 1) continue;
        if (k > axis && rows == 1) pitch = output.stride[k] * output.element->size;
        has_rows =
            has_rows && (k == axis || part.shape[k] == s.shape[k]) &&
            output.stride[k] * output.element->size == (k <= axis ? slice_bytes : pitch * rows);
        if (k != axis) (k < axis ? slice_bytes : rows) *= s.shape[k];
    }
    const auto copy_if_small = [=](const listed_piece& piece) {
        const index_t bytes = (piece.end - piece.begin) * slice_bytes;
        if (!has_rows || piece.strides != nullptr || piece.begin < from || piece.end > to ||
            rows * bytes > simd::page_bytes)
            return true;
        std::byte* const place = base + (piece.begin - start) * slice_bytes;
        const auto* const data = static_cast<const std::byte*>(piece.data);
        if (rows == 1) copy_bytes(place, data, bytes);
        else
            for (index_t r = 0; r < rows; ++r)
                copy_bytes(place + r * pitch, data + r * bytes, bytes);
        return false;
    };
    for_each_piece(p.g, s, from, to, copy_if_small, [&](const stage& piece, index_t begin) {
        const index_t first = most(from, begin);
        part.origin[axis] = first - begin;
        part.shape[axis] = least(to, begin + piece.shape[axis]) - first;
        output.data = base + (first - start) * output.stride[axis] * output.element->size;
        run_piece(p, piece, part, output);
    });
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
