// The operators, each a spelling of a named op.
#pragma once

#include <tenfold/ops/arithmetic.hpp>
#include <tenfold/ops/bitwise.hpp>
#include <tenfold/ops/comparison.hpp>
#include <tenfold/ops/division.hpp>

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// At rank 0, && and || stay the built-in ones, so that `!x.empty() && max(x) > 0` short-circuits.
template <class A, class B>
concept operands_with_axes = operands<A, B> && (operand_rank<A> > 0 || operand_rank<B> > 0);

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator+(A&& a, B&& b) {
    return tenfold::add(std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator-(A&& a, B&& b) {
    return tenfold::subtract(std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator*(A&& a, B&& b) {
    return tenfold::multiply(std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator/(A&& a, B&& b) {
    return tenfold::divide(std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator%(A&& a, B&& b) {
    return tenfold::remainder(std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator==(A&& a, B&& b) {
    return tenfold::equal(std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator!=(A&& a, B&& b) {
    return tenfold::not_equal(std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator<(A&& a, B&& b) {
    return tenfold::less(std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator<=(A&& a, B&& b) {
    return tenfold::less_equal(std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator>(A&& a, B&& b) {
    return tenfold::greater(std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator>=(A&& a, B&& b) {
    return tenfold::greater_equal(std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator&(A&& a, B&& b) {
    return tenfold::bitwise_and(std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator|(A&& a, B&& b) {
    return tenfold::bitwise_or(std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator^(A&& a, B&& b) {
    return tenfold::bitwise_xor(std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator<<(A&& a, B&& b) {
    return tenfold::left_shift(std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator>>(A&& a, B&& b) {
    return tenfold::right_shift(std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
    requires detail::operands_with_axes<A, B>
TENFOLD_INLINE constexpr auto operator&&(A&& a, B&& b) {
    return tenfold::logical_and(std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
    requires detail::operands_with_axes<A, B>
TENFOLD_INLINE constexpr auto operator||(A&& a, B&& b) {
    return tenfold::logical_or(std::forward<A>(a), std::forward<B>(b));
}

template <expression X> TENFOLD_INLINE constexpr auto operator+(X&& x) {
    return detail::hold(std::forward<X>(x));
}

template <expression X> TENFOLD_INLINE constexpr auto operator-(X&& x) {
    return tenfold::neg(std::forward<X>(x));
}

template <expression X> TENFOLD_INLINE constexpr auto operator~(X&& x) {
    return tenfold::bitwise_not(std::forward<X>(x));
}

template <expression X> TENFOLD_INLINE constexpr auto operator!(X&& x) {
    return tenfold::logical_not(std::forward<X>(x));
}

} // namespace TENFOLD_ABI
} // namespace tenfold
