// The threads that work on one row.
#pragma once

#include <tenfold/cuda/arguments.hpp>

#include <cub/util_ptx.cuh>
#include <cub/util_type.cuh>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// Part of a warp, a warp, or a block. Every thread of the block must make every call.
struct team {
    int size;

    __device__ int rank() const { return static_cast<int>(threadIdx.x) & (size - 1); }
    /// Its number within the block, and how many there are.
    __device__ int number() const { return static_cast<int>(threadIdx.x) >> (__ffs(size) - 1); }
    __device__ int per_block() const { return static_cast<int>(blockDim.x) >> (__ffs(size) - 1); }

    __device__ void barrier() const {
        if (size > warp_size) __syncthreads();
        else __syncwarp();
    }

    /// Merges the members' states in a fixed tree. Only rank 0 has the result.
    template <class Reducer, class State>
    __device__ State reduce(const Reducer& reducer, State state) const {
        state = within_warp(reducer, state, least(size, warp_size));
        if (size <= warp_size) return state;

        __shared__ cub::Uninitialized<State> of_warp[largest_team / warp_size];
        const int warps = size / warp_size;
        if (rank() % warp_size == 0) of_warp[rank() / warp_size].Alias() = state;
        __syncthreads();
        if (rank() < warp_size)
            state = within_warp(reducer, of_warp[rank() & (warps - 1)].Alias(), warps);
        __syncthreads();
        return state;
    }

  private:
    /// CUB's warp reductions need their width at compile time, and one kernel serves every width.
    template <class Reducer, class State>
    static __device__ State within_warp(const Reducer& reducer, State state, int width) {
        for (int distance = 1; distance < width; distance *= 2)
            state = reducer.merge(state,
                                  cub::ShuffleDown<warp_size>(state, distance, warp_size - 1, ~0u));
        return state;
    }
};

/// The block's fused results.
__device__ inline std::byte* shared_slots() {
    extern __shared__ double2 aligned_slots[];
    return reinterpret_cast<std::byte*>(aligned_slots);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
