// Shares an elementwise block between the loop of wide steps and that of narrow ones.
#pragma once

#include <tenfold/cpu/block.hpp>
#include <tenfold/cpu/tuning.hpp>
#include <tenfold/simd/simd.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Some rows and columns of a block.
struct strip {
    index_t top, bottom, left, right;
    bool aligns = false; ///< the second step of each row starts on a cache line
};

struct map_loops {
    void (*widely)(const block&, const strip&);
    void (*narrowly)(const block&, const strip&);
    int lanes; ///< of a wide step
    int size;  ///< of a result
    bool is_slow;
};

/// Narrow steps lead up to the first cache line of a row if it `aligns`, and end it.
[[gnu::noinline]] inline void map_with_ends(const block& b, const map_loops& loops, bool aligns) {
    // Rows go together if their ends are alike, as far as those stay in cache.
    const bool are_alike = !aligns || b.output_pitch * loops.size % simd::cache_line == 0;
    const index_t band =
        are_alike && b.overlap != aliasing::shifted && b.stores == storing::plain ? short_run : 1;
    for (index_t top = 0; top < b.rows; top += band) {
        const index_t gap =
            -(address_of(b.output) + top * b.output_pitch * loops.size) & (simd::cache_line - 1);
        const index_t left = aligns
                                 ? least(gap >> std::countr_zero(static_cast<unsigned>(loops.size)),
                                         b.columns)
                                 : 0,
                      right = left + ((b.columns - left) & -loops.lanes);
        const auto run = [&](auto loop, index_t from, index_t to) {
            if (from < to) loop(b, {top, least(top + band, b.rows), from, to});
        };
        run(loops.narrowly, 0, left);
        run(loops.widely, left, right);
        run(loops.narrowly, right, b.columns);
    }
}

TENFOLD_INLINE void map_in_strips(const block& b, const map_loops& loops) {
    // Stores are fastest within a cache line, and streaming needs whole ones.
    const bool aligns =
        b.stores != storing::plain || b.columns >= aligned_columns * most(4 / loops.size, 1);
    const strip whole{0, b.rows, 0, b.columns,
                      aligns && loops.lanes * loops.size >= simd::cache_line};
    if (b.columns < loops.lanes) loops.narrowly(b, whole);
    else if (b.overlap == aliasing::none && !loops.is_slow && b.stores != storing::streamed)
        loops.widely(b, whole);
    else map_with_ends(b, loops, aligns);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
