// The error and gamma functions.
#pragma once

#include <tenfold/simd/logarithm.hpp>

#ifdef __MINGW32__
#define TENFOLD_REENTRANT(name) __##name##_r
#else
#define TENFOLD_REENTRANT(name) name##_r
#endif
#if defined(__MINGW32__) || defined(__APPLE__) // whose headers leave these out
extern "C" {
float TENFOLD_REENTRANT(lgammaf)(float, int*);
double TENFOLD_REENTRANT(lgamma)(double, int*);
long double TENFOLD_REENTRANT(lgammal)(long double, int*);
}
#endif

namespace tenfold::detail::inline TENFOLD_ABI::simd {

/// std::lgamma writes the global signgam, which would be a data race.
template <single T> TENFOLD_HD T lgamma(const T& a) {
#ifndef __CUDA_ARCH__
    [[maybe_unused]] int sign = 0;
    if constexpr (std::same_as<T, float>) return ::TENFOLD_REENTRANT(lgammaf)(a, &sign);
    if constexpr (std::same_as<T, double>) return ::TENFOLD_REENTRANT(lgamma)(a, &sign);
    if constexpr (std::same_as<T, long double>) return ::TENFOLD_REENTRANT(lgammal)(a, &sign);
#endif
    using std::lgamma;
    return lgamma(a);
}

#ifdef TENFOLD_HAS_SIMD

/// For x >= 0, erfc x = exp(-x^2) P(t) / (1 + 2x), where t = (x - c) / (x + c).
template <class T, int N> [[gnu::noinline]] TENFOLD_FLAT pack<T, N> erfc(const pack<T, N>& a) {
    using values = pack<T, N>;
    static constexpr auto fit = by_precision<T>(
        terms(1.2769784f, -0.0927639f, -0.16603136f, 0.16405317f, -0.05420514f, -0.008044695f,
              0.008638414f, 0.0012736177f, -0.0012532778f, -3.648285e-04f, 2.635359e-05f),
        terms(1.2329951186255526, -0.1396211168405632, 0.015379652102606589, 0.06809705425476459,
              -0.10103906603558489, 0.09373283499615515, -0.06633036582776615, 0.03716751556682334,
              -0.01619773388375992, 0.00503196977621479, -0.0007577744307350531,
              -0.00019925595551520707, 0.00015062634243446114, -2.440045178957494e-05,
              -1.1234158212762837e-05, 5.70938905064409e-06, 3.136320718521818e-07,
              -8.203229284598586e-07, 5.531203536463799e-08, 1.0160173486097372e-07,
              -8.059986438575961e-09, -8.395291387544862e-09));
    constexpr T centre = by_precision<T>(2.f, 4.), vanishes = by_precision<T>(10.1f, 27.3);
    values x = extreme<false>(abs(a), values(vanishes));
    values factor = polynomial((x - centre) / (x + centre), fit) / multiply_add(x, T{2}, T{1});
    auto square = extended_product(x, x);
    exp_split<T, N> e(-square.high, 2 * exponent_bias<T>);
    e.r = concealed(e.r) - square.low;
    values tail = select(x == T{0}, values(1), e.scaled(e.exp_of_r() * factor));
    return select(a < T{0}, T{2} - tail, tail);
}

/// x P(x^2) / Q(x^2) on [0, 4], past which erf rounds to 1.
template <int N> TENFOLD_FUSED pack<float, N> erf(const pack<float, N>& a) {
    using values = pack<float, N>;
    static constexpr auto p =
        terms(1.1283791f, 0.19354993f, 0.0531024f, 0.0038835471f, 2.845694e-04f, 1.9867357e-06f);
    static constexpr auto q =
        terms(1.f, 0.5048617f, 0.11535202f, 0.01520767f, 0.0011856178f, 3.7419864e-05f);
    values x = extreme<false>(abs(a), values(4.25f)), square = x * x;
    return extreme<false>(x * polynomial(square, p) / polynomial(square, q), values(1)) |
           sign_of(a);
}

template <int N> TENFOLD_FUSED pack<double, N> erf(const pack<double, N>& a) {
    static constexpr auto below_one =
        terms(1.1283791670955126, -0.3761263890318352, 0.11283791670944178, -0.026866170643110494,
              0.005223977606110787, -0.0008548325928960118, 0.00012055293566699708,
              -1.4924712113197067e-05, 1.6447129323977068e-06, -1.6206297135420794e-07,
              1.3710910861762019e-08, -7.779342801733812e-10);
    pack<double, N> x = abs(a);
    return select(x < 1., x * polynomial(x * x, below_one), 1. - erfc(x)) | sign_of(a);
}

/// Stirling's series from 8 on. Below, gamma(x + 1) = x gamma(x) leads to a fit on [2, 3].
/// Reflection would cancel near the zeros at negative arguments, so those go lane by lane.
template <class T, int N> [[gnu::noinline]] TENFOLD_FLAT pack<T, N> lgamma(const pack<T, N>& a) {
    using values = pack<T, N>;
    static constexpr auto fit = by_precision<T>( // of lgamma(x) / (x - 2), in x - 2.5
        terms(0.56936574f, 0.267582f, -0.04480634f, 0.010870877f, -0.0030884645f, 0.0010097121f,
              -3.4425373e-04f),
        terms(0.5693657409458384, 0.26758179939880966, -0.044805842697388, 0.010877001514208173,
              -0.0030951822933299586, 0.0009610979280953389, -0.000315059259588141,
              0.00010710021880038151, -3.735322378730423e-05, 1.3275626091019618e-05,
              -4.787625964160975e-06, 1.7460865359616715e-06, -6.362380228062206e-07,
              2.3418511288731906e-07, -1.0228462588728097e-07, 3.998714032825872e-08));
    static constexpr auto stirling = by_precision<T>(
        terms(1.f / 12, -1.f / 360),
        terms(1. / 12, -1. / 360, 1. / 1260, -1. / 1680, 1. / 1188, -691. / 360360, 1. / 156));

    auto is_large = a >= T{8}, is_small = a < T{2};
    values steps = select(a < T{1}, multiply_add(a, a, a), select(is_small, a, values(1)));
    for (int k = 1; k <= 5; ++k)
        steps = select(a >= static_cast<T>(k + 2), steps * (a - static_cast<T>(k)), steps);
    values logarithm = log(select(is_large, a, steps)), inverse = T{1} / a;

    values fraction = concealed(a - floor(a));
    values near = multiply_add(fraction, polynomial(fraction - T{0.5}, fit),
                               select(is_small, -logarithm, logarithm));
    constexpr auto constant = static_cast<T>(0.41893853320467274); // (log(2 pi) - 1) / 2
    values far =
        multiply_add(a - T{0.5}, logarithm - T{1},
                     multiply_add(polynomial(inverse * inverse, stirling), inverse, constant));
    return patched(select(is_large, far, near), a < T{0}, [](T x) { return lgamma(x); }, a);
}

#endif

} // namespace tenfold::detail::inline TENFOLD_ABI::simd
