// Picks the way that assignments take: the light one, or the planned one. Explaining goes the same
// way, so what is explained is what runs.
#pragma once

#include <tenfold/cpu/light/tie.hpp>
#include <tenfold/cpu/light/unrolled.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

template <node... Targets, node... Xs>
[[gnu::noinline]] void run_planned(const action& how, const assignment<Targets, Xs>&... all) {
    stack_arena<stack_bytes> memory;
    graph g{memory};
    describe<backend, cuts_for<Xs...>>(g, all...);
    how.planned(how, g);
}

using stage_runner = void (*)(const action& how, arena& memory, const void* assignment);

[[gnu::noinline]] inline void run_unplanned(const action& how, stage_runner run,
                                            const void* assignment) {
    stack_arena<light_stack_bytes> memory;
    run(how, memory, assignment);
}

/// The same walk, adding the stages to a graph. The last has it planned.
[[gnu::noinline]] inline void run_in_tiles(action how, stage_runner run, const void* assignment,
                                           const shift_passes* shifts) {
    stack_arena<stack_bytes> memory;
    graph g{memory};
    g.shifts = shifts;
    how.adds_to = &g;
    run(how, memory, assignment);
}

template <node Target, node X>
[[gnu::noinline]] TENFOLD_FLAT void dispatch_stages(const action& how,
                                                    const assignment<Target, X>& only) {
    if (how.adds_to == nullptr &&
        most(weight_of_result(only.source), only.destination.size()) <= elements_per_thread)
        run_unplanned(how, run_stages<Target, X>, &only);
    else if constexpr (!is_strided_tree<X>) run_planned(how, only);
    else if constexpr (has_shifts<cuts_for<X>, X>)
        run_in_tiles(how, run_stages<Target, X>, &only, backend::shifts());
    else run_in_tiles(how, run_stages<Target, X>, &only, nullptr);
}

template <node Target, node X>
TENFOLD_INLINE void dispatch_at_run_time(const action& how, const assignment<Target, X>& only) {
    if constexpr (!may_be_light<X>) run_planned(how, only);
    else if constexpr (is_one_stage<X>)
        run_stage<false, typename cuts_for<X>::template inside<X>, role_of_stage::only_stage>(
            {how}, only.source, only.destination);
    else if constexpr (!follows_indices<X> || !std::is_trivially_destructible_v<X>)
        dispatch_stages(how, only);
    else if (!try_lookups(how, only.source, only.destination))
        dispatch_stages<Target, X>(
            how, {only.destination, X(only.source)}); // a copy, so the tree stays in registers
}

template <node Target, node X, node... Targets, node... Xs>
    requires(sizeof...(Xs) > 0)
void dispatch_at_run_time(const action& how, const assignment<Target, X>& first,
                          const assignment<Targets, Xs>&... rest) {
    if constexpr (is_one_map<X> && rank_v<X> > 0 && rank_v<X> == rank_v<Target> &&
                  ((is_one_map<Xs> && rank_v<Xs> == rank_v<X> && rank_v<Targets> == rank_v<X>) &&
                   ...))
        if (try_one_loop(how, first, rest...)) return;
    run_planned(how, first, rest...);
}

template <bool Explains, node... Targets, node... Xs>
TENFOLD_INLINE constexpr void dispatch([[maybe_unused]] const action& how,
                                       [[maybe_unused]] const assignment<Targets, Xs>&... all) {
    constexpr census trees = ((census_of<Targets> + census_of<Xs>)+...);
    if constexpr (!is_unrolled(trees)) {
        if constexpr (trees.largest != unbounded && !Explains)
            if (std::is_constant_evaluated()) return run_unrolled(all...);
        dispatch_at_run_time(how, all...);
    } else if constexpr (Explains) {
        note_unrolled(*how.into);
    } else {
        run_unrolled(all...);
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
