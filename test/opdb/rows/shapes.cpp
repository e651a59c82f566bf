// Lazy ops that move elements.
#include "opdb/row.hpp"

namespace opdb {
namespace {

shape reversed(shape list) {
    std::ranges::reverse(list);
    return list;
}

line flipped(const line& v, const sample&) { return {v.rbegin(), v.rend()}; }

line rolled(const line& v, const sample& s) {
    line result = v;
    if (!v.empty()) std::ranges::rotate(result, result.end() - (s.k + 5) % std::ssize(v));
    return result;
}

/// x as a vector, if it has rank 0.
array with_an_axis(array x) {
    if (x.rank() == 0) x.extents = {1};
    return x;
}
template <ten::expression X> auto with_an_axis(const X& x) {
    if constexpr (X::rank() == 0) return flatten(x);
    else return x;
}

outcome flat(const sample& s) { return {{{s.x.element, {std::ssize(s.x.items)}, s.x.items}}, {}}; }

outcome rolled_flat(const sample& s) {
    return {{{s.x.element, s.x.extents, rolled(s.x.items, s)}}, {}};
}

outcome differences(const sample& s) {
    return {{map_lines(with_an_axis(s.x), s.axis, s.x.element,
                       [](const line& v) {
                           line result;
                           for (std::size_t k = 1; k < v.size(); ++k)
                               result.push_back(v[k] - v[k - 1]);
                           return result;
                       })},
            {}};
}

template <int Sign> outcome triangle(const sample& s) {
    return {{tabulate(s.x.element, s.x.extents,
                      [&](const shape& i) {
                          const index_t diagonal = i.empty() ? 0 : i[2] - i[1];
                          return Sign * (diagonal - s.axis) >= 0 ? at(s.x, i) : 0;
                      })},
            {}};
}

array joined(const array& x, const array& y, std::size_t axis) {
    shape extents = x.extents;
    extents[axis] += y.extents[axis];
    return tabulate(x.element, extents, [&](shape i) {
        if (i[axis] < x.extents[axis]) return at(x, i);
        i[axis] -= x.extents[axis];
        return at(y, i);
    });
}

outcome concatenated(const sample& s) {
    return {{joined(with_an_axis(s.x), with_an_axis(s.y), axis_of(s.x, s.axis))}, {}};
}

outcome stacked(const sample& s) {
    array x = s.x, y = s.y;
    const int axis = s.axis < 0 ? s.axis + x.rank() + 1 : s.axis;
    x.extents.insert(x.extents.begin() + axis, 1);
    y.extents = x.extents;
    return {{joined(x, y, static_cast<std::size_t>(axis))}, {}};
}

shape with_length(const sample& s, index_t length) {
    shape extents = s.x.extents;
    if (!extents.empty()) extents[axis_of(s.x, s.axis)] = length;
    return extents;
}

const reference taken =
    rearranged([](const sample& s) { return with_length(s, s.index.extents[0]); },
               [](shape i, const sample& s) {
                   index_t& along = i[axis_of(s.x, s.axis)];
                   along = static_cast<index_t>(at(s.index, {along}).real());
                   return i;
               });

const reference taken_along = rearranged([](const sample& s) { return s.index.extents; },
                                         [](shape i, const sample& s) {
                                             i[axis_of(s.x, s.axis)] =
                                                 static_cast<index_t>(at(s.index, i).real());
                                             return i;
                                         });

const reference transposed =
    rearranged([](const sample& s) { return reversed(s.x.extents); },
               [](shape i, const sample&) { return reversed(std::move(i)); });

const reference repeated = rearranged(
    [](const sample& s) {
        shape extents = s.x.extents;
        extents.insert(extents.begin(), 2);
        return extents;
    },
    [](shape i, const sample&) { return shape(i.begin() + 1, i.end()); });

const reference windows = rearranged(
    [](const sample& s) {
        shape extents = with_length(s, length_along(s.x, s.axis) - s.k + 1);
        extents.push_back(s.k);
        return extents;
    },
    [](shape i, const sample& s) {
        i[axis_of(s.x, s.axis)] += i.back();
        return i;
    });

template <ten::expression X> auto doubled(const X& x) {
    return std::apply([&](auto... extents) { return broadcast_to(x, 2, extents...); }, x.shape());
}

template <ten::expression X> auto reverse_order(const X&) {
    std::array<int, X::rank()> order{};
    std::iota(order.rbegin(), order.rend(), 0);
    return order;
}

// The unary plus makes a formula of a view, so that these run in the back end.
[[maybe_unused]] const bool shapes_rows = [] {
    using enum gives;
    constexpr auto some = types<bool, float>{};
    // clang-format off
    row("transpose", sizes + complexes, CALL(transpose(+a.x())), lines, transposed);
    row("permute", some, CALL(permute(+a.x(), reverse_order(a.x()))), lines, transposed);
    row("reshape", sizes, CALL(reshape(+a.x(), -1)), lines, {flat});
    row("broadcast_to", sizes, CALL(doubled(+a.x())), lines, repeated);
    row("sliding_window", some, CALL(sliding_window(+a.x(), a.k, a.axis)), lines, windows);
    row("flip", sizes, CALL(flip(+a.x(), a.axis)), lines, along_axis(same, flipped));
    row("roll", sizes + complexes, CALL(roll(a.x(), a.k + 5)), lines, {rolled_flat, true});
    row("diff", some + one_integer + complexes, CALL(diff(a.x(), a.axis)), lines, {differences});
    row("tril", some + complexes, CALL(tril(a.x(), a.axis)), lines, {triangle<-1>, true});
    row("triu", some, CALL(triu(a.x(), a.axis)), lines, {triangle<1>, true});
    row("take", sizes + complexes, CALL(take(a.x(), a.index_vector(), a.axis)), listed_lines, taken);
    row("take_along_axis", sizes + complexes, CALL(take_along_axis(a.x(), a.index(), a.axis)), indexed_lines, {taken_along.of, true});
    row("concat", sizes + complexes, CALL(concat(with_an_axis(a.x()), with_an_axis(a.y()), a.axis)), lines, {concatenated});
    row("stack", sizes + complexes, CALL(stack(a.x(), a.y(), a.axis)), lines, {stacked});
    row("stack/range", some, CALL(stack(std::array{a.x(), a.y()}, a.axis)), lines, {stacked});
    // clang-format on
    return true;
}();

} // namespace
} // namespace opdb
