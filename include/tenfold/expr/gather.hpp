// Nodes that read their source in an order that is not affine. Like the shape ops they compute
// nothing: lowering pushes them down to the operands, so only what is read is computed.
#pragma once

#include <tenfold/expr/reindex.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// What the values of an index tensor must be within.
struct index_range {
    const char* op;
    index_t extent;

    TENFOLD_HD constexpr bool holds(index_t index) const {
        return static_cast<std::uint64_t>(index) < static_cast<std::uint64_t>(extent);
    }
    [[noreturn]] void refuse(index_t index) const {
        fail<index_error>(op, ": index ", index, " is out of range for an axis of extent ", extent);
    }
    constexpr index_t checked(index_t index) const {
        if (!holds(index)) refuse(index);
        return index;
    }
};

/// Element i is the source's at `map(i)`, moved along `axis` by element i of the indices, which
/// broadcast to the result.
template <node Indices, node Source, class Extents>
struct gather_node : lazy<gather_node<Indices, Source, Extents>, node_kind::gather, value_t<Source>,
                          Extents, joint_memory_t<Indices, Source>> {
    using map_type = index_map<Extents::rank, rank_v<Source>>;

    tuple<Indices, Source> children;
    map_type map;
    int axis;
    index_range range;

    constexpr gather_node(Indices&& at, Source&& from, const map_type& by, int along,
                          index_range within)
        : gather_node::lazy(Extents(by.shape)), children{{std::move(at)}, {std::move(from)}},
          map(by), axis(along), range(within) {}

    constexpr const Indices& indices() const { return slot<0>(children); }
    constexpr const Source& source() const { return slot<1>(children); }
};

/// Element i is the child's at (i + rotation) modulo the shape.
template <node Child>
struct roll_node
    : lazy<roll_node<Child>, node_kind::roll, value_t<Child>, extents_t<Child>, memory_t<Child>> {
    Child child;
    dims<rank_v<Child>> rotation;

    constexpr roll_node(Child&& source, const dims<rank_v<Child>>& by)
        : roll_node::lazy(extents_of(source)), child(std::move(source)), rotation(by) {}
};

} // namespace tenfold::detail::inline TENFOLD_ABI
