// Lazy ops that read an element more than once: pads, copies, differences and small products.
#include "opdb/row.hpp"

namespace opdb {
namespace {

/// Two places before each axis and three after. `place` gives where to read, or -1 for a 7.
reference padded(index_t (*place)(index_t k, index_t length), bool needs_elements = true) {
    return {[=](const sample& s) -> outcome {
        if (needs_elements && s.x.items.empty()) return {{}, "value"};
        shape extents = s.x.extents;
        for (index_t& extent : extents) extent += 5;
        return {{tabulate(s.x.element, extents,
                          [&](shape i) -> number {
                              for (std::size_t k = 0; k < i.size(); ++k)
                                  i[k] = place(i[k] - 2, s.x.extents[k]);
                              return std::ranges::count(i, -1) > 0 ? 7 : at(s.x, i);
                          })},
                {}};
    }};
}
index_t inside(index_t k, index_t length) { return k >= 0 && k < length ? k : -1; }
index_t nearest(index_t k, index_t length) { return std::clamp<index_t>(k, 0, length - 1); }
index_t wrapped(index_t k, index_t length) { return (k + 2 * length) % length; }
index_t mirrored(index_t k, index_t length) {
    while (length > 1 && inside(k, length) < 0) k = k < 0 ? -k : 2 * length - 2 - k;
    return nearest(k, length);
}

/// An op that makes a new line of each along the sample's axis, and a vector of rank 0.
reference on_lines(line (*f)(const line&)) {
    return {[=](const sample& s) {
        return outcome{{map_lines(with_an_axis(s.x), s.axis, s.x.element, f)}, {}};
    }};
}
line tripled(const line& v) {
    line result;
    for (const number x : v) result.insert(result.end(), 3, x);
    return result;
}
line differences(const line& v) {
    line result;
    for (std::size_t k = 1; k < v.size(); ++k) result.push_back(v[k] - v[k - 1]);
    return result;
}

outcome slopes(const sample& s) {
    if (s.x.rank() > 0 && length_along(s.x, s.axis) == 1) return {{}, "value"};
    return {{map_lines(s.x, s.axis, s.x.element,
                       [](const line& v) {
                           line result(v.size());
                           for (std::size_t k = 0; k < v.size() && v.size() > 1; ++k) {
                               const std::size_t low = k - (k > 0), high = k + (k + 1 < v.size());
                               result[k] = (v[high] - v[low]).real() * 2 / (high - low);
                           }
                           return result;
                       })},
            {}};
}

number area_under(const line& v, type) {
    real total = 0;
    for (std::size_t k = 1; k < v.size(); ++k) total += (v[k] + v[k - 1]).real();
    return total;
}

outcome tiled(const sample& s) {
    const array x = with_an_axis(s.x);
    const index_t length = x.extents.back();
    return {{tabulate(x.element, shape_with(x.extents, x.extents.size() - 1, 2 * length),
                      [&](shape i) { return i.back() %= length, at(x, i); })},
            {}};
}

/// The first few elements in row-major order, as the vectors of the ops that take those.
line first_few(const array& x) {
    return {x.items.begin(), x.items.begin() + std::min<index_t>(std::ssize(x.items), 19)};
}
template <ten::expression X> auto first_few(const X& x) {
    if constexpr (X::rank() == 0) return x;
    else return flatten(x)(ten::slice(19));
}

/// Matrices whose elements are made of element i of x and j of y, as vectors.
template <class... Fs> reference of_pairs(Fs... fs) {
    return {[=](const sample& s) {
        const line u = first_few(s.x), v = first_few(s.y);
        const auto matrix = [&](auto f) {
            return tabulate(s.x.element, {std::ssize(u), std::ssize(v)}, [&](const shape& i) {
                return f(u[static_cast<std::size_t>(i[0])], v[static_cast<std::size_t>(i[1])], i);
            });
        };
        return outcome{{matrix(fs)...}, {}};
    }};
}
number left_one(number u, number, const shape&) { return u; }
number right_one(number, number v, const shape&) { return v; }
number both_multiplied(number u, number v, const shape&) { return u.real() * v.real(); }
number if_diagonal(number u, number, const shape& i) { return i[0] == i[1] ? u : 0; }

outcome dot_product(const sample& s) {
    line terms = first_few(s.x);
    for (std::size_t k = 0; k < terms.size(); ++k)
        terms[k] = times(terms[k], s.y.items[k], s.x.element);
    return {{{s.x.element, {}, {sum_of(terms, s.x.element)}}}, {}};
}

outcome traces(const sample& s) {
    const shape n = s.x.rank() == 0 ? shape{1, 1, 1} : s.x.extents;
    return {{tabulate(s.x.element, {n[0]},
                      [&](const shape& i) {
                          number total;
                          for (index_t k = 0; k < std::min(n[1], n[2]); ++k)
                              total += at(s.x, {i[0], k, k});
                          return total;
                      })},
            {}};
}

outcome cross_products(const sample& s) {
    if (length_along(s.x, s.axis) != 3) return {{}, "shape"};
    const std::size_t along = axis_of(s.x, s.axis);
    return {{tabulate(s.x.element, s.x.extents,
                      [&](const shape& i) {
                          const auto of = [&](const array& a, index_t by) {
                              return at(a, shape_with(i, along, (i[along] + by) % 3)).real();
                          };
                          return of(s.x, 1) * of(s.y, 2) - of(s.x, 2) * of(s.y, 1);
                      })},
            {}};
}

outcome both_spread(const sample& s) {
    return {{s.x, tabulate(s.x.element, s.x.extents, [&](const shape& i) { return at(s.y, i); })},
            {}};
}

[[maybe_unused]] const bool repetitions_rows = [] {
    using enum gives;
    // clang-format off
    row("pad/constant", bools + one_float + complexes + one_half, CALL(pad(a.x(), {2, 3}, ten::constant(7))), lines, padded(inside, false));
    row("pad/edge", one_float, CALL(pad(a.x(), {2, 3}, ten::edge)), lines, padded(nearest));
    row("pad/reflect", one_float, CALL(pad(a.x(), {2, 3}, ten::reflect)), lines, padded(mirrored));
    row("pad/periodic", one_float, CALL(pad(a.x(), {2, 3}, ten::periodic)), lines, padded(wrapped));
    row("repeat", one_float, CALL(repeat(a.x(), 3, a.axis)), lines, on_lines(tripled));
    row("tile", one_float, CALL(tile(a.x(), {2})), lines, {tiled, true});
    row("diag", one_float, CALL(diag(first_few(a.x()))), lines, of_pairs(if_diagonal));
    row("meshgrid", one_float, CALL(meshgrid(first_few(a.x()), first_few(a.y()), ten::ij)), lines, of_pairs(left_one, right_one));
    row("broadcast_arrays", one_float, CALL(broadcast_arrays(+a.x(), +a.y())), any_values, {both_spread, true});
    row("outer", one_float, CALL(outer(first_few(a.x()), first_few(a.y()))), lines, of_pairs(both_multiplied));
    row("dot", one_float, CALL(dot(first_few(a.x()), first_few(a.y()))), lines, {dot_product}, accumulated);
    row("trace", one_float, CALL(trace(with_three_axes(a.x()), 0, 1, 2)), lines, {traces}, accumulated);
    row("cross", one_float, CALL(cross(with_an_axis(a.x()), with_an_axis(a.y()), a.axis)), lines, {cross_products});
    row("diff", bools + one_integer + one_float + complexes, CALL(diff(a.x(), a.axis)), lines, on_lines(differences));
    row("diff/order", one_integer, CALL(diff(a.x(), a.axis, ten::order(2))), lines, on_lines([](const line& v) { return differences(differences(v)); }));
    row("gradient", one_float, CALL(gradient(a.x(), 0.5, a.axis)), lines, {slopes, true});
    row("trapezoid", one_float, CALL(trapezoid(a.x(), 2, a.axis)), lines, folded(same, area_under), accumulated);
    // clang-format on
    return true;
}();

} // namespace
} // namespace opdb
