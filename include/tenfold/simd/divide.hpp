// Division of many values by one, without the slow divider and with its very bits. The product with
// the reciprocal, corrected once by its exact remainder, is correctly rounded wherever nothing
// overflows or underflows (Markstein).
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

#else

template <single T> bool is_moderate(const T&) = delete;

#endif

/// `a / divisor`, given `reciprocal_for_division` of it, or 0 if its lanes differ. Whole numbers of
/// up to 64 bits need no test of their range.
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
