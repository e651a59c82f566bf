// Lowers, describes and plans assignments for a GPU. An action is what is done with the schedule,
// so what is explained is what runs.
#pragma once

#include <tenfold/cuda/kernels/launch.hpp>
#include <tenfold/plan/transform.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

template <class Stage> void list_calls(const void* code, costly_call* to) {
    costly_calls<decltype(Stage::formula)>::list(static_cast<const Stage*>(code)->formula, 0, to);
}

template <device_runtime Runtime> struct backend;

template <class Routine, device_runtime Runtime>
void launch_transform(const schedule& p, int id, std::byte* scratch, const void* runtime) {
    const stage& s = p.g[id];
    const loop_dims corner{};
    transform_library<backend<Runtime>, Routine>::run(
        *static_cast<const Routine*>(s.code),
        transform_call::of(
            s, corner, s.shape, [&](const operand& o) { return base_of(p.g, o, scratch); },
            [](const operand& o) { return o.offset; }),
        *static_cast<const Runtime*>(runtime));
}

template <class Stage, int Indirections, device_runtime Runtime>
inline constexpr stage_launcher launcher = [] {
    stage_launcher result{info_of<Stage>(), {}, Stage::total.stages, 0, 0, nullptr, nullptr};
    if constexpr (Stage::kind == stage_kind::join) {
        result.launch = launch_boxes;
    } else if constexpr (Stage::kind == stage_kind::transform) {
        result.launch = launch_transform<typename Stage::routine_type, Runtime>;
    } else if constexpr (runs_as_product<Stage, backend<Runtime>>) {
        result.launch = product_library<backend<Runtime>, Stage>::run;
        result.products_text = products_text;
    } else {
        result.launch = launch_stage<Stage, Indirections, Runtime>;
        for (int k = 0; k <= static_cast<int>(geometry::held_short); ++k)
            result.kernels |= int{has_kernel<on_device_t<Stage>>(static_cast<geometry>(k))} << k;
        result.calls = costly_calls<decltype(Stage::formula)>::count;
        result.list_calls = list_calls<Stage>;
    }
    if constexpr (Stage::reduces || Stage::kind == stage_kind::scan)
        result.state = element_of<state_t<on_device_t<Stage>>>;
    return result;
}();

/// The most indirections that the operands of a tree can have, under Above nodes that add one.
template <class N, int Above = 0, class Children = typename children_of<N>::type>
inline constexpr int indirections_of = 0;
template <node N, int Above, class... Cs>
inline constexpr int indirections_of<N, Above, type_list<Cs...>> = [] {
    constexpr bool adds =
        N::tag == node_kind::reshape || N::tag == node_kind::pad || N::tag == node_kind::gather;
    if constexpr (is_stage(N::tag) || sizeof...(Cs) == 0)
        return (Above + ... + indirections_of<Cs>);
    else return (indirections_of<Cs, Above + (adds ? 1 : 0)> + ...);
}();

template <device_runtime Runtime> struct backend {
    template <class T> static const element_info* element() {
        require_device_type<T>();
        return &element_of<T>;
    }
    template <class Stage, class N> static const stage_info* stage() {
        return &launcher<Stage, indirections_of<N>, Runtime>;
    }
};

/// Each result has launches of its own.
template <device_runtime Runtime, class Action, node... Targets, node... Xs>
auto dispatch_apart(Action action, const assignment<Targets, Xs>&... all) {
    stack_arena<planning_bytes> memory;
    graph g{memory};
    describe<backend<Runtime>, device_lowering>(g, all...);
    const schedule p = find_groups(g, Runtime::shared_limit);
    shape_launches(p);
    return action(p);
}

/// One stage, `x`, gives all the results, unless it would overwrite what another thread reads.
template <device_runtime Runtime, class Action, node X, node... Targets, node... Xs>
auto dispatch_joint(Action action, const X& x, shape_ref shape,
                    const assignment<Targets, Xs>&... all) {
    stack_arena<planning_bytes> memory;
    graph g{memory};
    description d{g};
    describer<backend<Runtime>> walk{d};
    walk.add_sealed_parts(x);
    using stage_type = joint_stage<stage_t<device_lowering, X>, sizeof...(Xs)>;
    const int root = walk.template add<device_lowering, X, stage_type>(x, shape).stage;
    array<operand, sizeof...(Xs)> destinations;
    operand* next = destinations.begin();
    (walk.set_elements(*next++, all.destination), ...);
    set_destinations(g, {destinations.begin(), destinations.end()}, shape);
    count_readers(g);

    const schedule p = find_groups(g, Runtime::shared_limit);
    if (overwrites_too_soon(g, root)) return dispatch_apart<Runtime>(action, all...);
    shape_launches(p);
    return action(p);
}

template <device_runtime Runtime, class Action, node Target, node X, node... Targets, node... Xs>
auto dispatch(Action action, const assignment<Target, X>& first,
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
