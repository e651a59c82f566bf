// What a matrix product needs of registers.
#pragma once

#include <tenfold/simd/lanes.hpp>
#include <tenfold/simd/width.hpp>

#ifdef TENFOLD_HAS_SIMD

namespace tenfold::detail::inline TENFOLD_ABI::simd {

/// The vector registers that the processor has.
inline constexpr int register_count = XSIMD_WITH_SSE2 && register_bytes < 64 ? 16 : 32;

template <class T> using one_register = pack<T, register_lanes<T>>;
template <class T> using register_width = width<register_lanes<T>, signed_of_size<sizeof(T)>>;

/// A register of T from as many elements of another type, which need not fill one.
template <lane_type T, lane_type From> TENFOLD_FUSED one_register<T> load_as(const From* from) {
    constexpr int lanes = register_lanes<T>;
    if constexpr (sizeof(From) >= sizeof(T)) {
        return cast_in_steps<T>(pack<From, lanes>::load(from));
#if XSIMD_WITH_AVX2 // g++ 12 takes several instructions for each of these
    } else if constexpr (sizeof(T) == 4) {
        constexpr bool is_byte = sizeof(From) == 1, is_signed = std::is_signed_v<From>;
        const auto* const bits = reinterpret_cast<const __m128i*>(from);
        one_register<std::int32_t> wide;
#if XSIMD_WITH_AVX512BW
        const auto* const more_bits = reinterpret_cast<const __m256i*>(from);
        if constexpr (is_byte && is_signed)
            wide.part[0] = _mm512_cvtepi8_epi32(_mm_loadu_si128(bits));
        else if constexpr (is_byte) wide.part[0] = _mm512_cvtepu8_epi32(_mm_loadu_si128(bits));
        else if constexpr (is_signed)
            wide.part[0] = _mm512_cvtepi16_epi32(_mm256_loadu_si256(more_bits));
        else wide.part[0] = _mm512_cvtepu16_epi32(_mm256_loadu_si256(more_bits));
#else
        if constexpr (is_byte && is_signed)
            wide.part[0] = _mm256_cvtepi8_epi32(_mm_loadl_epi64(bits));
        else if constexpr (is_byte) wide.part[0] = _mm256_cvtepu8_epi32(_mm_loadl_epi64(bits));
        else if constexpr (is_signed) wide.part[0] = _mm256_cvtepi16_epi32(_mm_loadu_si128(bits));
        else wide.part[0] = _mm256_cvtepu16_epi32(_mm_loadu_si128(bits));
#endif
        return cast_in_steps<T>(wide);
#endif
    } else {
        typename builtin<From, lanes>::type narrow;
        std::memcpy(&narrow, from, sizeof narrow);
        one_register<T> result;
        result.part[0] = from_builtin<T>(__builtin_convertvector(narrow, register_vector<T>));
        return result;
    }
}

template <lane_type T, float16 From> TENFOLD_FUSED one_register<T> load_as(const From* from) {
    half_register bits{};
    std::memcpy(&bits, from, register_lanes<T> * sizeof(From));
    batch<float> floats = widen_register<From>(bits);
    one_register<T> result;
    result.part[0] =
        cast_register<T, 0>(&floats, std::make_integer_sequence<int, register_lanes<T>>{});
    return result;
}

/// The same from only `live` elements. The spare lanes are 0.
template <lane_type T, fills_registers From>
TENFOLD_FUSED one_register<T> load_as(const From* from, int live) {
    if constexpr (std::same_as<T, From>) {
        one_register<T> found = register_width<T>::load(from, live);
        return select(live_lanes(found, live), found, one_register<T>(0));
    } else {
        From padded[std::size_t{register_lanes<T>}]{};
        std::memcpy(padded, from, static_cast<std::size_t>(live) * sizeof(From));
        return load_as<T>(static_cast<const From*>(padded));
    }
}

/// Leaves the total of register k in lane k of them all, laid end to end. Registers are halved two
/// at a time, which takes a third of the shuffles that one at a time would.
template <int Count, int Lanes, class T> TENFOLD_FUSED void total_each(one_register<T>* all) {
    if constexpr (Lanes > 1) {
        TENFOLD_UNROLL
        for (int k = 0; k < Count; k += 2) {
            batch<T> a = all[k].part[0], b = all[least(k + 1, Count - 1)].part[0];
            all[k / 2].part[0] = shuffle<half_lane<0>>(a, b) + shuffle<half_lane<1>>(a, b);
        }
        total_each<(Count + 1) / 2, Lanes / 2, T>(all);
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI::simd

#endif
