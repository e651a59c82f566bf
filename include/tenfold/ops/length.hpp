// The reducer of the Euclidean norm. Its result is right wherever it can be represented, though the
// squares may not be.
#pragma once

#include <tenfold/ops/reducers.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// Sums of squares, of which the first and the last are scaled into range.
template <class P> struct ranged_squares {
    static constexpr bool has_fields = true;
    P tiny, ordinary, huge;

    template <class F, class... Ts>
    static TENFOLD_FUSED constexpr auto fieldwise(F f, const Ts&... all) {
        return ranged_squares<decltype(f(all.tiny...))>{f(all.tiny...), f(all.ordinary...),
                                                        f(all.huge...)};
    }
};

template <std::floating_point T> constexpr T two_to_the(int exponent) {
    if (exponent == 0) return 1;
    const T root = two_to_the<T>(exponent / 2);
    return root * root * (exponent % 2 == 0 ? 1 : 2);
}

/// Blue's three sums.
template <std::floating_point T> struct length_reducer : reducer_base<T, T> {
    static constexpr index_t chain = 64;
    /// Sizes from 1 / bound to bound are ordinary. The others are scaled by `up` or `down`.
    static constexpr T bound = two_to_the<T>(std::numeric_limits<T>::max_exponent * 14 / 32),
                       up = two_to_the<T>(std::numeric_limits<T>::max_exponent * 19 / 32),
                       down = 1 / up;

    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr ranged_squares<P> start(const P&) const {
        return {P(0), P(0), P(0)};
    }
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr ranged_squares<P> add(const ranged_squares<P>& a, const P& x,
                                                             index_t) const {
        P size = simd::abs(x), zero(0);
        auto is_huge = size > P(T{bound});
        auto is_tiny = simd::both(size<P(1 / bound), size> zero);
        auto is_extreme = simd::either(is_huge, is_tiny);
        if (!simd::any_lane(is_extreme)) [[likely]]
            return {a.tiny, plus_square(a.ordinary, x), a.huge};
        return {plus_square(a.tiny, simd::select(is_tiny, x, zero) * P(T{up})),
                plus_square(a.ordinary, simd::select(is_extreme, zero, x)),
                plus_square(a.huge, simd::select(is_huge, x, zero) * P(T{down}))};
    }
    template <class S> TENFOLD_HD TENFOLD_FUSED constexpr S combine(const S& a, const S& b) const {
        return {a.tiny + b.tiny, a.ordinary + b.ordinary, a.huge + b.huge};
    }
    template <class S> TENFOLD_HD TENFOLD_FUSED constexpr S widen(const S& a, coverage) const {
        return a;
    }
    template <class S> TENFOLD_HD TENFOLD_FUSED constexpr S merge(const S& a, const S& b) const {
        return combine(a, b);
    }
    /// The highest sum that is not 0 sets the scale, and takes in the one below it.
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr P finish(const ranged_squares<P>& a, index_t) const {
        P zero(0), sum = a.ordinary, scale(1), lower = P(T{down});
        if (simd::any_lane(a.tiny + a.huge != zero)) [[unlikely]] {
            auto has_huge = a.huge != zero, is_all_tiny = a.ordinary == zero;
            sum = simd::select(
                has_huge, a.huge + simd::multiply(simd::multiply(a.ordinary, lower), lower),
                simd::select(is_all_tiny, a.tiny,
                             a.ordinary + simd::multiply(simd::multiply(a.tiny, lower), lower)));
            scale = simd::select(has_huge, P(T{up}), simd::select(is_all_tiny, lower, scale));
        }
        return simd::sqrt(sum) * scale;
    }

  private:
    template <class P>
    TENFOLD_HD static TENFOLD_FUSED constexpr P plus_square(const P& a, const P& x) {
        return simd::multiply_add(x, x, a);
    }
};

/// A double holds the square of any float.
template <> struct length_reducer<float> : sum_reducer<double, float> {
    using input_type = float;
    static constexpr index_t chain = 1 << 16;

    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr auto start(const P&) const {
        return simd::splat<simd::rebind_t<P, double>>(0);
    }
    template <class W, class P>
    TENFOLD_HD TENFOLD_FUSED constexpr W add(const W& a, const P& x, index_t) const {
        W wide = simd::convert<double>(x);
        return simd::multiply_add(wide, wide, a);
    }
    template <class W> TENFOLD_HD TENFOLD_FUSED constexpr auto finish(const W& a, index_t) const {
        return simd::convert<float>(simd::sqrt(a));
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
