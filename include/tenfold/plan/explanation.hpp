// What `explain` returns.
#pragma once

#include <tenfold/core/config.hpp>

#include <iosfwd>
#include <string>

namespace tenfold {

/// What `explain` gives. The text is for people, and its wording may change.
struct explanation {
    int stages = 0;                  ///< the kernels that run
    int fused_stages = 0;            ///< those of them that run inside the tiles of another
    int launches = 0;                ///< on a GPU
    index_t scratch_bytes = 0;       ///< all memory used beside the operands and the destination
    bool vectorized = false;         ///< whether every stage runs on SIMD lanes
    bool copies_for_overlap = false; ///< whether aliasing forces a copy
    std::string text;
    int threads = 1; ///< on the CPU

    template <class Traits>
    friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                                        const explanation& plan) {
        return out << plan.text;
    }
};

} // namespace tenfold
