// Makes an assignment act as if its right side were evaluated first.
#pragma once

#include <tenfold/plan/byte_range.hpp>
#include <tenfold/plan/passes/group.hpp>
#include <tenfold/plan/passes/pieces.hpp>
#include <tenfold/plan/passes/results.hpp>

#include <cstdint>

namespace tenfold::detail::inline TENFOLD_ABI {

/// The bytes that an operand touches, leaving out the axes that move by a multiple of `period`.
[[gnu::noinline]] inline byte_range reach(const stage& s, const operand& o, index_t period = 0) {
    const index_t size = o.element->size;
    auto range = byte_range::of(o.data, size, o.offset);
    const auto extend = [&](int rank, const loop_dims& shape, const loop_dims& stride) {
        for (int k = 0; k < rank; ++k)
            if (period == 0 || stride[k] * size % period != 0)
                range = range.extended(stride[k] * size, shape[k]);
    };
    if (o.extents != nullptr) extend(max_rank, *o.extents, o.stride);
    else extend(s.rank, s.shape, o.stride);
    for (const indirection* d = o.through; d != nullptr; d = d->next) {
        if (!d->is_lookup()) range = byte_range::of(o.data, size, d->offset);
        extend(d->is_lookup() ? 1 : d->rank, d->length, d->stride);
    }
    return range;
}

[[gnu::noinline]] inline bool may_overlap(const stage& writer, const operand& output,
                                          const stage& reader, const operand& input) {
    // A result that is only being explained may have no storage yet.
    if (input.from != source::memory || input.data == nullptr || output.data == nullptr)
        return false;
    if (!reach(writer, output).meets(reach(reader, input))) return false;
    for (int k = 0; k < writer.rank; ++k)
        if (const index_t period = magnitude(output.stride[k]) * output.element->size;
            period != 0 &&
            !reach(writer, output, period).meets(reach(reader, input, period), period))
            return false;
    return true;
}

/// Whether `input` of a stage in the root's group reads each element before the root overwrites it.
inline bool reads_in_time(const planned_stage& root, const operand& output,
                          const planned_stage& reader, const operand& input) {
    const bool is_root = &reader == &root;
    // The root's own reads must match its writes along every axis; a member's, along the tiled
    // ones.
    axis_set bound = 0, bound_here = 0;
    for (int k = 0; k < root.rank; ++k) {
        if (!is_root && root.tile[k] == root.shape[k]) continue;
        if (!is_root && root.has_halos) return false;
        if (input.stride[reader.own_axis[k]] != output.stride[k]) return false;
        bound |= axis_bit(k);
        bound_here |= axis_bit(reader.own_axis[k]);
    }
    if (!is_root && bound == 0)
        return true; // one tile: the member is done before anything is written
    if (reader.transforms()) return false;
    if (is_root && root.reduces() && (root.count > 1 || root.multiplies())) return false;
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

/// Whether `reader` may read what `writer` writes to `output`.
inline bool reads_from(const graph& g, const stage& reader, const stage& writer,
                       const operand& output) {
    if (reader.joins()) return reader.info->pieces_read_from(g, reader, writer, output);
    for (const operand& o : reader.inputs())
        if (may_overlap(writer, output, reader, o)) return true;
    return false;
}

inline bool pieces_read_from(const graph& g, const stage& join, const stage& writer,
                             const operand& output) {
    bool found = false;
    const byte_range written = reach(writer, output);
    const index_t slice_bytes =
        join.elements() / most(join.shape[join.joined], 1) * join.output().element->size;
    const auto may_meet = [&](const listed_piece& p) {
        return p.strides != nullptr ||
               written.meets(byte_range::of(p.data, (p.end - p.begin) * slice_bytes));
    };
    for_each_piece(g, join, 0, join.shape[join.joined], may_meet, [&](const stage& piece, index_t) {
        found = found || reads_from(g, piece, writer, output);
    });
    return found;
}

[[gnu::noinline]] inline void hold_back_results(graph& g) {
    const int count = g.stage_count;
    for (int s = 0; s < count; ++s) {
        bool is_read = g[s].is_result && g[s].readers > 1;
        for (int later = s + 1; later < count && g[s].is_result && g[s].is_map(); ++later)
            is_read = is_read || (g[later].readers > 0 && !g[later].is_piece &&
                                  reads_from(g, g[later], g[s], g[s].output()));
        if (is_read) divert(g, s);
    }
    count_readers(g);
}

/// Whether one of the first `grouped` stages may read too late what stage `id` overwrites. Only
/// the groups that write destinations are at risk, as all others finish before them.
inline bool has_hazard(const graph& g, int id, const operand& output, int grouped) {
    const planned_stage& writer = g[id];
    for (int s = 0; s < grouped; ++s) {
        const planned_stage& reader = g[s];
        if (reader.group < writer.group || !g[reader.group].is_late ||
            !reads_from(g, reader, writer, output))
            continue;
        if (s == id) g[id].reads_output = true;
        if (reader.group > writer.group || s > id || reader.joins()) return true;
        for (const operand& o : reader.inputs())
            if (may_overlap(writer, output, reader, o) && !reads_in_time(writer, output, reader, o))
                return true;
    }
    return false;
}

inline constexpr const char* forced_copy = "copy, forced by overlap,";

/// Where an elementwise result repeats a small part of its own destination, as in `x -= x(0)`, has
/// that part copied first. The result then needs no copy itself (3.9 times).
inline void copy_repeated_parts(graph& g) {
    stage& s = g[g.last()];
    if (!s.is_result || !s.is_map() || s.elements() <= 1024) return;
    for (operand& o : s.inputs()) {
        if (o.element != s.output().element || !o.is_affine() || o.range != nullptr) continue;
        loop_dims shape = s.shape;
        for (int k = 0; k < s.rank; ++k) shape[k] = o.stride[k] == 0 ? 1 : shape[k];
        if (s.result_size(shape) > s.elements() / fewest_repeats ||
            !may_overlap(s, s.output(), s, o))
            continue;
        stage& copy = open_stage(g, s.copiers[0], 1);
        *copy.first = o;
        copy.name = forced_copy;
        add_stage(g, copy, o.element, s.rank, shape);
        move_last_to(g, g.last() - 1);
        o = copy.output();
        g.copies_for_overlap = true;
        count_readers(g);
    }
}

/// Sends a result through scratch if it would overwrite an operand before that is read.
inline void avoid_overlap(graph& g) {
    const int count = g.stage_count;
    for (int s = 0; s < count; ++s)
        if (g[s].is_result) g[g[s].group].is_late = true;
    for (int s = 0; s < count; ++s)
        for (const operand& output : g[s].outputs())
            if (g[s].is_result && has_hazard(g, s, output, count)) divert(g, s);
    for (int s = count; s < g.stage_count; ++s) {
        ungroup(g, s);
        g.copies_for_overlap = g[s].is_late = true;
        g[s].group = s;
        g[s].name = forced_copy;
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI
