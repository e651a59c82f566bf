// Which stages can run inside the tiles of another, and how their axes line up with its axes.
#pragma once

#include <tenfold/plan/passes.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// Finds, for each axis of a reader, the axis of stage `read` that operand `o` walks along it.
/// Fails unless `o` reads the whole result, merely permuted or broadcast.
inline bool match_axes(const stage& reader, const operand& o, const stage& read,
                       axis_numbers& match) {
    if (o.through != nullptr || o.offset != 0 || (reader.transforms() && &o != reader.first))
        return false;
    const loop_dims& extents = o.extents != nullptr ? *o.extents : reader.shape;
    axis_set unmatched = 0;
    for (int j = 0; j < read.rank; ++j)
        if (read.output().stride[j] != 0) unmatched |= axis_bit(j);
    for (int k = 0; k < reader.rank; ++k) {
        match[k] = none;
        if (o.stride[k] == 0) continue;
        for (int j = 0; j < read.rank; ++j)
            if (contains(unmatched, j) && read.output().stride[j] == o.stride[k] &&
                read.shape[j] == extents[k])
                match[k] = j;
        if (match[k] == none) return false;
        unmatched &= ~axis_bit(match[k]);
    }
    return unmatched == 0;
}

/// Takes a stage out of any group, with its whole shape for a tile. Grouping begins with this.
inline void ungroup(const graph& g, int id) {
    planned_stage& s = g[id];
    s.group = s.leader = none;
    s.first_member = id;
    s.pinned = s.is_piece;
    s.carried = s.reduced;
    s.has_halos = s.is_peeled = s.is_late = s.reads_output = false;
    s.routes = nullptr;
    s.seams = s.uneven = 0;
    s.readers_in_group = 0;
    s.needed_until = s.skew = 0;
    for (int k = 0; k < s.rank; ++k) s.tile[k] = s.shape[k];
}

/// Whether a stage's result is read only within the tiles of another.
inline bool is_fused(const graph& g, int id) { return g[id].group != id && g[id].leader == none; }

inline bool is_fused_into(const graph& g, int id, int root) {
    return g[id].group == root && is_fused(g, id);
}

/// Calls f(id) for the stages that run in the tiles of a root, and last for the root.
template <std::invocable<int> F> void for_each_in_group(const graph& g, int root, F f) {
    for (int id = g[root].first_member; id <= root; ++id)
        if (g[id].group == root) f(id);
}

/// The most bytes that the results of a root's fused stages take at any time, for one tile.
[[gnu::cold]] inline double tile_scratch(const graph& g, int root) {
    double bytes = 0, peak = 0;
    for_each_in_group(g, root, [&](int s) {
        if (is_fused(g, s)) peak = most(peak, bytes += g[s].result_bytes(g[s].tile));
        for (const operand& o : g[s].inputs())
            if (o.from == source::stage && is_fused_into(g, o.stage, root) &&
                g[o.stage].last_reader == s &&
                std::none_of(&o + 1, &std::as_const(g[s].output()),
                             [&](const operand& later) { return later.stage == o.stage; }))
                bytes -= g[o.stage].result_bytes(g[o.stage].tile);
    });
    return peak;
}

/// Gives a group's tiles an extent along one axis of its root.
inline void set_tile(const graph& g, int root, int axis, index_t extent) {
    for_each_in_group(g, root, [&](int s) { g[s].tile[g[s].own_axis[axis]] = extent; });
}

/// Puts into the group of `root` the stages that it leads, and every stage that is not pinned and
/// that only the group reads. A member can be cut into tiles along axis k of the root if its
/// `own_axis[k]` is set: different tiles then read different parts of its result, so each part is
/// still computed once. Products stand alone, unless the group is to be cut `along` a given axis:
/// it then takes only the stages that can be. `matches` is as `match_axes`.
template <std::predicate<planned_stage&, const operand&, axis_numbers&> Matches>
void gather_group(const graph& g, int root, int along, Matches matches) {
    int lowest = root; // as far down as a member may be
    for (int s = root - 1; s >= g[root].first_member; --s) {
        if (g[s].group == root) g[s].group = none;
        if (g[s].leader == root) lowest = s;
    }

    for (int s = root; s >= lowest; --s) {
        planned_stage& reader = g[s];
        if (s == root || reader.leader == root) {
            reader.group = root;
            for (int k = 0; k < reader.rank; ++k) reader.own_axis[k] = k;
        } else if (!reader.pinned && reader.readers > 0 &&
                   reader.readers_in_group == reader.readers &&
                   (along == none ? !reader.multiplies() : reader.own_axis[along] != none)) {
            reader.group = root;
        }
        if (reader.group != root) continue;
        g[root].first_member = s;
        if (reader.multiplies() && along == none) continue;
        for (const operand& o : reader.inputs()) {
            axis_numbers match;
            if (o.from != source::stage || !matches(reader, o, match)) continue;
            planned_stage& read = g[o.stage];
            for (int k = 0; k < g[root].rank; ++k) {
                int axis = reader.own_axis[k] == none ? none : match[reader.own_axis[k]];
                if (axis != none && contains(read.reduced, axis)) axis = none; // it needs all
                read.own_axis[k] =
                    read.readers_in_group == 0 || read.own_axis[k] == axis ? axis : none;
            }
            if (++read.readers_in_group == read.readers) lowest = least(lowest, o.stage);
        }
    }
    for_each_in_group(g, root, [&](int s) {
        for (const operand& o : g[s].inputs())
            if (o.from == source::stage) g[o.stage].readers_in_group = 0;
    });
}

/// The same through whole reads alone. So that planning is linear, it looks no further down than
/// `lowest` for what may yet have to leave the group.
[[gnu::noinline]] inline void gather_group(const graph& g, int root, int along = none,
                                           int lowest = 0) {
    gather_group(g, root, along, [&](const stage& reader, const operand& o, axis_numbers& match) {
        return (o.stage >= lowest || (along == none && g[o.stage].is_map())) &&
               match_axes(reader, o, g[o.stage], match);
    });
}

} // namespace tenfold::detail::inline TENFOLD_ABI
