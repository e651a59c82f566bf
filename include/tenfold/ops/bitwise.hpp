// Ops on the bits of integers, and on truth values.
#pragma once

#include <tenfold/ops/arithmetic.hpp>

/// @page elementwise

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

struct bitwise_and_fn : modular_op {
    static constexpr const char* name = "bitwise_and";
    template <class A, class B>
    TENFOLD_HD TENFOLD_FUSED constexpr A operator()(const A& a, const B& b) const {
        return static_cast<A>(a & b);
    }
};

struct bitwise_or_fn : modular_op {
    static constexpr const char* name = "bitwise_or";
    template <class A, class B>
    TENFOLD_HD TENFOLD_FUSED constexpr A operator()(const A& a, const B& b) const {
        return static_cast<A>(a | b);
    }
};

struct bitwise_xor_fn : modular_op {
    static constexpr const char* name = "bitwise_xor";
    template <class A, class B>
    TENFOLD_HD TENFOLD_FUSED constexpr A operator()(const A& a, const B& b) const {
        return static_cast<A>(a ^ b);
    }
};

struct bitwise_not_fn : modular_op {
    static constexpr const char* name = "bitwise_not";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& a) const {
        if constexpr (std::same_as<simd::element_t<P>, bool>) return !a;
        else return static_cast<P>(~a);
    }
};

struct left_shift_fn : elementwise_op {
    static constexpr const char* name = "left_shift";
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& a, const P& b) const {
        return simd::shift_left(a, b);
    }
};

struct right_shift_fn : elementwise_op {
    static constexpr const char* name = "right_shift";
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& a, const P& b) const {
        return simd::shift_right(a, b);
    }
};

struct logical_and_fn : bitwise_and_fn {
    static constexpr const char* name = "logical_and";
    template <class Promoted> using operand_type = bool;
};

struct logical_or_fn : bitwise_or_fn {
    static constexpr const char* name = "logical_or";
    template <class Promoted> using operand_type = bool;
};

struct logical_xor_fn : bitwise_xor_fn {
    static constexpr const char* name = "logical_xor";
    template <class Promoted> using operand_type = bool;
};

struct logical_not_fn : bitwise_not_fn {
    static constexpr const char* name = "logical_not";
    template <class Promoted> using operand_type = bool;
};

template <class Op, operand_like... Xs> TENFOLD_INLINE constexpr auto on_bits(Op op, Xs&&... xs) {
    static_assert(is_true<std::integral<promoted_t<Xs...>>>,
                  "tenfold: bitwise ops need integer or bool operands");
    return elementwise(op, std::forward<Xs>(xs)...);
}

template <class Op, operand_like... Xs> TENFOLD_INLINE constexpr auto shift(Op op, Xs&&... xs) {
    static_assert(is_true<integer<promoted_t<Xs...>>>, "tenfold: shifts need integer operands");
    return elementwise(op, std::forward<Xs>(xs)...);
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// The bits that are set in both, of integers or bools.
/// @like broadcast
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto bitwise_and(A&& a, B&& b) {
    return detail::on_bits(detail::bitwise_and_fn{}, std::forward<A>(a), std::forward<B>(b));
}

/// The bits that are set in either, of integers or bools.
/// @like broadcast
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto bitwise_or(A&& a, B&& b) {
    return detail::on_bits(detail::bitwise_or_fn{}, std::forward<A>(a), std::forward<B>(b));
}

/// The bits that differ, of integers or bools.
/// @like broadcast
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto bitwise_xor(A&& a, B&& b) {
    return detail::on_bits(detail::bitwise_xor_fn{}, std::forward<A>(a), std::forward<B>(b));
}

/// Each bit inverted, of integers or bools.
template <expression X> TENFOLD_INLINE constexpr auto bitwise_not(X&& x) {
    return detail::on_bits(detail::bitwise_not_fn{}, std::forward<X>(x));
}

/// The integer a, shifted left by b bits. A count that is negative, or not below the width, gives
/// 0.
/// @like fitting
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto left_shift(A&& a, B&& b) {
    return detail::shift(detail::left_shift_fn{}, std::forward<A>(a), std::forward<B>(b));
}

/// The integer a, shifted right by b bits. A count that is negative, or not below the width, gives
/// 0, or -1 for a negative a.
/// @like fitting
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto right_shift(A&& a, B&& b) {
    return detail::shift(detail::right_shift_fn{}, std::forward<A>(a), std::forward<B>(b));
}

/// True where neither is zero. At rank 0, `&&` is C++'s own, and short-circuits.
/// @like broadcast
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto logical_and(A&& a, B&& b) {
    return detail::elementwise(detail::logical_and_fn{}, std::forward<A>(a), std::forward<B>(b));
}

/// True where either is not zero. At rank 0, `||` is C++'s own, and short-circuits.
/// @like broadcast
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto logical_or(A&& a, B&& b) {
    return detail::elementwise(detail::logical_or_fn{}, std::forward<A>(a), std::forward<B>(b));
}

/// True where exactly one is not zero.
/// @like broadcast
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto logical_xor(A&& a, B&& b) {
    return detail::elementwise(detail::logical_xor_fn{}, std::forward<A>(a), std::forward<B>(b));
}

/// True where x is zero.
template <expression X> TENFOLD_INLINE constexpr auto logical_not(X&& x) {
    return detail::elementwise(detail::logical_not_fn{}, std::forward<X>(x));
}

} // namespace TENFOLD_ABI
} // namespace tenfold
