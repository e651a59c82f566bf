// The steps that fill a graph. describe.hpp calls them as it walks an expression.
#pragma once

#include <tenfold/core/reshape.hpp>
#include <tenfold/plan/graph.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// A shape in the user's order of axes.
struct shape_ref {
    const index_t* extents;
    int rank;

    template <index_t Rank>
    shape_ref(const array<index_t, Rank>& shape) : extents(shape.begin()), rank(Rank) {}

    loop_dims from_last() const {
        loop_dims result;
        clear_axes(result);
        for (int k = 0; k < rank; ++k) result[k] = extents[rank - 1 - k];
        return result;
    }
};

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

inline void reset(operand& o, source from, const element_info* element,
                  const void* data = nullptr) {
    o.from = from;
    o.stage = none;
    o.element = element;
    o.data = data;
    o.through = nullptr;
    o.offset = 0;
    clear_axes(o.stride);
}

[[gnu::noinline]] inline void set_operand(operand& o, source from, const element_info* element,
                                          const void* data, shape_ref shape,
                                          const index_t* strides) {
    reset(o, from, element, data);
    for (int k = 0; k < shape.rank; ++k)
        o.stride[shape.rank - 1 - k] = shape.extents[k] == 1 ? 0 : strides[k];
}

/// Makes `o` read the whole result of a stage, under the given shape.
[[gnu::noinline]] inline void set_stage_read(const graph& g, operand& o, int stage,
                                             shape_ref shape) {
    reset(o, source::stage, g[stage].output().element);
    o.stage = stage;
    set_dense_strides(o.stride, shape.from_last(), shape.rank);
}

/// Pushes a reshape down to the operands: into their strides where it can, else into an unravel.
[[gnu::noinline]] inline void push_reshape(graph& g, std::span<operand> operands, shape_ref from,
                                           shape_ref to) {
    const loop_dims old_shape = from.from_last(), new_shape = to.from_last();
    for (int k = 0; k < to.rank; ++k)
        if (new_shape[k] == 0) return; // nothing will be read
    for (operand& o : operands) {
        loop_dims stride{};
        if (!restride(from.rank, old_shape.begin(), o.stride.begin(), to.rank, new_shape.begin(),
                      stride.begin(), 1)) {
            unravel& added = g.unravels[g.unravel_count++];
            added = {0, {}, {}, o.offset, o.through};
            for (int k = 0; k < from.rank; ++k) {
                if (old_shape[k] == 1) continue;
                added.shape[added.rank] = old_shape[k];
                added.stride[added.rank++] = o.stride[k];
            }
            o.through = &added;
            o.offset = 0;
            set_dense_strides(stride, new_shape, to.rank);
        }
        o.stride = stride;
    }
}

/// Sets aside the operands of a stage with this many inputs.
inline operand* open_stage(graph& g, int inputs) {
    return g.operands + std::exchange(g.operand_count, g.operand_count + inputs + 2);
}

/// Adds a stage whose inputs are set, with a row-major result in scratch, and returns its number.
inline int add_stage(graph& g, const stage_info* info, const void* code, std::span<operand> inputs,
                     const element_info* result, int rank, const loop_dims& shape,
                     axis_set reduced) {
    stage& s = g[g.stage_count];
    s.info = info;
    s.code = code;
    s.first = inputs.data();
    s.input_count = static_cast<int>(inputs.size());
    s.rank = rank;
    assign_axes(s.shape, shape);
    assign_axes(s.tile, shape);
    s.reduced = reduced;
    s.count = 1;
    for (int k = 0; k < rank; ++k)
        if (contains(reduced, k)) s.count *= shape[k];
    s.readers = 0;
    s.twin = g.stage_count;
    s.group = none;
    s.pinned = false;

    reset(s.output(), source::stage, result);
    s.output().stage = g.stage_count;
    set_dense_strides(s.output().stride, shape, rank, reduced);
    reset(s.position(), source::index, nullptr);
    if (info->indexed) set_dense_strides(s.position().stride, shape, rank, ~reduced);
    // An empty reduction reads nothing, so the stages under it do not run.
    if (s.count == 0)
        for (operand& o : inputs) reset(o, source::memory, o.element);
    return g.stage_count++;
}

/// The same, with the shape and the reduced axes in the user's order.
[[gnu::noinline]] inline int close_stage(graph& g, const stage_info* info, const void* code,
                                         std::span<operand> inputs, const element_info* result,
                                         shape_ref shape, axis_set reduced) {
    axis_set from_last = 0;
    for (int k = 0; k < shape.rank; ++k)
        if (contains(reduced, k)) from_last |= axis_bit(shape.rank - 1 - k);
    return add_stage(g, info, code, inputs, result, shape.rank, shape.from_last(), from_last);
}

/// The stage that copies its one input.
struct copy_stage {
    const stage_info* info;
    const void* code;
};

/// Has the last stage write to `destination`, whose strides are over the axes of `shape`.
/// A reduction whose result is repeated to fill that shape gets a copy after it.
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
    if (g[g.last()].reduces() && result_size != size) {
        operand* input = open_stage(g, 1);
        set_stage_read(g, *input, g.last(), result);
        add_stage(g, copy.info, copy.code, {input, 1}, destination.element, shape.rank, extents, 0);
    }

    // The stage's kept axes and the destination's correspond in order, leaving out extents of 1.
    stage& s = g[g.last()];
    reset(s.output(), source::memory, destination.element, destination.data);
    for (int k = 0, next = 0; k < s.rank; ++k) {
        if (contains(s.reduced, k) || s.shape[k] == 1) continue;
        while (extents[next] == 1) ++next;
        s.output().stride[k] = destination.stride[next++];
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI
