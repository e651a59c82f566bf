// Away from its ends, a padded or rolled operand is a plain strided one. So a large elementwise
// stage runs as an inner box, in which nothing is packed, and the borders around that (2.4 times).
#pragma once

#include <tenfold/cpu/runtime/indirection.hpp>
#include <tenfold/cpu/runtime/join.hpp>

#include <optional>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

inline bool is_unravelled(const operand& o) {
    return o.through != nullptr && !o.through->is_lookup() && o.through->next == nullptr;
}

/// The operand of the same elements within a box, with no indirection, if strides reach them.
inline std::optional<operand> straightened(const operand& o, int rank, const box& within) {
    const indirection& d = *o.through;
    operand result = o;
    result.through = nullptr;
    result.offset = d.offset;
    clear_axes(result.stride);
    const index_t start = within.start_of(o, rank);
    index_t unit = 1;
    for (int j = 0; j < d.rank; unit *= d.shape[j++]) {
        const index_t digit = start / unit % d.shape[j];
        stretch left = d.around(j, digit);
        result.offset += left.position * d.stride[j];
        for (int k = 0; k < rank; ++k) {
            if (within.shape[k] == 1) continue;
            const index_t step = (start + o.stride[k]) / unit % d.shape[j] - digit;
            (step < 0 ? left.below : left.above) -= magnitude(step) * (within.shape[k] - 1);
            result.stride[k] += step * left.slope * d.stride[j];
        }
        if (left.below < 0 || left.above < 0) return std::nullopt;
    }
    return result;
}

/// How far from the middle of a box, along each axis, all operands stay evenly spaced.
inline box inner_box(const stage& s, const box& whole) {
    box middle = whole, inner = whole;
    for (int k = 0; k < s.rank; ++k) middle.origin[k] += whole.shape[k] / 2;
    for (int k = 0; k < s.rank; ++k) {
        index_t down = whole.shape[k] / 2 + 1, up = whole.shape[k] - down + 1;
        for (const operand& o : s.inputs()) {
            if (!is_unravelled(o)) continue;
            const index_t start = middle.start_of(o, s.rank);
            down = unravel_run(*o.through, {start, -o.stride[k], down}).count;
            up = unravel_run(*o.through, {start, o.stride[k], up}).count;
        }
        inner.origin[k] = middle.origin[k] - (down - 1);
        inner.shape[k] = down + up - 1;
    }
    return inner;
}

/// Straightens the operands that can be as a whole, and decides whether to peel for the others.
inline void plan_peeling(const graph& g, int id) {
    planned_stage& s = g[id];
    if (s.group == none || (!g.is_isolated && s.elements() < elements_per_thread / 2)) return;
    const box whole{{}, s.shape};
    for (operand& o : s.inputs())
        if (is_unravelled(o))
            if (const auto plain = straightened(o, s.rank, whole)) o = *plain;
    // A box within a box would take more stack.
    const planned_stage& root = g[s.group];
    if (g.is_isolated || !std::equal(&root.tile[0], &root.tile[root.rank], root.shape.begin()))
        return;
    const box inner = inner_box(s, whole);
    if (s.result_size(inner.shape) < s.elements() / 4) return;
    for (const operand& o : s.inputs()) {
        if (!is_unravelled(o) || !straightened(o, s.rank, inner)) continue;
        const indirection& d = *o.through;
        if (d.length[0] >= middling_row || d.shape[0] != d.length[0]) s.is_peeled = true;
    }
}

/// Runs the inner box, and then what lies before and after it along each axis.
inline void run_peeled(const workplace& w, int id, const index_t*, portion range) {
    const planned_stage& s = w.g[id];
    box rest{{}, s.shape};
    if (range.loop != none) {
        rest.origin[range.loop] = range.begin;
        rest.shape[range.loop] = range.end - range.begin;
    }
    const auto run_box = [&](box part) {
        operand output = s.output();
        output.data = w.base_of(output) + part.start_of(output, s.rank) * output.element->size;
        output.from = source::memory;
        if (s.result_size(part.shape) > 0) run_piece(w, s, part, output);
    };
    const box inner = inner_box(s, rest);
    run_box(inner);
    for (int k = s.rank - 1; k >= 0; --k) {
        const int axis = s.order[k];
        box before = rest, after = rest;
        before.shape[axis] = inner.origin[axis] - rest.origin[axis];
        after.origin[axis] = inner.origin[axis] + inner.shape[axis];
        after.shape[axis] -= before.shape[axis] + inner.shape[axis];
        run_box(before);
        run_box(after);
        rest.origin[axis] = inner.origin[axis];
        rest.shape[axis] = inner.shape[axis];
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
