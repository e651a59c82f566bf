// The reductions. Each has a second overload, because a parameter pack cannot deduce `{0, 2}`.
#pragma once

#include <tenfold/ops/arithmetic.hpp>
#include <tenfold/ops/math.hpp>
#include <tenfold/ops/options.hpp>
#include <tenfold/ops/power.hpp>
#include <tenfold/ops/real_difference.hpp>
#include <tenfold/ops/selection.hpp>
#include <tenfold/ops/statistics.hpp>

/// @page reductions Reductions
/// Each gives a lazy formula without the reduced axes. Options come in any order. The axes are all
/// of them, unless an option names some: `sum(x, 1)`, `sum(x, {0, 2})`, or `sum(x, axes<0, 2>)`,
/// which keeps static extents. [The guide](../reference.md#reductions) has their accuracy.

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// Integers and bools add up, and multiply, in 64 bits.
template <class T>
using total_t = std::conditional_t<std::integral<T> && !(std::is_unsigned_v<T> && sizeof(T) == 8),
                                   std::int64_t, T>;

/// Reducers hold bools as bytes and 16-bit floats as floats, so that their states are plain
/// numbers.
template <class T>
using plain_number_t = std::conditional_t<std::same_as<T, bool>, std::uint8_t, computed_t<T>>;

/// Sums count bools.
template <class T>
using summed_t = std::conditional_t<std::same_as<T, bool>, index_t, computed_t<T>>;
template <class T> using sum_reducer_for = sum_reducer<summed_t<T>, computed_t<T>>;

template <class T> using averaged_t = std::conditional_t<wide_integer<T>, double, floating_t<T>>;

template <class T>
using mean_reducer_for =
    std::conditional_t<kind_of<T> == kind::custom || (std::integral<T> && sizeof(T) <= 2),
                       plain_mean_reducer<averaged_t<T>, floating_t<T>>,
                       mean_reducer<averaged_t<T>, floating_t<T>>>;

/// The node for a reducer over `x`, whose elements are first converted to T.
template <class T, class Reducer, expression X, class... Options>
TENFOLD_INLINE constexpr auto reduction(const char* op, Reducer reducer, X&& x,
                                        const Options&... options) {
    auto input = hold_as<typename Reducer::input_type>(hold_as<T>(std::forward<X>(x)));
    if constexpr (float16<T>)
        return result_for<T>(
            reduction<float>(op, std::move(reducer), std::move(input), options...));
    else
        return make_reduce<has_option<keepdims_option, Options...>>(
            op, std::move(reducer), std::move(input),
            option_or<axes_option>(all_axes{}, options...));
}

/// Folds the `initial` option, if there is one, into a reduction's result.
template <class Op, node Reduced, class... Options>
// NOLINTNEXTLINE(performance-unnecessary-value-param): it becomes the result, or a part of it
TENFOLD_INLINE constexpr auto with_initial([[maybe_unused]] Op op, Reduced reduced,
                                           [[maybe_unused]] const Options&... options) {
    if constexpr (has_option<initial_option, Options...>) {
        const auto value = option_or<initial_option>(0, options...).value;
        static_assert(
            is_true<converts_upward<std::remove_const_t<decltype(value)>, value_t<Reduced>>>,
            "tenfold: the initial value is of a higher kind than the result; add a dtype");
        check_fits<value_t<Reduced>>("initial", value);
        using T = computed_t<value_t<Reduced>>;
        return result_for<value_t<Reduced>>(
            make_map(std::move(op), pass_as<T>(std::move(reduced)), hold_as<T>(value)));
    } else {
        return reduced;
    }
}

template <index_t Rank>
constexpr bool reduces_nothing(const array<index_t, Rank>& shape, axis_set axes) {
    for (int k = 0; k < Rank; ++k)
        if (contains(axes, k) && shape[k] == 0) return true;
    return false;
}

/// For a reduction that has no identity.
template <class Extents, class Axes>
constexpr void require_elements(const char* op, const Extents& extents, const Axes& axes) {
    if constexpr (is_static_axes<Axes>)
        static_assert(
            !reduces_nothing(Extents::statics, checked_axis_set<Extents::rank>("", Axes{})),
            "tenfold: min, max, argmin and argmax have no result over an empty axis; "
            "min and max take initial(value)");
    if (reduces_nothing(extents.shape(), checked_axis_set<Extents::rank>(op, axes)))
        fail<empty_error>(op, ": an empty axis of shape ", extents.shape(),
                          " is reduced, so there is no result");
}

