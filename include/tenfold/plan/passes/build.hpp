// The steps that fill a graph. describe.hpp calls them as it walks an expression.
#pragma once

#include <tenfold/plan/passes.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// Row-major strides over the axes that are not `skipped`.
inline void set_dense_strides(loop_dims& stride, const loop_dims& shape, int rank,
                              axis_set skipped = 0) {
    index_t step = 1;
    for (int k = 0; k < rank; ++k) {
        const bool moves = !contains(skipped, k) && shape[k] != 1;
        stride[k] = moves ? step : 0;
        if (moves) step *= shape[k];
    }
}

[[gnu::noinline]] inline void set_operand(operand& o, source from, const element_info* element,
                                          const void* data, shape_ref shape,
                                          const index_t* strides) {
    reset(o, from, element, data);
    for (int k = 0; k < shape.rank; ++k)
        o.stride[shape.rank - 1 - k] = shape.extents[k] == 1 ? 0 : strides[k];
}

/// The output of a stage that has one part of its result.
inline operand& output_for(const stage& s, int part) {
    return s.outputs()[s.output().part == part ? 0 : 1];
}

[[gnu::noinline]] inline void set_stage_read(const graph& g, operand& o, stage_result result,
                                             shape_ref shape) {
    reset(o, source::stage, output_for(g[result.stage], result.part).element);
    o.stage = result.stage;
    o.part = result.part;
    for (index_t k = 0, step = 1; k < shape.rank; ++k) {
        const index_t extent = shape.extents[shape.rank - 1 - k];
        if (extent != 1) o.stride[k] = std::exchange(step, step * extent);
    }
}

[[gnu::noinline]] inline stage& open_stage(graph& g, stage_code what, int inputs, int outputs) {
    stage& s = *new (g.memory.take<planned_stage>()) planned_stage;
    s.info = what.info;
    s.code = what.code;
    s.name = nullptr;
    s.first = g.memory.take<operand>(inputs + outputs + 1);
    s.first_number = std::exchange(g.operand_count, g.operand_count + inputs + outputs + 1);
    s.input_count = inputs;
    s.output_count = 1;
    s.joined = none;
    s.listed = {};
    s.is_piece = s.is_result = false;
    s.readers = 0;
    return s;
}

/// Adds a stage whose code and inputs are set, with a row-major result in scratch, and returns its
/// number.
[[gnu::noinline]] inline int add_stage(graph& g, stage& s, const element_info* result, int rank,
                                       const loop_dims& shape, axis_set reduced = 0) {
    s.rank = rank;
    clear_axes(s.shape);
    s.reduced = reduced;
    s.count = 1;
    for (int k = 0; k < rank; ++k) { // singly, as they were just written: wider loads would stall
        s.shape[k] = shape[k];
        if (contains(reduced, k)) s.count *= shape[k];
    }
    reset(s.output(), source::stage, result);
    s.output().stage = g.stage_count;
    set_dense_strides(s.output().stride, shape, rank, s.dropped());
    reset(s.position(), source::index, nullptr);
    if (s.info->indexed) set_dense_strides(s.position().stride, shape, rank, ~reduced);
    // An empty reduction reads nothing, so the stages under it do not run.
    if (s.count == 0)
        for (operand& o : s.inputs()) reset(o, source::memory, o.element);
    make_room(g.memory, g.stages, g.stage_count);
    g.stages[g.stage_count] = static_cast<planned_stage*>(&s);
    return g.stage_count++;
}

/// Opens a stage with the code and the inputs of another.
inline stage& open_like(graph& g, const stage& model) {
    stage& s = open_stage(g, {model.info, model.code}, model.input_count);
    std::copy_n(model.first, model.input_count, s.first);
    return s;
}

/// Gives the last stage the number `id`, and renumbers those that make way.
[[gnu::cold]] inline int move_last_to(const graph& g, int id) {
    planned_stage& moved = g[g.last()];
    for (int s = g.last(); s > id; --s) {
        g.stages[s] = g.stages[s - 1];
        for (operand& o : g[s].operands()) o.stage += o.stage >= id ? 1 : 0;
    }
    g.stages[id] = &moved;
    return moved.output().stage = id;
}

/// Puts a second copy of an elementwise stage right after it.
[[gnu::cold]] inline int duplicate(graph& g, int id) {
    --g.copies_left;
    add_stage(g, open_like(g, g[id]), g[id].output().element, g[id].rank, g[id].shape);
    return move_last_to(g, id + 1);
}

/// Makes `part` the graph that writes a box of one stage, from `start` on, to `output`.
/// `base_of(operand)` tells where the result of a stage is.
template <std::invocable<const operand&> BaseOf>
void isolate(graph& part, const stage& model, const loop_dims& start, const loop_dims& extents,
             const operand& output, BaseOf base_of) {
    part.is_isolated = true;
    stage& s = open_like(part, model);
    add_stage(part, s, output.element, model.rank, extents, model.reduced);
    s.output() = output;
    s.readers = 1;
    s.last_reader = 0;
    s.is_result = model.is_result;
    if (s.is_result) s.copiers = model.copiers;
    for (operand& o : std::span(s.first, &s.position())) {
        if (o.from == source::stage) {
            o.data = base_of(o);
            o.from = source::memory;
            o.stage = none;
        }
        for (int k = 0; k < s.rank; ++k) {
            if (&o != &s.output()) o.offset += start[k] * o.stride[k];
            if (extents[k] == 1) o.stride[k] = 0;
        }
    }
}

inline void set_extents(const graph& g, operand& o, shape_ref shape) {
    loop_dims& extents = *g.memory.make<loop_dims>(shape.from_last());
    std::fill(extents.begin() + shape.rank, extents.end(), 1);
    if (std::ranges::count(extents, 0) > 0) reset(o, source::memory, o.element);
    o.extents = &extents;
}

inline void set_piece(const graph& g, operand& o, int piece) {
    const bool is_empty = g[piece].result_size(g[piece].shape) == 0;
    reset(o, is_empty ? source::memory : source::stage, g[piece].output().element);
    o.stage = piece;
}

} // namespace tenfold::detail::inline TENFOLD_ABI
