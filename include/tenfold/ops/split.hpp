// split and unstack: the parts of an expression along an axis, as a std::vector. Those of stored
// elements that outlive the call are views.
#pragma once

#include <tenfold/ops/gather.hpp>
#include <tenfold/ops/slicing.hpp>

#include <vector>

/// @page shapes

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// The parts of x that `map_of(k)` gives for each k below `count`.
template <class Extents, expression X, std::invocable<index_t> MapOf>
auto all_parts(X&& x, index_t count, MapOf map_of) {
    if constexpr (!borrowed<X> && !node<X>) {
        return all_parts<Extents>(hold(std::forward<X>(x)), count, map_of);
    } else {
        std::vector<decltype(reindexed<Extents>(x, map_of(0)))> parts;
        parts.reserve(static_cast<std::size_t>(count));
        for (index_t k = 0; k < count; ++k) parts.push_back(reindexed<Extents>(x, map_of(k)));
        return parts;
    }
}

/// Part k is the slice between cut(k) and cut(k + 1) of an axis.
template <class Axis, expression X, std::invocable<index_t> Cut>
auto cut_at(X&& x, int axis, index_t count, Cut cut) {
    static_assert(rank_v<X> > 0, "tenfold: rank 0 has no axis to split along; see unstack");
    using result = extents_for<statics_over<rank_v<X>, Axis>([](int at) {
        constexpr auto statics = extents_t<X>::statics;
        return with_extent(statics, at, statics[at] == 0 ? 0 : dyn);
    })>;
    const auto shape = shape_of(x);
    return all_parts<result>(std::forward<X>(x), count, [&](index_t k) {
        auto map = keeping_axes<rank_v<X>>(shape, 0);
        const auto part = slice(cut(k), cut(k + 1)).over(shape[axis]);
        map.origin[axis] = part.first;
        map.shape[axis] = part.count;
        return map;
    });
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// A `std::vector` of `count` parts of one length, or of the parts before, between and after some
/// `cuts`, which count as in a slice.
/// @like axis
/// @throws value_error if the count is not positive.
/// @throws shape_error if it does not divide the extent.
template <expression X, detail::extent_like Count, detail::axis_like Axis = axes_t<0>>
auto split(X&& x, const Count& count, Axis axis = {}) {
    const int along = detail::checked_axis<detail::rank_v<X>>("split", axis);
    const index_t parts = detail::to_index(count),
                  extent = detail::extent_along(detail::shape_of(x), along);
    if (parts < 1) detail::fail<value_error>("split: the count ", parts, " is not positive");
    if (extent % parts != 0)
        detail::fail<shape_error>("split: axis ", along, " of shape ", detail::shape_of(x),
                                  " does not divide into ", parts, " equal parts");
    return detail::cut_at<Axis>(std::forward<X>(x), along, parts,
                                [&](index_t k) { return extent / parts * k; });
}

template <expression X, std::size_t N, detail::axis_like Axis = axes_t<0>>
auto split(X&& x, const detail::any_integer (&cuts)[N], Axis axis = {}) {
    const int along = detail::checked_axis<detail::rank_v<X>>("split", axis);
    return detail::cut_at<Axis>(std::forward<X>(x), along, index_t{N} + 1, [&](index_t k) {
        return k == 0 ? 0 : k > index_t{N} ? INT64_MAX : cuts[k - 1].value;
    });
}

/// A `std::vector` of each slice along an axis, without that axis: the reverse of `stack`. Rank 0
/// gives itself.
/// @like axis
template <expression X, detail::axis_like Axis = axes_t<0>> auto unstack(X&& x, Axis axis = {}) {
    constexpr int rank = detail::most(detail::rank_v<X> - 1, 0);
    using result = detail::extents_for<detail::statics_over<detail::rank_v<X>, Axis>([](int at) {
        return detail::keeping_axes<rank>(detail::extents_t<X>::statics, detail::axis_bit(at))
            .shape;
    })>;
    const int along = detail::checked_axis<detail::rank_v<X>>("unstack", axis);
    const auto shape = detail::shape_of(x);
    return detail::all_parts<result>(
        std::forward<X>(x), detail::extent_along(shape, along), [&](index_t k) {
            auto map = detail::keeping_axes<rank>(shape, detail::axis_bit(along));
            map.origin[along] = k;
            return map;
        });
}

} // namespace TENFOLD_ABI
} // namespace tenfold
