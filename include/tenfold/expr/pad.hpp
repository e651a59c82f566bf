// The node that continues its child past the ends of its axes. A roll is a periodic one that keeps
// its shape. It computes nothing: lowering pushes it down to the operands.
#pragma once

#include <tenfold/expr/lazy.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// What lies past the ends of an axis.
enum class boundary : std::uint8_t {
    periodic,
    edge,
    reflect,
    outside, ///< over a generator, whose element is then the number of axes that it is outside of
};

/// Where an index leads, how that moves with the index, and for how many indices below and above.
struct stretch {
    index_t position, slope, below, above;
};

/// The indices after which a boundary repeats itself, or 0.
TENFOLD_HD constexpr index_t cycle_of(boundary ends, index_t length) {
    return ends == boundary::periodic  ? most(length, 1)
           : ends == boundary::reflect ? most(2 * length - 2, 1)
                                       : 0;
}

/// The stretch around an index of an axis. If the boundary has a cycle, it is not negative.
TENFOLD_HD TENFOLD_INLINE constexpr stretch stretch_at(boundary ends, index_t at, index_t length) {
    const index_t cycle = cycle_of(ends, length);
    if (cycle > 0 && at >= cycle) at = at - cycle < cycle ? at - cycle : at % cycle;
    const bool counts = ends == boundary::outside;
    if (at < 0) return {counts ? 1 : 0, 0, INT64_MAX, -at - 1};
    if (at < length) return {counts ? 0 : at, counts ? 0 : 1, at, length - 1 - at};
    if (cycle > 0) return {cycle - at, -1, at - length, cycle - 1 - at};
    return {counts ? 1 : length - 1, 0, at - length, INT64_MAX};
}

namespace abi_types {

/// Element i is the child's at i + start.
template <node Child, class Extents>
struct [[nodiscard]] pad_node
    : lazy<pad_node<Child, Extents>, node_kind::pad, value_t<Child>, Extents, memory_t<Child>> {
    using pad_node::lazy::lazy;
    using pad_node::lazy::operator=;
    const char* name;
    Child child;
    dims<Extents::rank> start;
    boundary ends;

    constexpr pad_node(const char* op, Child&& source, const Extents& extents,
                       const dims<Extents::rank>& from, boundary kind)
        : pad_node::lazy(extents), name(op), child(std::move(source)), start(from), ends(kind) {}

    template <class... C> using with = pad_node<only_t<C...>, Extents>;
    template <node C> constexpr with<C> over(C other) const {
        return {name, std::move(other), extents_of(*this), start, ends};
    }
};

} // namespace abi_types

} // namespace tenfold::detail::inline TENFOLD_ABI
