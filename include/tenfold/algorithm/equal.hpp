// array_equal and allclose.
#pragma once

#include <tenfold/ops/classify.hpp>
#include <tenfold/ops/reductions.hpp>
#include <tenfold/tensor/tensor.hpp>

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

template <execution_policy Policy, expression X>
constexpr bool holds_everywhere(const Policy& policy, const X& x) {
    if constexpr (requires { policy.item(tenfold::all(x)); }) return policy.item(tenfold::all(x));
    else return eval(policy, tenfold::all(x)).item(); // unqualified, so that it finds MPI's
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// Whether the shapes and the elements are equal. Nothing broadcasts, and NaN equals nothing.
template <execution_policy Policy, expression A, expression B>
constexpr bool array_equal([[maybe_unused]] const Policy& policy, [[maybe_unused]] const A& a,
                           [[maybe_unused]] const B& b) {
    if constexpr (!detail::may_be_equal<detail::extents_t<A>, detail::extents_t<B>>()) return false;
    else
        return shape_of(a) == shape_of(b) && detail::holds_everywhere(policy, tenfold::equal(a, b));
}

/// Whether `isclose` holds everywhere.
template <execution_policy Policy, class A, class B>
    requires detail::operands<A, B>
constexpr bool allclose(const Policy& policy, const A& a, const B& b, double rtol = 1e-5,
                        double atol = 1e-8) {
    return detail::holds_everywhere(policy, tenfold::isclose(a, b, rtol, atol));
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
