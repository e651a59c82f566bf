// Shape ops that move, add, drop, reverse or repeat axes. Each is a function from a shape to an
// index map, which gives the static extents too when it is applied to those.
#pragma once

#include <tenfold/core/broadcast.hpp>
#include <tenfold/expr/reindex.hpp>

/// @page shapes Shape ops
/// None copies elements. Each is lazy on any expression. On a named tensor or a view it gives a
/// view, which can be written through unless it is called read-only here.

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

template <index_t Rank>
TENFOLD_INLINE constexpr auto permutation(const array<index_t, Rank>& shape,
                                          const array<index_t, Rank>& order) {
    index_map<Rank, Rank> map;
    for (int k = 0; k < Rank; ++k) map.follow(k, static_cast<int>(order[k]), shape[order[k]]);
    return map;
}

/// The order of axes in which `from` has moved to `to`.
template <int Rank> constexpr dims<Rank> moved_order(int from, int to) {
    dims<Rank> order{};
    for (int k = 0, next = 0; k < Rank; ++k) {
        if (k != to && next == from) ++next;
        order[k] = k == to ? from : next++;
    }
    return order;
}

template <int Rank> constexpr dims<Rank> swapped_order(int a, int b) {
    dims<Rank> order{};
    for (int k = 0; k < Rank; ++k) order[k] = k == a ? b : k == b ? a : k;
    return order;
}

template <auto Order, expression X> TENFOLD_INLINE constexpr auto permute_static(X&& x) {
    using result = extents_for<permutation(extents_t<X>::statics, Order).shape>;
    return reindexed<result>(std::forward<X>(x), permutation(shape_of(x), Order));
}

/// With an order chosen at run time, an extent stays static only if all of them are equal.
template <expression X> constexpr auto permute_dynamic(X&& x, const dims<rank_v<X>>& order) {
    constexpr auto statics = extents_t<X>::statics;
    using result = std::conditional_t<statics == filled<rank_v<X>>(statics[0]), extents_t<X>,
                                      dynamic_extents<rank_v<X>>>;
    return reindexed<result>(std::forward<X>(x), permutation(shape_of(x), order));
}

/// Swaps axes a and b, or moves a to b.
template <bool Swaps, expression X, axis_like A, axis_like B>
constexpr auto permute_by_pair([[maybe_unused]] const char* op, X&& x, [[maybe_unused]] A a,
                               [[maybe_unused]] B b) {
    constexpr int rank = rank_v<X>;
    constexpr auto order = [](const char* name, A first, B second) {
        const int from = checked_axis<rank>(name, first), to = checked_axis<rank>(name, second);
        return Swaps ? swapped_order<rank>(from, to) : moved_order<rank>(from, to);
    };
    if constexpr (is_static_axes<A> && is_static_axes<B>)
        return permute_static<order("", A{}, B{})>(std::forward<X>(x));
    else return permute_dynamic(std::forward<X>(x), order(op, a, b));
}

/// Keeps the source's axes in order, but for those in `dropped`, and leaves those in `added` at
/// extent 1.
template <int Out, index_t In>
TENFOLD_INLINE constexpr auto keeping_axes(const array<index_t, In>& shape, axis_set dropped,
                                           axis_set added = 0) {
    index_map<Out, In> map{filled<Out>(1)};
    for (int in = 0, out = 0; in < In; ++in) {
        while (contains(added, out)) ++out;
        if (!contains(dropped, in) && out < Out) map.follow(out++, in, shape[in]);
    }
    return map;
}

/// x under extents that it broadcasts to.
template <expression X, class Extents> constexpr auto repeated_to(X&& x, const Extents& extents) {
    constexpr int rank = rank_v<X>;
    const auto shape = shape_of(x);
    index_map<Extents::rank, rank> map{extents.shape()};
    for (int k = 0; k < least(rank, Extents::rank); ++k)
        map.step[k + most(Extents::rank - rank, 0)][k] = shape[k] == 1 ? 0 : 1;
    return reindexed<Extents, false>(std::forward<X>(x), map);
}

template <index_t Rank>
constexpr auto diagonal_map(const array<index_t, Rank>& shape, index_t offset, int rows,
                            int columns) {
    auto map = keeping_axes<Rank - 1>(shape, axis_bit(rows) | axis_bit(columns));
    map.origin[rows] = offset < 0 ? -most(offset, -shape[rows]) : 0;
    map.origin[columns] = offset > 0 ? least(offset, shape[columns]) : 0;
    map.follow(Rank - 2, rows,
               least(shape[rows] - map.origin[rows], shape[columns] - map.origin[columns]));
    map.step[Rank - 2][columns] = 1;
    return map;
}

/// The static extents of a diagonal over the first two axes.
template <class Extents> constexpr auto diagonal_statics(bool main) {
    auto result = keeping_axes<Extents::rank - 1>(Extents::statics, 0b11).shape;
    const index_t rows = Extents::statics[0], columns = Extents::statics[1];
    result[Extents::rank - 2] = rows == 0 || columns == 0 ? 0 : main ? least(rows, columns) : dyn;
    return result;
}

template <index_t Rank>
constexpr auto window_map(const array<index_t, Rank>& shape, index_t length, int axis,
                          index_t step) {
    auto map = keeping_axes<Rank + 1>(shape, 0);
    map.shape[Rank] = length;
    if constexpr (Rank > 0) {
        map.shape[axis] = shape[axis] == dyn || length == dyn || step == dyn
                              ? dyn
                              : divide_up(most(shape[axis] - length + 1, 0), step);
        if (map.shape[axis] > 1) map.step[axis][axis] = step;
        map.step[Rank][axis] = 1;
    }
    return map;
}

