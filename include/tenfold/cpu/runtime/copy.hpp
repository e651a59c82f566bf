// Copies between strided memory and the contiguous tiles that kernels work on.
#pragma once

#include <tenfold/cpu/block.hpp>
#include <tenfold/cpu/runtime/shuffles.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Copies between 1 and 2 * Piece bytes as two overlapping pieces, or more with a call.
template <int Piece = 32>
TENFOLD_INLINE void copy_bytes(std::byte* to, const std::byte* from, index_t bytes) {
    if (Piece == 32 && bytes > 2 * Piece) {
        std::memcpy(to, from, static_cast<std::size_t>(bytes));
    } else if (Piece == 1 || bytes >= Piece) {
        std::memcpy(to, from, Piece);
        std::memcpy(to + bytes - Piece, from + bytes - Piece, Piece);
    } else if constexpr (Piece > 1) {
        copy_bytes<Piece / 2>(to, from, bytes);
    }
}

[[gnu::noinline]] inline void pack(const element_routines& element, void* tile, const void* memory,
                                   const rectangle& area) {
    const auto to = [&](index_t k) { return static_cast<std::byte*>(tile) + k * element.size; };
    const auto from = [&](index_t k) { return advanced(memory, k * element.size); };
    const auto [rows, columns, pitch, step, tile_pitch, rotation] = area;
    if (rows * columns <= short_run && rotation == 0) // 1.3 times on a small pad
        return element.copy_singly(tile, memory, {rows, tile_pitch, pitch}, {columns, 1, step});
    // One row over and over: each copy doubles it (2.8 times). Gaps between rows are not the
    // tile's.
    if (pitch == 0 && rows > 1 && tile_pitch == columns) {
        pack(element, tile, memory, {1, columns, 0, step, columns, rotation});
        for (index_t done = 1; done < rows; done *= 2) {
            const index_t count = least(done, rows - done) * columns;
            if (element.is_raw)
                std::memcpy(to(done * columns), tile,
                            static_cast<std::size_t>(count * element.size));
            else element.copy_singly(to(done * columns), tile, {1, 0, 0}, {count, 1, 1});
        }
        return;
    }
    const auto [top, left] =
        element.pack_shuffled != nullptr ? element.pack_shuffled(tile, memory, area) : corner{};
    if (top == rows || left == columns) return;
    if (rotation == 0)
        return element.copy_singly(to(top * tile_pitch + left), from(top * pitch + left * step),
                                   {rows - top, tile_pitch, pitch}, {columns - left, 1, step});
    pack(element, to(top * tile_pitch), from(top * pitch + rotation * step),
         {rows - top, columns - rotation, pitch, step, tile_pitch});
    pack(element, to(top * tile_pitch + columns - rotation), from(top * pitch),
         {rows - top, rotation, pitch, step, tile_pitch});
}

inline void unpack(const element_routines& element, void* memory, const void* tile,
                   const rectangle& area) {
    // Transposing back is packing, with the tile as the source.
    if (area.pitch == 1 && area.rows > 1 && area.columns > 4)
        return pack(element, memory, tile,
                    {area.columns, area.rows, 1, area.tile_pitch, area.step});
    if (const index_t back = area.step < 0 ? (area.columns - 1) * element.size : 0;
        magnitude(area.step) == 1) // so is reversing
        return pack(element, static_cast<std::byte*>(memory) - back, advanced(tile, back),
                    {area.rows, area.columns, area.tile_pitch, area.step, area.pitch});
    element.copy_singly(memory, tile, {area.rows, area.pitch, area.tile_pitch},
                        {area.columns, area.step, 1});
}

/// Lays 2 to 4 columns side by side.
inline void interleave(const element_routines& element, std::byte* to, const column_list& from,
                       index_t rows, index_t columns) {
    const index_t top = element.interleave_shuffled != nullptr
                            ? element.interleave_shuffled(to, from, rows, columns)
                            : 0;
    for (index_t c = 0; c < columns; ++c)
        element.copy_singly(to + (top * columns + c) * element.size,
                            advanced(from[c], top * element.size), {1, 0, 0},
                            {rows - top, columns, 1});
}

inline const element_routines& routines_of(const operand& o) {
    return *static_cast<const element_routines*>(o.element);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
