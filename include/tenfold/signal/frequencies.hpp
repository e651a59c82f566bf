// The frequencies of a spectrum, and their order.
#pragma once

#include <tenfold/ops/gather.hpp>
#include <tenfold/ops/generators.hpp>

/// @page fft

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

template <class T, node Cycles>
constexpr auto as_frequencies(const char* op, Cycles cycles, index_t n, double spacing) {
    static_assert(kind_of<T> == kind::floating, "tenfold: frequencies are floating-point numbers");
    if (spacing == 0) fail<value_error>(op, ": the spacing is 0");
    return tenfold::cast<T>(tenfold::cast<wide_real_t<T>>(std::move(cycles)) *
                            (1 / (static_cast<double>(most(n, 1)) * spacing)));
}

template <int Direction, expression X, class Axes>
constexpr auto half_rolled(const char* op, X&& x, const Axes& axes) {
    constexpr int rank = rank_v<X>;
    const axis_set rolled = checked_axis_set<rank>(op, axes);
    dims<rank> all{}, shifts{};
    for (int k = 0; k < rank; ++k)
        all[k] = k, shifts[k] = contains(rolled, k) ? Direction * (x.extent(k) / 2) : 0;
    if constexpr (rank == 0) return hold(std::forward<X>(x));
    else return tenfold::roll(std::forward<X>(x), shifts, all);
}

template <class A>
concept some_axes = axes_like<A> || std::same_as<A, all_axes>;

} // namespace detail::inline TENFOLD_ABI

namespace fft::inline TENFOLD_ABI {

/// The frequency of each value of `fft`, for n samples that are `spacing` apart.
/// @throws value_error if n is negative, or the spacing is 0.
template <class T = double, detail::extent_like N>
constexpr auto fftfreq(const N& n, double spacing = 1) {
    const auto k = detail::counting("fftfreq", n);
    const index_t size = k.size();
    return detail::as_frequencies<T>("fftfreq", tenfold::where(k < size - size / 2, k, k - size),
                                     size, spacing);
}

/// The frequency of each value of `rfft`, for n samples that are `spacing` apart.
/// @throws value_error if n is negative, or the spacing is 0.
template <class T = double, detail::extent_like N>
constexpr auto rfftfreq(const N& n, double spacing = 1) {
    const index_t size = detail::counting("rfftfreq", n).size();
    return detail::as_frequencies<T>("rfftfreq", detail::counting("rfftfreq", size / 2 + 1), size,
                                     spacing);
}

/// Moves frequency 0 to the middle of some axes, by default all.
/// @like axes
template <expression X, detail::some_axes Axes = detail::all_axes>
constexpr auto fftshift(X&& x, const Axes& axes = {}) {
    return detail::half_rolled<1>("fftshift", std::forward<X>(x), axes);
}
template <expression X, std::size_t N>
constexpr auto fftshift(X&& x, const detail::any_integer (&axes)[N]) {
    return detail::half_rolled<1>("fftshift", std::forward<X>(x), detail::to_dims(axes));
}

/// Undoes `fftshift`.
/// @like axes
template <expression X, detail::some_axes Axes = detail::all_axes>
constexpr auto ifftshift(X&& x, const Axes& axes = {}) {
    return detail::half_rolled<-1>("ifftshift", std::forward<X>(x), axes);
}
template <expression X, std::size_t N>
constexpr auto ifftshift(X&& x, const detail::any_integer (&axes)[N]) {
    return detail::half_rolled<-1>("ifftshift", std::forward<X>(x), detail::to_dims(axes));
}

} // namespace fft::inline TENFOLD_ABI
} // namespace tenfold
