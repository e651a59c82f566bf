// Hyperbolic functions.
#pragma once

#include <tenfold/expr/map.hpp>
#include <tenfold/ops/complex_functions.hpp>

/// @page elementwise

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

struct sinh_fn : floating_op {
    static constexpr const char* name = "sinh";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        using std::sinh;
        return sinh(x);
    }
};

struct cosh_fn : floating_op {
    static constexpr const char* name = "cosh";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        using std::cosh;
        return cosh(x);
    }
};

struct tanh_fn : floating_op {
    static constexpr const char* name = "tanh";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        if constexpr (is_complex<P>)
            if (stable::takes(x)) return stable::tanh(x);
        using std::tanh;
        return tanh(x);
    }
};

struct asinh_fn : floating_op {
    static constexpr const char* name = "asinh";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        if constexpr (is_complex<P>)
            if (stable::takes(x)) return stable::asinh(x);
        using std::asinh;
        return asinh(x);
    }
};

struct acosh_fn : floating_op {
    static constexpr const char* name = "acosh";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        if constexpr (is_complex<P>)
            if (stable::takes(x)) return stable::acosh(x);
        using std::acosh;
        return acosh(x);
    }
};

struct atanh_fn : floating_op {
    static constexpr const char* name = "atanh";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& x) const {
        if constexpr (is_complex<P>)
            if (stable::takes(x)) return stable::atanh(x);
        using std::atanh;
        return atanh(x);
    }
};

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// The hyperbolic sine.
/// @like floating
template <expression X> TENFOLD_INLINE constexpr auto sinh(X&& x) {
    return detail::elementwise(detail::sinh_fn{}, std::forward<X>(x));
}

/// The hyperbolic cosine.
/// @like floating
template <expression X> TENFOLD_INLINE constexpr auto cosh(X&& x) {
    return detail::elementwise(detail::cosh_fn{}, std::forward<X>(x));
}

/// The hyperbolic tangent.
/// @like floating
template <expression X> TENFOLD_INLINE constexpr auto tanh(X&& x) {
    return detail::elementwise(detail::tanh_fn{}, std::forward<X>(x));
}

/// The inverse hyperbolic sine.
/// @like floating
template <expression X> TENFOLD_INLINE constexpr auto asinh(X&& x) {
    return detail::elementwise(detail::asinh_fn{}, std::forward<X>(x));
}

/// The inverse hyperbolic cosine.
/// @like floating
template <expression X> TENFOLD_INLINE constexpr auto acosh(X&& x) {
    return detail::elementwise(detail::acosh_fn{}, std::forward<X>(x));
}

/// The inverse hyperbolic tangent.
/// @like floating
template <expression X> TENFOLD_INLINE constexpr auto atanh(X&& x) {
    return detail::elementwise(detail::atanh_fn{}, std::forward<X>(x));
}

} // namespace TENFOLD_ABI
} // namespace tenfold
