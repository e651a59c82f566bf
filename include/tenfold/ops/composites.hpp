// Ops that are formulas over other ops. None has a kernel of its own, so a variant that a user
// writes is just as fast.
#pragma once

#include <tenfold/ops/classify.hpp>
#include <tenfold/ops/exponential.hpp>
#include <tenfold/ops/operators.hpp>
#include <tenfold/ops/power.hpp>
#include <tenfold/ops/real_difference.hpp>
#include <tenfold/ops/reductions.hpp>

/// @page scans

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// The `eps` of a norm. PyTorch has the length of a row in its place.
struct epsilon {
    double value;

    template <std::convertible_to<double> T>
    constexpr epsilon(const T& from) : value(static_cast<double>(from)) {
        static_assert(is_true<!extent_like<T>>,
                      "tenfold: layer_norm and rms_norm take no shape, as they work along the "
                      "last axis; write layer_norm(x), or give eps as a real number");
    }
};

/// `real(x)`, with no node for it unless x is complex.
template <node X> constexpr auto real_part(const X& x) {
    if constexpr (is_complex<value_t<X>>) return tenfold::real(x);
    else return x;
}

/// |x|^2
template <node X> constexpr auto squared_magnitude(const X& x) {
    if constexpr (!is_complex<value_t<X>>) return tenfold::square(x);
    else return tenfold::square(tenfold::real(x)) + tenfold::square(tenfold::imag(x));
}

/// The largest real part. It is unchecked, because these ops have a result over an empty axis.
template <node X, class... Options> constexpr auto peak(const X& x, const Options&... options) {
    return unchecked_extremum<true, value_t<decltype(real_part(x))>>("max", real_part(x),
                                                                     options...);
}

/// x in floating point, less its peak along an axis: exp of that cannot overflow.
template <expression X, axis_like Axis>
TENFOLD_INLINE constexpr auto below_peak(const char* op, X&& x, Axis axis) {
    static_cast<void>(checked_axis<rank_v<X>>(op, axis));
    using T = floating_t<value_t<X>>;
    auto held = hold_to_subtract<T>(std::forward<X>(x));
    return difference_as<T>(held, peak(held, axis, keepdims));
}

/// The operand of a reduction that is built from others. A bad axis is reported under its name.
template <class T, unsigned Allowed, expression X, class... Options>
constexpr auto reduced_operand(const char* op, X&& x, const Options&... options) {
    check_options<Allowed, Options...>();
    checked_axis_set<rank_v<X>>(op, option_or<axes_option>(all_axes{}, options...));
    return hold_as<T>(std::forward<X>(x));
}

template <node X> constexpr auto zero_for_infinity(const X& x) {
    if constexpr (kind_of<value_t<X>> == kind::floating)
        return tenfold::where(tenfold::isinf(x), 0, x);
    else return x;
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// @family normalising
/// Integers give `float`. An integer `eps` does not compile, as it would be PyTorch's shape.

/// `exp(x)`, scaled to sum to 1 along an axis.
/// @like floating axis
template <expression X, detail::axis_like Axis>
TENFOLD_INLINE constexpr auto softmax(X&& x, Axis axis) {
    auto e = tenfold::exp(detail::below_peak("softmax", std::forward<X>(x), axis));
    return e / tenfold::sum(e, axis, keepdims);
}

/// `log(softmax(x, axis))`, which stays finite where softmax rounds to 0.
/// @like floating axis
template <expression X, detail::axis_like Axis> constexpr auto log_softmax(X&& x, Axis axis) {
    auto shifted = detail::below_peak("log_softmax", std::forward<X>(x), axis);
    return shifted - tenfold::log(tenfold::sum(tenfold::exp(shifted), axis, keepdims));
}

/// x over the root of its mean square plus `eps`, along the last axis.
/// @like normalising
template <expression X> constexpr auto rms_norm(X&& x, detail::epsilon eps = 1e-5) {
    auto held = detail::hold_as<detail::floating_t<detail::value_t<X>>>(std::forward<X>(x));
    return held *
           tenfold::rsqrt(tenfold::mean(detail::squared_magnitude(held), axis<-1>, keepdims) +
                          eps.value);
}

/// x less its mean, over the root of its variance plus `eps`, along the last axis.
/// @like normalising
template <expression X> constexpr auto layer_norm(X&& x, detail::epsilon eps = 1e-5) {
    using T = detail::value_t<X>;
    auto held = detail::with_spread_of("layer_norm", std::forward<X>(x), axis<-1>);
    return tenfold::rms_norm(
        detail::pass_as<detail::floating_t<T>>(held - tenfold::mean(held, axis<-1>, keepdims)),
        eps);
}

/// `rms_norm(x, eps) * weight`. A second operand of rank 0 is `eps`, unless a third follows.
/// @throws shape_error if x and the weight do not broadcast.
template <expression X, expression Weight>
constexpr auto rms_norm(X&& x, Weight&& weight, detail::epsilon eps) {
    return tenfold::rms_norm(std::forward<X>(x), eps) * std::forward<Weight>(weight);
}

template <expression X, expression Weight>
    requires(detail::rank_v<Weight> > 0)
constexpr auto rms_norm(X&& x, Weight&& weight) {
    return tenfold::rms_norm(std::forward<X>(x)) * std::forward<Weight>(weight);
}

/// `layer_norm(x, eps) * weight + bias`.
/// @throws shape_error if x, the weight and the bias do not broadcast.
template <expression X, expression Weight, detail::operand_like Bias>
constexpr auto layer_norm(X&& x, Weight&& weight, Bias&& bias, detail::epsilon eps = 1e-5) {
    return tenfold::layer_norm(std::forward<X>(x), eps) * std::forward<Weight>(weight) +
           std::forward<Bias>(bias);
}

/// @page reductions

/// `log(sum(exp(x)))`, without overflow, and minus infinity over an empty axis.
/// @like floating plain
template <expression X, detail::reduction_option... Options>
constexpr auto logsumexp(X&& x, const Options&... options) {
    auto held = detail::reduced_operand<detail::floating_t<detail::value_t<X>>, 0>(
        "logsumexp", std::forward<X>(x), options...);
    const auto over = detail::option_or<detail::axes_option>(detail::all_axes{}, options...);
    // The two peaks differ only in their shapes, so they are one stage.
    auto shifted = held - detail::zero_for_infinity(detail::peak(held, over, keepdims));
    return tenfold::log(tenfold::sum(tenfold::exp(shifted), options...)) +
           detail::zero_for_infinity(detail::peak(held, options...));
}

/// How many elements are not zero, as an int64.
/// @like plain
template <expression X, detail::reduction_option... Options>
constexpr auto count_nonzero(X&& x, const Options&... options) {
    return tenfold::sum(
        detail::reduced_operand<bool, 0>("count_nonzero", std::forward<X>(x), options...),
        options...);
}

template <expression X, std::size_t N, detail::reduction_option... Options>
constexpr auto logsumexp(X&& x, const detail::any_integer (&axes)[N], const Options&... options) {
    return tenfold::logsumexp(std::forward<X>(x), detail::to_dims(axes), options...);
}
template <expression X, std::size_t N, detail::reduction_option... Options>
constexpr auto count_nonzero(X&& x, const detail::any_integer (&axes)[N],
                             const Options&... options) {
    return tenfold::count_nonzero(std::forward<X>(x), detail::to_dims(axes), options...);
}
} // namespace TENFOLD_ABI
} // namespace tenfold
