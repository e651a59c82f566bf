// When strides alone can express a reshape.
#pragma once

#include <tenfold/core/config.hpp>

namespace tenfold::detail {

/// Finds strides that read the same elements, in row-major order, under a new shape of the same
/// non-zero size. Returns false if there are none. `step` is 1 for lists that start with the last
/// axis; for the usual order, point at the last entries and pass -1.
constexpr bool restride(int rank, const index_t* shape, const index_t* strides, int new_rank,
                        const index_t* new_shape, index_t* new_strides, index_t step) {
    int next = 0;       // the first old axis that is not yet used
    index_t left = 1;   // the extent of the evenly spaced run that is not yet given out
    index_t stride = 0; // and its spacing
    for (int k = 0; k < new_rank; ++k) {
        const index_t wanted = new_shape[k * step];
        for (; left % wanted != 0 && next < rank; ++next) {
            if (shape[next * step] == 1) continue;
            if (left == 1) stride = strides[next * step];
            else if (strides[next * step] != stride * left) return false;
            left *= shape[next * step];
        }
        new_strides[k * step] = wanted == 1 ? 0 : stride;
        stride *= wanted;
        left /= wanted;
    }
    return true;
}

} // namespace tenfold::detail
