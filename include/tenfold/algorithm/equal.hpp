// array_equal and allclose.
#pragma once

#include <tenfold/algorithm/eager.hpp>
#include <tenfold/ops/classify.hpp>
#include <tenfold/ops/reductions.hpp>
#include <tenfold/tensor/tensor.hpp>

/// @page eager

namespace tenfold {
inline namespace TENFOLD_ABI {

/// Whether the shapes and the elements are equal. Nothing broadcasts, and NaN equals nothing.
template <execution_policy Policy, expression A, expression B>
constexpr bool array_equal([[maybe_unused]] const Policy& policy, [[maybe_unused]] const A& a,
                           [[maybe_unused]] const B& b) {
    if constexpr (!detail::may_be_equal<detail::extents_t<A>, detail::extents_t<B>>()) return false;
    else
        return detail::shape_of(a) == detail::shape_of(b) &&
               detail::value_under(policy, tenfold::all(tenfold::equal(a, b)));
}

/// Whether `isclose` holds everywhere.
/// @like broadcast
/// @throws value_error if rtol or atol is negative or NaN.
template <execution_policy Policy, class A, class B>
    requires detail::operands<A, B>
constexpr bool allclose(const Policy& policy, const A& a, const B& b, double rtol = 1e-5,
                        double atol = 1e-8) {
    return detail::value_under(policy, tenfold::all(tenfold::isclose(a, b, rtol, atol)));
}

template <expression A, expression B> constexpr bool array_equal(const A& a, const B& b) {
    using memory = detail::joint_memory_t<A, B>;
    detail::await<memory>();
    return tenfold::array_equal(detail::default_policy<memory>, a, b);
}

template <class A, class B>
    requires detail::operands<A, B>
constexpr bool allclose(const A& a, const B& b, double rtol = 1e-5, double atol = 1e-8) {
    return tenfold::all(tenfold::isclose(a, b, rtol, atol)).item();
}

} // namespace TENFOLD_ABI
} // namespace tenfold
