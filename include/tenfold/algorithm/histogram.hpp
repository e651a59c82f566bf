// bincount and histogram.
#pragma once

#include <tenfold/algorithm/scatter.hpp>
#include <tenfold/algorithm/search.hpp>
#include <tenfold/ops/classify.hpp>

/// @page eager

namespace tenfold {

/// `{counts, edges}`: the result of `histogram`. There is one edge more than there are counts.
template <expression Counts, expression Edges> struct TENFOLD_NODISCARD_ASSIGNABLE binned {
    Counts counts;
    Edges edges;
};

namespace detail::inline TENFOLD_ABI {

template <execution_policy Policy, class T>
using vector_under_t = tensor_under_t<Policy, T, extents<dyn>>;

/// The sum of the weights that fall into each of some bins.
template <class T, execution_policy Policy, expression Bins, expression Weights>
auto totals_by_bin(const char* op, const Policy& policy, index_t count, const Bins& bins,
                   const Weights& weights) {
    vector_under_t<Policy, T> totals(uninitialized_t{}, checked_extents<T>(op, count), policy);
    tenfold::assign(policy, totals, 0);
    if (!bins.empty()) scatter_into(by_policy{}, policy, op, totals, bins, weights, 0, add_fn{});
    return totals;
}

template <class T, execution_policy Policy, expression X, expression Weights>
auto counted_values(const Policy& policy, const X& x, const Weights& weights, index_t fewest) {
    static_assert(std::integral<value_t<X>> && rank_v<X> <= 1,
                  "tenfold: bincount takes a vector of integers");
    if (fewest < 0) fail<value_error>("bincount: the least length ", fewest, " is negative");
    const auto& values = in_memory<index_t>(policy, x);
    // As unsigned numbers, the negative ones are the largest.
    const auto largest = static_cast<index_t>(
        value_under(policy, unchecked_extremum<true, std::uint64_t>("bincount", values)));
    if (largest < 0)
        fail<value_error>("bincount: the value ", static_cast<total_t<value_t<X>>>(largest),
                          std::is_signed_v<value_t<X>> ? " is negative" : " is too large");
    return totals_by_bin<T>("bincount", policy,
                            most(x.empty() ? 0 : least(largest, INT64_MAX - 1) + 1, fewest), values,
                            weights);
}

/// Bins of one width, whose edges are rounded to T.
template <class T> struct even_bins {
    double low, high, count, width = (high - low) / count, scale = count / (high - low);
    /// Whether rounding may move an edge by more than half a bin. Some may then be equal.
    bool is_narrow = width < most(2 * std::numeric_limits<T>::epsilon() * most(high, -low),
                                  std::numeric_limits<T>::min());

    template <class P> TENFOLD_HD TENFOLD_FUSED P edge_at(const P& k) const {
        P exact = simd::select(k == P(count), P(high), P(low) + simd::multiply(k, P(width)));
        return simd::convert<double>(simd::convert<T>(exact));
    }
    friend bool operator==(const even_bins&, const even_bins&) = default;
};

template <class T> struct edge_fn : elementwise_op, even_bins<T> {
    static constexpr const char* name = "histogram";
    template <class P> TENFOLD_HD TENFOLD_FUSED auto operator()(const P& k) const {
        return simd::convert<T>(this->edge_at(k));
    }
};

/// The bin of a value, or `count` if it has none.
template <class T> struct bin_fn : elementwise_op, even_bins<T> {
    static constexpr const char* name = "histogram";
    template <class P> TENFOLD_HD TENFOLD_FUSED auto operator()(const P& value) const {
        auto x = simd::convert<double>(value);
        using D = decltype(x);
        D all(this->count), k = this->is_narrow ? searched(x) : estimated(x);
        auto is_inside = simd::both(x >= this->edge_at(D(0)), x <= this->edge_at(all));
        // A small whole number is in the low bits of its sum with 2^52.
        auto bits = simd::bits_as<index_t>(simd::select(is_inside, k, all) + D(0x1p52));
        return bits & decltype(bits)((index_t{1} << 52) - 1);
    }

  private:
    /// An estimate is off by at most one, and is put right by the edges themselves.
    template <class D> TENFOLD_HD TENFOLD_FUSED D estimated(const D& x) const {
        using std::floor;
        D one(1), last(this->count - 1);
        D k = simd::minimum(
            simd::maximum(floor(simd::multiply(x - D(this->low), D(this->scale))), D(0)), last);
        k = simd::select(x < this->edge_at(k), k - one, k);
        return simd::select(x >= this->edge_at(k + one), simd::minimum(k + one, last), k);
    }

    /// The last bin whose lower edge is not above x.
    template <class D> TENFOLD_HD TENFOLD_FUSED D searched(const D& x) const {
        D k(0);
        for (auto left = static_cast<index_t>(this->count); left > 1; left -= left / 2) {
            D next = k + simd::splat<D>(left / 2);
            k = simd::select(x >= this->edge_at(next), next, k);
        }
        return k;
    }
};

/// Counts the elements of each bin, given one more bin for those that have none.
template <execution_policy Policy, expression Bins>
auto counts_in(const Policy& policy, index_t count, const Bins& bins) {
    const auto all =
        transient(policy, totals_by_bin<index_t>("histogram", policy, count + 1,
                                                 tenfold::flatten(bins), scalar_node<index_t>(1)));
    return tenfold::eval(policy, all(slice(count)));
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// How often each of 0, 1, ..., max(x) occurs in a vector of integers, in at least `fewest` counts.
/// @throws value_error if an element or `fewest` is negative.
template <detail::local_policy Policy, expression X, detail::integer Length = int>
auto bincount(const Policy& policy, const X& x, Length fewest = 0) {
    return detail::counted_values<index_t>(policy, x, detail::scalar_node<index_t>(1),
                                           detail::to_index(fewest));
}

/// The sum of the weights of each, in double.
/// @throws shape_error if there is not one weight for each element.
template <detail::local_policy Policy, expression X, expression Weights,
          detail::integer Length = int>
auto bincount(const Policy& policy, const X& x, const Weights& weights, Length fewest = 0) {
    static_assert(detail::rank_v<Weights> == detail::rank_v<X> &&
                      detail::arithmetic<detail::value_t<Weights>>,
                  "tenfold: bincount takes a real weight for each value");
    if (weights.size() != x.size())
        detail::fail<shape_error>("bincount: there are ", x.size(), " values and ", weights.size(),
                                  " weights");
    return detail::counted_values<double>(policy, x, weights, detail::to_index(fewest));
}

/// `{counts, edges}` of all elements, in bins of one width from `low` to `high`. A bin has its
/// lower edge, and the last has both. In a very narrow range, edges that round to one number give
/// empty bins. Integers give edges of double.
/// @throws value_error if `bins` is not positive, or the range is reversed or not finite.
template <detail::local_policy Policy, expression X, detail::extent_like Bins>
auto histogram(const Policy& policy, const X& x, const Bins& bins, double low, double high) {
    using T = detail::real_or_double_t<detail::computed_t<detail::value_t<X>>>;
    static_assert(detail::simd::one_of<T, float, double>,
                  "tenfold: histogram takes bools, integers, and floats up to double");
    const index_t count = detail::to_index(bins);
    if (count < 1)
        detail::fail<value_error>("histogram: the number of bins, ", count, ", is not positive");
    if (!detail::isfinite_fn{}(high - low))
        detail::fail<value_error>(
            "histogram: the range is not finite; give one if x has NaN or infinities");
    if (low > high) detail::fail<value_error>("histogram: the range ends before it begins");
    const double room = low == high ? 0.5 : 0;
    const detail::even_bins<T> even{low - room, high + room, static_cast<double>(count)};
    return binned{
        detail::counts_in(policy, count,
                          detail::make_map(detail::bin_fn<T>{{}, even}, detail::hold_as<T>(x))),
        tenfold::eval(policy, detail::make_map(detail::edge_fn<T>{{}, even},
                                               tenfold::arange<double>(count + 1)))};
}

/// The same from the smallest element to the largest, or without elements from 0 to 1.
template <detail::local_policy Policy, expression X, detail::extent_like Bins>
auto histogram(const Policy& policy, const X& x, const Bins& bins) {
    using T = detail::real_or_double_t<detail::computed_t<detail::value_t<X>>>;
    if (x.empty()) return tenfold::histogram(policy, x, bins, 0, 1);
    return tenfold::histogram(
        policy, x, bins,
        detail::value_under(policy, detail::unchecked_extremum<false, T>("histogram", x)),
        detail::value_under(policy, detail::unchecked_extremum<true, T>("histogram", x)));
}

/// The same between a vector of edges.
/// @throws value_error if there are fewer than two edges, or they do not ascend.
template <detail::local_policy Policy, expression X, expression Edges>
    requires(detail::rank_v<Edges> == 1)
auto histogram(const Policy& policy, const X& x, const Edges& edges) {
    auto own = tenfold::eval(policy, edges);
    const index_t count = own.size() - 1;
    if (count < 1 || !detail::value_under(policy, tenfold::all(own(slice(1, _)) >= own(slice(-1)))))
        detail::fail<value_error>("histogram: there must be two or more edges, in ascending order");
    // The last edge is left out of the search, so that its bin has it.
    const auto place = tenfold::searchsorted(own(slice(-1)), x, right) - 1;
    const auto is_within =
        detail::compare_by_value(detail::less_equal_fn{}, x, detail::subscript(own, -1));
    auto counts =
        detail::counts_in(policy, count, tenfold::where((place >= 0) & is_within, place, count));
    return binned{std::move(counts), std::move(own)};
}

/// @unlisted
template <expression X, class... Rest>
    requires(sizeof...(Rest) <= 2)
auto bincount(const X& x, const Rest&... rest) {
    return tenfold::bincount(detail::policy_for<X>, x, rest...);
}
/// @unlisted
template <expression X, class Bins, class... Range>
    requires(sizeof...(Range) == 0 || sizeof...(Range) == 2)
auto histogram(const X& x, const Bins& bins, const Range&... range) {
    return tenfold::histogram(detail::policy_for<X>, x, bins, static_cast<double>(range)...);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
