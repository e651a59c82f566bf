// Formulas over the neighbours along an axis: diff, gradient and trapezoid.
#pragma once

#include <tenfold/ops/generators.hpp>
#include <tenfold/ops/real_difference.hpp>
#include <tenfold/ops/repetition.hpp>

/// @page selecting

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// All but `fewer` elements along an axis, from `first` on.
template <index_t Rank>
constexpr auto trimmed_map(const array<index_t, Rank>& shape, int axis, index_t first,
                           index_t fewer) {
    auto map = keeping_axes<Rank>(shape, 0);
    map.origin[axis] = first;
    if (shape[axis] > 0) map.shape[axis] = most(shape[axis] - fewer, 0);
    return map;
}

/// f(each element but the first along an axis, the one before it). Rank 0 counts as a vector.
template <expression X, axis_like Axis, class F>
constexpr auto of_neighbours(const char* op, X&& x, Axis axis, F f) {
    const int along = checked_axis<rank_v<X>>(op, axis);
    const auto held = with_an_axis(std::forward<X>(x));
    using source = extents_t<decltype(held)>;
    using result = extents_for<statics_over<source::rank, Axis>(
        [](int at) { return trimmed_map(source::statics, at, 0, 1).shape; })>;
    return f(reindexed<result>(held, trimmed_map(shape_of(held), along, 1, 1)),
             reindexed<result>(held, trimmed_map(shape_of(held), along, 0, 1)));
}

/// later - earlier; for bools, whether they differ.
struct change_fn {
    template <node X> constexpr auto operator()(X later, X earlier) const {
        if constexpr (std::same_as<value_t<X>, bool>) return std::move(later) ^ std::move(earlier);
        else return std::move(later) - std::move(earlier);
    }
};

/// Past this, the binomial coefficients of a difference overflow.
inline constexpr index_t highest_difference = 62;

/// The weight of element k in a difference of some order.
struct binomial_fn : elementwise_op {
    static constexpr const char* name = "diff";
    static constexpr bool costly = true;
    template <class...> static constexpr bool takes_packs = false;
    index_t order;

    TENFOLD_HD constexpr index_t operator()(index_t k) const {
        index_t ways = 1;
        for (index_t j = 1; j <= k; ++j) ways = ways * (order - j + 1) / j;
        return (order - k) % 2 == 0 ? ways : -ways;
    }
    friend constexpr bool operator==(binomial_fn a, binomial_fn b) { return a.order == b.order; }
};

/// One step at both ends of an axis, and two between them. As a constant pad, it compares nothing
/// away from the ends.
template <class Extents, class Real>
constexpr auto spans_of_slopes(const Extents& extents, int axis, Real step) {
    using inner = dynamic_extents<Extents::rank>;
    const inner between(with_extent(extents.shape(), axis, most(extents.shape()[axis] - 2, 0)));
    pad_node<index_node<inner>, Extents> is_end("gradient", {between, {}}, extents,
                                                with_extent(dims<Extents::rank>{}, axis, -1),
                                                boundary::outside);
    return make_map(fill_fn<Real>{{}, step, false}, std::move(is_end), scalar_node(step + step));
}

