// What strides cannot express: some reshapes, rolls and gathers. Each adds a step between an
// operand's strides and its elements, to just the operands that need one.
#pragma once

#include <tenfold/core/reshape.hpp>
#include <tenfold/plan/build.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// Has `o` count positions in row-major order, leaving out the `skipped` axes, and adds the
/// indirection that leads from those to its elements.
inline void unravel(graph& g, operand& o, int rank, const loop_dims& shape, axis_set skipped,
                    const loop_dims& rotation) {
    indirection& added =
        *new (g.memory.take<indirection>()) indirection{.offset = o.offset, .next = o.through};
    for (int k = 0; k < rank; ++k) {
        if (shape[k] == 1 || contains(skipped, k)) continue;
        const int last = added.rank - 1;
        if (last >= 0 && added.rotation[last] == 0 &&
            o.stride[k] == added.stride[last] * added.shape[last]) {
            added.rotation[last] = rotation[k] * added.shape[last];
            added.shape[last] *= shape[k];
        } else {
            added.shape[added.rank] = shape[k];
            added.rotation[added.rank] = rotation[k];
            added.stride[added.rank++] = o.stride[k];
        }
    }
    o.through = &added;
    o.offset = 0;
}

template <class = void>
[[gnu::noinline]] void push_reshape(graph& g, std::span<operand> operands, shape_ref from,
                                    shape_ref to) {
    const loop_dims old_shape = from.from_last(), new_shape = to.from_last();
    for (int k = 0; k < to.rank; ++k)
        if (new_shape[k] == 0) return; // nothing will be read
    for (operand& o : operands) {
        loop_dims stride{};
        if (!restride(from.rank, old_shape.begin(), o.stride.begin(), to.rank, new_shape.begin(),
                      stride.begin(), 1)) {
            unravel(g, o, from.rank, old_shape, 0, {});
            set_dense_strides(stride, new_shape, to.rank);
        }
        o.stride = stride;
    }
}

template <class = void>
[[gnu::noinline]] void push_roll(graph& g, std::span<operand> operands, shape_ref of,
                                 shape_ref by) {
    const loop_dims shape = of.from_last(), rotation = by.from_last();
    for (operand& o : operands) {
        axis_set repeated = 0;
        bool moves = false;
        for (int k = 0; k < of.rank; ++k) {
            if (o.stride[k] == 0) repeated |= axis_bit(k);
            else moves = moves || rotation[k] != 0;
        }
        if (!moves) continue;
        unravel(g, o, of.rank, shape, repeated, rotation);
        set_dense_strides(o.stride, shape, of.rank, repeated);
    }
}

/// Has the `count` operands that follow `indices` move along `axis` by its values.
template <class = void>
[[gnu::noinline]] void push_lookup(graph& g, operand* indices, int count, int axis) {
    for (int k = 1; k <= count; ++k) {
        operand& o = indices[k];
        if (o.stride[axis] == 0) continue;
        indirection& added =
            *new (g.memory.take<indirection>()) indirection{.next = o.through, .indices_before = k};
        added.shape[0] = indices->range->extent;
        added.stride[0] = o.stride[axis];
        o.through = &added;
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI
