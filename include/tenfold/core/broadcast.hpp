// NumPy's broadcasting, for static extents and for shapes.
#pragma once

#include <tenfold/core/extents.hpp>

namespace tenfold::detail {

/// The extent of axis `k` of a shape that is padded with leading ones to rank `rank`.
template <index_t Rank>
TENFOLD_INLINE constexpr index_t padded_extent(const array<index_t, Rank>& shape, int rank, int k) {
    const index_t own = k - (rank - Rank);
    return own < 0 ? 1 : shape[own];
}

template <int Rank> struct static_broadcast_result {
    dims<Rank> statics = filled<Rank>(1);
    bool valid = true;
};

template <class... Extents> constexpr auto static_broadcast() {
    constexpr int rank = [] {
        int highest = 0;
        ((highest = most(highest, Extents::rank)), ...);
        return highest;
    }();
    static_broadcast_result<rank> result;
    for (int k = 0; k < rank; ++k) {
        index_t& joint = result.statics[k];
        for (const index_t extent : {padded_extent(Extents::statics, rank, k)...}) {
            if (joint == 1 || (joint == dyn && extent != 1)) joint = extent;
            else if (extent != 1 && extent != dyn && extent != joint) result.valid = false;
        }
    }
    return result;
}

template <class... Extents>
concept broadcastable = static_broadcast<Extents...>().valid;

template <class... Extents>
using broadcast_extents = extents_for<static_broadcast<Extents...>().statics>;

[[noreturn, gnu::cold, gnu::noinline]] inline void
fail_broadcast(const char* op, std::initializer_list<message_part> shapes) {
    std::string list;
    for (std::size_t left = shapes.size(); const message_part& shape : shapes) {
        shape.append_to(list);
        list.append(--left > 1 ? ", " : left == 1 ? " and " : "");
    }
    fail<shape_error>(op, ": shapes ", list.c_str(), " do not broadcast");
}

/// The shape that `shapes` broadcast to, with -1 where they conflict. Being const, it lets the
/// caller see that a tensor which a formula names twice is the same.
template <int Rank, index_t... Ranks>
[[gnu::noinline, gnu::const]] constexpr dims<Rank> joint_shape(array<index_t, Ranks>... shapes) {
    dims<Rank> result{};
    TENFOLD_UNROLL
    for (int k = 0; k < Rank; ++k) {
        index_t joint = 1;
        ((joint = joint == 1 ? padded_extent(shapes, Rank, k) : joint), ...);
        const bool fits =
            ((padded_extent(shapes, Rank, k) == joint || padded_extent(shapes, Rank, k) == 1) &&
             ...);
        result[k] = fits ? joint : -1;
    }
    return result;
}

template <int Rank, index_t... Ranks>
[[noreturn, gnu::cold, gnu::noinline]] void refuse_joint_shape(const char* op,
                                                               array<index_t, Ranks>... shapes) {
    const dims<Rank> joint = joint_shape<Rank>(shapes...);
    for (const index_t extent : joint)
        if (extent < 0) fail_broadcast(op, {shapes...});
    fail_shape(op, joint);
}

template <index_t Rank, index_t Other>
TENFOLD_INLINE constexpr bool covers([[maybe_unused]] const array<index_t, Rank>& shape,
                                     [[maybe_unused]] const array<index_t, Other>& other) {
    bool fits = true;
    TENFOLD_UNROLL
    for (int k = 0; k < Other; ++k)
        fits = fits && (other[k] == shape[k + Rank - Other] || other[k] == 1);
    return fits;
}

/// The shape that `shapes` broadcast to. Only the usual case, that it is the first, is
/// compiled at each use.
template <int Rank, index_t First, index_t... Ranks>
TENFOLD_INLINE constexpr dims<Rank> broadcast_shapes(const char* op,
                                                     const array<index_t, First>& first,
                                                     const array<index_t, Ranks>&... rest) {
    if constexpr (First == Rank) {
        if ((covers(first, rest) && ...)) [[likely]]
            return first;
    } else if constexpr (First == 0 && sizeof...(Ranks) == 1) {
        return (rest, ...);
    }
    dims<Rank> joint = joint_shape<Rank>(first, rest...);
    if (!is_possible(joint)) refuse_joint_shape<Rank>(op, first, rest...);
    return joint;
}

/// Whether `from` broadcasts to exactly `to`. With `Static`, dyn matches any extent.
template <bool Static = false, index_t From, index_t To>
TENFOLD_INLINE constexpr bool broadcasts_to(const array<index_t, From>& from,
                                            const array<index_t, To>& to) {
    if constexpr (From > To) {
        return false;
    } else {
        TENFOLD_UNROLL
        for (int k = 0; k < From; ++k) {
            const index_t target = to[k + To - From];
            if (Static && (from[k] == dyn || target == dyn)) continue;
            if (from[k] != target && from[k] != 1) return false;
        }
        return true;
    }
}

template <class From, class To>
concept broadcastable_to = broadcasts_to<true>(From::statics, To::statics);

} // namespace tenfold::detail
