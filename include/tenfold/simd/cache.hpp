// Hints to the memory system.
#pragma once

#include <tenfold/core/aggregates.hpp>
#include <tenfold/simd/float16_pack.hpp>

#include <cstdint>

namespace tenfold::detail::inline TENFOLD_ABI::simd {

inline constexpr int cache_line = 64;
/// The hardware does not prefetch across pages.
inline constexpr index_t page_bytes = 4096;

/// The address is an integer because it may lie outside any object.
TENFOLD_FUSED void prefetch(index_t address, index_t bytes) {
    index_t k = 0;
    do __builtin_prefetch(reinterpret_cast<const void*>(address + k)); // NOLINT(*-no-int-to-ptr)
    while ((k += cache_line) < bytes);
}

/// Whether streaming stores are slower than ordinary ones to prefetched lines, as on servers with a
/// Skylake core. It is a variable so that tests can take both ways.
inline bool& streams_slowly() {
#ifdef __x86_64__
    static bool is_slow = __builtin_cpu_is("skylake-avx512") || __builtin_cpu_is("cascadelake") ||
                          __builtin_cpu_is("cooperlake");
#else
    static bool is_slow = false;
#endif
    return is_slow;
}

#if defined(TENFOLD_HAS_SIMD) && defined(__SSE2__)

inline constexpr bool has_streaming_stores = true;

TENFOLD_FUSED bool is_register_aligned(const void* place) {
    return address_of(place) % register_bytes == 0;
}

/// Stores to aligned memory without first reading its cache lines. xsimd 13 has no such store.
template <class T, int N, int... K>
TENFOLD_FUSED void store_streaming(T* to, const pack_of<T, N, K...>& value) {
    constexpr auto put = [](T* place, auto bits) TENFOLD_FUSED_LAMBDA {
        auto* const typed = reinterpret_cast<decltype(bits.data)*>(place);
        if constexpr (register_bytes == 64) _mm512_stream_si512(typed, bits);
        else if constexpr (register_bytes == 32) _mm256_stream_si256(typed, bits);
        else _mm_stream_si128(typed, bits);
    };
    (put(to + K * register_lanes<T>, xsimd::bitwise_cast<signed_of_size<sizeof(T)>>(value.part[K])),
     ...);
}

template <float16 T, int N>
TENFOLD_FUSED void store_streaming(T* to, const float16_pack<T, N>& value) {
    store_streaming(reinterpret_cast<std::uint16_t*>(to), value.bits());
}

/// Orders earlier streaming stores before whatever follows, as ordinary stores are.
inline void finish_streaming() { _mm_sfence(); }

#else

inline constexpr bool has_streaming_stores = false;
template <class T> bool is_register_aligned(const T* place) = delete;
template <class T, class P> void store_streaming(T* to, const P& value) = delete;
inline void finish_streaming() {}

#endif

} // namespace tenfold::detail::inline TENFOLD_ABI::simd
