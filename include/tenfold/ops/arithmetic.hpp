// + - * / %, and their named forms.
#pragma once

#include <tenfold/expr/map.hpp>

#include <cmath>

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// An op whose integer results wrap.
struct modular_op : elementwise_op {
    static constexpr bool modular = true;
};

/// An op that computes in floating point: integers give float.
struct floating_op : elementwise_op {
    static constexpr bool costly = true;
    template <class Promoted> using operand_type = floating_t<Promoted>;
};

struct add_fn : modular_op {
    static constexpr const char* name = "add";
    template <class A, class B>
    TENFOLD_HD TENFOLD_INLINE constexpr A operator()(const A& a, const B& b) const {
        return simd::add(a, b);
    }
};

struct subtract_fn : modular_op {
    static constexpr const char* name = "subtract";
    template <class P>
    TENFOLD_HD TENFOLD_INLINE constexpr P operator()(const P& a, const P& b) const {
        return simd::subtract(a, b);
    }
};

struct multiply_fn : modular_op {
    static constexpr const char* name = "multiply";
    template <class A, class B>
    TENFOLD_HD TENFOLD_INLINE constexpr A operator()(const A& a, const B& b) const {
        return simd::multiply(a, b);
    }
};

struct divide_fn : floating_op {
    static constexpr const char* name = "divide";
    template <class P>
    TENFOLD_HD TENFOLD_INLINE constexpr P operator()(const P& a, const P& b) const {
        return a / b;
    }
};

struct neg_fn : modular_op {
    static constexpr const char* name = "neg";
    template <class P> TENFOLD_HD TENFOLD_INLINE constexpr P operator()(const P& a) const {
        return simd::negate(a);
    }
};

struct remainder_fn : elementwise_op {
    static constexpr const char* name = "remainder";
    static constexpr bool costly = true;
    template <class... Ts> static constexpr bool takes_packs = false;
    /// A kernel cannot throw, so a back end that runs one asks first.
    template <class T> TENFOLD_HD static constexpr bool is_undefined(T, T b) {
        return std::integral<T> && b == 0;
    }

    template <class T> TENFOLD_HD constexpr T operator()(T a, T b) const {
        T rest{};
        if constexpr (std::integral<T>) {
#ifdef __CUDA_ARCH__
            if (b == 0) return 0;
#else
            if (b == 0) fail<value_error>("remainder: integer division by zero");
#endif
            if (std::is_unsigned_v<T> || b != static_cast<T>(-1)) rest = static_cast<T>(a % b);
        } else {
            rest = std::fmod(a, b);
        }
        if constexpr (std::is_unsigned_v<T>) return rest;
        else return rest != 0 && (rest < 0) != (b < 0) ? static_cast<T>(rest + b) : rest;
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
    return detail::elementwise(detail::divide_fn{}, std::forward<A>(a), std::forward<B>(b));
}

/// Python's %: the result has the sign of the divisor.
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto remainder(A&& a, B&& b) {
    using common = detail::promoted_t<A, B>;
    static_assert(detail::integer<common> || std::floating_point<common>,
                  "tenfold: remainder needs integer or floating-point operands");
    return detail::elementwise(detail::remainder_fn{}, std::forward<A>(a), std::forward<B>(b));
}

template <expression X> TENFOLD_INLINE constexpr auto neg(X&& x) {
    static_assert(!std::same_as<detail::value_t<X>, bool>,
                  "tenfold: bools cannot be negated; use !");
    return detail::elementwise(detail::neg_fn{}, std::forward<X>(x));
}

} // namespace TENFOLD_ABI
} // namespace tenfold
