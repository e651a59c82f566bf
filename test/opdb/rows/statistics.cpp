// Ops that order, count or search for values.
#include "opdb/row.hpp"

namespace opdb {
namespace {

number quantile_of(line v, real share) {
    if (v.empty() || without_nan(v) != v) return std::numeric_limits<real>::quiet_NaN();
    std::ranges::sort(v, {}, [](number x) { return x.real(); });
    const real place = share * (v.size() - 1), part = place - std::floor(place),
               low = v[static_cast<std::size_t>(place)].real(),
               high = v[static_cast<std::size_t>(std::ceil(place))].real();
    return low == high ? low : low * (1 - part) + high * part;
}

/// The results of unique_all.
std::array<array, 4> occurrences(const sample& s) {
    const line& v = s.x.items;
    std::array<array, 4> all{{{s.x.element, {}, {}},
                              {type::int64, {}, {}},
                              {type::int64, s.x.extents, line(v.size())},
                              {type::int64, {}, {}}}};
    auto& [values, first, inverse, counts] = all;
    for (const index_t k : order_of(v, false)) {
        const auto place = static_cast<std::size_t>(k);
        if (values.items.empty() || values.items.back() != v[place]) {
            values.items.push_back(v[place]);
            first.items.emplace_back(place);
            counts.items.emplace_back(0);
        }
        counts.items.back() += 1;
        inverse.items[place] = values.items.size() - 1;
    }
    values.extents = first.extents = counts.extents = {std::ssize(values.items)};
    return all;
}
reference distinct(const std::vector<std::size_t>& parts) {
    return {[=](const sample& s) {
        outcome result;
        for (const auto all = occurrences(s); const std::size_t k : parts)
            result.results.push_back(all[k]);
        return result;
    }};
}

reference each_of(type result, real (*f)(real x, const line& all_of_y)) {
    return {[=](const sample& s) {
                const auto item = [&](const shape& i) { return f(at(s.x, i).real(), s.y.items); };
                return outcome{{tabulate(result, s.x.extents, item)}, {}};
            },
            true};
}
real is_among(real x, const line& y) { return std::ranges::count(y, number(x)) > 0 ? 1 : 0; }
real place_in(real x, const line& y) {
    return std::ranges::count_if(
        y, [x](number item) { return std::isnan(x) ? !is_nan(item) : item.real() < x; });
}
/// Through the points -2, -1, ..., 2 and their squares.
real on_parabola(real x, const line&) {
    const real inside = std::clamp(x, -2.L, 2.L), left = std::floor(inside);
    return left * left + (inside - left) * (2 * left + 1);
}

outcome six_bins(const sample& s) {
    line counts(6);
    for (const number x : s.x.items)
        if (x.real() >= -3 && x.real() <= 3)
            counts[static_cast<std::size_t>(std::min(x.real() + 3, 5.L))] += 1;
    return {{{type::int64, {6}, counts}, {s.x.element, {7}, {-3, -2, -1, 0, 1, 2, 3}}}, {}};
}

template <bool IsWeighted> outcome by_size(const sample& s) {
    line totals;
    for (std::size_t k = 0; k < s.x.items.size(); ++k) {
        const auto bin = static_cast<std::size_t>(std::abs(s.x.items[k]));
        totals.resize(std::max(totals.size(), bin + 1));
        totals[bin] += IsWeighted ? s.y.items[k] : 1;
    }
    return {{{IsWeighted ? type::float64 : type::int64, {std::ssize(totals)}, totals}}, {}};
}

template <class Operands> auto parabola_at(const Operands& a) {
    const auto points = ten::arange<float>(-2, 3);
    return interp(a.x(), eval(a.policy, points), eval(a.policy, square(points)));
}

[[maybe_unused]] const bool statistics_rows = [] {
    using enum gives;
    constexpr auto some = one_integer + one_float;
    // clang-format off
    row("median", some, CALL(median(a.policy, a.x(), a.axis)), lines, folded(precise, FOLD(quantile_of(v, 0.5))), exact_but_for_zeros);
    row("quantile", one_float, CALL(quantile(a.policy, a.x(), 0.25, a.axis)), lines, folded(precise, FOLD(quantile_of(v, 0.25))), exact_but_for_zeros);
    row("histogram", one_float, CALL(histogram(a.policy, a.x(), 6, -3, 3)), lines, {six_bins});
    row("bincount", one_integer, CALL(bincount(a.policy, abs(flatten(a.x())))), lines, {by_size<false>, false});
    row("bincount/weights", one_integer, CALL(bincount(a.policy, abs(flatten(a.x())), flatten(a.y()))), lines, {by_size<true>, false});
    row("unique_values", some, CALL(unique_values(a.policy, a.x())), any_values, distinct({0}), exact_but_for_zeros);
    row("unique_counts", some, CALL(unique_counts(a.policy, a.x())), lines, distinct({0, 3}), exact_but_for_zeros);
    row("unique_inverse", one_float, CALL(unique_inverse(a.policy, a.x())), lines, distinct({0, 2}), exact_but_for_zeros);
    row("unique_all", one_float, CALL(unique_all(a.policy, a.x())), lines, distinct({0, 1, 2, 3}), exact_but_for_zeros);
    row("isin", some, CALL(isin(a.policy, a.x(), a.y())), any_values, each_of(type::boolean, is_among));
    row("searchsorted", some, CALL(searchsorted(sort(a.policy, flatten(a.y())).values, a.x())), any_values, each_of(type::int64, place_in));
    row("interp", one_float, CALL(parabola_at(a)), lines, each_of(type::float32, on_parabola), exact_but_for_zeros);
    // clang-format on
    return true;
}();

} // namespace
} // namespace opdb
