// Exponentials and logarithms. Here and in the files beside it, an unqualified call finds the
// function for a pack or for a user's number type by argument-dependent lookup.
#pragma once

#include <tenfold/ops/math.hpp>

#include <numbers>

/// @page elementwise

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// By value, as code that nvcc compiles for the device cannot refer to the constant.
template <class Complex> TENFOLD_HD constexpr auto ln2_for() {
    return std::numbers::ln2_v<typename Complex::value_type>;
}

// <complex> lacks these two. Near 0 they keep the digits that adding 1 would lose.

TENFOLD_CALLS_EITHER_SIDE
template <simd::complex_lanes Z> TENFOLD_HD Z complex_expm1(const Z& z) {
    const auto half_sine = std::sin(z.imag() / 2);
    return {std::expm1(z.real()) * std::cos(z.imag()) - 2 * half_sine * half_sine,
            z.imag() == 0 ? z.imag() : std::exp(z.real()) * std::sin(z.imag())};
}

TENFOLD_CALLS_EITHER_SIDE
template <simd::complex_lanes Z> TENFOLD_HD Z complex_log1p(const Z& z) {
    using std::log;
    using T = typename Z::value_type;
    if (!(simd::abs(z) < T{0.5})) return log(z + T{1});
    return {std::log1p(z.real() * (2 + z.real()) + z.imag() * z.imag()) / 2,
            std::atan2(z.imag(), 1 + z.real())};
}

struct exp_fn : on_complex_packs<floating_op> {
    static constexpr const char* name = "exp";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        using std::exp;
        return exp(x);
    }
};

struct exp2_fn : floating_op {
    static constexpr const char* name = "exp2";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        using std::exp2;
        if constexpr (is_complex<P>) return exp_fn{}(x * ln2_for<P>());
        else return exp2(x);
    }
};

struct expm1_fn : floating_op {
    static constexpr const char* name = "expm1";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        using std::expm1;
        if constexpr (is_complex<P>) return complex_expm1(x);
        else return expm1(x);
    }
};

struct log_fn : floating_op {
    static constexpr const char* name = "log";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        using std::log;
        return log(x);
    }
};

struct log2_fn : floating_op {
    static constexpr const char* name = "log2";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        using std::log2;
        if constexpr (is_complex<P>) return log_fn{}(x) / ln2_for<P>();
        else return log2(x);
    }
};

struct log10_fn : floating_op {
    static constexpr const char* name = "log10";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        using std::log10;
        return log10(x);
    }
};

struct log1p_fn : floating_op {
    static constexpr const char* name = "log1p";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        using std::log1p;
        if constexpr (is_complex<P>) return complex_log1p(x);
        else return log1p(x);
    }
};

struct logaddexp_fn : floating_op {
    static constexpr const char* name = "logaddexp";
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& a, const P& b) const {
        auto is_less = real_fn{}(a) < real_fn{}(b);
        P larger = simd::select(is_less, b, a), gap = simd::select(is_less, a, b) - larger;
        // Equal infinities have no difference.
        if constexpr (kind_of<simd::element_t<P>> != kind::custom)
            gap = simd::select(a == b, simd::splat<P>(0), gap);
        return larger + log1p_fn{}(exp_fn{}(gap));
    }
};

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// e to the power x.
/// @like floating
template <expression X> TENFOLD_INLINE constexpr auto exp(X&& x) {
    return detail::elementwise(detail::exp_fn{}, std::forward<X>(x));
}

/// 2 to the power x.
/// @like floating
template <expression X> TENFOLD_INLINE constexpr auto exp2(X&& x) {
    return detail::elementwise(detail::exp2_fn{}, std::forward<X>(x));
}

/// `exp(x) - 1`, accurate near 0.
/// @like floating
template <expression X> TENFOLD_INLINE constexpr auto expm1(X&& x) {
    return detail::elementwise(detail::expm1_fn{}, std::forward<X>(x));
}

/// The natural logarithm.
/// @like floating
template <expression X> TENFOLD_INLINE constexpr auto log(X&& x) {
    return detail::elementwise(detail::log_fn{}, std::forward<X>(x));
}

/// The logarithm to base 2.
/// @like floating
template <expression X> TENFOLD_INLINE constexpr auto log2(X&& x) {
    return detail::elementwise(detail::log2_fn{}, std::forward<X>(x));
}

/// The logarithm to base 10.
/// @like floating
template <expression X> TENFOLD_INLINE constexpr auto log10(X&& x) {
    return detail::elementwise(detail::log10_fn{}, std::forward<X>(x));
}

/// `log(1 + x)`, accurate near 0.
/// @like floating
template <expression X> TENFOLD_INLINE constexpr auto log1p(X&& x) {
    return detail::elementwise(detail::log1p_fn{}, std::forward<X>(x));
}

/// `log(exp(a) + exp(b))`, without overflow.
/// @like floating broadcast
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto logaddexp(A&& a, B&& b) {
    return detail::elementwise(detail::logaddexp_fn{}, std::forward<A>(a), std::forward<B>(b));
}

} // namespace TENFOLD_ABI
} // namespace tenfold
