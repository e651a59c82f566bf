// The threads that work on one line.
#pragma once

#include <tenfold/cuda/arguments.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// All that a kernel knows of the machine, so that it can also run on the host. Beside these:
///
///     shuffle(value, lane)      the value of another lane of the warp, modulo its size
///     exchange(value, bit)      that of the lane whose number differs in one bit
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

/// Part of a warp, a warp, several, or threads at equal distances. Every thread of the block must
/// make every call.
template <kernel_thread Thread> class team {
  public:
    TENFOLD_DEVICE team(const Thread& thread, const team_shape& shape, bool may_be_abreast = false)
        : thread_(thread), size_(shape.size), shift_(shape.shift),
          abreast_(may_be_abreast ? shape.abreast : 0),
          rank_(abreast_ > 0 ? thread.rank() * shape.inverse >> 16 : thread.rank() & (size_ - 1)) {}

    TENFOLD_DEVICE int size() const { return size_; }
    /// It is past the size for a thread that only fills a warp.
    TENFOLD_DEVICE int rank() const { return rank_; }
    /// Its number within the block, and how many there are.
    TENFOLD_DEVICE int number() const {
        return abreast_ > 0 ? thread_.rank() - rank_ * abreast_ : thread_.rank() >> shift_;
    }
    TENFOLD_DEVICE int count() const {
        return abreast_ > 0 ? abreast_ : thread_.block_size() >> shift_;
    }

    /// Merges the members' states in a fixed order, and calls finish(state) in the first warp, or
    /// if teams are abreast in all. Rank 0 has the result. Unless the team is within a warp, shared
    /// memory must start with room for a state of each thread, and a barrier follows.
    template <class Reducer, class State, class Finish>
    TENFOLD_DEVICE void reduce(const Reducer& reducer, State state, Finish finish) const {
        static_assert(alignof(State) <= widest_access);
        State* const room = reinterpret_cast<State*>(thread_.shared());
        const int own = thread_.rank();
        const bool spans_warps = abreast_ == 0 && size_ > warp_size;
        if (abreast_ > 0) {
            TENFOLD_ROLLED
            for (int half = size_ / 2; half > 0; half >>= 1) {
                if (rank_ >= half && rank_ < 2 * half) room[own] = state;
                thread_.barrier();
                if (rank_ < half) state = reducer.merge(state, room[own + half * abreast_]);
            }
        } else if (spans_warps) {
            room[own] = state;
            thread_.barrier();
            TENFOLD_ROLLED
            for (int k = warp_size; rank_ < warp_size && k < size_; k += warp_size)
                state = reducer.merge(state, room[own + k]);
        }
        if (!spans_warps || rank_ < warp_size)
            finish(abreast_ > 0 ? state : within_warp(reducer, state));
        if (spans_warps) thread_.barrier();
    }

    /// The value of the first member, for those in its warp.
    template <class T> TENFOLD_DEVICE T of_first(const T& value) const {
        return thread_.shuffle(value, thread_.rank() - rank_);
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
    int size_, shift_, abreast_, rank_;

    TENFOLD_DEVICE int lane() const { return thread_.rank() & (warp_size - 1); }

    /// CUB's warp reductions need their width at compile time, and one kernel serves every width.
    template <class Reducer, class State>
    TENFOLD_DEVICE State within_warp(const Reducer& reducer, State state) const {
        if (size_ >= warp_size) {
            TENFOLD_UNROLL
            for (int bit = 1; bit < warp_size; bit *= 2)
                state = reducer.merge(state, thread_.exchange(state, bit));
        } else {
            TENFOLD_ROLLED
            for (int bit = 1; bit < size_; bit *= 2)
                state = reducer.merge(state, thread_.exchange(state, bit));
        }
        return state;
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
