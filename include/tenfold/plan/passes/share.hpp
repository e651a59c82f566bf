// Makes one stage of those that compute the same thing, and finds those that nobody reads.
#pragma once

#include <tenfold/plan/passes/build.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

inline bool same_indirections(const indirection* a, const indirection* b) {
    for (; a != nullptr && b != nullptr; a = a->next, b = b->next)
        if (a->offset != b->offset || a->indices_before != b->indices_before ||
            a->ends != b->ends || std::memcmp(&a->shape, &b->shape, sizeof(loop_dims)) != 0 ||
            std::memcmp(&a->stride, &b->stride, sizeof(loop_dims)) != 0 ||
            std::memcmp(&a->start, &b->start, sizeof(loop_dims)) != 0 ||
            std::memcmp(&a->length, &b->length, sizeof(loop_dims)) != 0)
            return false;
    return a == b;
}

/// Whether two inputs read the same elements along their first `rank` strides.
inline bool same_elements(const operand& x, const operand& y, int rank) {
    if (x.data != y.data || x.stage != y.stage || x.from != y.from || x.offset != y.offset ||
        x.part != y.part || !same_indirections(x.through, y.through))
        return false;
    if (x.extents != nullptr && y.extents != nullptr) {
        if (*x.extents != *y.extents) return false;
        rank = max_rank;
    }
    if (x.range != nullptr && x.range->extent != y.range->extent) return false;
    for (int k = 0; k < rank; ++k)
        if (x.stride[k] != y.stride[k]) return false;
    return true;
}

inline bool same_result(const stage& a, const stage& b) {
    if (a.info != b.info || a.rank != b.rank || a.reduced != b.reduced || a.joined != b.joined ||
        a.is_piece != b.is_piece || a.listed.data() != b.listed.data())
        return false;
    for (int k = 0; k < a.rank; ++k)
        if (a.shape[k] != b.shape[k]) return false;
    for (int i = 0; i < a.input_count; ++i)
        if (!same_elements(a.first[i], b.first[i], a.rank)) return false;
    return a.info->same(a.code, b.code);
}

inline int& bucket_of(const graph& g, const stage& s) {
    auto key = static_cast<std::uint64_t>(address_of(s.info));
    for (const operand& o : s.inputs())
        key = (key + static_cast<std::uint64_t>(address_of(o.data) + o.offset + o.stage)) *
              0x9E3779B97F4A7C15;
    return g.buckets[key >> 32 & (g.buckets.size() - 1)];
}

/// An earlier stage that equals the last, or else the last. A long graph keeps a hash table for
/// that. Stages that differ only in a scalar share a bucket, so just the latest are compared.
inline int find_equal(graph& g, int last) {
    constexpr int few = 64, is_unlisted = none - 1;
    int equal = 0;
    g[last].next_in_bucket = is_unlisted;
    if (last < few) {
        for (const operand& o : g[last].inputs()) equal = most(equal, o.stage + 1);
        while (equal < last && !same_result(g[equal], g[last])) ++equal;
        if (equal == last) g[last].next_in_bucket = none;
        return equal;
    }
    const auto list = [&](int s) { g[s].next_in_bucket = std::exchange(bucket_of(g, g[s]), s); };
    if (last >= std::ssize(g.buckets)) {
        const auto count = std::bit_ceil(4 * static_cast<std::size_t>(last));
        g.buckets = {g.memory.take<int>(static_cast<index_t>(count)), count};
        std::ranges::fill(g.buckets, none);
        for (int s = 0; s < last; ++s)
            if (g[s].next_in_bucket != is_unlisted) list(s);
    }
    equal = bucket_of(g, g[last]);
    for (int left = few; equal != none && left-- > 0; equal = g[equal].next_in_bucket)
        if (same_result(g[equal], g[last])) return equal;
    list(last);
    return last;
}

[[gnu::noinline]] inline stage_result close_stage(graph& g, stage& s, const element_info* element,
                                                  shape_ref shape, axis_set reduced, int part) {
    const int id = add_stage(g, s, element, shape.rank, shape.from_last(),
                             axes_from_last(reduced, shape.rank));
    s.output().part = part;

    const int equal = find_equal(g, id);
    if (stage& first = g[equal]; first.output_count == 1 && first.output().part != part) {
        const operand position = first.position();
        first.output_count = 2;
        first.position() = position;
        (first.outputs()[1] = s.output()).stage = equal;
    }
    return {equal, part};
}

[[gnu::noinline]] inline void count_readers(const graph& g) {
    for (int s = 0; s < g.stage_count; ++s) {
        g[s].readers = g[s].is_result ? 1 : 0;
        g[s].last_reader = s;
    }
    for (int s = g.last(); s > 0; --s) {
        if (g[s].readers == 0) continue;
        for (const operand& o : g[s].inputs()) {
            if (o.from != source::stage) continue;
            ++g[o.stage].readers;
            g[o.stage].last_reader = most(g[o.stage].last_reader, s);
        }
    }
}

/// Calls f(reader, input) for each read of a stage's result.
template <std::invocable<planned_stage&, operand&> F>
void for_each_read(const graph& g, int id, F f) {
    for (int s = id + 1; s <= g[id].last_reader; ++s)
        for (operand& o : g[s].inputs())
            if (o.from == source::stage && o.stage == id && g[s].readers > 0) f(g[s], o);
}

} // namespace tenfold::detail::inline TENFOLD_ABI
