// Runs a transform on one tile.
#pragma once

#include <tenfold/cpu/runtime/products.hpp>
#include <tenfold/plan/transform.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

inline void run_transform(const workplace& w, int id, const index_t* tile, portion range) {
    const planned_stage& s = w.g[id];
    const box part = box_of_tile(s, tile);
    const auto start_of = [&](const operand& o) {
        if (w.g.lives_in_tile(o)) return index_t{0};
        return &o == s.first || &o == &s.output() ? part.start_of(o, s.rank) : o.offset;
    };
    kernels_of(s).transform(
        s.code,
        transform_call::of(
            s, part.origin, part.shape, [&](const operand& o) { return w.base_of(o); }, start_of),
        share_of(s, range));
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
