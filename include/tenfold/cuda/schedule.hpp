// Plans a graph for a GPU: which stages share a launch, and the shape of each launch.
#pragma once

#include <tenfold/cuda/arguments.hpp>
#include <tenfold/plan/group.hpp>
#include <tenfold/plan/nest.hpp>
#include <tenfold/plan/overlap.hpp>
#include <tenfold/plan/share.hpp>

#include <cuda_runtime.h>

#include <bit>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

// These are fixed, not read from the device, so that results are repeatable.

/// The threads that a split reduction aims for, and the fewest that keep a large GPU busy.
inline constexpr index_t plenty_of_threads = 1 << 20, enough_threads = 1 << 15;
/// The elements that one thread may take on while the GPU is not full.
inline constexpr index_t serial_elements = 128;
/// Shorter rows go to one thread each.
inline constexpr index_t shortest_shared_row = 16;
inline constexpr int block_threads = 256;

struct schedule;

struct stage_launcher : stage_info {
    element_info state; ///< of a reduction
    void (*launch)(const schedule& p, int root, std::byte* scratch, cudaStream_t stream);
};
inline const stage_launcher& launcher_of(const stage& s) {
    return *static_cast<const stage_launcher*>(s.info);
}

struct launch_plan {
    launch_shape shape;
    index_t states_at; ///< in scratch
    bool is_along;     ///< neighbouring threads share a row, rather than take neighbouring rows
};

/// A graph, with room for a launch for each stage.
struct schedule {
    graph& g;
    launch_plan* launches;
};

inline int power_of_two_for(index_t wanted, int limit) {
    return static_cast<int>(std::bit_ceil(static_cast<unsigned>(least(most(wanted, 1), limit))));
}

/// The elements that a stage visits in one row.
inline index_t row_length(const stage& s) {
    index_t length = 1;
    for (int k = 0; k < s.rank; ++k) length *= s.tile[k];
    return length;
}

inline bool has_members(const graph& g, int root) {
    for (int s = 0; s < root; ++s)
        if (g[s].group == root) return true;
    return false;
}

/// The stage of a group that has the most to do in a row.
inline stage& busiest(const graph& g, int root) {
    int found = root;
    for (int s = root - 1; s >= 0; --s)
        if (g[s].group == root && row_length(g[s]) > row_length(g[found])) found = s;
    return g[found];
}

/// Cuts a root into rows, and fuses the reductions that give one value for each.
class row_finder {
  public:
    row_finder(const graph& whole, int root) : g_(whole), id_(root), root_(whole[root]) {}

    /// Returns whether neighbouring threads should share a row.
    bool run() {
        gather_group(g_, id_);
        axis_set rows = root_.reduces() ? long_axes() & ~root_.reduced : 0;
        for (int s = 0; s < id_ && !root_.reduces(); ++s)
            if (g_[s].group == id_ && is_one_per_row(g_[s], followed_axes(g_[s])) &&
                std::popcount(followed_axes(g_[s])) >= std::popcount(rows) && g_[s].count > 1)
                rows = followed_axes(g_[s]);
        hoist_if([&](const stage& s) { return !is_one_per_row(s, rows); });

        bool is_along = cut(rows);
        // A fused row cannot be split, so a few long ones would leave most of the GPU idle.
        const index_t team = is_along ? largest_team : 1;
        if (row_count(rows) * team < enough_threads &&
            row_length(busiest(g_, id_)) > team * serial_elements)
            hoist_if([](const stage&) { return true; });
        if (!has_members(g_, id_)) is_along = cut(root_.reduces() ? rows : 0);
        return is_along;
    }

  private:
    const graph& g_;
    int id_;
    stage& root_;

    axis_set long_axes() const {
        axis_set axes = 0;
        for (int k = 0; k < root_.rank; ++k)
            if (root_.shape[k] > 1) axes |= axis_bit(k);
        return axes;
    }

    axis_set followed_axes(const stage& s) const {
        axis_set axes = 0;
        for (int k = 0; k < root_.rank; ++k)
            if (s.own_axis[k] != none) axes |= axis_bit(k);
        return axes;
    }

    index_t row_count(axis_set rows) const {
        index_t count = 1;
        for (int k = 0; k < root_.rank; ++k)
            if (contains(rows, k)) count *= root_.shape[k];
        return count;
    }

    bool is_one_per_row(const stage& s, axis_set rows) const {
        int kept = 0;
        for (int k = 0; k < s.rank; ++k) kept += s.output().stride[k] != 0 ? 1 : 0;
        return followed_axes(s) == rows && kept == std::popcount(rows);
    }

    /// Readers go first, since a stage that leaves takes with it those that only it reads.
    template <class F> void hoist_if(F unfit) const {
        for (int s = id_ - 1; s >= 0; --s) {
            if (g_[s].group != id_ || !unfit(g_[s])) continue;
            g_[s].pinned = true;
            g_[s].tile = g_[s].shape;
            gather_group(g_, id_);
        }
    }

