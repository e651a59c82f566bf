// What strides cannot express: some reshapes, pads, rolls and gathers. Each adds a step between an
// operand's strides and its elements, to just the operands that need one.
#pragma once

#include <tenfold/core/reshape.hpp>
#include <tenfold/plan/passes/build.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// The indirection that leads to the elements of `o` from positions in row-major order, leaving out
/// the `skipped` axes. `axes` has a digit for each axis. Fewer digits are quicker to pack, so
/// `merges` makes one of those that continue each other.
inline indirection& unravelled(graph& g, const operand& o, const indirection& axes,
                               axis_set skipped, bool merges) {
    indirection& added = *new (g.memory.take<indirection>())
                             indirection{.ends = axes.ends, .offset = o.offset, .next = o.through};
    const bool is_periodic = axes.ends == boundary::periodic;
    const auto add = [&](index_t shape, index_t start, index_t length, index_t stride) {
        if (const int last = added.rank - 1; merges && last >= 0 && added.start[last] == 0 &&
                                             added.shape[last] == added.length[last] &&
                                             stride == added.stride[last] * added.length[last] &&
                                             (is_periodic || (start == 0 && shape == length))) {
            added.start[last] = start * added.length[last];
            added.shape[last] *= shape;
            added.length[last] *= length;
        } else {
            added.shape[added.rank] = shape;
            added.start[added.rank] = start;
            added.length[added.rank] = length;
            added.stride[added.rank++] = stride;
        }
    };
    for (int k = 0; k < axes.rank; ++k) {
        const index_t shape = axes.shape[k], length = axes.length[k];
        if ((shape == 1 && length == 1) || contains(skipped, k)) continue;
        // Whole cycles are a digit of their own, along which short ones can be packed together.
        const bool has_cycles = is_periodic && shape > length && shape % length == 0 &&
                                added.rank + axes.rank - k < max_loops;
        add(has_cycles ? length : shape, axes.start[k], length, o.stride[k]);
        if (has_cycles) add(shape / length, 0, shape / length, 0);
    }
    return added;
}

[[gnu::noinline]] inline void push_reshape(graph& g, std::span<operand> operands, shape_ref from,
                                           shape_ref to) {
    const loop_dims old_shape = from.from_last(), new_shape = to.from_last();
    for (int k = 0; k < to.rank; ++k)
        if (new_shape[k] == 0) return; // nothing will be read
    for (operand& o : operands) {
        loop_dims stride{};
        if (!restride(from.rank, old_shape.begin(), o.stride.begin(), to.rank, new_shape.begin(),
                      stride.begin(), 1)) {
            o.through = &unravelled(
                g, o, {.rank = from.rank, .shape = old_shape, .length = old_shape}, 0, true);
            o.offset = 0;
            set_dense_strides(stride, new_shape, to.rank);
        }
        o.stride = stride;
    }
}

[[gnu::noinline]] inline void push_pad(graph& g, std::span<operand> operands, shape_ref from,
                                       shape_ref to, shape_ref start, boundary ends) {
    const indirection axes{.rank = to.rank,
                           .shape = to.from_last(),
                           .start = start.from_last(),
                           .length = from.from_last(),
                           .ends = ends};
    axis_set padded = 0;
    bool is_empty = false;
    for (int k = 0; k < axes.rank; ++k) {
        if (axes.shape[k] == 0) return; // nothing will be read
        if (axes.start[k] != 0 || axes.shape[k] != axes.length[k]) padded |= axis_bit(k);
        is_empty = is_empty || axes.length[k] == 0;
    }
    for (operand& o : operands) {
        if (is_empty && ends != boundary::outside) reset(o, source::memory, o.element);
        axis_set moving = 0;
        for (int k = 0; k < axes.rank; ++k) {
            if (ends == boundary::outside) o.stride[k] = contains(padded, k) ? 1 : 0;
            if (o.stride[k] != 0) moving |= axis_bit(k);
        }
        if ((moving & padded) == 0) continue;
        indirection& added = unravelled(g, o, axes, ~moving, true);
        if (added.rank < std::popcount(moving))
            added.by_axis = &unravelled(g, o, axes, ~moving, false);
        o.through = &added;
        o.offset = 0;
        set_dense_strides(o.stride, axes.shape, axes.rank, ~moving);
    }
}

[[gnu::noinline]] inline void push_lookup(graph& g, operand* indices, int count, int axis) {
    for (int k = 1; k <= count; ++k) {
        operand& o = indices[k];
        if (o.stride[axis] == 0) continue;
        indirection& added =
            *new (g.memory.take<indirection>()) indirection{.next = o.through, .indices_before = k};
        added.length[0] = indices->range->extent;
        added.stride[0] = o.stride[axis];
        o.through = &added;
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI
