// A difference whose result is a real number. Integers are subtracted first and rounded afterwards,
// or two timestamps would be equal.
#pragma once

#include <tenfold/ops/arithmetic.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

template <std::floating_point Real> struct real_difference_fn : elementwise_op {
    static constexpr const char* name = "subtract";
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr auto operator()(const P& a, const P& b) const {
        // Unsigned, it cannot overflow.
        auto size = simd::convert<Real>(simd::convert<std::make_unsigned_t<simd::element_t<P>>>(
            simd::subtract(simd::maximum(a, b), simd::minimum(a, b))));
        return simd::select(a < b, simd::negate(size), size);
    }
};

/// An operand of `difference_as<T>`.
template <class T, expression X> TENFOLD_INLINE constexpr auto hold_to_subtract(X&& x) {
    return hold_as<std::conditional_t<wide_integer<value_t<X>>, value_t<X>, T>>(std::forward<X>(x));
}

template <class T, node A, node B> TENFOLD_INLINE constexpr auto difference_as(A&& a, B&& b) {
    if constexpr (wide_integer<value_t<A>>)
        return hold_as<T>(
            make_map(real_difference_fn<std::conditional_t<std::floating_point<T>, T, double>>{},
                     std::forward<A>(a), std::forward<B>(b)));
    else return tenfold::subtract(std::forward<A>(a), std::forward<B>(b));
}

} // namespace tenfold::detail::inline TENFOLD_ABI
