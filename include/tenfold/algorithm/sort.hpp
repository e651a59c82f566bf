// sort, argsort and topk. All are stable, and take NaN for the largest value.
#pragma once

#include <tenfold/algorithm/eager.hpp>
#include <tenfold/ops/gather.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <vector>

namespace tenfold {

struct descending_t {};
struct smallest_t {};
/// Has `sort` and `argsort` begin with the largest.
inline constexpr descending_t descending{};
/// Has `topk` find the smallest.
inline constexpr smallest_t smallest{};

namespace detail::inline TENFOLD_ABI {

template <std::floating_point T>
inline constexpr auto bits_of_infinity = std::bit_cast<signed_of_size<sizeof(T)>>(simd::highest<T>);

/// A value whose `<` is a total order: a float becomes an integer, with -0 as 0 and NaN on top.
template <class T> TENFOLD_HD auto sort_key(const T& value) {
    if constexpr (simd::one_of<T, float, double>) {
        using key = signed_of_size<sizeof(T)>;
        constexpr key largest = simd::highest<key>, infinity = bits_of_infinity<T>;
        key bits = 0;
        memcpy(&bits, &value, sizeof(T)); // a kernel cannot call std::bit_cast
        const key size = bits & largest;
        return size > infinity ? largest : key{bits < 0 ? -size : size};
    } else {
        return value;
    }
}

/// Puts the first `count` of some entries in order.
template <class Entry, class Precedes>
void order_first(std::vector<Entry>& entries, index_t count, Precedes precedes) {
    const auto middle = entries.begin() + count;
    // A heap wins while it is small enough for most entries to bounce off its top.
    if (count <= std::ssize(entries) / 64)
        return std::partial_sort(entries.begin(), middle, entries.end(), precedes);
    std::nth_element(entries.begin(), middle, entries.end(), precedes);
    std::sort(entries.begin(), middle, precedes);
}

/// Writes the first `count` of each line along an axis, and where they came from.
template <host_policy Policy, stored X, stored Values, stored Indices>
void order_lines(const Policy&, const X& x, int axis, bool largest_first, Values& values,
                 Indices& indices) {
    using T = value_t<X>;
    using entry = ranked<decltype(sort_key(std::declval<T>())), index_t>;
    const auto precedes = [largest_first](const entry& a, const entry& b) {
        if constexpr (std::integral<decltype(a.value)>)
            return a.value != b.value ? (a.value < b.value) != largest_first : a.at < b.at;
        else
            return a.value < b.value   ? !largest_first
                   : b.value < a.value ? largest_first
                                       : a.at < b.at;
    };
    const index_t length = extent_along(shape_of(x), axis),
                  step = extent_along(strides_of(x), axis),
                  count = extent_along(shape_of(values), axis),
                  pitch = extent_along(strides_of(values), axis);
    std::vector<entry> entries;
    entries.reserve(static_cast<std::size_t>(length));
    const auto order_line = [&](index_t from, index_t to) {
        const T* const line = data_of(x) + from;
        entries.clear();
        for (index_t k = 0; k < length; ++k) entries.push_back({sort_key(line[k * step]), k});
        order_first(entries, count, precedes);
        for (const entry& e : std::span(entries).first(static_cast<std::size_t>(count))) {
            data_of(values)[to] = line[e.at * step];
            data_of(indices)[to] = e.at;
            to += pitch;
        }
    };
    for_each_position(with_extent(shape_of(x), axis, 1), order_line, strides_of(x),
                      strides_of(values));
}

template <class Extents, execution_policy Policy, expression X>
auto ordered(const Policy& policy, const X& x, int axis, index_t count, bool largest_first) {
    using T = value_t<X>;
    static_assert(!is_complex<T>, "tenfold: complex numbers have no order");
    const Extents extents(with_extent(shape_of(x), axis, count));
    with_indices result{tensor_under_t<Policy, T, Extents>(uninitialized_t{}, extents),
                        tensor_under_t<Policy, index_t, Extents>(uninitialized_t{}, extents)};
    if constexpr (!Extents::is_empty && !is_complex<T>)
        if (!result.values.empty())
            order_lines(policy, in_memory<T>(policy, x), axis, largest_first, result.values,
                        result.indices);
    return result;
}

/// The optional arguments of a sort: an axis, and then the one flag that it takes.
template <class Flag, class... Options>
concept order_options = ((axis_like<Options> || std::same_as<Options, Flag>) && ...) &&
                        (0 + ... + int{axis_like<Options>}) <= 1 && count_of<Flag, Options...> <= 1;

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// `{values, indices}`. Options: an axis, by default the last, and `descending`.
template <execution_policy Policy, expression X, class... Options>
    requires detail::order_options<descending_t, Options...>
auto sort(const Policy& policy, const X& x, const Options&... options) {
    const int along = detail::checked_axis<detail::rank_v<X>>(
        "sort", detail::option_or<detail::axes_option>(axis<-1>, options...));
    return detail::ordered<detail::extents_t<X>>(policy, x, along,
                                                 detail::extent_along(shape_of(x), along),
                                                 detail::count_of<descending_t, Options...> > 0);
}

/// The indices of `sort`.
template <execution_policy Policy, expression X, class... Options>
    requires detail::order_options<descending_t, Options...>
auto argsort(const Policy& policy, const X& x, const Options&... options) {
    auto both = tenfold::sort(policy, x, options...);
    detail::transient(policy, std::move(both.values));
    return std::move(both.indices);
}

/// `{values, indices}` of the k largest, in order. Options: an axis, by default the last, and
/// `smallest`. Rank 0 gives rank 0.
template <execution_policy Policy, expression X, detail::extent_like K, class... Options>
    requires detail::order_options<smallest_t, Options...>
auto topk(const Policy& policy, const X& x, K k, const Options&... options) {
    constexpr int rank = detail::rank_v<X>;
    auto given = detail::option_or<detail::axes_option>(axis<-1>, options...);
    constexpr auto statics = detail::statics_over<rank, decltype(given)>([](int at) {
        constexpr auto source = detail::extents_t<X>::statics;
        return detail::with_extent(source, at, source[at] == 0 ? 0 : detail::static_value<K>);
    });
    const int along = detail::checked_axis<rank>("topk", given);
    const index_t count = detail::to_index(k), length = detail::extent_along(shape_of(x), along);
    if (count < 0 || count > length)
        detail::fail<value_error>("topk: k = ", count, " is out of range for an axis of extent ",
                                  length);
    return detail::ordered<detail::extents_for<statics>>(
        policy, x, along, count, detail::count_of<smallest_t, Options...> == 0);
}

template <expression X, class... Options>
    requires detail::order_options<descending_t, Options...>
auto sort(const X& x, const Options&... options) {
    return tenfold::sort(detail::policy_for<X>, x, options...);
}
template <expression X, class... Options>
    requires detail::order_options<descending_t, Options...>
auto argsort(const X& x, const Options&... options) {
    return tenfold::argsort(detail::policy_for<X>, x, options...);
}
template <expression X, detail::extent_like K, class... Options>
    requires detail::order_options<smallest_t, Options...>
auto topk(const X& x, K k, const Options&... options) {
    return tenfold::topk(detail::policy_for<X>, x, k, options...);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
