// Division with a whole quotient, and what it leaves.
#pragma once

#include <tenfold/expr/map.hpp>

/// @page elementwise

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

struct division_op : elementwise_op {
    static constexpr bool costly = true;

    /// A kernel cannot throw, so a back end that runs one asks first.
    template <class T> TENFOLD_HD static constexpr bool is_undefined(T, T b) {
        return std::integral<T> && b == 0;
    }

  protected:
    template <class P> static constexpr bool is_whole = std::integral<simd::element_t<P>>;

    /// Of integers, towards zero. The lowest over -1 wraps.
    template <class P>
    TENFOLD_HD static TENFOLD_FUSED constexpr P quotient_of([[maybe_unused]] const char* op,
                                                            const P& a, const P& b) {
        P one = simd::splat<P>(1);
        auto is_zero = b == simd::splat<P>(0);
#ifndef __CUDA_ARCH__
        if (simd::any_lane(is_zero)) fail<value_error>(op, ": integer division by zero");
#endif
        if constexpr (std::is_signed_v<simd::element_t<P>>) {
            auto negates = b == simd::splat<P>(-1);
            P result = simd::quotient(a, simd::select(simd::either(is_zero, negates), one, b));
            return simd::select(negates, simd::negate(result), result);
        } else {
            return simd::quotient(a, simd::select(is_zero, one, b));
        }
    }

    /// What division towards zero leaves.
    template <class P>
    TENFOLD_HD static TENFOLD_FUSED constexpr P rest_of([[maybe_unused]] const char* op, const P& a,
                                                        const P& b) {
        using std::fmod;
        if constexpr (is_whole<P>)
            return simd::subtract(a, simd::multiply(quotient_of(op, a, b), b));
        else return fmod(a, b);
    }

    /// Whether rounding down gives one less than rounding towards zero.
    template <class P>
    TENFOLD_HD static TENFOLD_FUSED constexpr auto rounds_up(const P& rest, const P& b) {
        P zero(0);
        return simd::either(simd::both(rest < zero, zero < b), simd::both(zero < rest, b < zero));
    }
};

struct fmod_fn : division_op {
    static constexpr const char* name = "fmod";
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& a, const P& b) const {
        return rest_of("fmod", a, b);
    }
};

struct remainder_fn : division_op {
    static constexpr const char* name = "remainder";
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& a, const P& b) const {
        P rest = rest_of("remainder", a, b);
        return simd::select(rounds_up(rest, b), simd::add(rest, b), rest);
    }
};

struct floor_divide_fn : division_op {
    static constexpr const char* name = "floor_divide";
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& a, const P& b) const {
        P zero(0), one(1);
        if constexpr (is_whole<P>) {
            P quotient = quotient_of("floor_divide", a, b);
            P rest = simd::subtract(a, simd::multiply(quotient, b));
            return simd::subtract(quotient, simd::select(rounds_up(rest, b), one, zero));
        } else {
            P rest = rest_of("floor_divide", a, b);
            P excess = simd::select(rounds_up(rest, b), one, zero);
            // As Python does: floor(a / b) is one too many where the quotient rounds up to an
            // integer.
            using std::copysign, std::floor;
            P quotient = (a - rest) / b - excess, whole = floor(quotient);
            whole = simd::select(quotient - whole > simd::splat<P>(0.5), whole + one, whole);
            return simd::select(b == zero, a / b,
                                simd::select(quotient == zero, copysign(zero, a / b), whole));
        }
    }
};

template <class Op, operand_like A, operand_like B>
TENFOLD_INLINE constexpr auto division(Op op, A&& a, B&& b) {
    constexpr kind of = kind_of<promoted_t<A, B>>;
    static_assert(
        is_true < of == kind::integer || of == kind::floating >,
        "tenfold: remainder, fmod and floor_divide need integer or floating-point operands");
    return elementwise(op, std::forward<A>(a), std::forward<B>(b));
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// @family division
/// It takes integers and real floats.
/// @like fitting
/// @throws value_error at evaluation, if an integer is divided by zero.

/// C's `%`: the result has the sign of the dividend.
/// @like division
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto fmod(A&& a, B&& b) {
    return detail::division(detail::fmod_fn{}, std::forward<A>(a), std::forward<B>(b));
}

/// Python's `%`: the result has the sign of the divisor.
/// @like division
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto remainder(A&& a, B&& b) {
    return detail::division(detail::remainder_fn{}, std::forward<A>(a), std::forward<B>(b));
}

/// Python's `//`: the quotient, rounded down.
/// @like division
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto floor_divide(A&& a, B&& b) {
    return detail::division(detail::floor_divide_fn{}, std::forward<A>(a), std::forward<B>(b));
}

} // namespace TENFOLD_ABI
} // namespace tenfold
