// take, take_along_axis and roll. Only the elements that they select are computed.
#pragma once

#include <tenfold/expr/gather.hpp>
#include <tenfold/expr/pad.hpp>
#include <tenfold/ops/rearrange.hpp>
#include <tenfold/ops/reductions.hpp>
#include <tenfold/ops/reshape.hpp>

/// @page selecting Selecting and joining
/// Each gives a lazy formula, which computes only the elements that it selects. Indices are of any
/// integer type.

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// The extent of an axis. Rank 0 counts as one element along its axis 0.
template <index_t Rank>
TENFOLD_INLINE constexpr index_t extent_along(const array<index_t, Rank>& shape, int axis) {
    return Rank == 0 ? 1 : shape[Rank == 1 ? 0 : axis];
}

template <index_t Rank>
TENFOLD_INLINE constexpr auto with_extent(array<index_t, Rank> shape, int axis, index_t extent) {
    if (Rank > 0) shape[Rank == 1 ? 0 : axis] = extent;
    return shape;
}

template <expression I> TENFOLD_INLINE constexpr auto hold_indices(I&& indices) {
    static_assert(is_true<integer<value_t<I>>>, "tenfold: indices must be integers");
    return hold_as<index_t>(std::forward<I>(indices));
}

/// Whether an index tensor stays within a tensor on every axis but one. Dyn fits any extent.
template <index_t Rank, index_t Other>
constexpr bool fits_beside(const array<index_t, Rank>& indices, const array<index_t, Other>& shape,
                           int axis) {
    for (int k = 0; k < most(Rank, 1); ++k)
        if (k != axis && extent_along(shape, k) != dyn &&
            extent_along(indices, k) > extent_along(shape, k))
            return false;
    return true;
}

/// As in PyTorch, rank 0 passes for rank 1.
template <class A, class B>
concept ranks_match = most(rank_v<A>, 1) == most(rank_v<B>, 1);

/// The checks that take_along_axis and scatter_add share. Returns the axis.
template <expression X, expression I, axis_like Axis>
constexpr int checked_index_axis(const char* op, const X& x, const I& indices, Axis axis) {
    static_assert(is_true<ranks_match<X, I>>,
                  "tenfold: the indices must have the rank of the tensor");
    const int along = checked_axis<rank_v<X>>(op, axis);
    if constexpr (ranks_match<X, I>) {
        static_assert(!is_static_axes<Axis> || statically_empty<I> ||
                          fits_beside(extents_t<I>::statics, extents_t<X>::statics,
                                      wrap_axis(axis_list(Axis{})[0], rank_v<X>)),
                      "tenfold: the static shape of the indices exceeds that of the tensor");
        if (!indices.empty() && !fits_beside(shape_of(indices), shape_of(x), along))
            fail<shape_error>(op, ": indices of shape ", shape_of(indices), " exceed shape ",
                              shape_of(x), " on an axis other than ", along);
    }
    return along;
}

/// A shape with one extent in place of its first Axes.
template <int Axes, index_t Rank>
constexpr auto with_leading(const array<index_t, Rank>& shape, index_t extent) {
    dims<Rank - Axes + 1> result{extent};
    for (int k = Axes; k < Rank; ++k) result[k - Axes + 1] = shape[k];
    return result;
}

template <class Extents, node Source, node Indices>
TENFOLD_INLINE constexpr auto make_gather(const char* op, Source source, Indices indices,
                                          const index_map<Extents::rank, rank_v<Source>>& map,
                                          int axis) {
    const index_range range{op, extent_along(shape_of(source), axis)};
    if (range.extent == 0 && !indices.empty())
        fail<index_error>(op, ": axis ", axis, " of shape ", shape_of(source),
                          " is empty, so every index is out of range");
    return gather_node<Indices, Source, Extents>(std::move(indices), std::move(source), map, axis,
                                                 range);
}

/// The map of a gather whose other axes are those of its source.
template <int In, index_t Out>
TENFOLD_INLINE constexpr auto beside_axis(const array<index_t, Out>& shape, int axis) {
    index_map<Out, In> map{shape};
    constexpr index_t shared = least(Out, In);
    TENFOLD_UNROLL
    for (int k = 0; k < shared; ++k) map.step[k][k] = k != axis ? 1 : 0;
    return map;
}

