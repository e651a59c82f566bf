// Runs the tasks of a schedule, or portions of them, on the calling thread.
#pragma once

#include <tenfold/cpu/runtime/tile_runner.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Runs a task, or a portion of it. If it has tiles, the portion is of them all, or of their
/// outermost loop as the task's last stage numbers it.
[[gnu::noinline]] inline void run_task(const workplace& w, int task, portion range = {}) {
    const planned_stage& root = w.g[task];
    index_t begin = 0, end = root.tile_count();
    if (root.tile_loops > 0 && range.loop != none) {
        const index_t unit = range.loop == portion::all_tiles ? 1 : end / root.extent[range.loop];
        begin = range.begin * unit, end = range.end * unit;
    }
    for (index_t number = begin; number < end; ++number) {
        dims<max_rank> tile;
        for (index_t t = 0, rest = number; t < root.tile_loops;
             rest /= root.extent[root.loops + t++])
            tile[t] = rest % root.extent[root.loops + t];
        for (int id = root.tile_loops > 0 ? root.first_member : task; id <= task; ++id) {
            const planned_stage& s = w.g[id];
            if (s.group != root.group) continue;
            portion own = range;
            if (own.loop >= 0) own.loop += s.loops - root.loops;
            if (s.runs_in_boxes()) kernels_of(s).run_boxes(w, id, tile.begin(), own);
            else if (s.routes != nullptr)
                shift_routines_of(w.g).run_patches(w, id, tile.begin(), own);
            else run_tile(w, id, tile.begin(), own);
        }
        if (const blocking& b = w.blockings[task]; b.may_stop && cursor(w, task).may_stop()) {
            if (b.part_loop == none) cursor(w, task).finish(w.local + b.states_at);
            return;
        }
    }
}

inline index_t part_count(const schedule& p, int task) {
    const blocking& b = p.blockings[task];
    return divide_up(p.g[task].extent[b.part_loop], b.part_length);
}

inline void run_part(const workplace& w, int task, index_t part, scan_part scanning) {
    const blocking& b = w.blockings[task];
    w.blocks[task].part = scanning;
    const index_t begin = part * b.part_length;
    run_task(w, task,
             {b.part_loop, begin, least(begin + b.part_length, w.g[task].extent[b.part_loop])});
}

/// Takes the part that this thread has just run into the totals. Parts must come in order.
/// Returns whether the task is done.
[[gnu::cold]] inline bool merge_part(const workplace& w, int task, index_t part) {
    bool is_done = part + 1 == part_count(w, task);
    if (const blocking& b = w.blockings[task]; w.g[task].scans())
        kernels_of(w.g[task]).merge_along(
            {w.g[task].code, w.shared + b.totals_at, w.local + b.states_at, 1, part == 0});
    for (int id = w.g[task].first_member; id <= task; ++id) {
        if (!reduces_in_task(w.g, id, task)) continue;
        const blocking& b = w.blockings[id];
        const stage_kernels& kernels = kernels_of(w.g[id]);
        (b.is_across ? kernels.merge_across : kernels.merge_along)(
            {w.g[id].code, w.shared + b.totals_at, w.local + b.states_at, b.results(), part == 0});
        if (id == task && b.may_stop && kernels.is_decided(w.g[id].code, w.shared + b.totals_at))
            is_done = true;
        if (is_done) cursor(w, id).finish(w.shared + b.totals_at);
    }
    return is_done;
}

/// Makes a thread's streaming stores visible, as ordinary ones are.
inline void finish_stores(const schedule& p) {
    for (int s = 0; s < p.g.stage_count; ++s)
        if (p.g[s].output().from == source::memory && p.g[s].group != none &&
            !p.g[s].runs_in_boxes() && p.blockings[s].stores == storing::streamed)
            return simd::finish_streaming();
}

[[gnu::noinline]] inline void run(const schedule& p) {
    const workplace w(p, make_pool(p.g, pool::shared, p.g.memory), p.g.memory);
    for_each_task(p.g, [&](int task) {
        if (p.blockings[task].part_loop == none) return run_task(w, task);
        index_t part = 0;
        const std::byte* const totals = w.shared + p.blockings[task].totals_at;
        do run_part(w, task, part, {part == 0 ? nullptr : totals, nullptr, false});
        while (!merge_part(w, task, part++));
    });
    finish_stores(p);
}

[[gnu::noinline]] inline void plan_and_run(graph& g) { run(plan(g)); }

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
