// Trigonometric functions, in radians.
#pragma once

#include <tenfold/ops/complex_functions.hpp>
#include <tenfold/ops/math.hpp>

#include <numbers>

/// @page elementwise

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

struct sin_fn : floating_op {
    static constexpr const char* name = "sin";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        using std::sin;
        return sin(x);
    }
};

struct cos_fn : floating_op {
    static constexpr const char* name = "cos";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        using std::cos;
        return cos(x);
    }
};

struct sinc_fn : floating_op {
    static constexpr const char* name = "sinc";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        using std::sin;
        using real = decltype(simd::abs(std::declval<simd::element_t<P>>()));
        P angle = simd::multiply(x, simd::splat<P>(std::numbers::pi_v<real>));
        return simd::select(x == simd::splat<P>(0), simd::splat<P>(1), sin(angle) / angle);
    }
};

struct tan_fn : floating_op {
    static constexpr const char* name = "tan";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        if constexpr (is_complex<P>)
            if (stable::takes(x)) return stable::tan(x);
        using std::tan;
        return tan(x);
    }
};

struct asin_fn : floating_op {
    static constexpr const char* name = "asin";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        if constexpr (is_complex<P>)
            if (stable::takes(x)) return stable::asin(x);
        using std::asin;
        return asin(x);
    }
};

struct acos_fn : floating_op {
    static constexpr const char* name = "acos";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        if constexpr (is_complex<P>)
            if (stable::takes(x)) return stable::acos(x);
        using std::acos;
        return acos(x);
    }
};

struct atan_fn : floating_op {
    static constexpr const char* name = "atan";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        if constexpr (is_complex<P>)
            if (stable::takes(x)) return stable::atan(x);
        using std::atan;
        return atan(x);
    }
};

struct atan2_fn : on_reals<floating_op> {
    static constexpr const char* name = "atan2";
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& y, const P& x) const {
        using std::atan2;
        return atan2(y, x);
    }
};

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// The sine of x radians.
/// @like floating
template <expression X> TENFOLD_INLINE constexpr auto sin(X&& x) {
    return detail::elementwise(detail::sin_fn{}, std::forward<X>(x));
}

/// The cosine of x radians.
/// @like floating
template <expression X> TENFOLD_INLINE constexpr auto cos(X&& x) {
    return detail::elementwise(detail::cos_fn{}, std::forward<X>(x));
}

/// `sin(pi * x) / (pi * x)`, and 1 at 0.
/// @like floating
template <expression X> TENFOLD_INLINE constexpr auto sinc(X&& x) {
    return detail::elementwise(detail::sinc_fn{}, std::forward<X>(x));
}

/// The tangent of x radians.
/// @like floating
template <expression X> TENFOLD_INLINE constexpr auto tan(X&& x) {
    return detail::elementwise(detail::tan_fn{}, std::forward<X>(x));
}

/// The inverse sine, in radians.
/// @like floating
template <expression X> TENFOLD_INLINE constexpr auto asin(X&& x) {
    return detail::elementwise(detail::asin_fn{}, std::forward<X>(x));
}

/// The inverse cosine, in radians.
/// @like floating
template <expression X> TENFOLD_INLINE constexpr auto acos(X&& x) {
    return detail::elementwise(detail::acos_fn{}, std::forward<X>(x));
}

/// The inverse tangent, in radians.
/// @like floating
template <expression X> TENFOLD_INLINE constexpr auto atan(X&& x) {
    return detail::elementwise(detail::atan_fn{}, std::forward<X>(x));
}

/// The angle of the point (x, y), from -pi to pi.
/// @like floating real broadcast
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto atan2(A&& y, B&& x) {
    return detail::elementwise(detail::atan2_fn{}, std::forward<A>(y), std::forward<B>(x));
}

/// The direction of a complex number, as a real one from -pi to pi.
/// @like floating
template <expression X> constexpr auto angle(X&& x) {
    const auto held = detail::hold(std::forward<X>(x));
    return tenfold::atan2(tenfold::imag(held), tenfold::real(held));
}

} // namespace TENFOLD_ABI
} // namespace tenfold
