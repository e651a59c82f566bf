// NaN, infinity and closeness: the tests for them, and nan_to_num.
#pragma once

#include <tenfold/expr/same.hpp>
#include <tenfold/ops/math.hpp>

#include <optional>

/// @page elementwise

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

struct isnan_fn : comparison_op {
    static constexpr const char* name = "isnan";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr auto operator()(const P& x) const {
        return simd::is_nan(x);
    }
};

struct isinf_fn : comparison_op {
    static constexpr const char* name = "isinf";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr auto operator()(const P& x) const {
        using T = simd::element_t<P>;
        if constexpr (is_complex<T>) return (*this)(x.real()) || (*this)(x.imag());
        else if constexpr (std::floating_point<T> && simd::has_infinities)
            return simd::abs(x) == P(simd::highest<T>);
        else return simd::is_nan(x); // never
    }
};

struct isfinite_fn : comparison_op {
    static constexpr const char* name = "isfinite";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr auto operator()(const P& x) const {
        return !simd::either(simd::is_nan(x), isinf_fn{}(x));
    }
};

template <class Real> struct nan_to_num_fn : on_complex_packs<> {
    static constexpr const char* name = "nan_to_num";
    array<Real, 3> instead; ///< of NaN, infinity and its negative

    TENFOLD_CALLS_EITHER_SIDE
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        if constexpr (simd::complex_lanes<P>) {
            return P((*this)(x.real()), (*this)(x.imag()));
        } else {
            P bound = simd::select(x < P(0), P(instead[2]), P(instead[1]));
            return simd::select(simd::is_nan(x), P(instead[0]),
                                simd::select(isinf_fn{}(x), bound, x));
        }
    }
    friend bool operator==(const nan_to_num_fn& a, const nan_to_num_fn& b) {
        return interchangeable(a.instead, b.instead);
    }
};

struct isclose_fn : elementwise_op {
    static constexpr const char* name = "isclose";
    template <class Promoted>
    using operand_type = std::conditional_t<std::integral<Promoted>, double, Promoted>;

    double relative, absolute;

    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr auto operator()(const P& a, const P& b) const {
        auto gap = simd::abs(a - b);
        using size = decltype(gap);
        size allowed =
            simd::splat<size>(absolute) + simd::multiply(simd::splat<size>(relative), simd::abs(b));
        return simd::either(a == b, simd::both(gap <= allowed, isfinite_fn{}(gap)));
    }

    friend constexpr bool operator==(const isclose_fn& a, const isclose_fn& b) {
        return a.relative == b.relative && a.absolute == b.absolute;
    }
};

/// The same where an operand is a 64-bit integer, which a double does not hold. Halves of it do.
struct wide_isclose_fn : isclose_fn {
    template <class A, class B>
    TENFOLD_HD TENFOLD_FUSED constexpr auto operator()(const A& a, const B& b) const {
        auto gap = simd::abs((high_half(a) - high_half(b)) + (low_half(a) - low_half(b)));
        using size = decltype(gap);
        size allowed =
            size(absolute) + simd::multiply(size(relative), simd::abs(simd::convert<double>(b)));
        return simd::either(gap == size(0), gap <= allowed);
    }

  private:
    template <class P> TENFOLD_HD static TENFOLD_FUSED constexpr auto low_half(const P& x) {
        return simd::convert<double>(P(x & P(UINT32_MAX)));
    }
    template <class P> TENFOLD_HD static TENFOLD_FUSED constexpr auto high_half(const P& x) {
        return simd::convert<double>(P(x & ~P(UINT32_MAX)));
    }
};

template <class T>
using wide_integer_t = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// True where x is NaN.
template <expression X> TENFOLD_INLINE constexpr auto isnan(X&& x) {
    return detail::elementwise(detail::isnan_fn{}, std::forward<X>(x));
}

/// True where x is an infinity.
template <expression X> TENFOLD_INLINE constexpr auto isinf(X&& x) {
    return detail::elementwise(detail::isinf_fn{}, std::forward<X>(x));
}

/// True where x is neither NaN nor an infinity.
template <expression X> TENFOLD_INLINE constexpr auto isfinite(X&& x) {
    return detail::elementwise(detail::isfinite_fn{}, std::forward<X>(x));
}

/// Replaces NaN and the infinities, by default with 0 and the extreme finite values.
template <expression X>
constexpr auto nan_to_num(X&& x, [[maybe_unused]] double nan = 0,
                          [[maybe_unused]] std::optional<double> posinf = {},
                          [[maybe_unused]] std::optional<double> neginf = {}) {
    using T = detail::value_t<X>;
    if constexpr (detail::float16<T>) { // it rounds first, which may overflow
        constexpr double largest = std::numeric_limits<T>::max();
        return detail::result_for<T>(
            tenfold::nan_to_num(detail::widened(detail::hold_rounded<T>(std::forward<X>(x))), nan,
                                posinf.value_or(largest), neginf.value_or(-largest)));
    } else if constexpr (std::floating_point<T> || detail::is_complex<T>) {
        using real = decltype(std::real(T{}));
        constexpr real largest = std::numeric_limits<real>::max();
        const detail::nan_to_num_fn<real> op{{},
                                             {static_cast<real>(nan),
                                              posinf ? static_cast<real>(*posinf) : largest,
                                              neginf ? static_cast<real>(*neginf) : -largest}};
        return detail::elementwise(op, std::forward<X>(x));
    } else {
        return detail::hold(std::forward<X>(x));
    }
}

/// True where `abs(a - b) <= atol + rtol * abs(b)`. NaN is close to nothing, and an infinity only
/// to itself.
/// @like broadcast
/// @throws value_error if rtol or atol is negative or NaN.
template <class A, class B>
    requires detail::operands<A, B>
constexpr auto isclose(A&& a, B&& b, double rtol = 1e-5, double atol = 1e-8) {
    if (rtol < 0 || atol < 0 || detail::simd::is_nan(rtol + atol))
        detail::fail<value_error>("isclose: rtol or atol is negative or NaN");
    using left = detail::operand_value_t<A>;
    using right = detail::operand_value_t<B>;
    const detail::isclose_fn op{{}, rtol, atol};
    if constexpr (std::integral<left> && std::integral<right> &&
                  (sizeof(left) == 8 || sizeof(right) == 8))
        return detail::make_map(detail::wide_isclose_fn{op},
                                detail::hold_as<detail::wide_integer_t<left>>(std::forward<A>(a)),
                                detail::hold_as<detail::wide_integer_t<right>>(std::forward<B>(b)));
    else return detail::elementwise(op, std::forward<A>(a), std::forward<B>(b));
}

} // namespace TENFOLD_ABI
} // namespace tenfold
