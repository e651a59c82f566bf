// The reductions that leave NaN out.
#pragma once

#include <tenfold/ops/composites.hpp>

/// @page reductions

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

template <node X> constexpr auto zero_for_nan(const X& x) {
    if constexpr (std::integral<value_t<X>>) return x;
    else return tenfold::where(tenfold::isnan(x), 0, x);
}

/// The larger or smaller of two values, and NaN only if both are.
template <bool Largest> struct nan_extremum_fn : on_reals<> {
    static constexpr const char* name = Largest ? "nanmax" : "nanmin";
    template <class P>
    TENFOLD_HD TENFOLD_FUSED constexpr P operator()(const P& a, const P& b) const {
        return simd::select(simd::either(simd::is_nan(a), Largest ? a < b : b < a), b, a);
    }
};

template <bool Largest, expression X, class... Options>
constexpr auto nan_extremum(X&& x, const Options&... options) {
    using T = dtype_or_t<value_t<X>, Options...>;
    using op = nan_extremum_fn<Largest>;
    if constexpr (kind_of<T> != kind::floating || !simd::has_infinities) {
        return extremum<Largest>(op::name, std::forward<X>(x), options...);
    } else {
        check_options<dtype_option | initial_option, Options...>();
        if constexpr (!has_option<initial_option, Options...>)
            require_elements(op::name, extents_of(x),
                             option_or<axes_option>(all_axes{}, options...));
        const fold_reducer<computed_t<T>, op> reducer{{}, {}, simd::not_a_number<computed_t<T>>};
        return with_initial(op{}, reduction<T>(op::name, reducer, std::forward<X>(x), options...),
                            options...);
    }
}

template <expression X, class... Options>
constexpr auto nan_variance(const char* op, X&& x, const Options&... options) {
    using given = dtype_or_t<value_t<X>, Options...>;
    using T = computed_t<given>;
    const auto held = reduced_operand < T,
               dtype_option | correction_option > (op, std::forward<X>(x), options...);
    if constexpr (!std::floating_point<T> && !is_complex<T>) {
        return tenfold::var(held, options...);
    } else {
        const auto centre = reduction<T>(op, nanmean_reducer<T>{}, held,
                                         option_or<axes_option>(all_axes{}, options...), keepdims);
        auto squares = tenfold::where(tenfold::isnan(held), 0, squared_magnitude(held - centre));
        using real = value_t<decltype(squares)>;
        const auto freedom =
            reduction<real>(op, sum_reducer<real>{}, !tenfold::isnan(held), options...) -
            option_or<correction_option>(correction(0), options...).value;
        return result_for<given>(
            reduction<real>(op, sum_reducer<real>{}, std::move(squares), options...) /
            tenfold::where(freedom > 0, freedom, simd::not_a_number<real>));
    }
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// `sum`, with NaN counted as 0.
/// @like seeded
template <expression X, detail::reduction_option... Options>
constexpr auto nansum(X&& x, const Options&... options) {
    constexpr unsigned allowed = detail::dtype_option | detail::initial_option;
    return tenfold::sum(detail::zero_for_nan(detail::reduced_operand<detail::value_t<X>, allowed>(
                            "nansum", std::forward<X>(x), options...)),
                        options...);
}

/// `mean` of the elements that are not NaN.
/// @like averaging
template <expression X, detail::reduction_option... Options>
constexpr auto nanmean(X&& x, const Options&... options) {
    using T = detail::dtype_or_t<detail::value_t<X>, Options...>;
    auto held =
        detail::reduced_operand<T, detail::dtype_option>("nanmean", std::forward<X>(x), options...);
    if constexpr (detail::kind_of<T> == detail::kind::floating || detail::is_complex<T>)
        return detail::reduction<T>("nanmean", detail::nanmean_reducer<detail::computed_t<T>>{},
                                    held, options...);
    else if constexpr (std::integral<T>) return tenfold::mean(held, options...);
    else
        return tenfold::sum(detail::zero_for_nan(held), options...) /
               detail::reduction<index_t>("nanmean", detail::sum_reducer<index_t>{},
                                          !tenfold::isnan(held), options...);
}

/// `min` of the elements that are not NaN, and NaN if there are none.
/// @like extreme
template <expression X, detail::reduction_option... Options>
constexpr auto nanmin(X&& x, const Options&... options) {
    return detail::nan_extremum<false>(std::forward<X>(x), options...);
}

/// `max` of the elements that are not NaN, and NaN if there are none.
/// @like extreme
template <expression X, detail::reduction_option... Options>
constexpr auto nanmax(X&& x, const Options&... options) {
    return detail::nan_extremum<true>(std::forward<X>(x), options...);
}

/// `var` of the elements that are not NaN, and NaN if there are no more than the correction.
/// @like spread
template <expression X, detail::reduction_option... Options>
constexpr auto nanvar(X&& x, const Options&... options) {
    return detail::nan_variance("nanvar", std::forward<X>(x), options...);
}

/// The square root of `nanvar`.
/// @like spread
template <expression X, detail::reduction_option... Options>
constexpr auto nanstd(X&& x, const Options&... options) {
    return tenfold::sqrt(detail::nan_variance("nanstd", std::forward<X>(x), options...));
}

template <expression X, std::size_t N, detail::reduction_option... Options>
constexpr auto nansum(X&& x, const detail::any_integer (&axes)[N], const Options&... options) {
    return tenfold::nansum(std::forward<X>(x), detail::to_dims(axes), options...);
}

template <expression X, std::size_t N, detail::reduction_option... Options>
constexpr auto nanmean(X&& x, const detail::any_integer (&axes)[N], const Options&... options) {
    return tenfold::nanmean(std::forward<X>(x), detail::to_dims(axes), options...);
}

template <expression X, std::size_t N, detail::reduction_option... Options>
constexpr auto nanmin(X&& x, const detail::any_integer (&axes)[N], const Options&... options) {
    return tenfold::nanmin(std::forward<X>(x), detail::to_dims(axes), options...);
}

template <expression X, std::size_t N, detail::reduction_option... Options>
constexpr auto nanmax(X&& x, const detail::any_integer (&axes)[N], const Options&... options) {
    return tenfold::nanmax(std::forward<X>(x), detail::to_dims(axes), options...);
}

template <expression X, std::size_t N, detail::reduction_option... Options>
constexpr auto nanvar(X&& x, const detail::any_integer (&axes)[N], const Options&... options) {
    return tenfold::nanvar(std::forward<X>(x), detail::to_dims(axes), options...);
}

template <expression X, std::size_t N, detail::reduction_option... Options>
constexpr auto nanstd(X&& x, const detail::any_integer (&axes)[N], const Options&... options) {
    return tenfold::nanstd(std::forward<X>(x), detail::to_dims(axes), options...);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
