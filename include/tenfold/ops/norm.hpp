// The p-norms of vectors. The order is a value, so their kernels branch on it, predictably.
#pragma once

#include <tenfold/ops/composites.hpp>

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// What a magnitude adds to a norm: its power, or at order 0 whether it is not zero.
template <class T> struct norm_term_fn : elementwise_op {
    static constexpr const char* name = "norm";
    static constexpr bool costly = true;
    scalar_pow_fn<T> power;

    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& size) const {
        if (power.exponent == 0) return simd::convert<T>(size != P(0));
        return power(size);
    }
    friend constexpr bool operator==(const norm_term_fn& a, const norm_term_fn& b) {
        return a.power == b.power;
    }
};

/// A sum; or at an infinite order the largest term, or the smallest.
template <class T> struct norm_reducer : sum_reducer<T> {
    int infinity; ///< its sign, or 0

    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P start(const P&) const {
        return P(infinity < 0 ? simd::highest<T> : T{0});
    }
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr P add(const P& a, const P& x, index_t) const {
        return combine(a, x);
    }
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P combine(const P& a, const P& b) const {
        if (infinity == 0) return a + b;
        if (infinity > 0) return simd::maximum(a, b);
        return simd::minimum(a, b);
    }
    template <class S> TENFOLD_HD TENFOLD_FUSED constexpr S merge(const S& a, const S& b) const {
        return combine(a, b);
    }
    constexpr auto parameters() const { return tuple<int>{{infinity}}; }
};

template <node X, class... Options>
constexpr auto norm_of_order(X x, double p, const Options&... options) {
    if (simd::is_nan(p)) fail<value_error>("norm: the order is NaN");
    auto sizes = tenfold::abs(std::move(x));
    using T = value_t<decltype(sizes)>;
    static_assert(is_true<std::floating_point<T>>,
                  "tenfold: norm takes no order for your own number type");
    const int infinity = p >= simd::highest<double> ? 1 : p <= simd::lowest<double> ? -1 : 0;
    const double power = infinity == 0 ? p : 1;
    auto terms = make_map(norm_term_fn<T>{{}, {{}, static_cast<T>(power)}}, std::move(sizes));
    return tenfold::pow(
        reduction<T>("norm", norm_reducer<T>{{}, infinity}, std::move(terms), options...),
        power == 0 ? 1 : 1 / power);
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// The norm of the reduced elements as one vector, by default the Euclidean one. Integers give
/// float. Options: axes, keepdims, dtype, order.
template <expression X, detail::reduction_option... Options>
constexpr auto norm(X&& x, const Options&... options) {
    using T = detail::floating_t<detail::dtype_or_t<detail::value_t<X>, Options...>>;
    auto held = detail::reduced_operand < detail::computed_t<T>,
         detail::dtype_option | detail::order_option > ("norm", std::forward<X>(x), options...);
    if constexpr (detail::has_option<detail::order_option, Options...>) {
        return detail::result_for<T>(detail::norm_of_order(
            std::move(held), detail::option_or<detail::order_option>(0, options...).value,
            options...));
    } else {
        auto squares = detail::squared_magnitude(held);
        using real = detail::value_t<decltype(squares)>;
        return detail::result_for<T>(tenfold::sqrt(
            detail::reduction<real>("norm", detail::sum_reducer<real>{}, squares, options...)));
    }
}

template <expression X, std::size_t N, detail::reduction_option... Options>
constexpr auto norm(X&& x, const detail::any_integer (&axes)[N], const Options&... options) {
    return tenfold::norm(std::forward<X>(x), detail::to_dims(axes), options...);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
