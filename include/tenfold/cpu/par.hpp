// The policy `par`, which evaluates on OpenMP's threads.
#pragma once

#include <tenfold/cpu/seq.hpp>

#ifdef _OPENMP

#include <tenfold/cpu/team.hpp>

namespace tenfold {
namespace detail::inline TENFOLD_ABI::cpu {

inline void run_in_team(const action& how, graph& g) { plan_and_run(g, how.team); }
inline void explain_in_team(const action& how, graph& g) {
    explain_graph(*how.into, g, threads_for(how.team, g));
}

} // namespace detail::inline TENFOLD_ABI::cpu

inline namespace TENFOLD_ABI {

/// Evaluates on OpenMP's threads, with the bits of `seq`. A small input stays on the calling
/// thread.
class parallel_policy {
  public:
    using memory_type = detail::host_memory;

    /// The same with at most `count` threads, instead of OpenMP's default.
    /// @throws value_error if the count is not positive.
    constexpr parallel_policy threads(detail::extent_like auto count) const {
        if (count < 1)
            detail::fail<value_error>("par.threads: the count ", +count, " is not positive");
        parallel_policy result = *this;
        result.team_.most_threads =
            static_cast<int>(detail::least(detail::to_index(count), INT32_MAX));
        return result;
    }

    /// The same with a thread for as few as `count` elements, for a function that is very slow.
    /// @throws value_error if the count is not positive.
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
            {detail::cpu::explain_in_team, team_, nullptr, &result, detail::cpu::note_stage},
            all...);
        return result;
    }

    int threads_for(index_t elements) const { return detail::cpu::threads_for(team_, elements); }

    /// Calls f(k) for each k below `count`. The calls cover `elements` in all.
    /// @unlisted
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
