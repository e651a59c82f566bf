// Division with a whole quotient, and what it leaves.
#pragma once

#include <tenfold/expr/map.hpp>

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// No instruction divides integer lanes, and a spare lane must not raise an error.
struct division_op : elementwise_op {
    static constexpr bool costly = true;
    template <class... Ts> static constexpr bool takes_packs = (std::floating_point<Ts> && ...);

    /// A kernel cannot throw, so a back end that runs one asks first.
    template <class T> TENFOLD_HD static constexpr bool is_undefined(T, T b) {
        return std::integral<T> && b == 0;
    }

  protected:
    /// What division towards zero leaves.
    template <class P>
    TENFOLD_HD static TENFOLD_FUSED constexpr P rest_of([[maybe_unused]] const char* op, const P& a,
                                                        const P& b) {
        if constexpr (std::integral<P>) {
#ifndef __CUDA_ARCH__
            if (b == 0) fail<value_error>(op, ": integer division by zero");
#endif
            return b == 0 || would_trap(b) ? P{0} : static_cast<P>(a % b);
        } else {
            using std::fmod;
            return fmod(a, b);
        }
    }

    /// The lowest integer over -1 overflows.
    template <std::integral T> TENFOLD_HD static constexpr bool would_trap(T b) {
        return std::is_signed_v<T> && b == static_cast<T>(-1);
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
        P rest = rest_of("floor_divide", a, b), zero(0), one(1);
        P excess = simd::select(rounds_up(rest, b), one, zero);
        if constexpr (std::integral<P>) {
            return b == 0 || would_trap(b) ? simd::negate(a) : static_cast<P>(a / b - excess);
        } else {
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
    static_assert(
        is_true < integer<promoted_t<A, B>> || std::floating_point < promoted_t < A, B >>>,
        "tenfold: remainder, fmod and floor_divide need integer or floating-point operands");
    return elementwise(op, std::forward<A>(a), std::forward<B>(b));
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// C's %: the result has the sign of the dividend.
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto fmod(A&& a, B&& b) {
    return detail::division(detail::fmod_fn{}, std::forward<A>(a), std::forward<B>(b));
}

/// Python's %: the result has the sign of the divisor.
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto remainder(A&& a, B&& b) {
    return detail::division(detail::remainder_fn{}, std::forward<A>(a), std::forward<B>(b));
}

/// Python's //: the quotient, rounded down.
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto floor_divide(A&& a, B&& b) {
    return detail::division(detail::floor_divide_fn{}, std::forward<A>(a), std::forward<B>(b));
}

} // namespace TENFOLD_ABI
} // namespace tenfold
