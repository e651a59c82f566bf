// The stages of a program in order, with what the planner decides for each, and their scratch.
#pragma once

#include <tenfold/core/arena.hpp>
#include <tenfold/plan/stage.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

struct route;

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
