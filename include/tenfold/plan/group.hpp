// Which stages can run inside the tiles of another, and how their axes line up with its axes.
#pragma once

#include <tenfold/plan/graph.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// Finds, for each axis of a reader, the axis of stage `read` that operand `o` walks along it.
/// Fails unless `o` reads the whole result, merely permuted or broadcast.
inline bool match_axes(const stage& reader, const operand& o, const stage& read,
                       axis_numbers& match) {
    if (o.through != nullptr || o.offset != 0) return false;
    axis_set unmatched = 0;
    for (int j = 0; j < read.rank; ++j)
        if (read.output().stride[j] != 0) unmatched |= axis_bit(j);
    for (int k = 0; k < reader.rank; ++k) {
        match[k] = none;
        if (o.stride[k] == 0) continue;
        for (int j = 0; j < read.rank; ++j)
            if (contains(unmatched, j) && read.output().stride[j] == o.stride[k] &&
                read.shape[j] == reader.shape[k])
                match[k] = j;
        if (match[k] == none) return false;
        unmatched &= ~axis_bit(match[k]);
    }
    return unmatched == 0;
}

/// Whether a stage's result is read only within the tiles of another.
inline bool is_fused(const graph& g, int id) { return g[id].group != id && g[id].leader == none; }

/// Puts into the group of `root` the stages that it leads, and every stage that is not pinned and
/// that only the group reads. A member can be cut into tiles along axis k of the root if its
/// `own_axis[k]` is set: different tiles then read different parts of its result, so each part is
/// still computed once.
inline void gather_group(const graph& g, int root) {
    for (int s = 0; s < root; ++s) {
        if (g[s].group == root) g[s].group = none;
        g[s].readers_in_group = 0;
    }

    for (int s = root; s >= 0; --s) {
        stage& reader = g[s];
        if (s == root || reader.leader == root) {
            reader.group = root;
            for (int k = 0; k < reader.rank; ++k) reader.own_axis[k] = k;
        } else if (!reader.pinned && reader.readers > 0 &&
                   reader.readers_in_group == reader.readers) {
            reader.group = root;
        }
        if (reader.group != root) continue;
        for (const operand& o : reader.inputs()) {
            axis_numbers match;
            if (o.from != source::stage || !match_axes(reader, o, g[o.stage], match)) continue;
            stage& read = g[o.stage];
            for (int k = 0; k < g[root].rank; ++k) {
                int axis = reader.own_axis[k] == none ? none : match[reader.own_axis[k]];
                if (axis != none && contains(read.reduced, axis)) axis = none; // it is scanned
                read.own_axis[k] =
                    read.readers_in_group == 0 || read.own_axis[k] == axis ? axis : none;
            }
            ++read.readers_in_group;
        }
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI
