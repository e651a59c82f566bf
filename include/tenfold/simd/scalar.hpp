// The primitives that ops are written in, for single values. arithmetic.hpp has them for lanes.
#pragma once

#include <tenfold/core/promotion.hpp>
#include <tenfold/simd/target.hpp>

#include <cmath>
#include <concepts>
#include <limits>
#include <type_traits>

namespace tenfold::detail::inline TENFOLD_ABI::simd {

/// One value, as opposed to a pack or a mask.
template <class T>
concept single = !requires { T::is_simd; };

template <class P> struct element_of {
    using type = P;
};
template <class P>
    requires(!single<P>)
struct element_of<P> {
    using type = typename P::value_type;
};
/// The type of one lane of P.
template <class P> using element_t = typename element_of<P>::type;

// Variables, because device code cannot call numeric_limits. The extremes are infinite, except
// under -ffast-math, which makes any use of an infinity or a NaN undefined.
template <class T> inline constexpr T highest = std::numeric_limits<T>::max();
template <class T> inline constexpr T lowest = std::numeric_limits<T>::lowest();
template <std::floating_point T> inline constexpr T lowest<T> = -highest<T>;
#if __FINITE_MATH_ONLY__
inline constexpr bool has_infinities = false;
template <std::floating_point T> inline constexpr T not_a_number = 0;
#else
inline constexpr bool has_infinities = true;
template <std::floating_point T> inline constexpr T highest<T> = std::numeric_limits<T>::infinity();
template <std::floating_point T>
inline constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();
#endif

/// Hides from the compiler how a value in a floating-point register was computed.
template <class Register>
TENFOLD_TINY TENFOLD_FUSED void conceal([[maybe_unused]] Register& value) {
#if defined(__SSE2__)
    asm("" : "+v"(value));
#elif defined(__aarch64__)
    asm("" : "+w"(value));
#else
    asm("" : "+m"(value));
#endif
}

/// An unsigned type in which T's arithmetic wraps, without promotion to int.
template <std::integral T> using wrapping_t = std::make_unsigned_t<decltype(+T{})>;

template <single T> TENFOLD_HD TENFOLD_FUSED constexpr T add(const T& a, const T& b) {
    if constexpr (std::integral<T>) return static_cast<T>(wrapping_t<T>(a) + wrapping_t<T>(b));
    else return a + b;
}

template <single T> TENFOLD_HD TENFOLD_FUSED constexpr T subtract(const T& a, const T& b) {
    if constexpr (std::integral<T>) return static_cast<T>(wrapping_t<T>(a) - wrapping_t<T>(b));
    else return a - b;
}

template <single T> TENFOLD_HD TENFOLD_FUSED constexpr T negate(const T& a) {
    if constexpr (std::integral<T>) return subtract(T{0}, a);
    else return -a;
}

/// A product that is always rounded. If the compiler fused it into an addition in one stage and not
/// in another, `x * s - max(x * s)` would no longer be 0 at the maximum.
template <single T> TENFOLD_HD TENFOLD_FUSED constexpr T multiply(const T& a, const T& b) {
    if constexpr (std::same_as<T, bool>) {
        return a && b;
    } else if constexpr (std::integral<T>) {
        return static_cast<T>(wrapping_t<T>(a) * wrapping_t<T>(b));
    } else if constexpr (std::same_as<T, float> || std::same_as<T, double>) {
#if defined(__CUDA_ARCH__)
        if (__builtin_is_constant_evaluated()) return a * b;
        if constexpr (std::same_as<T, float>) return __fmul_rn(a, b);
        else return __dmul_rn(a, b);
#else
        T result = a * b;
#ifdef TENFOLD_HAS_FMA
        if (!std::is_constant_evaluated()) conceal(result);
#endif
        return result;
#endif
    } else {
        return a * b;
    }
}

/// The whole product of the low 32 bits of each.
TENFOLD_HD TENFOLD_FUSED constexpr std::uint64_t multiply_halves(std::uint64_t a, std::uint64_t b) {
    return (a & UINT32_MAX) * (b & UINT32_MAX);
}

/// The same bits as another type of the same size. A kernel cannot call std::bit_cast.
template <class To, single From> TENFOLD_HD TENFOLD_FUSED constexpr To bits_as(const From& a) {
    return __builtin_bit_cast(To, a);
}

template <int Count, std::unsigned_integral T>
TENFOLD_HD TENFOLD_FUSED constexpr T shifted_left(T a) {
    return a << Count;
}
template <int Count, std::unsigned_integral T>
TENFOLD_HD TENFOLD_FUSED constexpr T shifted_right(T a) {
    return a >> Count;
}

/// Whether `multiply_add` of a P is certain to round once.
template <class P> inline constexpr bool fuses = false;

/// a * b + c, rounded once or twice.
template <single T>
TENFOLD_HD TENFOLD_FUSED constexpr T multiply_add(const T& a, const T& b, const T& c) {
    return a * b + c;
}

template <single T>
TENFOLD_HD TENFOLD_FUSED constexpr T select(bool which, const T& yes, const T& no) {
    return which ? yes : no;
}

template <single T> TENFOLD_HD TENFOLD_FUSED constexpr bool is_nan([[maybe_unused]] const T& a) {
    if constexpr (kind_of<T> == kind::floating || is_complex<T>)
        return a != a; // NOLINT(misc-redundant-expression)
    else return false;
}

TENFOLD_HD TENFOLD_FUSED constexpr bool any_lane(bool a) { return a; }

// Unlike & and |, these keep the type of a truth value.
template <class A, class B> TENFOLD_HD TENFOLD_FUSED constexpr A both(const A& a, const B& b) {
    return static_cast<A>(a & b);
}
template <class A, class B> TENFOLD_HD TENFOLD_FUSED constexpr A either(const A& a, const B& b) {
    return static_cast<A>(a | b);
}

/// NaN propagates.
template <single T> TENFOLD_HD TENFOLD_FUSED constexpr T maximum(const T& a, const T& b) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    if constexpr (std::same_as<T, float>) {
        if (!__builtin_is_constant_evaluated()) {
            T result;
            asm("max.NaN.f32 %0, %1, %2;" : "=f"(result) : "f"(a), "f"(b));
            return result;
        }
    }
#endif
    return is_nan(b) ? b : select(a < b, b, a);
}
template <single T> TENFOLD_HD TENFOLD_FUSED constexpr T minimum(const T& a, const T& b) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    if constexpr (std::same_as<T, float>) {
        if (!__builtin_is_constant_evaluated()) {
            T result;
            asm("min.NaN.f32 %0, %1, %2;" : "=f"(result) : "f"(a), "f"(b));
            return result;
        }
    }
