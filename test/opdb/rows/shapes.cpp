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

outcome flat(const sample& s) { return {{{s.x.element, {std::ssize(s.x.items)}, s.x.items}}, {}}; }

outcome rolled_flat(const sample& s) {
    return {{{s.x.element, s.x.extents, rolled(s.x.items, s)}}, {}};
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

const reference unchanged{[](const sample& s) { return outcome{{s.x}, {}}; }};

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

const reference stepped_windows = rearranged(
    [](const sample& s) {
        shape extents = with_length(s, (length_along(s.x, s.axis) - s.k) / 2 + 1);
        extents.push_back(s.k);
        return extents;
    },
    [](shape i, const sample& s) {
        i[axis_of(s.x, s.axis)] = 2 * i[axis_of(s.x, s.axis)] + i.back();
        return i;
    });

const reference sliced = rearranged(
    [](const sample& s) { return shape_with(s.x.extents, 2, (length_along(s.x, -1) + 1) / 2); },
    [](shape i, const sample& s) { return shape_with(i, 2, s.x.extents[2] - 1 - 2 * i[2]); });

/// The result of an op that exchanges the sample's axis with the last, or moves it there.
template <bool Moves> outcome reordered(const sample& s) {
    if (s.x.rank() == 0) return {{s.x}, {}};
    const auto along = static_cast<index_t>(axis_of(s.x, s.axis));
    shape extents = s.x.extents;
    if (Moves) std::rotate(extents.begin() + along, extents.begin() + along + 1, extents.end());
    else std::iter_swap(extents.begin() + along, extents.end() - 1);
    return {{tabulate(s.x.element, extents,
                      [&](shape i) {
                          if (Moves) std::rotate(i.begin() + along, i.end() - 1, i.end());
                          else std::iter_swap(i.begin() + along, i.end() - 1);
                          return at(s.x, i);
                      })},
            {}};
}

outcome expanded(const sample& s) {
    array x = s.x;
    x.extents.insert(x.extents.begin() + (s.axis < 0 ? s.axis + x.rank() + 1 : s.axis), 1);
    return {{x}, {}};
}

outcome diagonals(const sample& s) {
    const shape n = s.x.rank() == 0 ? shape{1, 1, 1} : s.x.extents;
    return {{tabulate(s.x.element, {n[0], std::clamp<index_t>(n[2] - 1, 0, n[1])},
                      [&](const shape& i) { return at(s.x, {i[0], i[1], i[1] + 1}); })},
            {}};
}

array part_of(const array& x, std::size_t axis, index_t first, index_t count) {
    return tabulate(x.element, shape_with(x.extents, axis, count),
                    [&](const shape& i) { return at(x, shape_with(i, axis, first + i[axis])); });
}

outcome two_parts(const sample& s) {
    const array x = with_an_axis(s.x);
    const std::size_t along = axis_of(x, s.axis);
    return {{part_of(x, along, 0, s.k), part_of(x, along, s.k, x.extents[along] - s.k)}, {}};
}

outcome slices(const sample& s) {
    if (s.x.rank() == 0) return {{s.x}, {}};
    const std::size_t along = axis_of(s.x, s.axis);
    outcome result;
    for (index_t k = 0; k < s.x.extents[along]; ++k) {
        shape& extents = result.results.emplace_back(part_of(s.x, along, k, 1)).extents;
        extents.erase(extents.begin() + static_cast<index_t>(along));
    }
    return result;
}

template <ten::expression X> auto every_other_from_the_end(const X& x) {
    using namespace ten::placeholders;
    if constexpr (X::rank() == 0) return x(ellipsis);
    else return x(ellipsis, slice(_, _, -2));
}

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
    row("sliding_window/step", one_float, CALL(sliding_window(+a.x(), a.k, a.axis, 2)), lines, stepped_windows);
    row("flatten", one_float, CALL(flatten(+a.x())), lines, {flat});
    row("slice", one_float, CALL(every_other_from_the_end(+a.x())), lines, sliced);
    row("swapaxes", one_float, CALL(swapaxes(+a.x(), a.axis, -1)), lines, {reordered<false>, false});
    row("moveaxis", one_float, CALL(moveaxis(+a.x(), a.axis, -1)), lines, {reordered<true>, false});
    row("expand_dims", one_float, CALL(expand_dims(+a.x(), a.axis)), lines, {expanded});
    row("squeeze", one_float, CALL(squeeze(expand_dims(+a.x(), a.axis), a.axis)), lines, unchanged);
    row("diagonal", one_float, CALL(diagonal(with_three_axes(+a.x()), 1, 1, 2)), lines, {diagonals});
    row("split", one_float, CALL(split(with_an_axis(+a.x()), {a.k}, a.axis)), lines, {two_parts});
    row("unstack", one_float, CALL(unstack(+a.x(), a.axis)), lines, {slices});
    row("flip", sizes, CALL(flip(+a.x(), a.axis)), lines, along_axis(same, flipped));
    row("roll", sizes + complexes, CALL(roll(a.x(), a.k + 5)), lines, {rolled_flat, true});
    row("tril", some + complexes, CALL(tril(a.x(), a.axis)), lines, {triangle<-1>, true});
    row("triu", some, CALL(triu(a.x(), a.axis)), lines, {triangle<1>, true});
    row("take", sizes + complexes + one_bfloat, CALL(take(a.x(), a.index_vector(), a.axis)), listed_lines, taken);
    row("take_along_axis", sizes + complexes, CALL(take_along_axis(a.x(), a.index(), a.axis)), indexed_lines, {taken_along.of, true});
    row("concat", sizes + complexes + one_half, CALL(concat(with_an_axis(a.x()), with_an_axis(a.y()), a.axis)), lines, {concatenated});
    row("stack", sizes + complexes, CALL(stack(a.x(), a.y(), a.axis)), lines, {stacked});
    row("stack/range", some, CALL(stack(std::array{a.x(), a.y()}, a.axis)), lines, {stacked});
    // clang-format on
    return true;
}();

} // namespace
} // namespace opdb
