// Times two functions side by side.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>

namespace timing {

using work = std::function<void()>;

/// A number that the compiler cannot know.
inline std::int64_t hidden(std::int64_t value) {
    const volatile std::int64_t copy = value;
    return copy;
}

/// Has the compiler produce what this points to.
inline void keep(const void* result) { asm volatile("" : : "r"(result) : "memory"); }

inline double seconds_for(const work& f, int calls) {
    const auto start = std::chrono::steady_clock::now();
    for (int k = 0; k < calls; ++k) f();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

struct result {
    double nanoseconds, ratio;
};

/// The least time of `ours` over some rounds, and its ratio to that of `other`.
inline result compare(const work& ours, const work& other, int rounds) {
    int calls = 1;
    while (seconds_for(ours, calls) < 2e-4) calls *= 2;
    double best = 1e9, best_other = 1e9;
    for (int round = 0; round < rounds; ++round) {
        best = std::min(best, seconds_for(ours, calls));
        best_other = std::min(best_other, seconds_for(other, calls));
    }
    return {best / calls * 1e9, best / best_other};
}

} // namespace timing
