#include "naive.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

namespace naive {
namespace {

using numbers = std::vector<double>;

std::int64_t size_of(const shape& extents) {
    return std::accumulate(extents.begin(), extents.end(), std::int64_t{1}, std::multiplies{});
}

std::size_t from_front(int axis, int rank) {
    return static_cast<std::size_t>(axis < 0 ? axis + rank : axis);
}

shape broadcast(shape a, shape b) {
    if (a.size() < b.size()) std::swap(a, b);
    std::transform(b.rbegin(), b.rend(), a.rbegin(), a.rbegin(),
                   [](auto x, auto y) { return x == 1 ? y : x; });
    return a;
}

template <std::invocable<double, double> F> array zip(const array& a, const array& b, F f) {
    return tabulate(broadcast(a.extents, b.extents),
                    [&](const shape& i) { return f(a.at(i), b.at(i)); });
}

array each(array a, double (*f)(double)) {
    std::ranges::transform(a.values, a.values.begin(), f);
    return a;
}

/// Calls f with the elements of each result, in row-major order.
array reduce(const array& a, const axes& over, keep kept, double (*f)(const numbers&)) {
    std::vector<bool> reduced(a.extents.size(), over.all);
    for (const int axis : over.list) reduced[from_front(axis, a.rank())] = true;
    shape with_ones, without;
    for (std::size_t k = 0; k < reduced.size(); ++k) {
        with_ones.push_back(reduced[k] ? 1 : a.extents[k]);
        if (!reduced[k]) without.push_back(a.extents[k]);
    }
    std::vector<numbers> groups(static_cast<std::size_t>(size_of(without)));
    array group_of(with_ones, numbers(groups.size()));
    std::iota(group_of.values.begin(), group_of.values.end(), 0.0);
    tabulate(a.extents, [&](const shape& i) {
        return groups[static_cast<std::size_t>(group_of.at(i))].emplace_back(a.at(i));
    });

    numbers results(groups.size());
    std::ranges::transform(groups, results.begin(), f);
    return {kept.dims ? with_ones : without, results};
}

double total(const numbers& x) { return std::accumulate(x.begin(), x.end(), 0.0); }
double average(const numbers& x) { return total(x) / static_cast<double>(x.size()); }

} // namespace

double array::at(const shape& index) const {
    std::int64_t position = 0;
    auto i = index.end() - rank();
    for (const std::int64_t extent : extents) {
        position = position * extent + (extent == 1 ? 0 : *i);
        ++i;
    }
    return values[static_cast<std::size_t>(position)];
}

array tabulate(const shape& extents, const std::function<double(const shape&)>& f) {
    numbers values(static_cast<std::size_t>(size_of(extents)));
    shape index(extents.size());
    for (double& value : values) {
        value = f(index);
        for (std::size_t k = index.size(); k > 0; --k) {
            if (++index[k - 1] < extents[k - 1]) break;
            index[k - 1] = 0;
        }
    }
    return {extents, values};
}

array einsum(std::string_view subscripts, const std::vector<array>& operands) {
    const std::string_view output = subscripts.substr(subscripts.find('>') + 1);
    std::string letters(output);
    shape joint(letters.size(), 1);
    std::vector<shape> strides(operands.size(), shape(26));
    for (std::size_t k = 0; k < operands.size(); ++k) {
        const shape& extents = operands[k].extents;
        std::int64_t stride = 1;
        for (std::size_t axis = extents.size(); axis-- > 0; stride *= extents[axis]) {
            if (letters.find(subscripts[axis]) == std::string::npos) {
                letters += subscripts[axis];
                joint.push_back(1);
            }
            if (extents[axis] == 1) continue;
            joint[letters.find(subscripts[axis])] = extents[axis];
            strides[k][letters.find(subscripts[axis])] += stride;
        }
        subscripts.remove_prefix(extents.size() + 1);
    }
    const array terms = tabulate(joint, [&](const shape& index) {
        double product = 1;
        for (std::size_t k = 0; k < operands.size(); ++k)
            product *= operands[k].values[static_cast<std::size_t>(std::inner_product(
                index.begin(), index.end(), strides[k].begin(), std::int64_t{0}))];
        return product;
    });
    const auto first_summed = joint.begin() + std::ssize(output);
    const std::int64_t count = size_of({first_summed, joint.end()});
    auto next = terms.values.begin();
    return tabulate({joint.begin(), first_summed}, [&](const shape&) {
        next += count;
        return std::accumulate(next - count, next, 0.);
    });
}

array operator+(const array& a, const array& b) { return zip(a, b, std::plus{}); }
array operator-(const array& a, const array& b) { return zip(a, b, std::minus{}); }
array operator*(const array& a, const array& b) { return zip(a, b, std::multiplies{}); }
array operator/(const array& a, const array& b) { return zip(a, b, std::divides{}); }
array operator>(const array& a, const array& b) { return zip(a, b, std::greater{}); }
array maximum(const array& a, const array& b) {
    return zip(a, b, [](double x, double y) { return std::max(x, y); });
}
array where(const array& condition, const array& a, const array& b) {
    return tabulate(broadcast(condition.extents, broadcast(a.extents, b.extents)),
                    [&](const shape& i) { return condition.at(i) != 0 ? a.at(i) : b.at(i); });
}
array abs(const array& a) {
    return each(a, [](double x) { return std::abs(x); });
}
array square(const array& a) { return a * a; }
array sqrt(const array& a) {
    return each(a, [](double x) { return std::sqrt(x); });
}
array exp(const array& a) {
    return each(a, [](double x) { return std::exp(x); });
}
array log(const array& a) {
    return each(a, [](double x) { return std::log(x); });
}
array tanh(const array& a) {
    return each(a, [](double x) { return std::tanh(x); });
}

array sum(const array& a, const axes& over, keep kept) { return reduce(a, over, kept, total); }
array mean(const array& a, const axes& over, keep kept) { return reduce(a, over, kept, average); }
array var(const array& a, const axes& over, keep kept) {
    return mean(square(a - mean(a, over, tenfold::keepdims)), over, kept);
}
array min(const array& a, const axes& over, keep kept) { return 0 - max(0 - a, over, kept); }
array max(const array& a, const axes& over, keep kept) {
    return reduce(a, over, kept, [](const numbers& x) { return std::ranges::max(x); });
}
array argmin(const array& a, const axes& over, keep kept) { return argmax(0 - a, over, kept); }
array argmax(const array& a, const axes& over, keep kept) {
    return reduce(a, over, kept, [](const numbers& x) {
        return static_cast<double>(std::ranges::max_element(x) - x.begin());
    });
}
array any(const array& a, const axes& over, keep kept) { return sum(abs(a), over, kept) > 0; }
array softmax(const array& a, int axis) { return exp(a) / sum(exp(a), axis, tenfold::keepdims); }

array cumsum(const array& a, int axis) {
    const std::size_t k = from_front(axis, a.rank());
    array result = a;
    std::size_t next = 0;
    return tabulate(
        a.extents, [&](shape i) { return result.values[next++] += i[k]-- > 0 ? result.at(i) : 0; });
}
running_maximum cummax(const array& a, int axis) {
    const std::size_t k = from_front(axis, a.rank());
    running_maximum result{a, a};
    std::size_t next = 0;
    tabulate(a.extents, [&](shape i) {
        result.indices.values[next] = static_cast<double>(i[k]);
        if (i[k]-- > 0 && result.values.at(i) > a.values[next]) {
            result.values.values[next] = result.values.at(i);
            result.indices.values[next] = result.indices.at(i);
        }
        return static_cast<double>(next++);
    });
    return result;
}

array take(const array& a, const array& indices, int axis) {
    const std::size_t k = from_front(axis, a.rank());
    shape extents = a.extents;
    extents[k] = size_of(indices.extents);
    return tabulate(extents, [&](shape i) {
        i[k] = static_cast<std::int64_t>(indices.at({i[k]}));
        return a.at(i);
    });
}
array take_along_axis(const array& a, const array& indices, int axis) {
    return tabulate(indices.extents, [&](shape i) {
        i[from_front(axis, a.rank())] = static_cast<std::int64_t>(indices.at(i));
        return a.at(i);
    });
}
array roll(const array& a, std::int64_t shift, int axis) {
    const std::size_t k = from_front(axis, a.rank());
    return tabulate(a.extents, [&](shape i) {
        i[k] = ((i[k] - shift) % a.extents[k] + a.extents[k]) % a.extents[k];
        return a.at(i);
    });
}
array concat(const array& a, const array& b, int axis) {
    const std::size_t k = from_front(axis, a.rank());
    shape extents = a.extents;
    extents[k] += b.extents[k];
    return tabulate(extents, [&](shape i) {
        if (i[k] < a.extents[k]) return a.at(i);
        i[k] -= a.extents[k];
        return b.at(i);
    });
}
array concat(const std::vector<array>& pieces, int axis) {
    return std::accumulate(pieces.begin() + 1, pieces.end(), pieces.front(),
                           [&](const array& a, const array& b) { return concat(a, b, axis); });
}
array stack(const array& a, const array& b, int axis) {
    return concat(expand_dims(a, axis), expand_dims(b, axis), axis);
}

array transpose(const array& a) {
    return tabulate({a.extents.rbegin(), a.extents.rend()},
                    [&](const shape& i) { return a.at({i.rbegin(), i.rend()}); });
}
array flip(const array& a, int axis) {
    const std::size_t k = from_front(axis, a.rank());
    return tabulate(a.extents, [&](shape i) {
        i[k] = a.extents[k] - 1 - i[k];
        return a.at(i);
    });
}
array expand_dims(const array& a, int axis) {
    array result = a;
    result.extents.insert(result.extents.begin() + (axis < 0 ? axis + a.rank() + 1 : axis), 1);
    return result;
}
array reshape(const array& a, std::int64_t rows, std::int64_t columns) {
    const std::int64_t size = size_of(a.extents);
    return {{rows < 0 ? size / columns : rows, columns < 0 ? size / rows : columns}, a.values};
}
array flatten(const array& a) { return {{size_of(a.extents)}, a.values}; }

} // namespace naive
