// The reference: arrays of doubles with a run-time rank, and ops that store every result.
#pragma once

#include <tenfold/ops/options.hpp>

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace naive {

using shape = std::vector<std::int64_t>;

struct array {
    shape extents;
    std::vector<double> values;

    array(double value) : values{value} {}
    array(shape of, std::vector<double> all) : extents(std::move(of)), values(std::move(all)) {}

    int rank() const { return static_cast<int>(extents.size()); }
    double at(const shape& index) const; ///< broadcasts
};

/// The array whose element at each index is f(index).
array tabulate(const shape& extents, const std::function<double(const shape&)>& f);

array operator+(const array& a, const array& b);
array operator-(const array& a, const array& b);
array operator*(const array& a, const array& b);
array operator/(const array& a, const array& b);
array operator>(const array& a, const array& b);
array maximum(const array& a, const array& b);
array where(const array& condition, const array& a, const array& b);
array abs(const array& a);
array square(const array& a);
array sqrt(const array& a);
array exp(const array& a);
array log(const array& a);
array tanh(const array& a);

/// Every axis has a small letter, and the output is explicit.
array einsum(std::string_view subscripts, const std::vector<array>& operands);

/// An axis, a list of them, or all of them.
struct axes {
    std::vector<int> list;
    bool all = false;

    axes() : all(true) {}
    axes(int one) : list{one} {}
    axes(std::initializer_list<int> several) : list(several) {}
};

struct keep {
    bool dims = false;

    keep() = default;
    keep(tenfold::keepdims_t) : dims(true) {}
};

array sum(const array& a, const axes& over = {}, keep kept = {});
array mean(const array& a, const axes& over = {}, keep kept = {});
array var(const array& a, const axes& over = {}, keep kept = {});
array min(const array& a, const axes& over = {}, keep kept = {});
array max(const array& a, const axes& over = {}, keep kept = {});
array argmin(const array& a, const axes& over = {}, keep kept = {});
array argmax(const array& a, const axes& over = {}, keep kept = {});
array any(const array& a, const axes& over = {}, keep kept = {});
array softmax(const array& a, int axis);

struct running_maximum {
    array values, indices;
};
array cumsum(const array& a, int axis);
running_maximum cummax(const array& a, int axis);

array take(const array& a, const array& indices, int axis);
array take_along_axis(const array& a, const array& indices, int axis);
array roll(const array& a, std::int64_t shift, int axis);
array concat(const array& a, const array& b, int axis);
array concat(const std::vector<array>& pieces, int axis);
array stack(const array& a, const array& b, int axis);

array transpose(const array& a);
array flip(const array& a, int axis);
array expand_dims(const array& a, int axis);
array reshape(const array& a, std::int64_t rows, std::int64_t columns);
array flatten(const array& a);

} // namespace naive
