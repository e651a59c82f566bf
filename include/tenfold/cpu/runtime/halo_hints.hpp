// In a tile with halos, few stages read memory and the others leave it idle. So all of them share
// the prefetching of the next tile.
#pragma once

#include <tenfold/cpu/runtime/schedule.hpp>
#include <tenfold/plan/passes/halo_sizes.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Whether two operands of a tile read much the same memory.
inline bool are_neighbours(const planned_stage& s, const operand& o, const operand& other) {
    return magnitude(address_of(o.data) - address_of(other.data) +
                     (o.offset - other.offset) * o.element->size) <
           magnitude(o.stride[s.loops]) * o.element->size;
}

inline void share_prefetching(const schedule& p, int root) {
    struct source_stream {
        int stage, input;
    };
    const graph& g = p.g;
    array<source_stream, shortest_chain> streams;
    const auto operand_of = [&](source_stream each) -> const operand& {
        return g[each.stage].first[each.input];
    };
    const auto may_help = [&](int id) {
        return g[id].is_map() && !p.blockings[id].merges_rows && !p.blockings[id].is_packing_only;
    };
    int count = 0;
    double work = 0, bytes = 0;
    for_each_in_group(g, root, [&](int id) {
        const planned_stage& s = g[id];
        if (may_help(id)) work += work_of(s) * static_cast<double>(s.result_size(s.tile));
        for (int j = 0; j < s.input_count && count < shortest_chain && s.is_map(); ++j) {
            const operand& o = s.first[j];
            if (!o.is_affine() || o.stride[0] != 1 || !is_distant_operand(s, o) ||
                std::any_of(&streams[0], &streams[count], [&](source_stream known) {
                    return are_neighbours(s, o, operand_of(known));
                }))
                continue;
            streams[count++] = {id, j};
            bytes += static_cast<double>(o.element->size * s.result_size(s.tile));
            p.bindings_of(s)[j].start = o.offset; // which is looked at before its first tile
        }
    });
    // The hardware's own prefetching is quicker where there is little else to do.
    if (count == 0 || work < 2 * bytes) return;

    // A stage takes some of the bytes in each row of one stream, in proportion to its work.
    int next = 0;
    index_t taken = 0; // of each element's
    double due = 0;
    for_each_in_group(g, root, [&](int id) {
        if (next == count || !may_help(id)) return;
        const planned_stage &s = g[id], &reader = g[streams[next].stage];
        const operand& o = operand_of(streams[next]);
        blocking& b = p.blockings[id];
        due += work_of(s) * bytes / work;
        const index_t size = o.element->size,
                      share = least(static_cast<index_t>(due + 0.75), size - taken);
        if (share <= 0 || s.loops != reader.loops || b.column_loop != 0) return;
        const index_t pitch = o.stride[b.row_loop] * size,
                      halo = reader.extent[b.row_loop] - s.extent[b.row_loop];
        b.prefetch = {&o, reader.first_number + streams[next].input,
                      o.stride[s.loops] * size + halo * pitch + taken * b.columns, share, pitch};
        due -= static_cast<double>(share);
        taken += share;
        if (taken == size) taken = 0, ++next;
    });
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
