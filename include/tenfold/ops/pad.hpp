// pad and tile. Only the elements that are read are computed.
#pragma once

#include <tenfold/expr/pad.hpp>
#include <tenfold/expr/same.hpp>
#include <tenfold/ops/rearrange.hpp>

/// @page selecting

namespace tenfold {

/// Has `pad` add this value.
template <detail::number T> struct constant {
    T value;
    constexpr explicit constant(T from) : value(std::move(from)) {}
};
template <detail::enumerator E> constant(E) -> constant<detail::operand_value_t<E>>;

/// Has `pad` continue an axis with its last element, its mirror image, or its other end.
enum class pad_mode : std::uint8_t { edge, reflect, periodic };
inline constexpr pad_mode edge = pad_mode::edge, reflect = pad_mode::reflect,
                          periodic = pad_mode::periodic;

namespace detail::inline TENFOLD_ABI {

template <class Mode> inline constexpr bool is_pad_mode = std::same_as<Mode, pad_mode>;
template <class T> inline constexpr bool is_pad_mode<tenfold::constant<T>> = true;

template <class T> struct fill_fn : on_complex_packs<> {
    static constexpr const char* name = "pad";
    T value;
    bool is_empty;

    TENFOLD_CALLS_EITHER_SIDE
    template <class I, class P>
    TENFOLD_HD TENFOLD_FUSED constexpr auto operator()(const I& outside, const P& x) const {
        return simd::select(outside == I(0), x, P(value));
    }
    friend bool operator==(const fill_fn& a, const fill_fn& b) {
        return a.is_empty == b.is_empty && interchangeable(a.value, b.value);
    }
};

/// How many elements to add before and after each axis.
template <int Rank> struct margins {
    dims<Rank> before, after;
};

template <node X> constexpr auto continued(X x, const margins<rank_v<X>>& by, boundary ends) {
    constexpr int rank = rank_v<X>;
    const auto length = shape_of(x);
    dims<rank> shape{}, start{};
    for (int k = 0; k < rank; ++k) {
        if (by.before[k] < 0 || by.after[k] < 0)
            fail<value_error>("pad: the widths ", by.before[k], " and ", by.after[k], " of axis ",
                              k, " must not be negative");
        if (by.before[k] > INT64_MAX / 4 - length[k] || by.after[k] > INT64_MAX / 4)
            fail<shape_error>("pad: the result is too large: its size overflows 64 bits");
        shape[k] = by.before[k] + length[k] + by.after[k];
        const index_t cycle = cycle_of(ends, length[k]);
        start[k] = cycle == 0 ? -by.before[k] : (cycle - by.before[k] % cycle) % cycle;
    }
    check_shape("pad", shape);
    using result = dynamic_extents<rank>;
    return pad_node<X, result>("pad", std::move(x), result(shape), start, ends);
}

template <node X> constexpr auto padded(X x, const margins<rank_v<X>>& by, pad_mode mode) {
    for (int k = 0; k < rank_v<X>; ++k)
        if (shape_of(x)[k] == 0 && (by.before[k] > 0 || by.after[k] > 0))
            fail<value_error>("pad: axis ", k, " of shape ", shape_of(x),
                              " is empty, so only a constant can extend it");
    return continued(std::move(x), by,
                     mode == edge      ? boundary::edge
                     : mode == reflect ? boundary::reflect
                                       : boundary::periodic);
}

template <node X, class V>
constexpr auto padded(X x, const margins<rank_v<X>>& by, const tenfold::constant<V>& fill) {
    using T = value_t<X>;
    static_assert(
        is_true < converts_upward<V, T> || (std::integral<V> && std::same_as<T, bool>) >,
        "tenfold: the constant of a pad is of a higher kind than the elements; use cast<T>");
    check_fits<T>("pad", fill.value);
    auto outside = continued(index_node(extents_of(x), {}), by, boundary::outside);
    fill_fn<computed_t<T>> function{{}, simd::convert<T>(fill.value), x.empty()};
    return result_for<T>(
        make_map(std::move(function), std::move(outside),
                 pass_as<computed_t<T>>(continued(std::move(x), by, boundary::edge))));
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// Adds `{before, after}` elements to each axis. One pair serves all axes, and one number both ends
/// too. The mode is `constant(value)`, `edge`, `reflect` or `periodic`. A pad may be wider than its
/// axis.
/// @call pad(expression x, {{integer, integer}...} widths, mode = constant(0))
/// @throws value_error if a width is negative, if an integer constant does not fit the type, or if
/// another mode is to extend an empty axis.
template <expression X, std::size_t N, class Mode = constant<int>>
    requires detail::is_pad_mode<Mode>
constexpr auto pad(X&& x, const detail::any_integer (&widths)[N][2], const Mode& mode = Mode(0)) {
    constexpr int rank = detail::rank_v<X>;
    static_assert(N == 1 || N == rank,
                  "tenfold: pad needs one pair of widths, or one for each axis");
    if constexpr (rank == 0) {
        return detail::hold(std::forward<X>(x));
    } else {
        detail::margins<rank> by{};
        for (int k = 0; k < rank; ++k) {
            by.before[k] = widths[k % int{N}][0].value;
            by.after[k] = widths[k % int{N}][1].value;
        }
        return detail::padded(detail::hold(std::forward<X>(x)), by, mode);
    }
}

/// @call pad(expression x, {integer, integer} widths, mode = constant(0))
template <expression X, std::size_t N, class Mode = constant<int>>
    requires detail::is_pad_mode<Mode> && (N == 2)
constexpr auto pad(X&& x, const detail::any_integer (&widths)[N], const Mode& mode = Mode(0)) {
    const detail::any_integer pairs[1][2]{{widths[0], widths[1]}};
    return tenfold::pad(std::forward<X>(x), pairs, mode);
}

/// @call pad(expression x, integer width, mode = constant(0))
template <expression X, detail::extent_like Width, class Mode = constant<int>>
    requires detail::is_pad_mode<Mode>
constexpr auto pad(X&& x, const Width& width, const Mode& mode = Mode(0)) {
    const detail::any_integer pair[2]{width, width};
    return tenfold::pad(std::forward<X>(x), pair, mode);
}

/// Lays copies of x end to end, so many along each of the last axes. More counts than axes add
/// leading ones.
/// @call tile(expression x, integer count)
/// @throws value_error if a count is negative.
template <expression X, detail::axes_like Counts> constexpr auto tile(X&& x, const Counts& counts) {
    constexpr int listed = detail::axis_count<Counts>,
                  rank = detail::most(detail::rank_v<X>, listed);
    if constexpr (rank > detail::rank_v<X>) {
        return tenfold::tile(tenfold::expand_dims(detail::hold(std::forward<X>(x)), axis<0>),
                             counts);
    } else {
        constexpr auto statics = [] {
            auto known = detail::extents_t<X>::statics;
            for (index_t& extent : known) extent = extent == 0 ? 0 : dyn;
            return known;
        }();
        const auto times = detail::axis_list(counts);
        auto shape = detail::shape_of(x);
        for (int k = 0; k < listed; ++k) {
            if (times[k] < 0)
                detail::fail<value_error>("tile: counts ", times, " have a negative one");
            if (!detail::multiply_checked(shape[rank - listed + k], times[k]))
                detail::fail<shape_error>(
                    "tile: the result is too large: its size overflows 64 bits");
        }
        detail::check_shape("tile", shape);
        using result = detail::extents_for<statics>;
        return detail::pad_node<detail::held_t<X>, result>("tile", detail::hold(std::forward<X>(x)),
                                                           result(shape), {},
                                                           detail::boundary::periodic);
    }
}

template <expression X, std::size_t N>
constexpr auto tile(X&& x, const detail::any_integer (&counts)[N]) {
    return tenfold::tile(std::forward<X>(x), detail::to_dims(counts));
}

} // namespace TENFOLD_ABI
} // namespace tenfold
