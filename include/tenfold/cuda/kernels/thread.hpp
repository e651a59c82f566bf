// A thread of a real GPU, and the one kernel, which runs any body on it.
#pragma once

#include <tenfold/cuda/arguments.hpp>

#include <cuda_pipeline_primitives.h>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

struct device_thread {
    index_t first_block; ///< of this launch, as a grid has fewer than 2^31

    TENFOLD_DEVICE int rank() const { return static_cast<int>(threadIdx.x); }
    TENFOLD_DEVICE int block_size() const { return static_cast<int>(blockDim.x); }
    TENFOLD_DEVICE index_t block() const { return first_block + blockIdx.x; }

    TENFOLD_DEVICE std::byte* shared() const {
        extern __shared__ uint4 aligned_words[];
        return reinterpret_cast<std::byte*>(aligned_words);
    }
    TENFOLD_DEVICE void barrier() const { __syncthreads(); }
    template <class T> TENFOLD_DEVICE T shuffle(const T& value, int lane) const {
        return by_words(value, [&](auto word) { return __shfl_sync(~0U, word, lane); });
    }
    template <class T> TENFOLD_DEVICE T exchange(const T& value, int bit) const {
        return by_words(value, [&](auto word) { return __shfl_xor_sync(~0U, word, bit); });
    }

    template <int Bytes> TENFOLD_DEVICE void fetch(std::byte* to, const std::byte* from) const {
        __pipeline_memcpy_async(to, from, Bytes);
    }
    TENFOLD_DEVICE void await() const {
        __pipeline_commit();
        __pipeline_wait_prior(0);
    }
    template <int Bytes> TENFOLD_DEVICE void deliver(std::byte* to, const std::byte* from) const {
        using word = std::conditional_t<Bytes == sizeof(uint4), uint4, unsigned>;
        *reinterpret_cast<word*>(to) = *reinterpret_cast<const word*>(from);
    }

  private:
    template <class T, class F> static TENFOLD_DEVICE T by_words(T value, F f) {
        if constexpr (simd::one_of<T, float, double>) {
            return f(value);
        } else {
            unsigned words[(sizeof(T) + 3) / 4]{};
            memcpy(words, &value, sizeof(T));
            TENFOLD_UNROLL
            for (unsigned& word : words) word = f(word);
            memcpy(static_cast<void*>(&value), words, sizeof(T));
            return value;
        }
    }
};

/// It has no __launch_bounds__: given them, ptxas spills registers to fit one more block.
template <class Body>
__global__ void kernel(const __grid_constant__ Body body, index_t first_block) {
    body(device_thread{first_block});
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
