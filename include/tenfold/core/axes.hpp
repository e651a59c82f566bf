// Axes as arguments: static or chosen at run time, one or several.
#pragma once

#include <tenfold/core/extents.hpp>

#include <cstdint>

namespace tenfold {

struct whole_t {};
/// A whole axis, or a bound of a slice or of `clamp` that is left out.
inline constexpr whole_t _{};

template <index_t... As> struct axes_t {};

/// Axes known at compile time: static extents are kept, and a bad axis does not compile.
template <index_t... As> inline constexpr axes_t<As...> axes{};
template <index_t A> inline constexpr axes_t<A> axis{};

namespace detail {

/// A set of axes: bit k stands for axis k.
using axis_set = std::uint32_t;

TENFOLD_HD constexpr axis_set axis_bit(index_t k) { return axis_set{1} << k; }
TENFOLD_HD constexpr bool contains(axis_set set, index_t k) { return (set & axis_bit(k)) != 0; }

/// What an op reads when no axis is given.
struct all_axes {};

template <class A> inline constexpr bool is_static_axes = std::same_as<A, all_axes>;
template <index_t... As> inline constexpr bool is_static_axes<axes_t<As...>> = true;

template <index_t... As> constexpr dims<sizeof...(As)> axis_list(axes_t<As...>) { return {As...}; }
template <class I>
    requires integer<I> || enumerator<I>
constexpr dims<1> axis_list(I axis) {
    return filled<1>(to_index(axis));
}
template <integer_array List> constexpr auto axis_list(const List& list) { return to_dims(list); }
template <index_t N> constexpr auto axis_list(const array<index_t, N>& list) { return list; }

template <class A>
concept axes_like = requires(const A& value) { detail::axis_list(value); };

template <axes_like A>
inline constexpr int axis_count = length_of(decltype(axis_list(std::declval<A>())){});

template <class A>
concept axis_like = axes_like<A> && axis_count<A> == 1;

/// As in PyTorch, rank 0 accepts the axes 0 and -1.
constexpr bool is_axis(index_t axis, int rank) {
    return axis >= -most(rank, 1) && axis < most(rank, 1);
}
constexpr int wrap_axis(index_t axis, int rank) {
    return static_cast<int>(axis < 0 ? axis + most(rank, 1) : axis);
}

template <index_t N> constexpr bool are_distinct_axes(const array<index_t, N>& list, int rank) {
    axis_set seen = 0;
    for (const index_t axis : list) {
        if (!is_axis(axis, rank) || contains(seen, wrap_axis(axis, rank))) return false;
        seen |= axis_bit(wrap_axis(axis, rank));
    }
    return true;
}

template <class A, int Rank>
concept valid_axes = !is_static_axes<A> || are_distinct_axes(axis_list(A{}), Rank);

/// The listed axes, counted from the front.
template <int Rank, axes_like A>
TENFOLD_INLINE constexpr auto checked_axes(const char* op, const A& axes) {
    static_assert(is_true<valid_axes<A, Rank>>,
                  "tenfold: an axis is out of range for this rank, or repeated");
    auto list = axis_list(axes);
    if constexpr (valid_axes<A, Rank>) {
        for (const index_t axis : list)
            if (!is_axis(axis, Rank))
                fail<axis_error>(op, ": axis ", axis, " is out of range for rank ", Rank);
        if (!are_distinct_axes(list, Rank))
            fail<axis_error>(op, ": axes ", list, " repeat an axis");
    }
    for (index_t& axis : list) axis = is_axis(axis, Rank) ? wrap_axis(axis, Rank) : 0;
    return list;
}

template <int Rank, axis_like A> TENFOLD_INLINE constexpr int checked_axis(const char* op, A axis) {
    return static_cast<int>(checked_axes<Rank>(op, axis)[0]);
}

template <int Rank, axes_like A>
TENFOLD_INLINE constexpr axis_set checked_axis_set(const char* op, const A& axes) {
    axis_set set = 0;
    for (const index_t axis : checked_axes<Rank>(op, axes)) set |= axis_bit(axis);
    return Rank == 0 ? 0 : set;
}
template <int Rank> constexpr axis_set checked_axis_set(const char*, all_axes) {
    return axis_bit(Rank) - 1;
}

/// The static extents that `shape_for(axis)` gives. For an axis chosen at run time, those on which
/// all axes agree.
template <int Rank, axis_like A, std::invocable<int> F> constexpr auto statics_over(F shape_for) {
    if constexpr (is_static_axes<A>) {
        return shape_for(checked_axis<Rank>("", A{}));
    } else {
        auto joint = shape_for(0);
        for (int axis = 1; axis < Rank; ++axis) {
            const auto other = shape_for(axis);
            for (int k = 0; k < length_of(joint); ++k)
                if (joint[k] != other[k]) joint[k] = dyn;
        }
        return joint;
    }
}

/// An index counted from the front.
constexpr index_t checked_index(index_t index, index_t extent, int axis) {
    if (static_cast<std::uint64_t>(index) < static_cast<std::uint64_t>(extent)) [[likely]]
        return index;
    if (index < -extent || index >= 0)
        fail<index_error>("index ", index, " is out of range for axis ", axis, " of extent ",
                          extent);
    return index + extent;
}

} // namespace detail
} // namespace tenfold
