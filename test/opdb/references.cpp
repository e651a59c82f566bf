#include "references.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace opdb {

void for_each_index(const shape& extents, const std::function<void(const shape&)>& f) {
    shape index(extents.size());
    for (index_t left = size_of(extents); left > 0; --left) {
        f(index);
        for (std::size_t k = index.size(); k > 0; --k) {
            if (++index[k - 1] < extents[k - 1]) break;
            index[k - 1] = 0;
        }
    }
}

array tabulate(type element, const shape& extents, const std::function<number(const shape&)>& f) {
    array result{element, extents, {}};
    for_each_index(extents,
                   [&](const shape& i) { result.items.push_back(converted(f(i), element)); });
    return result;
}

std::size_t position_of(const array& a, const shape& index) {
    index_t position = 0;
    for (std::size_t k = 0; k < a.extents.size(); ++k)
        position = position * a.extents[k] + (a.extents[k] == 1 ? 0 : index[k]);
    return static_cast<std::size_t>(position);
}

std::size_t axis_of(const array& a, int axis) {
    return static_cast<std::size_t>(axis < 0 ? axis + std::max(a.rank(), 1) : axis);
}

index_t length_along(const array& a, int axis) {
    return a.rank() == 0 ? 1 : a.extents[axis_of(a, axis)];
}

shape shape_with(shape list, std::size_t axis, index_t value) {
    if (!list.empty()) list[axis] = value;
    return list;
}

shape with_length(const sample& s, index_t length) {
    return shape_with(s.x.extents, axis_of(s.x, s.axis), length);
}

array with_an_axis(array x) {
    if (x.rank() == 0) x.extents = {1};
    return x;
}

type result_type(gives rule, type operands) {
    if (rule == gives::precise && is_integral(operands)) return type::float64;
    const bool to_float =
        (is_integral(operands) && (rule == gives::floating || rule == gives::floating_magnitude)) ||
        (operands == type::complex64 &&
         (rule == gives::magnitude || rule == gives::floating_magnitude));
    if (to_float) return type::float32;
    if (rule == gives::index || (rule == gives::total && is_integral(operands))) return type::int64;
    return rule == gives::truth ? type::boolean : operands;
}

std::uint64_t bits(real integer) {
    return static_cast<std::uint64_t>(
        static_cast<std::int64_t>(converted(integer, type::int64).real()));
}

number plus(number a, number b, type t) {
    return is_integral(t) ? static_cast<real>(bits(a.real()) + bits(b.real())) : a + b;
}

number times(number a, number b, type t) {
    if (is_integral(t)) return static_cast<real>(bits(a.real()) * bits(b.real()));
    return t == type::complex64 ? a * b : a.real() * b.real();
}

reference pointwise(gives rule, formula f) {
    return {[=](const sample& s) {
                const type t = s.x.element,
                           computed = rule == gives::floating ? result_type(rule, t) : t;
                return outcome{{tabulate(result_type(rule, t), s.x.extents,
                                         [&](const shape& i) -> number {
                                             const number x = converted(at(s.x, i), computed),
                                                          y = converted(at(s.y, i), computed),
                                                          z = converted(at(s.z, i), computed);
                                             if (t == type::complex64)
                                                 return f.on_complex(x, y, z, t);
                                             return f.on_reals(x.real(), y.real(), z.real(), t);
                                         })},
                               {}};
            },
            true};
}

array map_lines(const array& x, int axis, type result, const std::function<line(const line&)>& f) {
    if (x.rank() == 0) return {result, {}, {converted(f(x.items).at(0), result)}};
    const std::size_t along = axis_of(x, axis);
    shape starts = x.extents;
    starts[along] = 1;
    array out{result, x.extents, {}};
    out.extents[along] = std::ssize(f(line(static_cast<std::size_t>(x.extents[along]))));
    out.items.resize(static_cast<std::size_t>(size_of(out.extents)));
    for_each_index(starts, [&](shape i) {
        line in;
        for (; i[along] < x.extents[along]; ++i[along]) in.push_back(at(x, i));
        i[along] = 0;
        for (const number value : f(in)) {
            out.items[position_of(out, i)] = converted(value, result);
            ++i[along];
        }
    });
    return out;
}

