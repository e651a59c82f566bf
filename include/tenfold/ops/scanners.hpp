// The scanners. expr/scan.hpp says what each member function is for.
#pragma once

#include <tenfold/expr/scan.hpp>
#include <tenfold/ops/reducers.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// An associative op, carried out in the type Carried.
template <class T, class Op, class Carried = T, class Result = T>
struct fold_scanner : scanner_base<T, Result> {
    static constexpr bool takes_packs = runs_on_packs<Op, Carried, Carried>;

    Op op;

    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr auto start(const P& x, index_t) const {
        return simd::convert<Carried>(x);
    }
    template <class S> TENFOLD_HD TENFOLD_FUSED constexpr S combine(const S& a, const S& b) const {
        return op(a, b);
    }
    template <class S> TENFOLD_HD TENFOLD_FUSED constexpr auto finish(const S& a) const {
        return simd::convert<Result>(a);
    }

    constexpr auto parameters() const { return tuple<const Op&>{{op}}; }
};

/// The largest or smallest element so far, and its position. NaN beats every number, and the last
/// of a tie wins.
template <class T, bool Largest, class Result = T>
struct extremum_scanner : scanner_base<T, Result> {
    static constexpr bool regroups = false; // a new record is rare, so skipping is faster
    static constexpr bool indexed = true;

    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr auto start(const P& x, index_t k) const {
        if constexpr (simd::single<P>) return ranked<P, index_t>{x, k};
        else return ranked<P, simd::rebind_t<P, index_t>>{x, k};
    }
    template <class R> TENFOLD_HD TENFOLD_FUSED constexpr R combine(const R& a, const R& b) const {
        auto wins = takes_over(a.value, b.value);
        return {simd::select(wins, b.value, a.value), simd::select(wins, b.at, a.at)};
    }
    template <class R> TENFOLD_HD TENFOLD_FUSED constexpr auto finish(const R& a) const {
        return simd::convert<Result>(a.value);
    }
    template <class R> TENFOLD_HD TENFOLD_FUSED constexpr auto position(const R& a) const {
        return a.at;
    }
    template <class P>
    TENFOLD_FUSED bool is_unmoved(const ranked<T, index_t>& state, const P& x) const {
        return !simd::any_lane(takes_over(P(state.value), x));
    }

  private:
    template <class P>
    TENFOLD_HD static TENFOLD_FUSED constexpr auto takes_over(const P& held, const P& x) {
        if constexpr (std::floating_point<T>)
            return simd::either(Largest ? held <= x : x <= held, simd::is_nan(x));
        else return !(Largest ? x < held : held < x);
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