/// The elements of a vector at indices of any shape.
template <expression X, expression I>
constexpr auto looked_up_in(const char* op, X&& vector, I&& indices) {
    const index_map<rank_v<I>, 1> map{shape_of(indices)};
    return make_gather<extents_t<I>>(op, hold(std::forward<X>(vector)),
                                     hold_indices(std::forward<I>(indices)), map, 0);
}

/// No evaluation will look at the indices of an empty gather.
template <node Gather>
TENFOLD_INLINE constexpr void check_if_unread([[maybe_unused]] const Gather& n) {
    if constexpr (!sharded<typename Gather::indices_type>)
        if (n.empty() && !n.indices().empty())
            n.range.checked(static_cast<index_t>(
                unchecked_extremum<true, std::uint64_t>(n.range.op, n.indices()).item()));
}

/// Where element 0 of an axis comes from after shift k. An unsigned shift may pass int64.
template <class Shifts>
constexpr index_t rotation_for(const Shifts& shifts, int k, index_t extent) {
    const auto rest = [extent](auto shift) {
        if constexpr (std::is_unsigned_v<decltype(shift)>)
            return static_cast<index_t>(shift % static_cast<std::uint64_t>(extent));
        else return shift % extent;
    };
    if constexpr (integer<Shifts>) return (extent - rest(shifts)) % extent;
    else if constexpr (integer_array<Shifts>)
        return (extent - rest(shifts[static_cast<std::size_t>(k)])) % extent;
    else return (extent - rest(axis_list(shifts)[k])) % extent;
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// @family gathering
/// @like axis
/// @throws index_error at evaluation, if an index is negative or past the end; at once, if the axis
/// is empty.

/// The slices of x along an axis that the indices name. The axes of the indices take the place of
/// that axis, and an index of rank 0 leaves it with extent 1.
/// @like gathering
/// @throws shape_error if x has rank 0, and there is not exactly one index.
template <expression X, expression I, detail::axis_like Axis>
    requires(detail::rank_v<I> <= 1)
TENFOLD_INLINE constexpr auto take(X&& x, I&& indices, Axis axis) {
    using source = detail::extents_t<X>;
    constexpr int rank = source::rank;
    constexpr index_t static_count = detail::extents_t<I>::static_size;
    static_assert(rank > 0 || static_count == 1 || static_count == dyn,
                  "tenfold: take from rank 0 needs exactly one index");
    constexpr auto statics = detail::statics_over<rank, Axis>(
        [](int at) { return detail::with_extent(source::statics, at, static_count); });
    constexpr auto index_statics = detail::statics_over<rank, Axis>(
        [](int at) { return detail::with_extent(detail::filled<rank>(1), at, static_count); });

    const int along = detail::checked_axis<rank>("take", axis);
    const index_t count = indices.size();
    if (rank == 0 && count != 1)
        detail::fail<shape_error>("take: shape () takes exactly one index, not ", count);
    const auto shape = detail::with_extent(detail::shape_of(x), along, count);
    detail::check_shape("take", shape);

    detail::index_map<rank, detail::rank_v<I>> spread{
        detail::with_extent(detail::filled<rank>(1), along, count)};
    if constexpr (rank > 0 && detail::rank_v<I> == 1) spread.step[rank == 1 ? 0 : along][0] = 1;
    auto result = detail::make_gather<detail::extents_for<statics>>(
        "take", detail::hold(std::forward<X>(x)),
        detail::reindexed<detail::extents_for<index_statics>>(
            detail::hold_indices(std::forward<I>(indices)), spread),
        detail::beside_axis<rank>(shape, along), along);
    if constexpr (rank > 1) detail::check_if_unread(result);
    return result;
}

template <expression X, expression I, detail::axis_like Axis>
    requires(detail::rank_v<I> > 1)
constexpr auto take(X&& x, I&& indices, Axis axis) {
    constexpr int rank = detail::rank_v<X>, listed = detail::rank_v<I>,
                  out = detail::most(rank, 1) - 1 + listed;
    constexpr auto own_axes = [](int at) { return (detail::axis_bit(listed) - 1) << at; };
    constexpr auto spread = [=](const detail::dims<listed>& shape, int at) {
        return detail::keeping_axes<out>(shape, 0, ~own_axes(at) & (detail::axis_bit(out) - 1));
    };
    constexpr auto map_for = [=](const detail::dims<rank>& source,
                                 const detail::dims<listed>& shape, int at) {
        auto map = detail::keeping_axes<out>(source, detail::axis_bit(at), own_axes(at));
        for (int k = 0; k < listed; ++k) map.shape[at + k] = shape[k];
        return map;
    };
    constexpr auto statics = detail::statics_over<rank, Axis>([=](int at) {
        return map_for(detail::extents_t<X>::statics, detail::extents_t<I>::statics, at).shape;
    });
    constexpr auto index_statics = detail::statics_over<rank, Axis>(
        [=](int at) { return spread(detail::extents_t<I>::statics, at).shape; });
    const int along = detail::checked_axis<rank>("take", axis);
    const auto map = map_for(detail::shape_of(x), detail::shape_of(indices), along);
    const auto aligned = spread(detail::shape_of(indices), along);
    detail::check_shape("take", map.shape);
    auto result = detail::make_gather<detail::extents_for<statics>>(
        "take", detail::hold(std::forward<X>(x)),
        detail::reindexed<detail::extents_for<index_statics>>(
            detail::hold_indices(std::forward<I>(indices)), aligned),
        map, along);
    if constexpr (rank > 1) detail::check_if_unread(result);
    return result;
}

/// Element i is that of x at i, with `indices(i)` in place of its index along the axis: PyTorch's
/// `gather`. The indices have the rank of x, and give the shape.
/// @like gathering
/// @throws shape_error if the indices are longer than x along another axis.
template <expression X, expression I, detail::axis_like Axis>
constexpr auto take_along_axis(X&& x, I&& indices, Axis axis) {
    const int along = detail::checked_index_axis("take_along_axis", x, indices, axis);
    const auto shape = detail::shape_of(indices);
    return detail::make_gather<detail::extents_t<I>>(
        "take_along_axis", detail::hold(std::forward<X>(x)),
        detail::hold_indices(std::forward<I>(indices)),
        detail::beside_axis<detail::rank_v<X>>(shape, along), along);
}

/// Moves the elements `shifts` places along as many axes, or without axes in row-major order. Those
/// that fall off the end come round.
/// @call roll(expression x, integer shift, axis)
/// @like axis
template <expression X, detail::axes_like Shifts, detail::axes_like Axes>
constexpr auto roll(X&& x, const Shifts& shifts, const Axes& axes) {
    constexpr int rank = detail::rank_v<X>;
    static_assert(detail::axis_count<Shifts> == detail::axis_count<Axes>,
                  "tenfold: roll needs one shift for each axis");
    static_assert(rank > 0 || !detail::is_static_axes<Axes> || detail::axis_count<Axes> == 0,
                  "tenfold: rank 0 has no axis to roll along; leave the axis out");
    if constexpr (detail::is_static_axes<Axes>)
        []<index_t... As>(axes_t<As...>) { (detail::checked_axis<rank>("", axis<As>), ...); }(axes);
    const auto shape = detail::shape_of(x);
    detail::dims<rank> rotation{};
    for (int k = 0; k < detail::axis_count<Axes>; ++k) {
        const index_t given = detail::axis_list(axes)[k];
        if (rank == 0)
            detail::fail<axis_error>("roll: axis ", given, " is out of range for rank 0");
        const int along = detail::checked_axis<rank>("roll", given);
        const index_t extent = detail::most(shape[along], 1);
        rotation[along] = (rotation[along] + detail::rotation_for(shifts, k, extent)) % extent;
    }
    return detail::pad_node<detail::held_t<X>, detail::extents_t<X>>(
        "roll", detail::hold(std::forward<X>(x)), detail::extents_t<X>(shape), rotation,
        detail::boundary::periodic);
}

template <expression X, std::size_t M, std::size_t N>
constexpr auto roll(X&& x, const detail::any_integer (&shifts)[M],
                    const detail::any_integer (&axes)[N]) {
    return tenfold::roll(std::forward<X>(x), detail::to_dims(shifts), detail::to_dims(axes));
}

/// @call roll(expression x, integer shift)
template <expression X, detail::axes_like Shift> constexpr auto roll(X&& x, const Shift& shift) {
    const auto extents = detail::extents_of(x);
    auto flat = tenfold::roll(tenfold::flatten(detail::hold(std::forward<X>(x))), shift, 0);
    return detail::reshape_node<decltype(flat), detail::extents_t<X>>(std::move(flat), extents);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
