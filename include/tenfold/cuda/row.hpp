// Where a stage's operands are, for one row.
#pragma once

#include <tenfold/cuda/team.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// Splits the last digit off `number`. Most indices fit 32 bits, which divide much faster.
__device__ inline index_t take_digit(index_t& number, index_t base) {
    const index_t rest = (number | base) >> 32 == 0
                             ? static_cast<unsigned>(number) / static_cast<unsigned>(base)
                             : number / base;
    const index_t digit = number - rest * base;
    number = rest;
    return digit;
}

/// The dot product of `stride` and the digits of `number`, over loops [first, last).
static __device__ __noinline__ index_t position_over(index_t number, const loop_dims& extent,
                                                     const loop_dims& stride, int first, int last) {
    index_t position = 0;
    for (int k = first; k + 1 < last; ++k) position += take_digit(number, extent[k]) * stride[k];
    return position + number * stride[last - 1];
}

/// A stage's Count operands at the start of one row.
template <int Count> struct row_operands {
    const device_stage& stage;
    const device_operand* operands;
    const device_unravel* unravels; ///< null if there are none
    std::byte* slots;
    int* fault;
    array<index_t, Count> start;

    __device__ __forceinline__ void seek(index_t row, int row_loops) {
        TENFOLD_UNROLL
        for (int k = 0; k < Count; ++k) start[k] = operands[k].offset;
        for (int loop = stage.row_loop, end = loop + row_loops; loop < end; ++loop) {
            const index_t digit = loop + 1 < end ? take_digit(row, stage.extent[loop]) : row;
            TENFOLD_UNROLL
            for (int k = 0; k < Count; ++k) start[k] += digit * operands[k].stride[loop];
        }
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
