// Elementwise functions of one operand.
#pragma once

#include <tenfold/ops/arithmetic.hpp>

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

struct abs_fn : elementwise_op {
    static constexpr const char* name = "abs";
    template <class P> TENFOLD_HD TENFOLD_INLINE constexpr auto operator()(const P& x) const {
        return simd::abs(x);
    }
};

struct square_fn : elementwise_op {
    static constexpr const char* name = "square";
    template <class Promoted>
    using operand_type = std::conditional_t<std::same_as<Promoted, bool>, std::int64_t, Promoted>;
    template <class P> TENFOLD_HD TENFOLD_INLINE constexpr P operator()(const P& x) const {
        return simd::multiply(x, x);
    }
};

struct sqrt_fn : floating_op {
    static constexpr const char* name = "sqrt";
    template <class P> TENFOLD_HD TENFOLD_INLINE constexpr P operator()(const P& x) const {
        return simd::sqrt(x);
    }
};

struct exp_fn : floating_op {
    static constexpr const char* name = "exp";
    template <class P> TENFOLD_HD TENFOLD_INLINE constexpr P operator()(const P& x) const {
        return simd::exp(x);
    }
};

struct log_fn : floating_op {
    static constexpr const char* name = "log";
    template <class P> TENFOLD_HD TENFOLD_INLINE constexpr P operator()(const P& x) const {
        return simd::log(x);
    }
};

struct tanh_fn : floating_op {
    static constexpr const char* name = "tanh";
    template <class P> TENFOLD_HD TENFOLD_INLINE constexpr P operator()(const P& x) const {
        return simd::tanh(x);
    }
};

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// Converts each element. A float outside an integer type's range saturates, and NaN gives 0.
template <class T, expression X> TENFOLD_INLINE constexpr auto cast(X&& x) {
    return detail::hold_as<T>(std::forward<X>(x));
}

template <expression X> TENFOLD_INLINE constexpr auto abs(X&& x) {
    return detail::elementwise(detail::abs_fn{}, std::forward<X>(x));
}

template <expression X> TENFOLD_INLINE constexpr auto square(X&& x) {
    return detail::elementwise(detail::square_fn{}, std::forward<X>(x));
}

template <expression X> TENFOLD_INLINE constexpr auto sqrt(X&& x) {
    return detail::elementwise(detail::sqrt_fn{}, std::forward<X>(x));
}

template <expression X> TENFOLD_INLINE constexpr auto exp(X&& x) {
    return detail::elementwise(detail::exp_fn{}, std::forward<X>(x));
}

template <expression X> TENFOLD_INLINE constexpr auto log(X&& x) {
    return detail::elementwise(detail::log_fn{}, std::forward<X>(x));
}

template <expression X> TENFOLD_INLINE constexpr auto tanh(X&& x) {
    return detail::elementwise(detail::tanh_fn{}, std::forward<X>(x));
}

} // namespace TENFOLD_ABI
} // namespace tenfold
