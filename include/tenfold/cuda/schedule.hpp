// What the planner adds to a graph for a GPU.
#pragma once

#include <tenfold/cuda/tuning.hpp>
#include <tenfold/plan/graph.hpp>

#include <bit>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

struct schedule;

template <class T> inline constexpr element_info element_of{sizeof(T), nullptr, nullptr};

/// The type of a costly call.
struct call_info {
    const element_info* element;
    bool fits_shared; ///< whether shared memory is aligned enough for one
    bool (*same)(const void* code, const void* other_code);
};

struct costly_call {
    const call_info* info;
    const void* code;
    int first, operands; ///< among the inputs of its stage
    int inner;           ///< the costly calls under it, which have the next numbers

    int end() const { return first + operands; }
};

struct planned_call : costly_call {
    int stage, number;
    reuse action = reuse::compute;
    const planned_call* original = nullptr; ///< the call that it fetches from

    // If it is kept.
    int pitch = 0, shared_at = 0;
    int window = none; ///< the one that it overwrites

    bool is_skipped() const { return action == reuse::fetch || action == reuse::forward; }
};

struct stage_launcher : stage_info {
    element_info state; ///< of a reduction or a scan
    int stages;         ///< itself and those under it, which are all that its kernel can run
    int kernels;        ///< a bit for each geometry that it has one for
    int calls;          ///< the costly ones in its own formula
    void (*launch)(const schedule& p, int root, std::byte* scratch, const void* runtime);
    void (*list_calls)(const void* code, costly_call* to);

    bool takes(geometry shape) const { return (kernels >> static_cast<int>(shape) & 1) != 0; }
};
inline const stage_launcher& launcher_of(const stage& s) {
    return *static_cast<const stage_launcher*>(s.info);
}

struct planned_window {
    const operand* of;
    int row_bytes, shared_at;
};

struct planned_nest : nest_shape {
    loop_dims extent;
};

struct stage_plan {
    planned_nest nest{};
    bool is_along; ///< neighbouring threads share a line, rather than take neighbouring lines

    // Of a root.
    launch_shape shape{};
    grid size{};
    index_t states_at = 0; ///< in scratch
    array<planned_window, most_windows> inputs{};
    planned_window output{};
    std::span<planned_call> calls{}; ///< those of its group that are reached
};

/// A graph, and a plan for each stage.
struct schedule {
    graph& g;
    int shared_limit; ///< the bytes that a block may have
    stage_plan* plans;

    /// It has room for the copy that overlap may force on each result.
    schedule(graph& of, int limit) : g(of), shared_limit(limit) {
        int count = g.stage_count;
        for (int s = 0; s < g.stage_count; ++s) count += g[s].is_result ? g[s].output_count : 0;
        plans = g.memory.take<stage_plan>(count);
        for (int s = 0; s < count; ++s) new (plans + s) stage_plan{.is_along = true};
    }

    stage_plan& operator[](int k) const { return plans[k]; }
};

inline int power_of_two_for(index_t wanted, int limit) {
    return static_cast<int>(std::bit_ceil(static_cast<unsigned>(least(most(wanted, 1), limit))));
}

/// Threads in different warps merge their states through shared memory.
inline int widest_team(index_t state_size) {
    return state_size * block_threads <= batch_bytes / 2 ? block_threads : warp_size;
}

/// The elements that a stage visits in one row.
inline index_t row_length(const planned_stage& s) {
    index_t length = 1;
    for (int k = 0; k < s.rank; ++k) length *= s.tile[k];
    return length;
}

inline bool has_members(const graph& g, int root) {
    for (int s = g[root].first_member; s < root; ++s)
        if (g[s].group == root) return true;
    return false;
}

inline bool is_lone_map(const graph& g, int root) {
    return g[root].is_map() && !has_members(g, root);
}

inline bool is_statistic(const graph& g, const operand& o) {
    return o.from == source::stage && g[o.stage].reduces();
}

/// Whether an operand is the result of a fused stage, and so in shared memory.
inline bool is_fused_result(const graph& g, const operand& o) {
    return o.from == source::stage && g[o.stage].group != o.stage;
}

/// The launch that merges the parts of a reduction.
struct merging {
    int team;
    grid size;

    merging(const launch_shape& shape, index_t state_size)
        : team(power_of_two_for(shape.parts / 4, widest_team(state_size))) {
        const int threads =
            most(most(team, warp_size), power_of_two_for(shape.rows * team, block_threads));
        size = {divide_up(shape.rows, threads / team), threads,
                team > warp_size ? threads * static_cast<int>(state_size) : 0};
    }
};

/// Where an operand that is not in shared memory has position 0.
inline std::byte* base_of(const graph& g, const operand& o, std::byte* scratch) {
    return o.from == source::stage ? scratch + g[o.stage].result_at[o.part]
                                   : static_cast<std::byte*>(const_cast<void*>(o.data));
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
