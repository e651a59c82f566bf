// Lazy ops that look each element up in a sorted vector: searchsorted and interp.
#pragma once

#include <tenfold/algorithm/eager.hpp>
#include <tenfold/ops/by_value.hpp>
#include <tenfold/ops/generators.hpp>
#include <tenfold/ops/repetition.hpp>
#include <tenfold/ops/scans.hpp>

/// @page elementwise

namespace tenfold {

struct right_t {};
/// Has `searchsorted` give the place after equal elements, not that before them.
inline constexpr right_t right{};

namespace detail::inline TENFOLD_ABI {

/// A vector that a function reads at places of its own choosing.
template <class T> struct table {
    const T* first;
    index_t length, step;

    TENFOLD_HD const T& operator[](index_t k) const { return first[k * step]; }
    friend bool operator==(const table&, const table&) = default;

    /// How many elements come before each x, with NaN last. The searches go in lockstep and take no
    /// branch, so that their loads overlap.
    template <bool AfterEquals, class U, index_t N>
    TENFOLD_HD TENFOLD_FUSED array<index_t, N> places_of(const array<U, N>& x) const {
        array<index_t, N> at{};
        for (index_t left = length; left > 0;) {
            const index_t half = (left + 1) / 2;
            left -= half;
            for (index_t k = 0; k < N; ++k)
                at[k] += half & -index_t{precedes<AfterEquals>((*this)[at[k] + half - 1], x[k])};
        }
        return at;
    }

  private:
    template <bool OrEquals, class U> TENFOLD_HD static bool precedes(const T& item, const U& x) {
        if constexpr (OrEquals)
            return simd::either(by_value_fn<less_equal_fn>{}(item, x), simd::is_nan(x));
        else if constexpr (kind_of<promote_t<T, U>> == kind::floating)
            return simd::both(!by_value_fn<greater_equal_fn>{}(item, x), !simd::is_nan(item));
        else return by_value_fn<less_fn>{}(item, x);
    }
};

/// A vector as a table, and an operand of rank 0 that stands for it in a formula. That keeps it
/// alive, and as a pad it shows the planner that any of its elements may be read.
template <expression X> auto as_table(X&& x) {
    static_assert(rank_v<X> <= 1, "tenfold: a table to search must be a vector");
    static_assert(!sharded<X>,
                  "tenfold: a table to search must be whole on each process; use mpi::gather");
    const auto held = [&] {
        if constexpr (borrowed<X>) {
            return hold(x);
        } else if constexpr (stored<X> && !extents_t<X>::is_static) {
            return hold(std::forward<X>(x));
        } else {
            await<memory_t<X>>();
            using tensor =
                typename memory_traits<memory_t<X>>::template tensor_type<value_t<X>, extents<dyn>>;
            auto copy = hold(tensor(with_an_axis(std::forward<X>(x))));
            await<memory_t<X>>();
            return copy;
        }
    }();
    const auto elements = held.elements();
    return std::pair(table<value_t<X>>{elements.first, held.size(),
                                       rank_v<decltype(held)> == 0 ? 0 : elements.strides[0]},
                     subscript(tenfold::pad(with_an_axis(held), {0, 1}), 0));
}

/// Calls a function of arrays with the lanes of a pack, or with a single value.
template <class P, class F> TENFOLD_HD TENFOLD_FUSED auto on_array(const P& x, F f) {
    if constexpr (simd::single<P>) {
        return f(array<P, 1>{x})[0];
    } else {
        array<simd::element_t<P>, P::lanes> lanes;
        x.store(lanes.begin());
        const auto results = f(lanes);
        return simd::rebind_t<P, std::remove_cvref_t<decltype(results[0])>>::load(results.begin());
    }
}

struct search_op : on_reals<> {
    static constexpr bool costly = true;
};

template <class T, bool AfterEquals> struct search_fn : search_op {
    static constexpr const char* name = "searchsorted";
    table<T> sorted;

    template <class P, class Held>
    TENFOLD_HD TENFOLD_FUSED auto operator()(const P& x, const Held&) const {
        return on_array(
            x, [&](const auto& lanes) { return sorted.template places_of<AfterEquals>(lanes); });
    }
    friend bool operator==(const search_fn& a, const search_fn& b) { return a.sorted == b.sorted; }
};

template <class Real, class X, class Y> struct interp_fn : search_op {
    static constexpr const char* name = "interp";
    table<X> points;
    table<Y> values;

    template <class P, class... Held>
    TENFOLD_HD TENFOLD_FUSED auto operator()(const P& x, const Held&...) const {
        return on_array(x, [&]<class T, index_t N>(const array<T, N>& lanes) {
            const auto places = points.template places_of<true>(lanes);
            array<Real, N> results;
            for (index_t k = 0; k < N; ++k)
                results[k] = static_cast<Real>(
                    between(most(places[k] - 1, 0), least(places[k], points.length - 1), lanes[k]));
            return results;
        });
    }
    friend bool operator==(const interp_fn& a, const interp_fn& b) {
        return a.points == b.points && a.values == b.values;
    }

  private:
    using wide = promote_t<Real, double>;

    template <class T> TENFOLD_HD wide between(index_t left, index_t after, T x) const {
        const auto low = simd::convert<wide>(values[left]),
                   high = simd::convert<wide>(values[after]);
        if (simd::is_nan(x)) return simd::convert<wide>(x);
        if (by_value_fn<equal_fn>{}(points[left], x) || low == high || left == after) return low;
        const wide slope = (high - low) / distance(points[left], points[after]),
                   from_left = low + simd::multiply(slope, distance(points[left], x));
        // Beside an infinity, only the other end gives a result.
        return simd::is_nan(from_left) ? high - simd::multiply(slope, distance(x, points[after]))
                                       : from_left;
    }

    /// Integers are subtracted before they are rounded.
    template <class A, class B> TENFOLD_HD static wide distance(A from, B to) {
        using exact = std::conditional_t<std::integral<A> && std::integral<B>, std::uint64_t, wide>;
        return static_cast<wide>(simd::convert<exact>(to) - simd::convert<exact>(from));
    }
};

template <bool AfterEquals, expression Sorted, operand_like X>
auto searched(Sorted&& sorted, X&& x) {
    using T = value_t<Sorted>;
    using U = operand_value_t<X>;
    static_assert(!is_complex<T> && !is_complex<U>,
                  "tenfold: complex numbers have no order; use abs(z) or real(z)");
    auto [items, held] = as_table(std::forward<Sorted>(sorted));
    const search_fn<T, AfterEquals> search{{}, items};
    // As in a comparison, a floating scalar has the type of the table, so 0.1 finds 0.1f.
    if constexpr (!expression<X> && kind_of<T> == kind::floating && kind_of<U> == kind::floating)
        return make_map(search, hold_as<computed_t<T>>(simd::convert<T>(x)), std::move(held));
    else return make_map(search, hold_as<plain_number_t<U>>(std::forward<X>(x)), std::move(held));
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// For each x, the place in a vector before which it belongs, as an int64. The vector ascends, with
/// NaN last, and is evaluated at once if it is a formula. They compare by value, whatever their
/// types.
/// @like real
template <expression Sorted, detail::operand_like X> auto searchsorted(Sorted&& sorted, X&& x) {
    return detail::searched<false>(std::forward<Sorted>(sorted), std::forward<X>(x));
}

template <expression Sorted, detail::operand_like X>
auto searchsorted(Sorted&& sorted, X&& x, right_t) {
    return detail::searched<true>(std::forward<Sorted>(sorted), std::forward<X>(x));
}

/// The broken line through a vector of `points` and their `values`, at each x. It is level past its
/// ends. The points ascend, and a vector that is a formula is evaluated at once. Integers give
/// double.
/// @like real
/// @throws shape_error if the two vectors differ in length.
/// @throws value_error if they are empty.
template <detail::operand_like X, expression Points, expression Values>
auto interp(X&& x, Points&& points, Values&& values) {
    using common = detail::promoted_t<X, Points, Values>;
    static_assert(detail::arithmetic<common>, "tenfold: interp takes real numbers");
    auto [from, held_points] = detail::as_table(std::forward<Points>(points));
    auto [to, held_values] = detail::as_table(std::forward<Values>(values));
    if (from.length != to.length)
        detail::fail<shape_error>("interp: there are ", from.length, " points and ", to.length,
                                  " values");
    if (from.length == 0) detail::fail<value_error>("interp: there are no points");
    using real = detail::real_or_double_t<detail::computed_t<common>>;
    return detail::result_for<common>(detail::make_map(
        detail::interp_fn<real, detail::value_t<Points>, detail::value_t<Values>>{{}, from, to},
        detail::hold_as<detail::plain_number_t<detail::operand_value_t<X>>>(std::forward<X>(x)),
        std::move(held_points), std::move(held_values)));
}

/// @page selecting

/// With a vector of counts, each element comes as many times as its own count says. They are read
/// at once.
/// @throws shape_error if there is neither one count nor one for each element along the axis.
template <expression X, detail::index_tensor Counts, detail::axis_like Axis>
auto repeat(X&& x, const Counts& counts, Axis axis) {
    static_assert(detail::rank_v<Counts> == 1 && detail::integer<detail::value_t<Counts>>,
                  "tenfold: the counts of repeat are an integer, or a vector of them");
    const index_t extent = detail::extent_along(
        detail::shape_of(x), detail::checked_axis<detail::rank_v<X>>("repeat", axis));
    if (counts.size() != extent && counts.size() != 1)
        detail::fail<shape_error>("repeat: there are ", counts.size(),
                                  " counts for an axis of extent ", extent);
    const auto each = tenfold::cast<index_t>(tenfold::broadcast_to(counts, extent));
    if (const index_t fewest = tenfold::min(each, initial(0)); fewest < 0)
        detail::fail<value_error>("repeat: the count ", fewest, " is negative");
    if (tenfold::sum(each, dtype<double>).item() >= 0x1p62)
        detail::fail<shape_error>("repeat: the result is too large: its size overflows 64 bits");
    const index_t total = tenfold::sum(each);
    return tenfold::take(
        detail::with_an_axis(std::forward<X>(x)),
        tenfold::searchsorted(tenfold::cumsum(each, 0), tenfold::arange(total), right), axis);
}

template <expression X, detail::index_tensor Counts> auto repeat(X&& x, const Counts& counts) {
    return tenfold::repeat(tenfold::flatten(detail::hold(std::forward<X>(x))), counts, axis<0>);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
