// N 16-bit floats, which can only be moved and converted.
#pragma once

#include <tenfold/simd/complex_pack.hpp>

#ifdef TENFOLD_HAS_SIMD

namespace tenfold::detail::inline TENFOLD_ABI::simd {

template <float16 T, int N> struct float16_pack {
    using value_type = T;
    static constexpr bool is_simd = true;
    static constexpr int lanes = N;

    pack<std::uint16_t, N> bits;

    float16_pack() = default;
    TENFOLD_FUSED explicit float16_pack(const pack<std::uint16_t, N>& raw) : bits(raw) {}
    TENFOLD_FUSED float16_pack(T value) : bits(value.bits()) {}

    static TENFOLD_FUSED float16_pack load(const T* from) {
        return float16_pack(
            pack<std::uint16_t, N>::load(reinterpret_cast<const std::uint16_t*>(from)));
    }
    TENFOLD_FUSED void store(T* to) const { bits.store(reinterpret_cast<std::uint16_t*>(to)); }
};

template <float16 T, int N> struct pack_for<T, N> : std::type_identity<float16_pack<T, N>> {};

/// The bits of as many 16-bit floats as a register has floats.
using half_register = builtin<std::uint16_t, register_lanes<float>>::type;

template <float16 From> TENFOLD_FUSED batch<float> widen_register(half_register bits) {
    using words = register_vector<std::uint32_t>;
    constexpr bool is_half = std::same_as<From, half>;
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
    static_cast<void>(is_half);
    auto wide = __builtin_convertvector(bits, words);
#endif
    return from_builtin<float>(reinterpret_cast<register_vector<float>>(
        From::format::template widen<register_vector<float>>(wide)));
}

template <int Part, int... L>
TENFOLD_FUSED half_register part_of(batch<std::uint16_t> a, std::integer_sequence<int, L...>) {
    return __builtin_shufflevector(to_builtin(a), to_builtin(a),
                                   (L + Part * register_lanes<float>)...);
}

/// Two registers of floats as one of 16-bit floats.
template <float16 To>
TENFOLD_FUSED batch<std::uint16_t> narrow_registers(batch<float> low, batch<float> high) {
    if constexpr (std::same_as<To, half>) {
#if XSIMD_WITH_AVX512BW
        return _mm512_inserti64x4(_mm512_castsi256_si512(_mm512_maskz_cvtps_ph(0xffff, low, 0)),
                                  _mm512_maskz_cvtps_ph(0xffff, high, 0), 1);
#elif XSIMD_WITH_AVX2 && defined(__F16C__)
        return _mm256_set_m128i(_mm256_cvtps_ph(high, 0), _mm256_cvtps_ph(low, 0));
#elif XSIMD_WITH_NEON64
        return vreinterpretq_u16_f16(vcvt_high_f16_f32(vcvt_f16_f32(low), high));
#endif
    }
    const auto narrow = [](batch<float> x) TENFOLD_FUSED_LAMBDA {
        return from_builtin<std::uint32_t>(To::format::template narrow<register_vector<float>>(
            reinterpret_cast<register_vector<std::uint32_t>>(x.data)));
    };
    pack<std::uint32_t, register_lanes<std::uint16_t>> both;
    both.part[0] = narrow(low);
    both.part[1] = narrow(high);
    return cast_lanes<std::uint16_t>(both).part[0];
}

template <std::same_as<float> To, float16 From, int N>
TENFOLD_FUSED pack<To, N> convert(const float16_pack<From, N>& a) {
    return [&]<int... K>(std::integer_sequence<int, K...>) TENFOLD_FUSED_LAMBDA {
        using result = pack<To, N>;
        using lanes = std::make_integer_sequence<int, register_lanes<float>>;
        TENFOLD_EACH(result, widen_register<From>(part_of<K % 2>(a.bits.part[K / 2], lanes{})));
    }(typename register_numbers<To, N>::type{});
}

template <float16 To, int N> TENFOLD_FUSED float16_pack<To, N> convert(const pack<float, N>& a) {
    return float16_pack<To, N>(
        [&]<int... K>(std::integer_sequence<int, K...>) TENFOLD_FUSED_LAMBDA {
            using result = pack<std::uint16_t, N>;
            TENFOLD_EACH(result, narrow_registers<To>(a.part[2 * K], a.part[2 * K + 1]));
        }(typename register_numbers<std::uint16_t, N>::type{}));
}

} // namespace tenfold::detail::inline TENFOLD_ABI::simd

#endif
