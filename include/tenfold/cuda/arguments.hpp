// What a kernel is given: the part of a graph under one stage, with no pointers into the host.
//
// A launch covers `rows` independent rows. A team of threads takes one row, or one of its `parts`,
// runs each fused stage over it, and then the root.
#pragma once

#include <tenfold/plan/graph.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// How a thread takes its elements. Each has a kernel of its own.
enum class geometry : int {
    vector,  ///< one contiguous loop: runs of 4, which are 16-byte accesses to floats
    strided, ///< one loop with any strides
    general,
};
/// The adjacent elements that a thread takes at once, and all that it has in flight.
TENFOLD_HD constexpr int run_of(geometry shape) { return shape == geometry::vector ? 4 : 1; }
TENFOLD_HD constexpr int lanes_of(geometry shape) {
    return shape == geometry::vector ? 16 : shape == geometry::strided ? 8 : 4;
}

inline constexpr int warp_size = 32, largest_team = 512;

enum class access : int {
    vector, ///< contiguous, and every run is aligned
    strided,
    index,    ///< the position is the value
    constant, ///< the same throughout a row
    fused,    ///< a result of this row, in shared memory at byte `offset` of the team's slots
};

struct device_operand {
    access mode;
    int through; ///< an index into the unravels, or none
    void* data;
    index_t offset;
    loop_dims stride; ///< the loops within a row, then those over rows
};

struct device_unravel {
    int rank, next;
    index_t offset;
    loop_dims shape, stride;
};

struct device_stage {
    bool runs;
    int loops;      ///< within a row, leaving out the padding
    int row_loop;   ///< the first of the loops over rows
    index_t length; ///< the elements in a row
    index_t count;  ///< of reduced elements
    loop_dims extent;
};

/// A chain asks the cache for its whole row at once, instead of waiting for it step by step.
struct row_prefetch {
    const std::byte* first;
    index_t pitch, bytes; ///< between rows, and in one; 0 for no prefetching
};

struct launch_shape {
    index_t rows, parts;
    int row_loops;
    int team;       ///< a power of two; above a warp, the team is the whole block
    int slot_bytes; ///< of shared memory for each team
    geometry stepping;
    void* states; ///< of each part of each row, if a reduction has several parts
    int* fault;
    row_prefetch prefetch;
};

template <int Stages, int Operands, int Unravels> struct arguments {
    static constexpr bool has_unravels = Unravels > 0;

    launch_shape shape;
    array<device_stage, Stages> stages;
    array<device_operand, Operands> operands;
    array<device_unravel, Unravels> unravels;
};

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
