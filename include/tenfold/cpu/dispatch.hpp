// Picks the shortest route that an assignment can take: unrolled inline, one loop in the caller,
// one block, or a graph. An action is what is done with that route, so what is explained is what
// runs.
#pragma once

#include <tenfold/cpu/backend.hpp>
#include <tenfold/cpu/inlined.hpp>
#include <tenfold/cpu/shortcut.hpp>
#include <tenfold/plan/tied.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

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

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
