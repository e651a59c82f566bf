// Functions of a complex number whose textbook formulas cancel. libc++ and CUDA use those formulas,
// and so lose every digit near a pole of tanh, or of asinh(-1e4). The inverses here follow Kahan,
// "Branch Cuts for Complex Elementary Functions" (1987).
#pragma once

#include <tenfold/simd/complex.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::stable {

/// Whether the functions here take z. Infinities, NaN and values about to overflow are left to the
/// standard library, which has a rule for each.
TENFOLD_CALLS_EITHER_SIDE
template <simd::complex_lanes Z, class T = typename Z::value_type>
TENFOLD_HD bool takes(const Z& z) {
    return T{1.0625} * (std::fabs(z.real()) + std::fabs(z.imag())) < simd::highest<T>;
}

/// The root of x + iy, with each part accurate by itself.
TENFOLD_CALLS_EITHER_SIDE
template <simd::complex_lanes Z, class T = typename Z::value_type> TENFOLD_HD Z root(T x, T y) {
    // Away from overflow and from subnormal numbers.
    const T scale = std::fabs(x) + std::fabs(y) < 1 ? T{0x1p32} : T{0.5}, square = scale * scale;
    const T sum = std::fabs(x * square) + std::hypot(x * square, y * square);
    const T larger = std::sqrt(sum / 2) / scale,
            smaller = sum == 0 ? 0 : std::fabs(y) / (2 * larger);
    return x < 0 ? Z(smaller, std::copysign(larger, y)) : Z(larger, std::copysign(smaller, y));
}

TENFOLD_CALLS_EITHER_SIDE
template <simd::complex_lanes Z, class T = typename Z::value_type> TENFOLD_HD Z log(const Z& z) {
    const T x = std::fabs(z.real()), y = std::fabs(z.imag()),
            angle = std::atan2(z.imag(), z.real());
    const T larger = x < y ? y : x, smaller = x < y ? x : y;
    if (1 < 2 * larger && larger < 2)
        return {std::log1p((larger - 1) * (larger + 1) + smaller * smaller) / 2, angle};
    const T ratio = larger == 0 ? 0 : smaller / larger;
    return {std::log(larger) + std::log1p(ratio * ratio) / 2, angle};
}

// <complex> lacks these two. Near 0 they keep the digits that adding 1 would lose.

TENFOLD_CALLS_EITHER_SIDE
template <simd::complex_lanes Z> TENFOLD_HD Z expm1(const Z& z) {
    const auto half_sine = std::sin(z.imag() / 2);
    return {std::expm1(z.real()) * std::cos(z.imag()) - 2 * half_sine * half_sine,
            z.imag() == 0 ? z.imag() : std::exp(z.real()) * std::sin(z.imag())};
}

/// For |z| < 1/2.
TENFOLD_CALLS_EITHER_SIDE
template <simd::complex_lanes Z> TENFOLD_HD Z log1p(const Z& z) {
    return {std::log1p(z.real() * (2 + z.real()) + z.imag() * z.imag()) / 2,
            std::atan2(z.imag(), 1 + z.real())};
}

TENFOLD_CALLS_EITHER_SIDE
template <simd::complex_lanes Z, class T = typename Z::value_type> TENFOLD_HD Z tanh(const Z& z) {
    const T x = z.real(), cosine = std::cos(z.imag()), product = std::sin(z.imag()) * cosine;
    if (std::fabs(x) > 40) // where the square below would overflow in float
        return {std::copysign(T{1}, x), 4 * product * std::exp(-2 * std::fabs(x))};
    const T sine = std::sinh(x), below = sine * sine + cosine * cosine;
    return {sine * std::cosh(x) / below, product / below};
}

TENFOLD_CALLS_EITHER_SIDE
template <simd::complex_lanes Z, class T = typename Z::value_type> TENFOLD_HD Z atanh(const Z& z) {
    const T x = std::fabs(z.real()), y = z.imag(), distance = std::hypot(1 - x, y);
    const T real = 2 * distance < 1 ? (std::log(std::hypot(1 + x, y)) - std::log(distance)) / 2
                                    : std::log1p(4 * (x / distance) / distance) / 4;
    return {std::copysign(real, z.real()), (std::atan2(y, 1 + x) + std::atan2(y, 1 - x)) / 2};
}

TENFOLD_CALLS_EITHER_SIDE
template <simd::complex_lanes Z> TENFOLD_HD Z asin(const Z& z) {
    const Z a = root<Z>(1 - z.real(), -z.imag()), b = root<Z>(1 + z.real(), z.imag());
    return {std::atan2(z.real(), a.real() * b.real() - a.imag() * b.imag()),
            std::asinh(a.real() * b.imag() - a.imag() * b.real())};
}

TENFOLD_CALLS_EITHER_SIDE
template <simd::complex_lanes Z> TENFOLD_HD Z acosh(const Z& z) {
    const Z a = root<Z>(z.real() - 1, z.imag()), b = root<Z>(z.real() + 1, z.imag());
    return {std::asinh(a.real() * b.real() + a.imag() * b.imag()),
            2 * std::atan2(a.imag(), b.real())};
}

TENFOLD_CALLS_EITHER_SIDE
template <simd::complex_lanes Z> TENFOLD_HD Z acos(const Z& z) {
    const Z w = stable::acosh(z);
    return {std::fabs(w.imag()), -std::copysign(w.real(), z.imag())};
}

/// Swapping the parts of the argument and of the result turns a circular function into its
/// hyperbolic one, and back.
TENFOLD_CALLS_EITHER_SIDE
template <simd::complex_lanes Z> TENFOLD_HD Z swapped(const Z& z) { return {z.imag(), z.real()}; }

TENFOLD_CALLS_EITHER_SIDE
template <simd::complex_lanes Z> TENFOLD_HD Z tan(const Z& z) {
    return swapped(stable::tanh(swapped(z)));
}
TENFOLD_CALLS_EITHER_SIDE
template <simd::complex_lanes Z> TENFOLD_HD Z atan(const Z& z) {
    return swapped(stable::atanh(swapped(z)));
}
TENFOLD_CALLS_EITHER_SIDE
template <simd::complex_lanes Z> TENFOLD_HD Z asinh(const Z& z) {
    return swapped(stable::asin(swapped(z)));
}

} // namespace tenfold::detail::inline TENFOLD_ABI::stable