/// A vector as the one long axis among Rank.
template <int Rank, node X> constexpr auto laid_along(X vector, int axis) {
    const auto map = keeping_axes<Rank>(shape_of(vector), 0, axis_bit(Rank) - 1 - axis_bit(axis));
    return reindexed<dynamic_extents<Rank>>(std::move(vector), map);
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// Each element less the one before it along an axis; for bools, whether they differ. With an
/// `order`, that so many times over. Past the first it is one weighted sum, which rounds
/// differently from NumPy's. Rank 0 gives an empty vector.
/// @like axis
/// @throws value_error if the order is not a whole number from 0 to 62.
template <expression X, detail::axis_like Axis = axes_t<-1>>
constexpr auto diff(X&& x, Axis axis = {}) {
    return detail::of_neighbours("diff", std::forward<X>(x), axis, detail::change_fn{});
}

// The first difference is taken as such, so that close values cancel exactly.
template <expression X, detail::axis_like Axis> constexpr auto diff(X&& x, Axis axis, order times) {
    using T = detail::value_t<X>;
    const int along = detail::checked_axis<detail::rank_v<X>>("diff", axis);
    const auto count = detail::simd::convert<index_t>(times.value);
    if (count < 0 || count > detail::highest_difference ||
        static_cast<double>(count) != times.value)
        detail::fail<value_error>("diff: the order must be a whole number from 0 to ",
                                  detail::highest_difference);
    using number = detail::plain_number_t<T>;
    const auto held = detail::hold_as<number>(detail::with_an_axis(std::forward<X>(x)));
    const index_t once = detail::least(count, 1), rest = count - once;
    const auto from = [&](index_t first) {
        return detail::reindexed<detail::dynamic_extents<detail::rank_v<decltype(held)>>>(
            held, detail::trimmed_map(detail::shape_of(held), along, first, once));
    };
    auto changes = from(once) - tenfold::where(once == 1, from(0), 0);
    auto weights = tenfold::cast<number>(
        detail::make_map(detail::binomial_fn{{}, rest}, detail::counting("diff", rest + 1)));
    // The windows are mostly so short that the changes are better computed again than kept.
    const auto windows = detail::window_map(detail::shape_of(changes), rest + 1, along, 1);
    auto total =
        tenfold::sum(detail::reindexed<detail::dynamic_extents<detail::rank_v<decltype(held)> + 1>>(
                         std::move(changes), windows) *
                         std::move(weights),
                     tenfold::axis<-1>, dtype<number>);
    if constexpr (std::same_as<T, bool>) return tenfold::cast<bool>(std::move(total) & 1);
    else return detail::result_for<T>(std::move(total));
}

template <expression X> constexpr auto diff(X&& x, order times) {
    return tenfold::diff(std::forward<X>(x), axis<-1>, times);
}

/// The slope along an axis whose points are `dx` apart: central differences, and one-sided ones at
/// the ends. Only a vector needs no axis. Integers give float, and rank 0 gives 0.
/// @like axis
/// @throws value_error if the axis has one element.
template <expression X, detail::real_argument Dx, detail::axis_like Axis>
constexpr auto gradient(X&& x, const Dx& dx, Axis axis) {
    using T = detail::floating_t<detail::value_t<X>>;
    constexpr int rank = detail::rank_v<X>;
    [[maybe_unused]] const int along = detail::checked_axis<rank>("gradient", axis);
    using number = detail::computed_t<T>;
    const auto held = detail::hold_to_subtract<number>(std::forward<X>(x));
    if constexpr (rank == 0) {
        return detail::result_for<T>(tenfold::where(false, detail::hold_as<number>(held), 0));
    } else {
        const index_t length = detail::shape_of(held)[along];
        if (length == 1)
            detail::fail<value_error>("gradient: axis ", along, " of shape ",
                                      detail::shape_of(held),
                                      " has one element, and a slope needs two");
        const auto moved = [&](index_t by) {
            return detail::pad_node<detail::held_t<decltype(held)&>, detail::extents_t<X>>(
                "gradient", detail::hold(held), detail::extents_of(held),
                detail::with_extent(detail::dims<rank>{}, along, by), detail::boundary::edge);
        };
        auto rises = detail::difference_as<number>(moved(1), moved(-1));
        using real = detail::value_t<decltype(tenfold::real(rises))>;
        const auto step = detail::simd::convert<real>(detail::value_now(dx));
        return detail::result_for<T>(
            std::move(rises) / detail::spans_of_slopes(detail::extents_of(held), along, step));
    }
}

template <expression X, detail::real_argument Dx = int>
constexpr auto gradient(X&& x, const Dx& dx = 1) {
    static_assert(detail::rank_v<X> <= 1,
                  "tenfold: gradient works along one axis, as in gradient(x, 1.0, axis)");
    return tenfold::gradient(std::forward<X>(x), dx, axis<0>);
}

/// @page reductions

/// The integral along an axis by the trapezoidal rule. `spacing` is the distance between points, or
/// their coordinates: a vector, or a tensor of the rank of y. Integers give float.
/// @like axis
/// @throws shape_error if the coordinates do not fit y.
template <expression Y, detail::operand_like Spacing = int, detail::axis_like Axis = axes_t<-1>>
constexpr auto trapezoid(Y&& y, Spacing&& spacing = 1, Axis axis = {}) {
    using T = detail::floating_t<detail::promoted_t<Y, Spacing>>;
    constexpr int rank = detail::rank_v<Y>, given = detail::operand_rank<Spacing>;
    [[maybe_unused]] const int along = detail::checked_axis<rank>("trapezoid", axis);
    [[maybe_unused]] const auto shape = detail::shape_of(y);
    using added = std::conditional_t<detail::wide_integer<detail::value_t<Y>>,
                                     detail::promote_t<T, double>, T>;
    auto pairs = detail::hold_as<T>(
        detail::of_neighbours("trapezoid", detail::hold_as<added>(std::forward<Y>(y)), axis,
                              [](auto a, auto b) { return std::move(a) + std::move(b); }));
    if constexpr (given == 0) {
        return tenfold::sum(std::move(pairs), axis) *
               detail::hold_as<T>(std::forward<Spacing>(spacing)) * 0.5;
    } else {
        static_assert(given == 1 || given == rank,
                      "tenfold: the coordinates of trapezoid are a vector, or have the rank of y");
        auto at = detail::hold_to_subtract<T>(std::forward<Spacing>(spacing));
        if (detail::shape_of(at)[given == 1 ? 0 : along] != detail::extent_along(shape, along))
            detail::fail<shape_error>("trapezoid: coordinates of shape ", detail::shape_of(at),
                                      " do not fit axis ", along, " of shape ", shape);
        const auto widths = [&](auto over) {
            return detail::of_neighbours("trapezoid", std::move(at), over, [](auto a, auto b) {
                return detail::difference_as<T>(std::move(a), std::move(b));
            });
        };
        if constexpr (given >= rank)
            return tenfold::sum(std::move(pairs) * widths(axis), axis) * 0.5;
        else
            return tenfold::sum(std::move(pairs) *
                                    detail::laid_along<rank>(widths(tenfold::axis<0>), along),
                                axis) *
                   0.5;
    }
}

} // namespace TENFOLD_ABI
} // namespace tenfold
