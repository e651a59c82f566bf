// tril and triu.
#pragma once

#include <tenfold/ops/operators.hpp>
#include <tenfold/ops/rearrange.hpp>
#include <tenfold/ops/selection.hpp>

/// @page selecting

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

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

/// x with zeros above a diagonal of its last two axes. A positive offset moves that upward.
template <expression X, detail::extent_like Offset = int>
constexpr auto tril(X&& x, Offset offset = 0) {
    auto is_kept = detail::diagonal_numbers(x) <= detail::to_index(offset);
    return tenfold::where(is_kept, std::forward<X>(x),
                          detail::simd::convert<detail::value_t<X>>(0));
}

/// x with zeros below a diagonal of its last two axes. A positive offset moves that upward.
template <expression X, detail::extent_like Offset = int>
constexpr auto triu(X&& x, Offset offset = 0) {
    auto is_kept = detail::diagonal_numbers(x) >= detail::to_index(offset);
    return tenfold::where(is_kept, std::forward<X>(x),
                          detail::simd::convert<detail::value_t<X>>(0));
}

} // namespace TENFOLD_ABI
} // namespace tenfold
