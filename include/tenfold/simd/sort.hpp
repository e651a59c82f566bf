// Sorts a few values in registers, and partitions many.
#pragma once

#include <tenfold/simd/lanes.hpp>

#include <algorithm>
#include <limits>

namespace tenfold::detail::inline TENFOLD_ABI::simd {

/// Takes each value in by minima and maxima, so that nothing branches on it.
template <std::totally_ordered T> void sort_by_insertion(const T* from, index_t count, T* to) {
    for (index_t k = 0; k < count; ++k) {
        T rest = from[k];
        for (index_t j = 0; j < k; ++j) {
            const T other = to[j];
            to[j] = std::min(rest, other);
            rest = std::max(rest, other);
        }
        to[k] = rest;
    }
}

#ifdef TENFOLD_HAS_SIMD

template <class T> inline constexpr int longest_network = 16 * register_lanes<T>;

/// Batcher's bitonic network. Neighbours are in one lane of different registers, so that most steps
/// take no shuffle.
template <class T, int N> class sorting_network {
  public:
    static TENFOLD_FUSED void sort(pack<T, N>& a) {
        sort_groups<N>(a);
        TENFOLD_UNROLL
        for (int size = 1; size < lanes; size *= 2) a = unzipped(a);
    }

  private:
    static constexpr int lanes = register_lanes<T>, registers = N / lanes;

    static constexpr int lane_of(int k) { return k % registers * lanes + k / registers; }

    /// Puts each element k in order with element `k ^ Partner`.
    template <int Partner> static TENFOLD_FUSED void order_pairs(pack<T, N>& a) {
        constexpr int half = lane_of(static_cast<int>(std::bit_floor(unsigned{Partner})));
        pack<T, N> other = exchange<lane_of(Partner)>(a);
        a = upper_halves<half>(extreme<true>(a, other), extreme<false>(a, other));
    }

    template <int Size> static TENFOLD_FUSED void sort_groups(pack<T, N>& a) {
        if constexpr (Size > 2) sort_groups<Size / 2>(a);
        order_pairs<Size - 1>(a);
        [&]<int... Step>(std::integer_sequence<int, Step...>) TENFOLD_FUSED_LAMBDA {
            (order_pairs<(Size >> (Step + 2))>(a), ...);
        }(std::make_integer_sequence<int, std::countr_zero(unsigned{Size}) - 1>{});
    }

    /// The even lanes, and then the odd ones.
    template <int... K> static TENFOLD_FUSED auto unzipped(const pack_of<T, N, K...>& a) {
        using result = pack<T, N>;
        TENFOLD_EACH(result, shuffle<half_lane<2 * K / registers>>(a.part[2 * K % registers],
                                                                   a.part[2 * K % registers + 1]));
    }
};

/// Sorts up to `longest_network` values, perhaps in place.
template <class T, int N = 2 * register_lanes<T>>
TENFOLD_FLAT void sort_few(const T* from, index_t count, T* to) {
    constexpr int lanes = register_lanes<T>, registers = N / lanes;
    using one = pack<T, lanes>;
    if constexpr (N < longest_network<T>)
        if (count > N) return sort_few<T, 2 * N>(from, count, to);
    if (registers == 2 && count < lanes) return sort_by_insertion(from, count, to);
    // The registers past the end step back to fit, and the lanes that they repeat are left out.
    const index_t last = count - lanes;
    pack<T, N> all;
    TENFOLD_UNROLL
    for (index_t k = 0; k < registers; ++k) {
        one next = one::load(from + least(k * lanes, last));
        if (2 * k >= registers)
            next = select(lane_numbers<T, lanes>() < static_cast<T>(k * lanes - last),
                          one(std::numeric_limits<T>::max()), next);
        all.part[k] = next.part[0];
    }
    sorting_network<T, N>::sort(all);
    T sorted[std::size_t{N}];
    all.store(sorted);
    TENFOLD_UNROLL
    for (index_t k = 0; k < registers; ++k)
        all.part[k].store_unaligned(to + least(k * lanes, last));
    one::load(sorted + last).store(to + last);
}

/// For each mask of so many lanes, the order of eight words that puts the lanes in it first.
template <int Lanes>
inline constexpr auto partitions = [] {
    array<array<std::uint8_t, 8>, 1 << Lanes> table{};
    for (int mask = 0; mask < 1 << Lanes; ++mask)
        for (int next = 0; const int wanted : {1, 0})
            for (int word = 0; word < 8; ++word)
                if ((mask >> (word * Lanes / 8) & 1) == wanted)
                    table[mask][next++] = static_cast<std::uint8_t>(word);
    return table;
}();

/// Writes those of the first `live` values that are below a limit from `low` on, and the others
/// before `high`, and moves both on. It spoils a register's worth of places at each.
template <std::signed_integral T>
TENFOLD_FUSED void split_register(batch<T> values, int live, T limit, T*& low, T*& high) {
    constexpr int lanes = register_lanes<T>;
    const std::uint64_t spare = (std::uint64_t{1} << lanes) - (std::uint64_t{1} << live),
                        is_first = (values < limit).mask() | spare;
#if XSIMD_WITH_AVX2
    // One register gets the low values, then the spare lanes, and then the others.
    if constexpr (lanes <= 8) {
        const __m128i order = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(
            partitions<least(lanes, 8)>[static_cast<index_t>(is_first)].begin()));
        if constexpr (register_bytes == 32)
            values = _mm256_permutevar8x32_epi32(values, _mm256_cvtepu8_epi32(order));
        else
            values = _mm512_maskz_permutexvar_epi64(0xff, _mm512_maskz_cvtepu8_epi64(0xff, order),
                                                    values);
    } else {
        // The form that clears lanes would wait for its old register on AMD's processors.
        const batch<T> rest =
            _mm512_mask_compress_epi32(values, static_cast<__mmask16>(~is_first), values);
        values = _mm512_mask_compress_epi32(shuffle<partner_lane<lanes - 1>>(rest, rest),
                                            static_cast<__mmask16>(is_first), values);
    }
    values.store_unaligned(low);
    values.store_unaligned(high - lanes);
#else
    array<T, lanes> each;
    values.store_unaligned(each.begin());
    for (int k = 0, below = 0; k < live; below += each[k++] < limit ? 1 : 0)
        low[below] = high[below - k - 1] = each[k];
#endif
    const int highs = lanes - std::popcount(is_first);
    low += live - highs;
    high -= highs;
}

