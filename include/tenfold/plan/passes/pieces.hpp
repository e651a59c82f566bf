// The pieces of a stage that joins. Each is an elementwise stage that belongs to no group: the join
// runs the part of it that falls into a tile.
#pragma once

#include <tenfold/plan/passes/build.hpp>
#include <tenfold/plan/passes/group.hpp>

#include <algorithm>

namespace tenfold::detail::inline TENFOLD_ABI {

inline std::span<const listed_piece> listed_between(const stage& join, index_t from, index_t to) {
    const auto all = join.listed;
    return {std::partition_point(all.begin(), all.end(),
                                 [&](const listed_piece& p) { return p.end <= from; }),
            std::partition_point(all.begin(), all.end(),
                                 [&](const listed_piece& p) { return p.begin < to; })};
}

/// Calls f(piece, where it begins) for the pieces that reach into [from, to) of the joined axis.
/// Listed ones may be many and small, so each is first offered to `is_left`, which is quicker.
template <std::invocable<const stage&, index_t> F, std::predicate<const listed_piece&> IsLeft>
void for_each_piece(const graph& g, const stage& join, index_t from, index_t to, IsLeft is_left,
                    F f) {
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
    for (const listed_piece& each : listed_between(join, from, to)) {
        if (!is_left(each)) continue;
        input.data = each.data;
        piece.shape[join.joined] = each.end - each.begin;
        if (each.strides == nullptr) set_dense_strides(input.stride, piece.shape, piece.rank);
        else std::copy_n(each.strides->begin(), max_rank, input.stride.begin());
        f(piece, each.begin);
    }
}

/// The same for all pieces.
template <std::invocable<const stage&, index_t> F>
void for_each_piece(const graph& g, const stage& join, F f) {
    for_each_piece(
        g, join, 0, join.shape[join.joined], [](const listed_piece&) { return true; }, f);
}

} // namespace tenfold::detail::inline TENFOLD_ABI
