#include "threads.hpp"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <functional>
#include <thread>

namespace emulation {
namespace {

constexpr int warp_size = 32;

/// std::barrier spins, which is slow with many more threads than cores.
class sleeping_barrier {
  public:
    explicit sleeping_barrier(int count) {
        require(pthread_barrier_init(&barrier_, nullptr, static_cast<unsigned>(count)) == 0,
                "a barrier can be made");
    }
    sleeping_barrier(const sleeping_barrier&) = delete;
    ~sleeping_barrier() { pthread_barrier_destroy(&barrier_); }

    void wait() { pthread_barrier_wait(&barrier_); }

  private:
    pthread_barrier_t barrier_{};
};

/// A thread that runs one job at a time.
class worker {
  public:
    ~worker() { start(nullptr); }

    void start(std::function<void()> job) {
        job_ = std::move(job);
        handover_.wait();
    }
    void finish() { handover_.wait(); }

  private:
    sleeping_barrier handover_{2};
    std::function<void()> job_;
    std::jthread thread_{[this] {
        for (handover_.wait(); job_; handover_.wait()) {
            job_();
            handover_.wait();
        }
    }};
};

struct warp {
    sleeping_barrier barrier{warp_size};
    /// Two sets in turn, so that one barrier is enough for an exchange.
    std::array<std::array<std::array<std::byte, 256>, warp_size>, 2> values;
};

} // namespace

struct multiprocessor {
    int threads;
    sleeping_barrier barrier{threads};
    std::vector<warp> warps{static_cast<std::size_t>(threads / warp_size)};
    std::vector<std::byte> shared{};
};

void require(bool holds, const char* rule) {
    if (holds) return;
    std::fprintf(stderr, "emulation: it does not hold that %s\n", rule);
    std::abort();
}

int host_thread::block_size() const { return on_.threads; }
std::byte* host_thread::shared() const { return on_.shared.data(); }
void host_thread::barrier() const { on_.barrier.wait(); }

void host_thread::exchange(void* value, std::size_t bytes, int lane) const {
    warp& own = on_.warps[static_cast<std::size_t>(rank_ / warp_size)];
    auto& values = own.values[exchanges_++ % 2];
    require(bytes <= values[0].size(), "a shuffled value is small");
    std::memcpy(values[static_cast<std::size_t>(rank_ % warp_size)].data(), value, bytes);
    own.barrier.wait();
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
    static std::deque<worker> pool;
    const int count = static_cast<int>(std::min<std::int64_t>(blocks, 2));
    while (std::ssize(pool) < count * threads) pool.emplace_back();

    std::array<multiprocessor, 2> all{{{threads}, {threads}}};
    auto next = pool.begin();
    for (int k = 0; k < count; ++k) {
        multiprocessor& on = all[static_cast<std::size_t>(k)];
        on.shared.resize(static_cast<std::size_t>(shared_bytes));
        for (int rank = 0; rank < threads; ++rank)
            next++->start([&, k, rank] {
                for (std::int64_t block = blocks - 1 - k; block >= 0; block -= count) {
                    if (shared_bytes > 0) {
                        if (rank == 0) std::ranges::fill(on.shared, std::byte{0xf7});
                        on.barrier.wait();
                    }
                    body.run(body.closure, host_thread(on, rank, block));
                    if (block >= count) on.barrier.wait();
                }
            });
    }
    std::for_each(pool.begin(), next, [](worker& each) { each.finish(); });
}

} // namespace emulation
