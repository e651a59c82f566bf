// Trigonometric functions of packs, and their inverses.
#pragma once

#include <tenfold/simd/floating.hpp>

#ifdef TENFOLD_HAS_SIMD

#include <numbers>

namespace tenfold::detail::inline TENFOLD_ABI::simd {

/// pi / 2 as a sum, and the largest angle that it reduces accurately. Without a fused multiply-add
/// the parts must be short, so that their multiples are exact.
template <class T>
inline constexpr auto right_angle_parts = [] {
    if constexpr (has_fused_multiply_add)
        return by_precision<T>(
            terms(0x1.921fb6p+0f, -0x1.777a5cp-25f, -0x1.ee59dap-50f),
            terms(0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110));
    else
        return by_precision<T>(
            terms(0x1.922p+0f, -0x1.2aep-18f, -0x1.deap-31f, 0x1.184p-44f, 0x1.a62634p-58f),
            terms(0x1.921fb544p+0, 0x1.0b4611a6p-34, 0x1.3198a2ep-69, 0x1.b839a252049c1p-104));
}();
template <class T>
inline constexpr T largest_reduced_angle =
    two_to<T>(has_fused_multiply_add ? by_precision<T>(18, 40) : by_precision<T>(12, 20));

/// A non-negative angle as some right angles and a rest within pi / 4 of 0.
template <class T, int N> struct angle_split {
    using values = pack<T, N>;

    pack<bits_t<T>, N> turns; ///< the right angles, in the low bits
    values sine, cosine;      ///< of the rest

    TENFOLD_FUSED angle_split(const values& angle, int added_turns) {
        static constexpr auto odd = by_precision<T>(
            terms(-0.16666652f, 0.008332011f, -1.9494731e-04f),
            terms(-0.16666666666666616, 0.008333333333318026, -0.00019841269826256577,
                  2.7557312452121808e-06, -2.505056349336042e-08, 1.5885518732870092e-10));
        static constexpr auto even = by_precision<T>(
            terms(1.f, -0.5f, 0.041666612f, -0.0013886456f, 2.4361838e-05f),
            terms(1., -0.5, 0.0416666666666664, -0.0013888888888853855, 2.4801587279862072e-05,
                  -2.75573120172003e-07, 2.087544269643101e-09, -1.1346420932492761e-11));
        const T offset = rounder<T> + static_cast<T>(added_turns);
        values shifted = concealed(multiply_add(angle, 2 * std::numbers::inv_pi_v<T>, offset));
        values count = concealed(shifted - offset), rest = angle;
        TENFOLD_UNROLL
        for (const T part : right_angle_parts<T>)
            rest = concealed(multiply_add(count, -part, rest));
        turns = bits_as<bits_t<T>>(shifted);
        values square = rest * rest;
        sine = odd_series(rest, square, odd);
        cosine = polynomial(square, even);
    }

    /// Bit `Bit` of the turns, as the sign of a zero.
    template <int Bit> TENFOLD_FUSED values sign_from() const {
        return sign_of(bits_as<T>(shifted_left<8 * int{sizeof(T)} - 1 - Bit>(turns)));
    }
    TENFOLD_FUSED values whole_sine() const {
        return select(signbit(sign_from<0>()), cosine, sine) ^ sign_from<1>();
    }
};

// Larger angles need more digits of pi than is worth keeping in lanes.

template <class T, int N> TENFOLD_FUSED pack<T, N> sin(const pack<T, N>& a) {
    return patched(
        angle_split<T, N>(abs(a), 0).whole_sine() ^ sign_of(a), abs(a) > largest_reduced_angle<T>,
        [](T x) { return std::sin(x); }, a);
}

template <class T, int N> TENFOLD_FUSED pack<T, N> cos(const pack<T, N>& a) {
    return patched(
        angle_split<T, N>(abs(a), 1).whole_sine(), abs(a) > largest_reduced_angle<T>,
        [](T x) { return std::cos(x); }, a);
}

template <class T, int N> TENFOLD_FUSED pack<T, N> tan(const pack<T, N>& a) {
    angle_split<T, N> angle(abs(a), 0);
    auto is_odd = signbit(angle.template sign_from<0>());
    pack<T, N> ratio =
        select(is_odd, -angle.cosine, angle.sine) / select(is_odd, angle.sine, angle.cosine);
    return patched(
        ratio ^ sign_of(a), abs(a) > largest_reduced_angle<T>, [](T x) { return std::tan(x); }, a);
}

template <class T> inline constexpr T right_angle = std::numbers::pi_v<T> / 2;

/// asin x up to 1/2. Above, half of acos x, which is asin sqrt((1 - x) / 2).
template <class T, int N> TENFOLD_FUSED pack<T, N> folded_asin(const pack<T, N>& x) {
    static constexpr auto fit =
        by_precision<T>(terms(0.16666754f, 0.07495243f, 0.045476895f, 0.024148794f, 0.04221636f),
                        terms(0.16666666666665383, 0.07500000000342825, 0.04464285682373851,
                              0.030381959318925403, 0.022371753844037723, 0.017359766046830902,
                              0.01388464967117615, 0.012172939402635722, 0.006512327409537432,
                              0.019569883062830775, -0.016287800454828257, 0.03195470349049416));
    auto is_folded = x > T{0.5};
    pack<T, N> square = select(is_folded, concealed(T{1} - x) * T{0.5}, x * x);
    return odd_series(select(is_folded, sqrt(square), x), square, fit);
}

template <class T, int N> TENFOLD_FUSED pack<T, N> asin(const pack<T, N>& a) {
    pack<T, N> x = abs(a), angle = folded_asin(x);
    return select(x > T{0.5}, multiply_add(angle, T{-2}, right_angle<T>), angle) | sign_of(a);
}

template <class T, int N> TENFOLD_FUSED pack<T, N> acos(const pack<T, N>& a) {
    pack<T, N> x = abs(a), angle = folded_asin(x), twice = angle + angle;
    return select(x > T{0.5}, select(a < T{0}, std::numbers::pi_v<T> - twice, twice),
                  right_angle<T> - (angle | sign_of(a)));
}

/// atan on [0, 1], or a right angle less that where `is_steep`.
template <class T, int N>
TENFOLD_FUSED pack<T, N> octant_atan(const pack<T, N>& x, const mask<T, N>& is_steep) {
    static constexpr auto fit = by_precision<T>(
        terms(-0.33333164f, 0.19994108f, -0.14213966f, 0.10677949f, -0.07578416f, 0.043527566f,
              -0.016564995f, 0.0029705015f),
        terms(-0.3333333333333198, 0.19999999999773302, -0.14285714272278638, 0.11111110703567549,
              -0.09090901627050745, 0.07692216999640146, -0.0666588986859809, 0.05877463004444334,
              -0.052398413551547875, 0.046757565473847774, -0.04096747960961521,
              0.034139680184278876, -0.025923228605733886, 0.017076407415150992,
              -0.009259460798052907, 0.0038971845367695252, -0.001179543092517874,
              0.00022656805819107144, -2.0632674980963973e-05));
    pack<T, N> angle = concealed(odd_series(x, x * x, fit));
    return select(is_steep, right_angle<T> - angle, angle);
}

template <class T, int N> TENFOLD_FUSED pack<T, N> atan(const pack<T, N>& a) {
    pack<T, N> x = abs(a);
    return octant_atan(select(x > T{1}, T{1} / x, x), x > T{1}) | sign_of(a);
}

template <class T, int N>
TENFOLD_FUSED pack<T, N> atan2(const pack<T, N>& up, const pack<T, N>& across) {
    using values = pack<T, N>;
    values y = abs(up), x = abs(across);
    auto is_steep = y > x;
    // Two zeros and two infinities have no ratio, but they have an angle.
    values ratio =
        select(x == y, convert<T>(x != T{0}), select(is_steep, x, y) / select(is_steep, y, x));
    values angle = octant_atan(ratio, is_steep);
    return select(signbit(across), std::numbers::pi_v<T> - angle, angle) | sign_of(up);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::simd

#endif