#endif
    return is_nan(b) ? b : select(b < a, b, a);
}

/// A count that is negative, or not below the width, shifts every bit out.
template <std::integral T> TENFOLD_HD TENFOLD_FUSED constexpr T shift_left(T a, T count) {
    const bool in_range = static_cast<std::make_unsigned_t<T>>(count) < 8 * sizeof(T);
    return in_range ? static_cast<T>(wrapping_t<T>(a) << count) : T{0};
}
template <std::integral T> TENFOLD_HD TENFOLD_FUSED constexpr T shift_right(T a, T count) {
    if (static_cast<std::make_unsigned_t<T>>(count) < 8 * sizeof(T))
        return static_cast<T>(a >> count);
    return static_cast<T>(a >> (8 * sizeof(T) - 1) >> 1);
}

/// The first value of floating type F above the range of integer type I.
template <std::floating_point F, std::integral I>
inline constexpr F past_range = static_cast<F>((highest<I> >> 1) + 1) * 2;

/// static_cast, except that floats saturate to an integer's range, with NaN giving 0, and complex
/// numbers give their real part.
TENFOLD_CALLS_EITHER_SIDE
template <class To, single From> TENFOLD_HD TENFOLD_FUSED constexpr To convert(const From& a) {
    if constexpr (std::same_as<To, From>) {
        return a;
    } else if constexpr (float16<From>) {
        return convert<To>(static_cast<float>(a));
    } else if constexpr (float16<To>) {
        return To(convert<float>(a));
    } else if constexpr (std::same_as<To, bool>) {
        return a != From(0);
    } else if constexpr (is_complex<From> && kind_of<To> < kind::complex) {
        return convert<To>(a.real());
    } else if constexpr (is_complex<To> && kind_of<From> < kind::complex) {
        return To(static_cast<typename To::value_type>(a));
    } else if constexpr (std::floating_point<From> && std::integral<To>) {
        if (is_nan(a)) return 0;
        if (a >= past_range<From, To>) return highest<To>;
        return a <= static_cast<From>(lowest<To>) ? lowest<To> : static_cast<To>(a);
    } else if constexpr (kind_of<To> == kind::custom && std::integral<From> &&
                         !requires { To{a}; }) {
        return To(static_cast<double>(a)); // To is built from a floating type
    } else {
        return static_cast<To>(a);
    }
}

/// `value` in every lane of a P.
template <class P, class T> TENFOLD_HD TENFOLD_FUSED constexpr P splat(const T& value) {
    return P(convert<element_t<P>>(value));
}

// The using-declarations leave a user's number type to argument-dependent lookup.

template <single T> TENFOLD_HD TENFOLD_FUSED constexpr auto abs(const T& a) {
    if constexpr (std::is_unsigned_v<T>) {
        return a;
    } else if constexpr (std::integral<T>) {
        return a < 0 ? negate(a) : a;
    } else {
#ifndef __CUDA_ARCH__
        if constexpr (std::floating_point<T>)
            if (std::is_constant_evaluated()) return a <= 0 ? T{0} - a : a;
#endif
        using std::abs;
        return abs(a);
    }
}
template <single T> TENFOLD_HD TENFOLD_FUSED constexpr T sqrt(const T& a) {
    using std::sqrt;
    return sqrt(a);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::simd