/// The largest or smallest element; over no elements, the lowest or highest value.
template <bool Largest, class T, expression X, class... Options>
TENFOLD_INLINE constexpr auto unchecked_extremum(const char* op, X&& x, const Options&... options) {
    static_assert(!is_complex<T>, "tenfold: complex numbers have no order; use abs(z) or real(z)");
    using element = plain_number_t<T>;
    if constexpr (arithmetic<T>) {
        using result = computed_t<T>;
        constexpr element identity = Largest ? simd::lowest<result> : simd::highest<result>;
        using reducer =
            fold_reducer<element, std::conditional_t<Largest, maximum_fn, minimum_fn>, result>;
        return reduction<T>(op, reducer{{}, {}, identity}, std::forward<X>(x), options...);
    } else {
        static_assert(
            !has_option<initial_option, Options...>,
            "tenfold: min and max of a custom number type take no initial value; use reduce");
        return reduction<T>(op, unbounded_extremum_reducer<T, Largest>{}, std::forward<X>(x),
                            options...);
    }
}

template <bool Largest, expression X, class... Options>
TENFOLD_INLINE constexpr auto extremum(const char* op, X&& x, const Options&... options) {
    check_options<dtype_option | initial_option, Options...>();
    if constexpr (!has_option<initial_option, Options...>)
        require_elements(op, extents_of(x), option_or<axes_option>(all_axes{}, options...));
    return with_initial(std::conditional_t<Largest, maximum_fn, minimum_fn>{},
                        unchecked_extremum<Largest, dtype_or_t<value_t<X>, Options...>>(
                            op, std::forward<X>(x), options...),
                        options...);
}

template <bool Largest, expression X, class... Options>
TENFOLD_INLINE constexpr auto arg_extremum(const char* op, X&& x, const Options&... options) {
    check_options<0, Options...>();
    static_assert(!is_complex<value_t<X>>,
                  "tenfold: complex numbers have no order; use abs(z) or real(z)");
    using reducer = arg_reducer<plain_number_t<value_t<X>>, Largest>;
    require_elements(op, extents_of(x), option_or<axes_option>(all_axes{}, options...));
    return reduction<value_t<X>>(op, reducer{}, std::forward<X>(x), options...);
}

/// x as real numbers with its spread along some axes. Integers that not even double can hold count
/// from their largest.
template <expression X, class Axes>
TENFOLD_INLINE constexpr auto with_spread_of([[maybe_unused]] const char* op, X&& x,
                                             [[maybe_unused]] const Axes& over) {
    using T = value_t<X>;
    if constexpr (wide_integer<T> && sizeof(T) == 8) {
        const auto held = hold(std::forward<X>(x));
        return difference_as<double>(held, unchecked_extremum<true, T>(op, held, over, keepdims));
    } else {
        return hold_as<averaged_t<T>>(std::forward<X>(x));
    }
}

