// A number that is several, one from each of some lines. Eigen's own transform is a template on its
// numbers, so with these it runs in SIMD lanes.
#pragma once

#include <tenfold/signal/fourier.hpp>

#include <Eigen/Core>

#include <numbers>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

template <class T, int N> struct lanes_of : std::type_identity<T> {};
#ifdef TENFOLD_HAS_SIMD
template <class T, int N>
    requires(N > 1)
struct lanes_of<T, N> : simd::builtin<T, N> {};
#endif

template <std::floating_point T, int N> struct abreast {
    typename lanes_of<T, N>::type lanes;

    abreast() = default;
    template <class U>
        requires std::is_arithmetic_v<U>
    constexpr abreast(U value) : lanes(static_cast<T>(value) - decltype(lanes){}) {}

    friend TENFOLD_FUSED abreast operator-(abreast a) { return a.lanes = -a.lanes, a; }
    friend TENFOLD_FUSED abreast operator+(abreast a, abreast b) { return a.lanes += b.lanes, a; }
    friend TENFOLD_FUSED abreast operator-(abreast a, abreast b) { return a.lanes -= b.lanes, a; }
    friend TENFOLD_FUSED abreast operator*(abreast a, abreast b) { return a.lanes *= b.lanes, a; }
    friend TENFOLD_FUSED abreast operator/(abreast a, abreast b) { return a.lanes /= b.lanes, a; }
    TENFOLD_FUSED void operator*=(abreast b) { lanes *= b.lanes; }

    /// This and the functions below serve for twiddle factors, which all lines share.
    T common() const {
        if constexpr (N == 1) return lanes;
        else return lanes[0];
    }
    friend abreast cos(abreast a) { return std::cos(a.common()); }
    friend abreast sin(abreast a) { return std::sin(a.common()); }
    friend abreast acos(abreast a) { return std::acos(a.common()); }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu

// NOLINTBEGIN(bugprone-std-namespace-modification): a specialisation for a type of our own
/// Its product does not look for infinities, which no transform does.
template <class T, int N> class std::complex<tenfold::detail::cpu::abreast<T, N>> {
  public:
    using value_type = tenfold::detail::cpu::abreast<T, N>;

    complex() = default;
    TENFOLD_FUSED complex(value_type real, value_type imag = 0) : real_(real), imag_(imag) {}

    TENFOLD_FUSED value_type real() const { return real_; }
    TENFOLD_FUSED value_type imag() const { return imag_; }

    friend TENFOLD_FUSED complex operator+(const complex& a, const complex& b) {
        return {a.real_ + b.real_, a.imag_ + b.imag_};
    }
    friend TENFOLD_FUSED complex operator-(const complex& a, const complex& b) {
        return {a.real_ - b.real_, a.imag_ - b.imag_};
    }
    friend TENFOLD_FUSED complex operator*(const complex& a, const complex& b) {
        return {a.real_ * b.real_ - a.imag_ * b.imag_, a.real_ * b.imag_ + a.imag_ * b.real_};
    }
    friend TENFOLD_FUSED complex operator*(const complex& a, const value_type& b) {
        return {a.real_ * b, a.imag_ * b};
    }
    TENFOLD_FUSED void operator+=(const complex& b) { *this = *this + b; }
    TENFOLD_FUSED void operator*=(const value_type& b) { *this = *this * b; }

    friend TENFOLD_FUSED complex conj(const complex& a) { return {a.real_, -a.imag_}; }
    friend complex exp(const complex& a) {
        return complex(cos(a.imag_), sin(a.imag_)) * std::exp(a.real_.common());
    }

  private:
    value_type real_, imag_;
};
// NOLINTEND(bugprone-std-namespace-modification)

// Eigen 5 keeps atan(1) in a static variable, and calls it on nothing else. Unless that is a
// constant, a transform that runs before main would find 0 there.
#define TENFOLD_QUARTER_PI(T, N)                                                                   \
    template <>                                                                                    \
    constexpr tenfold::detail::cpu::abreast<T, N> Eigen::numext::atan(                             \
        const tenfold::detail::cpu::abreast<T, N>&) {                                              \
        return std::numbers::pi / 4;                                                               \
    }
TENFOLD_QUARTER_PI(float, 1)
TENFOLD_QUARTER_PI(double, 1)
#ifdef TENFOLD_HAS_SIMD
TENFOLD_QUARTER_PI(float, tenfold::detail::lines_in_lanes<float>)
TENFOLD_QUARTER_PI(double, tenfold::detail::lines_in_lanes<double>)
#endif
#undef TENFOLD_QUARTER_PI
