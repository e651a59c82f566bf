// The node that reads its source where an index tensor says. Like the shape ops it computes
// nothing: lowering pushes it down to the operands, so only what is read is computed.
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
    TENFOLD_INLINE constexpr index_t checked(index_t index) const {
        if (!holds(index))
            index_range{op, extent}.refuse(index); // a copy, so this needs no address
        return index;
    }
};

namespace abi_types {

/// Element i is the source's at `map(i)`, moved along `axis` by element i of the indices, which
/// broadcast to the result.
template <node Indices, node Source, class Extents>
struct [[nodiscard]] gather_node : lazy<gather_node<Indices, Source, Extents>, node_kind::gather,
                                        value_t<Source>, Extents, joint_memory_t<Indices, Source>> {
    using gather_node::lazy::lazy;
    using gather_node::lazy::operator=;
    using indices_type = Indices;
    using map_type = index_map<Extents::rank, rank_v<Source>>;

    tuple<Indices, Source> children;
    map_type map;
    index_t axis;
    index_range range;

    TENFOLD_INLINE constexpr gather_node(Indices&& at, Source&& from, const map_type& by,
                                         index_t along, index_range within)
        : gather_node::lazy(Extents(by.shape)), children{{std::move(at)}, {std::move(from)}},
          map{by.shape, by.origin, by.step}, axis(along), range(within) {}

    // Member by member: see reduce_node.
    TENFOLD_INLINE constexpr gather_node(const gather_node& x)
        : gather_node::lazy(x), children{{x.indices()}, {x.source()}},
          map{x.map.shape, x.map.origin, x.map.step}, axis(x.axis), range(x.range) {}
    TENFOLD_INLINE constexpr gather_node(gather_node&& x) noexcept
        : gather_node(std::move(slot<0>(x.children)), std::move(slot<1>(x.children)), x.map, x.axis,
                      x.range) {}
    ~gather_node() = default;

    constexpr const Indices& indices() const { return slot<0>(children); }
    constexpr const Source& source() const { return slot<1>(children); }
};

} // namespace abi_types

} // namespace tenfold::detail::inline TENFOLD_ABI
