// Reading and writing through masks and index tensors.
#include "opdb/row.hpp"

namespace opdb {
namespace {

bool is_chosen(const sample& s, const shape& i) { return at(s.y, i).real() > 0; }

outcome under_mask(const sample& s) {
    line items;
    for_each_index(s.x.extents, [&](const shape& i) {
        if (is_chosen(s, i)) items.push_back(at(s.x, i));
    });
    return {{{s.x.element, {std::ssize(items)}, items}}, {}};
}

template <bool Fills> outcome written_under_mask(const sample& s) {
    return {{tabulate(s.x.element, s.x.extents,
                      [&](const shape& i) {
                          return !is_chosen(s, i) ? at(s.x, i) : Fills ? 7 : at(s.y, i);
                      })},
            {}};
}

/// The rows of x at the sample's indices, which are folded into its first axis and made negative.
template <class Operands> auto row_numbers(const Operands& a) {
    const index_t rows = with_an_axis(a.x()).extent(0);
    return a.index_vector()(ten::slice(rows)) % std::max<index_t>(rows, 1) - rows;
}
shape row_numbers_of(const sample& s) {
    const index_t rows = length_along(s.x, 0);
    shape numbers;
    for (index_t k = 0; k < std::min(rows, s.index.extents[0]); ++k)
        numbers.push_back(static_cast<index_t>(at(s.index, {k}).real()) % rows);
    return numbers;
}

outcome indexed_rows(const sample& s) {
    const shape numbers = row_numbers_of(s);
    return {{tabulate(s.x.element, shape_with(with_an_axis(s.x).extents, 0, std::ssize(numbers)),
                      [&](const shape& i) {
                          return at(s.x, shape_with(i, 0, numbers[static_cast<std::size_t>(i[0])]));
                      })},
            {}};
}

template <bool Adds> outcome written_rows(const sample& s) {
    const shape numbers = row_numbers_of(s);
    array x = with_an_axis(s.x);
    for_each_index(shape_with(x.extents, 0, std::ssize(numbers)), [&](const shape& i) {
        number& item =
            x.items[position_of(x, shape_with(i, 0, numbers[static_cast<std::size_t>(i[0])]))];
        item = Adds ? item + at(s.y, i) : at(s.y, i);
    });
    return {{x}, {}};
}

template <bool Fills, class Operands> auto write_under_mask(const Operands& a) {
    auto copy = ten::eval(a.policy, a.x());
    if constexpr (Fills) assign(a.policy, copy(a.y() > 0), 7);
    else assign(a.policy, copy(a.y() > 0), a.y()(a.y() > 0));
    return copy;
}

template <bool Adds, class Operands> auto write_rows(const Operands& a) {
    auto copy = ten::eval(a.policy, with_an_axis(a.x()));
    const auto numbers = row_numbers(a);
    const auto rows = with_an_axis(a.y())(ten::slice(numbers.size()));
    if constexpr (Adds) add_at(a.policy, copy, numbers, rows);
    else assign(a.policy, copy(numbers), rows);
    return copy;
}

[[maybe_unused]] const bool selections_rows = [] {
    // clang-format off
    row("x(mask)", one_float, CALL(a.x()(a.y() > 0)), lines, {under_mask});
    row("x(mask) = scalar", one_float, CALL(write_under_mask<true>(a)), lines, {written_under_mask<true>, true});
    row("x(mask) = values", one_float, CALL(write_under_mask<false>(a)), lines, {written_under_mask<false>, true});
    row("x(indices)", one_float + complexes, CALL(with_an_axis(a.x())(row_numbers(a))), listed_lines, {indexed_rows});
    row("x(indices) = values", one_float, CALL(write_rows<false>(a)), listed_lines, {written_rows<false>, true});
    row("add_at", one_float, CALL(write_rows<true>(a)), listed_lines, {written_rows<true>, true}, accumulated);
    // clang-format on
    return true;
}();

} // namespace
} // namespace opdb
