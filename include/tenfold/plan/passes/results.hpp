// The stages that write destinations, and the copies that some of them need.
#pragma once

#include <tenfold/plan/passes/share.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// Adds a stage that copies one part of the result of stage `from` to where `writer` would have
/// written `destination`.
inline void add_copy(graph& g, int from, const stage& writer, const operand& destination) {
    const stage_code copy = writer.copiers[destination.part];
    stage& added = open_stage(g, copy, 1);
    operand* const input = added.first;
    reset(*input, source::stage, destination.element);
    input->stage = from;
    input->part = destination.part;
    set_dense_strides(input->stride, writer.shape, writer.rank, writer.dropped());
    loop_dims shape = writer.shape;
    for (int k = 0; k < writer.rank; ++k)
        if (contains(writer.dropped(), k)) shape[k] = 1;
    add_stage(g, added, destination.element, writer.rank, shape);
    added.output() = destination;
    added.output().part = 0;
    added.copiers[0] = copy;
    added.is_result = true;
    added.readers = 1;
}

/// Has a stage write to scratch instead of its destinations, and adds the copies from there.
[[gnu::cold]] inline void divert(graph& g, int id) {
    stage& s = g[id];
    for (operand& o : s.outputs()) {
        if (o.from != source::memory) continue;
        add_copy(g, id, s, o);
        o.from = source::stage;
        o.stage = id;
        o.data = nullptr;
        set_dense_strides(o.stride, s.shape, s.rank, s.dropped());
    }
    s.is_result = false;
}

/// Has an output of a stage go to `destination`, whose strides are over the axes of `shape`. Those
/// and the stage's kept axes correspond in order, leaving out extents of 1.
inline void write_to(stage& s, operand& output, const operand& destination, shape_ref shape) {
    s.is_result = true;
    output.from = source::memory;
    output.data = destination.data;
    for (int k = 0, next = 0; k < s.rank; ++k) {
        if (contains(s.dropped(), k) || s.shape[k] == 1) continue;
        while (shape.extents[shape.rank - 1 - next] == 1) ++next;
        if (destination.stride[next] == 0) refuse_shared_elements(shape.rank - 1 - next);
        output.stride[k] = destination.stride[next++];
    }
}

[[gnu::noinline]] inline void set_destination(graph& g, stage_result result, shape_ref own,
                                              const operand& destination, shape_ref shape,
                                              stage_code copy) {
    index_t size = 1;
    for (int k = 0; k < shape.rank; ++k) size *= shape.extents[k];
    if (g[result.stage].result_size(g[result.stage].shape) != size ||
        output_for(g[result.stage], result.part).from == source::memory) {
        stage& added = open_stage(g, copy, 1);
        set_stage_read(g, *added.first, result, own);
        result = {add_stage(g, added, destination.element, shape.rank, shape.from_last()), 0};
    }
    stage& s = g[result.stage];
    s.copiers[result.part] = copy;
    write_to(s, output_for(s, result.part), destination, shape);
}

} // namespace tenfold::detail::inline TENFOLD_ABI
