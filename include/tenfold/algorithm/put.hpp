// Writing through index tensors, and add_at.
#pragma once

#include <tenfold/algorithm/scatter.hpp>
#include <tenfold/ops/index_tensors.hpp>
#include <tenfold/plan/byte_range.hpp>
#include <tenfold/tensor/wrap.hpp>

/// @page eager

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

template <stored X> byte_range bytes_of(const X& x) {
    return reach(data_of(x), sizeof(value_t<X>), rank_v<X>, strides_of(x).begin(),
                 shape_of(x).begin());
}

/// Updates the elements of x at `offsets + places`, in row-major order. The places are a generator
/// with the shape of the values. Both other operands are read before anything is written.
template <host_policy Policy, stored X, node Offsets, node Places, expression Values, class Update>
void update_at(by_policy, const Policy& policy, const X& x, const Offsets& offsets,
               const Places& places, const Values& values, Update update) {
    using T = value_t<X>;
    constexpr int rank = rank_v<Places>, last = most(rank - 1, 0);
    const auto at = evaluated_aside(policy, offsets);
    const auto write = [&](const auto& source) {
        const auto index_strides = strides_of(repeated_to(at, extents_of(places))),
                   value_strides = strides_of(repeated_to(source, extents_of(places)));
        const index_t length = extent_along(shape_of(places), last), step = places.strides[last],
                      index_step = index_strides[last], value_step = value_strides[last];
        for_each_position(
            with_extent(shape_of(places), last, 1),
            [=, first = data_of(x), indices = at.data(),
             given = data_of(source)](index_t place, index_t index, index_t value) {
                const T* const from = given + value;
                if (index_step == 0 && step == 1 && value_step == 1) { // so that it is vectorised
                    T* const row = first + place + indices[index];
                    std::transform(row, row + length, from, row, update);
                    return;
                }
                TENFOLD_UNROLL_TWICE
                for (index_t k = 0; k < length; ++k) {
                    T& element = first[place + k * step + indices[index + k * index_step]];
                    element = update(element, from[k * value_step]);
                }
            },
            places.strides, index_strides, value_strides);
    };
    if constexpr (stored<Values> && std::same_as<value_t<Values>, T>)
        if (!bytes_of(values).meets(bytes_of(x))) return write(values);
    const auto copy = evaluated_aside(policy, hold_as<T>(values));
    write(copy);
}

/// Sets `element = update(element, value)` for each element of x that some index tensors select.
template <execution_policy Policy, stored X, auto Layout, class Extents, node... Indices,
          operand_like Values, class Update>
void put(const char* op, const Policy& policy, const X& x,
         const index_tensors<Layout, Extents, Indices...>& by, const Values& values,
         Update update) {
    using selected = index_tensors<Layout, Extents, Indices...>;
    constexpr int count = selected::count, listed = selected::listed::rank;
    [[maybe_unused]] const auto target = target_of(x);
    const auto& source = source_of<value_t<X>>(values);
    const auto extents = by.extents_for_source(shape_of(x));
    require_fit<extents_t<decltype(source)>, typename selected::template extents_with<0>>();
    if (!broadcasts_to(shape_of(source), extents.shape()))
        fail<shape_error>(op, ": shape ", shape_of(source),
                          " does not broadcast to the selection's shape ", extents.shape());
    if (product(extents.shape()) == 0) return static_cast<void>(by.gathered(hold(x))); // it checks

    // The indexed axes of a generator with the strides of x give each selected slice's offset.
    auto shape = filled<rank_v<X>>(1);
    for (int k = 0; k < count; ++k) shape[Layout.axes[k]] = shape_of(x)[Layout.axes[k]];
    using grid = dynamic_extents<rank_v<X>>;
    const auto offsets = index_tensors<Layout, grid, Indices...>{by.tensors}.gathered(
        index_node(grid(shape), strides_of(x)));
    const auto map = selected::template map_with<0>(shape_of(x), dims<listed>{});
    const index_node places(dynamic_extents<selected::rank>(extents.shape()),
                            map.strides(strides_of(x)));
    if constexpr (stored<Values>)
        update_at(by_policy{}, policy, x, offsets, places, values, update);
    else update_at(by_policy{}, policy, x, offsets, places, source, update);
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// `x(indices) += values`, in place, but an index that is repeated adds each time.
/// @throws index_error if an index is out of range.
/// @throws shape_error if the values do not broadcast to `x(indices)`.
template <detail::local_policy Policy, detail::borrowed X, expression I,
          detail::operand_like Values>
void add_at(const Policy& policy, X&& x, const I& indices, const Values& values) {
    if constexpr (detail::rank_v<X> == 0) {
        tenfold::add_at(policy, tenfold::expand_dims(x, axis<0>), indices, values);
    } else {
        const auto by =
            detail::make_index_tensors<detail::index_layout<1>{{0}, 0}, detail::extents_t<X>>(
                detail::counted_from_front(indices, x.extent(0)));
        detail::put("add_at", policy, detail::view_of<X>(x), by, values, detail::add_fn{});
    }
}

template <detail::borrowed X, expression I, detail::operand_like Values>
void add_at(X&& x, const I& indices, const Values& values) {
    tenfold::add_at(detail::policy_for<X>, x, indices, values);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
