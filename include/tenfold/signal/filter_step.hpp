// A cascade of recursive filters, as a stage that each back end runs.
#pragma once

#include <tenfold/expr/transform.hpp>
#include <tenfold/simd/simd.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// Its second input has for each section b[0] to b[order], then -a[1] to -a[order], all over a[0].
template <class T> struct filter_routine : routine_base {
    int order, sections;

    bool same_as(const filter_routine& other) const {
        return order == other.order && sections == other.sections;
    }
};

/// Takes one sample through one section. `past` has its latest inputs, and then its latest outputs.
/// The latest output is added last, so that the next sample waits for just one operation.
TENFOLD_CALLS_EITHER_SIDE
template <class P, class C, class Order>
TENFOLD_HD TENFOLD_FUSED P filter_step(const P& x, const C* coefficients, P* past, Order order) {
    const auto add_term = [&](int k, const P& value, const P& sum) TENFOLD_FUSED_LAMBDA {
        return simd::multiply_add(P(coefficients[k]), value, sum);
    };
    P y = P(coefficients[0]) * x;
    TENFOLD_UNROLL
    for (int k = order; k > 0; --k) y = add_term(k, past[k - 1], y);
    TENFOLD_UNROLL
    for (int k = order; k > 0; --k) y = add_term(order + k, past[order + k - 1], y);
    TENFOLD_UNROLL
    for (int k = 2 * order - 1; k > 0; --k) past[k] = past[k - 1];
    past[0] = x;
    past[order] = y;
    return y;
}

} // namespace tenfold::detail::inline TENFOLD_ABI
