// The memory that a schedule runs in.
#pragma once

#include <tenfold/cpu/runtime/schedule.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// The elements of a buffer, for a type that is not trivial.
struct live_elements {
    const buffer& of;
    std::byte* pool;

    live_elements(const buffer& b, std::byte* first) : of(b), pool(first) {
        of.element->construct(pool + of.at, of.count);
    }
    live_elements(const live_elements&) = delete;
    live_elements& operator=(const live_elements&) = delete;
    ~live_elements() { of.element->destroy(pool + of.at, of.count); }
};

/// All of a pool is obtained before anything is written, so a failed allocation changes nothing.
inline std::byte* make_pool(const graph& g, pool which, arena& memory) {
    std::byte* const first =
        memory.allocate(which == pool::local ? g.scratch_bytes : g.shared_bytes);
    for (const buffer& b : std::span(g.buffers, g.buffers + g.buffer_count))
        if (b.within == which && b.element->construct != nullptr)
            memory.make<live_elements>(b, first);
    return first;
}

/// What one thread works with.
struct workplace : schedule {
    std::byte* shared; ///< the scratch of the whole evaluation
    std::byte* local;  ///< the thread's own
    stream* streams;
    cursor_state* blocks;
    interval* intervals; ///< of the current tile, if it has halos

    workplace(const schedule& p, std::byte* shared_pool, arena& memory)
        : schedule(p), shared(shared_pool), local(make_pool(g, pool::local, memory)),
          streams(memory.take<stream>(g.operand_count)),
          blocks(memory.take<cursor_state>(g.stage_count)),
          intervals(memory.take<interval>(interval_count(g))) {}

    static index_t interval_count(const graph& g) {
        index_t loops = 0;
        for (int s = 0; g.shifts != nullptr && s < g.stage_count; ++s)
            if (g[s].has_halos) loops = most(loops, g[s].tile_loops);
        return loops * g.stage_count;
    }
    interval& interval_of(int id, index_t tile_loop) const {
        return intervals[tile_loop * g.stage_count + id];
    }

    /// All that a run on one thread takes from its arena, if the elements are trivial.
    static index_t bytes_for(const graph& g) {
        return g.scratch_bytes + g.shared_bytes + g.operand_count * index_t{sizeof(stream)} +
               g.stage_count * index_t{sizeof(cursor_state)} + 4 * index_t{storage_alignment};
    }

    /// Element 0 of an operand. Only a destination is written through this, which was never const.
    std::byte* base_of(const operand& o) const {
        if (o.from != source::stage) return static_cast<std::byte*>(const_cast<void*>(o.data));
        return (g[o.stage].lives_in_tile ? local : shared) + g[o.stage].result_at[o.part];
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
