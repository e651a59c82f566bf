// The error and gamma functions.
#pragma once

#include <tenfold/expr/map.hpp>

/// @page elementwise

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

struct erf_fn : on_reals<floating_op> {
    static constexpr const char* name = "erf";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        using std::erf;
        return erf(x);
    }
};

struct erfc_fn : on_reals<floating_op> {
    static constexpr const char* name = "erfc";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        using std::erfc;
        return erfc(x);
    }
};

struct lgamma_fn : on_reals<floating_op> {
    static constexpr const char* name = "lgamma";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        return simd::lgamma(x);
    }
};

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// The error function.
/// @like floating real
template <expression X> TENFOLD_INLINE constexpr auto erf(X&& x) {
    return detail::elementwise(detail::erf_fn{}, std::forward<X>(x));
}

/// `1 - erf(x)`, accurate for large x.
/// @like floating real
template <expression X> TENFOLD_INLINE constexpr auto erfc(X&& x) {
    return detail::elementwise(detail::erfc_fn{}, std::forward<X>(x));
}

/// The logarithm of the magnitude of the gamma function.
/// @like floating real
template <expression X> TENFOLD_INLINE constexpr auto lgamma(X&& x) {
    return detail::elementwise(detail::lgamma_fn{}, std::forward<X>(x));
}

} // namespace TENFOLD_ABI
} // namespace tenfold
