// Complex arithmetic, written once for single values and packs so that both give the same bits.
// Only `exp` differs: a single value usually takes the standard's.
#pragma once

#include <tenfold/simd/exponential.hpp>
#include <tenfold/simd/trigonometric.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::simd {

template <class P>
concept complex_lanes = is_complex<element_t<P>>;

/// Redoes each lane as a single value, for those that need the standard library.
template <class P, class F>
// NOLINTNEXTLINE(performance-unnecessary-value-param): the caller's packs stay in registers
[[gnu::noinline]] void redo_singly(P& result, P a, P b, F f) {
    array<element_t<P>, P::lanes> left, right;
    a.store(left.begin());
    b.store(right.begin());
    for (int k = 0; k < P::lanes; ++k) left[k] = f(left[k], right[k]);
    result = P::load(left.begin());
}

/// The standard's product recovers an infinity where the plain formula gives NaN twice.
TENFOLD_CALLS_EITHER_SIDE
template <complex_lanes P>
TENFOLD_HD TENFOLD_FUSED constexpr P multiply_complex(const P& a, const P& b) {
    P result(multiply(a.real(), b.real()) - multiply(a.imag(), b.imag()),
             multiply(a.real(), b.imag()) + multiply(a.imag(), b.real()));
    if (!any_lane(both(is_nan(result.real()), is_nan(result.imag())))) [[likely]]
        return result;
    if constexpr (single<P>) {
        return a * b;
    } else {
        P redone;
        redo_singly(redone, a, b, multiply_complex<element_t<P>>);
        return redone;
    }
}

/// Smith's quotient, as NumPy and PyTorch compute it. Extreme values are left to the standard's.
TENFOLD_CALLS_EITHER_SIDE
template <complex_lanes P>
TENFOLD_HD TENFOLD_FUSED constexpr P divide_complex(const P& a, const P& b) {
    using real = decltype(a.real());
    auto turned = abs(b.real()) < abs(b.imag()); // then both are divided by i first
    real x = select(turned, a.imag(), a.real()), y = select(turned, -a.real(), a.imag());
    real larger = select(turned, b.imag(), b.real()), smaller = select(turned, -b.real(), b.imag());
    real size = abs(larger), total = abs(x) + abs(y), low = splat<real>(0x1p-60),
         high = splat<real>(0x1p60);
    if (!any_lane(!both(both(low < size, size < high), total < high))) [[likely]] {
        real ratio = smaller / larger, scale = larger + multiply(smaller, ratio);
        return P((x + multiply(y, ratio)) / scale, (y - multiply(x, ratio)) / scale);
    }
    if constexpr (single<P>) {
        return a / b;
    } else {
        P redone;
        redo_singly(redone, a, b, divide_complex<element_t<P>>);
        return redone;
    }
}

template <single T>
    requires complex_lanes<T>
TENFOLD_HD TENFOLD_FUSED constexpr T multiply(const T& a, const T& b) {
    return multiply_complex(a, b);
}

/// The modulus may overflow where the parts do not, which libc++ and MinGW overlook.
TENFOLD_CALLS_EITHER_SIDE
template <single Z, class T = typename Z::value_type>
    requires complex_lanes<Z>
TENFOLD_HD Z exp_complex(const Z& z) {
    using std::exp;
    constexpr T limit = T{0.69f} * std::numeric_limits<T>::max_exponent;
    if (z.real() > limit && z.real() < 2 * limit) [[unlikely]] {
        const T root = std::exp(z.real() / 2);
        return {root * std::cos(z.imag()) * root, root * std::sin(z.imag()) * root};
    }
    return exp(z);
}

#ifdef TENFOLD_HAS_SIMD

