// Rounding to a whole number, which leaves integers as they are, and to a neighbouring float.
#pragma once

#include <tenfold/expr/map.hpp>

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

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

template <expression X> TENFOLD_INLINE constexpr auto floor(X&& x) {
    return detail::elementwise(detail::floor_fn{}, std::forward<X>(x));
}

template <expression X> TENFOLD_INLINE constexpr auto ceil(X&& x) {
    return detail::elementwise(detail::ceil_fn{}, std::forward<X>(x));
}

template <expression X> TENFOLD_INLINE constexpr auto trunc(X&& x) {
    return detail::elementwise(detail::trunc_fn{}, std::forward<X>(x));
}

/// Halves go to the even neighbour.
template <expression X> TENFOLD_INLINE constexpr auto round(X&& x) {
    return detail::elementwise(detail::round_fn{}, std::forward<X>(x));
}

template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto nextafter(A&& from, B&& to) {
    return detail::elementwise(detail::nextafter_fn{}, std::forward<A>(from), std::forward<B>(to));
}

} // namespace TENFOLD_ABI
} // namespace tenfold
