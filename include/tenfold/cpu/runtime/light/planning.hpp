// Hands light stages to the planner.
#pragma once

#include <tenfold/cpu/light/stage.hpp>
#include <tenfold/plan/passes/results.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Adds a light stage to a graph, with its result in scratch. An elementwise one may loop over
/// another shape.
inline stage_result add_to_graph(graph& g, const light_stage& s, const void* code,
                                 shape_ref shape) {
    stage& added = open_stage(g, {s.info.kernels, code}, s.info.inputs);
    added.name = s.name;
    for (int j = 0; j < s.info.inputs; ++j) {
        const light_operand& from = s.operands[j];
        operand& to = added.first[j];
        if (from.stage == none) reset(to, source::memory, from.element, from.data);
        else
            reset(to, source::stage, from.element),
                to.stage = from.stage, to.offset = address_of(from.data) / from.element->size;
        std::copy_n(from.stride.begin(), shape.rank, to.stride.begin());
    }
    return close_stage(g, added, s.output().element, shape, s.reduced, 0);
}

/// Calls f with the graph that stages are added to, or else with one of its own.
template <std::invocable<graph&> F> void with_graph(const action& how, F f) {
    if (how.adds_to != nullptr) return f(*how.adds_to);
    [&]() __attribute__((noinline)) { // which takes its stack only for that long
        stack_arena<light_stack_bytes> memory;
        graph g{memory};
        f(g);
    }();
}

/// Has the planner run a stage that writes its own output, and any before it in the graph.
inline void plan_last(const action& how, const light_stage& s) {
    with_graph(how, [&](graph& g) {
        stage& added = g[add_to_graph(g, s, s.code, {s.shape, s.info.rank}).stage];
        reset(added.output(), source::memory, s.output().element, s.output().data);
        std::copy_n(s.output().stride.begin(), s.info.rank, added.output().stride.begin());
        added.is_result = true;
        g.ends_in_scratch = s.info.copier == nullptr;
        added.copiers[0] = {s.info.copier, s.code}; // a copy reads no code
        count_readers(g);
        how.planned(how, g);
    });
}

[[gnu::noinline]] inline void plan_repeated(const action& how, const light_stage& s, shape_ref own,
                                            shape_ref shape, const index_t* strides) {
    with_graph(how, [&](graph& g) {
        const stage_result result = add_to_graph(
            g, s, s.code,
            s.info.kernels->kind == stage_kind::map ? own : shape_ref{s.shape, s.info.rank});
        operand output;
        set_operand(output, source::memory, s.output().element, s.output().data, shape, strides);
        set_destination(g, result, own, output, shape, {s.info.copier, s.code});
        count_readers(g);
        how.planned(how, g);
    });
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
