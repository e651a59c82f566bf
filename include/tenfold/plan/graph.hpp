// A program's stages and operands as plain data. The planner works on this, so it is compiled once
// however many expressions there are.
//
// Axes are numbered from the last one here: that way broadcasting moves nothing.
#pragma once

#include <tenfold/expr/gather.hpp>
#include <tenfold/expr/join.hpp>

#include <cstring>
#include <span>

namespace tenfold::detail::inline TENFOLD_ABI {

/// A stage's axes, plus one that tiling splits in two, plus two that pad a nest to what a kernel
/// takes.
inline constexpr int max_loops = max_rank + 3;
using loop_dims = dims<max_loops>;
using axis_numbers = array<int, max_rank>;
inline constexpr int none = -1;

// In halves, which are a few vector moves, where the whole would be a call.
inline constexpr std::size_t half_of_axes = max_rank / 2 * sizeof(index_t);
TENFOLD_INLINE void assign_axes(loop_dims& to, const loop_dims& from) {
    std::memcpy(&to[0], &from[0], half_of_axes);
    std::memcpy(&to[max_rank / 2], &from[max_rank / 2], half_of_axes);
}
TENFOLD_INLINE void clear_axes(loop_dims& to) {
    std::memset(&to[0], 0, half_of_axes);
    std::memset(&to[max_rank / 2], 0, half_of_axes);
}

/// An element type. Back ends derive from it.
struct element_info {
    index_t size;
    void (*construct)(void* first, index_t count); ///< null for a trivial type
    void (*destroy)(void* first, index_t count);
};

struct graph;
struct operand;
struct stage;

enum class stage_kind { map, reduce, scan, join };

/// A stage's type. Back ends derive from it.
struct stage_info {
    stage_kind kind;
    bool indexed;
    bool (*same)(const void* code, const void* other_code);
    /// Of a join. Programs without one then compile none of its code.
    bool (*pieces_read_from)(const graph& g, const stage& join, const stage& writer,
                             const operand& output) = nullptr;
};

/// The stage that copies its one input.
struct copy_stage {
    const stage_info* info;
    const void* code;
};

/// A step from one position to the next, for what strides cannot express. An unravel splits the
/// position into digits by `shape`, rotates each, and weighs them by `stride`. A lookup adds
/// `stride[0]` times the value, below `shape[0]`, of an earlier input of the same stage.
struct detour {
    int rank = 0;
    loop_dims shape{}, stride{}, rotation{};
    index_t offset = 0;
    const detour* next = nullptr;
    int indices_before = 0; ///< how many inputs earlier a lookup's indices are

    bool is_lookup() const { return indices_before > 0; }
};

enum class source {
    memory,
    index, ///< the position itself is the value
    stage, ///< a stage's result, in scratch
};

/// The element at index i has position offset + i . stride, before any detours.
/// An axis of extent 1 has stride 0.
struct operand {
    source from;
    int stage;
    int part; ///< which of that stage's results
    const element_info* element;
    const void* data;
    const detour* through;
    const index_range* range; ///< set if the values are the indices of lookups
    index_t offset;
    loop_dims stride;

    /// Whether its elements lie in memory where its strides say.
    bool is_affine() const { return from != source::index && through == nullptr; }
    /// Whether its positions depend on the values of another input.
    bool is_looked_up() const {
        const detour* d = through;
        while (d != nullptr && !d->is_lookup()) d = d->next;
        return d != nullptr;
    }
};

struct stage {
    const stage_info* info;
    const void* code; ///< the lowered stage
    const char* name; ///< of the op, unless the stage is elementwise
    operand* first;   ///< the inputs, the outputs, then the position among the reduced elements
    int input_count, output_count;
    int rank;
    loop_dims shape;
    axis_set reduced; ///< or scanned
    index_t count;    ///< the elements along those axes

    // For results: see results.hpp.
    bool is_result;               ///< it writes a destination
    array<copy_stage, 2> copiers; ///< for each part, should it have to go through scratch

