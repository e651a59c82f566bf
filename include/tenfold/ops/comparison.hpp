// Elementwise comparisons. Integers compare by value, whatever their types.
#pragma once

#include <tenfold/expr/map.hpp>

/// @page elementwise

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

struct comparison_op : elementwise_op {
    static constexpr bool rounds_scalars = true;
    template <class Promoted>
    using operand_type = std::conditional_t<std::same_as<Promoted, bool>, std::uint8_t, Promoted>;
};

struct equal_fn : on_complex_packs<comparison_op> {
    static constexpr const char* name = "equal";
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr auto operator()(const P& a, const P& b) const {
        return a == b;
    }
};

struct not_equal_fn : on_complex_packs<comparison_op> {
    static constexpr const char* name = "not_equal";
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr auto operator()(const P& a, const P& b) const {
        return a != b;
    }
};

struct less_fn : on_reals<comparison_op> {
    static constexpr const char* name = "less";
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr auto operator()(const P& a, const P& b) const {
        return a < b;
    }
};

struct less_equal_fn : on_reals<comparison_op> {
    static constexpr const char* name = "less_equal";
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr auto operator()(const P& a, const P& b) const {
        return a <= b;
    }
};

struct greater_fn : on_reals<comparison_op> {
    static constexpr const char* name = "greater";
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr auto operator()(const P& a, const P& b) const {
        return a > b;
    }
};

struct greater_equal_fn : on_reals<comparison_op> {
    static constexpr const char* name = "greater_equal";
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr auto operator()(const P& a, const P& b) const {
        return a >= b;
    }
};

/// Whether one is a signed integer and the other uint64, so that no type holds both.
template <class A, class B>
inline constexpr bool is_mixed_sign =
    integer<A> && integer<B> && std::is_signed_v<A> != std::is_signed_v<B> &&
    sizeof(std::conditional_t<std::is_signed_v<A>, B, A>) == 8;

template <class Op> struct mixed_sign_fn : elementwise_op {
    static constexpr const char* name = Op::name;
    template <class A, class B>
    TENFOLD_HD TENFOLD_FUSED constexpr auto operator()(const A& a, const B& b) const {
        const auto as_unsigned =
            Op{}(simd::convert<std::uint64_t>(a), simd::convert<std::uint64_t>(b));
        using truth = std::remove_const_t<decltype(as_unsigned)>;
        if constexpr (std::is_signed_v<simd::element_t<A>>)
            return simd::select(a < A(0), truth(Op{}(-1, 0)), as_unsigned);
        else return simd::select(b < B(0), truth(Op{}(0, -1)), as_unsigned);
    }
};

template <class Op, operand_like A, operand_like B>
TENFOLD_INLINE constexpr auto compare(Op op, A&& a, B&& b) {
    using left = operand_value_t<A>;
    using right = operand_value_t<B>;
    if constexpr (!integer<left> || !integer<right>) {
        return elementwise(op, std::forward<A>(a), std::forward<B>(b));
    } else if constexpr (is_mixed_sign<left, right>) {
        using first = std::conditional_t<std::is_signed_v<left>, std::int64_t, std::uint64_t>;
        using second = std::conditional_t<std::is_signed_v<right>, std::int64_t, std::uint64_t>;
        return make_map(mixed_sign_fn<Op>{}, hold_as<first>(std::forward<A>(a)),
                        hold_as<second>(std::forward<B>(b)));
    } else {
        using common = promote_t<left, right>; // a scalar keeps its range here
        return make_map(op, hold_as<common>(std::forward<A>(a)),
                        hold_as<common>(std::forward<B>(b)));
    }
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// @family comparison
/// Integers compare by value, whatever their types.
/// @like broadcast

/// True where a equals b.
/// @like comparison
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto equal(A&& a, B&& b) {
    return detail::compare(detail::equal_fn{}, std::forward<A>(a), std::forward<B>(b));
}

/// True where a differs from b.
/// @like comparison
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto not_equal(A&& a, B&& b) {
    return detail::compare(detail::not_equal_fn{}, std::forward<A>(a), std::forward<B>(b));
}

/// True where a is below b.
/// @like comparison real
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto less(A&& a, B&& b) {
    return detail::compare(detail::less_fn{}, std::forward<A>(a), std::forward<B>(b));
}

/// True where a is at most b.
/// @like comparison real
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto less_equal(A&& a, B&& b) {
    return detail::compare(detail::less_equal_fn{}, std::forward<A>(a), std::forward<B>(b));
}

/// True where a is above b.
/// @like comparison real
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto greater(A&& a, B&& b) {
    return detail::compare(detail::greater_fn{}, std::forward<A>(a), std::forward<B>(b));
}

/// True where a is at least b.
/// @like comparison real
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto greater_equal(A&& a, B&& b) {
    return detail::compare(detail::greater_equal_fn{}, std::forward<A>(a), std::forward<B>(b));
}

} // namespace TENFOLD_ABI
} // namespace tenfold
