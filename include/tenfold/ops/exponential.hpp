// Exponentials and logarithms. Here and in the files beside it, an unqualified call finds the
// function for a pack or for a user's number type by argument-dependent lookup.
#pragma once

#include <tenfold/ops/complex_functions.hpp>
#include <tenfold/ops/math.hpp>

#include <numbers>

/// @page elementwise

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// By value, as code that nvcc compiles for the device cannot refer to the constant.
template <class Complex> TENFOLD_HD constexpr auto ln2_for() {
    return std::numbers::ln2_v<typename Complex::value_type>;
}

struct exp_fn : on_complex_packs<floating_op> {
    static constexpr const char* name = "exp";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        using std::exp;
        if constexpr (is_complex<P>) return simd::exp_complex(x);
        else return exp(x);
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
        if constexpr (is_complex<P>) return stable::expm1(x);
        else return expm1(x);
    }
};

struct log_fn : floating_op {
    static constexpr const char* name = "log";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        using std::log;
        if constexpr (is_complex<P>)
            if (stable::takes(x)) return stable::log(x);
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
        if constexpr (is_complex<P>)
            if (stable::takes(x)) return stable::log(x) / std::log(typename P::value_type{10});
        return log10(x);
    }
};

struct log1p_fn : floating_op {
    static constexpr const char* name = "log1p";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        using std::log1p;
        if constexpr (!is_complex<P>) return log1p(x);
        else if (2 * simd::abs(x) < 1) return stable::log1p(x);
        else return log_fn{}(P(1 + x.real(), x.imag()));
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
