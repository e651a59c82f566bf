// Turns each stage's axes into a nest of as few loops as its strides allow.
#pragma once

#include <tenfold/plan/passes/group.hpp>
#include <tenfold/plan/passes/order.hpp>
#include <tenfold/plan/passes/routes.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// Gives stage `id` its scratch. A result that lives for one tile is laid out in the order in which
/// it is computed, and its readers' strides follow.
inline void place_result(graph& g, int id) {
    planned_stage& s = g[id];
    operand& output = s.output();
    s.lives_in_tile = false;
    if (output.from != source::stage) return;
    const bool per_tile = is_fused(g, id);
    if (!per_tile) s.needed_until = most(s.needed_until, g.period_of(s.group).until);
    for (int k = 0; per_tile && k < g[s.group].rank; ++k)
        s.lives_in_tile = s.lives_in_tile || g[s.group].tile[k] != g[s.group].shape[k];

    index_t size = 1;
    loop_dims stride;
    clear_axes(stride);
    for (int k = 0; k < s.rank; ++k) {
        const int axis = s.order[k];
        const index_t extent = per_tile ? s.tile[axis] : s.shape[axis];
        if (contains(s.dropped(), axis) || extent == 1) continue;
        stride[axis] = size;
        size *= extent;
        // Boxes with halos have any width. Their rows start on cache lines, and in different sets.
        if (const index_t line = index_t{storage_alignment} / output.element->size;
            s.has_halos && per_tile && stride[axis] == 1 && extent >= 8 * line && line > 0)
            size = (divide_up(extent, line) | 1) * line;
    }
    // A reduction may run early, beside another, and a root writes during all its tiles.
    const index_t start = per_tile && (!s.reduces() || s.runs_in_boxes())
                              ? g.moment_of(id)
                              : g.period_of(s.group).from;
    for (const operand& o : s.outputs())
        s.result_at[o.part] =
            s.skew * o.element->size + g.reserve(o.element, size + s.skew, {start, s.needed_until},
                                                 s.lives_in_tile ? pool::local : pool::shared);
    if (!per_tile || std::equal(&stride[0], &stride[s.rank], output.stride.begin())) return;

    for (int reader = id + 1; reader <= s.last_reader && !s.has_halos; ++reader) {
        if (g[reader].group != s.group) continue;
        for (operand& o : g[reader].inputs()) {
            if (o.from != source::stage || o.stage != id) continue;
            for (int k = 0; k < g[reader].rank; ++k) {
                int axis = 0;
                while (o.stride[k] != 0 && output.stride[axis] != o.stride[k]) ++axis;
                if (o.stride[k] != 0) o.stride[k] = stride[axis];
            }
        }
    }
    for (operand& o : s.outputs()) assign_axes(o.stride, stride);
}

/// The root's tiled axes, in the order of the loops over tiles, innermost first. Reduced axes come
/// first, so that one tile's worth of states is all that is carried.
inline int tiled_axes(const planned_stage& root, axis_numbers& axes) {
    int count = 0;
    for (const bool reduced : {true, false})
        for (int k = 0; k < root.rank; ++k) {
            const int axis = root.order[k];
            if (root.tile[axis] != root.shape[axis] && contains(root.carried, axis) == reduced)
                axes[count++] = axis;
        }
    // With halos, a tile follows the one that it has most in common with.
    if (const auto tiles = [&](int t) { return root.shape[axes[t]] / root.tile[axes[t]]; };
        root.has_halos)
        for (int t = 1; t < count; ++t)
            if (tiles(t) > tiles(0) &&
                contains(root.carried, axes[t]) == contains(root.carried, axes[0]))
                std::swap(axes[t], axes[0]);
    return count;
}

struct box {
    loop_dims origin, shape;

    /// The position, before any indirection, of an operand's first element in it.
    index_t start_of(const operand& o, int rank) const {
        index_t position = o.offset;
        for (int k = 0; k < rank; ++k) position += origin[k] * o.stride[k];
        return position;
    }
};

/// The part of a stage that falls into one tile of its group.
inline box box_of_tile(const planned_stage& s, const index_t* tile) {
    box part{{}, s.tile};
    for (int t = 0; t < s.tile_loops; ++t) {
        const int own = s.tiled[t];
        part.origin[own] = tile[t] * s.tile[own];
        part.shape[own] = least(s.tile[own], s.shape[own] - part.origin[own]);
    }
    return part;
}

