// The pieces of a stage that joins. Each is an elementwise stage that belongs to no group: the join
// runs the part of it that falls into a tile.
#pragma once

#include <tenfold/plan/build.hpp>
#include <tenfold/plan/group.hpp>

#include <algorithm>

namespace tenfold::detail::inline TENFOLD_ABI {

/// Calls f(piece, where it begins) for the pieces that reach into [from, to) of the joined axis.
template <std::invocable<const stage&, index_t> F>
void for_each_piece(const graph& g, const stage& join, index_t from, index_t to, F f) {
    if (join.listed.empty()) {
        index_t end = 0;
        for (const operand& o : join.inputs()) {
            if (o.from != source::stage) continue; // an empty piece
            const index_t begin = std::exchange(end, end + g[o.stage].shape[join.joined]);
            if (begin < to && from < end) f(g[o.stage], begin);
        }
        return;
    }
    // One stage stands for all listed pieces.
    stage piece = g[join.first->stage];
    operand input = *piece.first;
    piece.first = &input;
    auto next = std::partition_point(join.listed.begin(), join.listed.end(),
                                     [&](const listed_piece& p) { return p.end <= from; });
    for (; next != join.listed.end() && next->begin < to; ++next) {
        input.data = next->data;
        for (int k = 0; k < max_rank; ++k) input.stride[k] = next->strides[k];
        piece.shape[join.joined] = next->end - next->begin;
        f(piece, next->begin);
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI
