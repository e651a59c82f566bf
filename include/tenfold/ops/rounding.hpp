// Rounding to a whole number, which leaves integers as they are, and to a neighbouring float.
#pragma once

#include <tenfold/expr/map.hpp>

/// @page elementwise

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

struct floor_fn : on_reals<> {
    static constexpr const char* name = "floor";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        using std::floor;
        if constexpr (std::integral<simd::element_t<P>>) return x;
        else return floor(x);
    }
};

struct ceil_fn : on_reals<> {
    static constexpr const char* name = "ceil";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        using std::ceil;
        if constexpr (std::integral<simd::element_t<P>>) return x;
        else return ceil(x);
    }
};

struct trunc_fn : on_reals<> {
    static constexpr const char* name = "trunc";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        using std::trunc;
        if constexpr (std::integral<simd::element_t<P>>) return x;
        else return trunc(x);
    }
};

struct round_fn : on_reals<> {
    static constexpr const char* name = "round";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        using std::nearbyint;
        if constexpr (std::integral<simd::element_t<P>>) return x;
        else return nearbyint(x);
    }
};

struct nextafter_fn : on_reals<floating_op> {
    static constexpr const char* name = "nextafter";
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& from, const P& to) const {
        using std::nextafter;
        return nextafter(from, to);
    }
};

/// The same among the 16-bit floats, whose bits count up with their size.
template <float16 T> struct nextafter16_fn : nextafter_fn {
    template <class...> static constexpr bool takes_packs = false;

    TENFOLD_HD TENFOLD_FUSED constexpr float operator()(T from, T to) const {
        if (simd::is_nan(from) || simd::is_nan(to)) return from + to;
        if (from == to) return to;
        const int bits = from == 0 ? (to.bits() & 0x8000) + 1
                                   : from.bits() + ((from < to) == (from > 0) ? 1 : -1);
        return T::from_bits(static_cast<std::uint16_t>(bits));
    }
};

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// @family rounding
/// It keeps the type.
/// @like real

/// The nearest whole number that is not above x.
/// @like rounding
template <expression X> TENFOLD_INLINE constexpr auto floor(X&& x) {
    return detail::elementwise(detail::floor_fn{}, std::forward<X>(x));
}

/// The nearest whole number that is not below x.
/// @like rounding
template <expression X> TENFOLD_INLINE constexpr auto ceil(X&& x) {
    return detail::elementwise(detail::ceil_fn{}, std::forward<X>(x));
}

/// x without its fraction.
/// @like rounding
template <expression X> TENFOLD_INLINE constexpr auto trunc(X&& x) {
    return detail::elementwise(detail::trunc_fn{}, std::forward<X>(x));
}

/// The nearest whole number. Halves go to the even neighbour.
/// @like rounding
template <expression X> TENFOLD_INLINE constexpr auto round(X&& x) {
    return detail::elementwise(detail::round_fn{}, std::forward<X>(x));
}

/// The next float after `from`, towards `to`.
/// @like floating real broadcast
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto nextafter(A&& from, B&& to) {
    using T = detail::promoted_t<A, B>;
    if constexpr (detail::float16<T>)
        return detail::elementwise(detail::nextafter16_fn<T>{}, std::forward<A>(from),
                                   std::forward<B>(to));
    else
        return detail::elementwise(detail::nextafter_fn{}, std::forward<A>(from),
                                   std::forward<B>(to));
}

} // namespace TENFOLD_ABI
} // namespace tenfold
