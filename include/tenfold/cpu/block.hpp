// What a kernel is given: a rectangle of rows, in which every operand is contiguous or constant.
#pragma once

#include <tenfold/expr/reduce.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// An input. `step` is 0 or 1 for a SIMD kernel, and anything for a plain one.
struct stream {
    const void* data;
    index_t pitch, step;
    index_t plane_pitch = 0;

    friend bool operator==(const stream&, const stream&) = default;
};

/// On integers, because the step after the last of a strided row may leave the tensor.
TENFOLD_FUSED const void* advanced(const void* pointer, index_t bytes) {
    return reinterpret_cast<const void*>(address_of(pointer) + bytes); // NOLINT(*-no-int-to-ptr)
}

/// Memory that is needed next. A kernel prefetches some of it at each step.
struct lookahead {
    index_t address; ///< 0 for nothing
    index_t step;    ///< in bytes, for each element that the kernel visits
    index_t gap = 0; ///< and after each row
};

/// How a kernel stores results that are too large to stay in cache.
enum class storing : std::uint8_t { plain, streamed, prefetched };

struct block {
    const void* code; ///< the lowered stage
    const stream* inputs;
    index_t rows, columns;
    void* output;
    index_t output_pitch;
    storing stores = storing::plain;
    bool may_repeat = false; ///< a result may be computed twice, as it overwrites no input
    lookahead ahead{};

    // For reductions and scans.
    void* states = nullptr; ///< carried from one block to the next over the same results
    bool is_first = true, is_last = true;
    /// Of the block's reduced elements; `count` is that of the whole reduction.
    coverage positions{columns, 0, 1};
    /// The second result of a scan. Either is null if it is not wanted.
    void* indices = nullptr;
    index_t indices_pitch = 0;
    /// For a part of a long scan: the state of the parts before it, or null. Until that is known,
    /// its own states go to `unfinished` in place of results.
    const void* before = nullptr;
    void* unfinished = nullptr;
    /// Of a block that no end of a loop or of a thread's portion cuts short.
    index_t full_columns = 0;
    /// The rows that a kernel across rows reads side by side, or 0 for its own choice.
    index_t band = 0;
    /// A reduction across few rows takes in so many such rectangles at once.
    index_t planes = 1;
    /// It goes on to so many more blocks, by the bytes in `batch_strides`.
    index_t more_blocks = 0;
    const index_t* batch_strides = nullptr;

    /// g++ would clear an aggregate with a string instruction, which outlasts a short kernel.
    block(const void* stage, const stream* from, index_t height, index_t width, void* to = nullptr,
          index_t to_pitch = 0)
        : code(stage), inputs(from), rows(height), columns(width), output(to),
          output_pitch(to_pitch) {}
};

/// The states that a kernel left for one part of a reduction or a scan, and those of the parts
/// before it.
struct merger {
    const void* code;
    void* totals;
    const void* states;
    index_t results;
    bool is_first;
};

using kernel = void (*)(const block&);

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
