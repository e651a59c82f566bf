// The stages that write destinations, and the copies that some of them need.
#pragma once

#include <tenfold/plan/build.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// Adds a stage that copies one part of the result of stage `from` to where `writer` would have
/// written `destination`.
inline void add_copy(graph& g, int from, const stage& writer, const operand& destination) {
    const copy_stage copy = writer.copiers[destination.part];
    operand* const input = open_stage(g, 1);
    reset(*input, source::stage, destination.element);
    input->stage = from;
    input->part = destination.part;
    set_dense_strides(input->stride, writer.shape, writer.rank, writer.dropped());
    loop_dims shape = writer.shape;
    for (int k = 0; k < writer.rank; ++k)
        if (contains(writer.dropped(), k)) shape[k] = 1;
    stage& added = g[add_stage(g, copy.info, copy.code, {input, 1}, destination.element,
                               writer.rank, shape, 0)];
    added.output() = destination;
    added.output().part = 0;
    added.copiers[0] = copy;
    added.is_result = true;
    added.readers = 1;
}

/// Has a stage write to scratch instead of its destinations, and adds the copies from there.
[[gnu::noinline]] inline void divert(graph& g, int id) {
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

/// Has the last stage write to `destination`, whose strides are over the axes of `shape`. Only an
/// elementwise stage can repeat its result to fill that shape; others get a copy after them.
[[gnu::noinline]] inline void set_destination(graph& g, const operand& destination, shape_ref shape,
                                              shape_ref result, copy_stage copy) {
    const loop_dims extents = shape.from_last();
    index_t size = 1, result_size = 1;
    for (int k = 0; k < shape.rank; ++k) {
        size *= extents[k];
        if (extents[k] > 1 && destination.stride[k] == 0)
            fail<value_error>("assign: positions along axis ", shape.rank - 1 - k,
                              " of the destination share one element");
    }
    for (int k = 0; k < result.rank; ++k) result_size *= result.extents[k];
    if (!g[g.last()].is_map() && result_size != size) {
        operand* input = open_stage(g, 1);
        set_stage_read(g, *input, g.last(), result);
        add_stage(g, copy.info, copy.code, {input, 1}, destination.element, shape.rank, extents, 0);
    }

    // The stage's kept axes and the destination's correspond in order, leaving out extents of 1.
    stage& s = g[g.last()];
    s.is_result = true;
    s.copiers[s.output().part] = copy;
    s.output().from = source::memory;
    s.output().data = destination.data;
    for (int k = 0, next = 0; k < s.rank; ++k) {
        if (contains(s.dropped(), k) || s.shape[k] == 1) continue;
        while (extents[next] == 1) ++next;
        s.output().stride[k] = destination.stride[next++];
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI
