// The threads that work on one line.
#pragma once

#include <tenfold/cuda/arguments.hpp>

#include <bit>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// All that a kernel knows of the machine, so that it can also run on the host. Beside these:
///
///     shuffle(value, lane)      the value of another lane of the warp, modulo its size
///     fetch<Bytes>(to, from)    starts a copy into shared memory, which `await` finishes
///     deliver<Bytes>(to, from)  a copy out of shared memory
template <class T>
concept kernel_thread = requires(const T& thread) {
    { thread.rank() } -> std::same_as<int>;
    { thread.block_size() } -> std::same_as<int>;
    { thread.block() } -> std::same_as<index_t>;
    { thread.shared() } -> std::same_as<std::byte*>;
    thread.barrier();
    thread.await();
};

/// Part of a warp, a warp, or several. Every thread of the block must make every call.
template <kernel_thread Thread> class team {
  public:
    TENFOLD_DEVICE team(const Thread& thread, int size) : thread_(thread), size_(size) {}

    TENFOLD_DEVICE int size() const { return size_; }
    TENFOLD_DEVICE int rank() const { return thread_.rank() & (size_ - 1); }
    /// Its number within the block, and how many there are.
    TENFOLD_DEVICE int number() const { return thread_.rank() >> shift(); }
    TENFOLD_DEVICE int count() const { return thread_.block_size() >> shift(); }

    /// Merges the members' states in a fixed tree. Only rank 0 has the result. A team of several
    /// warps needs a state for each warp of the block at the start of shared memory.
    template <class Reducer, class State>
    TENFOLD_DEVICE State reduce(const Reducer& reducer, State state) const {
        static_assert(alignof(State) <= widest_access);
        state = within_warp(reducer, state, least(size_, warp_size));
        if (size_ <= warp_size) return state;

        const int warps = size_ / warp_size;
        State* const of_warp = reinterpret_cast<State*>(thread_.shared()) + number() * warps;
        if (lane() == 0) of_warp[rank() / warp_size] = state;
        thread_.barrier();
        if (rank() < warp_size) state = within_warp(reducer, of_warp[rank() & (warps - 1)], warps);
        thread_.barrier();
        return state;
    }

    // The rest is for a team within one warp.

    /// Combines the states up to each member's own. Those that are live must come first.
    template <class Scanner, class State>
    TENFOLD_DEVICE State scan(const Scanner& scanner, State state, bool is_live) const {
        for (int distance = 1; distance < size_; distance *= 2) {
            const State earlier = thread_.shuffle(state, lane() - distance);
            if (is_live && rank() >= distance) state = scanner.combine(earlier, state);
        }
        return state;
    }

    template <class T> TENFOLD_DEVICE T of_previous(const T& value) const {
        return size_ == 1 ? value : thread_.shuffle(value, lane() - 1);
    }
    template <class T> TENFOLD_DEVICE T of_last(const T& value) const {
        return size_ == 1 ? value : thread_.shuffle(value, lane() | (size_ - 1));
    }

  private:
    const Thread& thread_;
    int size_;

    TENFOLD_DEVICE int lane() const { return thread_.rank() & (warp_size - 1); }
    TENFOLD_DEVICE int shift() const {
#ifdef __CUDACC__
        return __ffs(size_) - 1;
#else
        return std::countr_zero(static_cast<unsigned>(size_));
#endif
    }

    /// CUB's warp reductions need their width at compile time, and one kernel serves every width.
    template <class Reducer, class State>
    TENFOLD_DEVICE State within_warp(const Reducer& reducer, State state, int width) const {
        for (int distance = 1; distance < width; distance *= 2)
            state = reducer.merge(state, thread_.shuffle(state, lane() + distance));
        return state;
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
