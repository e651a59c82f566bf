// Runs a stage that a library multiplies, on one tile.
#pragma once

#include <tenfold/cpu/runtime/tile_runner.hpp>
#include <tenfold/plan/product.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// The work of a stage that a library runs is counted in so many shares.
inline constexpr index_t external_shares = 1 << 12;

/// Without tiles, a portion is of those.
inline share share_of(const planned_stage& s, portion range) {
    if (range.loop == none || s.tile_loops > 0) return {0, 1, 1};
    return {range.begin, range.end, external_shares};
}

inline void run_products(const workplace& w, int id, const index_t* tile, portion range) {
    const planned_stage& s = w.g[id];
    const box part = box_of_tile(s, tile);
    const auto first = [&](role of) {
        const operand& o = s.first[of];
        return w.base_of(o) +
               (w.g.lives_in_tile(o) ? 0 : part.start_of(o, s.rank)) * o.element->size;
    };
    kernels_of(s).multiply({s, part.shape, first(left_factor), first(right_factor),
                            first(product_result), share_of(s, range)});
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
