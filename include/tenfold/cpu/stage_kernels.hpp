// What the run time needs to know of a type of stage. kernels/table.hpp fills it in.
#pragma once

#include <tenfold/cpu/block.hpp>
#include <tenfold/cpu/elements.hpp>
#include <tenfold/plan/transform.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

struct portion;
struct workplace;

/// Some of the work: the parts from `begin` to `end`, if it is cut into `count` equal ones.
struct share {
    index_t begin, end, count;
};

/// The products in a box of a stage, with the first elements of its factors and of its result.
struct product_call {
    const stage& of;
    const loop_dims& extents;
    const void *left, *right;
    void* result;
    share part;
};

struct stage_kernels : stage_info {
    int lanes;
    bool is_compute_bound; ///< it computes for longer than its loads take
    int widest;            ///< the bytes of the largest type in its formula

    kernel along;           ///< the elementwise kernel, or the one that accumulates along its rows
    kernel across;          ///< null if the stage is elementwise or keeps no axis
    kernel finish_scan;     ///< null unless it scans long rows in parts
    kernel short_rows;      ///< null unless the types give the rows 2 to 4 elements
    index_t static_columns; ///< that number, or 0
    kernel every_other;     ///< or null: for a cheap formula whose inputs all have a step of 2
    const element_info* along_state;
    const element_info* across_state; ///< of `lanes` results
    void (*merge_along)(const merger&);
    void (*merge_across)(const merger&);
    bool (*is_decided)(const void* code, const void* along_state); ///< or null
    void (*run_boxes)(const workplace& w, int id, const index_t* tile, portion range);
    bool (*find_columns)(const graph& g, const stage& join, column_list& starts);
    void (*multiply)(const product_call& call);
    void (*transform)(const void* routine, const transform_call& call, share part);

    // Null unless its formula can have such operands, so that other programs do not compile them.
    void (*pack_indirect)(std::byte* tile, const operand& o, const std::byte* data,
                          index_t position, rectangle area, const stream* own);

    void (*check_indices)(const index_range& range, const stream& indices, index_t rows,
                          index_t columns);

    /// Whether `every_other` is worth calling on rows of some length.
    bool halves_rows_of(index_t columns) const {
        return every_other != nullptr && columns >= 2 * lanes;
    }

    /// Whether `short_rows` takes an operand with these strides. An input may also be one row or
    /// one column.
    bool is_short_row(index_t pitch, index_t step, bool is_output) const {
        if (is_output && kind == stage_kind::reduce) return pitch == 1;
        return (pitch == static_columns && step == 1) ||
               (!is_output && (pitch == 0 || (pitch == 1 && step == 0)));
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
