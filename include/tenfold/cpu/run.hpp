// Runs the tasks of a schedule, or shares of them, on the calling thread.
#pragma once

#include <tenfold/cpu/scratch.hpp>
#include <tenfold/cpu/tile_runner.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Runs a task, or a share of it. The share's loop is numbered as in the task's last stage.
[[gnu::noinline]] inline void run_task(const workplace& w, int task, share range = {}) {
    const stage& root = w.g[task];
    const int shared_loop = range.loop == none ? none : range.loop - root.loops;
    const auto begin_of = [&](int t) { return t == shared_loop ? range.begin : 0; };
    dims<max_rank> tile;
    for (int t = 0; t < root.tile_loops; ++t) tile[t] = begin_of(t);
    for (;;) {
        for (int id = root.tile_loops > 0 ? 0 : task; id <= task; ++id) {
            const stage& s = w.g[id];
            if (s.group != root.group) continue;
            share own = range;
            if (own.loop != none) own.loop = s.loops + shared_loop;
            if (s.joins()) kernels_of(s).join(w, id, tile.begin(), own);
            else tile_runner(w, id, tile.begin(), own).run();
        }
        int t = 0;
        for (; t < root.tile_loops; ++t) {
            if (++tile[t] < (t == shared_loop ? range.end : root.extent[root.loops + t])) break;
            tile[t] = begin_of(t);
        }
        if (t == root.tile_loops) return;
    }
}

inline index_t part_count(const schedule& p, int task) {
    const blocking& b = p.blockings[task];
    return divide_up(p.g[task].extent[b.part_loop], b.part_length);
}

inline void run_part(const workplace& w, int task, index_t part) {
    const blocking& b = w.blockings[task];
    const index_t begin = part * b.part_length;
    run_task(w, task,
             {b.part_loop, begin, least(begin + b.part_length, w.g[task].extent[b.part_loop])});
}

/// Takes the part that this thread has just run into the totals. Parts must come in order.
[[gnu::noinline]] inline void merge_part(const workplace& w, int task, index_t part) {
    const dims<max_rank> first_tile{};
    for (int id = 0; id <= task; ++id) {
        if (!reduces_in_task(w.g, id, task)) continue;
        const blocking& b = w.blockings[id];
        const stage_kernels& kernels = kernels_of(w.g[id]);
        (b.is_across ? kernels.merge_across : kernels.merge_along)(
            {w.g[id].code, w.shared + b.totals_at, w.local + b.states_at,
             b.is_across ? b.columns : b.rows, part == 0});
        if (part + 1 == part_count(w, task))
            tile_runner(w, id, first_tile.begin(), {}).finish_parts();
    }
}

/// Makes a thread's streaming stores visible, as ordinary ones are.
inline void finish_stores(const schedule& p) {
    for (int s = 0; s < p.g.stage_count; ++s)
        if (p.g[s].group != none && p.g[s].is_map() && p.blockings[s].streams_output)
            return simd::finish_streaming();
}

[[gnu::noinline]] inline void run(const schedule& p) {
    scratch<stack_bytes> local(p.g, pool::local);
    scratch<shared_stack_bytes> shared(p.g, pool::shared);
    const workplace w{p, shared.data(), local.data()};
    for_each_task(p.g, [&](int task) {
        if (p.blockings[task].part_loop == none) return run_task(w, task);
        for (index_t part = 0; part < part_count(p, task); ++part) {
            run_part(w, task, part);
            merge_part(w, task, part);
        }
    });
    finish_stores(p);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
