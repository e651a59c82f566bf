// The products that are formulas. matmul is eager: see algorithm/matmul.hpp.
#pragma once

#include <tenfold/ops/gather.hpp>
#include <tenfold/ops/operators.hpp>

/// @page products Products
/// Each gives a lazy formula, but for `matmul`. Results have the type that the operands promote to,
/// so small integers wrap; only `trace` widens them. `<tenfold/eigen.hpp>` needs Eigen 3.4 or 5;
/// for device tensors, include `<tenfold/cublas.hpp>` instead. [The guide](../products.md) says
/// what runs.

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// The one axis of two operands that a product pairs up, which does not broadcast. Returns its
/// extent.
template <expression A, expression B, axis_like Axis>
constexpr index_t paired_extent(const char* op, const A& a, const B& b, Axis axis) {
    const index_t left = extent_along(shape_of(a), checked_axis<rank_v<A>>(op, axis)),
                  right = extent_along(shape_of(b), checked_axis<rank_v<B>>(op, axis));
    if (left != right)
        fail<shape_error>(op, ": shapes ", shape_of(a), " and ", shape_of(b), " differ along axis ",
                          axis_list(axis)[0]);
    return left;
}

/// Whether an axis of each operand is the same axis once they broadcast.
template <class A, class B, class Axis>
inline constexpr bool lines_up = rank_v<A> == rank_v<B> || std::same_as<Axis, axes_t<-1>>;

/// The sum of products along an axis, in the operands' own type.
template <expression A, expression B, axis_like Axis>
TENFOLD_INLINE constexpr auto contracted(A&& a, B&& b, Axis along) {
    if constexpr (lines_up<A, B, Axis>)
        return tenfold::sum(std::forward<A>(a) * std::forward<B>(b), along,
                            dtype<promoted_t<A, B>>);
    else
        return contracted(tenfold::moveaxis(hold(std::forward<A>(a)), along, axis<-1>),
                          tenfold::moveaxis(hold(std::forward<B>(b)), along, axis<-1>), axis<-1>);
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// The sum of the products of two vectors. Neither is conjugated.
/// @throws shape_error if their lengths differ.
template <expression A, expression B> TENFOLD_INLINE constexpr auto dot(A&& a, B&& b) {
    static_assert(detail::rank_v<A> <= 1 && detail::rank_v<B> <= 1,
                  "tenfold: dot takes two vectors; see vecdot for rows, and matmul for matrices");
    detail::paired_extent("dot", a, b, axis<-1>);
    return detail::contracted(std::forward<A>(a), std::forward<B>(b), axis<-1>);
}

/// The sum of `conj(a) * b` along an axis of each. The other axes broadcast.
/// @like axis
/// @throws shape_error if the two differ along that axis, or the others do not broadcast.
template <expression A, expression B, detail::axis_like Axis = axes_t<-1>>
TENFOLD_INLINE constexpr auto vecdot(A&& a, B&& b, Axis axis = {}) {
    detail::paired_extent("vecdot", a, b, axis);
    if constexpr (detail::is_complex<detail::value_t<A>>)
        return detail::contracted(tenfold::conj(std::forward<A>(a)), std::forward<B>(b), axis);
    else return detail::contracted(std::forward<A>(a), std::forward<B>(b), axis);
}

/// The matrix of each element of a times each of b, both in row-major order.
template <expression A, expression B> constexpr auto outer(A&& a, B&& b) {
    const auto as_vector = []<class X>(X&& x) {
        if constexpr (detail::rank_v<X> == 1) return detail::hold(std::forward<X>(x));
        else return tenfold::flatten(detail::hold(std::forward<X>(x)));
    };
    return tenfold::expand_dims(as_vector(std::forward<A>(a)), axis<1>) *
           as_vector(std::forward<B>(b));
}

/// The sum along that `diagonal` of x, in the type that `sum` gives. Rank 0 counts as a matrix of
/// one element.
/// @call trace(expression x, integer offset = 0, axis rows = 0, axis columns = 1)
/// @like axes
template <expression X, class... Arguments>
    requires(sizeof...(Arguments) <= 3)
constexpr auto trace(X&& x, const Arguments&... arguments) {
    if constexpr (detail::rank_v<X> == 0)
        return tenfold::trace(tenfold::broadcast_to(std::forward<X>(x), fixed<1>, fixed<1>),
                              arguments...);
    else return tenfold::sum(tenfold::diagonal(std::forward<X>(x), arguments...), axis<-1>);
}

/// The cross product of vectors of 3 along an axis of each. The other axes broadcast.
/// @like axis
/// @throws shape_error if that axis does not have extent 3, or the others do not broadcast.
template <expression A, expression B, detail::axis_like Axis = axes_t<-1>>
constexpr auto cross(A&& a, B&& b, Axis along = {}) {
    static_assert(detail::rank_v<A> > 0 && detail::rank_v<B> > 0,
                  "tenfold: cross needs vectors of 3, and rank 0 has no axis");
    if (detail::paired_extent("cross", a, b, along) != 3)
        detail::fail<shape_error>("cross: axis ", detail::axis_list(along)[0], " of shape ",
                                  detail::shape_of(a), " does not have extent 3");
    const auto u = detail::hold(std::forward<A>(a));
    const auto v = detail::hold(std::forward<B>(b));
    if constexpr (detail::lines_up<A, B, Axis>)
        return tenfold::roll(u, -1, along) * tenfold::roll(v, 1, along) -
               tenfold::roll(u, 1, along) * tenfold::roll(v, -1, along);
    else
        return tenfold::moveaxis(tenfold::cross(tenfold::moveaxis(u, along, axis<-1>),
                                                tenfold::moveaxis(v, along, axis<-1>)),
                                 axis<-1>, along);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