/// Moves the values below a limit to the front, and returns how many they are. There are more in
/// all than a network takes. Setting both ends aside makes room to write, and the end with less
/// room is read next, several registers at a time since that choice is hard to predict.
template <std::signed_integral T> TENFOLD_FLAT index_t partition(T* first, index_t count, T limit) {
    constexpr int lanes = register_lanes<T>, block = longest_network<T> / 2;
    const index_t odd = count % block;
    T *low = first, *high = first + count, *left = low + block + odd, *right = high - block;
    array<T, 3 * block> ends;
    pack<T, block>::load(right).store(ends.begin());
    pack<T, 2 * block>::load(first).store(ends.begin() + block);
    while (left < right) {
        const bool takes_left = left - low <= high - right;
        auto next = pack<T, block>::load(takes_left ? left : right - block);
        left += takes_left ? block : 0, right -= takes_left ? 0 : block;
        TENFOLD_UNROLL
        for (int k = 0; k < block / lanes; ++k)
            split_register(next.part[k], lanes, limit, low, high);
    }
    const index_t whole = 2 * block + odd - odd % lanes;
    split_register(batch<T>::load_unaligned(&ends[whole]), static_cast<int>(odd % lanes), limit,
                   low, high);
    for (index_t k = 0; k < whole; k += lanes)
        split_register(batch<T>::load_unaligned(&ends[k]), lanes, limit, low, high);
    return low - first;
}

#else

template <class T> inline constexpr int longest_network = 8;
template <std::totally_ordered T> void sort_few(const T* from, index_t count, T* to) {
    sort_by_insertion(from, count, to);
}

template <std::signed_integral T> index_t partition(T* first, index_t count, T limit) {
    return std::partition(first, first + count, [=](T value) { return value < limit; }) - first;
}

#endif

} // namespace tenfold::detail::inline TENFOLD_ABI::simd
