// Finds the stages that compute the same thing, and those that nobody reads.
#pragma once

#include <tenfold/plan/build.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

inline bool same_detours(const detour* a, const detour* b) {
    for (; a != nullptr && b != nullptr; a = a->next, b = b->next)
        if (a->offset != b->offset || a->indices_before != b->indices_before ||
            a->shape != b->shape || a->stride != b->stride || a->rotation != b->rotation)
            return false;
    return a == b;
}

/// Whether two inputs read the same elements along their first `rank` strides.
inline bool same_elements(const graph& g, const operand& x, const operand& y, int rank) {
    if (x.from != y.from || x.data != y.data || x.offset != y.offset || x.part != y.part ||
        !same_detours(x.through, y.through))
        return false;
    if (x.range != nullptr && x.range->extent != y.range->extent) return false;
    if (x.from == source::stage && g[x.stage].twin != g[y.stage].twin) return false;
    for (int k = 0; k < rank; ++k)
        if (x.stride[k] != y.stride[k]) return false;
    return true;
}

inline bool same_result(const graph& g, const stage& a, const stage& b) {
    if (a.info != b.info || a.rank != b.rank || a.reduced != b.reduced || a.joined != b.joined ||
        a.listed.data() != b.listed.data())
        return false;
    for (int k = 0; k < a.rank; ++k)
        if (a.shape[k] != b.shape[k]) return false;
    for (int i = 0; i < a.input_count; ++i)
        if (!same_elements(g, a.first[i], b.first[i], a.rank)) return false;
    return a.info->same(a.code, b.code);
}

/// Counts each stage's readers. A destination counts as one.
inline void count_readers(const graph& g) {
    for (int s = 0; s < g.stage_count; ++s) g[s].readers = g[s].is_result ? 1 : 0;
    for (int s = g.last(); s > 0; --s)
        if (g[s].readers > 0)
            for (const operand& o : g[s].inputs())
                if (o.from == source::stage) ++g[o.stage].readers;
}

/// Has a stage write the part of its result that `reader` wants, beside the one that it does.
inline void require_part(stage& s, const operand& reader) {
    if (s.output_count == 2 || s.output().part == reader.part) return;
    const operand position = s.position();
    s.output_count = 2;
    s.position() = position;
    operand& added = s.outputs()[1];
    reset(added, source::stage, reader.element);
    added.stage = s.twin;
    added.part = reader.part;
    set_dense_strides(added.stride, s.shape, s.rank);
}

/// Has all readers of equal reductions and scans read the first of them. Other equal stages are
/// only marked: they are as large as their input, so they are shared within a tile or not at all.
inline void share_reductions(const graph& g) {
    for (int s = 1; s < g.stage_count; ++s) {
        for (operand& o : g[s].inputs()) {
            if (o.from != source::stage || !g[o.stage].accumulates()) continue;
            o.stage = g[o.stage].twin;
            require_part(g[o.stage], o);
        }
        for (int earlier = 0; earlier < s && g[s].twin == s; ++earlier)
            if (same_result(g, g[earlier], g[s])) g[s].twin = earlier;
    }
    count_readers(g);
}

/// Has the readers of equal elementwise stages that run on the same tiles read the first of them.
inline void share_within_group(const graph& g, int root) {
    const auto same_tiles = [&](const stage& a, const stage& b) {
        for (int k = 0; k < g[root].rank; ++k)
            if (g[root].tile[k] != g[root].shape[k] && a.own_axis[k] != b.own_axis[k]) return false;
        return true;
    };
    bool changed = false;
    for (int s = 1; s <= root; ++s) {
        if (g[s].group != root) continue;
        for (operand& o : g[s].inputs()) {
            if (o.from != source::stage || g[o.stage].group != root) continue;
            const stage& read = g[o.stage];
            for (int other = read.twin; other < o.stage; ++other) {
                if (g[other].twin != read.twin || g[other].group != root ||
                    g[other].leader != none || !same_tiles(g[other], read))
                    continue;
                o.stage = other;
                changed = true;
            }
        }
    }
    if (!changed) return;
    count_readers(g);
    for (int s = 0; s < root; ++s)
        if (g[s].readers == 0) g[s].group = none;
}

} // namespace tenfold::detail::inline TENFOLD_ABI
