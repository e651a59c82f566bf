// N 16-bit floats, which can only be moved and converted.
#pragma once

#include <tenfold/simd/complex_pack.hpp>

#include <cstring>

#ifdef TENFOLD_HAS_SIMD

namespace tenfold::detail::inline TENFOLD_ABI::simd {

/// The bits of as many 16-bit floats as a register has floats.
using half_register = builtin<std::uint16_t, register_lanes<float>>::type;

template <float16 From> TENFOLD_FUSED batch<float> widen_register(half_register bits) {
    using words = register_vector<std::uint32_t>;
    [[maybe_unused]] constexpr bool is_half = std::same_as<From, half>;
#if XSIMD_WITH_AVX512BW
    if constexpr (is_half) return _mm512_cvtph_ps(reinterpret_cast<__m256i>(bits));
    auto wide = reinterpret_cast<words>(_mm512_cvtepu16_epi32(reinterpret_cast<__m256i>(bits)));
#elif XSIMD_WITH_AVX2 && defined(__F16C__)
    if constexpr (is_half) return _mm256_cvtph_ps(reinterpret_cast<__m128i>(bits));
    auto wide = reinterpret_cast<words>(_mm256_cvtepu16_epi32(reinterpret_cast<__m128i>(bits)));
#else
#if XSIMD_WITH_NEON64
    if constexpr (is_half) return vcvt_f32_f16(reinterpret_cast<float16x4_t>(bits));
#endif
    auto wide = __builtin_convertvector(bits, words);
#endif
    return from_builtin<float>(reinterpret_cast<register_vector<float>>(
        From::format::template widen<register_vector<float>>(wide)));
}

template <float16 To> TENFOLD_FUSED half_register narrow_register(batch<float> x) {
    if constexpr (std::same_as<To, half>) {
#if XSIMD_WITH_AVX512BW // unoptimised, g++'s form without a mask draws a warning
        return reinterpret_cast<half_register>(_mm512_maskz_cvtps_ph(0xffff, x, 0));
#elif XSIMD_WITH_AVX2 && defined(__F16C__)
        return reinterpret_cast<half_register>(_mm256_cvtps_ph(x, 0));
#elif XSIMD_WITH_NEON64
        return reinterpret_cast<half_register>(vcvt_f16_f32(x));
#endif
    }
    return __builtin_convertvector(To::format::template narrow<register_vector<float>>(
                                       reinterpret_cast<register_vector<std::uint32_t>>(x.data)),
                                   half_register);
}

/// It is kept in half registers, which convert straight from and to memory with no shuffle.
template <float16 T, int N, class = typename register_numbers<float, N>::type> struct float16_pack;
template <float16 T, int N, int... K> struct float16_pack<T, N, std::integer_sequence<int, K...>> {
    using value_type = T;
    using bits_type = pack<std::uint16_t, N>;
    static constexpr bool is_simd = true;
    static constexpr int lanes = N;

    half_register part[sizeof...(K)];

    float16_pack() = default;
    TENFOLD_FUSED float16_pack(T value) : part{(void(K), half_register{} + value.bits())...} {}
    TENFOLD_FUSED explicit float16_pack(const pack<float, N>& x)
        : part{narrow_register<T>(x.part[K])...} {}
    TENFOLD_FUSED explicit float16_pack(const bits_type& x)
        : part{half_of<K % 2>(to_builtin(x.part[K / 2]), numbers<part_lanes>{})...} {}

    TENFOLD_FUSED pack<float, N> floats() const {
        using result = pack<float, N>;
        TENFOLD_EACH(result, widen_register<T>(part[K]));
    }
    TENFOLD_FUSED bits_type bits() const {
        bits_type all;
        ((all.part[K / 2] = joined(part[K & ~1], part[K | 1], numbers<2 * part_lanes>{})), ...);
        return all;
    }

    static TENFOLD_FUSED float16_pack load(const T* from) {
        float16_pack result;
        ((result.part[K] = load_part(from + K * part_lanes)), ...);
        return result;
    }
    TENFOLD_FUSED void store(T* to) const { (store_part(to + K * part_lanes, part[K]), ...); }

  private:
    static constexpr int part_lanes = register_lanes<float>;
    template <int Count> using numbers = std::make_integer_sequence<int, Count>;

    static TENFOLD_FUSED half_register load_part(const T* from) {
        half_register bits;
        std::memcpy(&bits, from, sizeof bits);
        return bits;
    }
    static TENFOLD_FUSED void store_part(void* to, half_register bits) {
        std::memcpy(to, &bits, sizeof bits);
    }
    template <int Half, int... L>
    static TENFOLD_FUSED half_register half_of(register_vector<std::uint16_t> a,
                                               std::integer_sequence<int, L...>) {
        return __builtin_shufflevector(a, a, (L + Half * part_lanes)...);
    }
    template <int... L>
    static TENFOLD_FUSED batch<std::uint16_t> joined(half_register low, half_register high,
                                                     std::integer_sequence<int, L...>) {
        return from_builtin<std::uint16_t>(__builtin_shufflevector(low, high, L...));
    }
};

template <float16 T, int N> struct pack_for<T, N> : std::type_identity<float16_pack<T, N>> {};

template <std::same_as<float> To, float16 From, int N>
TENFOLD_FUSED pack<To, N> convert(const float16_pack<From, N>& a) {
    return a.floats();
}
template <float16 To, int N> TENFOLD_FUSED float16_pack<To, N> convert(const pack<float, N>& a) {
    return float16_pack<To, N>(a);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::simd

#endif
