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

/// Makes `part` the graph, grouped already, that writes a box of a piece from `start` on to
/// `output`. `base_of(input)` tells where the result of a stage is.
template <std::invocable<const operand&> BaseOf>
void describe_part(graph& part, const stage& piece, const loop_dims& start, const loop_dims& box,
                   const operand& output, BaseOf base_of) {
    stage& s = part[add_stage(part, open_like(part, piece), output.element, piece.rank, box)];
    s.output() = output;
    s.readers = 1;
    for (operand& o : std::span(s.first, &s.position())) {
        if (o.from == source::stage) {
            o.data = base_of(o);
            o.from = source::memory;
        }
        for (int k = 0; k < piece.rank; ++k) {
            if (&o != &s.output()) o.offset += start[k] * o.stride[k];
            if (box[k] == 1) o.stride[k] = 0;
        }
    }
    ungroup(part, 0);
    gather_group(part, 0);
}

} // namespace tenfold::detail::inline TENFOLD_ABI
