// The CPU back end, and its policy.
#pragma once

#include <tenfold/cpu/explain.hpp>
#include <tenfold/cpu/inlined.hpp>
#include <tenfold/cpu/join.hpp>
#include <tenfold/cpu/map_kernels.hpp>
#include <tenfold/cpu/scan_kernels.hpp>
#include <tenfold/cpu/shortcut.hpp>
#include <tenfold/cpu/siblings.hpp>
#include <tenfold/cpu/untiled.hpp>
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
        result.siblings = sibling_kernel_of<decltype(Stage::formula)>;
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

template <class Action, node Target, node X>
[[gnu::noinline]] auto dispatch_planned(Action action, const Target& destination, const X& x) {
    auto program = lower_stage<sharing_cuts<X>>(x);
    described<backend, type_list<X>, decltype(program)> d;
    d.add(destination, x, program);
    share_reductions(d.g);
    schedule_storage<d.most_stages, d.most_operands> room;
    return action.whole_graph(room.schedule_of(d.g));
}

template <node X>
using program_t = decltype(lower_stage<sharing_cuts<X>>(std::declval<const X&>()));

template <node X> using formula_t = decltype(program_t<X>::formula);

/// Whether the types allow an expression to be a single block.
template <node X> constexpr bool may_be_one_block() {
    if constexpr (program_t<X>::total.stages > 1) return false;
    else if constexpr (X::tag == node_kind::reduce)
        return X::is_total && is_plain_formula<decltype(X::child)>;
    else return is_plain_formula<X>;
}

/// Larger inputs are left to the planner, for its parts, its cache hints and its threads.
template <class Action>
TENFOLD_INLINE bool may_skip_planner(const Action& action, index_t elements) {
    return elements < shortcut_elements && action.stays_on_thread(elements);
}

template <class Action, node Target, node X>
[[gnu::noinline]] auto dispatch_block(Action action, const Target& destination, const X& x) {
    using program = program_t<X>;
    constexpr int lanes = narrow_width_t<program>::lanes;
    constexpr int count = formula_t<X>::operands + 1;
    const auto run = [&](const auto& operands, plane p, kernel run_kernel) {
        if (!p || !may_skip_planner(action, p.rows * p.columns))
            return dispatch_planned(action, destination, x);
        return action.one_block(destination, lower_stage<sharing_cuts<X>>(x),
                                operands.streams.begin(), p, run_kernel);
    };
    if constexpr (program::reduces) {
        block_operands<rank_v<decltype(x.child)>, count> operands;
        return run(operands,
                   destination.size() == 1 ? operands.reduce(lanes, destination, x) : plane{},
                   reduce_along_kernel<program>);
    } else {
        block_operands<rank_v<Target>, count> operands;
        return run(operands, operands.map(lanes, assignment<Target, X>{destination, x}),
                   map_kernel<program>);
    }
}

template <class Action, node Target, node X>
TENFOLD_INLINE auto dispatch_lowered(Action action, const Target& destination, const X& x) {
    if constexpr (!may_be_one_block<X>()) {
        return dispatch_planned(action, destination, x);
    } else if constexpr (rank_v<Target> == 1 && !program_t<X>::reduces && !contents_of<X>.costly) {
        array<stream, formula_t<X>::operands> inputs;
        stream* next = inputs.begin();
        const index_t size = destination.size();
        if (may_skip_planner(action, size) && destination.strides[0] == 1 &&
            collect_vectors(x, destination.first, size, next)) [[likely]]
            return action.inline_loop(destination, lower_stage<sharing_cuts<X>>(x), inputs.begin());
        // Copies, so that the originals need no place in memory on the short way.
        return dispatch_block(action, Target(destination), X(x));
    } else {
        return dispatch_block(action, destination, x);
    }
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
[[gnu::noinline]] auto plan_together(Action action, const assignment<Targets, Xs>&... all) {
    return [&]<class... Programs>(const Programs&... programs) {
        described<backend, type_list<Xs...>, Programs...> d;
        ((all.destination.empty() ? void() : d.add(all.destination, all.source, programs)), ...);
        separate_results(d.g);
        schedule_storage<d.most_stages, d.most_operands> room;
        return action.whole_graph(room.schedule_of(d.g));
    }(lower_stage<sharing_cuts<forest<Xs...>>>(all.source)...);
}

/// Elementwise results of one shape are a single kernel if they are one block.
template <class Action, node... Targets, node... Xs>
auto dispatch_tie(Action action, const assignment<Targets, Xs>&... all) {
    constexpr int rank = std::max({rank_v<Targets>...});
    if constexpr (((is_plain_formula<Xs> && may_be_one_block<Xs>() && rank_v<Targets> == rank) &&
                   ...)) {
        using joint = tie_stage<formula_t<Xs>...>;
        block_operands<rank, (formula_t<Xs>::operands + ...) + int{sizeof...(Xs)}> operands;
        const plane p = operands.map(narrow_width_t<joint>::lanes, all...);
        if (p && action.stays_on_thread(p.rows * p.columns))
            return action.one_block(
                first_of(all.destination...),
                joint{{}, {{}, {{lower_stage<sharing_cuts<Xs>>(all.source).formula}...}}},
                operands.streams.begin(), p, tie_kernel<formula_t<Xs>...>);
    }
    return plan_together(action, all...);
}

template <class Action, node... Targets, node... Xs>
constexpr auto dispatch_together(Action action, const assignment<Targets, Xs>&... all) {
    constexpr index_t largest = std::max({largest_node<Targets>..., largest_node<Xs>...});
    if constexpr (largest <= inlined_elements) {
        return action.inlined(all...);
    } else {
        if constexpr (largest != INT64_MAX)
            if (std::is_constant_evaluated()) return action.inlined(all...);
        return dispatch_tie(action, all...);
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
