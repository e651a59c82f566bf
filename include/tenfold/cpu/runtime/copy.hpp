// Copies between strided memory and the contiguous tiles that kernels work on.
#pragma once

#include <tenfold/cpu/runtime/shuffles.hpp>

#include <memory>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Trivially copyable types of one size share their routines, as one of these.
template <std::size_t Size> struct raw_bytes {
    unsigned char bytes[Size];
};
template <class T>
using movable_t = std::conditional_t<std::is_trivially_copyable_v<T>, raw_bytes<sizeof(T)>, T>;

template <class T> TENFOLD_INLINE void copy_one(T* to, const T* from) {
    if constexpr (std::is_trivially_copyable_v<T>) std::memcpy(to, from, sizeof(T));
    else *to = *from;
}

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

/// One loop of a copy: its length, and how far each step goes on both sides.
struct copy_loop {
    index_t count, to, from;
};

/// The longer loop goes inside, where the other would take longer to start than to run.
template <class T>
[[gnu::noinline]] void copy_singly(T* to, const T* from, copy_loop outer, copy_loop inner) {
    if (inner.count < least(outer.count, 8)) std::swap(outer, inner);
    for (index_t r = 0; r < outer.count; ++r) {
        T* const row = to + r * outer.to;
        const T* const source = from + r * outer.from;
        TENFOLD_UNROLL_TWICE
        for (index_t c = 0; c < inner.count; ++c)
            copy_one(row + c * inner.to, source + c * inner.from);
    }
}

template <class T>
inline constexpr bool is_shuffled =
    std::is_trivially_copyable_v<T> && sizeof(T) <= 8 && std::has_single_bit(sizeof(T));

template <class T> void pack(void* tile, const void* memory, const rectangle& area) {
    T* const to = static_cast<T*>(tile);
    const T* const from = static_cast<const T*>(memory);
    const auto [rows, columns, pitch, step, tile_pitch, rotation] = area;
    if (pitch == 0 && rows > 1) { // one row over and over: each copy doubles what is there
        pack<T>(to, from, {1, columns, 0, step, tile_pitch, rotation});
        for (index_t done = 1; done < rows; done *= 2)
            std::copy_n(to, least(done, rows - done) * tile_pitch, to + done * tile_pitch);
        return;
    }
    corner rest;
#ifdef TENFOLD_HAS_SIMD
    if constexpr (is_shuffled<T>) {
        using bits = simd::bits_of_size<sizeof(T)>;
        rest = pack_with_shuffles(static_cast<bits*>(tile), static_cast<const bits*>(memory), area);
        if (rest.top + rest.left == 0) rest = pack_with_patterns(to, from, area, sizeof(T));
    }
#endif
    const auto [top, left] = rest;
    if (top == rows || left == columns) return;
    if (rotation == 0)
        return copy_singly(to + top * tile_pitch + left, from + top * pitch + left * step,
                           {rows - top, tile_pitch, pitch}, {columns - left, 1, step});
    pack<T>(to + top * tile_pitch, from + top * pitch + rotation * step,
            {rows - top, columns - rotation, pitch, step, tile_pitch});
    pack<T>(to + top * tile_pitch + columns - rotation, from + top * pitch,
            {rows - top, rotation, pitch, step, tile_pitch});
}

template <class T> void unpack(void* memory, const void* tile, const rectangle& area) {
    // Transposing back is packing, with the tile as the source.
    if (area.pitch == 1 && area.rows > 1 && area.columns > 4)
        return pack<T>(memory, tile, {area.columns, area.rows, 1, area.tile_pitch, area.step});
    if (const index_t back = area.step < 0 ? area.columns - 1 : 0;
        magnitude(area.step) == 1) // so is reversing
        return pack<T>(static_cast<T*>(memory) - back, static_cast<const T*>(tile) + back,
                       {area.rows, area.columns, area.tile_pitch, area.step, area.pitch});
    copy_singly(static_cast<T*>(memory), static_cast<const T*>(tile),
                {area.rows, area.pitch, area.tile_pitch}, {area.columns, area.step, 1});
}

/// The same for contiguous rows of a trivial type, past the cache.
inline void unpack_streaming(std::byte* memory, const std::byte* tile, const rectangle& area,
                             index_t size) {
    for (index_t r = 0; r < area.rows; ++r)
        simd::copy_streaming(memory + r * area.pitch * size, tile + r * area.tile_pitch * size,
                             area.columns * size);
}

/// Lays 2 to 4 columns side by side.
template <class T>
void interleave(void* to, const column_list& from, index_t rows, index_t columns) {
    index_t top = 0;
#ifdef TENFOLD_HAS_SIMD
    if constexpr (is_shuffled<T>)
        top =
            pack_interleaved(static_cast<simd::bits_of_size<sizeof(T)>*>(to), from, rows, columns);
#endif
    for (index_t c = 0; c < columns; ++c)
        copy_singly(static_cast<T*>(to) + top * columns + c, static_cast<const T*>(from[c]) + top,
                    {1, 0, 0}, {rows - top, columns, 1});
}

/// Element k of a run is at k * step + indices[k * index_step] * scale, and goes to k * tile_step.
struct scattered_run {
    index_t count, step;
    const index_t* indices;
    index_t index_step, scale, tile_step = 1;
};

template <class T> void gather(void* tile, const void* memory, const scattered_run& run) {
    const auto [count, step, indices, index_step, scale, tile_step] = run;
    T* const to = static_cast<T*>(tile);
    const T* const from = static_cast<const T*>(memory);
    index_t k = 0;
    // Where the indices are the positions, an element takes three instructions.
    for (; step == 0 && index_step == 1 && scale == 1 && tile_step == 1 && k + 8 <= count; k += 8) {
        TENFOLD_UNROLL
        for (index_t j = 0; j < 8; ++j) copy_one(to + k + j, from + indices[k + j]);
    }
    for (; k < count; ++k)
        copy_one(to + k * tile_step, from + (k * step + indices[k * index_step] * scale));
}

/// How scratch holds a T.
template <class T> constexpr element_info lifetime_of() {
    if constexpr (std::is_trivially_destructible_v<T> &&
                  (std::is_trivially_copyable_v<T> || std::is_trivially_default_constructible_v<T>))
        return {sizeof(T), nullptr, nullptr};
    else
        return {sizeof(T),
                [](void* first, index_t count) {
                    std::uninitialized_value_construct_n(static_cast<T*>(first), count);
                },
                [](void* first, index_t count) { std::destroy_n(static_cast<T*>(first), count); }};
}
template <class T> inline constexpr element_info lifetime = lifetime_of<T>();

struct element_routines : element_info {
    void (*pack)(void* tile, const void* memory, const rectangle& area);
    void (*unpack)(void* memory, const void* tile, const rectangle& area);
    void (*gather)(void* tile, const void* memory, const scattered_run& run);
    bool is_raw; ///< copying its bytes copies it
};
template <class T>
inline constexpr element_routines routines{lifetime_of<T>(), pack<T>, unpack<T>, gather<T>,
                                           std::is_trivially_copyable_v<T>};

inline const element_routines& routines_of(const operand& o) {
    return *static_cast<const element_routines*>(o.element);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
