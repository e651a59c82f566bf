// All that the back end asks of CUDA and CUB. The tests have a twin of this on the host.
#pragma once

#include <tenfold/cuda/kernels/thread.hpp>
#include <tenfold/cuda/runtime/context.hpp>

#include <cub/device/device_radix_sort.cuh>

#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/tabulate_output_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <algorithm>
#include <memory>

namespace tenfold::detail {

namespace shared_types {

struct device_memory {};

} // namespace shared_types

inline namespace TENFOLD_ABI {
namespace gpu {

struct times {
    int factor;
    TENFOLD_HD int operator()(index_t k) const { return static_cast<int>(k) * factor; }
};

namespace abi_types {

struct cuda_runtime {
    using memory_type = device_memory;
    using stream_type = cudaStream_t;

    /// What a block may have on every device that the code is compiled for.
    static constexpr int shared_limit = (std::min({__CUDA_ARCH_LIST__}) >= 800 ? 96 : 48) << 10;

    /// And what a kernel's body may take of its parameters.
    static constexpr std::size_t parameter_limit =
        (std::min({__CUDA_ARCH_LIST__}) >= 700 ? 32764 : 4096) - 16;

    cudaStream_t stream = nullptr;
    fault_record* trap = nullptr; ///< where kernels note their faults, if not for the host

    struct deleter {
        cudaStream_t stream;
        // This fails only once the context is broken, which the next checked call reports.
        void operator()(void* memory) const { cudaFreeAsync(memory, stream); }
    };
    /// Memory that is allocated and freed in the stream's order.
    std::unique_ptr<std::byte, deleter> allocate(index_t bytes,
                                                 const char* doing = "allocating scratch") const {
        void* memory = nullptr;
        if (bytes > 0) {
            device_context::current().prepare();
            check_cuda(cudaMallocAsync(&memory, static_cast<std::size_t>(bytes), stream), doing);
        }
        return {static_cast<std::byte*>(memory), deleter{stream}};
    }

    bool names_stream() const { return stream != nullptr; }

    /// Frees a tensor's elements in the stream's order. If that fails, it still has them.
    template <class Tensor> cudaError_t try_release(Tensor& x) const noexcept {
        if constexpr (!statically_empty<Tensor>) {
            if (data_of(x) == nullptr) return cudaSuccess;
            if (const cudaError_t status = cudaFreeAsync(data_of(x), stream)) {
                cudaGetLastError();
                return status;
            }
            std::move(x).surrender();
        }
        return cudaSuccess;
    }
    template <class Tensor> void release(Tensor& x) const {
        check_cuda(try_release(x),
                   "releasing a tensor, which in a capture must have been made there");
    }

    fault_record* faults() const {
        return trap != nullptr ? trap : device_context::current().faults_for_kernels();
    }

    void synchronize() const {
        check_cuda(cudaStreamSynchronize(stream), "synchronizing");
        throw_faults(device_context::current().faults());
    }

    /// Copies in any direction, and waits for that. Left alone, even cudaMemcpy may return before
    /// the elements have reached the device.
    template <class T> void copy(const T* from, index_t count, T* to) const {
        if (count == 0) return;
        check_cuda(cudaMemcpyAsync(to, from, static_cast<std::size_t>(count) * sizeof(T),
                                   cudaMemcpyDefault, stream),
                   "copying elements");
        check_cuda(cudaStreamSynchronize(stream), "copying elements");
    }

    /// Copies to the host, and throws what went wrong in the kernels before.
    template <class T> void read(const T* from, index_t count, T* to) const {
        if (count == 0) return;
        copy(from, count, to);
        throw_faults(device_context::current().faults());
    }

    template <class Body> void launch(const grid& size, const Body& body) const {
        if (size.shared_bytes > 48 << 10)
            check_cuda(cudaFuncSetAttribute(
                           kernel<Body>, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_limit),
                       "reserving shared memory");
        for (index_t first = 0; first < size.blocks; first += INT32_MAX) {
            void* arguments[] = {const_cast<Body*>(&body), &first};
            check_cuda(
                cudaLaunchKernel(kernel<Body>,
                                 static_cast<unsigned>(least(size.blocks - first, INT32_MAX)),
                                 static_cast<unsigned>(size.threads), arguments,
                                 static_cast<std::size_t>(size.shared_bytes), stream),
                "launching a kernel");
        }
    }

    /// The iterator over f(0), f(1), ...
    template <class F> static auto iterator_over(const F& f) {
        using value = std::invoke_result_t<const F&, index_t>;
        return thrust::transform_iterator<F, numbers, value, value>(numbers(0), f);
    }

    /// Calls write(k, the position of the kth true flag).
    template <class Write> void select(const bool* flags, index_t count, const Write& write) const {
        with_scratch("selecting", [&](void* scratch, std::size_t& bytes) {
            return cub::DeviceSelect::Flagged(scratch, bytes, numbers(0), flags,
                                              thrust::make_tabulate_output_iterator(write),
                                              thrust::make_discard_iterator(), count, stream);
        });
    }

    /// Sorts each of some adjacent lines by its keys, stably. Only the low `bits` may differ.
    template <std::unsigned_integral Key>
    void sort(const Key* keys, Key* sorted_keys, const index_t* values, index_t* sorted_values,
              index_t lines, index_t length, int bits) const {
        // This gives a line one block, and counts in int. DeviceSegmentedSort would wait for the
        // stream.
        if (lines > 1 && length < (lines >= 64 ? 1 << 22 : 1 << 16)) {
            const auto starts = iterator_over(times{static_cast<int>(length)});
            const index_t batch = (1 << 30) / length;
            for (index_t line = 0; line < lines; line += batch) {
                const index_t at = line * length, count = least(lines - line, batch);
                with_scratch("sorting", [&](void* scratch, std::size_t& bytes) {
                    return cub::DeviceSegmentedRadixSort::SortPairs(
                        scratch, bytes, keys + at, sorted_keys + at, values + at,
                        sorted_values + at, static_cast<int>(count * length),
                        static_cast<int>(count), starts, starts + 1, 0, bits, stream);
                });
            }
            return;
        }
        for (index_t at = 0; at < lines * length; at += length)
            with_scratch("sorting", [&](void* scratch, std::size_t& bytes) {
                return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys + at, sorted_keys + at,
                                                       values + at, sorted_values + at, length, 0,
                                                       bits, stream);
            });
    }

  private:
    using numbers = thrust::counting_iterator<index_t, thrust::device_system_tag>;

    /// CUB's algorithms are called twice: first, with no scratch, to ask for it.
    template <class Algorithm> void with_scratch(const char* doing, Algorithm algorithm) const {
        std::size_t bytes = 0;
        check_cuda(algorithm(nullptr, bytes), doing);
        check_cuda(algorithm(allocate(most(static_cast<index_t>(bytes), 1)).get(), bytes), doing);
    }
};

} // namespace abi_types
using namespace abi_types;

} // namespace gpu
} // namespace TENFOLD_ABI
} // namespace tenfold::detail
