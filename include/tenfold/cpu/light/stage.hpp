// A stage on the light way: its kernels, where its operands lie, and the loops that are chosen for
// it.
#pragma once

#include <tenfold/cpu/runtime.hpp>
#include <tenfold/cpu/tuning.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Elements in memory. Only the strides of the stage's axes are set. As in a graph, those are
/// numbered from the last, and one of extent 1 has stride 0.
struct light_operand {
    const void* data;
    const element_routines* element;
    int stage; ///< none, or the stage of a graph whose result it is. Then `data` counts from 0
    dims<max_rank> stride;
};

/// Where the lanes go: nowhere, along the innermost loop, or across the results of a reduction or a
/// scan; down the columns of short rows; or along a row of every other element.
enum class direction : std::uint8_t { scalar, along, across, down, every_other };

/// The loops of a kernel: the innermost, which reduces or scans if any does; a second of its kind;
/// and one over the results of those. Each has the strides of an axis.
struct kernel_loops {
    dims<3> count;
    array<int, 3> axis;
    direction way;

    /// The length of the loop that has the lanes.
    TENFOLD_INLINE index_t row() const { return way == direction::across ? count[2] : count[0]; }
};

/// All the loops of a stage.
struct light_loops : kernel_loops {
    dims<max_rank> extent; ///< by axis, once those that go on from each other are merged
    index_t elements;
    axis_set reduced;
    axis_set outer; ///< the loops around a large kernel. The small one runs the first itself
    bool is_small;  ///< the small kernel is the quickest
    bool may_overlap;
};

/// What the types around a stage say of it.
struct stage_form {
    int rank;
    bool is_result;
    bool is_total;  ///< it reduces or scans, and keeps no axis
    bool is_static; ///< its shape is, so it runs in its caller
    int short_row;
};

/// What the type of a stage says.
struct light_info {
    const stage_kernels* kernels;
    const stage_info* copier; ///< of its result, if that is a destination
    /// See kernels/small.hpp. A slow op has none.
    void (*small_kernel)(const void* code, const light_operand* operands, const light_loops& loops);
    array<index_t, 5> small_elements; ///< the most that are left to that, by direction
    int rank, inputs;
    std::size_t code_bytes;
    index_t shortest_along = 1; ///< the fewest elements of a row that repay lanes along it

    /// With lanes, a step takes at most one `row`.
    TENFOLD_INLINE bool is_small(index_t elements, direction way, index_t row) const {
        return static_cast<std::uint64_t>(elements - 1) <
               static_cast<std::uint64_t>(least(small_elements[static_cast<int>(way)],
                                                small_steps * least(row, small_steps)));
    }
    bool has_small_lanes(direction way) const {
        return small_elements[static_cast<int>(way)] > small_steps;
    }
};

struct light_stage {
    const light_info& info;
    const void* code;
    light_operand* operands;     ///< the inputs, then the output
    const index_t* shape;        ///< this and `reduced` are in the user's order
    axis_set reduced;            ///< or scanned
    const char* name;            ///< as in a `stage`
    bool is_near_output = false; ///< it needs the test for overlap

    light_operand& output() const { return operands[info.inputs]; }
};

/// What is done with assignments: running them, or explaining them. It is a value, so a formula is
/// compiled once for both, and for every policy.
struct action {
    void (*planned)(const action& self, graph& g);
    team_size team{};
    graph* adds_to = nullptr; ///< if set, the stages go there to be planned
    // To explain.
    explanation* into = nullptr;
    void (*note)(explanation& to, const light_stage& s, const light_loops& loops,
                 index_t scratch_bytes) = nullptr;

    TENFOLD_INLINE bool runs() const { return adds_to == nullptr && into == nullptr; }
};

/// Runs a stage that needs more than one call of its small kernel.
TENFOLD_ONCE void run_light(const action& how, const light_stage& s, light_loops& loops);

/// Runs a stage with several outputs if it is one call of its kernel.
TENFOLD_ONCE bool try_one_loop(const action& how, const light_stage& s, int outputs);

/// Has the planner run the last stage, and repeat its result, of shape `own`, to fill a
/// destination.
TENFOLD_ONCE void plan_repeated(const action& how, const light_stage& s, shape_ref own,
                                shape_ref shape, const index_t* strides);

TENFOLD_ONCE void note_stage(explanation& to, const light_stage& s, const light_loops& loops,
                             index_t scratch_bytes);
TENFOLD_ONCE void note_transform(explanation& to, const char* name, shape_ref shape, index_t bytes,
                                 const routine_base& routine);
TENFOLD_ONCE void note_unrolled(explanation& to);

// What strides cannot express is copied to scratch. `stride` lists the operand's own from the last
// axis, and is set to those of the copy, which is returned. With `reads`, it is filled too.
struct copy_request {
    arena& memory;
    const element_routines& element;
    const void* data;
    index_t* stride;
    shape_ref shape;
    bool reads;
};
TENFOLD_ONCE const void* copy_positions(const copy_request& of);
TENFOLD_ONCE const void* copy_reshaped(const copy_request& of, shape_ref from);
TENFOLD_ONCE const void* copy_padded(const copy_request& of, shape_ref from, shape_ref start,
                                     boundary ends);
/// An element lies `scale` times its index further on.
TENFOLD_ONCE const void* copy_gathered(const copy_request& of, const light_operand& indices,
                                       index_t scale);
TENFOLD_ONCE void check_indices(const index_range& range, const light_operand& indices,
                                shape_ref shape);

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
