// The scan of a first-order linear recurrence.
#pragma once

#include <tenfold/ops/scans.hpp>

/// @page scans

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

struct pair_fn : on_complex_packs<> {
    static constexpr const char* name = "recurrence";
    template <class Promoted>
    using operand_type = std::conditional_t<std::same_as<Promoted, bool>, std::int64_t, Promoted>;

    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr auto operator()(const P& a, const P& b) const {
        return simd::paired(a, b);
    }
};

/// A state is the map y -> first * y + second of some steps. From the start of a line, its `second`
/// is the result.
template <class T> struct recurrence_scanner : scanner_base<number_pair<T>, T> {
    using carried = accumulator_t<T>;

    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr auto start(const P& x, index_t) const {
        return simd::paired(simd::convert<carried>(x.first), simd::convert<carried>(x.second));
    }
    template <class S>
    TENFOLD_HD TENFOLD_FUSED constexpr S combine_few(const S& a, const S& b) const {
        return simd::paired(simd::multiply(b.first, a.first),
                            simd::add_product(b.first, a.second, b.second));
    }

    /// Over many steps, the factor may leave the range of its type though no result does. One that
    /// has overflowed still gives 0 with 0. A tiny one becomes 0, as subnormal numbers are slow.
    template <class S> TENFOLD_HD TENFOLD_FUSED constexpr S combine(const S& a, const S& b) const {
        S both = combine_few(a, b);
        if constexpr (kind_of<T> == kind::floating || is_complex<T>) {
            using P = decltype(both.first);
            auto size = size_of(both.first);
            auto nothing = simd::splat<decltype(size)>(0);
            auto is_lost = size < simd::splat<decltype(size)>(0x1p-960);
            if (simd::any_lane(simd::is_nan(size + size_of(both.second)))) [[unlikely]] {
                const auto cancels = [&](const P& huge, const P& zero) TENFOLD_FUSED_LAMBDA {
                    return simd::both(size_of(huge) ==
                                          simd::highest<simd::element_t<decltype(size)>>,
                                      size_of(zero) == nothing);
                };
                is_lost = simd::either(
                    is_lost, simd::either(cancels(a.first, b.first), cancels(b.first, a.first)));
                both.second = simd::select(cancels(b.first, a.second), b.second, both.second);
            }
            both.first = simd::select(is_lost, P(carried(0)), both.first);
        }
        return both;
    }
    template <class S> TENFOLD_HD TENFOLD_FUSED constexpr auto finish(const S& a) const {
        return simd::convert<T>(a.second);
    }

  private:
    template <class P> TENFOLD_HD static TENFOLD_FUSED constexpr auto size_of(const P& x) {
        if constexpr (is_complex<T>) return simd::abs(x.real()) + simd::abs(x.imag());
        else return simd::abs(x);
    }
};

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// `y[k] = a[k] * y[k - 1] + b[k]` along an axis, with `y[0] = b[0]`. It regroups its steps, and
/// carries floats in double. So it may lose digits that a loop keeps where the factors grow and the
/// terms cancel them. An infinite factor times a result of 0 may count as 0, and an infinite result
/// may later turn into NaN.
/// @like axis fitting
template <class A, class B, detail::axis_like Axis = axes_t<-1>>
    requires detail::operands<A, B>
constexpr auto recurrence(A&& a, B&& b, Axis axis = {}) {
    auto steps = detail::elementwise(detail::pair_fn{}, std::forward<A>(a), std::forward<B>(b));
    using T = decltype(detail::value_t<decltype(steps)>::first);
    return detail::result_for<detail::promoted_t<A, B>>(
        detail::make_scan("recurrence", detail::recurrence_scanner<T>{}, std::move(steps), axis));
}

} // namespace TENFOLD_ABI
} // namespace tenfold
