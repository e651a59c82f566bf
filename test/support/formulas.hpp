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

// These have the shape of `a`.
FORMULA(blend, where(a > b, a* b, tanh(a) - 2 * b));
FORMULA(costly_broadcast, a* exp(expand_dims(sum(b, 0), 0) / 4096));
FORMULA(softmax_of_sum, softmax(a + b, i));
FORMULA(layer_norm, (a - mean(a, i, keepdims)) / sqrt(var(a, i, keepdims) + 1) * b);
FORMULA(two_way_centred, a - mean(a, i, keepdims) - max(b, j, keepdims) + min(a));
FORMULA(nested_softmax, softmax(softmax(a, i) * b, j));
FORMULA(flipped_statistic, flip(a, j) - flip(max(a, i, keepdims), j));

FORMULA(total, sum(a* b));
FORMULA(sum_one_axis, sum(a - b, i));
FORMULA(variance_two_axes, var(a + b, {i, j}));
FORMULA(flat_argmax, argmax(a + b));
FORMULA(argmin_one_axis, argmin(a, i));
FORMULA(argmax_two_axes, argmax(a, {i, j}));
FORMULA(some_larger, any(a > b + 7, i));
FORMULA(logsumexp, log(sum(exp(a - max(a, i, keepdims)), i)) + max(a, i));
FORMULA(nearest, argmin(sum(square(a - b), i), j % 2));
FORMULA(sum_of_minima, sum(min(sum(abs(a - b), i), j % 2)));
FORMULA(centred_spread, mean(abs(a - mean(a, i, keepdims)), j));
FORMULA(transposed_statistic, transpose(sum(a, i)) * 2);
FORMULA(reshaped, sum(reshape(transpose(a + b), -1, 1) * flatten(sum(sum(b, {0, 1}), 0)), 1));
FORMULA(flattened_chain,
        flatten(flip(reshape(a - max(a, i, keepdims), 1, -1), 1)) + flatten(transpose(a)));

} // namespace formulas
