// Hints to the memory system.
#pragma once

#include <tenfold/simd/pack.hpp>

#include <cstdint>

namespace tenfold::detail::inline TENFOLD_ABI::simd {

inline constexpr int cache_line = 64;

/// The address is an integer because it may lie outside any object.
template <int Bytes> TENFOLD_INLINE void prefetch(std::uintptr_t address) {
    TENFOLD_UNROLL
    for (std::uintptr_t k = 0; k < Bytes; k += cache_line)
        __builtin_prefetch(
            reinterpret_cast<const void*>(address + k)); // NOLINT(performance-no-int-to-ptr)
}

#if defined(TENFOLD_HAS_SIMD) && defined(__SSE2__)

inline constexpr bool has_streaming_stores = true;

/// Stores to aligned memory without first reading its cache lines. xsimd 13 has no such store.
template <class T, int N> TENFOLD_INLINE void store_streaming(T* to, const pack<T, N>& value) {
    auto bits = bits_as<signed_of_size<sizeof(T)>>(value);
    TENFOLD_UNROLL
    for (int k = 0; k < pack<T, N>::registers; ++k) {
        auto* const place =
            reinterpret_cast<decltype(bits.part[k].data)*>(to + k * register_lanes<T>);
        if constexpr (register_bytes == 64) _mm512_stream_si512(place, bits.part[k]);
        else if constexpr (register_bytes == 32) _mm256_stream_si256(place, bits.part[k]);
        else _mm_stream_si128(place, bits.part[k]);
    }
}

/// Orders earlier streaming stores before whatever follows, as ordinary stores are.
inline void finish_streaming() { _mm_sfence(); }

#else

inline constexpr bool has_streaming_stores = false;
template <class T, class P> void store_streaming(T* to, const P& value) = delete;
inline void finish_streaming() {}

#endif

} // namespace tenfold::detail::inline TENFOLD_ABI::simd
