// Checked calls to the CUDA runtime.
#pragma once

#include <tenfold/core/error.hpp>

#include <cuda_runtime.h>

#include <atomic>
#include <memory>

namespace tenfold::detail {

struct device_memory {};

inline void check_cuda(cudaError_t status, const char* doing) {
    if (status == cudaSuccess) return;
    cudaGetLastError(); // or the next launch would report it again
    fail<cuda_error>(doing, ": ", cudaGetErrorString(status), " (", cudaGetErrorName(status), ")");
}

/// A word of host memory that a kernel sets when it divides an integer by zero. It is never freed.
inline std::atomic<int*> fault_word{nullptr};

inline int* fault_word_for_kernels() {
    static int* const word = [] {
        void* memory = nullptr;
        check_cuda(cudaHostAlloc(&memory, sizeof(int), cudaHostAllocMapped | cudaHostAllocPortable),
                   "allocating pinned memory");
        return fault_word = new (memory) int{0};
    }();
    return word;
}

/// Throws what finished kernels could not.
inline void report_kernel_faults() {
    int* const word = fault_word;
    if (word != nullptr && std::atomic_ref(*word).exchange(0) != 0)
        fail<value_error>("remainder: integer division by zero in a kernel");
}

/// Scratch that is allocated and freed in a stream's order.
class stream_scratch {
  public:
    stream_scratch(index_t bytes, cudaStream_t stream) : memory_(nullptr, release{stream}) {
        if (bytes == 0) return;
        void* memory = nullptr;
        check_cuda(cudaMallocAsync(&memory, static_cast<std::size_t>(bytes), stream),
                   "allocating scratch");
        memory_.reset(static_cast<std::byte*>(memory));
    }

    std::byte* data() const { return memory_.get(); }

  private:
    struct release {
        cudaStream_t stream;
        // This fails only once the context is broken, which the next checked call reports.
        void operator()(std::byte* memory) const { cudaFreeAsync(memory, stream); }
    };
    std::unique_ptr<std::byte, release> memory_;
};

} // namespace tenfold::detail
