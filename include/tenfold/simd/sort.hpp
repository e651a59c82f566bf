// Sorts a few values in registers. They are doubles, as every processor has their minimum in lanes.
#pragma once

#include <tenfold/simd/lanes.hpp>

#include <algorithm>
#include <limits>

namespace tenfold::detail::inline TENFOLD_ABI::simd {

/// Takes each value in by minima and maxima, so that nothing branches on it.
inline void sort_by_insertion(const double* from, index_t count, double* to) {
    for (index_t k = 0; k < count; ++k) {
        double rest = from[k];
        for (index_t j = 0; j < k; ++j) {
            const double other = to[j];
            to[j] = std::min(rest, other);
            rest = std::max(rest, other);
        }
        to[k] = rest;
    }
}

#ifdef TENFOLD_HAS_SIMD

inline constexpr int longest_network = 16 * register_lanes<double>;

/// Batcher's bitonic network. Neighbours are in one lane of different registers, so that most steps
/// take no shuffle.
template <int N> class sorting_network {
  public:
    static TENFOLD_FUSED void sort(pack<double, N>& a) {
        sort_groups<N>(a);
        TENFOLD_UNROLL
        for (int size = 1; size < lanes; size *= 2) a = unzipped(a);
    }

  private:
    static constexpr int lanes = register_lanes<double>, registers = N / lanes;

    static constexpr int lane_of(int k) { return k % registers * lanes + k / registers; }

    /// Puts each element k in order with element `k ^ Partner`.
    template <int Partner> static TENFOLD_FUSED void order_pairs(pack<double, N>& a) {
        constexpr int half = lane_of(static_cast<int>(std::bit_floor(unsigned{Partner})));
        pack<double, N> other = exchange<lane_of(Partner)>(a);
        a = upper_halves<half>(extreme<true>(a, other), extreme<false>(a, other));
    }

    template <int Size> static TENFOLD_FUSED void sort_groups(pack<double, N>& a) {
        if constexpr (Size > 2) sort_groups<Size / 2>(a);
        order_pairs<Size - 1>(a);
        [&]<int... Step>(std::integer_sequence<int, Step...>) TENFOLD_FUSED_LAMBDA {
            (order_pairs<(Size >> (Step + 2))>(a), ...);
        }(std::make_integer_sequence<int, std::countr_zero(unsigned{Size}) - 1>{});
    }

    /// The even lanes, and then the odd ones.
    template <int... K> static TENFOLD_FUSED auto unzipped(const pack_of<double, N, K...>& a) {
        using result = pack<double, N>;
        TENFOLD_EACH(result, shuffle<half_lane<2 * K / registers>>(a.part[2 * K % registers],
                                                                   a.part[2 * K % registers + 1]));
    }
};

/// Sorts up to `longest_network` values, perhaps in place.
template <int N = 2 * register_lanes<double>>
TENFOLD_FLAT void sort_few(const double* from, index_t count, double* to) {
    constexpr int lanes = register_lanes<double>, registers = N / lanes;
    using one = pack<double, lanes>;
    if constexpr (N < longest_network)
        if (count > N) return sort_few<2 * N>(from, count, to);
    if (registers == 2 && count < lanes) return sort_by_insertion(from, count, to);
    // The registers past the end step back to fit, and the lanes that they repeat are left out.
    const index_t last = count - lanes;
    pack<double, N> all;
    TENFOLD_UNROLL
    for (index_t k = 0; k < registers; ++k) {
        one next = one::load(from + least(k * lanes, last));
        if (2 * k >= registers)
            next = select(lane_numbers<double, lanes>() < static_cast<double>(k * lanes - last),
                          one(std::numeric_limits<double>::max()), next);
        all.part[k] = next.part[0];
    }
    sorting_network<N>::sort(all);
    double sorted[std::size_t{N}];
    all.store(sorted);
    TENFOLD_UNROLL
    for (index_t k = 0; k < registers; ++k)
        all.part[k].store_unaligned(to + least(k * lanes, last));
    one::load(sorted + last).store(to + last);
}

#else

inline constexpr int longest_network = 8;
inline void sort_few(const double* from, index_t count, double* to) {
    sort_by_insertion(from, count, to);
}

#endif

} // namespace tenfold::detail::inline TENFOLD_ABI::simd
