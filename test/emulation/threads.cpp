#include "threads.hpp"

#include "fiber.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <deque>

namespace emulation {
namespace {

constexpr int warp_size = 32;

/// Where a thread has stopped.
enum class halt { shuffle, barrier, end };

} // namespace

/// Runs one block at a time.
struct multiprocessor {
    kernel_body body{};
    std::int64_t block = 0;
    int threads = 0;
    bool is_reversed = false;
    std::vector<std::byte> shared;
    /// Of the warp that is running. Two sets in turn, so that an exchange needs one stop.
    std::array<std::array<std::array<std::byte, 256>, warp_size>, 2> shuffled{};

    void run_block() {
        while (std::ssize(fibers_) < threads)
            fibers_.emplace_back([this, rank = static_cast<int>(fibers_.size())] {
                for (;; stop(rank, halt::end))
                    body.run(body.closure, host_thread(*this, rank, block));
            });
        std::ranges::fill(shared, std::byte{0xf7});
        is_reversed = !is_reversed;
        while (advance(threads / warp_size, [&](int warp) { return run_warp(warp); }) !=
               halt::end) {
        }
    }

    void stop(int rank, halt where) {
        halted_ = where;
        fiber_of(rank).suspend();
    }

  private:
    std::deque<fiber> fibers_;
    halt halted_ = halt::end;

    fiber& fiber_of(int rank) { return fibers_[static_cast<std::size_t>(rank)]; }

    halt run_warp(int warp) {
        const auto run_lane = [&](int lane) {
            fiber_of(warp * warp_size + lane).resume();
            return halted_;
        };
        while (advance(warp_size, run_lane) == halt::shuffle) {
        }
        return halted_;
    }

    /// Runs each of some lanes or warps until it stops.
    template <std::invocable<int> Run> halt advance(int count, Run run) const {
        const halt first = run(is_reversed ? count - 1 : 0);
        for (int k = 1; k < count; ++k)
            require(run(is_reversed ? count - 1 - k : k) == first,
                    "all threads reach each barrier and shuffle");
        return first;
    }
};

void require(bool holds, const char* rule) {
    if (holds) return;
    std::fprintf(stderr, "emulation: it does not hold that %s\n", rule);
    std::abort();
}

int host_thread::block_size() const { return on_.threads; }
std::byte* host_thread::shared() const { return on_.shared.data(); }
void host_thread::barrier() const { on_.stop(rank_, halt::barrier); }

void host_thread::shuffle_bytes(void* value, std::size_t bytes, int lane) const {
    auto& values = on_.shuffled[exchanges_++ % 2];
    require(bytes <= values[0].size(), "a shuffled value is small");
    std::memcpy(values[static_cast<std::size_t>(rank_ % warp_size)].data(), value, bytes);
    on_.stop(rank_, halt::shuffle);
    std::memcpy(value, values[static_cast<std::size_t>(lane & (warp_size - 1))].data(), bytes);
}

void host_thread::copy::make() const {
    const auto bits = reinterpret_cast<std::uintptr_t>(to) | reinterpret_cast<std::uintptr_t>(from);
    require(bits % bytes == 0, "a copy is aligned");
    std::memcpy(to, from, bytes);
}

void host_thread::await() const {
    for (const copy& each : pending_) each.make();
    pending_.clear();
}

void run_blocks(std::int64_t blocks, int threads, int shared_bytes, kernel_body body) {
    require(blocks > 0 && threads > 0 && threads % warp_size == 0, "a grid is whole warps");
    static multiprocessor on;
    on.body = body;
    on.threads = threads;
    on.shared = std::vector<std::byte>(static_cast<std::size_t>(shared_bytes));
    for (on.block = blocks - 1; on.block >= 0; --on.block) on.run_block();
}

} // namespace emulation
