// The steps that fill a graph. describe.hpp calls them as it walks an expression.
#pragma once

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
    o.part = 0;
    o.element = element;
    o.data = data;
    o.through = nullptr;
    o.range = nullptr;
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
    o.part = g[stage].output().part;
    set_dense_strides(o.stride, shape.from_last(), shape.rank);
}

/// Sets aside the operands of a stage with this many inputs.
inline operand* open_stage(graph& g, int inputs, int outputs = 1) {
    return g.operands + std::exchange(g.operand_count, g.operand_count + inputs + outputs + 1);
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
    s.output_count = 1;
    s.rank = rank;
    clear_axes(s.shape);
    clear_axes(s.tile);
    s.reduced = reduced;
    s.count = 1;
    for (int k = 0; k < rank;
         ++k) { // one by one, as they were just written: wider loads would stall
        s.shape[k] = s.tile[k] = shape[k];
        if (contains(reduced, k)) s.count *= shape[k];
    }
    s.joined = none;
    s.listed = {};
    s.is_piece = s.is_result = s.is_late = false;
    s.readers = 0;
    s.twin = g.stage_count;
    s.group = s.leader = none;
    s.carried = reduced;
    s.pinned = false;

    reset(s.output(), source::stage, result);
    s.output().stage = g.stage_count;
    set_dense_strides(s.output().stride, shape, rank, s.dropped());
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

/// Makes `o`, an input of a join, refer to a piece.
inline void set_piece(const graph& g, operand& o, int piece) {
    g[piece].is_piece = g[piece].pinned = true;
    const bool is_empty = g[piece].result_size(g[piece].shape) == 0;
    reset(o, is_empty ? source::memory : source::stage, g[piece].output().element);
    o.stage = piece;
}

} // namespace tenfold::detail::inline TENFOLD_ABI
