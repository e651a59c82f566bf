// The pieces of the specialised loops: xsimd on aligned floats, with no code for tails.
#pragma once

#include "entry.hpp"

#include <xsimd/xsimd.hpp>

#include <atomic>
#include <concepts>
#include <functional>

namespace bench {

using batch = xsimd::batch<float>;
inline constexpr index_t lanes = batch::size;

inline batch load(const float* from) { return batch::load_aligned(from); }

template <int N> void unroll(auto f) {
    [&]<int... K>(std::integer_sequence<int, K...>) {
        (f(K), ...);
    }(std::make_integer_sequence<int, N>{});
}

template <auto Of> struct by_lane {
    static constexpr auto get(std::size_t lane, std::size_t) {
        return Of(static_cast<index_t>(lane));
    }
};
/// Lane k is that of `yes` if Which(k).
template <auto Which> batch blend(batch yes, batch no) {
    return select(xsimd::make_batch_bool_constant<float, by_lane<Which>>(), yes, no);
}
/// Lane k is lane From(k).
template <auto From> batch permute(batch x) {
    return swizzle(x, xsimd::make_batch_constant<std::uint32_t, by_lane<From>>());
}

/// Data in DRAM is prefetched, and written past the cache.
template <bool InDram> struct memory {
    static void put(float* to, batch value) {
        if constexpr (InDram) value.store(to, xsimd::stream_mode());
        else value.store_aligned(to);
    }
    static void prefetch([[maybe_unused]] const float* from) {
        if constexpr (InDram) __builtin_prefetch(from);
    }
    /// to[i] = f(i)
    static void fill(float* to, index_t count, std::invocable<index_t> auto f) {
#pragma GCC unroll 4
        for (index_t i = 0; i < count; i += lanes) put(to + i, f(i));
    }
};

[[gnu::flatten]] void with_memory(const job& j, auto f) {
    if (j.rows * j.columns < 1 << 22) return f(memory<false>{});
    f(memory<true>{});
    std::atomic_thread_fence(std::memory_order_seq_cst);
}

void fill(const job& j, index_t count, auto f) {
    with_memory(j, [&](auto mem) { mem.fill(j.y, count, f); });
}

/// Calls f(memory, row number, that row of `a`).
void each_row(const job& j, auto f) {
    with_memory(j, [&](auto mem) {
        for (index_t r = 0; r < j.rows; ++r) f(mem, r, j.a + r * j.columns);
    });
}

/// Folds `total = step(total, i)` over Count independent totals.
template <int Count, std::copyable T> T fold(index_t count, T first, auto step, auto merge) {
    T totals[std::size_t{Count}];
    unroll<Count>([&](int k) { totals[k] = first; });
    for (index_t i = 0; i < count; i += Count * lanes)
        unroll<Count>([&](int k) { totals[k] = step(totals[k], i + k * lanes); });
    unroll<Count - 1>([&](int k) {
        totals[Count - 2 - k] = merge(totals[Count - 2 - k], totals[Count - 1 - k]);
    });
    return totals[0];
}

float sum(index_t count, auto step) {
    return xsimd::reduce_add(fold<8>(count, batch(0), step, std::plus<>()));
}

/// Floats within blocks, and double across them.
float long_sum(index_t count, auto step) {
    double total = 0;
    for (index_t at = 0; at < count; at += 4096)
        total += sum(std::min<index_t>(count - at, 4096),
                     [&](batch s, index_t i) { return step(s, at + i); });
    return static_cast<float>(total);
}

inline float sum_of(const float* x, index_t count) {
    return sum(count, [=](batch s, index_t i) { return s + load(x + i); });
}

inline float max_of(const float* x, index_t count) {
    const auto larger = [](batch a, batch b) { return max(a, b); };
    return xsimd::reduce_max(
        fold<4>(count, load(x), [=](batch m, index_t i) { return max(m, load(x + i)); }, larger));
}

/// Two passes over a row in L1. The second fetches the next row.
std::pair<float, float> mean_and_variance(auto mem, const float* x, index_t count) {
    const float mean = sum_of(x, count) / static_cast<float>(count);
    const auto add_square = [=](batch s, index_t i) {
        mem.prefetch(x + count + i);
        return fma(load(x + i) - mean, load(x + i) - mean, s);
    };
    return {mean, sum(count, add_square) / static_cast<float>(count)};
}

/// exp for |x| < 87.
inline batch bounded_exp(batch x) {
    const batch rounder(12583039.f); // leaves the biased exponent in the low bits
    const batch shifted = fma(x, batch(1.44269504f), rounder), n = shifted - rounder;
    const batch r = fma(n, batch(2.12194440e-4f), fma(n, batch(-0.693359375f), x));
    batch series(8.28929059e-3f);
    for (const float term : {4.18978221e-2f, 0.166676521f, 0.499991506f, 0.999999701f, 1.f})
        series = fma(series, r, batch(term));
    return series * xsimd::bitwise_cast<float>(xsimd::bitwise_cast<std::int32_t>(shifted) << 23);
}

} // namespace bench
