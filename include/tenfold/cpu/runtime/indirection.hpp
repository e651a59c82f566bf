// Packs the operands whose positions are not affine: generators, and those with indirections.
#pragma once

#include <tenfold/cpu/block.hpp>
#include <tenfold/cpu/runtime/copy.hpp>
#include <tenfold/plan/passes/routes.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// The positions that the start of `run` unravels to, for as long as they stay evenly spaced.
inline position_run unravel_run(const indirection& d, position_run run) {
    position_run result{d.offset, 0, run.count};
    for (int k = 0; k < d.rank; ++k) {
        const index_t extent = d.shape[k];
        const stretch here = d.around(k, run.first % extent);
        result.first += here.position * d.stride[k];
        run.first /= extent;
        if (run.step % extent == 0) {
            run.step /= extent;
            continue;
        }
        // This is the digit that the run moves, until it carries or its stretch ends.
        const index_t room = run.step > 0 ? here.above : here.below;
        result.count = least(run.count, room / magnitude(run.step) + 1);
        result.step = result.count > 1 ? run.step * here.slope * d.stride[k] : 0;
        run.step = 0;
    }
    return result;
}

inline const index_t* indices_at(const stream& indices, index_t row, index_t column) {
    return static_cast<const index_t*>(indices.data) + row * indices.pitch + column * indices.step;
}

inline void check_indices(const index_range& range, const stream& indices, index_t rows,
                          index_t columns) {
    copy_loop outer{indices.pitch == 0 ? 1 : rows, 0, indices.pitch},
        inner{indices.step == 0 ? 1 : columns, 0, indices.step};
    if (inner.count == 1) std::swap(outer, inner);
    const index_t extent = range.extent;
    for (index_t r = 0; r < outer.count; ++r) {
        const index_t* const row = static_cast<const index_t*>(indices.data) + r * outer.from;
        // Only an index within the range leaves the sign bit clear, which needs no branch.
        std::uint64_t signs = inner.from == 1 ? 0 : ~std::uint64_t{0};
        for (index_t c = 0; inner.from == 1 && c < inner.count; ++c)
            signs |= static_cast<std::uint64_t>(row[c]) |
                     (static_cast<std::uint64_t>(extent - 1) - static_cast<std::uint64_t>(row[c]));
        for (index_t c = 0; signs >> 63 != 0 && c < inner.count; ++c)
            range.checked(row[c * inner.from]);
    }
}

/// Packs a rectangle whose elements each lie `scale` times an index further on.
inline void pack_looked_up(const element_routines& element, std::byte* tile, const void* first,
                           rectangle area, stream indices, index_t scale) {
    const index_t size = element.size;
    const bool copies_rows = indices.step == 0 && area.step == 1 && element.is_raw;
    if (!copies_rows && area.columns < least(area.rows, shortest_reduced_row)) {
        for (index_t c = 0; c < area.columns; ++c)
            element.gather(tile + c * size, advanced(first, c * area.step * size),
                           {area.rows, area.pitch, indices_at(indices, 0, c), indices.pitch, scale,
                            area.tile_pitch});
        return;
    }
    for (index_t r = 0; r < area.rows; ++r, tile += area.tile_pitch * size) {
        const index_t* const at = indices_at(indices, r, 0);
        const auto* const row =
            static_cast<const std::byte*>(advanced(first, r * area.pitch * size));
        if (copies_rows) copy_bytes(tile, row + *at * scale * size, area.columns * size);
        else element.gather(tile, row, {area.columns, area.step, at, indices.step, scale});
    }
}

inline void write_positions(index_t* to, position_run run) {
    using width = typename simd::widths<simd::code_over<index_t>>::narrow;
    // Unsigned, as the positions past the last may overflow.
    const auto step = static_cast<std::uint64_t>(run.step);
    array<std::uint64_t, width::lanes> first;
    for (int k = 0; k < width::lanes; ++k)
        first[k] = static_cast<std::uint64_t>(run.first) + static_cast<unsigned>(k) * step;
    auto lanes = width::load(std::as_const(first).begin());
    index_t k = 0;
    for (; k + width::lanes <= run.count; k += width::lanes, lanes = lanes + step * width::lanes)
        width::store(reinterpret_cast<std::uint64_t*>(to + k), lanes);
    for (; k < run.count; ++k) to[k] = run.first + k * run.step;
}

/// Continues one row of positions with others, each `pitch` more. Each pass doubles them (10 times
/// on short rows).
inline void repeat_positions(index_t* to, index_t columns, index_t rows, index_t pitch) {
    using width = typename simd::widths<simd::code_over<index_t>>::narrow;
    for (index_t done = 1; done < rows; done *= 2) {
        const index_t count = least(done, rows - done) * columns;
        for (index_t k = 0; k < count; k += width::lanes) {
            const auto live = static_cast<int>(least(count - k, width::lanes));
            width::store(to + done * columns + k,
                         width::load(static_cast<const index_t*>(to) + k, live) + done * pitch,
                         live);
        }
    }
}

