// The CPU back end, and its policy.
#pragma once

#include <tenfold/cpu/contiguous.hpp>
#include <tenfold/cpu/explain.hpp>
#include <tenfold/cpu/inlined.hpp>
#include <tenfold/cpu/join.hpp>
#include <tenfold/cpu/kernels.hpp>
#include <tenfold/cpu/scan_kernels.hpp>
#include <tenfold/plan/describe.hpp>
#include <tenfold/plan/tied.hpp>

namespace tenfold {
namespace detail::inline TENFOLD_ABI::cpu {

template <class Stage> using narrow_width_t = typename simd::widths<Stage>::narrow;

/// With Total, the stage keeps no axis for lanes to run across.
template <class Stage, bool Total>
inline constexpr stage_kernels kernels = [] {
    stage_kernels result{};
    static_cast<stage_info&>(result) = info_of<Stage>();
    if constexpr (Stage::kind == stage_kind::join) {
        result.join = run_join<Stage::most_inputs>;
    } else {
        using narrow = narrow_width_t<Stage>;
        result.lanes = narrow::lanes;
        result.is_busy = decltype(Stage::formula)::holds.costly;
        if constexpr (Stage::kind == stage_kind::reduce) {
            result.is_busy = result.is_busy || is_busy_reducer<typename Stage::reducer_type>;
            result.along = reduce_along_kernel<Stage>;
            result.merge_along = merge_along<Stage>;
            result.along_state = &lifetime<state_t<Stage, simd::one_lane>>;
            if constexpr (!Total) {
                result.across = reduce_across_kernel<Stage>;
                result.merge_across = merge_across<Stage>;
                result.across_state = &lifetime<state_t<Stage, narrow>>;
            }
        } else if constexpr (Stage::kind == stage_kind::scan) {
            result.along = scan_along_kernel<Stage>;
            result.along_state = &lifetime<scan_state_t<Stage, simd::one_lane>>;
            if constexpr (!Total) {
                result.across = scan_across_kernel<Stage>;
                result.across_state = &lifetime<scan_state_t<Stage, narrow>>;
            }
        } else {
            result.along = map_kernel<Stage>;
        }
    }
    return result;
}();

struct backend {
    template <class T> static const element_info* element() { return &routines<movable_t<T>>; }
    template <class Stage, bool Total> static const stage_info* stage() {
        return &kernels<Stage, Total>;
    }
};

// An action is what is done with the route that `dispatch` picks, so what is explained is what
// runs.

struct execute {
    /// Whether a contiguous formula of this many elements may skip the planner.
    static constexpr bool takes_shortcut(index_t) { return true; }

    template <node... Targets, node... Xs>
    TENFOLD_INLINE constexpr void inlined(const assignment<Targets, Xs>&... all) const {
        // Everything is computed before anything is stored, so aliasing needs no test.
        [&](const auto&... values) TENFOLD_ALWAYS_INLINE {
            (store_values(all.destination, values), ...);
        }(broadcast_values<extents_t<Targets>>(all.source)...);
    }

    template <node Target, class Reducer, class Formula>
    TENFOLD_INLINE void contiguous(const Target& destination,
                                   const reduce_stage<Reducer, Formula>& code, const stream* inputs,
                                   index_t size) const {
        block whole{&code, inputs, 1, size, destination.first, 0};
        whole.positions = {size, 0, 1};
        reduce_along_kernel<reduce_stage<Reducer, Formula>>(whole);
    }
    template <node Target, class Formula>
    TENFOLD_INLINE void contiguous(const Target& destination, const map_stage<Formula>& code,
                                   const stream* inputs, index_t size) const {

        constexpr int operands = Formula::operands;
        // A call would cost more than a few steps do.
        if constexpr (!Formula::holds.costly)
            if (size <= inlined_elements)
                return map_narrow(code, inputs, destination.first, 0, 0, size);

        bool streams = size >= streaming_bytes / index_t{sizeof(value_t<Target>)};
        for (int k = 0; k < operands; ++k) streams = streams && inputs[k].data != destination.first;
        // Copies, so that the addresses of the originals do not escape from the short case.
        auto escaping_code = code;
        array<stream, operands> escaping_inputs;
        for (int k = 0; k < operands; ++k) escaping_inputs[k] = inputs[k];
        map_kernel<map_stage<Formula>>(
            {&escaping_code, escaping_inputs.begin(), 1, size, destination.first, 0, streams});
        if (streams) simd::finish_streaming();
    }
    static void planned(const schedule& p) { run(p); }
};

struct narrate {
    static constexpr bool takes_shortcut(index_t) { return true; }

