// Lowers, describes and plans assignments for a GPU. An action is what is done with the schedule,
// so what is explained is what runs.
#pragma once

#include <tenfold/cuda/launch.hpp>
#include <tenfold/plan/tied.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

template <class Stage> void list_calls(const void* code, std::vector<costly_call>& to) {
    costly_calls<decltype(Stage::formula)>::list(static_cast<const Stage*>(code)->formula, 0, to);
}

template <class Stage, int Detours, device_runtime Runtime>
inline constexpr stage_launcher launcher = [] {
    stage_launcher result{info_of<Stage>(), {}, Stage::total.stages, false, nullptr, nullptr};
    if constexpr (Stage::kind == stage_kind::join) {
        result.launch = launch_join<Stage::most_inputs>;
    } else {
        result.launch = launch_stage<Stage, Detours, Runtime>;
        result.takes_short_rows = takes_short_rows<Stage>;
        result.list_calls = list_calls<Stage>;
    }
    if constexpr (Stage::reduces || Stage::kind == stage_kind::scan)
        result.state = element_of<state_t<Stage>>;
    return result;
}();

template <int Detours, device_runtime Runtime> struct backend {
    template <class T> static const element_info* element() {
        require_device_type<T>();
        return &element_of<T>;
    }
    template <class Stage, bool> static const stage_info* stage() {
        return &launcher<Stage, Detours, Runtime>;
    }
};

/// Room for the graph and the plans of some assignments.
template <device_runtime Runtime, class Sources, class... Programs> struct planned;

template <device_runtime Runtime, node... Xs, class... Programs>
struct planned<Runtime, type_list<Xs...>, Programs...>
    : described<backend<(detours_of<Xs> + ...), Runtime>, type_list<Xs...>, Programs...> {
    using describer_type = describer<backend<(detours_of<Xs> + ...), Runtime>>;

    array<stage_plan, planned::most_stages> plans{};
    schedule p{this->g, plans.begin(), Runtime::shared_limit};
};

template <node X> auto program_for(const X& x) { return lower_stage<device_lowering>(x); }

template <device_runtime Runtime, class Action, node Target, node X>
auto dispatch(Action action, const Target& destination, const X& x) {
    auto program = program_for(x);
    planned<Runtime, type_list<X>, decltype(program)> d;
    d.add(destination, x, program);
    share_reductions(d.g);
    find_groups(d.p);
    shape_launches(d.p);
    return action(d.p);
}

/// Each result has launches of its own.
template <device_runtime Runtime, class Action, node... Targets, node... Xs>
auto dispatch_apart(Action action, const assignment<Targets, Xs>&... all) {
    return [&]<class... Programs>(const Programs&... programs) {
        planned<Runtime, type_list<Xs...>, Programs...> d;
        ((all.destination.empty() ? void() : d.add(all.destination, all.source, programs)), ...);
        separate_results(d.g);
        find_groups(d.p);
        shape_launches(d.p);
        return action(d.p);
    }(program_for(all.source)...);
}

/// One stage, `x`, gives all the results, unless it would overwrite what another thread reads.
template <device_runtime Runtime, class Action, node X, node... Targets, node... Xs>
auto dispatch_joint(Action action, const X& x, shape_ref shape,
                    const assignment<Targets, Xs>&... all) {
    joint_stage<decltype(program_for(x)), sizeof...(Xs)> program{program_for(x)};
    planned<Runtime, type_list<X>, decltype(program)> d;
    typename decltype(d)::describer_type walk{d.g};
    const int root = walk.add(x, program, shape);
    array<operand, sizeof...(Xs)> destinations;
    operand* next = destinations.begin();
    (walk.set_elements(*next++, all.destination), ...);
    set_destinations(d.g, {destinations.begin(), destinations.end()}, shape);

    share_reductions(d.g);
    find_groups(d.p);
    d.g[root].is_late = true;
    for (const operand& output : d.g[root].outputs())
        if (has_hazard(d.g, root, output)) return dispatch_apart<Runtime>(action, all...);
    shape_launches(d.p);
    return action(d.p);
}

template <device_runtime Runtime, class Action, node Target, node X, node... Targets, node... Xs>
auto dispatch_together(Action action, const assignment<Target, X>& first,
                       const assignment<Targets, Xs>&... rest) {
    if constexpr (sizeof...(Xs) > 0 && ((rank_v<Targets> == rank_v<Target>) && ...)) {
        const auto shape = shape_of(first.destination);
        const bool is_one_shape =
            !first.destination.empty() && ((shape_of(rest.destination) == shape) && ...);
        if constexpr (may_reduce_together<X, Xs...>()) {
            if (is_one_shape && first.source.size() == first.destination.size() &&
                reduce_alike(first.source, rest.source...))
                return dispatch_joint<Runtime>(
                    action, reduced_together(first.source, rest.source...), shape, first, rest...);
        } else if constexpr (may_map_together<X, Xs...>()) {
            if (is_one_shape)
                return dispatch_joint<Runtime>(action,
                                               make_map(tuple_fn{}, first.source, rest.source...),
                                               shape, first, rest...);
        }
    }
    return dispatch_apart<Runtime>(action, first, rest...);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
