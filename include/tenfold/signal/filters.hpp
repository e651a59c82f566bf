// lfilter and sosfilt.
#pragma once

#include <tenfold/algorithm/eager.hpp>
#include <tenfold/signal/convolve.hpp>
#include <tenfold/signal/filter_step.hpp>

#include <initializer_list>

/// @page signal

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

using listed_numbers = std::initializer_list<double>;

template <class C>
concept coefficient_list = operand_like<C> || std::same_as<C, listed_numbers>;

template <coefficient_list C> decltype(auto) as_coefficients(const C& given) {
    if constexpr (std::same_as<C, listed_numbers>)
        return tenfold::wrap(given.begin(), given.size());
    else return (given);
}

template <expression X, coefficient_list... Cs>
using filtered_t = real_or_double_t<
    promoted_t<X, std::remove_cvref_t<decltype(as_coefficients(std::declval<const Cs&>()))>...>>;

/// Coefficients are read at once, to be checked and divided by a[0].
template <class T, int Rank, coefficient_list C>
dynamic_tensor<T, Rank> coefficients_now(const C& given) {
    const auto held = hold_as<T>(as_coefficients(given));
    if constexpr (number<C>) return tenfold::full(held.value, 1);
    else if constexpr (constexpr int rank = rank_v<decltype(held)>; rank == Rank)
        return value_on_host(held);
    else return value_on_host(tenfold::expand_dims(held, axis<0>));
}

/// Appends one section to the table of a `filter_routine`.
template <class T>
T* add_section(T* table, std::span<const T> b, std::span<const T> a, std::size_t order) {
    for (std::size_t k = 0; k <= order; ++k) *table++ = k < b.size() ? b[k] / a[0] : T(0);
    for (std::size_t k = 1; k <= order; ++k) *table++ = k < a.size() ? -a[k] / a[0] : T(0);
    return table;
}

template <class T, int Rank, class Memory>
sealed_signal<T, Rank, Memory> recursively_filtered(const char* op, auto x, int axis,
                                                    filter_routine<T> routine,
                                                    dynamic_tensor<T, 1> table) {
    constexpr index_t lanes = std::floating_point<T> ? lines_in_lanes<T> : 1;
    const auto shape = shape_of(x);
    if (product(with_extent(shape, axis, 1)) > 2) routine.lines_at_once = lanes;
    auto placed = [&] {
        if constexpr (std::same_as<Memory, host_memory>) return std::move(table);
        else return copied_for(default_policy<Memory>, table);
    };
    return make_transform<T>(op, routine, shape, axis_bit(axis), std::move(x), hold(placed()));
}

/// Without feedback, a NaN leaves a filter again. So that is a convolution.
template <class T, int Rank, class Memory>
sealed_signal<T, Rank, Memory> filtered_without_feedback(auto x, int axis,
                                                         const dynamic_tensor<T, 1>& taps) {
    const auto moved = as_signal<T, Rank, Memory>(
        permute_dynamic(std::move(x), moved_order<Rank>(axis, Rank - 1)));
    convolution<T, Rank, 1, Memory> c{
        "lfilter",
        moved,
        as_signal<T, Rank, Memory>(copied_for(default_policy<Memory>, taps)),
        {},
        shape_of(moved)};
    c.arrange();
    auto result = convolved_by_sum(c);
    if (axis == Rank - 1) return result;
    return permute_dynamic(result, moved_order<Rank>(Rank - 1, axis));
}

/// Calls `f(x, axis)` with x in memory and with an axis, and gives the result the extents of x.
template <class Result, expression X, axis_like Axis, class F>
auto filtered(const char* op, X&& x, const Axis& axis, F f) {
    static_assert(!sharded<X>,
                  "tenfold: filters do not take sharded tensors; apply them to local()");
    const auto extents = extents_of(x);
    const int along = checked_axis<rank_v<X>>(op, axis);
    return result_for<Result>(under_extents(
        f(as_strided<computed_t<Result>, stored_memory_t<X>>(with_an_axis(std::forward<X>(x))),
          along),
        extents));
}

/// The longest list of coefficients.
inline constexpr index_t most_coefficients = 1 << 28;

} // namespace detail::inline TENFOLD_ABI