    template <node Target, node X, class... More>
    explanation inlined(const assignment<Target, X>& first, const More&...) const {
        return explain_shortcut({shape_of(first.destination).begin(), rank_v<Target>},
                                "small and static: unrolled inline, for the compiler to vectorise",
                                false);
    }
    template <node Target, class Stage>
    explanation contiguous(const Target& destination, const Stage&, const stream*,
                           index_t size) const {
        constexpr int lanes = narrow_width_t<Stage>::lanes;
        return explain_shortcut({shape_of(destination).begin(), rank_v<Target>},
                                concatenate("one contiguous loop of ", size,
                                            Stage::reduces ? " (reduced); " : "; ",
                                            lanes_text(lanes)),
                                lanes > 1);
    }
    static explanation planned(const schedule& p) { return explain_schedule(p); }
};

template <class Action, node Target, node X>
[[gnu::noinline]] auto dispatch_planned(Action action, const Target& destination, const X& x) {
    auto program = lower_stage<sharing_cuts<X>>(x);
    described<backend, type_list<X>, decltype(program)> d;
    d.add(destination, x, program);
    share_reductions(d.g);
    schedule_storage<d.most_stages, d.most_operands> room;
    const schedule p = room.schedule_of(d.g);
    plan(p);
    return action.planned(p);
}

template <class Action, node Target, node X>
TENFOLD_INLINE auto dispatch_lowered(Action action, const Target& destination, const X& x) {
    if constexpr (may_be_one_row<Target, X>()) {
        auto program = lower_stage<sharing_cuts<X>>(x);
        if constexpr (decltype(program)::total.stages == 1) {
            contiguous_streams<decltype(program.formula)::operands> inputs(destination, x);
            // A reduction that has parts must have them under every policy.
            if (inputs.is_valid && (program.reduces ? inputs.size < 2 * part_elements
                                                    : action.takes_shortcut(inputs.size)))
                [[likely]]
                return action.contiguous(destination, program, inputs.streams.begin(), inputs.size);
            // Copies, so that the originals need no place in memory on the short way.
            return dispatch_planned(action, Target(destination), X(x));
        }
    }
    return dispatch_planned(action, destination, x);
}

template <class Action, node Target, node X>
TENFOLD_INLINE constexpr auto dispatch(Action action, const Target& destination, const X& x) {
    constexpr index_t largest = most(largest_node<Target>, largest_node<X>);
    if constexpr (largest <= inlined_elements) {
        return action.inlined(assignment<Target, X>{destination, x});
    } else {
        if constexpr (largest != INT64_MAX)
            if (std::is_constant_evaluated())
                return action.inlined(assignment<Target, X>{destination, x});
        return dispatch_lowered(action, destination, x);
    }
}

template <class Action, node... Targets, node... Xs>
auto plan_together(Action action, const assignment<Targets, Xs>&... all) {
    return [&]<class... Programs>(const Programs&... programs) {
        described<backend, type_list<Xs...>, Programs...> d;
        ((all.destination.empty() ? void() : d.add(all.destination, all.source, programs)), ...);
        separate_results(d.g);
        schedule_storage<d.most_stages, d.most_operands> room;
        const schedule p = room.schedule_of(d.g);
        plan(p);
        return action.planned(p);
    }(lower_stage<sharing_cuts<forest<Xs...>>>(all.source)...);
}

template <class Action, node... Targets, node... Xs>
constexpr auto dispatch_together(Action action, const assignment<Targets, Xs>&... all) {
    constexpr index_t largest = std::max({largest_node<Targets>..., largest_node<Xs>...});
    if constexpr (largest <= inlined_elements) {
        return action.inlined(all...);
    } else {
        if constexpr (largest != INT64_MAX)
            if (std::is_constant_evaluated()) return action.inlined(all...);
        return plan_together(action, all...);
    }
}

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
