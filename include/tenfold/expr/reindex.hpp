// The nodes of the shape ops. They compute nothing: lowering folds them into strides.
#pragma once

#include <tenfold/expr/leaves.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// An affine map from the indices of a result to those of its source: slices, permutations, flips,
/// broadcasts, diagonals and windows are all of this form.
template <int Out, int In> struct index_map {
    dims<Out> shape{};
    dims<In> origin{};
    array<dims<In>, Out> step{}; ///< step[k]: the source's move when result axis k advances

    /// Makes result axis `out` walk along source axis `in`.
    TENFOLD_INLINE constexpr void follow(int out, int in, index_t extent, index_t by = 1) {
        shape[out] = extent;
        step[out][in] = by;
    }

    TENFOLD_INLINE constexpr index_t offset(const dims<In>& source_strides) const {
        return dot(origin, source_strides);
    }

    TENFOLD_INLINE constexpr dims<Out> strides(const dims<In>& source_strides) const {
        dims<Out> result{};
        TENFOLD_UNROLL
        for (int k = 0; k < Out; ++k) result[k] = dot(step[k], source_strides);
        return result;
    }

    TENFOLD_INLINE constexpr dims<In> source_of(const dims<Out>& at) const {
        dims<In> result = origin;
        TENFOLD_UNROLL
        for (int k = 0; k < In; ++k) {
            TENFOLD_UNROLL
            for (int out = 0; out < Out; ++out) result[k] += at[out] * step[out][k];
        }
        return result;
    }

    friend constexpr bool operator==(const index_map&, const index_map&) = default;

  private:
    static TENFOLD_INLINE constexpr index_t dot(const dims<In>& a, const dims<In>& b) {
        index_t total = 0;
        TENFOLD_UNROLL
        for (int k = 0; k < In; ++k) total += a[k] * b[k];
        return total;
    }
};

namespace abi_types {

template <node Child, class Extents>
struct [[nodiscard]] reindex_node : lazy<reindex_node<Child, Extents>, node_kind::reindex,
                                         value_t<Child>, Extents, memory_t<Child>> {
    using reindex_node::lazy::lazy;
    using reindex_node::lazy::operator=;

    Child child;
    index_map<Extents::rank, rank_v<Child>> map;

    TENFOLD_INLINE constexpr reindex_node(Child&& source,
                                          const index_map<Extents::rank, rank_v<Child>>& by)
        : reindex_node::lazy(Extents(by.shape)), child(std::move(source)), map(by) {}

    template <class... C> using with = reindex_node<only_t<C...>, Extents>;
    template <node C> constexpr with<C> over(C other) const { return {std::move(other), map}; }
};

/// The same elements in row-major order under another shape, which is not affine in general.
template <node Child, class Extents>
struct [[nodiscard]] reshape_node : lazy<reshape_node<Child, Extents>, node_kind::reshape,
                                         value_t<Child>, Extents, memory_t<Child>> {
    using reshape_node::lazy::lazy;
    using reshape_node::lazy::operator=;

    Child child;

    constexpr reshape_node(Child&& source, const Extents& extents)
        : reshape_node::lazy(extents), child(std::move(source)) {}
};

} // namespace abi_types

/// A view of stored elements that outlive the call, else a node. Maps that read an element more
/// than once pass `Writable = false`.
template <class Extents, bool Writable = true, expression X>
TENFOLD_INLINE constexpr auto reindexed(X&& x, const index_map<Extents::rank, rank_v<X>>& map) {
    if constexpr (borrowed<X>) {
        using element = std::remove_pointer_t<decltype(data_of(x))>;
        using result = typename std::remove_cvref_t<X>::template view_type<
            std::conditional_t<Writable, element, const element>, Extents>;
        const auto strides = strides_of(x);
        // An empty source may have no storage to point into.
        const index_t offset = x.empty() || product(map.shape) == 0 ? 0 : map.offset(strides);
        return result(data_of(x) + offset, Extents(map.shape), map.strides(strides));
    } else if constexpr (is_operand_node<std::remove_cvref_t<X>>) {
        const index_t offset = x.empty() || product(map.shape) == 0 ? 0 : map.offset(x.strides);
        return operand_node<const value_t<X>, Extents, memory_t<X>>(
            x.first + offset, Extents(map.shape), map.strides(x.strides));
    } else {
        return reindex_node<held_t<X>, Extents>(hold(std::forward<X>(x)), map);
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI
