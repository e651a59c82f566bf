// Expressions whose elements follow from their indices. They store nothing.
#pragma once

#include <tenfold/ops/math.hpp>
#include <tenfold/ops/operators.hpp>
#include <tenfold/ops/selection.hpp>

/// @page creating

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// 0, 1, ..., n - 1.
template <extent_like N> constexpr auto counting(const char* op, const N& n) {
    return index_node(checked_extents<char>(op, n), {1});
}

/// Whether each element of a matrix has a column that exceeds its row by `offset`.
template <class Extents> constexpr auto on_diagonal(const Extents& extents, index_t offset) {
    return index_node(extents, {0, 1}) - index_node(extents, {1, 0}) == offset;
}

template <class T>
concept real_number = integer<T> || std::floating_point<T>;

/// A number, or an expression of rank 0 whose value is read at once.
template <class T>
concept real_argument = real_number<computed_t<operand_value_t<T>>> && operand_rank<T> == 0;

template <real_argument X> constexpr computed_t<operand_value_t<X>> value_now(const X& x) {
    if constexpr (expression<X>) return x.item();
    else return x;
}

/// The floating-point type that holds all of these.
template <class... Ts>
using wide_real_t = std::conditional_t<(std::same_as<Ts, long double> || ...), long double, double>;

[[noreturn]] inline void fail_range_length() {
    fail<shape_error>("arange: the range is too large: its size overflows 64 bits");
}

template <integer A, integer B, integer C> constexpr index_t range_length(A start, B stop, C step) {
    if (step > 0 ? std::cmp_less_equal(+stop, +start) : std::cmp_greater_equal(+stop, +start))
        return 0;
    if ((std::cmp_less(+start, 0) || std::cmp_less(+stop, 0)) &&
        !(std::in_range<index_t>(+start) && std::in_range<index_t>(+stop)))
        fail<value_error>("arange: no integer type holds both ", start, " and ", stop);
    // Unsigned, because the distance may not fit the bounds' types.
    const auto from = static_cast<std::uint64_t>(+start), to = static_cast<std::uint64_t>(+stop),
               by = static_cast<std::uint64_t>(+step);
    const std::uint64_t last = step > 0 ? (to - from - 1) / by : (from - to - 1) / (0 - by);
    if (last >= INT64_MAX) fail_range_length();
    return static_cast<index_t>(last) + 1;
}

/// The arguments had type Given.
template <std::floating_point Given, std::floating_point T>
constexpr index_t range_length(T start, T stop, T step) {
    const T steps = (stop - start) / step;
    if (simd::is_nan(steps)) fail<value_error>("arange: a bound or the step is NaN");
    if (steps >= T{0x1p63}) fail_range_length();
    const auto whole = static_cast<index_t>(most(steps, 0));
    if (static_cast<T>(whole) >= steps) return whole;
    // A wider type sees room for one more value, which as a Given would be `stop` itself.
    const auto last = static_cast<Given>(start + step * static_cast<T>(whole));
    return sizeof(Given) < sizeof(T) && whole > 0 && last == static_cast<Given>(stop) ? whole
                                                                                      : whole + 1;
}

