// Ops that depend on where an element stands: diff, tril and triu.
#pragma once

#include <tenfold/ops/operators.hpp>
#include <tenfold/ops/rearrange.hpp>
#include <tenfold/ops/selection.hpp>

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// All but the first or the last element along an axis.
template <index_t Rank>
constexpr auto trimmed_map(const array<index_t, Rank>& shape, int axis, index_t first) {
    auto map = keeping_axes<Rank>(shape, 0);
    map.origin[axis] = first;
    if (shape[axis] > 0) --map.shape[axis];
    return map;
}

/// Each element's column less its row, over the last two axes. Rank 0 is a matrix of one element.
/// Apart, the two counts are a row and a column, where their difference would be a whole matrix.
template <expression X> constexpr auto diagonal_numbers(const X& x) {
    constexpr int rank = rank_v<X>;
    static_assert(rank != 1, "tenfold: tril and triu need two axes, and a vector has one");
    dims<rank> along_rows{}, down_columns{};
    if constexpr (rank >= 2) along_rows[rank - 1] = down_columns[rank - 2] = 1;
    return index_node(extents_of(x), along_rows) - index_node(extents_of(x), down_columns);
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// Each element less the one before it along an axis; for bools, whether they differ.
/// Rank 0 counts as a vector of one element, and so gives an empty one.
template <expression X, detail::axis_like Axis = axes_t<-1>>
constexpr auto diff(X&& x, Axis axis = {}) {
    constexpr int rank = detail::rank_v<X>;
    const int along = detail::checked_axis<rank>("diff", axis);
    const auto held = detail::hold(std::forward<X>(x));
    if constexpr (rank == 0) {
        return tenfold::broadcast_to(held, fixed<0>);
    } else {
        using result = detail::extents_for<detail::statics_over<rank, Axis>([](int at) {
            return detail::trimmed_map(detail::extents_t<X>::statics, at, 0).shape;
        })>;
        auto later = detail::reindexed<result>(held, detail::trimmed_map(shape_of(held), along, 1)),
             earlier =
                 detail::reindexed<result>(held, detail::trimmed_map(shape_of(held), along, 0));
        if constexpr (std::same_as<detail::value_t<X>, bool>) return later ^ earlier;
        else return later - earlier;
    }
}

/// Zeros the elements above a diagonal of the last two axes. A positive offset moves that upward.
template <expression X, detail::extent_like Offset = int>
constexpr auto tril(X&& x, Offset offset = 0) {
    auto is_kept = detail::diagonal_numbers(x) <= detail::to_index(offset);
    return tenfold::where(is_kept, std::forward<X>(x),
                          detail::simd::convert<detail::value_t<X>>(0));
}

/// Zeros the elements below it.
template <expression X, detail::extent_like Offset = int>
constexpr auto triu(X&& x, Offset offset = 0) {
    auto is_kept = detail::diagonal_numbers(x) >= detail::to_index(offset);
    return tenfold::where(is_kept, std::forward<X>(x),
                          detail::simd::convert<detail::value_t<X>>(0));
}

} // namespace TENFOLD_ABI
} // namespace tenfold
