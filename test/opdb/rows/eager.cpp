#include "opdb/row.hpp"

namespace opdb {
namespace {

std::vector<shape> nonzero_indices(const array& x) {
    std::vector<shape> found;
    for_each_index(x.extents, [&](const shape& i) {
        if (at(x, i) != number{}) found.push_back(i);
    });
    return found;
}

outcome index_rows(const sample& s) {
    const auto found = nonzero_indices(s.x);
    array result{type::int64, {std::ssize(found), s.x.rank()}, {}};
    for (const shape& i : found)
        for (const index_t k : i) result.items.emplace_back(static_cast<real>(k));
    return {{result}, {}};
}

outcome index_columns(const sample& s) {
    const auto found = nonzero_indices(s.x);
    outcome result;
    result.results.assign(std::max<std::size_t>(s.x.extents.size(), 1),
                          {type::int64, {std::ssize(found)}, {}});
    for (const shape& i : found)
        for (std::size_t k = 0; k < result.results.size(); ++k)
            result.results[k].items.emplace_back(i.empty() ? 0 : static_cast<real>(i[k]));
    return result;
}

outcome selected(const sample& s) {
    line items;
    for_each_index(s.x.extents, [&](const shape& i) {
        if (at(s.mask, i) != number{}) items.push_back(at(s.x, i));
    });
    return {{{s.x.element, {std::ssize(items)}, items}}, {}};
}

template <bool Adds> outcome scattered(const sample& s) {
    array result = s.x;
    for_each_index(s.index.extents, [&](const shape& i) {
        shape to = i;
        if (!to.empty()) to[axis_of(s.x, s.axis)] = static_cast<index_t>(at(s.index, i).real());
        number& item = result.items[position_of(result, to)];
        item = converted(Adds ? item + at(s.y, i) : at(s.y, i), result.element);
    });
    return {{result}, {}};
}

template <bool Descending> std::vector<index_t> in_order(const line& v, const sample&) {
    return order_of(v, Descending);
}

template <bool Largest> std::vector<index_t> first_k(const line& v, const sample& s) {
    auto order = order_of(v, Largest);
    order.resize(static_cast<std::size_t>(s.k));
    return order;
}

outcome sorted_values(const sample& s) { return {{picked(in_order<true>).of(s).results[0]}, {}}; }
outcome sorting_indices(const sample& s) { return {{picked(in_order<true>).of(s).results[1]}, {}}; }

[[maybe_unused]] const bool eager_rows = [] {
    constexpr auto some = types<bool, float>{};
    // clang-format off
    row("nonzero", some + complexes, CALL(nonzero(a.policy, a.x())), lines, {index_rows});
    row("nonzero_tuple", some, CALL(nonzero_tuple(a.policy, a.x())), lines, {index_columns});
    row("masked_select", sizes + complexes, CALL(masked_select(a.policy, a.x(), a.mask())), any_values, {selected});
    row("scatter_add", some + one_integer + complexes + one_half, CALL(scatter_add(a.policy, a.x(), a.index(), a.y(), a.axis)), indexed_lines, {scattered<true>, true}, accumulated);
    row("scatter", some, CALL(scatter(a.policy, a.x(), a.index(), a.y(), a.axis)), indexed_lines, {scattered<false>, true});
    row("sort", bools + one_integer + floats + one_half, CALL(sort(a.policy, a.x(), a.axis)), any_values, picked(in_order<false>));
    row("sorted", some, CALL(sorted(a.policy, a.x(), a.axis, ten::descending)), any_values, {sorted_values, true});
    row("argsort", some, CALL(argsort(a.policy, a.x(), a.axis, ten::descending)), any_values, {sorting_indices, true});
    row("topk", one_integer + floats, CALL(topk(a.policy, a.x(), a.k, a.axis)), lines, picked(first_k<true>));
    row("topk/smallest", some, CALL(topk(a.policy, a.x(), a.k, a.axis, ten::smallest)), lines, picked(first_k<false>));
    // clang-format on
    return true;
}();

} // namespace
} // namespace opdb
