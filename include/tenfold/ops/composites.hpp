// Ops that are formulas over other ops. None has a kernel of its own, so a variant that a user
// writes is just as fast.
#pragma once

#include <tenfold/ops/math.hpp>
#include <tenfold/ops/operators.hpp>
#include <tenfold/ops/reductions.hpp>

namespace tenfold::inline TENFOLD_ABI {

/// exp(x), scaled to sum to 1 along an axis. Integers give float.
template <expression X, detail::axis_like Axis>
TENFOLD_INLINE constexpr auto softmax(X&& x, Axis axis) {
    using T = detail::floating_t<detail::value_t<X>>;
    static_cast<void>(detail::checked_axis<detail::rank_v<X>>("softmax", axis));
    auto held = tenfold::cast<T>(std::forward<X>(x));
    // Unchecked, because an empty axis gives an empty result here.
    auto e = tenfold::exp(held - detail::unchecked_extremum<true, T>("max", held, axis, keepdims));
    return e / tenfold::sum(e, axis, keepdims);
}

} // namespace tenfold::inline TENFOLD_ABI