#define TENFOLD_COMPLEX template <class T, int N> TENFOLD_FUSED complex_pack<T, N>
TENFOLD_COMPLEX add(const complex_pack<T, N>& a, const complex_pack<T, N>& b) {
    return {a.re + b.re, a.im + b.im};
}
TENFOLD_COMPLEX subtract(const complex_pack<T, N>& a, const complex_pack<T, N>& b) {
    return {a.re - b.re, a.im - b.im};
}
TENFOLD_COMPLEX negate(const complex_pack<T, N>& a) { return {-a.re, -a.im}; }
TENFOLD_COMPLEX multiply(const complex_pack<T, N>& a, const complex_pack<T, N>& b) {
    return multiply_complex(a, b);
}
TENFOLD_COMPLEX operator/(const complex_pack<T, N>& a, const complex_pack<T, N>& b) {
    return divide_complex(a, b);
}
TENFOLD_COMPLEX last_lane(const complex_pack<T, N>& a) {
    return {last_lane(a.re), last_lane(a.im)};
}
#undef TENFOLD_COMPLEX

template <class M, class T, int N>
TENFOLD_FUSED complex_pack<T, N> select(const mask<M, N>& which, const complex_pack<T, N>& yes,
                                        const complex_pack<T, N>& no) {
    auto own = mask_for<T>(which);
    return {select(own, yes.re, no.re), select(own, yes.im, no.im)};
}

/// Lanes whose modulus may overflow, or whose angle is huge or not finite, are done singly.
template <class T, int N> TENFOLD_FUSED complex_pack<T, N> exp(const complex_pack<T, N>& a) {
    pack<T, N> modulus = exp(a.re);
    complex_pack<T, N> result(modulus * cos(a.im), modulus * sin(a.im));
    auto is_plain = (a.re < T{sizeof(T) == 4 ? 88 : 709}) & (abs(a.im) <= largest_reduced_angle<T>);
    if (!any_lane(!is_plain)) [[likely]]
        return result;
    complex_pack<T, N> redone;
    redo_singly(redone, a, a, [](std::complex<T> z, std::complex<T>) { return exp_complex(z); });
    return select(is_plain, result, redone);
}

template <class To, class T, int N> TENFOLD_FUSED auto convert(const complex_pack<T, N>& a) {
    if constexpr (std::same_as<To, bool>) return a != complex_pack<T, N>(T{0});
    else if constexpr (!is_complex<To>) return convert<To>(a.re);
    else {
        using part = typename To::value_type;
        return complex_pack<part, N>(convert<part>(a.re), convert<part>(a.im));
    }
}

// Work across the lanes is done on both parts alike.

template <int Distance, class T, int N>
TENFOLD_FUSED complex_pack<T, N> exchange(const complex_pack<T, N>& a) {
    return {exchange<Distance>(a.re), exchange<Distance>(a.im)};
}
template <int Half, class T, int N>
TENFOLD_FUSED complex_pack<T, N> ends_of_lower_halves(const complex_pack<T, N>& a) {
    return {ends_of_lower_halves<Half>(a.re), ends_of_lower_halves<Half>(a.im)};
}
template <int Half, class T, int N>
TENFOLD_FUSED complex_pack<T, N> upper_halves(const complex_pack<T, N>& upper,
                                              const complex_pack<T, N>& lower) {
    return {upper_halves<Half>(upper.re, lower.re), upper_halves<Half>(upper.im, lower.im)};
}
template <int M, class T, int N> TENFOLD_FUSED auto first_lanes(const complex_pack<T, N>& a) {
    using result = std::conditional_t<M == 1, std::complex<T>, complex_pack<T, M>>;
    return result(first_lanes<M>(a.re), first_lanes<M>(a.im));
}
template <class T, int N> TENFOLD_FUSED std::complex<T> first_lane(const complex_pack<T, N>& a) {
    return first_lanes<1>(a);
}
template <class T, int N> TENFOLD_FUSED auto live_lanes(const complex_pack<T, N>& a, int live) {
    return live_lanes(a.re, live);
}

#endif

} // namespace tenfold::detail::inline TENFOLD_ABI::simd
