// How a failed CUDA call becomes an exception.
#pragma once

#include <tenfold/core/error.hpp>

#include <cuda_runtime.h>

namespace tenfold::detail {

inline void check_cuda(cudaError_t status, const char* doing) {
    if (status == cudaSuccess) return;
    cudaGetLastError(); // or the next launch would report it again
    fail<cuda_error>(doing, ": ", cudaGetErrorString(status), " (", cudaGetErrorName(status), ")");
}

} // namespace tenfold::detail
