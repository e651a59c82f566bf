// How a failed CUDA call, and a fault in a kernel, become exceptions.
#pragma once

#include <tenfold/cuda/faults.hpp>

#include <cuda_runtime.h>

namespace tenfold::detail {

inline void check_cuda(cudaError_t status, const char* doing) {
    if (status == cudaSuccess) return;
    cudaGetLastError(); // or the next launch would report it again
    fail<cuda_error>(doing, ": ", cudaGetErrorString(status), " (", cudaGetErrorName(status), ")");
}

/// Null until the first launch. It is never freed.
inline std::atomic<fault_record*> kernel_faults{nullptr};

inline fault_record* faults_for_kernels() {
    static fault_record* const record = [] {
        void* memory = nullptr;
        check_cuda(cudaHostAlloc(&memory, sizeof(fault_record),
                                 cudaHostAllocMapped | cudaHostAllocPortable),
                   "allocating pinned memory");
        return kernel_faults = new (memory) fault_record{};
    }();
    return record;
}

/// Throws what finished kernels could not.
inline void report_kernel_faults() {
    if (fault_record* const record = kernel_faults) gpu::throw_faults(*record);
}

} // namespace tenfold::detail
