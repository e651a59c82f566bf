// Calls that other libraries take. Each gets one sentence that says what to write instead.
#pragma once

#include <tenfold/expr/leaves.hpp>

// `...` matches worse than any other function of that name, a user's included. The deduced return
// type puts the sentence first, and a scalar goes into most statements without a second error.
#define TENFOLD_ADVICE(name, sentence)                                                             \
    template <class T = void> auto name(...) {                                                     \
        static_assert(detail::never<T>, "tenfold: " sentence);                                     \
        return detail::scalar_node<bool>(false);                                                   \
    }

namespace tenfold::inline TENFOLD_ABI {

TENFOLD_ADVICE(
    max, "max reduces one operand, as in max(x) or max(x, axis); for two, write maximum(a, b)")
TENFOLD_ADVICE(
    min, "min reduces one operand, as in min(x) or min(x, axis); for two, write minimum(a, b)")
TENFOLD_ADVICE(transpose, "transpose(x) reverses all axes; to choose them, write swapaxes(x, 1, 2) "
                          "or permute(x, {0, 2, 1})")
TENFOLD_ADVICE(concat, "concat takes tensors and then an integer axis; make a number a vector, as "
                       "in concat(full(0.0, 1), v)")
TENFOLD_ADVICE(stack, "stack takes tensors and then an integer axis; make a number a tensor, as in "
                      "stack(full(0.0), sum(v))")
TENFOLD_ADVICE(softmax, "softmax takes a tensor and one axis, as in softmax(x, -1)")
TENFOLD_ADVICE(log_softmax, "log_softmax takes a tensor and one axis, as in log_softmax(x, -1)")
TENFOLD_ADVICE(cumsum,
               "cumsum takes a tensor and one axis, as in cumsum(x, -1) or cumsum(flatten(x), 0)")
TENFOLD_ADVICE(
    cumprod, "cumprod takes a tensor and one axis, as in cumprod(x, -1) or cumprod(flatten(x), 0)")
TENFOLD_ADVICE(
    squeeze,
    "squeeze takes a tensor and one axis, as in squeeze(x, 0), since the rank is part of the type")
TENFOLD_ADVICE(
    take, "take takes a tensor, indices and an axis, as in take(x, i, 0) or take(flatten(x), i, 0)")
TENFOLD_ADVICE(
    where,
    "where takes a condition and two operands; for the positions, write nonzero_tuple(condition)")
TENFOLD_ADVICE(matmul, "matmul takes two tensors, and needs #include <tenfold/eigen.hpp>, or "
                       "<tenfold/cublas.hpp> on the device")

// std::max and std::min would take two operands of one type, and fail in the standard library.
template <expression X>
    requires(X::rank() > 0)
auto max(const X&, const X&) {
    return tenfold::max<X>();
}
template <expression X>
    requires(X::rank() > 0)
auto min(const X&, const X&) {
    return tenfold::min<X>();
}

} // namespace tenfold::inline TENFOLD_ABI

#undef TENFOLD_ADVICE
