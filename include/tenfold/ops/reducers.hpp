// The reducers of folds, sums and extremes. expr/reduce.hpp says what each member function is for.
#pragma once

#include <tenfold/expr/map.hpp>
#include <tenfold/expr/reduce.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// An associative and commutative op with its identity.
template <class T, class Op, class Result = T> struct fold_reducer : reducer_base<T, Result> {
    static constexpr bool takes_packs = runs_on_packs<Op, T, T>;
    static constexpr bool ends_with_partial = std::same_as<T, Result>;
    static constexpr bool may_stop = std::same_as<Result, bool> && std::same_as<T, std::uint8_t>;

    // A byte for the op would be copied with the identity in one load, which waits for both stores
    // (1.4 times on 20 elements). It comes first for nvcc: see `user_fn`.
    [[no_unique_address]] Op op;
    T identity;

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

template <class T> struct accumulator_for : std::type_identity<T> {};
template <> struct accumulator_for<float> : std::type_identity<double> {};
template <template <class> class Complex>
    requires is_complex<Complex<float>>
struct accumulator_for<Complex<float>> : std::type_identity<Complex<double>> {};
/// The type in which long sums of T stay accurate.
template <class T> using accumulator_t = typename accumulator_for<T>::type;

/// Floats are added in short chains, and the chains in double.
template <class T, class Result = T> struct sum_reducer : reducer_base<T, Result> {
    static constexpr index_t chain = std::integral<T> ? 1 << 16 : 16;
    static constexpr bool ends_with_partial = std::same_as<T, Result>;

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
    template <class S> TENFOLD_HD TENFOLD_FUSED constexpr auto finish(const S& a, index_t) const {
        return simd::convert<Result>(a);
    }
};

/// The element types for which a contraction is worth a library's matrix product.
template <class T>
inline constexpr bool has_matrix_products =
    std::floating_point<T> || is_complex<T> || (integer<T> && sizeof(T) >= 4);

template <class T> struct product_reducer : sum_reducer<T> {
    static constexpr bool multiplies = true;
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
    static constexpr bool indexed = true, is_compute_bound = true;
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
