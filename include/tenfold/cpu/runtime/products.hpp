// Runs a stage that a library multiplies, on one tile.
#pragma once

#include <tenfold/cpu/runtime/tile_runner.hpp>
#include <tenfold/plan/product.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// The portions of a product's panels are counted in so many shares.
inline constexpr index_t product_shares = 1 << 12;

/// Without tiles, a portion is of those.
inline void run_products(const workplace& w, int id, const index_t* tile, portion range) {
    const planned_stage& s = w.g[id];
    const box part = box_of_tile(s, tile);
    const auto first = [&](role of) {
        const operand& o = s.first[of];
        return w.base_of(o) +
               (w.g.lives_in_tile(o) ? 0 : part.start_of(o, s.rank)) * o.element->size;
    };
    if (range.loop == none || s.tile_loops > 0) range = {0, 0, product_shares};
    kernels_of(s).multiply({s,
                            part.shape,
                            first(left_factor),
                            first(right_factor),
                            first(product_result),
                            {range.begin, range.end, product_shares}});
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
