// The policy that shares the tasks of a schedule among OpenMP threads.
#pragma once

#include <tenfold/core/failure_of.hpp>
#include <tenfold/cpu/seq.hpp>

#ifdef _OPENMP

#include <omp.h>

#include <atomic>
#include <exception>
#include <optional>
#include <thread>
#include <vector>

namespace tenfold {
namespace detail::inline TENFOLD_ABI::cpu {

/// An exception may not leave a parallel region, so the first is kept for the caller.
class first_failure {
  public:
    /// Calls f unless something has failed.
    template <std::invocable F> void guard(F f) noexcept {
        if (has_failed_.load(std::memory_order_relaxed)) return;
        if (const auto failure = failure_of(f); failure && !has_failed_.exchange(true))
            exception_ = failure;
    }

    void rethrow() const {
        if (exception_) std::rethrow_exception(exception_);
    }

  private:
    std::atomic<bool> has_failed_ = false;
    std::exception_ptr exception_;
};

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
    if (s.tile_loops > 0 && s.carried_tile_loops == 0)
        return divided(portion::all_tiles, s.tile_count(), 1);
    if (s.joins()) return divided(s.joined, s.shape[s.joined], 1);
    if (s.multiplies()) return divided(0, product_shares, 1);

    if (s.is_peeled) {
        int k = s.rank - 1;
        while (k > 0 && s.shape[s.order[k]] < 4 * threads) --k;
        return divided(s.order[k], s.shape[s.order[k]], 1);
    }
    const blocking& b = p.blockings[task];
    const axis_set carried = s.tile_loops > 0 ? s.carried_tile_loops << s.loops : s.reduced_loops;
    int best = none;
    for (int k = s.loops + s.tile_loops - 1; k >= (s.tile_loops > 0 ? s.loops : 0); --k) {
        if (contains(carried, k) || (b.is_flat && k == b.column_loop)) continue;
        if (best == none || s.extent[k] > s.extent[best]) best = k;
        if (s.extent[best] >= 4 * threads) break;
    }
    if (best == none) return {none, 0, thread == 0 ? 1 : 0};
    return divided(best, s.extent[best], best == b.column_loop ? 64 : 1); // whole cache lines
}

inline int threads_for(team_size team, index_t elements) {
    if (team.is_one(elements)) return 1;
    return static_cast<int>(least(
        elements / team.grain, team.most_threads > 0 ? team.most_threads : omp_get_max_threads()));
}

inline int threads_for(team_size team, const graph& g) {
    index_t work = 0;
    for (int s = 0; s < g.stage_count; ++s)
        if (g[s].runs() && g[s].multiplies())
            work += least(g[s].elements() / products_per_element, INT32_MAX);
        else if (g[s].runs())
            work += least(g[s].elements(), INT32_MAX) * (kernels_of(g[s]).is_busy ? 2 : 1);
    return threads_for(team, work);
}

template <class = void> [[gnu::noinline]] void run_on_threads(const schedule& p, int threads) {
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

inline void run_in_team(const action& how, graph& g) {
    const int threads = threads_for(how.team, g);
    if (threads == 1) plan_and_run(g);
    else if (const turn* const turns = find_turns(g, false))
        for_each_in_turn(
            g, turns, [](int) {}, [&](int, graph& alone) { run_on_threads(plan(alone), threads); });
    else run_on_threads(plan(g), threads);
}

inline void explain_in_team(const action& how, graph& g) {
    *how.into = explain_graph(g, threads_for(how.team, g));
}

} // namespace detail::inline TENFOLD_ABI::cpu

inline namespace TENFOLD_ABI {

/// Evaluates on OpenMP's threads, with the bits of `seq`. A small input stays on the calling
/// thread.
class parallel_policy {
  public:
    using memory_type = detail::host_memory;

    /// The same with at most `count` threads, instead of OpenMP's default.
    constexpr parallel_policy threads(detail::extent_like auto count) const {
        if (count < 1)
            detail::fail<value_error>("par.threads: the count ", +count, " is not positive");
        parallel_policy result = *this;
        result.team_.most_threads =
            static_cast<int>(detail::least(detail::to_index(count), INT32_MAX));
        return result;
    }

    /// The same with a thread for as few as `count` elements, for a function that is very slow.
    constexpr parallel_policy grain(detail::extent_like auto count) const {
        if (count < 1)
            detail::fail<value_error>("par.grain: the count ", +count, " is not positive");
        parallel_policy result = *this;
        result.team_.grain = detail::to_index(count);
        return result;
    }

    template <class... Targets, class... Xs>
    TENFOLD_INLINE constexpr void evaluate(const detail::assignment<Targets, Xs>&... all) const {
        detail::cpu::dispatch<false>({detail::cpu::run_in_team, team_}, all...);
    }
    template <class... Targets, class... Xs>
    explanation explain(const detail::assignment<Targets, Xs>&... all) const {
        explanation result;
        detail::cpu::dispatch<true>(
            {detail::cpu::explain_in_team, team_, &result, detail::cpu::note_call}, all...);
        return result;
    }

    int threads_for(index_t elements) const { return detail::cpu::threads_for(team_, elements); }

    /// Calls f(k) for each k below `count`. The calls cover `elements` in all.
    template <std::invocable<index_t> F> void for_each(index_t count, index_t elements, F f) const {
        const int team = threads_for(elements);
        if (team == 1) return seq.for_each(count, elements, f);
        detail::cpu::first_failure failure;
#pragma omp parallel for num_threads(team)
        for (index_t k = 0; k < count; ++k) failure.guard([&] { f(k); });
        failure.rethrow();
    }

  private:
    detail::cpu::team_size team_{0, detail::cpu::elements_per_thread};
};
inline constexpr parallel_policy par{};

} // namespace TENFOLD_ABI
} // namespace tenfold

#else

namespace tenfold::inline TENFOLD_ABI {

inline constexpr sequenced_policy par
    __attribute__((unavailable("tenfold: par needs OpenMP; compile with -fopenmp"))){};

} // namespace tenfold::inline TENFOLD_ABI

#endif
