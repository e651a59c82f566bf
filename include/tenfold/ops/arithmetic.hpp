// + - * /, their named forms, and fma.
#pragma once

#include <tenfold/expr/map.hpp>

/// @page elementwise Elementwise ops
/// Each gives a lazy formula in the shape that its operands broadcast to, and in the type that they
/// [promote](../semantics.md#promotion) to. All operands but one may be C++ scalars. Signed
/// integers wrap. [Accuracy](../accuracy.md) has the error of each function.

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

struct add_fn : modular_op {
    static constexpr const char* name = "add";
    template <class A, class B>
    TENFOLD_HD TENFOLD_FUSED constexpr A operator()(const A& a, const B& b) const {
        return simd::add(a, b);
    }
};

struct subtract_fn : modular_op {
    static constexpr const char* name = "subtract";
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& a, const P& b) const {
        return simd::subtract(a, b);
    }
};

struct multiply_fn : modular_op {
    static constexpr const char* name = "multiply";
    template <class A, class B>
    TENFOLD_HD TENFOLD_FUSED constexpr A operator()(const A& a, const B& b) const {
        return simd::multiply(a, b);
    }
};

struct divide_fn : on_complex_packs<floating_instruction> {
    static constexpr const char* name = "divide";
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& a, const P& b) const {
        if constexpr (simd::complex_lanes<P>) return simd::divide_complex(a, b);
        else return a / b;
    }
};

/// A complex number over a real one. As in PyTorch, an infinite part makes the other one NaN.
struct divide_parts_fn : on_complex_packs<floating_instruction> {
    static constexpr const char* name = "divide";
    TENFOLD_CALLS_EITHER_SIDE
    template <class P, class Real>
    TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& a, const Real& b) const {
        Real zero(0);
        return P((a.real() + a.imag() * zero) / b, (a.imag() - a.real() * zero) / b);
    }
};

/// Divides by one number. With Whole, the values were integers, as in `image / 255.f`.
template <std::floating_point T, bool Whole> struct divide_by_fn : elementwise_op {
    static constexpr const char* name = "divide";

    T divisor, reciprocal;

    constexpr explicit divide_by_fn(T by)
        : divisor(by), reciprocal(simd::reciprocal_for_division(by)) {}

    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& a) const {
        return simd::divide_with<Whole>(a, P(divisor), reciprocal);
    }

    friend constexpr bool operator==(const divide_by_fn& a, const divide_by_fn& b) {
        return a.divisor == b.divisor && a.divisor != 0; // a zero has two signs
    }
};

/// Only real floats have a rounding to spare.
struct fma_fn : modular_op {
    static constexpr const char* name = "fma";
    template <class... Ts>
    static constexpr bool takes_packs =
        simd::has_fused_multiply_add || !(std::floating_point<Ts> || ...);

    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& a, const P& b, const P& c) const {
        if constexpr (std::floating_point<P>) return std::fma(a, b, c);
        else if constexpr (std::floating_point<simd::element_t<P>>)
            return simd::multiply_add(a, b, c);
        else return simd::add(simd::multiply(a, b), c);
    }
    template <class Promoted>
    using operand_type = std::conditional_t<std::same_as<Promoted, bool>, std::int64_t, Promoted>;
};

struct neg_fn : modular_op {
    static constexpr const char* name = "neg";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& a) const {
        return simd::negate(a);
    }
};

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// @family broadcast
/// @throws shape_error if the operands do not broadcast.

/// @family fitting
/// @like broadcast
/// @throws value_error if a C++ integer does not fit the operands' integer type.

/// @family floating
/// Integers and bools give `float`.

/// @family real
/// Complex numbers do not compile.

/// The sum.
/// @like broadcast
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto add(A&& a, B&& b) {
    return detail::elementwise(detail::add_fn{}, std::forward<A>(a), std::forward<B>(b));
}

/// The difference. Bools do not compile: use `^`.
/// @like broadcast
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto subtract(A&& a, B&& b) {
    static_assert(!std::same_as<detail::promoted_t<A, B>, bool>,
                  "tenfold: bools cannot be subtracted; use ^");
    return detail::elementwise(detail::subtract_fn{}, std::forward<A>(a), std::forward<B>(b));
}

/// The product. It is always rounded, never fused into an addition, so arithmetic has NumPy's bits.
/// @like broadcast
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto multiply(A&& a, B&& b) {
    return detail::elementwise(detail::multiply_fn{}, std::forward<A>(a), std::forward<B>(b));
}

/// True division.
/// @like floating broadcast
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto divide(A&& a, B&& b) {
    using T = detail::floating_t<detail::promoted_t<A, B>>;
    if constexpr (!expression<B> && detail::float16<T>)
        return detail::result_for<T>(
            tenfold::divide(detail::hold_as<float>(std::forward<A>(a)), b));
    else if constexpr (!expression<B> && std::floating_point<T>)
        return detail::make_map(
            detail::divide_by_fn<T, std::integral<detail::operand_value_t<A>>>(static_cast<T>(b)),
            detail::hold_as<T>(std::forward<A>(a)));
    else if constexpr (detail::is_complex<T> && !detail::is_complex<detail::operand_value_t<B>>)
        return detail::make_map(detail::divide_parts_fn{}, detail::pass_as<T>(std::forward<A>(a)),
                                detail::pass_as<typename T::value_type>(std::forward<B>(b)));
    else return detail::elementwise(detail::divide_fn{}, std::forward<A>(a), std::forward<B>(b));
}

/// `a * b + c`, rounded once.
/// @like broadcast
template <class A, class B, class C>
    requires detail::operands<A, B, C>
TENFOLD_INLINE constexpr auto fma(A&& a, B&& b, C&& c) {
    return detail::elementwise(detail::fma_fn{}, std::forward<A>(a), std::forward<B>(b),
                               std::forward<C>(c));
}

/// The negative. Bools do not compile: use `!`.
template <expression X> TENFOLD_INLINE constexpr auto neg(X&& x) {
    static_assert(!std::same_as<detail::value_t<X>, bool>,
                  "tenfold: bools cannot be negated; use !");
    return detail::elementwise(detail::neg_fn{}, std::forward<X>(x));
}

} // namespace TENFOLD_ABI
} // namespace tenfold
