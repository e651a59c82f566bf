// The policy `seq`, and the actions of `dispatch` that run and explain an assignment under it.
#pragma once

#include <tenfold/cpu/dispatch.hpp>
#include <tenfold/cpu/explain.hpp>
#include <tenfold/cpu/untiled.hpp>

namespace tenfold {
namespace detail::inline TENFOLD_ABI::cpu {

struct execute {
    static constexpr bool stays_on_thread(index_t) { return true; }

    template <node... Targets, node... Xs>
    TENFOLD_INLINE constexpr void inlined(const assignment<Targets, Xs>&... all) const {
        // Everything is computed before anything is stored, so aliasing needs no test.
        [&](const auto&... values) TENFOLD_ALWAYS_INLINE {
            (store_values(all.destination, values), ...);
        }(broadcast_values<extents_t<Targets>>(all.source)...);
    }

    template <node Target, class Stage>
    static TENFOLD_INLINE void inline_loop(const Target& destination, const Stage& code,
                                           const stream* inputs) {
        map_inline(code, inputs, destination.first, destination.size());
    }

    template <node Target, class Stage>
    static void one_block(const Target&, const Stage& code, const stream* streams, plane p,
                          kernel run_kernel) {
        run_kernel(p.block_of(&code, streams, decltype(code.formula)::operands));
    }

    [[gnu::noinline]] static void whole_graph(const schedule& p) {
        if (run_untiled(p)) return;
        plan(p);
        run(p);
    }
};

struct narrate {
    static constexpr bool stays_on_thread(index_t) { return true; }

    template <node Target, node X, class... More>
    explanation inlined(const assignment<Target, X>& first, const More&...) const {
        return explain_shortcut({shape_of(first.destination).begin(), rank_v<Target>},
                                "small and static: unrolled inline, for the compiler to vectorise",
                                false);
    }
    template <node Target, class Stage>
    static explanation inline_loop(const Target& destination, const Stage& code, const stream*) {
        return one_block(destination, code, nullptr, {1, destination.size()}, nullptr);
    }
    template <node Target, class Stage>
    static explanation one_block(const Target& destination, const Stage&, const stream*, plane p,
                                 kernel) {
        constexpr int lanes = narrow_width_t<Stage>::lanes;
        return explain_shortcut({shape_of(destination).begin(), rank_v<Target>},
                                plane_text(p.rows, p.columns, Stage::reduces, lanes), lanes > 1);
    }
    static explanation whole_graph(const schedule& p) {
        plan(p);
        return explain_schedule(p);
    }
};

} // namespace detail::inline TENFOLD_ABI::cpu

inline namespace TENFOLD_ABI {

/// Evaluates on the calling thread.
struct sequenced_policy {
    using memory_type = detail::host_memory;

    template <detail::node Target, detail::node X>
    TENFOLD_INLINE constexpr void evaluate(const Target& destination, const X& x) const {
        detail::cpu::dispatch(detail::cpu::execute{}, destination, x);
    }
    template <class... Targets, class... Xs>
    constexpr void evaluate_together(const detail::assignment<Targets, Xs>&... all) const {
        detail::cpu::dispatch_together(detail::cpu::execute{}, all...);
    }
    template <detail::node Target, detail::node X>
    explanation explain(const Target& destination, const X& x) const {
        return detail::cpu::dispatch(detail::cpu::narrate{}, destination, x);
    }
    template <class... Targets, class... Xs>
    explanation explain_together(const detail::assignment<Targets, Xs>&... all) const {
        return detail::cpu::dispatch_together(detail::cpu::narrate{}, all...);
    }

    /// Calls f(k) for each k below `count`.
    template <std::invocable<index_t> F> void for_each(index_t count, index_t, F f) const {
        for (index_t k = 0; k < count; ++k) f(k);
    }
};
inline constexpr sequenced_policy seq{};

/// The SIMD instruction set that this translation unit is compiled for, or "none".
inline const char* simd_instruction_set() { return detail::simd::instruction_set(); }

} // namespace TENFOLD_ABI
} // namespace tenfold
