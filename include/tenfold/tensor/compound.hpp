// += and its kin, for everything that can be assigned to.
#pragma once

#include <tenfold/ops/operators.hpp>
#include <tenfold/tensor/assign.hpp>

/// @page evaluating

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// Writes `x` through `destination`, which keeps its shape, and passes the destination on.
template <destination Destination, node X>
TENFOLD_INLINE constexpr Destination&& update(Destination&& destination, const X& x) {
    if constexpr (stored<Destination>)
        store(default_policy<memory_t<Destination>>, target_of(destination),
              source_of<value_t<Destination>>(x));
    else tenfold::assign(destination, x);
    return std::forward<Destination>(destination);
}

/// Whether it is an update through a mask, by one value for all.
template <class A, class B>
concept fills = operand_rank<B> == 0 && requires(const A& a) { a.counted_shape(); };

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

// The result of a temporary tensor may be passed on, as in `eval(a) += b`, but not dropped.
#define TENFOLD_COMPOUND(op)                                                                       \
    template <detail::destination A, detail::operand_like B>                                       \
    TENFOLD_INLINE constexpr A&& operator op##=(A && a, const B & b) {                             \
        if constexpr (detail::fills<A, B>) {                                                       \
            a.update(detail::default_policy<detail::memory_t<A>>, b,                               \
                     [](const auto& x, const auto& y) { return x op y; });                         \
            return std::forward<A>(a);                                                             \
        } else {                                                                                   \
            return detail::update(std::forward<A>(a), a op b);                                     \
        }                                                                                          \
    }                                                                                              \
    template <detail::destination A, detail::operand_like B>                                       \
        requires detail::temporary_tensor<A>                                                       \
    [[nodiscard(TENFOLD_LOST_ASSIGNMENT)]] constexpr A&& operator op##=(A && a, const B & b) {     \
        return detail::update(std::forward<A>(a), a op b);                                         \
    }                                                                                              \
    template <detail::node A, detail::operand_like B> void operator op##=(A&, const B&) {          \
        detail::refuse_assignment<A>();                                                            \
    }

/// `a = a + b`, and likewise for each operator, but `a` keeps its shape. It gives `a`. Each also
/// throws what its op does.
/// @throws shape_error if b does not broadcast to a.
TENFOLD_COMPOUND(+)
TENFOLD_COMPOUND(-)
TENFOLD_COMPOUND(*)
TENFOLD_COMPOUND(/)
TENFOLD_COMPOUND(%)
TENFOLD_COMPOUND(&)
TENFOLD_COMPOUND(|)
TENFOLD_COMPOUND(^)
TENFOLD_COMPOUND(<<)
TENFOLD_COMPOUND(>>)
#undef TENFOLD_COMPOUND

} // namespace TENFOLD_ABI
} // namespace tenfold
