// + - * /, and their named forms.
#pragma once

#include <tenfold/expr/map.hpp>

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

struct divide_fn : floating_op {
    static constexpr const char* name = "divide";
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& a, const P& b) const {
        return a / b;
    }
};

/// Divides whole numbers of up to 64 bits by one number, as in `image / 255.f`, without the slow
/// divider. The quotient by the reciprocal, corrected once with fused multiply-adds, is the
/// correctly rounded one where nothing overflows or underflows (Markstein).
template <std::floating_point T> struct divide_whole_fn : elementwise_op {
    static constexpr const char* name = "divide";

    T divisor, reciprocal; ///< the reciprocal is 0 if the divisor is out of that range

    constexpr explicit divide_whole_fn(T by)
        : divisor(by),
          reciprocal(simd::abs(by) > T{0x1p-40} && simd::abs(by) < T{0x1p40} ? 1 / by : 0) {}

    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& a) const {
        if constexpr (simd::fuses<P>) {
            if (reciprocal != 0) [[likely]] {
                P estimate = a * reciprocal;
                return simd::multiply_add(simd::multiply_add(estimate, -divisor, a), reciprocal,
                                          estimate);
            }
        }
        return a / P(divisor);
    }

    friend constexpr bool operator==(const divide_whole_fn& a, const divide_whole_fn& b) {
        return a.divisor == b.divisor && a.reciprocal != 0;
    }
};

struct neg_fn : modular_op {
    static constexpr const char* name = "neg";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& a) const {
        return simd::negate(a);
    }
};

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto add(A&& a, B&& b) {
    return detail::elementwise(detail::add_fn{}, std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto subtract(A&& a, B&& b) {
    static_assert(!std::same_as<detail::promoted_t<A, B>, bool>,
                  "tenfold: bools cannot be subtracted; use ^");
    return detail::elementwise(detail::subtract_fn{}, std::forward<A>(a), std::forward<B>(b));
}

template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto multiply(A&& a, B&& b) {
    return detail::elementwise(detail::multiply_fn{}, std::forward<A>(a), std::forward<B>(b));
}

/// True division: integers give float.
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto divide(A&& a, B&& b) {
    using T = detail::floating_t<detail::promoted_t<A, B>>;
    if constexpr (!expression<B> && std::integral<detail::operand_value_t<A>> &&
                  std::floating_point<T>)
        return detail::make_map(detail::divide_whole_fn<T>(static_cast<T>(b)),
                                detail::hold_as<T>(std::forward<A>(a)));
    else return detail::elementwise(detail::divide_fn{}, std::forward<A>(a), std::forward<B>(b));
}

template <expression X> TENFOLD_INLINE constexpr auto neg(X&& x) {
    static_assert(!std::same_as<detail::value_t<X>, bool>,
                  "tenfold: bools cannot be negated; use !");
    return detail::elementwise(detail::neg_fn{}, std::forward<X>(x));
}

} // namespace TENFOLD_ABI
} // namespace tenfold
