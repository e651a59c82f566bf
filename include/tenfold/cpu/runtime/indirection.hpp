// Packs the operands whose positions are not affine: generators, and those with indirections.
#pragma once

#include <tenfold/cpu/runtime/unravel.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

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

/// Takes some positions, from (r, c) on in their block, through the indirections from `d` on.
inline void follow_singly(std::span<index_t> positions, const indirection* d, const stream* own,
                          index_t r, index_t c) {
    for (; d != nullptr; d = d->next) {
        if (d->is_lookup()) {
            const stream indices = own[-d->indices_before];
            for (index_t k = c, scale = d->stride[0]; index_t & position : positions)
                position += *indices_at(indices, r, k++) * scale;
            continue;
        }
        for (index_t& position : positions) {
            index_t rest = std::exchange(position, d->offset);
            for (int k = 0; k < d->rank; ++k) {
                const auto [low, high] = split(rest, d->shape[k]);
                position += d->around(k, low).position * d->stride[k];
                rest = high;
            }
        }
    }
}

/// Packs row r of a block of an operand that has lookups.
inline void pack_row(std::byte* tile, const operand& o, const std::byte* data, index_t position,
                     copy_loop columns, const stream* own, index_t r) {
    const element_routines* const element = o.from == source::index ? nullptr : &routines_of(o);
    const auto indices_of = [own](const indirection* d) { return own[-d->indices_before]; };
    const auto part = [&](index_t c, index_t count) {
        return position_box{{0, position + c * columns.from}, 1, {{{count, {1, columns.from}}}}};
    };
    const indirection* d = o.through;
    for (; d != nullptr && d->is_lookup() && indices_of(d).step == 0; d = d->next)
        position += *indices_at(indices_of(d), r, 0) * d->stride[0];
    const indirection* varying = d;
    while (varying != nullptr && (!varying->is_lookup() || indices_of(varying).step == 0))
        varying = varying->next;
    if (varying == nullptr)
        return unraveller{tile, element, data, nullptr, own, r}.run(part(0, columns.count), d);
    if (d->next == nullptr && element != nullptr) // 2 times
        return element->gather(tile, data + position * element->size,
                               {columns.count, columns.from, indices_at(indices_of(d), r, 0),
                                indices_of(d).step, d->stride[0]});
    array<index_t, small_steps> buffer;
    for (index_t c = 0; c < columns.count; c += small_steps) {
        const index_t count = least(columns.count - c, small_steps);
        std::byte* const to = tile + c * o.element->size;
        index_t* const positions =
            element == nullptr ? reinterpret_cast<index_t*>(to) : buffer.begin();
        unraveller{reinterpret_cast<std::byte*>(positions), nullptr, nullptr, varying, own, r}.run(
            part(c, count), d);
        follow_singly({positions, positions + count}, varying, own, r, c);
        if (element != nullptr) element->gather(to, data, {count, 0, positions, 1, 1});
    }
}

/// Packs a rectangle of `o` that starts at `position`. `data` is its element 0. The streams of the
/// inputs before it, which end at `own`, are ready.
inline void pack_indirect(std::byte* tile, const operand& o, const std::byte* data,
                          index_t position, rectangle area, const stream* own) {
    const index_t size = o.element->size;
    const element_routines* const element = o.from == source::index ? nullptr : &routines_of(o);
    if (!o.is_looked_up()) {
        if (area.tile_pitch == area.columns && area.pitch == area.columns * area.step)
            area = {1, area.rows * area.columns, 0, area.step, 0};
        const position_box::loop columns{area.columns, {1, area.step}},
            rows{area.rows, {area.tile_pitch, area.pitch}};
        unraveller{tile, element, data}.run({{0, position}, 2, {{columns, rows}}}, o.through);
    } else if (o.through->next == nullptr && element != nullptr) {
        pack_looked_up(*element, tile, data + position * size, area,
                       own[-o.through->indices_before], o.through->stride[0]);
    } else {
        for (index_t r = 0; r < area.rows; ++r)
            pack_row(tile + r * area.tile_pitch * size, o, data, position + r * area.pitch,
                     {area.columns, 1, area.step}, own, r);
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
