// Expressions whose elements follow from their indices. They store nothing.
#pragma once

#include <tenfold/ops/math.hpp>
#include <tenfold/ops/operators.hpp>
#include <tenfold/ops/selection.hpp>

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// 0, 1, ..., n - 1.
template <extent_like N> constexpr auto counting(const char* op, N n) {
    return index_node(checked_extents<char>(op, n), {1});
}

template <class T>
concept real_number = integer<T> || std::floating_point<T>;

template <integer T> constexpr index_t range_length(T start, T stop, T step) {
    if (step > 0 ? stop <= start : stop >= start) return 0;
    // Unsigned, because the distance may not fit T.
    const auto from = static_cast<std::uint64_t>(start), to = static_cast<std::uint64_t>(stop),
               by = static_cast<std::uint64_t>(step);
    const std::uint64_t last = step > 0 ? (to - from - 1) / by : (from - to - 1) / (0 - by);
    if (last >= INT64_MAX)
        fail<shape_error>("arange: the range is too large: its size overflows 64 bits");
    return static_cast<index_t>(last) + 1;
}

constexpr index_t range_length(double start, double stop, double step) {
    const double steps = (stop - start) / step;
    if (simd::is_nan(steps)) fail<value_error>("arange: a bound or the step is NaN");
    if (steps >= 0x1p63)
        fail<shape_error>("arange: the range is too large: its size overflows 64 bits");
    const auto whole = static_cast<index_t>(most(steps, 0));
    return whole + (static_cast<double>(whole) < steps ? 1 : 0);
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// start, start + step, ... up to but not including stop. Without T, integers give int64.
template <class T = void, detail::real_number A, detail::real_number B, detail::real_number C = int>
constexpr auto arange(A start, B stop, C step = 1) {
    using given = typename decltype(detail::promotion<void, A>{} | detail::promotion<void, B>{} |
                                    detail::promotion<void, C>{})::type;
    using wide = std::conditional_t<std::integral<given>, index_t, double>;
    if (step == 0) detail::fail<value_error>("arange: the step is 0");
    const auto first = static_cast<wide>(start), by = static_cast<wide>(step);
    const auto steps =
        detail::counting("arange", detail::range_length(first, static_cast<wide>(stop), by));
    return tenfold::cast<std::conditional_t<std::is_void_v<T>, given, T>>(
        first + by * tenfold::cast<wide>(steps));
}

/// 0, 1, ... up to but not including stop.
template <class T = void, class N>
    requires detail::extent_like<N> || std::floating_point<N>
constexpr auto arange(N stop) {
    using result = std::conditional_t<std::is_void_v<T>, index_t, T>;
    if constexpr (std::floating_point<N>) return arange<T>(0, stop);
    else if constexpr (std::integral<N>)
        return tenfold::cast<result>(detail::counting("arange", detail::most(stop, 0)));
    else return tenfold::cast<result>(detail::counting("arange", stop));
}

/// n evenly spaced values, of which the first is exactly `first` and the last exactly `last`.
template <class T = double, detail::real_number A, detail::real_number B, detail::extent_like N>
constexpr auto linspace(A first, B last, N n) {
    const auto steps = detail::counting("linspace", n);
    const index_t gaps = detail::most(steps.size() - 1, 1);
    const auto from = static_cast<double>(first), to = static_cast<double>(last);
    const double step = (to - from) / static_cast<double>(gaps);
    return tenfold::cast<T>(
        tenfold::where(steps == gaps, to, from + step * tenfold::cast<double>(steps)));
}

/// Ones on the diagonal and zeros elsewhere.
template <class T = double, detail::extent_like Rows, detail::extent_like Columns>
constexpr auto eye(Rows rows, Columns columns) {
    const auto extents = detail::checked_extents<char>("eye", rows, columns);
    return tenfold::cast<T>(detail::index_node(extents, {1, 0}) ==
                            detail::index_node(extents, {0, 1}));
}
template <class T = double, detail::extent_like N> constexpr auto eye(N n) { return eye<T>(n, n); }

} // namespace TENFOLD_ABI
} // namespace tenfold
