// scatter_add and scatter: take_along_axis in reverse.
#pragma once

#include <tenfold/algorithm/eager.hpp>
#include <tenfold/ops/gather.hpp>

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// A copy of x in which `update(element, value)` has been called for each index, in row-major
/// order.
template <host_policy Policy, expression X, expression I, operand_like Source, axis_like Axis,
          class Update>
auto scattered(const char* op, const Policy& policy, const X& x, const I& indices,
               const Source& source, Axis axis, Update update) {
    using T = value_t<X>;
    constexpr bool is_shaped = expression<Source>;
    static_assert(is_true<integer<value_t<I>>>, "tenfold: indices must be integers");
    static_assert(!is_shaped || most(operand_rank<Source>, 1) == most(rank_v<I>, 1),
                  "tenfold: the source must have the rank of the indices, or be a C++ scalar");
    const int along = checked_index_axis(op, x, indices, axis);
    const auto values = source_of<T>(source);
    if (is_shaped && !indices.empty() && !fits_beside(shape_of(indices), shape_of(values), none))
        fail<shape_error>(op, ": indices of shape ", shape_of(indices),
                          " exceed the source's shape ", shape_of(values));

    auto result = tenfold::eval(policy, x);
    if (indices.empty()) return result;
    const auto& at = in_memory<index_t>(policy, indices);
    const auto& from = [&]() -> decltype(auto) {
        if constexpr (is_shaped) return in_memory<T>(policy, source);
        else return tenfold::eval(policy, values);
    }();
    const auto beside_indices = [](const auto& strides) {
        dims<rank_v<I>> steps{};
        std::copy_n(strides.begin(), least(length_of(strides), rank_v<I>), steps.begin());
        return steps;
    };
    const index_range range{op, extent_along(shape_of(x), along)};
    const index_t scale = extent_along(strides_of(result), along);
    for_each_position(
        shape_of(at),
        [&](index_t target, index_t index, index_t value) {
            update(data_of(result)[target + range.checked(data_of(at)[index]) * scale],
                   data_of(from)[value]);
        },
        with_extent(beside_indices(strides_of(result)), along, 0), strides_of(at),
        beside_indices(strides_of(from)));
    return result;
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// A copy of x with `source(i)` added to the element that `take_along_axis(x, indices, axis)` reads
/// at i. The source may be a C++ scalar.
template <detail::host_policy Policy, expression X, expression I, detail::operand_like Source,
          detail::axis_like Axis>
auto scatter_add(const Policy& policy, const X& x, const I& indices, const Source& source,
                 Axis axis) {
    return detail::scattered("scatter_add", policy, x, indices, source, axis,
                             [](auto& to, const auto& value) {
                                 if constexpr (std::same_as<detail::value_t<X>, bool>)
                                     to = to || value;
                                 else to = detail::simd::add(to, value);
                             });
}

/// The same, but the element is replaced. Of repeated indices the last wins.
template <detail::host_policy Policy, expression X, expression I, detail::operand_like Source,
          detail::axis_like Axis>
auto scatter(const Policy& policy, const X& x, const I& indices, const Source& source, Axis axis) {
    return detail::scattered("scatter", policy, x, indices, source, axis,
                             [](auto& to, const auto& value) { to = value; });
}

template <expression X, expression I, detail::operand_like Source, detail::axis_like Axis>
auto scatter_add(const X& x, const I& indices, const Source& source, Axis axis) {
    return tenfold::scatter_add(seq, x, indices, source, axis);
}
template <expression X, expression I, detail::operand_like Source, detail::axis_like Axis>
auto scatter(const X& x, const I& indices, const Source& source, Axis axis) {
    return tenfold::scatter(seq, x, indices, source, axis);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
