// All the elements of an expression in ascending order.
#pragma once

#include <tenfold/algorithm/histogram.hpp>
#include <tenfold/algorithm/sorted.hpp>

#include <numeric>

namespace tenfold::detail::inline TENFOLD_ABI {

template <execution_policy Policy, class T>
using kept_vector_t = decltype(transient(std::declval<Policy>(), vector_under_t<Policy, T>()));

/// `flatten`, with an extent that is never static.
template <node X> auto as_line(X x) {
    const extents<dyn> length(dims<1>{x.size()});
    return reshape_node<X, extents<dyn>>(std::move(x), length);
}

/// Integers that a table over their range can hold, as int64 holds them all.
template <class T>
concept tabular = std::integral<T> && (std::is_signed_v<T> || sizeof(T) < 8);

/// Sorts integers by counting them, unless their range is wider than their number.
template <host_policy Policy, stored X> bool sort_by_counting(const Policy& policy, X& x) {
    if (x.empty()) return true;
    const auto [lowest, highest] = tenfold::eval(policy, tenfold::min(x), tenfold::max(x));
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): int8 is a number, whose sign is to extend
    const auto above = [low = static_cast<std::uint64_t>(lowest.item())](value_t<X> value) {
        return static_cast<std::uint64_t>(value) - low;
    };
    if (std::cmp_greater_equal(above(highest.item()), x.size())) return false;
    std::vector<index_t> counts(above(highest.item()) + 1);
    for (const auto value : std::span(x.data(), x.data() + x.size())) ++counts[above(value)];
    auto* next = x.data();
    for (std::size_t k = 0; k < counts.size(); ++k)
        next = std::fill_n(next, counts[k],
                           static_cast<value_t<X>>(lowest.item() + static_cast<index_t>(k)));
    return true;
}

template <execution_policy Policy, expression X>
kept_vector_t<Policy, value_t<X>> sorted_values(const Policy& policy, const X& x) {
    auto all = transient(policy, tenfold::eval(policy, as_line(hold(x))));
    if constexpr (host_policy<Policy> && tabular<value_t<X>>)
        if (sort_by_counting(policy, all)) return all;
    return transient(policy, tenfold::sorted(policy, all));
}

} // namespace tenfold::detail::inline TENFOLD_ABI
