// A stage and its operands as plain data. The planner works on these, so it is compiled once
// however many expressions there are.
#pragma once

#include <tenfold/expr/gather.hpp>
#include <tenfold/expr/join.hpp>
#include <tenfold/expr/pad.hpp>
#include <tenfold/plan/axes.hpp>

#include <span>
#include <string>

namespace tenfold::detail::inline TENFOLD_ABI {

/// An element type. Back ends derive from it.
struct element_info {
    index_t size;
    void (*construct)(void* first, index_t count); ///< null for a trivial type
    void (*destroy)(void* first, index_t count);
};

struct graph;
struct operand;
struct stage;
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

} // namespace tenfold::detail::inline TENFOLD_ABI
