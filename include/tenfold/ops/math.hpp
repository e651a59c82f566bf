// Casts, signs, and the parts of a complex number.
#pragma once

#include <tenfold/ops/comparison.hpp>

/// @page elementwise

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

struct abs_fn : elementwise_op {
    static constexpr const char* name = "abs";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr auto operator()(const P& x) const {
        return simd::abs(x);
    }
};

/// The `abs` of complex numbers.
struct magnitude_fn : on_complex_packs<floating_op> {
    static constexpr const char* name = "abs";
    template <class P> TENFOLD_HD TENFOLD_FUSED auto operator()(const P& x) const {
        using std::hypot;
        return hypot(x.real(), x.imag());
    }
};

struct sign_fn : elementwise_op {
    static constexpr const char* name = "sign";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        using T = simd::element_t<P>;
        if constexpr (std::same_as<T, bool>) return x;
        else if constexpr (is_complex<T>) return x == T{} ? T{} : x / simd::abs(x);
        else if constexpr (std::is_unsigned_v<T>) return simd::minimum(x, simd::splat<P>(1));
        else
            return simd::select(
                simd::splat<P>(0) < x, simd::splat<P>(1),
                simd::select(x < simd::splat<P>(0), simd::splat<P>(-1), simd::splat<P>(0)));
    }
};

struct signbit_fn : on_reals<comparison_op> {
    static constexpr const char* name = "signbit";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr auto operator()(const P& x) const {
        using std::signbit;
        if constexpr (std::floating_point<simd::element_t<P>>) return signbit(x);
        else return x < simd::splat<P>(0);
    }
};

struct copysign_fn : on_reals<floating_op> {
    static constexpr const char* name = "copysign";
    static constexpr bool costly = false;
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& a, const P& b) const {
        using std::copysign;
        return copysign(a, b);
    }
};

struct real_fn : on_complex_packs<> {
    static constexpr const char* name = "real";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr auto operator()(const P& x) const {
        if constexpr (simd::complex_lanes<P>) return x.real();
        else return x;
    }
};

struct imag_fn : on_complex_packs<> {
    static constexpr const char* name = "imag";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr auto operator()(const P& x) const {
        if constexpr (simd::complex_lanes<P>) return x.imag();
        else return simd::splat<P>(0);
    }
};

struct conj_fn : on_complex_packs<> {
    static constexpr const char* name = "conj";
    TENFOLD_CALLS_EITHER_SIDE
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        if constexpr (simd::complex_lanes<P>) return P(x.real(), -x.imag());
        else return x;
    }
};

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// Each element as a T. A float outside an integer type's range saturates, and NaN gives 0. A
/// complex number gives a real type its real part.
template <class T, expression X> TENFOLD_INLINE constexpr auto cast(X&& x) {
    return detail::hold_rounded<T>(std::forward<X>(x));
}

/// The magnitude, which for a complex number is real.
template <expression X> TENFOLD_INLINE constexpr auto abs(X&& x) {
    using op = std::conditional_t<detail::is_complex<detail::value_t<X>>, detail::magnitude_fn,
                                  detail::abs_fn>;
    return detail::elementwise(op{}, std::forward<X>(x));
}

/// -1, 0 or 1, and 0 for NaN. A complex number gives its direction.
template <expression X> TENFOLD_INLINE constexpr auto sign(X&& x) {
    return detail::elementwise(detail::sign_fn{}, std::forward<X>(x));
}

/// True for negative numbers and for -0.0.
/// @like real
template <expression X> TENFOLD_INLINE constexpr auto signbit(X&& x) {
    return detail::elementwise(detail::signbit_fn{}, std::forward<X>(x));
}

/// The magnitude of `size`, with the sign of `sign`.
/// @like floating real broadcast
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto copysign(A&& size, B&& sign) {
    return detail::elementwise(detail::copysign_fn{}, std::forward<A>(size), std::forward<B>(sign));
}

/// The real part. Real numbers give themselves.
template <expression X> TENFOLD_INLINE constexpr auto real(X&& x) {
    return detail::elementwise(detail::real_fn{}, std::forward<X>(x));
}

/// The imaginary part. Real numbers give 0.
template <expression X> TENFOLD_INLINE constexpr auto imag(X&& x) {
    return detail::elementwise(detail::imag_fn{}, std::forward<X>(x));
}

/// The complex conjugate. Real numbers give themselves.
template <expression X> TENFOLD_INLINE constexpr auto conj(X&& x) {
    return detail::elementwise(detail::conj_fn{}, std::forward<X>(x));
}

} // namespace TENFOLD_ABI
} // namespace tenfold
