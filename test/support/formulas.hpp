// Formulas over two rank-3 operands and two different axes, written once for tenfold and for the
// reference. `b` broadcasts to `a`.
#pragma once

#include "check.hpp"

#define FORMULA(name, ...)                                                                         \
    struct name {                                                                                  \
        template <class A>                                                                         \
        static auto of([[maybe_unused]] const A& a, [[maybe_unused]] const A& b,                   \
                       [[maybe_unused]] int i, [[maybe_unused]] int j) {                           \
            return __VA_ARGS__;                                                                    \
        }                                                                                          \
    }

namespace formulas {

/// Indices along axis i, of the shape of `a`, that depend on the data.
template <class A> auto records(const A& a, int i) { return cummax(a, i).indices; }
/// A vector of such indices.
template <class A> auto winners(const A& a, int i, int j) {
    const auto totals = sum(a, {j, 3 - i - j});
    return concat(flatten(argmin(totals)), records(totals, 0), 0);
}

// These have the shape of `a`.
FORMULA(blend, where(a > b, a* b, tanh(a) - 2 * b));
FORMULA(costly_broadcast, a* exp(expand_dims(sum(b, 0), 0) / 4096));
FORMULA(softmax_of_sum, softmax(a + b, i));
FORMULA(layer_norm, (a - mean(a, i, keepdims)) / sqrt(var(a, i, keepdims) + 1) * b);
FORMULA(two_way_centred, a - mean(a, i, keepdims) - max(b, j, keepdims) + min(a));
FORMULA(nested_softmax, softmax(softmax(a, i) * b, j));
FORMULA(flipped_statistic, flip(a, j) - flip(max(a, i, keepdims), j));
FORMULA(running_sum, cumsum(a* b, i));
FORMULA(scan_of_a_chain, cumsum(a - max(a, j, keepdims), i));
FORMULA(chain_of_scans, cumsum(cumsum(a, i), j) - max(cumsum(a, i), i, keepdims));
FORMULA(both_parts, cummax(a + b, i).values * 2 - cummax(a + b, i).indices);
FORMULA(gathered, take_along_axis(a* b - min(a, i, keepdims), records(a, i), i));
FORMULA(gathered_twice,
        take_along_axis(take_along_axis(roll(a, 1, j), records(a, i), i), records(a + b, j), j));
FORMULA(stencil, roll(a, 1, i) + roll(roll(a * b, -2, j), 35, i));
FORMULA(rolled_statistic, a - roll(max(a, i, keepdims), 3, j));
FORMULA(larger_of_a_stack, max(stack(a - min(a, j, keepdims), flip(a + b, j), i), i));

FORMULA(record_positions, records(a, i));
FORMULA(taken, take(a + b, winners(a, i, j), i));
FORMULA(taken_and_reshaped,
        flatten(transpose(take(flatten(transpose(a)), winners(a, i, j), 0) * 2)));
FORMULA(sum_of_taken, sum(take(softmax(a, i), winners(a, i, j), i), j));
FORMULA(joined, concat(a* b, sum(a, i, keepdims), i));
FORMULA(softmax_of_joined, softmax(concat(a, flip(a, j) - b, i), j));
FORMULA(joined_range, cumsum(concat(std::vector{a, a, a}, i), j) + 1);

FORMULA(total, sum(a* b));
FORMULA(sum_one_axis, sum(a - b, i));
FORMULA(variance_two_axes, var(a + b, {i, j}));
FORMULA(flat_argmax, argmax(a + b));
FORMULA(argmin_one_axis, argmin(a, i));
FORMULA(argmax_two_axes, argmax(a, {i, j}));
FORMULA(some_larger, any(a > b + 7, i));
FORMULA(logsumexp, log(sum(exp(a - max(a, i, keepdims)), i)) + max(a, i));
FORMULA(cosine, sum(a* b, i) / sqrt(sum(a * a, i) * sum((a + b) * (a + b), i) + 1));
FORMULA(nearest, argmin(sum(square(a - b), i), j % 2));
FORMULA(sum_of_minima, sum(min(sum(abs(a - b), i), j % 2)));
FORMULA(centred_spread, mean(abs(a - mean(a, i, keepdims)), j));
FORMULA(transposed_statistic, transpose(sum(a, i)) * 2);
FORMULA(reshaped, sum(reshape(transpose(a + b), -1, 1) * flatten(sum(sum(b, {0, 1}), 0)), 1));
FORMULA(flattened_chain,
        flatten(flip(reshape(a - max(a, i, keepdims), 1, -1), 1)) + flatten(transpose(a)));

} // namespace formulas