reference folded(gives rule, number (*f)(const line&, type), bool has_identity) {
    return {[=](const sample& s) -> outcome {
        if (!has_identity && length_along(s.x, s.axis) == 0) return {{}, "empty"};
        array y = map_lines(s.x, s.axis, result_type(rule, s.x.element),
                            [&](const line& v) { return line{f(v, s.x.element)}; });
        if (y.rank() > 0)
            y.extents.erase(y.extents.begin() + static_cast<index_t>(axis_of(y, s.axis)));
        return {{y}, {}};
    }};
}

reference running(gives rule, number (*f)(const line&, type)) {
    return {[=](const sample& s) {
                const auto scan = [&](const line& v) {
                    line prefix, result;
                    for (const number x : v) {
                        prefix.push_back(x);
                        result.push_back(f(prefix, s.x.element));
                    }
                    return result;
                };
                return outcome{{map_lines(s.x, s.axis, result_type(rule, s.x.element), scan)}, {}};
            },
            true};
}

reference along_axis(gives rule, line (*f)(const line&, const sample&)) {
    return {[=](const sample& s) {
                return outcome{{map_lines(s.x, s.axis, result_type(rule, s.x.element),
                                          [&](const line& v) { return f(v, s); })},
                               {}};
            },
            true};
}

reference along_last_axis(gives rule, line (*f)(const line&, const sample&)) {
    return {[=](sample s) {
                s.axis = -1;
                return along_axis(rule, f).of(s);
            },
            true};
}

reference picked(std::vector<index_t> (*f)(const line&, const sample&), bool keeps_shape) {
    return {[=](const sample& s) {
                const auto part = [&](type element, bool is_values) {
                    return map_lines(s.x, s.axis, element, [&](const line& v) {
                        line result;
                        for (const index_t k : f(v, s))
                            result.push_back(is_values ? v[static_cast<std::size_t>(k)]
                                                       : static_cast<real>(k));
                        return result;
                    });
                };
                return outcome{{part(s.x.element, true), part(type::int64, false)}, {}};
            },
            keeps_shape};
}

reference rearranged(shape (*extents)(const sample&), shape (*source)(shape, const sample&)) {
    return {[=](const sample& s) {
        return outcome{
            {tabulate(s.x.element, extents(s),
                      [&](const shape& i) { return at(s.x, s.x.rank() == 0 ? i : source(i, s)); })},
            {}};
    }};
}

number sum_of(const line& v, type t) {
    return std::accumulate(v.begin(), v.end(), number{},
                           [&](number a, number b) { return plus(a, b, t); });
}

number product_of(const line& v, type t) {
    return std::accumulate(v.begin(), v.end(), number{1},
                           [&](number a, number b) { return times(a, b, t); });
}

number mean_of(const line& v, type) {
    return sum_of(v, type::float64) / static_cast<real>(v.size());
}

number log_sum_exp_of(const line& v, type t) {
    number total;
    for (const number x : v) total += t == type::complex64 ? std::exp(x) : std::exp(x.real());
    return t == type::complex64 ? std::log(total) : std::log(total.real());
}

real squared_length_of(const line& v) {
    real total = 0;
    for (const number x : v) total += x.real() * x.real() + x.imag() * x.imag();
    return total;
}

line centred(line v) {
    const number mean = mean_of(v, type::float64);
    for (number& x : v) x -= mean;
    return v;
}

bool is_nan(number x) { return std::isnan(x.real()) || std::isnan(x.imag()); }

line without_nan(line v) {
    std::erase_if(v, is_nan);
    return v;
}

index_t extremum_of(const line& v, int sign, bool last_of_a_tie) {
    const auto score = [&](std::size_t k) {
        return is_nan(v[k]) ? std::pair{1, 0.L}
                            : std::pair{0, static_cast<real>(sign) * v[k].real()};
    };
    std::size_t best = 0;
    for (std::size_t k = 1; k < v.size(); ++k)
        if (score(k) > score(best) || (last_of_a_tie && score(k) == score(best))) best = k;
    return static_cast<index_t>(best);
}

std::vector<index_t> order_of(const line& v, bool descending) {
    std::vector<index_t> order(v.size());
    std::iota(order.begin(), order.end(), 0);
    const auto score = [&](index_t k) {
        const number x = v[static_cast<std::size_t>(k)];
        return is_nan(x) ? std::pair{1, 0.L} : std::pair{0, x.real()};
    };
    std::sort(order.begin(), order.end(), [&](index_t a, index_t b) {
        if (score(a) == score(b)) return a < b;
        return descending ? score(b) < score(a) : score(a) < score(b);
    });
    return order;
}

} // namespace opdb