    // For joins: see pieces.hpp.
    int joined; ///< the axis
    std::span<const listed_piece> listed;
    bool is_piece;

    // Set by share.hpp.
    int readers; ///< 0 if the stage does not run
    int twin;    ///< the first stage with the same result

    // Set by fuse.hpp.
    int group;   ///< the stage in whose tiles this one runs; itself if it is hoisted
    bool pinned; ///< it has to be hoisted
    int leader;  ///< or none: a stage of the same shape whose tiles this one shares, though hoisted
    axis_set carried; ///< the axes along which it, or a stage that it leads, carries a state
    bool is_late;     ///< its group writes a destination, and so runs after those that do not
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
    axis_set carried_tile_loops;
    bool lives_in_tile; ///< its result is overwritten by the next tile
    dims<2> result_at;  ///< where each part of the result is in scratch, in bytes

    bool reduces() const { return info->kind == stage_kind::reduce; }
    bool scans() const { return info->kind == stage_kind::scan; }
    bool joins() const { return info->kind == stage_kind::join; }
    bool is_map() const { return info->kind == stage_kind::map; }
    /// Whether it carries a state from element to element.
    bool accumulates() const { return reduces() || scans(); }
    /// The axes that its result does not have.
    axis_set dropped() const { return reduces() ? reduced : 0; }

    int port_count() const { return input_count + output_count; }
    std::span<operand> inputs() const { return {first, first + input_count}; }
    std::span<operand> outputs() const { return {first + input_count, first + port_count()}; }
    std::span<operand> operands() const { return {first, first + port_count() + 1}; }
    operand& output() const { return first[input_count]; }
    operand& position() const { return first[port_count()]; }

    /// The results in a box of the given shape.
    index_t result_size(const loop_dims& box) const {
        index_t size = 1;
        for (int k = 0; k < rank; ++k)
            if (!contains(dropped(), k)) size *= box[k];
        return size;
    }
    /// A double, which cannot overflow.
    double result_bytes(const loop_dims& box) const {
        index_t size = 0;
        for (const operand& o : outputs()) size += o.element->size;
        return static_cast<double>(result_size(box)) * static_cast<double>(size);
    }
};

/// Each thread has its own local scratch.
enum class pool { local, shared };

/// A part of the scratch memory.
struct buffer {
    pool within;
    const element_info* element;
    index_t at, count;
};

/// Every stage comes after those that it reads.
struct graph {
    stage* stages;
    operand* operands;
    detour* detours;
    buffer* buffers;
    int stage_count = 0, operand_count = 0, detour_count = 0, buffer_count = 0;
    index_t scratch_bytes = 0, shared_bytes = 0; ///< of the two pools
    bool copies_for_overlap = false;

    stage& operator[](int k) const { return stages[k]; }
    int last() const { return stage_count - 1; }
    bool lives_in_tile(const operand& o) const {
        return o.from == source::stage && stages[o.stage].lives_in_tile;
    }

    /// Sets scratch aside, and returns where.
    index_t reserve(const element_info* element, index_t count, pool within = pool::local) {
        constexpr index_t too_much = INT64_MAX / 4;
        index_t& used = within == pool::local ? scratch_bytes : shared_bytes;
        index_t bytes = count;
        if (!multiply_checked(bytes, element->size) || bytes > too_much - used)
            fail<shape_error>("an intermediate result of ", count,
                              " elements is too large to store");
        buffers[buffer_count++] = {within, element, used, count};
        return std::exchange(used, used + round_up(bytes, storage_alignment));
    }
};

/// Room for a graph, left uninitialised. An operand has at most two buffers: a result and a tile.
template <int Stages, int Operands, int Detours> struct graph_storage {
    array<stage, Stages> stages;
    array<operand, Operands> operands;
    array<detour, Detours> detours;
    array<buffer, 2 * Operands> buffers;

    graph empty_graph() {
        return {stages.begin(), operands.begin(), detours.begin(), buffers.begin()};
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
