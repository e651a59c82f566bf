// Applies an elementwise op to operands, in the type that they promote to.
#pragma once

#include <tenfold/expr/unrounded.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// The node for `x` with elements of type To. If that is a 16-bit float, they are not rounded yet.
template <class To, operand_like X> TENFOLD_INLINE constexpr auto hold_as(X&& x) {
    if constexpr (float16<To> && !std::same_as<operand_value_t<X>, To>)
        return result_for<To>(hold_as<float>(std::forward<X>(x)));
    else if constexpr (!expression<X>)
        return scalar_node<To>(simd::convert<To>(static_cast<const operand_value_t<X>&>(x)));
    else if constexpr (std::same_as<value_t<X>, To>) return hold(std::forward<X>(x));
    else if constexpr (float16<value_t<X>>) return hold_as<To>(widened(std::forward<X>(x)));
    else return make_map(cast_fn<To>{}, hold(std::forward<X>(x)));
}

/// The same, with the values that a tensor of type To would have.
template <class To, operand_like X> TENFOLD_INLINE constexpr auto hold_rounded(X&& x) {
    if constexpr (!expression<X>)
        return scalar_node<To>(simd::convert<To>(static_cast<const operand_value_t<X>&>(x)));
    else if constexpr (float16<To> &&
                       (!std::same_as<value_t<X>, To> || is_unrounded<std::remove_cvref_t<X>>))
        return make_map(cast_fn<To>{}, hold_as<float>(std::forward<X>(x)));
    else return hold_as<To>(std::forward<X>(x));
}

/// An operand that meets 16-bit floats of type T, as a node of floats.
template <float16 T, bool RoundsScalars, operand_like X>
TENFOLD_INLINE constexpr auto hold_beside(X&& x) {
    if constexpr (RoundsScalars && !expression<X>) return hold_as<float>(hold_rounded<T>(x).value);
    else return hold_as<float>(std::forward<X>(x));
}

/// The same as an argument: a tree that is right already is not copied.
template <class To, operand_like X> TENFOLD_INLINE constexpr decltype(auto) pass_as(X&& x) {
    if constexpr (node<X> && std::same_as<operand_value_t<X>, To>) return std::forward<X>(x);
    else return hold_as<To>(std::forward<X>(x));
}

template <class X> struct promotion_of {
    using type = promotion<void, operand_value_t<X>>;
};
template <expression X> struct promotion_of<X> {
    using type = promotion<value_t<X>, void>;
};

/// The type in which these operands meet. C++ scalars count only if their kind is the highest.
template <operand_like... Xs>
using promoted_t =
    typename decltype((typename promotion_of<std::remove_cvref_t<Xs>>::type{} | ...))::type;

/// Refuses a C++ integer that would change its value as a T.
template <class T, operand_like X>
TENFOLD_INLINE constexpr void check_fits([[maybe_unused]] const char* op,
                                         [[maybe_unused]] const X& x) {
    if constexpr ((integer<X> || enumerator<X>) && integer<T>) {
        if (std::cmp_less(+x, +simd::lowest<T>) || std::cmp_greater(+x, +simd::highest<T>))
            fail<value_error>(op, ": the scalar ", +x, " does not fit the operands' ",
                              8 * sizeof(T), std::is_signed_v<T> ? "-bit signed" : "-bit unsigned",
                              " integers");
    }
}

/// Takes the place of an op that was refused, so that no second error follows.
struct stand_in_fn : elementwise_op {
    static constexpr const char* name = "";
    template <class... Ps> TENFOLD_HD constexpr bool operator()(const Ps&...) const {
        return false;
    }
};

/// Applies an op to operands, after converting them to the type that it computes in.
template <std::derived_from<elementwise_op> Op, operand_like... Xs>
TENFOLD_INLINE constexpr auto elementwise(Op op, Xs&&... xs) {
    using common = typename Op::template operand_type<promoted_t<Xs...>>;
    constexpr bool has_meaning = Op::takes_complex || !is_complex<common>;
    static_assert(has_meaning, "tenfold: this op has no meaning for complex numbers; apply it to "
                               "real(z), imag(z) or abs(z)");
    if constexpr (!Op::modular) (check_fits<common>(Op::name, xs), ...);
    if constexpr (float16<common>)
        return result_for<common>(
            make_map(op, hold_beside<common, Op::rounds_scalars>(std::forward<Xs>(xs))...));
    else if constexpr (has_meaning) return make_map(op, pass_as<common>(std::forward<Xs>(xs))...);
    else return make_map(stand_in_fn{}, hold(std::forward<Xs>(xs))...);
}

} // namespace tenfold::detail::inline TENFOLD_ABI
