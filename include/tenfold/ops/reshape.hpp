// reshape and flatten: the same elements, in row-major order, under another shape.
#pragma once

#include <tenfold/expr/reindex.hpp>

/// @page shapes

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// Stored elements under another shape. A later layer defines it.
template <class Extents, expression X> constexpr auto reshaped(X& x, const Extents& extents);

/// Replaces the -1 in a shape that is to hold the elements of `source`.
template <index_t Rank, index_t From>
constexpr array<index_t, Rank> inferred_shape(const array<index_t, Rank>& wanted,
                                              const array<index_t, From>& source) {
    auto shape = wanted;
    index_t* unknown = nullptr;
    for (index_t& extent : shape) {
        if (extent < -1) fail<value_error>("reshape: shape ", wanted, " has a negative extent");
        if (extent != -1) continue;
        if (unknown != nullptr)
            fail<value_error>("reshape: shape ", wanted, " has more than one -1");
        unknown = &extent;
        extent = 1;
    }
    check_shape("reshape", shape);
    if (unknown != nullptr) {
        if (product(shape) == 0)
            fail<shape_error>("reshape: the -1 in shape ", wanted,
                              " could be anything, as another extent is 0");
        *unknown = product(source) / product(shape);
    }
    if (product(shape) != product(source))
        fail<shape_error>("reshape: shape ", source, " has ", product(source),
                          " elements, which do not fill shape ", wanted);
    return shape;
}

/// The static extents of a reshape: a lone unknown extent follows from a static size.
template <class Source, class Wanted> constexpr auto reshaped_statics() {
    auto statics = Wanted::statics;
    index_t known = 1;
    int unknown = 0;
    for (const index_t extent : statics) {
        if (extent == dyn) ++unknown;
        else known *= extent;
    }
    if (Source::static_size != dyn && unknown == 1 && known != 0)
        for (index_t& extent : statics)
            if (extent == dyn) extent = Source::static_size / known;
    return statics;
}

template <class Source, class Result> constexpr void require_equal_sizes() {
    static_assert(Source::static_size == dyn || Result::static_size == dyn ||
                      Source::static_size == Result::static_size,
                  "tenfold: reshape cannot change the number of elements");
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// The same elements, in row-major order, under another shape. One extent may be -1, and is then
/// inferred. Strides cannot express every reshape of a view of rank 2 or more. So that is read,
/// assigned to and iterated like a view, but its slices are read-only; its `as_view()` gives a true
/// view if it `has_strides()`.
/// @throws value_error if an extent is under -1, or two are -1.
/// @throws shape_error if the sizes differ, if a -1 stands beside a 0, or from an `as_view()` that
/// has no strides.
template <expression X, class... Ns>
    requires detail::shape_like<Ns...>
constexpr auto reshape(X&& x, const Ns&... extents) {
    const auto wanted = detail::listed_extents(extents...);
    using source = detail::extents_t<X>;
    using result = detail::extents_for<
        detail::reshaped_statics<source, std::remove_const_t<decltype(wanted)>>()>;
    detail::require_equal_sizes<source, result>();
    const result shape(detail::inferred_shape(wanted.shape(), detail::shape_of(x)));
    if constexpr (detail::borrowed<X>) return detail::reshaped(x, shape);
    else
        return detail::reshape_node<detail::held_t<X>, result>(detail::hold(std::forward<X>(x)),
                                                               shape);
}

template <expression X, std::size_t N>
constexpr auto reshape(X&& x, const detail::any_integer (&extents)[N]) {
    return tenfold::reshape(std::forward<X>(x), detail::to_array(extents));
}

/// All elements along one axis: `reshape(x, -1)`.
template <expression X> constexpr auto flatten(X&& x) {
    return tenfold::reshape(std::forward<X>(x), -1);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
