// Rearranging elements in registers on their way into a tile. These depend on the element's size
// only: Bits stands for any type of its size, and its values are never computed with.
#pragma once

#include <tenfold/simd/lanes.hpp>

#ifdef TENFOLD_HAS_SIMD

namespace tenfold::detail::inline TENFOLD_ABI::simd {

// Shuffle patterns: where lane k comes from, in two registers laid end to end.
template <int Lanes> constexpr int alternate_lane(int k) { return k + k % 2 * Lanes; }
template <int Lanes> constexpr int even_lane(int k) { return 2 * k % Lanes + 2 * k / Lanes; }
template <int Lanes, int Row, int Register> constexpr int third_from(int k) {
    return (Register * Lanes + k) % 3 == Row ? Lanes + k : k;
}
template <int Lanes, int Row> constexpr int third_lane(int k) { return (3 * k + Row) % Lanes; }
template <int Lanes, int Row> constexpr int third_source(int k) {
    int source = 0;
    while (third_lane<Lanes, Row>(source) != k) ++source;
    return source;
}
template <int Lanes, int Count, int Part> constexpr int repeated_lane(int k) {
    return (Part * Lanes + k) / Count;
}
template <int Lanes, int Size> constexpr int upper_lane(int k) {
    return (k & Size) != 0 ? Lanes + k - Size : k;
}
template <int Lanes, int Size> constexpr int lower_lane(int k) {
    return (k & Size) != 0 ? Lanes + k : k + Size;
}

/// Floats have more shuffles than integers of their size.
template <std::size_t Size>
using bits_of_size = std::conditional_t<Size == 8, double,
                                        std::conditional_t<Size == 4, float, signed_of_size<Size>>>;

using byte_window = builtin<std::uint8_t, 16>::type;
inline constexpr bool can_pick_bytes = XSIMD_WITH_SSSE3 || XSIMD_WITH_NEON64;

/// Byte k is `from[picks[k]]`, or 0 where the pick is 255. It reads 16 bytes.
TENFOLD_FUSED byte_window pick_bytes(const std::byte* from, [[maybe_unused]] byte_window picks) {
    byte_window bytes;
    std::memcpy(&bytes, from, sizeof bytes);
#if XSIMD_WITH_SSSE3
    return reinterpret_cast<byte_window>(
        _mm_shuffle_epi8(reinterpret_cast<__m128i>(bytes), reinterpret_cast<__m128i>(picks)));
#elif XSIMD_WITH_NEON64
    return vqtbl1q_u8(bytes, picks);
#else
    __builtin_unreachable();
#endif
}

template <lane_type Bits, int Bytes = register_bytes> struct mover {
    static constexpr int lanes = Bytes / int{sizeof(Bits)};
    using reg = typename builtin<Bits, lanes>::type;

    // memcpy, because the elements need not be of type Bits.
    static TENFOLD_FUSED reg load(const void* from) {
        reg value;
        std::memcpy(&value, from, sizeof value);
        return value;
    }
    static TENFOLD_FUSED void store(void* to, reg value) { std::memcpy(to, &value, sizeof value); }

    /// Writes one element to a whole register's worth of places.
    static TENFOLD_FUSED reg repeat(const Bits* from) {
        Bits value;
        std::memcpy(&value, from, sizeof value);
        return to_builtin(batch<Bits>(value));
    }

    /// from[0], from[-1], ...
    static TENFOLD_FUSED reg load_reversed(const Bits* from) {
        reg value = load(from - (lanes - 1));
        return shuffle<partner_lane<lanes - 1>>(value, value);
    }

    /// from[0], from[2], ... At the end of a row it reads nothing past the last of them. That
    /// takes a misaligned load, which in 64 bytes always spans two cache lines.
    static TENFOLD_FUSED reg load_every_other(const Bits* from, bool ends_row) {
        if (Bytes == 64 && sizeof(Bits) >= 4 && !ends_row)
            return shuffle<half_lane<0>>(load(from), load(from + lanes));
        reg mixed = shuffle<alternate_lane<lanes>>(load(from), load(from + lanes - 1));
        return shuffle<even_lane<lanes>>(mixed, mixed);
    }

    /// Element Row of each of `lanes` groups of Count adjacent elements.
    template <int Count, int Row = 0> static TENFOLD_FUSED reg load_column(const Bits* from) {
        reg in[]{load(from), load(from + lanes), load(from + least(2, Count - 1) * lanes),
                 load(from + (Count - 1) * lanes)};
        return pick_row<Count, Row>(in);
    }

    /// Splits `lanes` groups of Count adjacent elements into Count registers, `pitch` apart.
    template <int Count>
    static TENFOLD_FUSED void deinterleave(Bits* to, index_t pitch, const Bits* from) {
        [&]<int... Row>(std::integer_sequence<int, Row...>) TENFOLD_FUSED_LAMBDA {
            reg rows[]{load_column<Count, Row>(from)...};
            (store(to + Row * pitch, rows[Row]), ...);
        }(std::make_integer_sequence<int, Count>{});
    }

    /// The reverse: joins a register from each of Count arrays into `lanes` groups.
    template <int Count>
    static TENFOLD_FUSED void interleave(Bits* to, const void* const* from, index_t at) {
        reg in[4];
        TENFOLD_UNROLL
        for (int k = 0; k < 4; ++k)
            in[k] = load(static_cast<const Bits*>(from[least(k, Count - 1)]) + at);
        [&]<int... Part>(std::integer_sequence<int, Part...>) TENFOLD_FUSED_LAMBDA {
            (store(to + Part * lanes, pick_part<Count, Part>(in)), ...);
        }(std::make_integer_sequence<int, Count>{});
    }

    /// Transposes a square of `lanes`, and stores the first `rows` rows of the result.
    static TENFOLD_FUSED void transpose(Bits* to, index_t to_pitch, const Bits* from,
                                        index_t from_pitch, index_t rows) {
        reg square[std::size_t{lanes}];
        TENFOLD_UNROLL
        for (int k = 0; k < lanes; ++k) square[k] = load(from + k * from_pitch);
        swap_blocks<lanes / 2>(square);
        TENFOLD_UNROLL
        for (int size = 1; size < group; size *= 2) zip(square);
        TENFOLD_UNROLL
        for (int k = 0; k < lanes; ++k)
            if (k < rows) store(to + k * to_pitch, square[k]);
    }

    /// Element Row of each group of Count, from that many registers.
    template <int Count, int Row> static TENFOLD_FUSED reg pick_row(const reg* in) {
        if constexpr (Count == 2) {
            return shuffle<half_lane<Row>>(in[0], in[1]);
        } else if constexpr (Count == 3) {
            // Three and the lane count are coprime, so the wanted elements are all in different
            // lanes: two blends collect them, and one permutation sorts them.
            reg mixed = shuffle<third_from<lanes, Row, 2>>(
                shuffle<third_from<lanes, Row, 1>>(in[0], in[1]), in[2]);
            return shuffle<third_lane<lanes, Row>>(mixed, mixed);
        } else {
            return shuffle<half_lane<Row / 2>>(shuffle<half_lane<Row % 2>>(in[0], in[1]),
                                               shuffle<half_lane<Row % 2>>(in[2], in[3]));
        }
    }

    /// The reverse: register Part of the groups.
    template <int Count, int Part> static TENFOLD_FUSED reg pick_part(const reg* in) {
        if constexpr (Count == 2) {
            return shuffle<zipped_lane<lanes, lanes, Part>>(in[0], in[1]);
        } else if constexpr (Count == 3) {
            reg first = shuffle<third_source<lanes, 0>>(in[0], in[0]),
                second = shuffle<third_source<lanes, 1>>(in[1], in[1]),
                third = shuffle<third_source<lanes, 2>>(in[2], in[2]);
            return shuffle<third_from<lanes, 2, Part>>(
                shuffle<third_from<lanes, 1, Part>>(first, second), third);
        } else {
            return shuffle<zipped_lane<lanes, lanes, Part % 2>>(
                shuffle<zipped_lane<lanes, lanes, Part / 2>>(in[0], in[2]),
                shuffle<zipped_lane<lanes, lanes, Part / 2>>(in[1], in[3]));
        }
    }

  private:
    /// Shuffles within 16 bytes are the cheap ones.
    static constexpr int group = 16 / sizeof(Bits);

    template <auto Pick> static TENFOLD_FUSED reg shuffle(reg a, reg b) {
        return shuffled<Pick>(a, b, std::make_integer_sequence<int, lanes>{});
    }

    /// Swaps the off-diagonal blocks of each size in turn, down to the groups.
    template <int Size> static TENFOLD_FUSED void swap_blocks([[maybe_unused]] reg* square) {
        if constexpr (Size >= group) {
            TENFOLD_UNROLL
            for (int k = 0; k < lanes; ++k) {
                if ((k & Size) != 0) continue;
                reg upper = square[k], lower = square[k + Size];
                square[k] = shuffle<upper_lane<lanes, Size>>(upper, lower);
                square[k + Size] = shuffle<lower_lane<lanes, Size>>(upper, lower);
            }
            swap_blocks<Size / 2>(square);
        }
    }

    /// Interleaves the halves of each group of rows. Doing so log2(group) times transposes it.
    static TENFOLD_FUSED void zip(reg* square) {
        reg before[std::size_t{lanes}];
        TENFOLD_UNROLL
        for (int k = 0; k < lanes; ++k) before[k] = square[k];
        TENFOLD_UNROLL
        for (int k = 0; k < lanes; k += 2) {
            const int row = k / group * group + k % group / 2;
            square[k] = shuffle<zipped_lane<lanes, group, 0>>(before[row], before[row + group / 2]);
            square[k + 1] =
                shuffle<zipped_lane<lanes, group, 1>>(before[row], before[row + group / 2]);
        }
    }
};

/// Column K of N rows of Count elements.
template <int Count, int K, class T, int N, int... R>
TENFOLD_FUSED void load_column(pack_of<T, N, R...>& to, const T* from) {
    using bits = bits_of_size<sizeof(T)>;
    ((to.part[R] =
          xsimd::bitwise_cast<T>(from_builtin<bits>(mover<bits>::template load_column<Count, K>(
              reinterpret_cast<const bits*>(from) + R * Count * register_lanes<T>)))),
     ...);
}

/// from[0], from[2], ... It reads nothing past the last of them.
template <class T, int N, int... K>
TENFOLD_FUSED void load_every_other(pack_of<T, N, K...>& to, const T* from) {
    using bits = bits_of_size<sizeof(T)>;
    ((to.part[K] = xsimd::bitwise_cast<T>(from_builtin<bits>(mover<bits>::load_every_other(
          reinterpret_cast<const bits*>(from) + 2 * K * register_lanes<T>, true)))),
     ...);
}

/// Part K of what has each lane Count times in a row.
template <int Count, int K, class T, int N, int... R>
TENFOLD_FUSED pack<T, N> repeat_lanes(const pack_of<T, N, R...>& a) {
    constexpr int first = K * int{sizeof...(R)};
    pack<T, N> each;
    ((each.part[R] = shuffle<repeated_lane<register_lanes<T>, Count, (first + R) % Count>>(
          a.part[(first + R) / Count], a.part[(first + R) / Count])),
     ...);
    return each;
}

} // namespace tenfold::detail::inline TENFOLD_ABI::simd

#else
namespace tenfold::detail::inline TENFOLD_ABI::simd {
// These only let a kernel name the functions.
template <int Count, int K> void load_column() = delete;
template <int> void load_every_other() = delete;
template <int Count, int K> void repeat_lanes() = delete;
} // namespace tenfold::detail::inline TENFOLD_ABI::simd
#endif
