// scatter_add and scatter: take_along_axis in reverse.
#pragma once

#include <tenfold/algorithm/eager.hpp>
#include <tenfold/ops/arithmetic.hpp>
#include <tenfold/ops/gather.hpp>

/// @page eager

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

struct replace_fn {
    template <class T> TENFOLD_HD T operator()(const T&, const T& later) const { return later; }
};

/// Sets `element = update(element, value)` for each index, in row-major order. There are some.
template <host_policy Policy, stored Result, expression I, expression Source, class Update>
void scatter_into(by_policy, const Policy& policy, const char* op, Result& result, const I& indices,
                  const Source& source, int axis, Update update) {
    const auto& at = in_memory<index_t>(policy, indices);
    const auto& from = in_memory<value_t<Source>>(policy, source);
    const auto beside_indices = [](const auto& strides) {
        dims<rank_v<I>> steps{};
        std::copy_n(strides.begin(), least(length_of(strides), rank_v<I>), steps.begin());
        return steps;
    };
    const index_range range{op, extent_along(shape_of(result), axis)};
    const index_t scale = extent_along(strides_of(result), axis);
    for_each_position(
        shape_of(at),
        [=, elements = data_of(result), places = data_of(at),
         values = data_of(from)](index_t target, index_t index, index_t value) {
            auto& element = elements[target + range.checked(places[index]) * scale];
            element = update(element, simd::convert<value_t<Result>>(values[value]));
        },
        with_extent(beside_indices(strides_of(result)), axis, 0), strides_of(at),
        beside_indices(strides_of(from)));
}

/// A copy of x, updated by an associative function.
template <execution_policy Policy, expression X, expression I, operand_like Source, axis_like Axis,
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
    if constexpr (!statically_empty<I>) {
        if (indices.empty()) return result;
        if constexpr (stored<Source>)
            scatter_into(by_policy{}, policy, op, result, indices, source, along, update);
        else scatter_into(by_policy{}, policy, op, result, indices, values, along, update);
    }
    return result;
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// @family scattering
/// The source has the rank of the indices, or is a C++ scalar.
/// @like axis
/// @throws shape_error if the indices are longer than the source, or than x along another axis.
/// @throws index_error if an index is negative or past the end.

/// A copy of x with `source(i)` added to the element that `take_along_axis(x, indices, axis)` reads
/// at i.
/// @like scattering
template <detail::local_policy Policy, expression X, expression I, detail::operand_like Source,
          detail::axis_like Axis>
auto scatter_add(const Policy& policy, const X& x, const I& indices, const Source& source,
                 Axis axis) {
    return detail::scattered("scatter_add", policy, x, indices, source, axis, detail::add_fn{});
}

/// A copy of x with `source(i)` in place of the element that `take_along_axis(x, indices, axis)`
/// reads at i. Of repeated indices the last wins.
/// @like scattering
template <detail::local_policy Policy, expression X, expression I, detail::operand_like Source,
          detail::axis_like Axis>
auto scatter(const Policy& policy, const X& x, const I& indices, const Source& source, Axis axis) {
    return detail::scattered("scatter", policy, x, indices, source, axis, detail::replace_fn{});
}

template <expression X, expression I, detail::operand_like Source, detail::axis_like Axis>
auto scatter_add(const X& x, const I& indices, const Source& source, Axis axis) {
    return tenfold::scatter_add(detail::policy_for<X, I>, x, indices, source, axis);
}
template <expression X, expression I, detail::operand_like Source, detail::axis_like Axis>
auto scatter(const X& x, const I& indices, const Source& source, Axis axis) {
    return tenfold::scatter(detail::policy_for<X, I>, x, indices, source, axis);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
