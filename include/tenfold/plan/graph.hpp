// A program's stages and operands as plain data. The planner works on this, so it is compiled once
// however many expressions there are.
//
// Axes are numbered from the last one here: that way broadcasting moves nothing.
#pragma once

#include <tenfold/core/axes.hpp>
#include <tenfold/simd/target.hpp>

#include <span>

namespace tenfold::detail::inline TENFOLD_ABI {

/// A stage's axes, plus one that tiling splits in two, plus two that pad a nest to what a kernel
/// takes.
inline constexpr int max_loops = max_rank + 3;
using loop_dims = dims<max_loops>;
using axis_numbers = array<int, max_rank>;
inline constexpr int none = -1;

// These unroll to a few vector moves, where a whole loop_dims would go through memcpy or memset.
TENFOLD_INLINE void assign_axes(loop_dims& to, const loop_dims& from) {
    TENFOLD_UNROLL
    for (int k = 0; k < max_rank; ++k) to[k] = from[k];
}
TENFOLD_INLINE void clear_axes(loop_dims& to) {
    TENFOLD_UNROLL
    for (int k = 0; k < max_rank; ++k) to[k] = 0;
}

/// An element type. Back ends derive from it.
struct element_info {
    index_t size;
    void (*construct)(void* first, index_t count); ///< null for a trivial type
    void (*destroy)(void* first, index_t count);
};

/// A stage's type. Back ends derive from it.
struct stage_info {
    bool reduces;
    bool indexed;
    bool (*same)(const void* code, const void* other_code);
};

/// A reshape that strides cannot express. A position is split into digits by `shape`, and the
/// digits and `stride` give the next position.
struct unravel {
    int rank;
    loop_dims shape, stride;
    index_t offset;
    const unravel* next;
};

enum class source {
    memory,
    index, ///< the position itself is the value
    stage, ///< a stage's result, in scratch
};

/// The element at index i has position offset + i . stride, after any unravelling.
/// An axis of extent 1 has stride 0.
struct operand {
    source from;
    int stage;
    const element_info* element;
    const void* data;
    const unravel* through;
    index_t offset;
    loop_dims stride;
};

struct stage {
    const stage_info* info;
    const void* code; ///< the lowered stage
    const char* name; ///< of a reduction
    operand* first;   ///< the inputs, then the output, then the position among the reduced elements
    int input_count;
    int rank;
    loop_dims shape;
    axis_set reduced;
    index_t count; ///< the elements that are reduced into each result

    // Set by share.hpp.
    int readers; ///< 0 if the stage does not run
    int twin;    ///< the first stage with the same result

    // Set by fuse.hpp.
    int group;   ///< the stage in whose tiles this one runs; itself if it is hoisted
    bool pinned; ///< it has to be hoisted
    int readers_in_group;
    axis_numbers
        own_axis;   ///< for each axis of the group, the axis here that moves with it, or none
    loop_dims tile; ///< the shape of one tile

    // Set by nest.hpp, which also renumbers the operands' strides by loop.
    axis_numbers order; ///< the axes, innermost first
    int loops;          ///< within a tile, innermost first; the group's tile loops follow them
    loop_dims extent;
    axis_set reduced_loops;
    int split_loop;      ///< the loop that is shorter in the last tile, or none
    index_t last_extent; ///< and its extent there
    int tile_loops;
    int split_tile_loop; ///< the loop over tiles whose last step is that tile
    index_t result_at;   ///< where the result is in scratch, in bytes

    bool reduces() const { return info->reduces; }
    std::span<operand> inputs() const { return {first, first + input_count}; }
    std::span<operand> operands() const { return {first, first + input_count + 2}; }
    operand& output() const { return first[input_count]; }
    operand& position() const { return first[input_count + 1]; }

    /// The results in a box of the given shape.
    index_t result_size(const loop_dims& box) const {
        index_t size = 1;
        for (int k = 0; k < rank; ++k)
            if (!contains(reduced, k)) size *= box[k];
        return size;
    }
    /// A double, which cannot overflow.
    double result_bytes(const loop_dims& box) const {
        return static_cast<double>(result_size(box)) * static_cast<double>(output().element->size);
    }
};

/// A part of the scratch memory.
struct buffer {
    const element_info* element;
    index_t at, count;
};

/// Every stage comes after those that it reads. The last one writes the destination.
struct graph {
    stage* stages;
    operand* operands;
    unravel* unravels;
    buffer* buffers;
    int stage_count = 0, operand_count = 0, unravel_count = 0, buffer_count = 0;
    index_t scratch_bytes = 0;
    bool copies_for_overlap = false;

    stage& operator[](int k) const { return stages[k]; }
    int last() const { return stage_count - 1; }

    /// Sets scratch aside, and returns where.
    index_t reserve(const element_info* element, index_t count) {
        constexpr index_t too_much = INT64_MAX / 2;
        index_t bytes = count;
        if (!multiply_checked(bytes, element->size) || bytes > too_much - scratch_bytes)
            fail<shape_error>("an intermediate result of ", count,
                              " elements is too large to store");
        buffers[buffer_count++] = {element, scratch_bytes, count};
        return std::exchange(scratch_bytes, scratch_bytes + round_up(bytes, storage_alignment));
    }
};

/// Room for a graph, left uninitialised. Each operand and each stage has at most one buffer.
template <int Stages, int Operands, int Unravels> struct graph_storage {
    array<stage, Stages> stages;
    array<operand, Operands> operands;
    array<unravel, Unravels> unravels;
    array<buffer, Stages + Operands> buffers;

    graph empty_graph() {
        return {stages.begin(), operands.begin(), unravels.begin(), buffers.begin()};
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
