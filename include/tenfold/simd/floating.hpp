// The exact functions of floating-point packs, and the tools that the approximated ones share.
// All have the names of <cmath>, so that an op finds either by argument-dependent lookup.
#pragma once

#include <tenfold/simd/lanes.hpp>

#ifdef TENFOLD_HAS_SIMD

namespace tenfold::detail::inline TENFOLD_ABI::simd {

template <class T> inline constexpr int mantissa_bits = std::numeric_limits<T>::digits - 1;
template <class T> inline constexpr int exponent_bias = std::numeric_limits<T>::max_exponent - 1;
template <class T> using bits_t = std::make_unsigned_t<signed_of_size<sizeof(T)>>;

template <std::floating_point T> constexpr T two_to(int exponent) {
    return std::bit_cast<T>(static_cast<bits_t<T>>(exponent + exponent_bias<T>)
                            << mantissa_bits<T>);
}

/// Adding this rounds to an integer, which the low bits of the sum then hold. Steps that rely on
/// rounding are concealed, so that -ffast-math cannot cancel one against the next.
template <class T> inline constexpr T rounder = 3 * two_to<T>(mantissa_bits<T> - 1);

/// The first argument for float, the second for double.
template <std::floating_point T, class F, class D>
constexpr auto by_precision([[maybe_unused]] const F& for_float,
                            [[maybe_unused]] const D& for_double) {
    if constexpr (std::same_as<T, float>) return for_float;
    else return for_double;
}

template <class T, class... Ts> constexpr array<T, 1 + sizeof...(Ts)> terms(T first, Ts... rest) {
    return {first, rest...};
}

/// terms[0] + terms[1] x + ..., by Horner's rule.
template <class T, int N, index_t Count>
TENFOLD_FUSED pack<T, N> polynomial(const pack<T, N>& x, const array<T, Count>& terms) {
    return [&]<index_t... I>(std::integer_sequence<index_t, I...>) TENFOLD_FUSED_LAMBDA {
        pack<T, N> sum = terms[Count - 1];
        ((sum = concealed(multiply_add(sum, x, terms[Count - 2 - I]))), ...);
        return sum;
    }(std::make_integer_sequence<index_t, Count - 1>{});
}

/// x + x^3 terms(x^2), given x^2.
template <class T, int N, index_t Count>
TENFOLD_FUSED pack<T, N> odd_series(const pack<T, N>& x, const pack<T, N>& square,
                                    const array<T, Count>& terms) {
    return multiply_add(square * polynomial(square, terms), x, x);
}

template <int Count, class T, int N, int... K>
TENFOLD_FUSED pack<T, N> shifted_left(const pack_of<T, N, K...>& a) {
    using result = pack<T, N>;
    TENFOLD_EACH(result, a.part[K] << Count);
}
template <int Count, class T, int N, int... K>
TENFOLD_FUSED pack<T, N> shifted_right(const pack_of<T, N, K...>& a) {
    using result = pack<T, N>;
    TENFOLD_EACH(result, a.part[K] >> Count);
}

#if XSIMD_WITH_AVX512BW
/// 2^n a, rounded once.
template <class T, int N, int... K>
TENFOLD_FUSED pack<T, N> scaled_by_power_of_two(const pack_of<T, N, K...>& a, const pack<T, N>& n) {
    using result = pack<T, N>;
    if constexpr (std::same_as<T, float>)
        TENFOLD_EACH(result, batch<T>(_mm512_scalef_ps(a.part[K], n.part[K])))
    else TENFOLD_EACH(result, batch<T>(_mm512_scalef_pd(a.part[K], n.part[K])))
}
#endif

/// Zero with the sign of `a`.
template <class T, int N> TENFOLD_FUSED pack<T, N> sign_of(const pack<T, N>& a) {
    return a ^ abs(a);
}

/// `a` with the lower half of its digits cleared: a product of two of these is exact.
template <class T, int N> TENFOLD_FUSED pack<T, N> upper_half(const pack<T, N>& a) {
    return bits_as<T>(bits_as<bits_t<T>>(a) & (~bits_t<T>{0} << (mantissa_bits<T> + 2) / 2));
}

/// A number of twice the precision, as the sum of two.
template <class T, int N> struct extended {
    pack<T, N> high, low;
};

/// The exponent of `large` must be at least that of `small`, unless it is 0.
template <class T, int N>
TENFOLD_FUSED extended<T, N> extended_sum(const pack<T, N>& large, const pack<T, N>& small) {
    pack<T, N> high = concealed(large + small);
    return {high, concealed(concealed(large - high) + small)};
}

template <class T, int N>
TENFOLD_FUSED extended<T, N> extended_product(const pack<T, N>& a, const pack<T, N>& b) {
    pack<T, N> high = a * b;
    if constexpr (has_fused_multiply_add) {
        return {high, concealed(multiply_add(a, b, -high))};
    } else { // Dekker's product
        pack<T, N> a1 = upper_half(a), a2 = concealed(a - a1), b1 = upper_half(b),
                   b2 = concealed(b - b1);
        return {high,
                concealed(concealed(concealed(a1 * b1 - high) + a1 * b2) + a2 * b1) + a2 * b2};
    }
}

// The packs go by value, so that the usual path need not keep them in memory.
// NOLINTBEGIN(performance-unnecessary-value-param)
template <class F, class M, class T, int N, class... Ps>
[[gnu::noinline]] TENFOLD_FLAT pack<T, N> patch_lanes(F exact, M rare, pack<T, N> usual,
                                                      Ps... args) {
    return call_lanewise<width<N, signed_of_size<sizeof(T)>>>(
        [&](T wanted, T value, auto... xs) { return wanted != 0 ? exact(xs...) : value; }, N,
        convert<T>(rare), usual, args...);
}
// NOLINTEND(performance-unnecessary-value-param)

/// `usual`, except in the `rare` lanes, which a function of single values computes. A lane's result
/// never depends on its neighbours.
template <class F, class T, int N, class... Ps>
TENFOLD_FUSED pack<T, N> patched(const pack<T, N>& usual, const mask<T, N>& rare, F exact,
                                 const Ps&... args) {
    if (any_lane(rare)) [[unlikely]]
        return patch_lanes(exact, rare, usual, args...);
    return usual;
}

template <class T, int N, int... K> TENFOLD_FUSED pack<T, N> sqrt(const pack_of<T, N, K...>& a) {
    using result = pack<T, N>;
#if XSIMD_WITH_NEON64 // xsimd estimates the root of floats there
    if constexpr (std::same_as<T, float>)
        TENFOLD_EACH(result, batch<T>(vsqrtq_f32(a.part[K].data)));
#endif
    TENFOLD_EACH(result, xsimd::sqrt(a.part[K]));
}

template <class T, int N>
TENFOLD_FUSED pack<T, N> copysign(const pack<T, N>& size, const pack<T, N>& sign) {
    return abs(size) | sign_of(sign);
}

template <class T, int N> TENFOLD_FUSED mask<T, N> signbit(const pack<T, N>& a) {
    return (sign_of(a) | T{1}) < T{0};
}

#if XSIMD_WITH_SSE4_1

template <class T, int N, int... K>
TENFOLD_FUSED pack<T, N> nearbyint(const pack_of<T, N, K...>& a) {
    using result = pack<T, N>;
    TENFOLD_EACH(result, xsimd::nearbyint(a.part[K]));
}
template <class T, int N, int... K> TENFOLD_FUSED pack<T, N> floor(const pack_of<T, N, K...>& a) {
    using result = pack<T, N>;
    TENFOLD_EACH(result, xsimd::floor(a.part[K]));
}

#else // xsimd's own emulation loses the sign of zero

template <class T, int N> TENFOLD_FUSED pack<T, N> nearbyint(const pack<T, N>& a) {
    constexpr T whole = two_to<T>(mantissa_bits<T>);
    pack<T, N> size = abs(a);
    return select(size < whole, concealed(size + whole) - whole, size) | sign_of(a);
}
template <class T, int N> TENFOLD_FUSED pack<T, N> floor(const pack<T, N>& a) {
    pack<T, N> nearest = concealed(nearbyint(a));
    return select(nearest > a, nearest - T{1}, nearest);
}

#endif

template <class T, int N> TENFOLD_FUSED pack<T, N> ceil(const pack<T, N>& a) { return -floor(-a); }
template <class T, int N> TENFOLD_FUSED pack<T, N> trunc(const pack<T, N>& a) {
    return floor(abs(a)) | sign_of(a);
}

template <class T, int N>
TENFOLD_FUSED pack<T, N> nextafter(const pack<T, N>& from, const pack<T, N>& to) {
    using bits = pack<bits_t<T>, N>;
    pack<T, N> outward = bits_as<T>(bits_as<bits_t<T>>(from) + bits(1)),
               inward = bits_as<T>(bits_as<bits_t<T>>(from) - bits(1));
    pack<T, N> next = select(from == T{0}, bits_as<T>(bits(1)) | sign_of(to),
                             select((from < to) ^ (from < T{0}), outward, inward));
    return select(is_nan(from) | is_nan(to), from + to, select(from == to, to, next));
}

/// Exact. One fused multiply-add finds it wherever the quotient has few enough digits.
template <class T, int N> TENFOLD_FUSED pack<T, N> fmod(const pack<T, N>& a, const pack<T, N>& b) {
    pack<T, N> x = abs(a), y = abs(b), quotient = floor(x / y),
               rest = multiply_add(-quotient, y, x);
    mask<T, N> is_exact = (quotient < two_to<T>(mantissa_bits<T>)) &
                          (y < highest<T>)&mask<T, N>(has_fused_multiply_add);
#ifdef __FAST_MATH__ // the quotient may come from an estimated reciprocal
    is_exact = is_exact & (abs(rest) < y);
#endif
    return patched(
        select(rest < T{0}, rest + y, rest) | sign_of(a), !is_exact,
        [](T p, T q) { return std::fmod(p, q); }, a, b);
}

/// Refines a guess at x^(-1/3), which needs no division, and then corrects the root once.
template <class T, int N> TENFOLD_FUSED pack<T, N> cbrt(const pack<T, N>& a) {
    using values = pack<T, N>;
    using bits = pack<bits_t<T>, N>;
    constexpr int shift = mantissa_bits<T> / 2, half = 4 * int{sizeof(T)};
    values size = abs(a);
    auto is_small = size < T{1};
    values x = size * select(is_small, values(two_to<T>(3 * shift)), values(two_to<T>(-3 * shift)));
    // The bits of a float are nearly its logarithm.
    constexpr auto magic = static_cast<bits_t<T>>((exponent_bias<T> - 0.05) * 4 / 3 *
                                                  two_to<double>(mantissa_bits<T>));
    bits high = shifted_right<half>(bits_as<bits_t<T>>(x)), third = (~bits_t<T>{0} >> half) / 3;
    if constexpr (std::same_as<T, double>) third = multiply_halves(high, third);
    else third = high * third;
    values r = bits_as<T>(magic - third);
    TENFOLD_UNROLL
    for (int k = 0; k < 2; ++k) {
        values error = multiply_add(-(x * r), r * r, T{1});
        r = multiply_add(r * error, multiply_add(error, T{2} / 9, T{1} / 3), r);
    }
    values square = r * r, root = x * square;
    root = multiply_add(multiply_add(-(root * root), root, x), square * (T{1} / 3), root);
    root = root * select(is_small, values(two_to<T>(-shift)), values(two_to<T>(shift)));
    return select((size > T{0}) & (size <= std::numeric_limits<T>::max()), root | sign_of(a), a);
}

/// Scaled by a power of two, so that the squares neither overflow nor vanish.
template <class T, int N> TENFOLD_FUSED pack<T, N> hypot(const pack<T, N>& a, const pack<T, N>& b) {
    using values = pack<T, N>;
    constexpr int safe = exponent_bias<T> / 2 - mantissa_bits<T>, shift = exponent_bias<T> * 3 / 4;
    values x = abs(a), y = abs(b), larger = extreme<true>(x, y);
    auto is_large = larger > two_to<T>(safe), is_small = larger < two_to<T>(-safe);
    if (!any_lane(is_large | is_nan(larger) | (is_small & (larger > T{0})))) [[likely]]
        return sqrt(multiply_add(x, x, y * y));
    values up = two_to<T>(shift), down = two_to<T>(-shift);
    values scale = select(is_large, down, select(is_small, up, values(1)));
    values p = x * scale, q = y * scale;
    values length =
        sqrt(multiply_add(p, p, q * q)) * select(is_large, up, select(is_small, down, values(1)));
    return select((x == highest<T>) | (y == highest<T>), values(highest<T>), length);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::simd

#endif