template <class T, real_number A, real_number B, real_number C>
constexpr auto range(A start, B stop, C step) {
    using given =
        typename decltype(promotion<void, A>{} | promotion<void, B>{} | promotion<void, C>{})::type;
    using result = std::conditional_t<std::is_void_v<T>, given, T>;
    if (step == 0) fail<value_error>("arange: the step is 0");
    const auto values = [=]<class Wide>(std::type_identity<Wide>, index_t length) {
        return tenfold::cast<result>(static_cast<Wide>(start) +
                                     static_cast<Wide>(step) *
                                         tenfold::cast<Wide>(counting("arange", length)));
    };
    if constexpr (std::integral<given>) {
        const index_t length = range_length(start, stop, step);
        if (std::is_void_v<T> && length > 0 &&
            (std::cmp_greater(+start, INT64_MAX) ||
             std::cmp_greater(+stop, std::uint64_t{1} << 63)))
            fail<value_error>("arange: the range from ", start, " to ", stop,
                              " does not fit int64; write arange<std::uint64_t>");
        // An int64 that has wrapped is right again as any integer, but not as a real number.
        constexpr bool may_wrap = !std::in_range<index_t>(+simd::highest<A>) ||
                                  !std::in_range<index_t>(+simd::highest<B>);
        using wide =
            std::conditional_t<may_wrap && !std::integral<result>, wide_real_t<result>, index_t>;
        return values(std::type_identity<wide>{}, length);
    } else {
        using wide = wide_real_t<given, result>;
        using counted = wide_real_t<given>;
        return values(std::type_identity<wide>{},
                      range_length<given>(static_cast<counted>(start), static_cast<counted>(stop),
                                          static_cast<counted>(step)));
    }
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// @family generated
/// It is lazy, and stores nothing.

/// start, start + step, ... up to but not including stop; by default from 0. Without T, integers
/// give int64. It counts as PyTorch does, so `arange(1, 1.3, 0.1)` has four values. With `float`
/// arguments, a last value that only rounding has kept below stop is left out.
/// @like generated
/// @throws value_error if the step is 0, if an argument is NaN, or if integers go past int64 while
/// T is left out or a bound is negative.
template <class T = void, detail::real_argument A, detail::real_argument B,
          detail::real_argument C = int>
constexpr auto arange(const A& start, const B& stop, const C& step = 1) {
    return detail::range<T>(detail::value_now(start), detail::value_now(stop),
                            detail::value_now(step));
}

/// @call arange<T>(number stop)
template <class T = void, class N>
    requires detail::extent_like<N> || detail::real_argument<N>
constexpr auto arange(const N& stop) {
    using result = std::conditional_t<std::is_void_v<T>, index_t, T>;
    if constexpr (!detail::extent_like<N>) return arange<T>(0, stop);
    else if constexpr (detail::real_argument<N>)
        return tenfold::cast<result>(
            detail::counting("arange", detail::most(detail::to_index(stop), 0)));
    else return tenfold::cast<result>(detail::counting("arange", stop));
}

/// n evenly spaced values, of which the first is exactly `first` and the last exactly `last`.
/// @like generated
/// @throws value_error if n is negative.
template <class T = double, detail::real_argument A, detail::real_argument B, detail::extent_like N>
constexpr auto linspace(const A& first, const B& last, const N& n) {
    using wide = detail::wide_real_t<T, detail::operand_value_t<A>, detail::operand_value_t<B>>;
    const auto steps = detail::counting("linspace", n);
    const index_t gaps = detail::most(steps.size() - 1, 1);
    const auto low = detail::value_now(first);
    const auto high = detail::value_now(last);
    const auto between = [&](wide from, wide to) {
        return from + (to - from) / static_cast<wide>(gaps) * tenfold::cast<wide>(steps);
    };
    if constexpr (detail::integer<T> && sizeof(T) == 8) {
        // Its ends may not survive as reals. If both are that large, they count from the nearer to
        // 0.
        const T begin = detail::simd::convert<T>(low), end = detail::simd::convert<T>(high),
                smaller = detail::least(begin, end), larger = detail::most(begin, end);
        constexpr index_t exact = index_t{1} << 53;
        const T base = std::cmp_greater(smaller, exact) ? smaller
                       : std::cmp_less(larger, -exact)  ? larger
                                                        : 0;
        auto inner = base == 0
                         ? between(static_cast<wide>(low), static_cast<wide>(high))
                         : between(static_cast<wide>(begin - base), static_cast<wide>(end - base));
        return tenfold::where(
            steps == gaps, end,
            tenfold::where(steps == 0, begin, tenfold::cast<T>(std::move(inner)) + base));
    } else {
        return tenfold::cast<T>(
            tenfold::where(steps == gaps, static_cast<wide>(high),
                           between(static_cast<wide>(low), static_cast<wide>(high))));
    }
}

/// A matrix with ones on a diagonal and zeros elsewhere. A positive offset moves that upward.
/// @like generated extents
template <class T = double, detail::extent_like Rows, detail::extent_like Columns,
          detail::extent_like Offset = int>
constexpr auto eye(Rows rows, Columns columns, Offset offset = 0) {
    return tenfold::cast<T>(detail::on_diagonal(detail::checked_extents<char>("eye", rows, columns),
                                                detail::to_index(offset)));
}

template <class T = double, detail::extent_like N> constexpr auto eye(N n) { return eye<T>(n, n); }

} // namespace TENFOLD_ABI
} // namespace tenfold
