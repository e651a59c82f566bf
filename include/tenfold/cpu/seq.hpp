// The policy `seq`.
#pragma once

#include <tenfold/cpu/dispatch.hpp>

namespace tenfold {
namespace detail::inline TENFOLD_ABI::cpu {

inline void run_alone(const action&, graph& g) { plan_and_run(g); }
inline void explain_alone(const action& how, graph& g) { explain_graph(*how.into, g); }
inline constexpr action running_alone{run_alone};

} // namespace detail::inline TENFOLD_ABI::cpu

inline namespace TENFOLD_ABI {

/// Evaluates on the calling thread.
struct sequenced_policy {
    using memory_type = detail::host_memory;

    template <class... Targets, class... Xs>
    TENFOLD_INLINE constexpr void evaluate(const detail::assignment<Targets, Xs>&... all) const {
        detail::cpu::dispatch<false>(detail::cpu::running_alone, all...);
    }
    template <class... Targets, class... Xs>
    explanation explain(const detail::assignment<Targets, Xs>&... all) const {
        explanation result;
        detail::cpu::dispatch<true>(
            {detail::cpu::explain_alone, {}, nullptr, &result, detail::cpu::note_stage}, all...);
        return result;
    }
    template <detail::node X>
    static detail::stage_result describe_sealed(detail::description& into, const X& tree) {
        return detail::describer<detail::cpu::backend>{into}.result_of<detail::step_cuts<>>(tree);
    }

    static int threads_for(index_t) { return 1; }

    /// Calls f(k) for each k below `count`.
    /// @unlisted
    template <std::invocable<index_t> F> void for_each(index_t count, index_t, F f) const {
        for (index_t k = 0; k < count; ++k) f(k);
    }
};
inline constexpr sequenced_policy seq{};

/// The SIMD instruction set that this translation unit is compiled for, or "none".
inline const char* simd_instruction_set() { return detail::simd::instruction_set(); }

} // namespace TENFOLD_ABI
} // namespace tenfold
