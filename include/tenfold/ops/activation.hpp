// The activation functions of neural networks.
#pragma once

#include <tenfold/ops/exponential.hpp>
#include <tenfold/ops/special.hpp>

/// @page elementwise

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

struct relu_fn : on_reals<> {
    static constexpr const char* name = "relu";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        return simd::maximum(x, simd::splat<P>(0));
    }
};

struct sigmoid_fn : floating_op {
    static constexpr const char* name = "sigmoid";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        P one = simd::splat<P>(1);
        if constexpr (std::floating_point<simd::element_t<P>>) {
            P small = exp_fn{}(-simd::abs(x)); // exp(-x) would overflow before the result vanishes
            return simd::divide_loosely(simd::select(x < simd::splat<P>(0), small, one),
                                        P(one + small));
        } else {
            return one / (one + exp_fn{}(simd::splat<P>(0) - x));
        }
    }
};

struct silu_fn : floating_op {
    static constexpr const char* name = "silu";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        using simd::multiply;
        if constexpr (std::floating_point<simd::element_t<P>>) {
            // In two factors, because exp(x) is subnormal long before x exp(x) is.
            P root = exp_fn{}(multiply(simd::abs(x), simd::splat<P>(-0.5)));
            return simd::divide_loosely(
                simd::select(x < simd::splat<P>(0), multiply(multiply(x, root), root), x),
                P(simd::splat<P>(1) + multiply(root, root)));
        } else {
            return x * sigmoid_fn{}(x);
        }
    }
};

struct gelu_fn : on_reals<floating_op> {
    static constexpr const char* name = "gelu";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        using simd::multiply;
        return multiply(multiply(x, simd::splat<P>(0.5)),
                        simd::splat<P>(1) +
                            erf_fn{}(multiply(x, simd::splat<P>(std::numbers::sqrt2 / 2))));
    }
};

/// As a sigmoid, in which 1 + tanh does not cancel.
struct gelu_tanh_fn : on_reals<floating_op> {
    static constexpr const char* name = "gelu_tanh";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        using simd::multiply;
        constexpr double linear = -2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
        P slope = simd::multiply_add(multiply(x, x), simd::splat<P>(0.044715 * linear),
                                     simd::splat<P>(linear));
        return x / (simd::splat<P>(1) + exp_fn{}(multiply(x, slope)));
    }
};

struct softplus_fn : on_reals<floating_op> {
    static constexpr const char* name = "softplus";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        return simd::select(simd::splat<P>(20) < x, x, log1p_fn{}(exp_fn{}(x)));
    }
};

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// `maximum(x, 0)`.
/// @like real
template <expression X> TENFOLD_INLINE constexpr auto relu(X&& x) {
    return detail::elementwise(detail::relu_fn{}, std::forward<X>(x));
}

/// `1 / (1 + exp(-x))`.
/// @like floating
template <expression X> TENFOLD_INLINE constexpr auto sigmoid(X&& x) {
    return detail::elementwise(detail::sigmoid_fn{}, std::forward<X>(x));
}

/// `x * sigmoid(x)`.
/// @like floating
template <expression X> TENFOLD_INLINE constexpr auto silu(X&& x) {
    return detail::elementwise(detail::silu_fn{}, std::forward<X>(x));
}

/// x times the normal distribution function of x: the exact form, with erf.
/// @like floating real
template <expression X> TENFOLD_INLINE constexpr auto gelu(X&& x) {
    return detail::elementwise(detail::gelu_fn{}, std::forward<X>(x));
}

/// The approximation of `gelu` with tanh.
/// @like floating real
template <expression X> TENFOLD_INLINE constexpr auto gelu_tanh(X&& x) {
    return detail::elementwise(detail::gelu_tanh_fn{}, std::forward<X>(x));
}

/// `log(1 + exp(x))`, and x itself above 20.
/// @like floating real
template <expression X> TENFOLD_INLINE constexpr auto softplus(X&& x) {
    return detail::elementwise(detail::softplus_fn{}, std::forward<X>(x));
}

} // namespace TENFOLD_ABI
} // namespace tenfold