template <bool Root, expression X, class... Options>
TENFOLD_INLINE constexpr auto spread(const char* op, X&& x, const Options&... options) {
    check_options<dtype_option | correction_option, Options...>();
    using input = dtype_or_t<value_t<X>, Options...>;
    const double correction_value = option_or<correction_option>(correction(0), options...).value;
    if constexpr (is_complex<input>) {
        using part = typename input::value_type;
        const variance_reducer<part, false> reducer{{}, correction_value};
        const auto held = hold_as<input>(std::forward<X>(x));
        auto variance = tenfold::add(reduction<part>(op, reducer, tenfold::real(held), options...),
                                     reduction<part>(op, reducer, tenfold::imag(held), options...));
        if constexpr (Root) return tenfold::sqrt(variance);
        else return variance;
    } else {
        using computed = computed_t<input>;
        using reducer = variance_reducer<averaged_t<computed>, Root, floating_t<computed>>;
        if constexpr (wide_integer<input>)
            return reduction<double>(op, reducer{{}, correction_value},
                                     with_spread_of(op, hold_as<input>(std::forward<X>(x)),
                                                    option_or<axes_option>(all_axes{}, options...)),
                                     options...);
        else
            return reduction<input>(op, reducer{{}, correction_value}, std::forward<X>(x),
                                    options...);
    }
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// @family axis
/// @throws axis_error if an axis is out of range.

/// @family axes
/// @throws axis_error if an axis is out of range or repeated.

/// @family seeded
/// Options: axes, `keepdims`, `dtype`, `initial`.
/// @like axes
/// @throws value_error if the `initial` integer does not fit the result's type.

/// @family extreme
/// @like real seeded
/// @throws empty_error if a reduced axis is empty, and there is no `initial`.

/// @family averaging
/// Integers and bools give `float`, and an empty axis NaN. Options: axes, `keepdims`, `dtype`.
/// @like axes

/// @family spread
/// Integers and bools give `float`, complex numbers a real, and an empty axis NaN. Options: axes,
/// `keepdims`, `dtype`, `correction`.
/// @like axes

/// @family plain
/// Options: axes, `keepdims`.
/// @like axes

/// The sum, and 0 over an empty axis. Integers and bools give int64, but uint64 stays.
/// @like seeded
template <expression X, detail::reduction_option... Options>
TENFOLD_INLINE constexpr auto sum(X&& x, const Options&... options) {
    detail::check_options<detail::dtype_option | detail::initial_option, Options...>();
    using T = detail::dtype_or_t<detail::total_t<detail::value_t<X>>, Options...>;
    using reducer = detail::sum_reducer_for<T>;
    return detail::with_initial(
        detail::add_fn{}, detail::reduction<T>("sum", reducer{}, std::forward<X>(x), options...),
        options...);
}

/// The product, and 1 over an empty axis. Integers and bools give int64, but uint64 stays.
/// @like seeded
template <expression X, detail::reduction_option... Options>
TENFOLD_INLINE constexpr auto prod(X&& x, const Options&... options) {
    detail::check_options<detail::dtype_option | detail::initial_option, Options...>();
    using T = detail::dtype_or_t<detail::total_t<detail::value_t<X>>, Options...>;
    using element = detail::plain_number_t<T>;
    const detail::fold_reducer<element, detail::multiply_fn, detail::computed_t<T>> reducer{
        {}, {}, detail::simd::convert<element>(1)};
    return detail::with_initial(
        detail::multiply_fn{},
        detail::reduction<T>("prod", reducer, std::forward<X>(x), options...), options...);
}

/// The arithmetic mean. That of equal values is exactly that value.
/// @like averaging
template <expression X, detail::reduction_option... Options>
TENFOLD_INLINE constexpr auto mean(X&& x, const Options&... options) {
    detail::check_options<detail::dtype_option, Options...>();
    using T = detail::dtype_or_t<detail::value_t<X>, Options...>;
    return detail::reduction<T>("mean", detail::mean_reducer_for<detail::computed_t<T>>{},
                                std::forward<X>(x), options...);
}

/// The variance. That of equal values is exactly 0.
/// @like spread
template <expression X, detail::reduction_option... Options>
TENFOLD_INLINE constexpr auto var(X&& x, const Options&... options) {
    return detail::spread<false>("var", std::forward<X>(x), options...);
}

/// The square root of `var`.
/// @like spread
template <expression X, detail::reduction_option... Options>
TENFOLD_INLINE constexpr auto stddev(X&& x, const Options&... options) {
    return detail::spread<true>("stddev", std::forward<X>(x), options...);
}

/// The smallest element. NaN propagates.
/// @like extreme
template <expression X, detail::reduction_option... Options>
TENFOLD_INLINE constexpr auto min(X&& x, const Options&... options) {
    return detail::extremum<false>("min", std::forward<X>(x), options...);
}

/// The largest element. NaN propagates.
/// @like extreme
template <expression X, detail::reduction_option... Options>
TENFOLD_INLINE constexpr auto max(X&& x, const Options&... options) {
    return detail::extremum<true>("max", std::forward<X>(x), options...);
}

/// The row-major index, over the reduced axes, of the first minimum or NaN, as an int64.
/// @like real plain
/// @throws empty_error if a reduced axis is empty.
template <expression X, detail::reduction_option... Options>
TENFOLD_INLINE constexpr auto argmin(X&& x, const Options&... options) {
    return detail::arg_extremum<false>("argmin", std::forward<X>(x), options...);
}

/// The row-major index, over the reduced axes, of the first maximum or NaN, as an int64.
/// @like real plain
/// @throws empty_error if a reduced axis is empty.
template <expression X, detail::reduction_option... Options>
TENFOLD_INLINE constexpr auto argmax(X&& x, const Options&... options) {
    return detail::arg_extremum<true>("argmax", std::forward<X>(x), options...);
}

/// Whether some element is not zero, and false over an empty axis.
/// @like plain
template <expression X, detail::reduction_option... Options>
TENFOLD_INLINE constexpr auto any(X&& x, const Options&... options) {
    detail::check_options<0, Options...>();
    return detail::unchecked_extremum<true, bool>("any", std::forward<X>(x), options...);
}

/// Whether no element is zero, and true over an empty axis.
/// @like plain
template <expression X, detail::reduction_option... Options>
TENFOLD_INLINE constexpr auto all(X&& x, const Options&... options) {
    detail::check_options<0, Options...>();
    return detail::unchecked_extremum<false, bool>("all", std::forward<X>(x), options...);
}

template <expression X, std::size_t N, detail::reduction_option... Options>
constexpr auto sum(X&& x, const detail::any_integer (&axes)[N], const Options&... options) {
    return tenfold::sum(std::forward<X>(x), detail::to_dims(axes), options...);
}

template <expression X, std::size_t N, detail::reduction_option... Options>
constexpr auto prod(X&& x, const detail::any_integer (&axes)[N], const Options&... options) {
    return tenfold::prod(std::forward<X>(x), detail::to_dims(axes), options...);
}

template <expression X, std::size_t N, detail::reduction_option... Options>
constexpr auto mean(X&& x, const detail::any_integer (&axes)[N], const Options&... options) {
    return tenfold::mean(std::forward<X>(x), detail::to_dims(axes), options...);
}

template <expression X, std::size_t N, detail::reduction_option... Options>
constexpr auto var(X&& x, const detail::any_integer (&axes)[N], const Options&... options) {
    return tenfold::var(std::forward<X>(x), detail::to_dims(axes), options...);
}

template <expression X, std::size_t N, detail::reduction_option... Options>
constexpr auto stddev(X&& x, const detail::any_integer (&axes)[N], const Options&... options) {
    return tenfold::stddev(std::forward<X>(x), detail::to_dims(axes), options...);
}

template <expression X, std::size_t N, detail::reduction_option... Options>
constexpr auto min(X&& x, const detail::any_integer (&axes)[N], const Options&... options) {
    return tenfold::min(std::forward<X>(x), detail::to_dims(axes), options...);
}

template <expression X, std::size_t N, detail::reduction_option... Options>
constexpr auto max(X&& x, const detail::any_integer (&axes)[N], const Options&... options) {
    return tenfold::max(std::forward<X>(x), detail::to_dims(axes), options...);
}

template <expression X, std::size_t N, detail::reduction_option... Options>
constexpr auto argmin(X&& x, const detail::any_integer (&axes)[N], const Options&... options) {
    return tenfold::argmin(std::forward<X>(x), detail::to_dims(axes), options...);
}

template <expression X, std::size_t N, detail::reduction_option... Options>
constexpr auto argmax(X&& x, const detail::any_integer (&axes)[N], const Options&... options) {
    return tenfold::argmax(std::forward<X>(x), detail::to_dims(axes), options...);
}

template <expression X, std::size_t N, detail::reduction_option... Options>
constexpr auto any(X&& x, const detail::any_integer (&axes)[N], const Options&... options) {
    return tenfold::any(std::forward<X>(x), detail::to_dims(axes), options...);
}

template <expression X, std::size_t N, detail::reduction_option... Options>
constexpr auto all(X&& x, const detail::any_integer (&axes)[N], const Options&... options) {
    return tenfold::all(std::forward<X>(x), detail::to_dims(axes), options...);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