    bool cut(axis_set rows) const {
        for (int s = 0; s <= id_; ++s) {
            if (g_[s].group != id_) continue;
            g_[s].tile = g_[s].shape;
            for (int k = 0; k < root_.rank; ++k)
                if (contains(rows, k)) g_[s].tile[g_[s].own_axis[k]] = 1;
        }
        stage& s = busiest(g_, id_);
        order_axes(s, &s == &root_);
        const int inner = innermost_axis(s);
        return rows == 0 ||
               (inner != none && s.tile[inner] > 1 && row_length(s) >= shortest_shared_row);
    }
};

/// A stage's loops within a row, leaving out those that only pad the nest.
inline int real_loops(const stage& s) {
    int loops = s.loops;
    while (loops > 1 && s.extent[loops - 1] == 1) --loops;
    return loops;
}

inline index_t nest_length(const stage& s) {
    index_t length = 1;
    for (int k = 0; k < s.loops; ++k) length *= s.extent[k];
    return length;
}

/// The simplest geometry that suits every stage of a group. Alignment has no say, because the
/// geometry sets the order of a reduction.
inline geometry geometry_for(const graph& g, int root, bool may_be_vector) {
    geometry found = may_be_vector ? geometry::vector : geometry::strided;
    for (int id = 0; id <= root; ++id) {
        const stage& s = g[id];
        if (s.group != root) continue;
        if (real_loops(s) > 1) return geometry::general;
        for (const operand& o : s.operands().first(static_cast<std::size_t>(s.input_count) + 1)) {
            if (o.from == source::index || o.through != nullptr) return geometry::general;
            const bool is_statistic = o.from == source::stage && g[o.stage].reduces();
            if (o.stride[0] != 0 && (o.stride[0] != 1 || is_statistic)) found = geometry::strided;
        }
    }
    return found;
}

inline row_prefetch prefetch_for(const stage& s) {
    for (const operand& o : s.inputs()) {
        if (o.from != source::memory || o.stride[0] != 1 || s.tile_loops != 1 ||
            o.stride[s.loops] == 0)
            continue;
        const index_t size = o.element->size;
        return {static_cast<const std::byte*>(o.data) + o.offset * size, o.stride[s.loops] * size,
                s.extent[0] * size};
    }
    return {};
}

inline void shape_launch(graph& g, int id, launch_plan& plan) {
    const stage &root = g[id], &longest = busiest(g, id);
    // A lone elementwise stage runs its long innermost loop as the row.
    if (stage& s = g[id]; !s.reduces() && s.tile_loops == 0 && !has_members(g, id) &&
                          s.extent[0] >= shortest_shared_row) {
        s.tile_loops = real_loops(s) - 1;
        s.loops = 1;
    }
    launch_shape& shape = plan.shape;
    shape = {};
    shape.rows = shape.parts = 1;
    shape.row_loops = root.tile_loops;
    for (int t = 0; t < root.tile_loops; ++t) shape.rows *= root.extent[root.loops + t];
    for (int s = 0; s < id; ++s) {
        if (g[s].group != id) continue;
        g[s].result_at[0] = shape.slot_bytes;
        shape.slot_bytes += static_cast<int>(round_up(g[s].output().element->size, 16));
    }

    shape.stepping = geometry_for(
        g, id,
        plan.is_along && (longest.extent[0] >= shortest_shared_row || longest.extent[0] % 4 == 0));
    const index_t steps = divide_up(nest_length(longest), lanes_of(shape.stepping));
    const bool is_chain = shape.slot_bytes > 0;
    // Two steps for each thread halve the cost of merging.
    shape.team = plan.is_along
                     ? power_of_two_for(steps > warp_size || is_chain ? divide_up(steps, 2) : steps,
                                        is_chain ? largest_team : block_threads)
                     : 1;
    if (is_chain) {
        shape.prefetch = prefetch_for(longest);
    } else if (!root.reduces()) {
        shape.parts = divide_up(steps, shape.team);
    } else if (shape.rows < plenty_of_threads / 4 / shape.team) {
        shape.parts =
            most(least(plenty_of_threads / (shape.rows * shape.team), steps / (4 * shape.team)), 1);
        if (shape.parts > 1)
            plan.states_at = g.reserve(&launcher_of(root).state, shape.rows * shape.parts);
    }
}

inline void plan(const schedule& p) {
    graph& g = p.g;
    share_reductions(g);
    for (int s = g.last(); s >= 0; --s)
        if (g[s].readers > 0 && g[s].group == none) p.launches[s].is_along = row_finder(g, s).run();
    avoid_overlap(g);
    if (g.copies_for_overlap) p.launches[g.last()].is_along = true;
    build_nests(g);
    // Fused results go to shared memory, so only the hoisted ones keep their scratch.
    g.scratch_bytes = g.shared_bytes = g.buffer_count = 0;
    for (int s = 0; s < g.stage_count; ++s) {
        if (g[s].group != s) continue;
        if (s != g.last())
            g[s].result_at[0] = g.reserve(g[s].output().element, g[s].result_size(g[s].shape));
        shape_launch(g, s, p.launches[s]);
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
