// Nodes that lay pieces end to end along an axis.
#pragma once

#include <tenfold/expr/leaves.hpp>

#include <span>

namespace tenfold::detail::inline TENFOLD_ABI {

namespace abi_types {

template <class T, class Extents, node... Pieces>
struct [[nodiscard]] join_node : lazy<join_node<T, Extents, Pieces...>, node_kind::join, T, Extents,
                                      joint_memory_t<Pieces...>> {
    using join_node::lazy::operator=;

    const char* name;
    tuple<Pieces...> children;
    int axis;

    constexpr join_node(const char* op, const Extents& extents, int along, Pieces&&... pieces)
        : join_node::lazy(extents), name(op), children{{std::move(pieces)}...}, axis(along) {}
};

} // namespace abi_types

/// A tensor that is not empty, in a list whose length the types do not know.
struct listed_piece {
    const void* data;
    index_t begin, end; ///< along the joined axis
    /// From the last axis, with 0 for an extent of 1. Null if it is contiguous and row-major.
    const dims<max_rank>* strides;
};

namespace abi_types {

template <class T, class Extents, class Memory>
struct [[nodiscard]] listed_join_node
    : lazy<listed_join_node<T, Extents, Memory>, node_kind::join, T, Extents, Memory> {
    using listed_join_node::lazy::operator=;

    const char* name;
    std::span<const listed_piece> pieces;
    std::shared_ptr<const void> owner; ///< of that list, and of tensors that were temporaries
    int axis;

    listed_join_node(const char* op, const Extents& extents, int along,
                     std::span<const listed_piece> list, std::shared_ptr<const void> keeper)
        : listed_join_node::lazy(extents), name(op), pieces(list), owner(std::move(keeper)),
          axis(along) {}
};

} // namespace abi_types

} // namespace tenfold::detail::inline TENFOLD_ABI
