// The distinct elements of an expression, in ascending order, and isin. Each NaN is distinct.
#pragma once

#include <tenfold/algorithm/histogram.hpp>
#include <tenfold/algorithm/nonzero.hpp>
#include <tenfold/algorithm/sort.hpp>

namespace tenfold {

template <expression Values, expression Counts> struct TENFOLD_NODISCARD_ASSIGNABLE with_counts {
    Values values;
    Counts counts;
};

/// `values(inverse_indices)` is the operand again.
template <expression Values, expression Inverse> struct TENFOLD_NODISCARD_ASSIGNABLE with_inverse {
    Values values;
    Inverse inverse_indices;
};

/// `indices` are the row-major positions at which each value first occurs.
template <expression Values, expression Indices, expression Inverse>
struct TENFOLD_NODISCARD_ASSIGNABLE with_occurrences {
    Values values;
    Indices indices;
    Inverse inverse_indices;
    Indices counts;
};

namespace detail::inline TENFOLD_ABI {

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

/// All elements in ascending order.
template <execution_policy Policy, expression X>
kept_vector_t<Policy, value_t<X>> sorted_values(const Policy& policy, const X& x) {
    using T = value_t<X>;
    auto all = transient(policy, tenfold::eval(policy, as_line(hold(x))));
    if constexpr (host_policy<Policy> && tabular<T>)
        if (sort_by_counting(policy, all)) return all;
    if constexpr (host_policy<Policy> && has_integer_key<T> && sizeof(T) == 4) {
        // An entry holds the whole key, so no position need go with it.
        constexpr sort_entry zero = 0x1.8p52;
        auto entries = tenfold::eval(
            policy, tenfold::cast<sort_entry>(make_map(sort_key_fn{}, hold(all))) + zero);
        auto spare = tenfold::empty_like(entries);
        sort_entries({entries.data(), spare.data(), entries.data(), entries.size()},
                     in_one_piece{});
        tenfold::assign(
            policy, all,
            make_map(from_key_fn<T>{}, hold_as<decltype(sort_key(T{}))>(entries - zero)));
        return all;
    } else {
        auto both = tenfold::sort(policy, all);
        transient(policy, std::move(both.indices));
        return transient(policy, std::move(both.values));
    }
}

/// Sorted elements, as runs of equal ones.
template <execution_policy Policy, class T> class sorted_runs {
  public:
    sorted_runs(const Policy& policy, kept_vector_t<Policy, T> sorted)
        : policy_(policy), sorted_(std::move(sorted)),
          starts_(transient(policy, tenfold::nonzero(policy, is_start()))) {}

    auto values() const { return at_starts(sorted_); }
    auto counts() const {
        const auto starts = starts_(_, 0);
        return tenfold::eval(
            policy_,
            tenfold::pad(starts, {0, 1}, tenfold::constant(sorted_.size()))(slice(1, _)) - starts);
    }
    template <stored X> auto at_starts(const X& x) const {
        return tenfold::eval(policy_, tenfold::take(x, starts_(_, 0), 0));
    }

    /// The run of each element of an operand, given where the sorted ones were in it.
    template <class Extents, stored Order>
    auto inverse(const Extents& extents, const Order& order) const {
        tensor_under_t<Policy, index_t, Extents> result(uninitialized_t{}, extents);
        auto line = dense_view<typename Policy::memory_type>(data_of(result), extents_of(order));
        if (!line.empty())
            scatter_into(policy_, "unique", line, order, tenfold::cumsum(is_start(), 0) - 1, 0,
                         replace_fn{});
        return result;
    }

  private:
    Policy policy_;
    kept_vector_t<Policy, T> sorted_;
    decltype(transient(policy_, tensor_under_t<Policy, index_t, extents<dyn, 1>>())) starts_;

    auto is_start() const {
        return tenfold::pad(sorted_(slice(1, _)) != sorted_(slice(-1)),
                            {sorted_.empty() ? 0 : 1, 0}, tenfold::constant(true));
    }
};

/// The runs of x, and where in it each sorted element was.
template <execution_policy Policy, expression X>
auto runs_and_order(const Policy& policy, const X& x) {
    auto both = tenfold::sort(policy, as_line(hold(x)));
    return std::pair(
        sorted_runs<Policy, value_t<X>>(policy, transient(policy, std::move(both.values))),
        transient(policy, std::move(both.indices)));
}

/// Looks x up in a table of flags, unless that would be much larger than the operands.
template <execution_policy Policy, stored Result, expression X, stored Sorted>
bool flag_by_table(const Policy& policy, Result& result, const X& x, const Sorted& sorted) {
    const auto low = static_cast<index_t>(value_under(policy, subscript(hold(sorted), 0)));
    const auto above = [low](const auto& values) {
        return tenfold::cast<std::uint64_t>(tenfold::cast<index_t>(values) - low);
    };
    const std::uint64_t last = value_under(policy, above(subscript(hold(sorted), -1)));
    if (std::cmp_greater(last / 8, x.size() + sorted.size())) return false;
    // One more flag, which stays false, serves all that are outside.
    const auto flags = transient(
        policy, tenfold::scatter(policy, tenfold::broadcast_to(scalar_node(false), last + 2),
                                 above(sorted), true, 0));
    tenfold::assign(policy, result,
                    looked_up_in("isin", flags, tenfold::minimum(above(x), last + 1)));
    return true;
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

template <detail::local_policy Policy, expression X>
auto unique_values(const Policy& policy, const X& x) {
    return detail::sorted_runs<Policy, detail::value_t<X>>(policy, detail::sorted_values(policy, x))
        .values();
}

template <detail::local_policy Policy, expression X>
auto unique_counts(const Policy& policy, const X& x) {
    const detail::sorted_runs<Policy, detail::value_t<X>> runs(policy,
                                                               detail::sorted_values(policy, x));
    return with_counts{runs.values(), runs.counts()};
}

template <detail::local_policy Policy, expression X>
auto unique_inverse(const Policy& policy, const X& x) {
    const auto [runs, from] = detail::runs_and_order(policy, x);
    return with_inverse{runs.values(), runs.inverse(detail::extents_of(x), from)};
}

template <detail::local_policy Policy, expression X>
auto unique_all(const Policy& policy, const X& x) {
    const auto [runs, from] = detail::runs_and_order(policy, x);
    return with_occurrences{runs.values(), runs.at_starts(from),
                            runs.inverse(detail::extents_of(x), from), runs.counts()};
}

/// Whether each element of x equals some element of `among`.
template <detail::local_policy Policy, expression X, expression Among>
auto isin(const Policy& policy, const X& x, const Among& among) {
    detail::tensor_under_t<Policy, bool, detail::extents_t<X>> result(detail::uninitialized_t{},
                                                                      detail::extents_of(x));
    const auto sorted = detail::transient(policy, tenfold::unique_values(policy, among));
    if (sorted.empty()) {
        tenfold::assign(policy, result, false);
        return result;
    }
    if constexpr (detail::tabular<detail::value_t<X>> && detail::tabular<detail::value_t<Among>>)
        if (detail::flag_by_table(policy, result, x, sorted)) return result;
    // Without its last element, the search always ends at one.
    tenfold::assign(
        policy, result,
        detail::looked_up_in("isin", sorted, tenfold::searchsorted(sorted(slice(-1)), x)) == x);
    return result;
}

template <expression X> auto unique_values(const X& x) {
    return tenfold::unique_values(detail::policy_for<X>, x);
}
template <expression X> auto unique_counts(const X& x) {
    return tenfold::unique_counts(detail::policy_for<X>, x);
}
template <expression X> auto unique_inverse(const X& x) {
    return tenfold::unique_inverse(detail::policy_for<X>, x);
}
template <expression X> auto unique_all(const X& x) {
    return tenfold::unique_all(detail::policy_for<X>, x);
}
template <expression X, expression Among> auto isin(const X& x, const Among& among) {
    return tenfold::isin(detail::policy_for<X, Among>, x, among);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
