// Powers and roots.
#pragma once

#include <tenfold/expr/map.hpp>
#include <tenfold/ops/complex_functions.hpp>

/// @page elementwise

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

struct square_fn : on_complex_packs<> {
    static constexpr const char* name = "square";
    template <class Promoted>
    using operand_type = std::conditional_t<std::same_as<Promoted, bool>, std::int64_t, Promoted>;
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        return simd::multiply(x, x);
    }
};

struct sqrt_fn : floating_instruction {
    static constexpr const char* name = "sqrt";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        if constexpr (is_complex<P>)
            if (stable::takes(x)) return stable::root<P>(x.real(), x.imag());
        return simd::sqrt(x);
    }
};

struct cbrt_fn : on_reals<floating_op> {
    static constexpr const char* name = "cbrt";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        using std::cbrt;
        return cbrt(x);
    }
};

struct reciprocal_fn : floating_instruction {
    static constexpr const char* name = "reciprocal";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        return simd::splat<P>(1) / x;
    }
};

struct rsqrt_fn : floating_instruction {
    static constexpr const char* name = "rsqrt";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        return simd::splat<P>(1) / simd::sqrt(x);
    }
};

struct hypot_fn : on_reals<floating_op> {
    static constexpr const char* name = "hypot";
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& a, const P& b) const {
        using std::hypot;
#ifdef __CUDA_ARCH__ // whose error of an ulp would take the largest double to infinity
        if constexpr (std::same_as<P, double>)
            if (fabs(a) < fabs(b) * 0x1p-27 || fabs(b) < fabs(a) * 0x1p-27)
                return fmax(fabs(a), fabs(b));
#endif
        return hypot(a, b);
    }
};

struct pow_fn : elementwise_op {
    static constexpr const char* name = "pow";
    static constexpr bool costly = true;
    template <class Promoted>
    using operand_type = std::conditional_t<std::same_as<Promoted, bool>, std::int64_t, Promoted>;

    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& base, const P& exponent) const {
        using std::pow;
        if constexpr (std::integral<simd::element_t<P>>) return by_squaring(base, exponent);
        else if constexpr (is_complex<P>) return exponent == P{} ? P{1} : pow(base, exponent);
        else return pow(base, exponent);
    }

  private:
    /// A negative exponent gives the truncated reciprocal: 0, unless the base is 1 or -1.
    template <class P> TENFOLD_HD static constexpr P by_squaring(P base, P exponent) {
        P zero(0), one(1), result = one;
        if constexpr (std::is_signed_v<simd::element_t<P>>) {
            result = simd::select(simd::both(exponent < zero, simd::abs(base) != one), zero, one);
            exponent = simd::select(exponent < zero, P(exponent & one), exponent);
        }
        for (; simd::any_lane(exponent != zero); exponent = simd::shift_right(exponent, one)) {
            result = simd::select(P(exponent & one) != zero, simd::multiply(result, base), result);
            base = simd::multiply(base, base);
        }
        return result;
    }
};

/// With one exponent for all elements, the common ones are a predicted branch and an instruction.
template <class T> struct scalar_pow_fn : on_complex_packs<> {
    static constexpr const char* name = "pow";
    static constexpr bool costly = true;

    enum class form { square, cube, root, inverse_root, inverse, inverse_square, same, general };

    T exponent;
    form shortcut = exponent == T(2)   ? form::square
                    : exponent == T(3) ? form::cube
                    : exponent == T(1) ? form::same
                                       : fractional_form();

    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        if (shortcut == form::square) [[likely]]
            return simd::multiply(x, x);
        if (shortcut == form::cube) return simd::multiply(simd::multiply(x, x), x);
        if (shortcut == form::same) return x;
        if constexpr (is_complex<T> && !simd::single<P>) {
            P result;
            simd::redo_singly(result, x, x,
                              [this](const T& base, const T&) { return (*this)(base); });
            return result;
        } else {
            return rare_power(x);
        }
    }

    friend constexpr bool operator==(const scalar_pow_fn& a, const scalar_pow_fn& b) {
        return a.exponent == b.exponent;
    }

  private:
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P rare_power(const P& x) const {
        if constexpr (!std::integral<T>) {
            if (shortcut == form::root) return sqrt_fn{}(x);
            if (shortcut == form::inverse_root) return rsqrt_fn{}(x);
            if (shortcut == form::inverse) return reciprocal_fn{}(x);
            if (shortcut == form::inverse_square) return reciprocal_fn{}(simd::multiply(x, x));
        }
        return pow_fn{}(P(x), P(exponent)); // a copy, so that x needs no place in memory above
    }

    constexpr form fractional_form() const {
        if constexpr (std::integral<T>) return form::general;
        else
            return exponent == T(0.5)    ? form::root
                   : exponent == T(-0.5) ? form::inverse_root
                   : exponent == T(-1)   ? form::inverse
                   : exponent == T(-2)   ? form::inverse_square
                                         : form::general;
    }
};

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// `x * x`. Bools give int64.
template <expression X> TENFOLD_INLINE constexpr auto square(X&& x) {
    return detail::elementwise(detail::square_fn{}, std::forward<X>(x));
}

/// The square root.
/// @like floating
template <expression X> TENFOLD_INLINE constexpr auto sqrt(X&& x) {
    return detail::elementwise(detail::sqrt_fn{}, std::forward<X>(x));
}

/// The real cube root.
/// @like floating real
template <expression X> TENFOLD_INLINE constexpr auto cbrt(X&& x) {
    return detail::elementwise(detail::cbrt_fn{}, std::forward<X>(x));
}

/// `1 / x`.
/// @like floating
template <expression X> TENFOLD_INLINE constexpr auto reciprocal(X&& x) {
    return detail::elementwise(detail::reciprocal_fn{}, std::forward<X>(x));
}

/// `1 / sqrt(x)`.
/// @like floating
template <expression X> TENFOLD_INLINE constexpr auto rsqrt(X&& x) {
    return detail::elementwise(detail::rsqrt_fn{}, std::forward<X>(x));
}

/// `sqrt(a * a + b * b)`, without overflow.
/// @like floating real broadcast
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto hypot(A&& a, B&& b) {
    return detail::elementwise(detail::hypot_fn{}, std::forward<A>(a), std::forward<B>(b));
}

/// The power. Integers give integers: with a negative exponent 0, unless the base is 1 or -1. As in
/// PyTorch, the C++ exponents 2, 3, 0.5, -0.5, -1 and -2 are computed with products, `sqrt` and a
/// division.
/// @like fitting
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto pow(A&& base, B&& exponent) {
    using T = detail::pow_fn::operand_type<detail::promoted_t<A, B>>;
    if constexpr (expression<B> || detail::kind_of<T> == detail::kind::custom) {
        return detail::elementwise(detail::pow_fn{}, std::forward<A>(base),
                                   std::forward<B>(exponent));
    } else if constexpr (detail::float16<T>) {
        return detail::result_for<T>(
            tenfold::pow(detail::hold_as<float>(std::forward<A>(base)), exponent));
    } else {
        detail::check_fits<T>("pow", exponent);
        return detail::make_map(detail::scalar_pow_fn<T>{{}, detail::simd::convert<T>(exponent)},
                                detail::hold_as<T>(std::forward<A>(base)));
    }
}

} // namespace TENFOLD_ABI
} // namespace tenfold
