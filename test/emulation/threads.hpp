// Runs the body of a kernel on the host, with a fiber for each of a block's threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

namespace emulation {

struct multiprocessor;

/// A `kernel_thread`. As on a GPU, shared memory starts as garbage, a fetch lands only when it is
/// awaited, and a copy must be aligned.
class host_thread {
  public:
    host_thread(multiprocessor& on, int rank, std::int64_t block)
        : on_(on), rank_(rank), block_(block) {}

    int rank() const { return rank_; }
    std::int64_t block() const { return block_; }
    int block_size() const;
    std::byte* shared() const;
    void barrier() const;

    template <class T> T shuffle(T value, int lane) const {
        shuffle_bytes(&value, sizeof(T), lane);
        return value;
    }
    template <class T> T exchange(const T& value, int bit) const {
        return shuffle(value, rank_ ^ bit);
    }

    template <int Bytes> void fetch(std::byte* to, const std::byte* from) const {
        pending_.push_back({to, from, Bytes});
    }
    void await() const;
    template <int Bytes> void deliver(std::byte* to, const std::byte* from) const {
        copy{to, from, Bytes}.make();
    }

  private:
    struct copy {
        std::byte* to;
        const std::byte* from;
        std::size_t bytes;

        void make() const;
    };

    multiprocessor& on_;
    int rank_;
    std::int64_t block_;
    mutable std::vector<copy> pending_;
    mutable std::size_t exchanges_ = 0;

    void shuffle_bytes(void* value, std::size_t bytes, int lane) const;
};

/// Not a std::function, which takes longer to compile than most kernels.
struct kernel_body {
    const void* closure;
    void (*run)(const void* closure, const host_thread& thread);
};

/// Runs the blocks from the last to the first. Each thread goes as far as barriers and shuffles let
/// it before the next one starts, in an order that every block reverses, so a missing barrier
/// shows.
void run_blocks(std::int64_t blocks, int threads, int shared_bytes, kernel_body body);

/// Aborts, as an exception cannot leave a fiber.
void require(bool holds, const char* rule);

} // namespace emulation
