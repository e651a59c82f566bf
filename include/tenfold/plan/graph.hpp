// A program's stages and operands as plain data. The planner works on this, so it is compiled once
// however many expressions there are.
//
// Axes are numbered from the last one here: that way broadcasting moves nothing.
#pragma once

#include <tenfold/core/arena.hpp>
#include <tenfold/expr/gather.hpp>
#include <tenfold/expr/join.hpp>
#include <tenfold/expr/pad.hpp>

#include <cstring>
#include <span>
#include <string>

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

/// A shape in the user's order of axes.
struct shape_ref {
    const index_t* extents;
    int rank;

    shape_ref(const index_t* first, int count) : extents(first), rank(count) {}
    template <index_t Rank>
    shape_ref(const array<index_t, Rank>& shape) : extents(shape.begin()), rank(Rank) {}

    loop_dims from_last() const {
        loop_dims result;
        clear_axes(result);
        for (int k = 0; k < rank; ++k) result[k] = extents[rank - 1 - k];
        return result;
    }
};

inline axis_set axes_from_last(axis_set axes, int rank) {
    axis_set result = 0;
    for (int k = 0; k < rank; ++k)
        if (contains(axes, k)) result |= axis_bit(rank - 1 - k);
    return result;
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
struct planned_stage;
struct route;

struct tile_budget;

enum class stage_kind { map, reduce, scan, join, transform };

/// A stage's type. Back ends derive from it.
struct stage_info {
    stage_kind kind;
    bool indexed;
    bool opaque;      ///< it calls a user's function
    bool keeps_order; ///< it reduces or scans with an op that is not associative
    bool is_slow;     ///< see `contents`
    bool (*same)(const void* code, const void* other_code);
    bool copies = false; ///< its formula is its last operand, perhaps looked up
    /// Of a join. Programs without one then compile none of its code.
    bool (*pieces_read_from)(const graph& g, const stage& join, const stage& writer,
                             const operand& output) = nullptr;
    /// Set if a library runs it as matrix products. This describes those of a box.
    std::string (*products_text)(const stage& s, const loop_dims& extents) = nullptr;
    /// Set too if those can run in tiles: see product_tiles.hpp.
    bool (*tile_products)(const graph& g, int root, const tile_budget& budget) = nullptr;
};

/// A lowered stage, with its type erased.
struct stage_code {
    const stage_info* info;
    const void* code;
};

[[noreturn]] inline void refuse_shared_elements(int axis) {
    fail<value_error>("assign: positions along axis ", axis,
                      " of the destination share one element");
}

/// A step from one position to the next, for what strides cannot express. An unravel splits the
/// position into digits by `shape`, takes each from `start` on along an axis of some `length`, and
/// weighs them by `stride`. A lookup adds `stride[0]` times the value, below `length[0]`, of an
/// earlier input of the same stage.
struct indirection {
    int rank = 0;
    loop_dims shape{}, start{}, length{}, stride{};
    boundary ends = boundary::periodic;
    index_t offset = 0;
    const indirection* next = nullptr;
    int indices_before = 0;               ///< how many inputs earlier a lookup's indices are
    const indirection* by_axis = nullptr; ///< the same, if digits of a pad were merged

    bool is_lookup() const { return indices_before > 0; }

    /// The stretch around a value of digit k, as far as the digit goes.
    stretch around(int k, index_t digit) const {
        const stretch s = stretch_at(ends, digit + start[k], length[k]);
        return {s.position, s.slope, least(s.below, digit), least(s.above, shape[k] - 1 - digit)};
    }
};

enum class source {
    memory,
    index, ///< the position itself is the value
    stage, ///< a stage's result, in scratch
};

/// The element at index i has position offset + i . stride, before any indirections.
/// An axis of extent 1 has stride 0.
struct operand {
    source from;
    int stage;
    int part; ///< which of that stage's results
    const element_info* element;
    const void* data;
    const indirection* through;
    const index_range* range; ///< set if the values are the indices of lookups
    const loop_dims* extents; ///< set if they are not its stage's: those of a transform's input
    index_t offset;
    loop_dims stride;

    /// Whether its elements lie in memory where its strides say.
    bool is_affine() const { return from != source::index && through == nullptr; }
    /// Whether its positions depend on the values of another input.
    bool is_looked_up() const {
        const indirection* d = through;
        while (d != nullptr && !d->is_lookup()) d = d->next;
        return d != nullptr;
    }
};

inline void reset(operand& o, source from, const element_info* element,
                  const void* data = nullptr) {
    o.from = from;
    o.stage = none;
    o.part = 0;
    o.element = element;
    o.data = data;
    o.through = nullptr;
    o.range = nullptr;
    o.extents = nullptr;
    o.offset = 0;
    clear_axes(o.stride);
}

/// What a stage is. describe.hpp sets it.
struct stage {
    const stage_info* info;
    const void* code; ///< the lowered stage
    const char* name; ///< of the op; null if it is elementwise, but for a copy that overlap forces
    operand* first;   ///< the inputs, the outputs, then the position among the reduced elements
    int first_number; ///< of that operand, among all in the graph
    int input_count, output_count;
    int rank;
    loop_dims shape;
    axis_set reduced; ///< or scanned, or transformed
    index_t count;    ///< the elements along those axes

    // For results: see results.hpp.
    bool is_result;               ///< it writes a destination
    array<stage_code, 2> copiers; ///< for each part, should it have to go through scratch

    // For joins: see pieces.hpp.
    int joined; ///< the axis
    std::span<const listed_piece> listed;
    bool is_piece;

    int readers; ///< a destination counts as one; 0 if the stage does not run
    int last_reader;
    int next_in_bucket; ///< see share.hpp

    /// A piece runs only as a part of its join.
    bool runs() const { return readers > 0 && !is_piece; }
    bool reduces() const { return info->kind == stage_kind::reduce; }
    bool scans() const { return info->kind == stage_kind::scan; }
    bool joins() const { return info->kind == stage_kind::join; }
    bool is_map() const { return info->kind == stage_kind::map; }
    bool transforms() const { return info->kind == stage_kind::transform; }
    /// See product.hpp.
    bool multiplies() const { return info->products_text != nullptr; }
    /// Whether a library runs it, and not a kernel of ours.
    bool is_external() const { return multiplies() || transforms(); }
    /// Whether it carries a state from element to element.
    bool accumulates() const { return reduces() || scans(); }
    /// The axes that its result does not have.
    axis_set dropped() const { return reduces() ? reduced : 0; }

    int inputs_and_outputs() const { return input_count + output_count; }
    std::span<operand> inputs() const { return {first, first + input_count}; }
    std::span<operand> outputs() const {
        return {first + input_count, first + inputs_and_outputs()};
    }
    std::span<operand> operands() const { return {first, first + inputs_and_outputs() + 1}; }
    operand& output() const { return first[input_count]; }
    operand& position() const { return first[inputs_and_outputs()]; }

    /// The results in a box of the given shape.
    index_t result_size(const loop_dims& extents) const {
        index_t size = 1;
        for (int k = 0; k < rank; ++k)
            if (!contains(dropped(), k)) size *= extents[k];
        return size;
    }
    /// The elements that it visits.
    index_t elements() const { return result_size(shape) * (reduces() ? count : 1); }
    /// A double, which cannot overflow.
    double result_bytes(const loop_dims& extents) const {
        index_t size = 0;
        for (const operand& o : outputs()) size += o.element->size;
        return static_cast<double>(result_size(extents)) * static_cast<double>(size);
    }
};

/// In whose tiles a stage runs. A back end's grouping sets it: see group.hpp.
struct tiling {
    int group;        ///< the stage in whose tiles this one runs; itself if it is hoisted
    int first_member; ///< of the group that it is the root of
    bool pinned;      ///< it has to be hoisted
    int leader; ///< or none: a stage of the same shape whose tiles this one takes, though hoisted
    axis_set carried;  ///< the axes along which it, or a stage that it leads, carries a state
    bool has_halos;    ///< its box differs from its root's: see halos.hpp
    route* routes;     ///< of its operands, if it runs in patches: see cpu/runtime/patches.hpp
    axis_set seams;    ///< the axes along which it has several patches, whatever its box
    axis_set uneven;   ///< those along which its tiles or patches differ in extent
    bool is_peeled;    ///< see cuda/planner/peeling.hpp
    bool is_late;      ///< its group writes a destination, and so runs after those that do not
    index_t skew;      ///< the elements by which its box in scratch starts past a cache line
    bool reads_output; ///< it may work in place
    int readers_in_group;
    axis_numbers
        own_axis;   ///< for each axis of the group, the axis here that moves with it, or none
    loop_dims tile; ///< the shape of one tile
};

/// A stage's loops, and where its result is. nest.hpp sets it, and renumbers the strides by loop.
struct loop_nest {
    axis_numbers order; ///< the axes, innermost first
    int loops;          ///< within a tile, innermost first; the group's tile loops follow them
    loop_dims extent;
    axis_set reduced_loops;
    axis_set uneven_loops; ///< those that end in an uneven axis
    axis_numbers loop_of;  ///< each such axis, or none if its tile is one slice
    dims<max_rank> unit;   ///< and the steps of that loop for one slice
    int tile_loops;
    axis_numbers tiled;    ///< the axis of each
    index_t carried_tiles; ///< so many in a row share the states of the root
    bool lives_in_tile;    ///< its result is overwritten by the next tile
    index_t needed_until;  ///< a moment: see `period`
    dims<2> result_at;     ///< where each part of the result is in scratch, in bytes

    bool accumulates_over_tiles() const { return reduced_loops >= axis_bit(loops); }
    index_t tile_count() const {
        index_t tiles = 1;
        for (int t = 0; t < tile_loops; ++t) tiles *= extent[loops + t];
        return tiles;
    }
};

/// A stage with what was decided for it. Code that needs no decision takes a `stage`.
struct planned_stage : stage, tiling, loop_nest {
    /// Whether it has no loops of its own, but runs as boxes that are each planned alone, or that a
    /// library runs.
    bool runs_in_boxes() const { return joins() || is_external() || is_peeled; }
};

/// Indices along an axis. Past its end, they go on from its start.
struct interval {
    index_t begin, count;
};

/// What a back end does about shifted reads of stages, and about pads. Programs that have neither
/// compile none of it.
struct shift_passes {
    bool (*tile_with_halos)(const graph& g, int root, const tile_budget& budget);
    void (*plan_patches)(const graph& g, planned_stage& s);
};

/// One part of a stage's result.
struct stage_result {
    int stage, part;
};

/// Each thread has its own local scratch.
enum class pool { local, shared };

/// The moments, in the order of running, between which a buffer is in use.
struct period {
    index_t from, until;
};

/// A part of the scratch memory.
struct buffer {
    pool within;
    const element_info* element;
    index_t at, count, used_until;
};

/// Every stage comes after those that it reads.
struct graph {
    arena& memory;
    planned_stage** stages = nullptr;
    buffer* buffers = nullptr;
    std::span<int> buckets{}; ///< see share.hpp
    int stage_count = 0, operand_count = 0, buffer_count = 0;
    index_t scratch_bytes = 0, shared_bytes = 0; ///< of the two pools
    const shift_passes* shifts = nullptr;
    /// Of stages. Each renumbers the graph, so a long chain must not have many.
    int copies_left = 32;
    bool copies_for_overlap = false;
    int earlier_stages = 0;       ///< that `explain` has numbered
    bool ends_in_scratch = false; ///< its result is that of a light stage, which another reads
    bool is_isolated = false;     ///< it is a part of another

    planned_stage& operator[](int k) const { return *stages[k]; }
    int last() const { return stage_count - 1; }
    bool lives_in_tile(const operand& o) const {
        return o.from == source::stage && stages[o.stage]->lives_in_tile;
    }

    /// The moment at which stage `id` runs, and the period of its whole group.
    index_t moment_of(int id) const { return period_of((*this)[id].group).from + id; }
    period period_of(int root) const {
        const index_t start = (index_t{(*this)[root].is_late} << 30 | root) << 30;
        return {start, start + root};
    }

    /// Sets scratch aside, or takes some that is no longer in use, and returns where.
    [[gnu::noinline]] index_t reserve(const element_info* element, index_t count, period use,
                                      pool within = pool::local) {
        for (buffer* b = buffers; b != buffers + buffer_count; ++b) {
            if (b->used_until >= use.from || b->element != element || b->within != within ||
                b->count < count || b->count / 2 > count)
                continue;
            b->used_until = use.until;
            return b->at;
        }
        constexpr index_t too_much = INT64_MAX / 4;
        index_t& used = within == pool::local ? scratch_bytes : shared_bytes;
        index_t bytes = count;
        if (!multiply_checked(bytes, element->size) || bytes > too_much - used)
            fail<shape_error>("an intermediate result of ", count,
                              " elements is too large to store");
        make_room(memory, buffers, buffer_count);
        buffers[buffer_count++] = {within, element, used, count, use.until};
        return std::exchange(used, used + round_up(bytes, storage_alignment));
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
