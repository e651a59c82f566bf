// Places in scratch the packed operands and the states of a stage's blocks.
#pragma once

#include <tenfold/cpu/runtime/blocking.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

inline void reserve_packed(graph& g, const planned_stage& s, const blocking& b, binding* bindings,
                           period use) {
    for (int k = 0; k < s.inputs_and_outputs(); ++k) {
        if (!bindings[k].is_packed || b.is_packing_only) continue;
        const operand& o = s.first[k];
        const index_t count = b.repeats_column(o)
                                  ? b.rows
                                  : b.block_pitch(o) * (b.moves(o, b.batch_loop) ? b.batch : 1);
        bindings[k].tile_at = bindings[k].first_alike != k
                                  ? bindings[bindings[k].first_alike].tile_at
                                  : g.reserve(o.element, count, use);
    }
}

/// It shortens the blocks if their states would be too many.
inline void reserve_states(graph& g, const planned_stage& s, blocking& b, period use) {
    b.states_at = none;
    b.states_step = 0;
    if (!s.accumulates()) return;
    bool spans_blocks = s.accumulates_over_tiles();
    for (int k = 0; k < s.loops; ++k)
        spans_blocks = spans_blocks || (contains(s.reduced_loops, k) && s.extent[k] > b.span_of(k));
    if (!spans_blocks && !(b.is_across && carries_states(kernels_of(s), s.count))) return;

    if (!b.is_across && !b.merges_rows) b.rows = least(b.rows, long_run);
    auto [state, count] = states_of_block(kernels_of(s), b.is_across, b.results());
    if (s.accumulates_over_tiles()) {
        b.states_step = count * state->size;
        for (int k = 0; k < s.loops; ++k)
            if (!contains(s.reduced_loops, k)) count *= divide_up(s.extent[k], b.span_of(k));
    } else if (spans_blocks && b.batch_loop != none) {
        b.batch_strides[s.inputs_and_outputs()] = count * state->size;
        b.batch = least(b.batch, most(long_run / b.columns, 1));
        count *= b.batch;
    }
    b.states_at = g.reserve(state, count, use);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
