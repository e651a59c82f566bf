// NumPy's indexing by tensors of integers, as one gather for each. algorithm/selection.hpp adds
// masks and assignment.
#pragma once

#include <tenfold/ops/gather.hpp>
#include <tenfold/ops/slicing.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// Where Count index tensors stand once the other indices have been applied.
template <int Count> struct index_layout {
    array<int, Count> axes; ///< that they index
    int place;              ///< among the other axes, of the shape that they broadcast to

    constexpr axis_set indexed() const {
        axis_set all = 0;
        for (const int axis : axes) all |= axis_bit(axis);
        return all;
    }
};

/// The axes that an index names.
template <class I> constexpr int axes_named() {
    if constexpr (!index_tensor<I>) return simd::one_of<I, newaxis_t, ellipsis_t> ? 0 : 1;
    else return std::same_as<value_t<I>, bool> ? rank_v<I> : 1;
}

/// As in NumPy, the tensors' shape comes first if a slice stands between them or the integers.
template <int Rank, class... Is> constexpr auto layout_of() {
    index_layout<(int{index_tensor<Is>} + ...)> layout{{}, -1};
    int out = 0, count = 0;
    bool is_over = false, is_apart = false;
    const auto take = [&]<class I>(std::type_identity<I>) {
        if constexpr (index_tensor<I> || extent_like<I>) {
            if (layout.place == -1) layout.place = out;
            is_apart = is_over;
            if constexpr (index_tensor<I>) layout.axes[count++] = out++;
        } else {
            is_over = layout.place != -1;
            out += std::same_as<I, ellipsis_t> ? most(Rank - (axes_named<Is>() + ...), 0) : 1;
        }
    };
    (take(std::type_identity<Is>{}), ...);
    if (is_apart) layout.place = 0;
    return layout;
}

/// Counts a negative index from the end. One that is out of range stays as it is, for the error.
struct from_front_fn : elementwise_op {
    static constexpr const char* name = "index";
    index_t extent;

    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& index) const {
        return simd::select(simd::both(index < P(0), index >= P(-extent)),
                            simd::add(index, P(extent)), index);
    }
    friend constexpr bool operator==(from_front_fn a, from_front_fn b) {
        return a.extent == b.extent;
    }
};

template <expression I>
constexpr auto counted_from_front(I&& indices, [[maybe_unused]] index_t extent) {
    if constexpr (std::is_unsigned_v<value_t<I>>) return hold_indices(std::forward<I>(indices));
    else return make_map(from_front_fn{{}, extent}, hold_indices(std::forward<I>(indices)));
}

namespace abi_types {

/// A source and the index tensors for some of its axes, which count from the front.
template <auto Layout, class Extents, node... Indices> struct index_tensors {
    using listed = broadcast_extents<extents_t<Indices>...>;
    static constexpr int count = sizeof...(Indices), rank = Extents::rank - count + listed::rank;
    /// The axes of the result that come from the tensors.
    static constexpr axis_set own_axes = (axis_bit(listed::rank) - 1) << Layout.place;

    /// From the result's axes, and then the first Left indexed ones, to those of the source.
    template <int Left>
    static constexpr auto map_with(const dims<Extents::rank>& source,
                                   const dims<listed::rank>& shape) {
        auto map = keeping_axes<rank + Left>(source, Layout.indexed(), own_axes);
        for (int k = 0; k < listed::rank; ++k) map.shape[Layout.place + k] = shape[k];
        for (int k = 0; k < Left; ++k) map.follow(rank + k, Layout.axes[k], source[Layout.axes[k]]);
        return map;
    }

    template <int Left>
    using extents_with = extents_for<map_with<Left>(Extents::statics, listed::statics).shape>;

    tuple<Indices...> tensors;

    constexpr dims<listed::rank> listed_shape() const {
        return tensors.unpack([](const auto&... each) {
            return broadcast_shapes<listed::rank>("index", shape_of(each)...);
        });
    }

    constexpr extents_with<0> extents_for_source(const dims<Extents::rank>& source) const {
        const auto shape = map_with<0>(source, listed_shape()).shape;
        check_shape("index", shape);
        return extents_with<0>(shape);
    }

    /// Gathers along the last indexed axis first, while those before it wait at the end.
    template <int K = 0, node Source> constexpr auto gathered(const Source& source) const {
        auto map = map_with<K>(shape_of(source), listed_shape());
        if constexpr (K + 1 == count) {
            return gather_with<K>(source, map, Layout.axes[K]);
        } else {
            auto inner = gathered<K + 1>(source);
            return gather_with<K>(
                inner, keeping_axes<rank + K>(shape_of(inner), axis_bit(rank + K)), rank + K);
        }
    }

  private:
    template <int K, node Source>
    constexpr auto gather_with(const Source& source, const index_map<rank + K, rank_v<Source>>& map,
                               int axis) const {
        const auto& indices = slot<K>(tensors);
        using own = extents_t<decltype(indices)>;
        constexpr int spread = own::rank + rank + K - Layout.place - listed::rank;
        auto aligned = [&] {
            if constexpr (spread == own::rank) return indices;
            else
                return reindex_node<std::remove_cvref_t<decltype(indices)>,
                                    extents_for<keeping_axes<spread>(own::statics, 0).shape>>(
                    std::remove_cvref_t<decltype(indices)>(indices),
                    keeping_axes<spread>(shape_of(indices), 0));
        }();
        auto result = make_gather<extents_with<K>>("index", source, std::move(aligned), map, axis);
        if constexpr (rank > listed::rank) check_if_unread(result);
        return result;
    }
};

} // namespace abi_types

template <auto Layout, class Extents, node... Indices>
constexpr auto make_index_tensors(Indices... indices) {
    require_broadcastable<extents_t<Indices>...>();
    return index_tensors<Layout, Extents, Indices...>{{{std::move(indices)}...}};
}

} // namespace tenfold::detail::inline TENFOLD_ABI
