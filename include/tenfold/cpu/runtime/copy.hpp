// Copies between strided memory and the contiguous tiles that kernels work on.
#pragma once

#include <tenfold/plan/graph.hpp>
#include <tenfold/simd/simd.hpp>

#include <algorithm>
#include <cstring>
#include <memory>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// A rectangle of elements: in memory at `pitch` between rows and `step` along them, in the tile at
/// `tile_pitch` and 1.
struct rectangle {
    index_t rows, columns;
    index_t pitch, step;
    index_t tile_pitch;
};

/// Packing may write this many elements past the end of a tile.
inline constexpr index_t pack_overrun = 16;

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

#ifdef TENFOLD_HAS_SIMD

/// Packs a rectangle whose columns are contiguous. Returns the number of columns done.
template <std::floating_point Bits>
index_t pack_transposed(Bits* to, const Bits* from, const rectangle& area) {
    using mover = simd::mover<Bits>;
    constexpr index_t lanes = mover::lanes;
    const index_t rows = area.rows, columns = area.columns, step = area.step,
                  tile_pitch = area.tile_pitch;
    index_t c = 0;
    const auto deinterleave = [&]<int Count>() {
        for (; c + lanes <= columns; c += lanes)
            mover::template deinterleave<Count>(to + c, tile_pitch, from + c * Count);
    };
    if (rows == step && rows == 2) {
        deinterleave.template operator()<2>();
    } else if (rows == step && rows == 3) {
        deinterleave.template operator()<3>();
    } else if (rows == step && rows == 4) {
        deinterleave.template operator()<4>();
    } else if (rows >= lanes && columns >= lanes) {
        // The last squares step back to fit, and so repeat some of the work.
        for (; c < columns; c += lanes) {
            const index_t left = least(c, columns - lanes);
            // Columns that are far apart are beyond the hardware's prefetcher.
            for (index_t k = 0; magnitude(step) >= 512 && k < lanes; ++k)
                simd::prefetch(address_of(from) +
                                   (left + 2 * lanes + k) * step * index_t{sizeof(Bits)},
                               rows * index_t{sizeof(Bits)});
            for (index_t r = 0; r < rows; r += lanes) {
                const index_t top = least(r, rows - lanes);
                mover::transpose(to + top * tile_pitch + left, tile_pitch, from + left * step + top,
                                 step, lanes);
            }
        }
    } else if (rows < lanes && step >= rows) {
        // A short column is loaded with what follows it, so the last few are left to the caller.
        for (const index_t safe = columns - divide_up(lanes, step); c + lanes <= safe; c += lanes)
            mover::transpose(to + c, tile_pitch, from + c * step, step, rows);
    }
    return least(c, columns);
}

/// Packs rows of one value each. What overruns a row is overwritten by the next.
template <std::floating_point Bits>
index_t pack_repeated(Bits* to, const Bits* from, rectangle area) {
    using mover = simd::mover<Bits>;
    const index_t last = most(area.columns - mover::lanes, 0);
    const auto fill = [&](auto middle) {
        for (index_t r = 0; r < area.rows; ++r, to += area.tile_pitch) {
            auto value = mover::repeat(from + r * area.pitch);
            mover::store(to, value);
            middle(value);
            mover::store(to + last, value);
        }
    };
    if (last <= mover::lanes) fill([](auto) {});
    else
        fill([&](auto value) {
            for (index_t c = mover::lanes; c < last; c += mover::lanes) mover::store(to + c, value);
        });
    return area.columns;
}

/// Packs rows that are contiguous, reversed or of every other element, and fill a register.
template <int Bytes, std::floating_point Bits>
index_t pack_rows(Bits* to, const Bits* from, const rectangle& area) {
    using mover = simd::mover<Bits, Bytes>;
    const auto each_register =
        [=, rows = area.rows, pitch = area.pitch, tile_pitch = area.tile_pitch,
         last = area.columns - mover::lanes](auto load) TENFOLD_ALWAYS_INLINE {
            for (index_t r = 0; r < rows; ++r) {
                for (index_t c = 0; c < last; c += mover::lanes)
                    mover::store(to + r * tile_pitch + c, load(from + r * pitch, c));
                mover::store(to + r * tile_pitch + last,
                             load(from + r * pitch, last)); // steps back to fit
            }
            return last + mover::lanes;
        };
    if (area.step == 1)
        return each_register([](const Bits* row, index_t c) { return mover::load(row + c); });
    if (area.step == 2)
        return each_register(
            [](const Bits* row, index_t c) { return mover::load_every_other(row + 2 * c); });
    if (area.step == -1)
        return each_register(
            [](const Bits* row, index_t c) { return mover::load_reversed(row - c); });
    return 0;
}