namespace signal::inline TENFOLD_ABI {

/// @family filtering
/// The coefficients are read at the call, and x at each evaluation. Integers give `double`.
/// @like axis

/// `a[0] y[k] = b[0] x[k] + b[1] x[k - 1] + ... - a[1] y[k - 1] - ...` along an axis, from rest. b
/// and a are vectors, or numbers in braces, which count as `double`.
/// @like filtering
/// @throws value_error if b or a is empty or has over 2^28 coefficients, or if `a[0]` is 0.
template <detail::coefficient_list B = detail::listed_numbers,
          detail::coefficient_list A = detail::listed_numbers, expression X,
          detail::axis_like Axis = axes_t<-1>>
auto lfilter(const B& b, const A& a, X&& x, Axis axis = {}) {
    static_assert(detail::operand_rank<B> <= 1 && detail::operand_rank<A> <= 1,
                  "tenfold: lfilter takes two vectors of coefficients");
    using result = detail::filtered_t<X, B, A>;
    using T = detail::computed_t<result>;
    using memory = detail::stored_memory_t<X>;
    constexpr int rank = detail::most(detail::rank_v<X>, 1);
    const auto above = detail::coefficients_now<T, 1>(b), below = detail::coefficients_now<T, 1>(a);
    const index_t order = detail::most(above.size(), below.size()) - 1;
    if (above.empty() || below.empty() || order >= detail::most_coefficients)
        detail::fail<value_error>("lfilter: b has ", above.size(), " coefficients and a has ",
                                  below.size(), ", but each needs from 1 to ",
                                  detail::most_coefficients);
    if (below(0) == T(0)) detail::fail<value_error>("lfilter: the leading coefficient of a is 0");
    auto table = tenfold::empty<T>(2 * order + 1);
    detail::add_section<T>(table.data(), above, below, static_cast<std::size_t>(order));
    return detail::filtered<result>(
        "lfilter", std::forward<X>(x), axis, [&](auto source, int along) {
            if (below.size() == 1)
                return detail::filtered_without_feedback<T, rank, memory>(std::move(source), along,
                                                                          table(slice(order + 1)));
            return detail::recursively_filtered<T, rank, memory>(
                "lfilter", std::move(source), along, {{}, static_cast<int>(order), 1},
                std::move(table));
        });
}

/// `lfilter` through each row `b0, b1, b2, 1, a1, a2` in turn, which keeps high orders accurate.
/// @like filtering
/// @throws shape_error if there is no row, or rows do not have 6 coefficients.
/// @throws value_error if the fourth of a row is not 1.
template <expression Sections, expression X, detail::axis_like Axis = axes_t<-1>>
auto sosfilt(const Sections& sections, X&& x, Axis axis = {}) {
    static_assert(detail::rank_v<Sections> == 1 || detail::rank_v<Sections> == 2,
                  "tenfold: sosfilt takes a matrix with a row for each section");
    using result = detail::filtered_t<X, Sections>;
    using T = detail::computed_t<result>;
    const auto rows = detail::coefficients_now<T, 2>(sections);
    const index_t count = rows.extent(0);
    if (rows.extent(1) != 6 || count == 0 || count > detail::most_coefficients)
        detail::fail<shape_error>("sosfilt: the sections have shape ", detail::shape_of(rows),
                                  ", but need at least one row, of 6 coefficients");
    auto table = tenfold::empty<T>(5 * count);
    T* next = table.data();
    for (index_t s = 0; s < count; ++s) {
        if (rows(s, 3) != T(1))
            detail::fail<value_error>("sosfilt: a0, in column 3, is not 1 in section ", s);
        next = detail::add_section<T>(next, {&rows(s, 0), 3}, {&rows(s, 3), 3}, 2);
    }
    return detail::filtered<result>(
        "sosfilt", std::forward<X>(x), axis, [&](auto source, int along) {
            return detail::recursively_filtered<T, detail::most(detail::rank_v<X>, 1),
                                                detail::stored_memory_t<X>>(
                "sosfilt", std::move(source), along, {{}, 2, static_cast<int>(count)},
                std::move(table));
        });
}

} // namespace signal::inline TENFOLD_ABI
} // namespace tenfold
