// The operators, each a spelling of a named op.
#pragma once

#include <tenfold/ops/arithmetic.hpp>
#include <tenfold/ops/bitwise.hpp>
#include <tenfold/ops/comparison.hpp>
#include <tenfold/ops/division.hpp>

/// @page elementwise

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// At rank 0, && and || stay the built-in ones, so that `!x.empty() && max(x) > 0` short-circuits.
template <class A, class B>
concept operands_with_axes = operands<A, B> && (operand_rank<A> > 0 || operand_rank<B> > 0);

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// @under add
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator+(A&& a, B&& b) {
    return tenfold::add(std::forward<A>(a), std::forward<B>(b));
}

/// @under subtract
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator-(A&& a, B&& b) {
    return tenfold::subtract(std::forward<A>(a), std::forward<B>(b));
}

/// @under multiply
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator*(A&& a, B&& b) {
    return tenfold::multiply(std::forward<A>(a), std::forward<B>(b));
}

/// @under divide
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator/(A&& a, B&& b) {
    return tenfold::divide(std::forward<A>(a), std::forward<B>(b));
}

/// @under remainder
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator%(A&& a, B&& b) {
    return tenfold::remainder(std::forward<A>(a), std::forward<B>(b));
}

/// @under equal
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator==(A&& a, B&& b) {
    return tenfold::equal(std::forward<A>(a), std::forward<B>(b));
}

/// @under not_equal
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator!=(A&& a, B&& b) {
    return tenfold::not_equal(std::forward<A>(a), std::forward<B>(b));
}

/// @under less
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator<(A&& a, B&& b) {
    return tenfold::less(std::forward<A>(a), std::forward<B>(b));
}

/// @under less_equal
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator<=(A&& a, B&& b) {
    return tenfold::less_equal(std::forward<A>(a), std::forward<B>(b));
}

/// @under greater
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator>(A&& a, B&& b) {
    return tenfold::greater(std::forward<A>(a), std::forward<B>(b));
}

/// @under greater_equal
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator>=(A&& a, B&& b) {
    return tenfold::greater_equal(std::forward<A>(a), std::forward<B>(b));
}

/// @under bitwise_and
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator&(A&& a, B&& b) {
    return tenfold::bitwise_and(std::forward<A>(a), std::forward<B>(b));
}

/// @under bitwise_or
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator|(A&& a, B&& b) {
    return tenfold::bitwise_or(std::forward<A>(a), std::forward<B>(b));
}

/// @under bitwise_xor
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator^(A&& a, B&& b) {
    return tenfold::bitwise_xor(std::forward<A>(a), std::forward<B>(b));
}

/// @under left_shift
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator<<(A&& a, B&& b) {
    return tenfold::left_shift(std::forward<A>(a), std::forward<B>(b));
}

/// @under right_shift
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto operator>>(A&& a, B&& b) {
    return tenfold::right_shift(std::forward<A>(a), std::forward<B>(b));
}

/// @under logical_and
template <class A, class B>
    requires detail::operands_with_axes<A, B>
TENFOLD_INLINE constexpr auto operator&&(A&& a, B&& b) {
    return tenfold::logical_and(std::forward<A>(a), std::forward<B>(b));
}

/// @under logical_or
template <class A, class B>
    requires detail::operands_with_axes<A, B>
TENFOLD_INLINE constexpr auto operator||(A&& a, B&& b) {
    return tenfold::logical_or(std::forward<A>(a), std::forward<B>(b));
}

/// x itself, as a formula.
template <expression X> TENFOLD_INLINE constexpr auto operator+(X&& x) {
    return detail::hold(std::forward<X>(x));
}

/// @under neg
template <expression X> TENFOLD_INLINE constexpr auto operator-(X&& x) {
    return tenfold::neg(std::forward<X>(x));
}

/// @under bitwise_not
template <expression X> TENFOLD_INLINE constexpr auto operator~(X&& x) {
    return tenfold::bitwise_not(std::forward<X>(x));
}

/// @under logical_not
template <expression X> TENFOLD_INLINE constexpr auto operator!(X&& x) {
    return tenfold::logical_not(std::forward<X>(x));
}

} // namespace TENFOLD_ABI
} // namespace tenfold
