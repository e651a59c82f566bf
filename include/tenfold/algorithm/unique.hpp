// The distinct elements of an expression, in ascending order, and isin. Each NaN is distinct.
#pragma once

#include <tenfold/algorithm/nonzero.hpp>
#include <tenfold/algorithm/sorted_values.hpp>

/// @page eager

namespace tenfold {

/// `{values, counts}`: the result of `unique_counts`.
template <expression Values, expression Counts> struct TENFOLD_NODISCARD_ASSIGNABLE with_counts {
    Values values;
    Counts counts;
};

/// `{values, inverse_indices}`: the result of `unique_inverse`.
template <expression Values, expression Inverse> struct TENFOLD_NODISCARD_ASSIGNABLE with_inverse {
    Values values;
    Inverse inverse_indices;
};

/// `{values, indices, inverse_indices, counts}`: the result of `unique_all`.
template <expression Values, expression Indices, expression Inverse>
struct TENFOLD_NODISCARD_ASSIGNABLE with_occurrences {
    Values values;
    Indices indices;
    Inverse inverse_indices;
    Indices counts;
};

namespace detail::inline TENFOLD_ABI {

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
        tensor_under_t<Policy, index_t, Extents> result(uninitialized_t{}, extents, policy_);
        auto line = dense_view<typename Policy::memory_type>(data_of(result), extents_of(order));
        if (!line.empty())
            scatter_into(by_policy{}, policy_, "unique", line, order,
                         tenfold::cumsum(is_start(), 0) - 1, 0, replace_fn{});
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

/// A vector of the distinct elements, in ascending order. Each NaN is distinct.
/// @like real
template <detail::local_policy Policy, expression X>
auto unique_values(const Policy& policy, const X& x) {
    return detail::sorted_runs<Policy, detail::value_t<X>>(policy, detail::sorted_values(policy, x))
        .values();
}

/// `{values, counts}`: those of `unique_values`, and how often each occurs.
template <detail::local_policy Policy, expression X>
auto unique_counts(const Policy& policy, const X& x) {
    const detail::sorted_runs<Policy, detail::value_t<X>> runs(policy,
                                                               detail::sorted_values(policy, x));
    return with_counts{runs.values(), runs.counts()};
}

/// `{values, inverse_indices}`: those of `unique_values`, and indices for which
/// `values(inverse_indices)` is x again.
template <detail::local_policy Policy, expression X>
auto unique_inverse(const Policy& policy, const X& x) {
    const auto [runs, from] = detail::runs_and_order(policy, x);
    return with_inverse{runs.values(), runs.inverse(detail::extents_of(x), from)};
}

/// `{values, indices, inverse_indices, counts}`: the results of `unique_counts` and
/// `unique_inverse`, and the row-major position at which each value first occurs.
template <detail::local_policy Policy, expression X>
auto unique_all(const Policy& policy, const X& x) {
    const auto [runs, from] = detail::runs_and_order(policy, x);
    return with_occurrences{runs.values(), runs.at_starts(from),
                            runs.inverse(detail::extents_of(x), from), runs.counts()};
}

/// Bools in the shape of x: whether each element equals some element of `among`. They compare by
/// value, whatever their types.
template <detail::local_policy Policy, expression X, expression Among>
auto isin(const Policy& policy, const X& x, const Among& among) {
    detail::tensor_under_t<Policy, bool, detail::extents_t<X>> result(
        detail::uninitialized_t{}, detail::extents_of(x), policy);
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
        detail::compare_by_value(
            detail::equal_fn{},
            detail::looked_up_in("isin", sorted, tenfold::searchsorted(sorted(slice(-1)), x)), x));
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
