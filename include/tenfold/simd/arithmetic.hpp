// The arithmetic primitives on packs. scalar.hpp has them for single values.
#pragma once

#include <tenfold/simd/pack.hpp>

#ifdef TENFOLD_HAS_SIMD

namespace tenfold::detail::inline TENFOLD_ABI::simd {

/// Integers as unsigned ones: where xsimd falls back to scalar code, signed overflow is undefined.
template <class T, int N> TENFOLD_FUSED auto wrapping(const pack<T, N>& a) {
    if constexpr (std::integral<T>) return bits_as<std::make_unsigned_t<T>>(a);
    else return a;
}

template <class T, int N> TENFOLD_FUSED pack<T, N> add(const pack<T, N>& a, const pack<T, N>& b) {
    return a + b;
}
template <class T, int N>
TENFOLD_FUSED pack<T, N> subtract(const pack<T, N>& a, const pack<T, N>& b) {
    return a - b;
}

template <class T, int N> TENFOLD_FUSED pack<T, N> negate(const pack<T, N>& a) {
    if constexpr (std::integral<T>) return T{0} - a;
    else return -a;
}

template <class T, int N>
TENFOLD_FUSED pack<T, N> multiply(const pack<T, N>& a, const pack<T, N>& b) {
    return a * b;
}

template <int N, int... K>
TENFOLD_FUSED pack<std::uint64_t, N> multiply_halves(const pack_of<std::uint64_t, N, K...>& a,
                                                     const pack<std::uint64_t, N>& b) {
    using result = pack<std::uint64_t, N>;
    using one = batch<std::uint64_t>;
#if XSIMD_WITH_AVX512BW
    TENFOLD_EACH(result, one(_mm512_mul_epu32(a.part[K], b.part[K])));
#elif XSIMD_WITH_AVX2
    TENFOLD_EACH(result, one(_mm256_mul_epu32(a.part[K], b.part[K])));
#elif XSIMD_WITH_SSE2 && !XSIMD_WITH_AVX
    TENFOLD_EACH(result, one(_mm_mul_epu32(a.part[K], b.part[K])));
#elif XSIMD_WITH_NEON64
    TENFOLD_EACH(result, one(vmull_u32(vmovn_u64(a.part[K]), vmovn_u64(b.part[K]))));
#else
    TENFOLD_EACH(result, (a.part[K] & one(UINT32_MAX)) * (b.part[K] & one(UINT32_MAX)));
#endif
}

template <class T, int N> inline constexpr bool fuses<pack<T, N>> = has_fused_multiply_add;

template <class T, int N, int... K>
TENFOLD_FUSED pack<T, N> multiply_add(const pack_of<T, N, K...>& a,
                                      const std::type_identity_t<pack<T, N>>& b,
                                      const std::type_identity_t<pack<T, N>>& c) {
    using result = pack<T, N>;
    TENFOLD_EACH(result, xsimd::fma(a.part[K], b.part[K], c.part[K]));
}

template <class T, int N, int... K>
TENFOLD_FUSED mask<T, N> is_nan([[maybe_unused]] const pack_of<T, N, K...>& a) {
    using result = mask<T, N>;
    if constexpr (std::integral<T>) return result(false);
    else TENFOLD_EACH(result, xsimd::isnan(a.part[K]));
}

/// The larger or smaller value. It is NaN if `a` is; if only `b` is, it is either operand.
template <bool Larger, class T, int N, int... K>
TENFOLD_FUSED pack<T, N> extreme(const pack_of<T, N, K...>& a, const pack<T, N>& b) {
    using result = pack<T, N>;
    // On x86, xsimd 13 returns its second operand if either is NaN, and xsimd 14 its first.
    const result& first = XSIMD_VERSION_MAJOR == 13 ? b : a;
    const result& second = XSIMD_VERSION_MAJOR == 13 ? a : b;
    TENFOLD_EACH(result, Larger ? xsimd::max(first.part[K], second.part[K])
                                : xsimd::min(first.part[K], second.part[K]));
}

/// `a`, with NaN wherever `b` has one.
template <class T, int N, int... K>
TENFOLD_FUSED pack<T, N> with_nans_of(const pack_of<T, N, K...>& a,
                                      [[maybe_unused]] const pack<T, N>& b) {
    using result = pack<T, N>;
    if constexpr (std::integral<T>) {
        return a;
    } else {
#if XSIMD_WITH_AVX512BW
        // One instruction and no mask. The table picks `b` for both kinds of NaN.
        const __m512i table = _mm512_set1_epi32(0x11);
        if constexpr (std::same_as<T, float>)
            TENFOLD_EACH(result, batch<T>(_mm512_fixupimm_ps(a.part[K], b.part[K], table, 0)))
        else TENFOLD_EACH(result, batch<T>(_mm512_fixupimm_pd(a.part[K], b.part[K], table, 0)))
#else
        using bits = typename batch<T>::register_type; // all ones is a NaN
        TENFOLD_EACH(result,
                     a.part[K] | batch<T>(reinterpret_cast<bits>(xsimd::isnan(b.part[K]).data)));
#endif
    }
}

template <class T, int N>
TENFOLD_FUSED pack<T, N> maximum(const pack<T, N>& a, const pack<T, N>& b) {
    pack<T, N> once = concealed(b); // or g++ loads it twice
    return with_nans_of(extreme<true>(a, once), once);
}
template <class T, int N>
TENFOLD_FUSED pack<T, N> minimum(const pack<T, N>& a, const pack<T, N>& b) {
    pack<T, N> once = concealed(b);
    return with_nans_of(extreme<false>(a, once), once);
}

/// Where `after`, the `maximum` or `minimum` of `before` and more, is no new record. With AVX2
/// those keep the very bits of their first operand, and comparing bits takes other units than they
/// do.
#if XSIMD_WITH_AVX2 && !XSIMD_WITH_AVX512F && !defined(__FAST_MATH__)
template <class T, int N>
TENFOLD_FUSED auto is_unbeaten(const pack<T, N>& before, const pack<T, N>& after) {
    using bits = signed_of_size<sizeof(T)>;
    return bits_as<bits>(before) == bits_as<bits>(after);
}
#endif

template <class T, int N, int... K> TENFOLD_FUSED pack<T, N> abs(const pack_of<T, N, K...>& a) {
    using result = pack<T, N>;
    if constexpr (std::is_unsigned_v<T>) return a;
    else TENFOLD_EACH(result, xsimd::abs(a.part[K]));
}

/// A logical shift of unsigned lanes. A count that is not below the width shifts every bit out.
template <bool Left, class T, int N, int... K>
TENFOLD_FUSED pack<T, N> shift_bits(const pack_of<T, N, K...>& a, const pack<T, N>& count) {
    constexpr T last = 8 * sizeof(T) - 1;
    pack<T, N> by = count & last, shifted;
    ((shifted.part[K] = Left ? a.part[K] << by.part[K] : a.part[K] >> by.part[K]), ...);
    return select(count <= last, shifted, pack<T, N>(0));
}

template <class T, int N>
TENFOLD_FUSED pack<T, N> shift_left(const pack<T, N>& a, const pack<T, N>& count) {
    return bits_as<T>(shift_bits<true>(wrapping(a), wrapping(count)));
}

template <class T, int N>
TENFOLD_FUSED pack<T, N> shift_right(const pack<T, N>& a, const pack<T, N>& count) {
    using result = pack<T, N>;
    // An arithmetic shift is a logical one with the bits of negative values inverted around it.
    result sign = std::is_signed_v<T> ? select(a < T{0}, ~result(0), result(0)) : result(0);
    return bits_as<T>(shift_bits<false>(wrapping(a ^ sign), wrapping(count))) ^ sign;
}

} // namespace tenfold::detail::inline TENFOLD_ABI::simd

#endif
