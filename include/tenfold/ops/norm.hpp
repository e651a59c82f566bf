// The p-norms of vectors. The order is a value, so their kernels branch on it, predictably.
#pragma once

#include <tenfold/ops/composites.hpp>
#include <tenfold/ops/length.hpp>

/// @page reductions

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// What a magnitude adds to a norm: its power, or at order 0 whether it is not zero.
template <class T> struct norm_term_fn : elementwise_op {
    static constexpr const char* name = "norm";
    static constexpr bool costly = true;
    scalar_pow_fn<T> power;

    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& size, const P& scale) const {
        if (power.exponent == 1) return size;
        if (power.exponent == 0) return simd::convert<T>(size != P(0));
        P scaled = size;
        if (simd::any_lane(scale != P(1))) scaled = size / scale;
        return power(scaled);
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

/// The size that has the largest power, if that power is near an end of the range; else 1.
template <class T> struct norm_scale_reducer : norm_reducer<T> {
    static constexpr bool may_stop = true, ends_with_partial = false;
    T bound; ///< sizes from its reciprocal up to it are ordinary; infinite if all are

    TENFOLD_FUSED bool is_decided(const accumulator_t<T>&) const {
        return bound == simd::highest<T>;
    }

    template <class S> TENFOLD_HD TENFOLD_FUSED constexpr auto finish(const S& a, index_t) const {
        auto size = simd::convert<T>(a);
        using P = decltype(size);
        return simd::select(simd::either(simd::both(size > P(0), size < P(1 / bound)),
                                         simd::both(size > P(bound), size < P(simd::highest<T>))),
                            size, P(1));
    }
    constexpr auto parameters() const { return tuple<int, T>{{this->infinity}, {bound}}; }
};

template <node X, class... Options>
constexpr auto norm_of_order(X x, double p, const Options&... options) {
    if (simd::is_nan(p)) fail<value_error>("norm: the order is NaN");
    const auto sizes = tenfold::abs(std::move(x));
    using T = value_t<decltype(sizes)>;
    static_assert(is_true<std::floating_point<T>>,
                  "tenfold: norm takes no order for your own number type");
    const int infinity = p >= simd::highest<double> ? 1 : p <= simd::lowest<double> ? -1 : 0;
    const double power = infinity == 0 ? p : 1;
    // Powers have half of the exponents, which leaves room for any number of them.
    constexpr int exponents = std::numeric_limits<T>::max_exponent;
    const bool may_leave_range = power != 1 && std::abs(power) > 0.5;
    const norm_scale_reducer<T> reducer{
        {{}, p > 0 ? 1 : -1},
        may_leave_range ? std::exp2(static_cast<T>(0.45 * exponents / std::abs(power)))
                        : simd::highest<T>};
    // The two scales differ only in their shapes, so they are one stage.
    const auto over = option_or<axes_option>(all_axes{}, options...);
    auto terms = make_map(norm_term_fn<T>{{}, {{}, static_cast<T>(power)}}, sizes,
                          reduction<T>("norm", reducer, sizes, over, keepdims));
    return tenfold::pow(
               reduction<T>("norm", norm_reducer<T>{{}, infinity}, std::move(terms), options...),
               power == 0 ? 1 : 1 / power) *
           reduction<T>("norm", reducer, sizes, options...);
}

/// `hypot`, in which NaN beats an infinity, as in a sum.
struct joint_length_fn : hypot_fn {
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& a, const P& b) const {
        P sum = a + b;
        return simd::select(simd::is_nan(sum), sum, hypot_fn::operator()(a, b));
    }
};

template <node X, class... Options> constexpr auto euclidean_norm(X x, const Options&... options) {
    using T = value_t<X>;
    if constexpr (is_complex<T>)
        return make_map(joint_length_fn{}, euclidean_norm(tenfold::real(x), options...),
                        euclidean_norm(tenfold::imag(x), options...));
    else if constexpr (std::floating_point<T>)
        return reduction<T>("norm", length_reducer<T>{}, std::move(x), options...);
    else
        return tenfold::sqrt(
            reduction<T>("norm", sum_reducer<T>{}, tenfold::square(x), options...));
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// The norm of the reduced elements as one vector. It is right if it can be represented, though its
/// powers may not be. An empty axis gives 0, or infinity for a negative order. Integers give float.
/// Options: axes, `keepdims`, `dtype`, and an `order`, by default 2, which is any number or an
/// infinity.
/// @like axes
/// @throws value_error if the order is NaN.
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
        return detail::result_for<T>(detail::euclidean_norm(std::move(held), options...));
    }
}

template <expression X, std::size_t N, detail::reduction_option... Options>
constexpr auto norm(X&& x, const detail::any_integer (&axes)[N], const Options&... options) {
    return tenfold::norm(std::forward<X>(x), detail::to_dims(axes), options...);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
