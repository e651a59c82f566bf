// The reducers of means and variances.
#pragma once

#include <tenfold/ops/reducers.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// `total / count`. Packs that are about to be rounded to float spare the slow division.
template <class T, class S, class N>
TENFOLD_HD TENFOLD_FUSED constexpr S averaged(const S& total, N count) {
    if constexpr (std::same_as<T, float> && !simd::single<S>)
        return total * S(1 / static_cast<double>(count));
    else return total / simd::splat<S>(count);
}

/// The mean where a sum loses nothing, as of bytes, or where elements need not be comparable.
template <class T, class Result = T> struct plain_mean_reducer : sum_reducer<T, Result> {
    static constexpr bool ends_with_partial = false;

    template <class S>
    TENFOLD_HD TENFOLD_FUSED constexpr auto finish(const S& a, index_t count) const {
        return simd::convert<Result>(averaged<T>(a, count));
    }
};

/// The value that two parts have in common, or 0. That serves for none, as zeros add up exactly.
template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P in_common(const P& a, const P& b) {
    return simd::select(a == b, a, simd::splat<P>(0));
}

/// A sum, and the value that all its terms have in common.
template <class P> struct watched_sum {
    static constexpr bool has_fields = true;
    P sum, common;

    template <class F, class... Ts>
    static TENFOLD_FUSED constexpr auto fieldwise(F f, const Ts&... all) {
        return watched_sum<decltype(f(all.sum...))>{f(all.sum...), f(all.common...)};
    }
};

/// The same with a wider sum, and the number of terms.
template <class S, class P> struct watched_total {
    static constexpr bool has_fields = true;
    S sum;
    P common;
    index_t count;

    template <class F> static TENFOLD_FUSED constexpr auto fieldwise(F f, const watched_total& a) {
        return watched_total<decltype(f(a.sum)), decltype(f(a.common))>{f(a.sum), f(a.common),
                                                                        a.count};
    }
};

/// The mean of equal values is that value, though their sum is rounded. An ulp matters there: a
/// layer norm would scale it up to 1.
template <class T, class Result = T> struct mean_reducer : reducer_base<T, Result> {
    static constexpr index_t chain = sum_reducer<T>::chain;
    static constexpr bool needs_sample = true;

    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr watched_sum<P> start(const P& sample) const {
        return {simd::splat<P>(0), sample};
    }
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr watched_sum<P> add(const watched_sum<P>& a, const P& x,
                                                          index_t) const {
        return {simd::add(a.sum, x), in_common(a.common, x)};
    }
    template <class W> TENFOLD_HD TENFOLD_FUSED constexpr W combine(const W& a, const W& b) const {
        return {simd::add(a.sum, b.sum), in_common(a.common, b.common)};
    }
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr auto widen(const watched_sum<P>& a, coverage of) const {
        auto sum = simd::convert<accumulator_t<T>>(a.sum);
        return watched_total<decltype(sum), P>{sum, a.common, of.count};
    }
    template <class S> TENFOLD_HD TENFOLD_FUSED constexpr S merge(const S& a, const S& b) const {
        if (a.count == 0) return b;
        if (b.count == 0) return a;
        return {simd::add(a.sum, b.sum), in_common(a.common, b.common), a.count + b.count};
    }
    template <class S, class P>
    TENFOLD_HD TENFOLD_FUSED constexpr auto finish(const watched_total<S, P>& a,
                                                   index_t count) const {
        return simd::convert<Result>(simd::select(
            a.common == simd::splat<P>(0), simd::convert<T>(averaged<T>(a.sum, count)), a.common));
    }
};

/// `watched_sum` of the terms that are not NaN, which each lane counts.
template <class P> struct counted_sum {
    static constexpr bool has_fields = true;
    P sum, common, count;

    template <class F, class... Ts>
    static TENFOLD_FUSED constexpr auto fieldwise(F f, const Ts&... all) {
        return counted_sum<decltype(f(all.sum...))>{f(all.sum...), f(all.common...),
                                                    f(all.count...)};
    }
};

