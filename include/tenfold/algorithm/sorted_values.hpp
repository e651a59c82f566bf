// All the elements of an expression in ascending order. With no positions to carry, the host has
// quicker ways than `sort`.
#pragma once

#include <tenfold/algorithm/histogram.hpp>
#include <tenfold/algorithm/sort.hpp>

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

/// Sorts keys of 32 bits from their lowest digit up. Returns the buffer that they end in.
template <std::integral Key> Key* sort_by_digits(Key* keys, Key* spare, index_t count) {
    constexpr int most_bits = 11;
    constexpr std::uint32_t sign = std::is_signed_v<Key> ? 1U << 31 : 0;
    const int bits = count < 4096 ? 8 : most_bits;
    array<index_t, 1 << most_bits> all_places;
    const std::span places(all_places.begin(), std::size_t{1} << bits);
    for (int shift = 0; shift < 32 && count > 1; shift += bits) {
        const auto place_of = [=](Key key) -> index_t& {
            return places[(static_cast<std::uint32_t>(key) ^ sign) >> shift & (places.size() - 1)];
        };
        std::ranges::fill(places, 0);
        for (index_t k = 0; k < count; ++k) ++place_of(keys[k]);
        if (place_of(*keys) == count) continue;
        std::exclusive_scan(places.begin(), places.end(), places.begin(), index_t{0});
        for (index_t k = 0; k < count; ++k) spare[place_of(keys[k])++] = keys[k];
        std::swap(keys, spare);
    }
    return keys;
}

template <execution_policy Policy, expression X>
kept_vector_t<Policy, value_t<X>> sorted_values(const Policy& policy, const X& x) {
    using T = value_t<X>;
    if constexpr (host_policy<Policy> && has_integer_key<T> && sizeof(T) == 4) {
        auto keys = tenfold::eval(policy, make_map(sort_key_fn{}, as_line(hold(x))));
        if constexpr (tabular<T>)
            if (sort_by_counting(policy, keys)) return keys;
        if (auto spare = tenfold::empty_like(keys);
            sort_by_digits(keys.data(), spare.data(), keys.size()) != keys.data())
            keys = std::move(spare);
        return tenfold::eval(policy, make_map(from_key_fn<T>{}, hold(keys)));
    } else {
        auto all = transient(policy, tenfold::eval(policy, as_line(hold(x))));
        if constexpr (host_policy<Policy> && tabular<T>)
            if (sort_by_counting(policy, all)) return all;
        auto both = tenfold::sort(policy, all);
        transient(policy, std::move(both.indices));
        return transient(policy, std::move(both.values));
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI
