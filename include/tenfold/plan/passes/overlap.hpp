// Makes an assignment act as if its right side were evaluated first.
#pragma once

#include <tenfold/plan/passes/footprint.hpp>
#include <tenfold/plan/passes/group.hpp>
#include <tenfold/plan/passes/pieces.hpp>
#include <tenfold/plan/passes/results.hpp>

#include <cstdint>

namespace tenfold::detail::inline TENFOLD_ABI {

/// A result that is only being explained may have no storage yet.
inline bool is_in_memory(const operand& o) { return o.from == source::memory && o.data != nullptr; }

inline bool may_overlap(const stage& writer, const operand& output, const stage& reader,
                        const operand& input) {
    return is_in_memory(input) && is_in_memory(output) &&
           may_meet(footprint_of(reader, input), footprint_of(writer, output));
}

/// Whether `input` of a stage in the root's group reads each element before the root overwrites it.
inline bool reads_in_time(const planned_stage& root, const operand& output,
                          const planned_stage& reader, const operand& input) {
    const footprint read = footprint_of(reader, input), written = footprint_of(root, output);
    if (&reader == &root)
        return !root.is_external() && (!root.reduces() || root.count <= 1) &&
               overlap_of(read, written) == overlap::in_step;
    // A member's reads must match the root's writes along the tiled axes.
    axis_set bound = 0, bound_here = 0;
    for (int k = 0; k < root.rank; ++k) {
        if (root.tile[k] == root.shape[k]) continue;
        if (root.has_halos || input.stride[reader.own_axis[k]] != output.stride[k]) return false;
        bound |= axis_bit(k);
        bound_here |= axis_bit(reader.own_axis[k]);
    }
    if (bound == 0) return true; // one tile: the member is done before anything is written
    if (reader.transforms() || read.through != nullptr || read.size != written.size ||
        read.start() != written.start())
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
    const byte_range written = footprint_of(writer, output).reach();
    const index_t slice_bytes =
        join.elements() / most(join.shape[join.joined], 1) * join.output().element->size;
    const auto is_near = [&](const listed_piece& p) {
        return p.strides != nullptr ||
               written.meets(byte_range::of(p.data, (p.end - p.begin) * slice_bytes));
    };
    for_each_piece(g, join, 0, join.shape[join.joined], is_near, [&](const stage& piece, index_t) {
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

/// Has the parts of its own destination that an elementwise result repeats copied first.
inline void copy_repeated_parts(graph& g) {
    stage& s = g[g.last()];
    if (!s.is_result || !s.is_map() || s.elements() <= 1024) return;
    for (operand& o : s.inputs()) {
        if (o.element != s.output().element || o.range != nullptr || !is_in_memory(o) ||
            !is_in_memory(s.output()) ||
            overlap_of(footprint_of(s, o), footprint_of(s, s.output())) != overlap::repeated)
            continue;
        loop_dims shape = s.shape;
        for (int k = 0; k < s.rank; ++k) shape[k] = o.stride[k] == 0 ? 1 : shape[k];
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
