// A shape op cannot see into a sealed tree, so this pass takes it there. From a graph whose
// elementwise stages are read through slices, flips and reshapes, to one where they compute just
// those views, in their readers' order, if that is no more work.
#pragma once

#include <tenfold/core/reshape.hpp>
#include <tenfold/plan/passes/group.hpp>
#include <tenfold/plan/passes/share.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// The elements of a row-major result that one operand reads.
struct result_view {
    int rank;
    loop_dims shape{}; ///< the reader's, with 1 where it repeats an element
    const operand& read;

    result_view(const stage& reader, const operand& o) : rank(reader.rank), read(o) {
        for (int k = 0; k < rank; ++k) shape[k] = o.stride[k] == 0 ? 1 : reader.shape[k];
    }

    index_t size() const {
        index_t count = 1;
        for (int k = 0; k < rank; ++k) count *= shape[k];
        return count;
    }

    /// Turns an input of stage `s` into that of a stage over this view, if strides can.
    bool apply(const stage& s, operand& input) const {
        loop_dims stride{}, dense{};
        set_dense_strides(dense, shape, rank);
        if (size() == s.result_size(s.shape) &&
            std::equal(&dense[0], &dense[rank], read.stride.begin())) {
            const bool fits = restride(s.rank, s.shape.begin(), input.stride.begin(), rank,
                                       shape.begin(), stride.begin(), 1);
            input.stride = stride;
            return fits;
        }
        for (int j = 0; j < s.rank; ++j) {
            if (s.shape[j] == 1) continue;
            const auto index = [&](index_t at) { return at / s.output().stride[j] % s.shape[j]; };
            const index_t origin = index(read.offset);
            index_t low = origin, high = origin;
            for (int k = 0; k < rank; ++k) {
                const index_t step = index(read.offset + read.stride[k]) - origin;
                (step < 0 ? low : high) += step * (shape[k] - 1);
                stride[k] += step * input.stride[j];
            }
            if (low < 0 || high >= s.shape[j]) return false; // it runs on into the next row
            input.offset += origin * input.stride[j];
        }
        input.stride = stride;
        return true;
    }
};

/// Has stage `id` and copies of it compute its distinct views. Returns whether stages may have
/// moved.
inline bool narrow_stage(graph& g, int id) {
    struct use {
        result_view view;
        operand* read;
        int alike; ///< the first use with the same view
        int stage;
    };
    const stage& s = g[id];
    use* const uses = g.memory.take<use>(s.readers);
    int count = 0;
    index_t left = s.result_size(s.shape);
    for_each_read(g, id, [&](const stage& reader, operand& o) {
        use& u = *new (uses + count++) use{{reader, o}, &o, 0, id};
        while (u.alike < count - 1 && (!same_elements(*uses[u.alike].read, o, reader.rank) ||
                                       uses[u.alike].view.shape != u.view.shape))
            ++u.alike;
        if (u.alike == count - 1) left = most(left - u.view.size(), -1);
    });
    if (left < 0) return false;
    for (const use& u : std::span(uses, uses + count))
        for (operand input : s.inputs())
            if (!u.view.apply(s, input)) return false;

    // The stage itself goes last, as the others are copied from it.
    for (int k = count - 1; k >= 0; --k) {
        if (uses[k].alike != k) continue;
        if (k > 0) {
            uses[k].stage = duplicate(g, id);
            for (int later = k + 1; later < count; ++later)
                uses[later].stage += uses[later].stage > id ? 1 : 0;
        }
        stage& narrowed = g[uses[k].stage];
        const result_view& view = uses[k].view;
        for (operand& input : narrowed.inputs()) view.apply(s, input);
        narrowed.rank = view.rank;
        narrowed.shape = view.shape;
        clear_axes(narrowed.output().stride);
        set_dense_strides(narrowed.output().stride, view.shape, view.rank);
    }
    for (const use& u : std::span(uses, uses + count)) {
        u.read->stage = uses[u.alike].stage;
        u.read->offset = 0;
        assign_axes(u.read->stride, g[u.read->stage].output().stride);
    }
    return count > 1;
}

inline void narrow_stages(graph& g) {
    for (int id = g.last(); id >= 0; --id) {
        if (!g[id].is_map() || g[id].is_result || g[id].is_piece || g[id].readers == 0) continue;
        bool is_needed_whole = false;
        for_each_read(g, id, [&](const stage& reader, const operand& o) {
            axis_numbers match;
            is_needed_whole = is_needed_whole || o.through != nullptr || o.range != nullptr ||
                              match_axes(reader, o, g[id], match);
        });
        if (!is_needed_whole && narrow_stage(g, id)) count_readers(g);
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI
