// Exponentials and hyperbolic functions of packs. xsimd's overflow early, drop subnormal results
// and lose the sign of zero. Here and in the files beside it, the series are minimax fits of the
// relative error unless they say otherwise.
#pragma once

#include <tenfold/simd/floating.hpp>

#ifdef TENFOLD_HAS_SIMD

#include <numbers>

namespace tenfold::detail::inline TENFOLD_ABI::simd {

/// ln 2 in two parts, of which the first times any exponent is exact.
template <class T> inline constexpr T ln2_high = by_precision<T>(0.693359375f, 0x1.62e42feep-1);
template <class T>
inline constexpr T ln2_low = by_precision<T>(-2.12194440e-4f, 0x1.a39ef35793c76p-33);

/// `a` within [low, high]. NaN stays.
template <class T, int N>
TENFOLD_FUSED pack<T, N> clamped(const pack<T, N>& a, std::type_identity_t<T> low,
                                 std::type_identity_t<T> high) {
    return extreme<false>(extreme<true>(a, pack<T, N>(low)), pack<T, N>(high));
}

/// Past these, exp gives 0 and twice the largest number.
template <class T> inline constexpr T exp_underflow = by_precision<T>(-104.f, -746.);
template <class T> inline constexpr T exp_overflow = by_precision<T>(90.f, 711.);

/// An argument as n ln 2 + r, with |r| <= ln(2) / 2.
template <class T, int N> struct exp_split {
    using values = pack<T, N>;

    pack<bits_t<T>, N> exponent; ///< n + offset, in the low bits
    values n, r;

    TENFOLD_FUSED exp_split(const values& x, int offset, T octaves = std::numbers::log2e_v<T>) {
        values shifted = concealed(multiply_add(x, octaves, rounder<T> + static_cast<T>(offset)));
        n = concealed(shifted - (rounder<T> + static_cast<T>(offset)));
        exponent = bits_as<bits_t<T>>(shifted);
        r = multiply_add(n, -ln2_low<T>, concealed(multiply_add(n, -ln2_high<T>, x)));
    }

    /// (exp(r) - 1 - r) / r^2. For double it is Taylor's series.
    TENFOLD_FUSED values series() const {
        static constexpr auto fit = by_precision<T>(
            terms(0.499999982f, 0.166665436f, 0.0416671999f, 0.00836652068f, 0.00138825216f), [] {
                array<double, 12> taylor{};
                double factorial = 1;
                for (int k = 0; k < 12; ++k) taylor[k] = 1 / (factorial *= k + 2);
                return taylor;
            }());
        return polynomial(r, fit);
    }

    TENFOLD_FUSED values exp_of_r() const {
        return multiply_add(multiply_add(series(), r, T{1}), r, T{1});
    }

    /// 2^n, if the offset is the exponent's bias.
    TENFOLD_FUSED values scale() const { return power_of_two(exponent); }

    /// 2^(n + Shift) a, if the offset is twice the bias plus Shift.
    template <int Shift = 0> TENFOLD_FUSED values scaled(const values& a) const {
#if XSIMD_WITH_AVX512BW
        return scaled_by_power_of_two(a, Shift == 0 ? n : n + T{Shift});
#else
        // Two halves reach subnormal and infinite results with one rounding.
        auto half = shifted_right<1>(exponent);
        return a * power_of_two(half) * power_of_two(exponent - half);
#endif
    }

  private:
    static TENFOLD_FUSED values power_of_two(const pack<bits_t<T>, N>& biased) {
        return bits_as<T>(shifted_left<mantissa_bits<T>>(biased));
    }
};

/// 2^Shift exp(a).
template <int Shift = 0, class T, int N> TENFOLD_FUSED pack<T, N> exp(const pack<T, N>& a) {
    exp_split<T, N> x(clamped(a, exp_underflow<T>, exp_overflow<T>), 2 * exponent_bias<T> + Shift);
    return x.template scaled<Shift>(x.exp_of_r());
}

template <class T, int N> TENFOLD_FUSED pack<T, N> exp2(const pack<T, N>& a) {
    pack<T, N> bounded = clamped(a, exp_underflow<T> * T{1.5}, exp_overflow<T> * T{1.5});
    exp_split<T, N> x(bounded, 2 * exponent_bias<T>, 1);
    x.r = concealed(bounded - x.n) * std::numbers::ln2_v<T>;
    return x.scaled(x.exp_of_r());
}

/// 2^n (exp(r) - 1) + (2^n - 1), at half scale because 2^n alone may overflow.
template <class T, int N> TENFOLD_FUSED pack<T, N> expm1(const pack<T, N>& a) {
    exp_split<T, N> x(clamped(a, -40, by_precision<T>(89.f, 710.)), exponent_bias<T> - 1);
    pack<T, N> small = concealed(multiply_add(x.series(), x.r * x.r, x.r)), half = x.scale();
    pack<T, N> large = concealed(multiply_add(small, half, concealed(half - T{0.5}))) * T{2};
    return select(x.n == T{0}, small, large) | sign_of(a);
}

template <class T, int N> TENFOLD_FUSED pack<T, N> cosh(const pack<T, N>& a) {
    pack<T, N> half = exp<-1>(abs(a));
    return half + T{0.25} / half;
}

template <class T, int N> TENFOLD_FUSED pack<T, N> sinh(const pack<T, N>& a) {
    static constexpr auto below_one =
        by_precision<T>(terms(0.16666718f, 0.008330209f, 2.0377543e-04f),
                        terms(0.16666666666666669, 0.008333333333333139, 0.00019841269841437828,
                              2.755731915529782e-06, 2.5052123403977658e-08, 1.605723996449852e-10,
                              7.759322563673956e-13));
    pack<T, N> x = abs(a), half = exp<-1>(x);
    return select(x < T{1}, odd_series(x, x * x, below_one), half - T{0.25} / half) | sign_of(a);
}

/// x P(x^2) / Q(x^2) on [0, 9], past which tanh rounds to 1.
template <int N> TENFOLD_FUSED pack<float, N> tanh(const pack<float, N>& a) {
    using values = pack<float, N>;
    static constexpr auto p =
        terms(1.f, 0.133839801f, 0.00349899638f, 2.06612694e-05f, 1.34198306e-08f);
    static constexpr auto q =
        terms(1.f, 0.46717301f, 0.0258902069f, 0.000329103903f, 7.80473272e-07f);
    values x = extreme<false>(abs(a), values(9)), square = x * x;
    return extreme<false>(x * polynomial(square, p) / polynomial(square, q), values(1)) |
           sign_of(a);
}

/// m / (m + 2) with m = exp(2x) - 1, which is formed without cancellation.
template <int N> TENFOLD_FUSED pack<double, N> tanh(const pack<double, N>& a) {
    using values = pack<double, N>;
    values bounded = extreme<false>(abs(a), values(20)); // from there on it rounds to 1
    exp_split<double, N> x(bounded + bounded, exponent_bias<double>);
    values m = multiply_add(concealed(multiply_add(x.series(), x.r * x.r, x.r)), x.scale(),
                            concealed(x.scale() - 1.));
    return (m / (m + 2.)) | sign_of(a);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::simd

#endif
