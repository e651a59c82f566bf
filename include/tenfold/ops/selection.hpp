// Elementwise ops whose result is one of their operands.
#pragma once

#include <tenfold/expr/map.hpp>

/// @page elementwise

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

struct choosing_op : on_reals<> {
    static constexpr bool rounds_scalars = true;
};

struct minimum_fn : choosing_op {
    static constexpr const char* name = "minimum";
    template <class A, class B>
    TENFOLD_HD TENFOLD_FUSED constexpr A operator()(const A& a, const B& b) const {
        return simd::minimum(a, b);
    }
};

struct maximum_fn : choosing_op {
    static constexpr const char* name = "maximum";
    template <class A, class B>
    TENFOLD_HD TENFOLD_FUSED constexpr A operator()(const A& a, const B& b) const {
        return simd::maximum(a, b);
    }
};

struct clamp_fn : choosing_op {
    static constexpr const char* name = "clamp";
    template <class X, class L, class H>
    TENFOLD_HD TENFOLD_FUSED constexpr X operator()(const X& x, const L& low, const H& high) const {
        return simd::minimum(simd::maximum(x, low), high);
    }
};

struct where_fn : on_complex_packs<> {
    static constexpr const char* name = "where";
    template <class M, class A, class B>
    TENFOLD_HD TENFOLD_FUSED constexpr auto operator()(const M& which, const A& yes,
                                                       const B& no) const {
        return simd::select(which, yes, no);
    }
};

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// The smaller of a and b. NaN propagates.
/// @like real fitting
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto minimum(A&& a, B&& b) {
    return detail::elementwise(detail::minimum_fn{}, std::forward<A>(a), std::forward<B>(b));
}

/// The larger of a and b. NaN propagates.
/// @like real fitting
template <class A, class B>
    requires detail::operands<A, B>
TENFOLD_INLINE constexpr auto maximum(A&& a, B&& b) {
    return detail::elementwise(detail::maximum_fn{}, std::forward<A>(a), std::forward<B>(b));
}

/// `minimum(maximum(x, low), high)`. `_` leaves a bound out.
/// @like real fitting
template <class X, class L, class H>
    requires detail::operands<X, L, H>
TENFOLD_INLINE constexpr auto clamp(X&& x, L&& low, H&& high) {
    return detail::elementwise(detail::clamp_fn{}, std::forward<X>(x), std::forward<L>(low),
                               std::forward<H>(high));
}

template <class X, class L>
    requires detail::operands<X, L>
TENFOLD_INLINE constexpr auto clamp(X&& x, L&& low, whole_t) {
    return tenfold::maximum(std::forward<X>(x), std::forward<L>(low));
}
template <class X, class H>
    requires detail::operands<X, H>
TENFOLD_INLINE constexpr auto clamp(X&& x, whole_t, H&& high) {
    return tenfold::minimum(std::forward<X>(x), std::forward<H>(high));
}

// Where std::clamp is visible too, it would be the better match for these.
/// @unlisted
template <expression X>
TENFOLD_INLINE constexpr auto clamp(const X& x, const X& low, const X& high) {
    return detail::elementwise(detail::clamp_fn{}, x, low, high);
}

/// `yes` where `condition` is not zero, else `no`. Both are evaluated everywhere.
/// @like fitting
template <class M, class A, class B>
    requires detail::operands<M, A, B>
TENFOLD_INLINE constexpr auto where(M&& condition, A&& yes, B&& no) {
    using common = detail::promoted_t<A, B>;
    detail::check_fits<common>("where", yes);
    detail::check_fits<common>("where", no);
    if constexpr (detail::float16<common>)
        return detail::result_for<common>(tenfold::where(
            std::forward<M>(condition), detail::hold_beside<common, true>(std::forward<A>(yes)),
            detail::hold_beside<common, true>(std::forward<B>(no))));
    else
        return detail::make_map(detail::where_fn{},
                                detail::hold_as<bool>(std::forward<M>(condition)),
                                detail::hold_as<common>(std::forward<A>(yes)),
                                detail::hold_as<common>(std::forward<B>(no)));
}

} // namespace TENFOLD_ABI
} // namespace tenfold