/// Packs what shuffles can. Returns the number of columns done.
template <std::floating_point Bits>
index_t pack_with_shuffles(Bits* to, const Bits* from, const rectangle& area) {
    const index_t bytes = area.columns * index_t{sizeof(Bits)};
    if (area.step == 0) return pack_repeated(to, from, area);
    if (bytes < simd::register_bytes) return bytes < 16 ? 0 : pack_rows<16>(to, from, area);
    if (area.step != 1 && area.pitch == 1 && area.rows > 1) return pack_transposed(to, from, area);
    return pack_rows<simd::register_bytes>(to, from, area);
}

#endif

template <class T> void pack(void* tile, const void* memory, const rectangle& area) {
    if (area.pitch == 0 &&
        area.rows > 1) { // one row over and over: each copy doubles what is there
        pack<T>(tile, memory, {1, area.columns, 0, area.step, area.tile_pitch});
        T* const first = static_cast<T*>(tile);
        for (index_t rows = 1; rows < area.rows; rows *= 2)
            std::copy_n(first, least(rows, area.rows - rows) * area.tile_pitch,
                        first + rows * area.tile_pitch);
        return;
    }
    index_t done = 0;
#ifdef TENFOLD_HAS_SIMD
    if constexpr (std::is_trivially_copyable_v<T> && (sizeof(T) == 4 || sizeof(T) == 8)) {
        using bits = std::conditional_t<sizeof(T) == 4, float, double>;
        done = pack_with_shuffles(static_cast<bits*>(tile), static_cast<const bits*>(memory), area);
    }
#endif
    const auto [rows, columns, pitch, step, tile_pitch] = area;
    for (index_t r = 0; r < rows && done < columns; ++r) {
        T* const to = static_cast<T*>(tile) + r * tile_pitch;
        const T* const from = static_cast<const T*>(memory) + r * pitch;
        for (index_t c = done; c < columns; ++c) copy_one(to + c, from + c * step);
    }
}

template <class T> void unpack(void* memory, const void* tile, const rectangle& area) {
    const auto [rows, columns, pitch, step, tile_pitch] = area;
    // Transposing back is packing, with the tile as the source.
    if (pitch == 1 && rows > 1 && columns > 4)
        return pack<T>(memory, tile, {columns, rows, 1, tile_pitch, step});
    for (index_t r = 0; r < rows; ++r) {
        T* const to = static_cast<T*>(memory) + r * pitch;
        const T* const from = static_cast<const T*>(tile) + r * tile_pitch;
        for (index_t c = 0; c < columns; ++c) copy_one(to + c * step, from + c);
    }
}

/// The same for contiguous rows of a trivial type, past the cache.
inline void unpack_streaming(std::byte* memory, const std::byte* tile, const rectangle& area,
                             index_t size) {
    for (index_t r = 0; r < area.rows; ++r)
        simd::copy_streaming(memory + r * area.pitch * size, tile + r * area.tile_pitch * size,
                             area.columns * size);
}

/// The elements at k * step + indices[k * index_step] * scale.
struct scattered_run {
    index_t count, step;
    const index_t* indices;
    index_t index_step, scale;
};

template <class T> void gather(void* tile, const void* memory, const scattered_run& run) {
    const auto [count, step, indices, index_step, scale] = run;
    for (index_t k = 0; k < count; ++k)
        copy_one(static_cast<T*>(tile) + k,
                 static_cast<const T*>(memory) + (k * step + indices[k * index_step] * scale));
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
};
template <class T>
inline constexpr element_routines routines{lifetime_of<T>(), pack<T>, unpack<T>, gather<T>};

inline const element_routines& routines_of(const operand& o) {
    return *static_cast<const element_routines*>(o.element);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
