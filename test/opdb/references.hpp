// The parts that a row's naive reference is made of. They compute in long double.
#pragma once

#include "op.hpp"

namespace opdb {

void for_each_index(const shape& extents, const std::function<void(const shape&)>& f);
array tabulate(type element, const shape& extents, const std::function<number(const shape&)>& f);
/// Broadcasts.
std::size_t position_of(const array& a, const shape& index);
inline number at(const array& a, const shape& index) { return a.items[position_of(a, index)]; }

std::size_t axis_of(const array& a, int axis);
/// 1 at rank 0.
index_t length_along(const array& a, int axis);

/// The same list with one item changed, unless it is empty.
shape shape_with(shape list, std::size_t axis, index_t value);
/// The shape of x with another extent along the sample's axis.
shape with_length(const sample& s, index_t length);
/// x as a vector, if it has rank 0.
array with_an_axis(array x);

/// The element type of a result, given that of the operands.
enum class gives {
    same,
    floating,  ///< integers give float32
    magnitude, ///< complex64 gives float32
    floating_magnitude,
    precise, ///< integers give float64
    total,   ///< integers give int64
    truth,
    index,
};
type result_type(gives rule, type operands);

/// Integer arithmetic that long double cannot hold: it wraps at 64 bits.
number plus(number a, number b, type t);
number times(number a, number b, type t);
std::uint64_t bits(real integer);

struct formula {
    real (*on_reals)(real x, real y, real z, type t);
    number (*on_complex)(number x, number y, number z, type t) = nullptr;
};
reference pointwise(gives rule, formula f);

using line = std::vector<number>;

/// A reduction along the sample's axis. Without an identity, an empty axis is an error.
reference folded(gives rule, number (*f)(const line&, type), bool has_identity = true);
/// The same for each prefix of a line, which makes a scan.
reference running(gives rule, number (*f)(const line&, type));

/// Replaces each line along an axis. f must give all of them the same length.
array map_lines(const array& x, int axis, type result, const std::function<line(const line&)>& f);
/// The same along the sample's axis or the last, for an op that keeps the shape.
reference along_axis(gives rule, line (*f)(const line&, const sample&));
reference along_last_axis(gives rule, line (*f)(const line&, const sample&));
/// `{values, indices}`, given the positions that each line's results come from.
reference picked(std::vector<index_t> (*f)(const line&, const sample&), bool keeps_shape = true);

/// An op whose element at each index is that of x at `source(index)`.
reference rearranged(shape (*extents)(const sample&), shape (*source)(shape, const sample&));

// What the reductions, the scans and the composites have in common.
number sum_of(const line& v, type t);
number product_of(const line& v, type t);
number mean_of(const line& v, type t);
number log_sum_exp_of(const line& v, type t);
real squared_length_of(const line& v);
line centred(line v);
line without_nan(line v);
bool is_nan(number x);
/// The position of the largest element, or with `sign` -1 of the smallest. NaN beats all.
index_t extremum_of(const line& v, int sign, bool last_of_a_tie);
/// The positions in stable order, with NaN as the largest.
std::vector<index_t> order_of(const line& v, bool descending);

} // namespace opdb

// A formula in x, y and z of the element type t: for real numbers, or for complex ones too.
#define OPDB_LAMBDA(T, ...)                                                                        \
    []([[maybe_unused]] T x, [[maybe_unused]] T y, [[maybe_unused]] T z,                           \
       [[maybe_unused]] type t) -> T { return __VA_ARGS__; }
#define REAL(...)                                                                                  \
    formula { OPDB_LAMBDA(real, __VA_ARGS__) }
#define ANY(...)                                                                                   \
    formula { OPDB_LAMBDA(real, std::real(__VA_ARGS__)), OPDB_LAMBDA(number, __VA_ARGS__) }
// A function of the line v, whose elements have type t.
#define FOLD(...) [](const line& v, [[maybe_unused]] type t) -> number { return __VA_ARGS__; }
