// The reducers. expr/reduce.hpp says what each member function is for.
#pragma once

#include <tenfold/expr/map.hpp>
#include <tenfold/expr/reduce.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// An associative and commutative op with its identity.
template <class T, class Op, class Result = T> struct fold_reducer : reducer_base<T, Result> {
    static constexpr bool takes_packs = runs_on_packs<Op, T, T>;
    static constexpr bool ends_with_partial = std::same_as<T, Result>;
    static constexpr bool may_stop = std::same_as<Result, bool> && std::same_as<T, std::uint8_t>;

    T identity;
    Op op;

    /// For `any` and `all`, on bools that are held as bytes.
    TENFOLD_FUSED bool is_decided(const T& state) const
        requires may_stop
    {
        return state != identity;
    }

    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P start(const P&) const {
        return P(identity);
    }
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr P add(const P& a, const P& x, index_t) const {
        return op(a, x);
    }
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P combine(const P& a, const P& b) const {
        return op(a, b);
    }
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P widen(const P& a, coverage) const {
        return a;
    }
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P merge(const P& a, const P& b) const {
        return op(a, b);
    }
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr auto finish(const P& a, index_t) const {
        return simd::convert<Result>(a);
    }

    constexpr auto parameters() const { return tuple<const T&, const Op&>{{identity}, {op}}; }
};

/// The type in which long sums of T stay accurate.
template <class T>
using accumulator_t = std::conditional_t<
    std::same_as<T, float>, double,
    std::conditional_t<std::same_as<T, std::complex<float>>, std::complex<double>, T>>;

/// `total / count`. Packs that are about to be rounded to float spare the slow division.
template <class T, class S, class N>
TENFOLD_HD TENFOLD_FUSED constexpr S averaged(const S& total, N count) {
    if constexpr (std::same_as<T, float> && !simd::single<S>)
        return total * S(1 / static_cast<double>(count));
    else return total / simd::splat<S>(count);
}

/// The sum, or the mean. Floats are added in short chains, and the chains in double.
template <class T, bool Mean = false, class Result = T>
struct sum_reducer : reducer_base<T, Result> {
    static constexpr index_t chain = std::integral<T> ? 1 << 16 : 16;
    static constexpr bool ends_with_partial = !Mean && std::same_as<T, Result>;

    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P start(const P&) const {
        return simd::splat<P>(0);
    }
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr P add(const P& a, const P& x, index_t) const {
        return simd::add(a, x);
    }
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr P combine(const P& a, const P& b) const {
        return simd::add(a, b);
    }
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr auto widen(const P& a, coverage) const {
        return simd::convert<accumulator_t<T>>(a);
    }
    template <class S> TENFOLD_HD TENFOLD_FUSED constexpr S merge(const S& a, const S& b) const {
        return simd::add(a, b);
    }
    template <class S>
    TENFOLD_HD TENFOLD_FUSED constexpr auto finish(const S& a,
                                                   [[maybe_unused]] index_t count) const {
        if constexpr (Mean) return simd::convert<Result>(averaged<T>(a, count));
        else return simd::convert<Result>(a);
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
    static constexpr bool needs_sample = true;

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
        if (a.count == 0 || b.count == 0) return a.count == 0 ? b : a;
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

template <class V, class I> struct ranked {
    static constexpr bool has_fields = true;
    V value;
    I at;

    template <class F, class... Ts>
    static TENFOLD_FUSED constexpr auto fieldwise(F f, const Ts&... all) {
        return ranked<decltype(f(all.value...)), decltype(f(all.at...))>{f(all.value...),
                                                                         f(all.at...)};
    }
};

/// The index of the largest or smallest element. NaN beats every number, and the first of a tie
/// wins.
template <class T, bool Largest> struct arg_reducer : reducer_base<T, index_t> {
    /// Positions within a chain are as wide as the values, so that one mask selects both.
    using working_type = signed_of_size<most(sizeof(T), 4)>;
    static constexpr bool indexed = true;
    /// A type that does not know its limits starts from an element instead.
    static constexpr bool needs_sample = !std::is_arithmetic_v<T>;

    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr auto start([[maybe_unused]] const P& sample) const {
        using positions = typename decltype(positions_for<P>())::type;
        if constexpr (needs_sample) return ranked<P, positions>{sample, positions(0)};
        else
            return ranked<P, positions>{P(Largest ? simd::lowest<T> : simd::highest<T>),
                                        positions(0)};
    }
    template <class P, class I>
    TENFOLD_HD TENFOLD_FUSED constexpr ranked<P, I> add(const ranked<P, I>& a, const P& x,
                                                        index_t k) const {
        if constexpr (requires { simd::is_unbeaten(x, x); }) {
            P best = Largest ? simd::maximum(a.value, x) : simd::minimum(a.value, x);
            return {best, simd::select(simd::is_unbeaten(a.value, best), a.at, simd::splat<I>(k))};
        } else {
            return pick(withstands(a.value, x), a, ranked<P, I>{x, simd::splat<I>(k)});
        }
    }
    template <class R> TENFOLD_HD TENFOLD_FUSED constexpr R combine(const R& a, const R& b) const {
        auto a_stands = withstands(a.value, b.value), b_falls = !withstands(b.value, a.value);
        return pick(a_stands & (b_falls | (a.at <= b.at)), a, b);
    }
    template <class P, class I>
    TENFOLD_HD TENFOLD_FUSED constexpr auto widen(const ranked<P, I>& a, coverage of) const {
        auto at = simd::convert<index_t>(a.at);
        using indices = decltype(at);
        if (of.step != 1) at = simd::multiply(at, indices(of.step));
        return ranked<P, indices>{a.value, at + indices(of.count == 0 ? nowhere : of.first)};
    }
    template <class R> TENFOLD_HD TENFOLD_FUSED constexpr R merge(const R& a, const R& b) const {
        if constexpr (needs_sample)
            if (a.at == nowhere || b.at == nowhere) return a.at == nowhere ? b : a;
        return combine(a, b);
    }
    template <class R> TENFOLD_HD TENFOLD_FUSED constexpr auto finish(const R& a, index_t) const {
        return a.at;
    }

  private:
    static constexpr index_t nowhere = INT64_MAX;

    template <class P> TENFOLD_HD static constexpr auto positions_for() {
        if constexpr (simd::single<P>) return std::type_identity<working_type>{};
        else return std::type_identity<simd::rebind_t<P, working_type>>{};
    }
    /// Whether `held` is at least as good as `other`.
    template <class P>
    TENFOLD_HD static TENFOLD_FUSED constexpr auto withstands(const P& held, const P& other) {
        if constexpr (std::floating_point<T>) {
            auto no_worse = Largest ? other <= held : held <= other, settled = simd::is_nan(held);
            return decltype(settled)(no_worse | settled);
        } else {
            return !(Largest ? held < other : other < held);
        }
    }
    template <class M, class R>
    TENFOLD_HD static TENFOLD_FUSED constexpr R pick(const M& which, const R& yes, const R& no) {
        return {simd::select(which, yes.value, no.value), simd::select(which, yes.at, no.at)};
    }
};

/// The largest or smallest element of a type that has no identity for that.
template <class T, bool Largest> struct unbounded_extremum_reducer : arg_reducer<T, Largest> {
    using result_type = T;

    template <class R> TENFOLD_HD constexpr T finish(const R& a, index_t) const { return a.value; }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