/// Marks a formula that windows would compute again for each of their elements, unless that is
/// slight.
template <expression X> constexpr decltype(auto) for_windows(X&& x) {
    if constexpr (node<X>) {
        using held = held_t<X>;
        if constexpr (is_slight<held> || contents_of<held>.has_windows || is_unrounded<held> ||
                      sharded<held>)
            return std::forward<X>(x);
        else if constexpr (held::tag == node_kind::step)
            return step_node<unmarked_t<held>, true>(hold(std::forward<X>(x)).child);
        else return step_node<held, true>(hold(std::forward<X>(x)));
    } else {
        return std::forward<X>(x);
    }
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// Reverses the order of the axes.
template <expression X> TENFOLD_INLINE constexpr auto transpose(X&& x) {
    constexpr auto order = [] {
        detail::dims<detail::rank_v<X>> reversed{};
        int next = detail::rank_v<X>;
        for (index_t& axis : reversed) axis = --next;
        return reversed;
    }();
    return detail::permute_static<order>(std::forward<X>(x));
}

/// Swaps the last two axes. A vector does not compile.
template <expression X> constexpr auto matrix_transpose(X&& x) {
    constexpr int rank = detail::rank_v<X>;
    static_assert(rank != 1, "tenfold: matrix_transpose needs two axes, and a vector has one");
    return detail::permute_static<detail::moved_order<rank>(rank - 1, rank - 2)>(
        std::forward<X>(x));
}

/// Axis k of the result is axis `order[k]` of x. The order has each axis once.
/// @like axes
template <expression X, detail::axes_like Order> constexpr auto permute(X&& x, const Order& order) {
    constexpr int rank = detail::rank_v<X>;
    static_assert(detail::axis_count<Order> == rank,
                  "tenfold: permute needs each axis exactly once");
    if constexpr (detail::is_static_axes<Order>)
        return detail::permute_static<detail::checked_axes<rank>("permute", Order{})>(
            std::forward<X>(x));
    else
        return detail::permute_dynamic(std::forward<X>(x),
                                       detail::checked_axes<rank>("permute", order));
}
template <expression X, std::size_t N>
constexpr auto permute(X&& x, const detail::any_integer (&order)[N]) {
    return tenfold::permute(std::forward<X>(x), detail::to_dims(order));
}

/// Moves one axis to another place. The others keep their order.
/// @like axis
template <expression X, detail::axis_like From, detail::axis_like To>
constexpr auto moveaxis(X&& x, From from, To to) {
    return detail::permute_by_pair<false>("moveaxis", std::forward<X>(x), from, to);
}

/// Exchanges two axes.
/// @like axis
template <expression X, detail::axis_like A, detail::axis_like B>
constexpr auto swapaxes(X&& x, A a, B b) {
    return detail::permute_by_pair<true>("swapaxes", std::forward<X>(x), a, b);
}

/// Adds an axis of extent 1, which becomes axis `axis` of the result.
/// @like axis
template <expression X, detail::axis_like Axis> constexpr auto expand_dims(X&& x, Axis axis) {
    constexpr int rank = detail::rank_v<X> + 1;
    constexpr auto statics = detail::statics_over<rank, Axis>([](int at) {
        return detail::keeping_axes<rank>(detail::extents_t<X>::statics, 0, detail::axis_bit(at))
            .shape;
    });
    const auto added = detail::checked_axis_set<rank>("expand_dims", axis);
    return detail::reindexed<detail::extents_for<statics>>(
        std::forward<X>(x), detail::keeping_axes<rank>(detail::shape_of(x), 0, added));
}

/// Removes an axis of extent 1.
/// @like axis
/// @throws shape_error if its extent is not 1.
template <expression X, detail::axis_like Axis> constexpr auto squeeze(X&& x, Axis axis) {
    using source = detail::extents_t<X>;
    constexpr int rank = detail::most(source::rank - 1, 0);
    constexpr auto statics = detail::statics_over<source::rank, Axis>([](int at) {
        return detail::keeping_axes<rank>(source::statics, detail::axis_bit(at)).shape;
    });
    const int at = detail::checked_axis<source::rank>("squeeze", axis);
    if constexpr (source::rank > 0) {
        constexpr auto known = detail::statics_over<source::rank, Axis>(
            [](int k) { return detail::dims<1>{source::statics[k]}; })[0];
        static_assert(!detail::is_static_axes<Axis> || known == 1 || known == dyn,
                      "tenfold: squeeze needs an axis of extent 1");
        if (x.extent(at) != 1)
            detail::fail<shape_error>("squeeze: axis ", at, " of shape ", detail::shape_of(x),
                                      " does not have extent 1");
    }
    return detail::reindexed<detail::extents_for<statics>>(
        std::forward<X>(x), detail::keeping_axes<rank>(detail::shape_of(x), detail::axis_bit(at)));
}

/// Reverses the elements along some axes, by default all.
/// @like axes
template <expression X, class Axes = detail::all_axes>
    requires detail::axes_like<Axes> || std::same_as<Axes, detail::all_axes>
constexpr auto flip(X&& x, const Axes& axes = {}) {
    constexpr int rank = detail::rank_v<X>;
    const auto reversed = detail::checked_axis_set<rank>("flip", axes);
    auto map = detail::keeping_axes<rank>(detail::shape_of(x), 0);
    for (int k = 0; k < rank; ++k) {
        if (!detail::contains(reversed, k)) continue;
        map.origin[k] = map.shape[k] - 1;
        map.step[k][k] = -1;
    }
    return detail::reindexed<detail::extents_t<X>>(std::forward<X>(x), map);
}
template <expression X, std::size_t N>
constexpr auto flip(X&& x, const detail::any_integer (&axes)[N]) {
    return tenfold::flip(std::forward<X>(x), detail::to_dims(axes));
}

/// Repeats x, which may be a C++ scalar, to a shape that it broadcasts to. The result is read-only.
/// @like extents
/// @throws shape_error if x does not broadcast to that shape.
template <detail::operand_like X, class... Ns>
    requires detail::shape_like<Ns...>
constexpr auto broadcast_to(X&& x, const Ns&... extents) {
    if constexpr (!expression<X>) {
        return tenfold::broadcast_to(detail::hold(std::forward<X>(x)), extents...);
    } else {
        const auto target = detail::checked_extents<char>("broadcast_to", extents...);
        using result = std::remove_const_t<decltype(target)>;
        static_assert(detail::is_true<detail::broadcastable_to<detail::extents_t<X>, result>>,
                      "tenfold: the operand's static shape does not broadcast to the one given");
        if (!detail::broadcasts_to(detail::shape_of(x), target.shape()))
            detail::fail<shape_error>("broadcast_to: shape ", detail::shape_of(x),
                                      " does not broadcast to ", target.shape());
        return detail::repeated_to(std::forward<X>(x), target);
    }
}

template <detail::operand_like X, std::size_t N>
constexpr auto broadcast_to(X&& x, const detail::any_integer (&extents)[N]) {
    return tenfold::broadcast_to(std::forward<X>(x), detail::to_array(extents));
}

/// The elements whose index along `columns` exceeds that along `rows` by `offset`. By default those
/// are the first two axes, and the offset is 0. The diagonal becomes the last axis.
/// @like axes
template <expression X> constexpr auto diagonal(X&& x) {
    static_assert(detail::rank_v<X> >= 2, "tenfold: diagonal needs at least two axes");
    using result = detail::extents_for<detail::diagonal_statics<detail::extents_t<X>>(true)>;
    return detail::reindexed<result>(std::forward<X>(x),
                                     detail::diagonal_map(detail::shape_of(x), 0, 0, 1));
}

template <expression X, detail::extent_like Offset, detail::axis_like Rows = int,
          detail::axis_like Columns = int>
constexpr auto diagonal(X&& x, Offset offset, Rows rows = 0, Columns columns = 1) {
    constexpr int rank = detail::rank_v<X>;
    static_assert(rank >= 2, "tenfold: diagonal needs at least two axes");
    const int first = detail::checked_axis<rank>("diagonal", rows),
              second = detail::checked_axis<rank>("diagonal", columns);
    if (first == second) detail::fail<axis_error>("diagonal: both axes are axis ", first);
    using result = std::conditional_t<
        rank == 2, detail::extents_for<detail::diagonal_statics<detail::extents_t<X>>(false)>,
        detail::dynamic_extents<rank - 1>>;
    return detail::reindexed<result>(
        std::forward<X>(x),
        detail::diagonal_map(detail::shape_of(x), detail::to_index(offset), first, second));
}

/// Every run of `length` neighbours along an axis, as a new last axis. They start `step` apart, and
/// a shorter axis gives none. Only a vector needs no axis. The result is read-only.
/// @like axis
/// @throws value_error if the length is negative, or the step is not positive.
/// @throws shape_error if x has rank 0, and the length is over 1.
template <expression X, detail::extent_like Length, detail::axis_like Axis,
          detail::extent_like Step = std::integral_constant<index_t, 1>>
constexpr auto sliding_window(X&& x, Length length, Axis axis, Step step = {}) {
    constexpr int rank = detail::rank_v<X>;
    constexpr auto statics = detail::statics_over<rank, Axis>([](int at) {
        return detail::window_map(detail::extents_t<X>::statics, detail::static_value<Length>, at,
                                  detail::static_value<Step> > 0 ? detail::static_value<Step> : dyn)
            .shape;
    });
    const int at = detail::checked_axis<rank>("sliding_window", axis);
    const index_t size = detail::to_index(length);
    if (size < 0) detail::fail<value_error>("sliding_window: the length ", size, " is negative");
    const index_t apart = detail::to_index(step);
    if (apart < 1)
        detail::fail<value_error>("sliding_window: the step ", apart, " is not positive");
    if (rank == 0 && size > 1)
        detail::fail<shape_error>("sliding_window: shape () has no window of length ", size);
    const auto map = detail::window_map(detail::shape_of(x), size, at, apart);
    detail::check_shape("sliding_window", map.shape);
    return detail::reindexed<detail::extents_for<statics>, false>(
        detail::for_windows(std::forward<X>(x)), map);
}

template <expression X, detail::extent_like Length>
constexpr auto sliding_window(X&& x, Length length) {
    static_assert(detail::rank_v<X> <= 1,
                  "tenfold: sliding_window works along one axis, as in sliding_window(x, 3, axis)");
    return tenfold::sliding_window(std::forward<X>(x), length, axis<0>);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
