// Exact divisions that are quicker than the processor's own: of integer lanes, and of many by one.
#pragma once

#include <tenfold/simd/floating.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::simd {

/// 0 for a divisor that is too large or too small to be replaced.
template <std::floating_point T> TENFOLD_HD constexpr T reciprocal_for_division(T divisor) {
    return abs(divisor) > T{0x1p-40} && abs(divisor) < T{0x1p40} ? 1 / divisor : 0;
}

#ifdef TENFOLD_HAS_SIMD

/// Whether all exponents are in the middle half of their range, where their top two bits differ.
template <class T, int N, int... K> TENFOLD_FUSED bool is_moderate(const pack_of<T, N, K...>& a) {
    constexpr bits_t<T> top = bits_t<T>{1} << (8 * sizeof(T) - 2);
    auto carried = bits_as<bits_t<T>>(a) + top / 2;
    return !xsimd::any((carried.part[K] & ... & top) == bits_t<T>{0});
}

/// Integer division towards zero, by way of floats that hold the operands exactly: no quotient is
/// then near enough to an integer to be rounded up to it. No divisor may be 0 or -1.
template <std::integral T, int N>
TENFOLD_FUSED pack<T, N> quotient(const pack<T, N>& a, const pack<T, N>& b) {
    if constexpr (sizeof(T) <= 4) {
        using real = std::conditional_t<sizeof(T) <= 2, float, double>;
        return cast_in_steps<T>(concealed(cast_in_steps<real>(a)) /
                                concealed(cast_in_steps<real>(b)));
    } else {
        // Few processors convert these lanes. Small ones are the low bits of their sum with
        // `rounder`.
        constexpr T limit = T{1} << 50, bias = std::is_signed_v<T> ? limit : 0;
        constexpr std::uint64_t magic = std::bit_cast<std::uint64_t>(rounder<double>);
        auto x = wrapping(a), y = wrapping(b);
        using bits = decltype(x);
        if (any_lane(shifted_right<51>((x + bits(bias)) | (y + bits(bias))) != bits(0)))
            [[unlikely]]
            return call_lanewise<width<N, T>>([](T p, T q) { return p / q; }, N, a, b);
        auto whole = trunc(concealed(bits_as<double>(x + bits(magic)) - rounder<double>) /
                           concealed(bits_as<double>(y + bits(magic)) - rounder<double>));
        return bits_as<T>(bits_as<element_t<bits>>(concealed(whole) + rounder<double>) -
                          bits(magic));
    }
}

#else

template <single T> bool is_moderate(const T&) = delete;

#endif

template <std::integral T> TENFOLD_HD TENFOLD_FUSED constexpr T quotient(T a, T b) {
    return static_cast<T>(a / b);
}

/// `a / b` for a divisor from 1 to 2, to within 2 ulp. On a GPU it takes no branch.
template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P divide_loosely(const P& a, const P& b) {
#ifdef __CUDA_ARCH__
    if constexpr (std::same_as<P, float>)
        if (!__builtin_is_constant_evaluated()) return __fdividef(a, b);
#endif
    return a / b;
}

/// `a / divisor`, given `reciprocal_for_division` of it, or 0 if its lanes differ. Whole numbers of
/// up to 64 bits need no test of their range. The product with the reciprocal, corrected once by
/// its exact remainder, is correctly rounded wherever nothing overflows or underflows (Markstein).
template <bool AreWhole = false, class P, std::floating_point T>
TENFOLD_HD TENFOLD_FUSED constexpr P divide_with(const P& a, const P& divisor,
                                                 [[maybe_unused]] T reciprocal) {
    if constexpr (fuses<P>) {
        if (reciprocal != 0 && (AreWhole || is_moderate(a))) [[likely]] {
            P estimate = a * reciprocal;
            return multiply_add(concealed(multiply_add(estimate, -divisor, a)), reciprocal,
                                estimate);
        }
    }
    return a / divisor;
}

} // namespace tenfold::detail::inline TENFOLD_ABI::simd
