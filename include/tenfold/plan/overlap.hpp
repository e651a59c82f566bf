// Makes an assignment act as if its right side were evaluated first.
#pragma once

#include <tenfold/plan/build.hpp>
#include <tenfold/plan/pieces.hpp>

#include <cstdint>

namespace tenfold::detail::inline TENFOLD_ABI {

/// A range of addresses, end excluded.
struct byte_range {
    index_t begin, end;
};

/// The bytes that an operand touches, leaving out the axes that move by a multiple of `period`.
inline byte_range reach(const stage& s, const operand& o, index_t period = 0) {
    const index_t size = o.element->size;
    byte_range range{};
    const auto start_at = [&](index_t offset) {
        range = {address_of(o.data) + offset * size, address_of(o.data) + (offset + 1) * size};
    };
    const auto extend = [&](int rank, const loop_dims& shape, const loop_dims& stride) {
        for (int k = 0; k < rank; ++k) {
            const index_t step = stride[k] * size;
            if (period == 0 || step % period != 0)
                (step < 0 ? range.begin : range.end) += step * (shape[k] - 1);
        }
    };
    start_at(o.offset);
    extend(s.rank, s.shape, o.stride);
    for (const detour* d = o.through; d != nullptr; d = d->next) {
        if (!d->is_lookup()) start_at(d->offset);
        extend(d->is_lookup() ? 1 : d->rank, d->shape, d->stride);
    }
    return range;
}

inline bool may_overlap(const stage& writer, const stage& reader, const operand& input) {
    const operand& output = writer.output();
    const byte_range written = reach(writer, output), read = reach(reader, input);
    if (written.end <= read.begin || read.end <= written.begin) return false;
    // Different columns of one matrix interleave, but are apart modulo the length of a row.
    for (int k = 0; k < writer.rank; ++k) {
        const index_t period = magnitude(output.stride[k]) * output.element->size;
        if (period == 0) continue;
        const byte_range a = reach(writer, output, period), b = reach(reader, input, period);
        const index_t gap = ((b.begin - a.begin) % period + period) % period;
        if (gap >= a.end - a.begin && gap + (b.end - b.begin) <= period) return false;
    }
    return true;
}

/// Whether `input` of a stage in the root's group reads each element before the root overwrites it.
inline bool reads_in_time(const stage& root, const stage& reader, const operand& input) {
    const operand& output = root.output();
    const bool is_root = &reader == &root;
    // The root's own reads must match its writes along every axis; a member's, along the tiled
    // ones.
    axis_set bound = 0, bound_here = 0;
    for (int k = 0; k < root.rank; ++k) {
        if (!is_root && root.tile[k] == root.shape[k]) continue;
        if (input.stride[reader.own_axis[k]] != output.stride[k]) return false;
        bound |= axis_bit(k);
        bound_here |= axis_bit(reader.own_axis[k]);
    }
    if (!is_root && bound == 0)
        return true; // one tile: the member is done before anything is written
    if (is_root && root.reduces() && root.count > 1) return false;
    if (input.through != nullptr || input.element->size != output.element->size ||
        address_of(input.data) + input.offset * input.element->size != address_of(output.data))
        return false;
    // Along its other axes, a member must stay within what this tile is about to write.
    for (int j = 0; j < reader.rank; ++j) {
        if (contains(bound_here, j) || input.stride[j] == 0) continue;
        int k = 0;
        while (k < root.rank && (contains(bound, k) || output.stride[k] != input.stride[j] ||
                                 root.shape[k] < reader.shape[j]))
            ++k;
        if (k == root.rank) return false;
        bound |= axis_bit(k);
    }
    return true;
}

inline bool pieces_may_overlap(const graph& g, const stage& root, const stage& join) {
    bool found = false;
    for_each_piece(g, join, 0, join.shape[join.joined], [&](const stage& piece, index_t) {
        for (const operand& o : piece.inputs())
            found = found || (o.from == source::memory && may_overlap(root, piece, o));
    });
    return found;
}

/// Hoisted stages finish before anything is written, so only the last group is at risk.
inline bool has_hazard(const graph& g) {
    const stage& root = g[g.last()];
    if (root.output().data == nullptr) return false; // explaining a result that has no storage yet
    for (int s = 0; s < g.stage_count; ++s) {
        if (g[s].group != g.last() || g[s].count == 0) continue;
        if (g[s].joins() && pieces_may_overlap(g, root, g[s])) return true;
        for (const operand& o : g[s].inputs())
            if (o.from == source::memory && !g[s].joins() && may_overlap(root, g[s], o) &&
                !reads_in_time(root, g[s], o))
                return true;
    }
    return false;
}

/// If an operand would be overwritten before it is read, sends the result through scratch.
inline void avoid_overlap(graph& g, copy_stage copy) {
    if (!has_hazard(g)) return;
    g.copies_for_overlap = true;
    const int id = g.last();
    stage& root = g[id];
    const operand destination = root.output();
    root.output().from = source::stage;
    root.output().data = nullptr;
    set_dense_strides(root.output().stride, root.shape, root.rank, root.dropped());

    operand* input = open_stage(g, 1);
    *input = root.output();
    loop_dims shape = root.shape;
    for (int k = 0; k < root.rank; ++k)
        if (contains(root.dropped(), k)) shape[k] = 1;
    stage& added =
        g[add_stage(g, copy.info, copy.code, {input, 1}, destination.element, root.rank, shape, 0)];
    added.output() = destination;
    added.output().part = 0;
    added.readers = 1;
    added.group = g.last();
}

} // namespace tenfold::detail::inline TENFOLD_ABI