/// If a run goes through several whole periods of the lowest digit, packs those that are evenly
/// spaced as the rows of rectangles (over 100 times on short rows). Returns the number of elements.
inline index_t pack_periods(void* to, const operand& o, const std::byte* data, const indirection& d,
                            position_run run) {
    const index_t length = d.shape[0], size = o.element->size;
    if (run.step != 1 || run.count < 2 * length || d.next != nullptr || run.first % length != 0)
        return 0;
    const position_run rows = unravel_run(d, {run.first, length, run.count / length});
    const index_t start = rows.first - d.around(0, 0).position * d.stride[0];
    if (o.from == source::index) {
        auto* const positions = static_cast<index_t*>(to);
        for (index_t column = 0; column < length;) {
            const stretch part = d.around(0, column);
            write_positions(positions + column, {start + part.position * d.stride[0],
                                                 part.slope * d.stride[0], part.above + 1});
            column += part.above + 1;
        }
        repeat_positions(positions, length, rows.count, rows.step);
        return rows.count * length;
    }
    const std::byte* const row = data + start * size;
    if (d.ends == boundary::periodic && length == d.length[0]) {
        pack(routines_of(o), to, row,
             {rows.count, length, rows.step, d.stride[0], length, d.start[0]});
        return rows.count * length;
    }
    const index_t count = rows.step == 0 ? 1 : rows.count; // or whole rows would be repeated
    for (index_t column = 0; column < length;) {
        const stretch part = d.around(0, column);
        pack(routines_of(o), static_cast<std::byte*>(to) + column * size,
             row + part.position * d.stride[0] * size,
             {count, part.above + 1, rows.step, part.slope * d.stride[0], length});
        column += part.above + 1;
    }
    return count * length;
}

/// Packs the start of a run at (r, c) in its block, with only lookups left from `first` on.
inline index_t pack_lookups(void* to, const operand& o, const std::byte* data, position_run run,
                            const indirection* first, const stream* own, index_t r, index_t c) {
    constexpr index_t at_once = 256;
    array<index_t, at_once> buffer;
    const bool is_generator = o.from == source::index;
    index_t* const positions = is_generator ? static_cast<index_t*>(to) : buffer.begin();
    run.count = least(run.count, at_once);
    write_positions(positions, run);
    for (const indirection* d = first; d != nullptr; d = d->next) {
        const stream& indices = own[-d->indices_before];
        for (index_t k = 0; k < run.count; ++k)
            positions[k] += *indices_at(indices, r, c + k) * d->stride[0];
    }
    if (!is_generator) routines_of(o).gather(to, data, {run.count, 0, positions, 1, 1});
    return run.count;
}

/// Packs as much of a run as it can in one go, which is at (r, c) in its block, and returns how
/// much.
inline index_t pack_run(void* to, const operand& o, const std::byte* data, position_run run,
                        const stream* own, index_t r, index_t c) {
    const index_t size = o.element->size;
    for (const indirection* d = o.through; d != nullptr; d = d->next) {
        if (!d->is_lookup()) {
            if (const index_t done = pack_periods(to, o, data, *d, run)) return done;
            run = unravel_run(*d, run);
            continue;
        }
        const stream& indices = own[-d->indices_before];
        if (indices.step != 0) {
            if (d->next == nullptr && o.from != source::index) {
                routines_of(o).gather(
                    to, data + run.first * size,
                    {run.count, run.step, indices_at(indices, r, c), indices.step, d->stride[0]});
                return run.count;
            }
            const indirection* other = d->next;
            while (other != nullptr && other->is_lookup()) other = other->next;
            if (other == nullptr) return pack_lookups(to, o, data, run, d, own, r, c);
            run.count = 1;
        }
        run.first += *indices_at(indices, r, c) * d->stride[0];
    }
    if (o.from != source::index)
        pack(routines_of(o), to, data + run.first * size, {1, run.count, 0, run.step, run.count});
    else write_positions(static_cast<index_t*>(to), run);
    return run.count;
}

/// Packs a rectangle of `o` that starts at `position`. `data` is its element 0. The streams of the
/// inputs before it, which end at `own`, are ready.
inline void pack_indirect(std::byte* tile, const operand& o, const std::byte* data,
                          index_t position, rectangle area, const stream* own) {
    const index_t size = o.element->size;
    if (!o.is_looked_up()) {
        if (area.tile_pitch == area.columns && area.pitch == area.columns * area.step)
            area = {1, area.rows * area.columns, 0, area.step, 0};
        if (o.through == nullptr && area.tile_pitch == area.columns) {
            write_positions(reinterpret_cast<index_t*>(tile), {position, area.step, area.columns});
            return repeat_positions(reinterpret_cast<index_t*>(tile), area.columns, area.rows,
                                    area.pitch);
        }
    } else if (o.through->next == nullptr && o.from != source::index) {
        return pack_looked_up(routines_of(o), tile, data + position * size, area,
                              own[-o.through->indices_before], o.through->stride[0]);
    }
    for (index_t r = 0; r < area.rows; ++r)
        for (index_t c = 0; c < area.columns;)
            c += pack_run(tile + (r * area.tile_pitch + c) * size, o, data,
                          {position + r * area.pitch + c * area.step, area.step, area.columns - c},
                          own, r, c);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
