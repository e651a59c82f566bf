// Window functions. They are lazy, and store nothing.
#pragma once

#include <tenfold/ops/generators.hpp>
#include <tenfold/ops/polynomial.hpp>
#include <tenfold/ops/trigonometric.hpp>

#include <numbers>

/// @page signal

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// The weights of 1, cos(t) and cos(2 t), where t goes from -pi to pi.
struct cosine_weights {
    double constant, first, second = 0;
};

/// Measured from the middle, a symmetric window is so to the last bit.
template <class T, extent_like N, std::same_as<pad_mode>... Mode>
    requires(sizeof...(Mode) <= 1)
constexpr auto cosine_window(const char* op, cosine_weights w, const N& n, Mode... mode) {
    static_assert(kind_of<T> == kind::floating, "tenfold: a window has floating-point elements");
    if (((mode != periodic) || ...))
        fail<value_error>(op, ": a window is symmetric, or else `periodic`");
    const auto k = counting(op, n);
    const index_t period = k.size() - (sizeof...(Mode) == 0 || k.size() == 1 ? 1 : 0);
    using wide = wide_real_t<T>;
    const wide unit = std::numbers::pi_v<wide> / static_cast<wide>(most(period, 1));
    return tenfold::cast<T>(
        make_map(horner_fn{{}, 2}, scalar_node<wide>(2 * w.second),
                 tenfold::cos((2 * tenfold::cast<wide>(k) - static_cast<wide>(period)) * unit),
                 scalar_node<wide>(w.first), scalar_node<wide>(w.constant - w.second)));
}

} // namespace detail::inline TENFOLD_ABI

namespace signal::inline TENFOLD_ABI {

/// @family window
/// It is symmetric, for filters, or with `periodic` for spectra.
/// @throws value_error if n is negative, or the mode is not `periodic`.

/// Hann's window of n elements.
/// @like window
template <class T = double, detail::extent_like N, std::same_as<pad_mode>... Mode>
constexpr auto hann(const N& n, Mode... mode) {
    return detail::cosine_window<T>("hann", {0.5, 0.5}, n, mode...);
}

/// Hamming's window of n elements.
/// @like window
template <class T = double, detail::extent_like N, std::same_as<pad_mode>... Mode>
constexpr auto hamming(const N& n, Mode... mode) {
    return detail::cosine_window<T>("hamming", {0.54, 0.46}, n, mode...);
}

/// Blackman's window of n elements.
/// @like window
template <class T = double, detail::extent_like N, std::same_as<pad_mode>... Mode>
constexpr auto blackman(const N& n, Mode... mode) {
    return detail::cosine_window<T>("blackman", {0.42, 0.5, 0.08}, n, mode...);
}

} // namespace signal::inline TENFOLD_ABI
} // namespace tenfold
