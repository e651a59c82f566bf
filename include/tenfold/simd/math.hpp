// Elementary functions of packs. All but sqrt are our own: xsimd's exp overflows early and drops
// subnormal results, its tanh is slow, and its log of doubles fails our sweep on SSE2 in 13.2.
#pragma once

#include <tenfold/core/aggregates.hpp>
#include <tenfold/simd/pack.hpp>

#ifdef TENFOLD_HAS_SIMD

#include <bit>
#include <numbers>

namespace tenfold::detail::inline TENFOLD_ABI::simd {

template <std::floating_point T> struct exp_constants;

template <> struct exp_constants<float> {
    static constexpr float underflow = -104.f, overflow = 89.f;
    static constexpr float ln2_high = 0.693359375f, ln2_low = -2.12194440e-4f;
    /// A minimax fit of (exp(r) - 1 - r) / r^2.
    static constexpr array<float, 5> series{0.499999982f, 0.166665436f, 0.0416671999f,
                                            0.00836652068f, 0.00138825216f};
};

template <> struct exp_constants<double> {
    static constexpr double underflow = -746., overflow = 710.;
    static constexpr double ln2_high = 0x1.62e42feep-1, ln2_low = 0x1.a39ef35793c76p-33;
    /// Taylor's series of (exp(r) - 1 - r) / r^2.
    static constexpr array<double, 12> series = [] {
        array<double, 12> terms{};
        double factorial = 1;
        for (int k = 0; k < 12; ++k) terms[k] = 1 / (factorial *= k + 2);
        return terms;
    }();
};

/// terms[0] + terms[1] x + ..., by Horner's rule.
template <class T, int N, index_t Count>
TENFOLD_INLINE pack<T, N> polynomial(const pack<T, N>& x, const array<T, Count>& terms) {
    pack<T, N> sum = terms[Count - 1];
    TENFOLD_UNROLL
    for (index_t k = Count - 2; k >= 0; --k) sum = concealed(multiply_add(sum, x, terms[k]));
    return sum;
}

/// x split as n ln 2 + r, with |r| <= ln(2) / 2.
template <class T, int N> struct exp_split {
    using values = pack<T, N>;
    using integers = pack<std::make_unsigned_t<signed_of_size<sizeof(T)>>, N>;
    using constants = exp_constants<T>;
    static constexpr int mantissa_bits = std::numeric_limits<T>::digits - 1;
    static constexpr int bias = std::numeric_limits<T>::max_exponent - 1;

    integers exponent; ///< n + offset, in the low bits
    values r;
    values series; ///< (exp(r) - 1 - r) / r^2

    TENFOLD_INLINE exp_split(const values& x, int offset) {
        // Adding 1.5 * 2^mantissa_bits rounds to an integer. Each step is concealed so that
        // -ffast-math cannot cancel it against the next.
        const T rounder = static_cast<T>((std::int64_t{3} << (mantissa_bits - 1)) + offset);
        values shifted = concealed(multiply_add(x, std::numbers::log2e_v<T>, rounder));
        values n = concealed(shifted - rounder);
        exponent = bits_as<element_t<integers>>(shifted);
        r = multiply_add(n, -constants::ln2_low,
                         concealed(multiply_add(n, -constants::ln2_high, x)));

        series = polynomial(r, constants::series);
    }

    /// 2 to the power of a biased exponent.
    static TENFOLD_INLINE values power_of_two(const integers& biased) {
        return bits_as<T>(each<integers>(
            [](auto e) TENFOLD_ALWAYS_INLINE { return e << mantissa_bits; }, biased));
    }
};

template <class T, int N> TENFOLD_INLINE pack<T, N> exp(const pack<T, N>& a) {
    using split = exp_split<T, N>;
    using values = pack<T, N>;
    values bounded = extreme<false>(extreme<true>(a, values(exp_constants<T>::underflow)),
                                    values(exp_constants<T>::overflow));
    split x(bounded, 2 * split::bias);
    values near_one = multiply_add(multiply_add(x.series, x.r, T{1}), x.r, T{1});
    // Scaling in two halves reaches subnormal and infinite results with one rounding.
    auto half = each<typename split::integers>([](auto e) TENFOLD_ALWAYS_INLINE { return e >> 1; },
                                               x.exponent);
    return multiply(multiply(near_one, split::power_of_two(half)),
                    split::power_of_two(x.exponent - half));
}

/// A minimax fit x P(x^2) / Q(x^2) on [0, 9], past which tanh rounds to 1.
template <int N> TENFOLD_INLINE pack<float, N> tanh(const pack<float, N>& a) {
    using values = pack<float, N>;
    static constexpr array<float, 5> p{1.f, 0.133839801f, 0.00349899638f, 2.06612694e-05f,
                                       1.34198306e-08f};
    static constexpr array<float, 5> q{1.f, 0.46717301f, 0.0258902069f, 0.000329103903f,
                                       7.80473272e-07f};
    values size = abs(a), x = extreme<false>(size, values(9)), square = x * x;
    return extreme<false>(x * polynomial(square, p) / polynomial(square, q), values(1)) |
           (a ^ size);
}

/// tanh(x) = m / (m + 2) with m = exp(2x) - 1, which is formed without cancellation.
template <int N> TENFOLD_INLINE pack<double, N> tanh(const pack<double, N>& a) {
    using T = double;
    using split = exp_split<T, N>;
    using values = pack<T, N>;
    values size = abs(a);
    values bounded = extreme<false>(size, values(20)); // from there on it rounds to 1
    split x(bounded + bounded, split::bias);
    values scale = split::power_of_two(x.exponent);
    values m = multiply_add(concealed(multiply_add(x.series, x.r * x.r, x.r)), scale,
                            concealed(scale - T{1}));
    return (m / (m + T{2})) | (a ^ size);
}

template <class T, int N> TENFOLD_INLINE pack<T, N> sqrt(const pack<T, N>& a) {
    using result = pack<T, N>;
    TENFOLD_EACH1(result, a, xsimd::sqrt(x));
}

/// With x = 2^n m and s = (m - 1) / (m + 1), log x = n ln 2 + 2s + 2s^3 / 3 + 2s^5 / 5 + ...
template <class T, int N> TENFOLD_INLINE pack<T, N> log(const pack<T, N>& a) {
    using split = exp_split<T, N>;
    using values = pack<T, N>;
    using bits = element_t<typename split::integers>;
    using limits = std::numeric_limits<T>;
    constexpr int count = std::same_as<T, float> ? 4 : 10;
    static constexpr auto series = [] {
        array<T, count> terms{};
        for (int k = 0; k < count; ++k) terms[k] = T{2} / static_cast<T>(2 * k + 3);
        return terms;
    }();
    constexpr bits one = bits{1} << split::mantissa_bits,
                   root_half = std::bit_cast<bits>(std::numbers::sqrt2_v<T> / 2);
    constexpr auto shift = static_cast<T>(one);

    // Adding this carries into the exponent at sqrt(2), which leaves m between sqrt(1/2) and
    // sqrt(2).
    auto is_subnormal = a < limits::min();
    auto moved =
        bits_as<bits>(select(is_subnormal, a * shift, a)) + (std::bit_cast<bits>(T{1}) - root_half);
    auto exponent = each<decltype(moved)>(
        [](auto e) TENFOLD_ALWAYS_INLINE { return e >> split::mantissa_bits; }, moved);
    values n = concealed(bits_as<T>(exponent | std::bit_cast<bits>(shift)) -
                         select(is_subnormal, values(shift + split::bias + split::mantissa_bits),
                                values(shift + split::bias)));
    values f = concealed(bits_as<T>((moved & (one - 1)) + root_half) - T{1});

    // 2s = f - s f, which keeps the leading term exact.
    values s = f / (f + T{2}), square = multiply(s, s);
    values small = multiply_add(s, concealed(multiply_add(square, polynomial(square, series), -f)),
                                multiply(n, values(exp_constants<T>::ln2_low)));
    values finite = multiply_add(n, exp_constants<T>::ln2_high, concealed(concealed(small) + f));
    values special = select(a == T{0}, values(-limits::infinity()),
                            select(a < T{0}, values(limits::quiet_NaN()), a));
    return select((a > T{0}) & (a <= limits::max()), finite, special);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::simd

#endif
