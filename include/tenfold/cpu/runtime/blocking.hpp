// How the loops of a stage are cut into blocks for its kernels.
#pragma once

#include <tenfold/cpu/runtime.hpp>
#include <tenfold/cpu/tuning.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

inline const stage_kernels& kernels_of(const stage& s) {
    return *static_cast<const stage_kernels*>(s.info);
}

inline const shift_routines& shift_routines_of(const graph& g) {
    return *static_cast<const shift_routines*>(g.shifts);
}

/// The states of the results of one block.
struct block_states {
    const element_info* state;
    index_t count;

    index_t bytes() const { return count * state->size; }
};
inline block_states states_of_block(const stage_kernels& kernels, bool is_across, index_t results) {
    if (is_across) return {kernels.across_state, divide_up(results, kernels.lanes)};
    return {kernels.along_state, results};
}

/// Whether the kernel across so many rows keeps states between its own bands.
inline bool carries_states(const stage_kernels& kernels, index_t rows) {
    return kernels.kind == stage_kind::scan || rows > rows_in_flight;
}

/// How a kernel reaches one operand.
struct binding {
    bool is_packed;
    int first_alike;       ///< the first input with the same elements, whose tile it shares
    index_t tile_at;       ///< in scratch
    std::byte* address;    ///< of its part of the current block, if it is affine
    index_t advance_bytes; ///< along the advanced loop
    bool repacks;          ///< at each advance
    index_t start;         ///< the position of its part of the current tile or patch
    index_t position;      ///< and of the current block
};

/// What the blocks of one part of a scan are given.
struct scan_part {
    const void* before;
    std::byte* unfinished; ///< of the next block
    bool finishes;         ///< the unfinished states are there, and to be turned into results
};

/// Where a stage's cursor is.
struct cursor_state {
    block given;           ///< to the kernel
    index_t rows, columns; ///< before they are merged
    scan_part part;        ///< if it is a scan in parts
};

/// What a kernel prefetches: see `lookahead`.
struct prefetching {
    const operand* of = nullptr; ///< its own, or that of another stage in the tile, with like loops
    int binding = 0;             ///< the number of that operand in the graph
    index_t distance = 0, step = 0; ///< in bytes
    index_t pitch = 0;              ///< or 0 to go straight on
};

struct blocking {
    kernel run;
    bool is_across;
    int column_loop, row_loop;
    index_t columns, rows; ///< of a full block
    index_t band;          ///< as in a `block`
    index_t tile_pitch;    ///< between the rows of a packed operand
    bool merges_rows;      ///< the kernel sees the block as a single row
    bool may_stop;         ///< its task may end once its one result is decided

    bool has_packed_output;
    bool is_packing_only; ///< it is a copy, whose operand is packed straight into the output
    storing stores;       ///< of the kernel itself
    int advanced_loop;    ///< the first loop with several blocks, if only pointers move along it
    prefetching prefetch;
    array<int, max_loops> visit; ///< the loops, innermost first
    index_t states_at;           ///< in scratch, or none
    index_t states_step; ///< bytes from one block of results to the next; 0 if they take turns

    // For a reduction across rows whose kernel takes planes, or a batch of blocks.
    int plane_loop; ///< or none
    index_t planes;
    int batch_loop; ///< or none
    index_t batch;
    index_t* batch_strides; ///< in bytes: of each operand, then of the states

    // For a long reduction or scan: see choose_parts.
    int part_loop; ///< or none
    index_t part_length;
    index_t totals_at; ///< in shared scratch

    /// Whether one packed row of `o` serves the whole block.
    bool repeats_row(const operand& o) const {
        return !merges_rows && o.stride[row_loop] == 0 && !o.is_looked_up();
    }

    /// Whether `o` is packed as one element for each row.
    bool repeats_column(const operand& o) const {
        return !merges_rows && o.stride[column_loop] == 0 && !o.is_affine() && !o.is_looked_up() &&
               !is_packing_only;
    }

    static bool moves(const operand& o, int loop) { return loop != none && o.stride[loop] != 0; }
    /// The elements that a packed operand has for one plane, and for one block of a batch.
    index_t plane_pitch(const operand& o) const { return (repeats_row(o) ? 1 : rows) * tile_pitch; }
    index_t block_pitch(const operand& o) const {
        return plane_pitch(o) * (moves(o, plane_loop) ? planes : 1);
    }
    /// Of a full block of a reduction, or the rows of one of a scan.
    index_t results() const { return is_across ? columns : merges_rows ? 1 : rows; }

    /// How far one block reaches along a loop.
    index_t span_of(int loop) const {
        return loop == column_loop  ? columns
               : loop == row_loop   ? rows
               : loop == plane_loop ? planes
               : loop == batch_loop ? batch
                                    : 1;
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
