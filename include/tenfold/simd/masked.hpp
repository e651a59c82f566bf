// Loads and stores of the elements that a word of 64 bits selects. The others are not touched.
#pragma once

#include <tenfold/simd/lanes.hpp>

#include <cstring>

namespace tenfold::detail::inline TENFOLD_ABI::simd {

/// For elements of one size: `load(from, bits)` and `store(to, bits, values)` of one register.
template <std::size_t Size> struct masked;

#if defined(TENFOLD_HAS_SIMD) && defined(__AVX512BW__)

#define TENFOLD_MASKED(width, mask)                                                                \
    template <> struct masked<width / 8> {                                                         \
        static TENFOLD_FUSED __m512i load(const void* from, std::uint64_t bits) {                  \
            return _mm512_maskz_loadu_epi##width(static_cast<mask>(bits), from);                   \
        }                                                                                          \
        static TENFOLD_FUSED void store(void* to, std::uint64_t bits, __m512i values) {            \
            _mm512_mask_storeu_epi##width(to, static_cast<mask>(bits), values);                    \
        }                                                                                          \
    };
TENFOLD_MASKED(8, __mmask64)
TENFOLD_MASKED(16, __mmask32)
TENFOLD_MASKED(32, __mmask16)
TENFOLD_MASKED(64, __mmask8)
#undef TENFOLD_MASKED

#elif defined(TENFOLD_HAS_SIMD) && defined(__AVX2__)

template <std::size_t Size>
    requires(Size == 4 || Size == 8)
struct masked<Size> {
    static TENFOLD_FUSED __m256i load(const void* from, std::uint64_t bits) {
        return _mm256_maskload_epi32(static_cast<const int*>(from), in_signs(bits));
    }
    static TENFOLD_FUSED void store(void* to, std::uint64_t bits, __m256i values) {
        _mm256_maskstore_epi32(static_cast<int*>(to), in_signs(bits), values);
    }

  private:
    static TENFOLD_FUSED __m256i in_signs(std::uint64_t bits) {
        return _mm256_sllv_epi32(_mm256_set1_epi32(static_cast<int>(bits)),
                                 Size == 4 ? _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24)
                                           : _mm256_setr_epi32(31, 31, 30, 30, 29, 29, 28, 28));
    }
};

#endif

template <class T>
concept has_masked_moves = arithmetic<T> && requires { masked<sizeof(T)>::load; };

/// Calls f with a pointer to a copy of each of 64 elements, and stores the selected ones. The
/// others count as 0.
template <has_masked_moves T, std::invocable<T*> F>
TENFOLD_FUSED void update_masked(T* first, std::uint64_t bits, F f) {
    using moves = masked<sizeof(T)>;
    constexpr int lanes = sizeof(moves::load(first, bits)) / sizeof(T);
    for (int k = 0; k < 64; k += lanes) {
        auto all = moves::load(first + k, bits >> k);
        array<T, lanes> copies;
        std::memcpy(static_cast<void*>(copies.begin()), &all, sizeof all);
        for (T& copy : copies) f(&copy);
        std::memcpy(&all, copies.begin(), sizeof all);
        moves::store(first + k, bits >> k, all);
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI::simd