/// The mean of the elements that are not NaN.
template <class T> struct nanmean_reducer : reducer_base<T, T> {
    static constexpr index_t chain = sum_reducer<T>::chain;

    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr counted_sum<P> start(const P&) const {
        return {simd::splat<P>(0), simd::splat<P>(0), simd::splat<P>(0)};
    }
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr counted_sum<P> add(const counted_sum<P>& a, const P& x,
                                                          index_t) const {
        P zero = simd::splat<P>(0);
        auto counts = x == x; // NOLINT(misc-redundant-expression): complex packs have no is_nan
        return combine(a, counted_sum<P>{simd::select(counts, x, zero), x,
                                         simd::select(counts, simd::splat<P>(1), zero)});
    }
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr counted_sum<P> combine(const counted_sum<P>& a,
                                                              const counted_sum<P>& b) const {
        P zero = simd::splat<P>(0);
        P unless_first = simd::select(a.count == zero, b.common, in_common(a.common, b.common));
        return {simd::add(a.sum, b.sum), simd::select(b.count == zero, a.common, unless_first),
                simd::add(a.count, b.count)};
    }
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr auto widen(const counted_sum<P>& a, coverage) const {
        using wide = accumulator_t<T>;
        return counted_sum<simd::rebind_t<P, wide>>{simd::convert<wide>(a.sum),
                                                    simd::convert<wide>(a.common),
                                                    simd::convert<wide>(a.count)};
    }
    template <class S> TENFOLD_HD TENFOLD_FUSED constexpr S merge(const S& a, const S& b) const {
        return combine(a, b);
    }
    template <class S>
    TENFOLD_HD TENFOLD_FUSED constexpr auto finish(const counted_sum<S>& a, index_t) const {
        return simd::convert<T>(
            simd::select(a.common == simd::splat<S>(0), a.sum / a.count, a.common));
    }
};

/// Sums of the distances from a pivot, and of their squares.
template <class P> struct pivoted_sums {
    static constexpr bool has_fields = true;
    P pivot, sum, squares;

    template <class F, class... Ts>
    static TENFOLD_FUSED constexpr auto fieldwise(F f, const Ts&... all) {
        return pivoted_sums<decltype(f(all.sum...))>{f(all.pivot...), f(all.sum...),
                                                     f(all.squares...)};
    }
};

/// A mean, as a pivot and a small offset from it, and the sum of squared distances from that mean.
template <class P> struct moments {
    static constexpr bool has_fields = true;
    P pivot, offset, squares;
    index_t count;

    template <class F> static TENFOLD_FUSED constexpr auto fieldwise(F f, const moments& a) {
        return moments<decltype(f(a.pivot))>{f(a.pivot), f(a.offset), f(a.squares), a.count};
    }
};

/// The variance, or its root, in one pass. A chain measures from one of its own elements, so a
/// large mean cancels exactly; chains are then joined by the update of Chan, Golub and LeVeque.
template <class T, bool Root, class Result = T> struct variance_reducer : reducer_base<T, Result> {
    using working_type = accumulator_t<T>;
    static constexpr index_t chain = 64;
    static constexpr bool needs_sample = true, is_compute_bound = true;

    double correction;

    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr auto start(const P& sample) const {
        using wide = simd::rebind_t<P, working_type>;
        return pivoted_sums<wide>{simd::convert<working_type>(sample), simd::splat<wide>(0),
                                  simd::splat<wide>(0)};
    }
    template <class W, class P>
    TENFOLD_HD TENFOLD_FUSED constexpr pivoted_sums<W> add(const pivoted_sums<W>& a, const P& x,
                                                           index_t) const {
        W distance = simd::convert<simd::element_t<W>>(x) - a.pivot;
        return {a.pivot, a.sum + distance, simd::multiply_add(distance, distance, a.squares)};
    }
    template <class W>
    TENFOLD_HD TENFOLD_FUSED constexpr pivoted_sums<W> combine(const pivoted_sums<W>& a,
                                                               const pivoted_sums<W>& b) const {
        return {a.pivot, a.sum + b.sum, a.squares + b.squares};
    }
    template <class W>
    TENFOLD_HD TENFOLD_FUSED constexpr moments<W> widen(const pivoted_sums<W>& a,
                                                        coverage of) const {
        W offset = a.sum * simd::splat<W>(ratio(1, most(of.count, 1)));
        return {a.pivot, offset, a.squares - a.sum * offset, of.count};
    }
    template <class W>
    TENFOLD_HD TENFOLD_FUSED constexpr moments<W> merge(const moments<W>& a,
                                                        const moments<W>& b) const {
        if (a.count == 0) return b;
        if (b.count == 0) return a;
        W gap = (b.pivot - a.pivot) + (b.offset - a.offset);
        W shift = gap * simd::splat<W>(ratio(b.count, a.count + b.count));
        return {a.pivot, a.offset + shift,
                a.squares + b.squares + gap * shift * simd::splat<W>(a.count), a.count + b.count};
    }
    template <class W>
    TENFOLD_HD TENFOLD_FUSED constexpr auto finish(const moments<W>& a, index_t count) const {
        const double freedom = count == 0 ? 0 : most(static_cast<double>(count) - correction, 0);
        W variance = averaged<T>(a.squares, freedom);
        if constexpr (std::floating_point<T>)
            variance = simd::abs(variance); // rounding may leave it below 0
        if constexpr (Root) variance = simd::sqrt(variance);
        return simd::convert<Result>(variance);
    }

    constexpr auto parameters() const { return tuple<double>{{correction}}; }

  private:
    using real = std::conditional_t<std::floating_point<T>, working_type, double>;
    TENFOLD_HD static constexpr real ratio(index_t a, index_t b) {
        return static_cast<real>(a) / static_cast<real>(b);
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
