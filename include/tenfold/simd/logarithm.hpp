// Logarithms of packs, and what is built on them: pow and the inverse hyperbolic functions.
// The long functions are not inlined: a call costs little beside them, and compiles once.
#pragma once

#include <tenfold/simd/exponential.hpp>

#ifdef TENFOLD_HAS_SIMD

namespace tenfold::detail::inline TENFOLD_ABI::simd {

/// 2 / (2k + 1) for Count values of k from First on: Taylor's series of 2 atanh.
template <class T, int First, int Count>
inline constexpr auto atanh_series = [] {
    array<T, Count> taylor{};
    for (int k = 0; k < Count; ++k) taylor[k] = T{2} / static_cast<T>(2 * (First + k) + 1);
    return taylor;
}();

/// A positive, finite argument as 2^n (1 + f), with 1 + f between sqrt(1/2) and sqrt(2).
template <class T, int N> struct log_split {
    using values = pack<T, N>;

    values n, f;

    TENFOLD_FUSED explicit log_split(const values& a) {
        using bits = bits_t<T>;
        constexpr T shift = two_to<T>(mantissa_bits<T>);
        constexpr bits fraction = (bits{1} << mantissa_bits<T>)-1,
                       root_half = std::bit_cast<bits>(std::numbers::sqrt2_v<T> / 2);
        auto is_subnormal = a < std::numeric_limits<T>::min();
        // This addition carries into the exponent at sqrt(2).
        auto moved = bits_as<bits>(select(is_subnormal, a * shift, a)) +
                     (std::bit_cast<bits>(T{1}) - root_half);
        n = concealed(
            bits_as<T>(shifted_right<mantissa_bits<T>>(moved) | std::bit_cast<bits>(shift)) -
            select(is_subnormal, values(shift + exponent_bias<T> + mantissa_bits<T>),
                   values(shift + exponent_bias<T>)));
        f = concealed(bits_as<T>((moved & fraction) + root_half) - T{1});
    }

    /// log(1 + f) - f + more. With s = f / (f + 2), log(1 + f) = 2 atanh s, and 2s = f - s f.
    TENFOLD_FUSED values past_f(const values& more) const {
        values s = f / (f + T{2}), square = s * s;
        values series = polynomial(square, atanh_series<T, 1, by_precision<T>(4, 10)>);
        return concealed(multiply_add(s, concealed(multiply_add(square, series, -f)), more));
    }

    /// The logarithm, plus a small term.
    TENFOLD_FUSED values natural(const values& small) const {
        return multiply_add(n, ln2_high<T>, concealed(past_f(small) + f));
    }
};

/// `usual` where `a` is positive and finite, else the logarithm of `a` to any base.
template <class T, int N>
TENFOLD_FUSED pack<T, N> log_or(const pack<T, N>& a, const pack<T, N>& usual) {
    using values = pack<T, N>;
    using limits = std::numeric_limits<T>;
    values special =
        select(a == T{0}, values(lowest<T>), select(a < T{0}, values(not_a_number<T>), a));
    return select((a > T{0}) & (a <= limits::max()), usual, special);
}

template <class T, int N> TENFOLD_FUSED pack<T, N> log(const pack<T, N>& a) {
    log_split<T, N> x(a);
    return log_or(a, x.natural(x.n * ln2_low<T>));
}

/// The logarithm of the rounded sum, plus what the rounding took.
template <class T, int N> TENFOLD_FUSED pack<T, N> log1p(const pack<T, N>& a) {
    pack<T, N> sum = concealed(a + T{1});
    log_split<T, N> x(sum);
    pack<T, N> lost = concealed(a - concealed(sum - T{1})) / sum;
    return log_or(sum, x.natural(multiply_add(x.n, ln2_low<T>, lost))) | sign_of(a);
}

/// To another base, given the logarithms of 2 and of e, each as a short part and the rest. The
/// leading products are exact, so that a power of the base gives an integer.
template <class T, int N>
TENFOLD_FUSED pack<T, N> rebased_log(const pack<T, N>& a, const array<T, 2>& of_2,
                                     const array<T, 2>& of_e) {
    log_split<T, N> x(a);
    pack<T, N> head = upper_half(x.f), tail = x.past_f(concealed(x.f - head));
    auto [high, low] = extended_sum(x.n * of_2[0], head * of_e[0]);
    low = multiply_add(x.n, of_2[1], multiply_add(head, of_e[1], low));
    return log_or(a, high + concealed(multiply_add(tail, of_e[0] + of_e[1], low)));
}

template <class T, int N> TENFOLD_FUSED pack<T, N> log2(const pack<T, N>& a) {
    return rebased_log(a, terms(T{1}, T{0}),
                       by_precision<T>(terms(0x1.716p+0f, -0x1.7135a8p-13f),
                                       terms(0x1.7154768p+0, -0x1.6a3e80f444178p-27)));
}

template <class T, int N> TENFOLD_FUSED pack<T, N> log10(const pack<T, N>& a) {
    return rebased_log(a,
                       by_precision<T>(terms(0x1.344p-2f, 0x1.3509f8p-18f),
                                       terms(0x1.344135p-2, 0x1.3ef3fde623e25p-31)),
                       by_precision<T>(terms(0x1.bccp-2f, -0x1.09d5b2p-15f),
                                       terms(0x1.bcb7b18p-2, -0x1.6c8d78e6acaa4p-29)));
}

/// log1p(usual), or log(2x) where x is so large that `usual`, about 2x, may have overflowed.
template <class T, int N>
[[gnu::noinline]] TENFOLD_FLAT pack<T, N> log1p_or_doubled(const pack<T, N>& usual,
                                                           const pack<T, N>& x) {
    using values = pack<T, N>;
    auto is_large = x > two_to<T>(mantissa_bits<T>);
    return log1p(select(is_large, x, usual)) +
           select(is_large, values(std::numbers::ln2_v<T>), values(0));
}

template <class T, int N> TENFOLD_FUSED pack<T, N> asinh(const pack<T, N>& a) {
    pack<T, N> x = abs(a), square = x * x;
    return log1p_or_doubled(x + square / (sqrt(square + T{1}) + T{1}), x) | sign_of(a);
}

template <class T, int N> TENFOLD_FUSED pack<T, N> acosh(const pack<T, N>& a) {
    pack<T, N> above = concealed(a - T{1});
    return select(a < T{1}, pack<T, N>(not_a_number<T>),
                  log1p_or_doubled(above + sqrt(above * (a + T{1})), a));
}

template <class T, int N> TENFOLD_FUSED pack<T, N> atanh(const pack<T, N>& a) {
    pack<T, N> x = abs(a);
    return (log1p((x + x) / (T{1} - x)) * T{0.5}) | sign_of(a);
}

/// x^y for x >= 0. Double carries the digits that a float's logarithm lacks.
template <int N>
TENFOLD_FUSED pack<float, N> unsigned_pow(const pack<float, N>& x, const pack<float, N>& y) {
    return convert<float>(exp(convert<double>(y) * log(convert<double>(x))));
}

/// The same with a logarithm of 65 bits: an error of 2^-53 in y log x may be one of 745 ulp.
template <int N>
TENFOLD_FUSED pack<double, N> unsigned_pow(const pack<double, N>& a, const pack<double, N>& y) {
    using values = pack<double, N>;
    log_split<double, N> x(a);

    // s + s_low = f / (f + 2)
    auto below = extended_sum(values(2), x.f);
    values inverse = 1. / below.high, s = x.f * inverse;
    auto back = extended_product(s, below.high);
    values s_low = (concealed(concealed(x.f - back.high) - back.low) - s * below.low) * inverse;

    // log a = n ln 2 + 2s + 2s^3 / 3 + ..., where only these three need more than a double.
    auto square = extended_product(s, s), cube = extended_product(square.high, s),
         third = extended_product(cube.high, values(2. / 3));
    values low = cube.high * square.high * polynomial(square.high, atanh_series<double, 2, 11>);
    low = multiply_add(multiply_add(square.low, s, cube.low), 2. / 3, low + third.low);
    low = multiply_add(cube.high, 0x1.5555555555555p-55, low); // what 2. / 3 lacks
    low =
        multiply_add(s_low, multiply_add(square.high, multiply_add(square.high, 2., 2.), 2.), low);
    auto series = extended_sum(s + s, third.high),
         whole = extended_sum(x.n * ln2_high<double>, series.high);
    auto logarithm = extended_sum(
        whole.high, concealed(multiply_add(x.n, ln2_low<double>, low + series.low + whole.low)));

    auto power = extended_product(y, log_or(a, logarithm.high));
    values bounded = clamped(power.high, exp_underflow<double>, exp_overflow<double>);
    exp_split<double, N> e(bounded, 2 * exponent_bias<double>);
    values lost =
        multiply_add(e.n, -ln2_low<double>,
                     concealed(concealed(multiply_add(e.n, -ln2_high<double>, bounded)) - e.r));
    lost =
        select(bounded == power.high, lost + multiply_add(y, logarithm.low, power.low), values(0));
    // With one rounding at the end, a result that a double can hold is exact.
    auto linear = extended_sum(values(1), e.r);
    values curve = e.r * e.r * e.series();
    return e.scaled(linear.high +
                    concealed(multiply_add(lost, linear.high + curve, linear.low) + curve));
}

/// With the special cases of C's pow.
template <class T, int N>
[[gnu::noinline]] TENFOLD_FLAT pack<T, N> pow(const pack<T, N>& x, const pack<T, N>& y) {
    using values = pack<T, N>;
    values size = abs(x), power = unsigned_pow(size, y);
    if (!any_lane(!((x > T{0}) & (size + abs(y) < highest<T>)))) [[likely]]
        return power;
    values half = y * T{0.5};
    auto is_whole = floor(y) == y, is_odd = is_whole & (floor(half) != half);
    values result =
        select((y == T{0}) | (x == T{1}) | ((size == T{1}) & is_whole), values(1), power);
    return select((x < T{0}) & (size < highest<T>)&!is_whole, values(not_a_number<T>),
                  select(is_odd, result | sign_of(x), result));
}

} // namespace tenfold::detail::inline TENFOLD_ABI::simd

#endif
