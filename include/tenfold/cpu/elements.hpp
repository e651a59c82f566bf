// What the run time needs to know of an element type: how to keep it, and how to copy it.
#pragma once

#include <tenfold/plan/graph.hpp>

#include <bit>
#include <memory>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// A rectangle of elements: in memory at `pitch` between rows and `step` along them, in the tile at
/// `tile_pitch` and 1.
struct rectangle {
    index_t rows, columns;
    index_t pitch, step;
    index_t tile_pitch;
    index_t rotation = 0; ///< the column in memory that a row of the tile begins with
};

/// Where the part of a rectangle begins that is still to be packed.
struct corner {
    index_t top = 0, left = 0;
};

/// The starts of up to 4 contiguous columns.
using column_list = array<const void*, 4>;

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

/// One loop of a copy: its length, and how far each step goes on both sides.
struct copy_loop {
    index_t count, to, from;
};

/// The longer loop goes inside, where the other would take longer to start than to run.
template <class T> void copy_singly(void* to, const void* from, copy_loop outer, copy_loop inner) {
    if (inner.count < least(outer.count, 8)) std::swap(outer, inner);
    for (index_t r = 0; r < outer.count; ++r) {
        T* const row = static_cast<T*>(to) + r * outer.to;
        const T* const source = static_cast<const T*>(from) + r * outer.from;
        TENFOLD_UNROLL_TWICE
        for (index_t c = 0; c < inner.count; ++c)
            copy_one(row + c * inner.to, source + c * inner.from);
    }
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

/// Packs as much of a rectangle as shuffles can. It is defined for 1, 2, 4 and 8 bytes.
template <std::size_t Size>
TENFOLD_ONCE corner pack_shuffled(void* tile, const void* memory, const rectangle& area);

/// The same for 2 to 4 columns that end up side by side. Returns the number of rows done.
template <std::size_t Size>
TENFOLD_ONCE index_t interleave_shuffled(void* to, const column_list& from, index_t rows,
                                         index_t columns);

struct element_routines : element_info {
    bool is_raw; ///< copying its bytes copies it
    void (*copy_singly)(void* to, const void* from, copy_loop outer, copy_loop inner);
    void (*gather)(void* tile, const void* memory, const scattered_run& run);

    // Null unless registers can shuffle it.
    corner (*pack_shuffled)(void* tile, const void* memory, const rectangle& area) = nullptr;
    index_t (*interleave_shuffled)(void* to, const column_list& from, index_t rows,
                                   index_t columns) = nullptr;
};

template <class T>
inline constexpr element_routines routines = [] {
    element_routines result{lifetime_of<T>(), std::is_trivially_copyable_v<T>, copy_singly<T>,
                            gather<T>};
#ifdef TENFOLD_HAS_SIMD
    if constexpr (std::is_trivially_copyable_v<T> && sizeof(T) <= 8 &&
                  std::has_single_bit(sizeof(T))) {
        result.pack_shuffled = pack_shuffled<sizeof(T)>;
        result.interleave_shuffled = interleave_shuffled<sizeof(T)>;
    }
#endif
    return result;
}();

/// Copies a rectangle from memory into a tile, and writes nothing else.
TENFOLD_ONCE void pack(const element_routines& element, void* tile, const void* memory,
                       const rectangle& area);
/// And back.
TENFOLD_ONCE void unpack(const element_routines& element, void* memory, const void* tile,
                         const rectangle& area);

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
