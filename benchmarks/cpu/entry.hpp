// How a contestant enters a workload. workloads.cpp says what the extents and the buffers are.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace bench {

using real = BENCHMARK_REAL;
using index_t = std::int64_t;

/// Dense row-major buffers that do not overlap.
struct job {
    index_t rows, columns, depth;
    const real *a, *b, *c; ///< in [-1, 1)
    const real* positive;  ///< in [0.5, 1.5)
    const std::uint8_t* bytes;
    real *y, *m, *v;
    index_t* indices;
    std::span<const index_t>* found; ///< for a result that the entry allocates and keeps
};

struct entry {
    std::string contestant, workload;
    void (*repeat)(const job& j, index_t times);
};

inline std::vector<entry>& entries() {
    static std::vector<entry> all;
    return all;
}

/// Inlines the body into the loop, as a user's small formula would be. The barrier has each
/// repetition read the job and the data anew.
template <void (*Body)(const job&)> void repeat(const job& j, index_t times) {
    for (; times > 0; --times) {
        Body(j);
        asm volatile("" ::: "memory");
    }
}

inline constexpr real eps = real(1e-5), gelu_k = real(0.7978845608), gelu_c = real(0.044715);
// Adam's tenth step at a rate of 0.001.
inline constexpr real beta1 = real(0.9), beta2 = real(0.999), adam_eps = real(1e-8);
inline constexpr real adam_step = real(1.535339933e-3), adam_scale = real(10.02251315);

} // namespace bench

#define BENCH_NAME(prefix, line) prefix##line
#define BENCH_ENTRY(who, workload, line)                                                           \
    [[gnu::always_inline]] static inline void BENCH_NAME(body_, line)(const bench::job&);          \
    [[maybe_unused]] static const auto& BENCH_NAME(entry_, line) = bench::entries().emplace_back(  \
        bench::entry{who, #workload, bench::repeat<BENCH_NAME(body_, line)>});                     \
    static inline void BENCH_NAME(body_, line)([[maybe_unused]] const bench::job& j)

/// Begins a function of the job `j`, for the file's `contestant`. Of several spellings of one
/// workload, the fastest counts.
#define ENTRY(workload) BENCH_ENTRY(contestant, workload, __LINE__)
