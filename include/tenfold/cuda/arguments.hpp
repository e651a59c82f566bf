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
    /// As `vector`, where a team takes its whole row at once, and so keeps values in registers.
    held,
    held_short,
};
TENFOLD_HD constexpr bool is_held(geometry shape) { return shape >= geometry::held; }

/// The adjacent elements that a thread takes at once, and all that it has in flight.
TENFOLD_HD constexpr int run_of(geometry shape) {
    return shape == geometry::vector || is_held(shape) ? 4 : 1;
}

TENFOLD_HD constexpr int lanes_of(geometry shape) {
    switch (shape) {
    case geometry::held:
        return 32;
    case geometry::vector:
    case geometry::strided:
        return 16;
    case geometry::held_short:
        return 8;
    case geometry::general:
        return 4;
    default:
        return 1;
    }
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

/// The loops of a stage, in any geometry but the general one. Large arguments slow a launch down.
inline constexpr int few_loops = 4;
TENFOLD_HD constexpr int loops_of(geometry shape) {
    return shape == geometry::general ? max_loops : few_loops;
}

enum class access : int {
    absent, ///< a part of a result that nobody wants
    vector, ///< contiguous, and every run is aligned
    strided,
    index, ///< the position is the value
};

template <int Loops> struct device_operand {
    access mode;
    int through;   ///< an index into the indirections, or none
    int shared_at; ///< or none. In shared memory, rows count from the block's first.
    void* data;
    index_t offset;
    index_t row_stride; ///< that of the first loop over rows
    index_range range;  ///< if the values are indices
    dims<Loops> stride;
};

template <int Loops> struct device_indirection {
    int rank, next, indices_before;
    boundary ends;
    index_t offset;
    array<radix, Loops> shape;
    dims<Loops> start, length, stride;
};

/// Which threads of a block share a line.
struct team_shape {
    int size; ///< a power of two
    /// 0 if they are neighbours. Else so many teams lie side by side, each thread next to its
    /// like in the next team.
    int abreast;
    int shift, inverse; ///< these divide by the two

    team_shape() = default;
    TENFOLD_HD constexpr team_shape(int members, int teams = 0)
        : size(members), abreast(teams), shift(0), inverse(teams == 0 ? 0 : (1 << 16) / teams + 1) {
        while (1 << shift < size) ++shift;
    }
};

struct nest_shape {
    bool runs;
    team_shape team;
    /// The loops within a line come first, then those over the lines of a row, then over rows.
    int loops, line_loops, row_loops;
    index_t length, lines;

    TENFOLD_HD int loops_in_row() const { return loops + line_loops; }
};

template <int Loops> struct device_stage : nest_shape {
    radix line_number;
    array<radix, Loops> extent;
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

/// Where the planner writes a kernel's arguments.
template <int Loops> struct argument_places {
    launch_shape& shape;
    device_stage<Loops>* of_root; ///< the others come before it
    device_operand<Loops>* operands;
    device_indirection<Loops>* indirections;
    repeat* repeats_of_root;
    int calls;
};

template <int Loops, int Stages, int Operands, int Indirections, int Calls> struct arguments {
    static constexpr int loops = Loops, calls = Calls;
    static constexpr bool has_indirections = Indirections > 0;

    launch_shape shape;
    array<device_stage<Loops>, Stages> stages;
    array<device_operand<Loops>, Operands> operands;
    array<repeat, Stages * Calls> repeats; ///< for each costly call of each stage
    array<device_indirection<(Indirections > 0 ? Loops : 0)>, Indirections> links;

    TENFOLD_HD const device_indirection<Loops>* indirections() const {
        if constexpr (has_indirections) return links.begin();
        else return nullptr;
    }
    argument_places<Loops> places() {
        return {shape,
                stages.end() - 1,
                operands.begin(),
                const_cast<device_indirection<Loops>*>(indirections()),
                repeats.begin() + (Stages - 1) * Calls,
                Calls};
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
