// Shares the tasks of a schedule among OpenMP's threads.
#pragma once

#include <tenfold/cpu/runtime/products.hpp>
#include <tenfold/cpu/runtime/run.hpp>
#include <tenfold/cpu/team.hpp>

#include <optional>
#include <thread>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

inline constexpr index_t widest_scan_state = sizeof(long double);

/// A thread's own copy of what changes while a schedule runs.
struct worker {
    stack_arena<piece_stack_bytes> memory;
    workplace place;
    /// For a scan in parts: the state of those before its own, and then its unfinished ones.
    std::byte* scanned = nullptr;

    worker(const schedule& p, std::byte* shared) : place(p, shared, memory) {
        place.bindings = memory.take<binding>(p.g.operand_count);
        for (int s = 0; s < p.g.stage_count; ++s)
            if (p.g[s].group != none && !p.g[s].runs_in_boxes())
                std::copy_n(p.bindings_of(p.g[s]), p.g[s].inputs_and_outputs(),
                            place.bindings_of(p.g[s]));
        for (int s = 0; s < p.g.stage_count && scanned == nullptr; ++s)
            if (p.g[s].scans() && p.blockings[s].part_loop != none)
                scanned =
                    memory.allocate(simd::cache_line + scan_part_elements * widest_scan_state);
    }
};

/// A thread's portion of a task that has no parts: a range of its tiles, or of the outermost loop
/// that divides fairly and along which nothing is carried. No result depends on where that is cut.
inline portion portion_of(const schedule& p, int task, index_t thread, index_t threads) {
    const planned_stage& s = p.g[task];
    const auto divided = [&](int loop, index_t extent, index_t unit) {
        const index_t length = round_up(divide_up(extent, threads), unit);
        return portion{loop, least(thread * length, extent), least((thread + 1) * length, extent)};
    };
    if (s.tile_loops > 0) return divided(portion::all_tiles, s.tile_count(), s.carried_tiles);
    if (s.joins()) return divided(s.joined, s.shape[s.joined], 1);
    if (s.is_external()) return divided(0, external_shares, 1);

    if (s.seams != 0) return divided(shared_axis(s), s.shape[shared_axis(s)], 1);

    const blocking& b = p.blockings[task];
    int best = none;
    for (int k = s.loops - 1; k >= 0; --k) {
        if (contains(s.reduced_loops, k) || (b.merges_rows && k == b.column_loop)) continue;
        if (best == none || s.extent[k] > s.extent[best]) best = k;
        if (s.extent[best] >= 4 * threads) break;
    }
    if (best == none) return {none, 0, thread == 0 ? 1 : 0};
    return divided(best, s.extent[best], best == b.column_loop ? 64 : 1); // whole cache lines
}

inline int threads_for(team_size team, const graph& g) {
    index_t work = 0;
    for (int s = 0; s < g.stage_count; ++s)
        if (g[s].runs() && g[s].multiplies())
            work += least(g[s].elements() / products_per_element, INT32_MAX);
        else if (g[s].runs() && g[s].transforms())
            work += least(g[s].elements(), INT32_MAX) * steps_per_transformed;
        else if (g[s].runs())
            work += least(g[s].elements(), INT32_MAX) * (kernels_of(g[s]).is_compute_bound ? 2 : 1);
    return threads_for(team, work);
}

[[gnu::noinline]] inline void run_on_threads(const schedule& p, int threads) {
    std::byte* const shared = make_pool(p.g, pool::shared, p.g.memory);
    first_failure failure;
    // Parts are merged in order. LLVM's runtime leaks memory in an `omp ordered` loop.
    std::atomic<index_t> merged = 0;
    std::atomic<int> done = none; // the last task whose parts are no longer needed
#pragma omp parallel num_threads(threads)
    {
        index_t earlier_parts = 0;
        std::optional<worker> own;
        failure.guard([&] { own.emplace(p, shared); });
        for_each_task(p.g, [&](int task) {
#pragma omp barrier
            if (p.blockings[task].part_loop == none) {
                const portion range =
                    portion_of(p, task, omp_get_thread_num(), omp_get_num_threads());
                if (range.begin < range.end)
                    failure.guard([&] { run_task(own->place, task, range); });
                return;
            }
            const index_t parts = part_count(p, task);
            const bool scans = p.g[task].scans();
            for (index_t part = omp_get_thread_num(); part < parts; part += omp_get_num_threads()) {
                const auto run_own_part = [&](bool finishes) {
                    run_part(own->place, task, part,
                             {finishes && part > 0 ? own->scanned : nullptr,
                              scans ? own->scanned + simd::cache_line : nullptr, finishes});
                };
                if (done != task) failure.guard([&] { run_own_part(false); });
                // A thread that slept would take longer to wake than the next part does to run.
                while (merged != earlier_parts + part) std::this_thread::yield();
                failure.guard([&] {
                    if (scans && part > 0)
                        std::copy_n(shared + p.blockings[task].totals_at,
                                    kernels_of(p.g[task]).along_state->size, own->scanned);
                    if (done != task && merge_part(own->place, task, part)) done = task;
                });
                ++merged;
                if (scans) failure.guard([&] { run_own_part(true); });
            }
            earlier_parts += parts;
        });
        finish_stores(p);
    }
    failure.rethrow();
}

inline void plan_and_run(graph& g, team_size team) {
    const int threads = threads_for(team, g);
    if (threads == 1) plan_and_run(g);
    else run_on_threads(plan(g), threads);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
