// The scans: element k along the axis is a reduction of the elements up to and including k.
#pragma once

#include <tenfold/ops/exponential.hpp>
#include <tenfold/ops/reductions.hpp>
#include <tenfold/ops/scanners.hpp>

/// @page scans Scans and normalisations
/// Each gives a lazy formula in the shape of its operand.

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// Regrouped, a product of doubles could overflow where the running product does not.
template <class T, class Result>
struct product_scanner : fold_scanner<T, multiply_fn, accumulator_t<T>, Result> {
    static constexpr bool regroups = !std::floating_point<T>;
};

/// The node for a scanner over `x`, whose elements are first converted to T.
template <class T, int Part = 0, class Scanner, expression X, axis_like Axis>
constexpr auto scanned(const char* op, Scanner scanner, X&& x, const Axis& axis) {
    return result_for<T>(make_scan<Part>(
        op, std::move(scanner),
        hold_as<typename Scanner::input_type>(hold_as<T>(std::forward<X>(x))), axis));
}

template <bool Largest, expression X, axis_like Axis>
constexpr auto running_extremum(const char* op, X&& x, const Axis& axis) {
    using T = value_t<X>;
    static_assert(!is_complex<T>, "tenfold: complex numbers have no order; use abs(z) or real(z)");
    const extremum_scanner<plain_number_t<T>, Largest, computed_t<T>> scanner;
    const auto held = hold(std::forward<X>(x));
    return with_indices{scanned<T, 0>(op, scanner, held, axis),
                        scanned<T, 1>(op, scanner, held, axis)};
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// The running sum along an axis. Integers and bools give int64, but uint64 stays. Floats are
/// carried in double, though down columns four are first added as floats.
/// @like axis
template <expression X, detail::axis_like Axis, class T = detail::total_t<detail::value_t<X>>>
constexpr auto cumsum(X&& x, Axis axis, dtype_t<T> = {}) {
    using input = detail::summed_t<T>;
    using scanner = detail::fold_scanner<input, detail::add_fn, detail::accumulator_t<input>,
                                         detail::computed_t<T>>;
    return detail::scanned<T>("cumsum", scanner{}, std::forward<X>(x), axis);
}

/// The running product along an axis. Integers and bools give int64, but uint64 stays. Floats are
/// carried in double.
/// @like axis
template <expression X, detail::axis_like Axis, class T = detail::total_t<detail::value_t<X>>>
constexpr auto cumprod(X&& x, Axis axis, dtype_t<T> = {}) {
    using scanner = detail::product_scanner<detail::plain_number_t<T>, detail::computed_t<T>>;
    return detail::scanned<T>("cumprod", scanner{}, std::forward<X>(x), axis);
}

/// `log(cumsum(exp(x), axis))`, without overflow. Floats are carried in double.
/// @like floating axis
template <expression X, detail::axis_like Axis> constexpr auto logcumsumexp(X&& x, Axis axis) {
    using T = detail::floating_t<detail::value_t<X>>;
    using input = detail::computed_t<T>;
    using scanner = detail::fold_scanner<input, detail::logaddexp_fn, detail::accumulator_t<input>>;
    return detail::scanned<T>("logcumsumexp", scanner{}, std::forward<X>(x), axis);
}

/// @family running
/// Both are lazy, and are one scan if they are evaluated together. NaN propagates, and a tie gives
/// the last index.
/// @like real axis

/// `{values, indices}` of the smallest so far along an axis.
/// @like running
template <expression X, detail::axis_like Axis> constexpr auto cummin(X&& x, Axis axis) {
    return detail::running_extremum<false>("cummin", std::forward<X>(x), axis);
}

/// `{values, indices}` of the largest so far along an axis.
/// @like running
template <expression X, detail::axis_like Axis> constexpr auto cummax(X&& x, Axis axis) {
    return detail::running_extremum<true>("cummax", std::forward<X>(x), axis);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
