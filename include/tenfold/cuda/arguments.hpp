// What a kernel is given: the part of a graph under one stage, as plain data.
//
// A launch covers `rows` independent rows, each whole or in `parts`. A block takes a batch of them
// through each fused stage, and then through the root. In a row, a stage has one line of elements,
// or several; a team of threads takes one line at a time.
#pragma once

#include <tenfold/cuda/radix.hpp>
#include <tenfold/cuda/runtime/faults.hpp>
#include <tenfold/plan/graph.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// How a thread takes its elements. Each has a kernel of its own.
enum class geometry : int {
    vector,  ///< one contiguous loop: runs of 4, which are 16-byte accesses to floats
    strided, ///< one loop with any strides
    general,
    short_row, ///< each row is one short loop, which a thread takes element by element
};
/// The adjacent elements that a thread takes at once, and all that it has in flight.
TENFOLD_HD constexpr int run_of(geometry shape) { return shape == geometry::vector ? 4 : 1; }
TENFOLD_HD constexpr int lanes_of(geometry shape) {
    return shape == geometry::vector    ? 16
           : shape == geometry::strided ? 8
           : shape == geometry::general ? 4
                                        : 1;
}
/// Shorter lines go to one thread each.
inline constexpr index_t shortest_shared_line = 16;

inline constexpr int warp_size = 32;
/// The most threads in a block, and so in a team. So many can run with any number of registers.
inline constexpr int block_threads = 256;
/// The widest access, in bytes.
inline constexpr int widest_access = 16;

struct grid {
    index_t blocks;
    int threads;
    int shared_bytes = 0;
};

/// A stage's axes, and a loop of one step for a line that has none.
inline constexpr int device_loops = max_rank + 1;

enum class access : int {
    absent, ///< a part of a result that nobody wants
    vector, ///< contiguous, and every run is aligned
    strided,
    index, ///< the position is the value
};

template <int Loops = device_loops> struct device_operand {
    access mode;
    int through;   ///< an index into the indirections, or none
    int shared_at; ///< or none. In shared memory, rows count from the block's first.
    void* data;
    index_t offset;
    index_t row_stride; ///< that of the first loop over rows
    index_range range;  ///< if the values are indices
    dims<Loops> stride;
};

struct device_indirection {
    int rank, next, indices_before;
    index_t offset;
    array<radix, max_loops> shape;
    loop_dims start, length, stride;
    boundary ends;
};

struct nest_shape {
    bool runs;
    int team; ///< a power of two
    /// The loops within a line come first, then those over the lines of a row, then over rows.
    int loops, line_loops, row_loops;
    index_t length, lines;

    TENFOLD_HD int loops_in_row() const { return loops + line_loops; }
};

struct device_stage : nest_shape {
    radix line_number;
    array<radix, device_loops> extent;
};

/// Dense rows of a tensor that pass through shared memory, a batch at a time.
struct window {
    std::byte* first;
    int row_bytes; ///< a multiple of 4; 0 for no window
    int shared_at;
};
inline constexpr int most_windows = 3;

/// What a stage does about a costly call that occurs again in its launch.
enum class reuse : std::uint8_t {
    compute,
    keep,    ///< computes it, and leaves its values in shared memory
    fetch,   ///< takes them from there
    forward, ///< takes those of the stage's latest call of this type
};

struct repeat {
    reuse action;
    bool is_aligned;
    int shared_at, pitch; ///< in bytes, and in elements from row to row
};

struct launch_shape {
    index_t rows, parts;
    radix row_number;
    index_t part_length; ///< of a scan. Other stages interleave their parts.
    index_t last_block;
    int batch, last_batch; ///< the rows, or parts, that a block takes
    geometry stepping;
    bool totals_only; ///< the first pass of a scan in parts
    void* states;     ///< of each part of each row
    fault_record* faults;
    array<window, most_windows> inputs;
    window output;
};

template <int Stages, int Operands, int Indirections, int Calls> struct arguments {
    static constexpr bool has_indirections = Indirections > 0;
    static constexpr int calls = Calls;

    launch_shape shape;
    array<device_stage, Stages> stages;
    array<device_operand<>, Operands> operands;
    array<device_indirection, Indirections> indirections;
    array<repeat, Stages * Calls> repeats; ///< for each costly call of each stage
};

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