/// Sets the loops of `s`: at least two, and for a reduction at least one of each kind.
inline void build_nest(const graph& g, planned_stage& s) {
    const planned_stage& root = g[s.group];
    array<int, max_loops> axis_of; // the axis that gives each loop its strides, or none
    s.loops = 0;
    s.reduced_loops = s.uneven_loops = 0;
    const auto add_loop = [&](int axis, index_t extent, bool reduced) {
        axis_of[s.loops] = axis;
        s.extent[s.loops] = extent;
        if (reduced) s.reduced_loops |= axis_bit(s.loops);
        ++s.loops;
    };
    const auto continues_last_loop = [&](int axis) {
        const int last = s.loops - 1;
        if (last < 0 || contains(s.uneven_loops, last) ||
            contains(s.reduced_loops, last) != contains(s.reduced, axis))
            return false;
        for (const operand& o : s.operands())
            if (o.stride[axis] != o.stride[axis_of[last]] * s.extent[last]) return false;
        return true;
    };

    for (int k = 0; k < s.rank; ++k) {
        const int axis = s.order[k];
        const index_t extent = s.tile[axis];
        s.loop_of[axis] = none;
        if (extent == 1 || (s.count == 0 && contains(s.reduced, axis))) continue;
        if (!continues_last_loop(axis)) add_loop(axis, 1, contains(s.reduced, axis));
        s.unit[axis] = s.extent[s.loops - 1];
        s.extent[s.loops - 1] *= extent;
        if (extent != s.shape[axis] && s.shape[axis] % extent != 0) s.uneven |= axis_bit(axis);
        if (!contains(s.uneven, axis)) continue;
        s.loop_of[axis] = s.loops - 1;
        s.uneven_loops |= axis_bit(s.loops - 1);
    }
    if (s.accumulates() && s.reduced_loops == 0) add_loop(none, least(s.count, 1), true);
    while (s.loops < 2 || s.reduced_loops == axis_bit(s.loops) - 1) add_loop(none, 1, false);

    axis_numbers tiled;
    s.tile_loops = tiled_axes(root, tiled);

    s.carried_tiles = 1;
    for (int t = 0; t < s.tile_loops; ++t) {
        const int axis = axis_of[s.loops + t] = s.tiled[t] = s.own_axis[tiled[t]];
        s.extent[s.loops + t] = divide_up(root.shape[tiled[t]], root.tile[tiled[t]]);
        if (contains(s.reduced, axis)) s.reduced_loops |= axis_bit(s.loops + t);
        if (contains(root.carried, tiled[t])) s.carried_tiles *= s.extent[s.loops + t];
    }

    if (s.runs_in_boxes()) return;
    for (operand& o : s.operands()) {
        loop_dims by_axis;
        assign_axes(by_axis, o.stride);
        if (s.routes != nullptr) s.routes[&o - s.first].stride = by_axis;
        const bool per_tile = g.lives_in_tile(o);
        for (int k = 0; k < s.loops; ++k)
            o.stride[k] = axis_of[k] == none ? 0 : by_axis[axis_of[k]];
        for (int k = s.loops; k < s.loops + s.tile_loops; ++k)
            o.stride[k] = per_tile ? 0 : by_axis[axis_of[k]] * s.tile[axis_of[k]];
    }
}

/// Lays out the results in scratch, and gives every stage that runs its loops.
inline void build_nests(graph& g) {
    for (int s = g.last(); s > 0; --s) {
        const planned_stage& reader = g[s];
        if (reader.readers == 0) continue;
        for (const operand& o : reader.inputs()) {
            if (o.from != source::stage) continue;
            const index_t moment = reader.is_piece ? reader.needed_until
                                   : g[o.stage].group == reader.group
                                       ? g.moment_of(s)
                                       : g.period_of(reader.group).until;
            g[o.stage].needed_until = most(g[o.stage].needed_until, moment);
        }
    }
    for (int s = 0; s < g.stage_count; ++s) {
        if (g[s].group == none) continue;
        if (g.shifts != nullptr) g.shifts->plan_patches(g, g[s]);
        order_axes(g[s], !is_fused(g, s));
        place_result(g, s);
    }
    for (int s = 0; s < g.stage_count; ++s)
        if (g[s].group != none) build_nest(g, g[s]);
}

} // namespace tenfold::detail::inline TENFOLD_ABI
