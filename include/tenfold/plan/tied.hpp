// What a graph with several destinations needs before it is fused.
#pragma once

#include <tenfold/plan/overlap.hpp>
#include <tenfold/plan/share.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// Has a reduction or a scan that is a result, and also occurs elsewhere, run once.
inline void share_results(graph& g) {
    const int count = g.stage_count;
    for (int s = 1; s < count; ++s) {
        if (!g[s].is_result || !g[s].accumulates() || g[s].twin == s) continue;
        stage& first = g[g[s].twin];
        const operand& destination = g[s].output();
        if (first.is_result && first.output_count == 1 && first.output().part != destination.part) {
            require_part(first, destination);
            first.outputs()[1] = destination;
            first.copiers[destination.part] = g[s].copiers[destination.part];
        } else {
            require_part(first, destination);
            add_copy(g, g[s].twin, g[s], destination);
        }
        g[s].is_result = false;
    }
    count_readers(g);
    for (int s = 0; s < count; ++s)
        if (g[s].is_result && g[s].readers > 1) divert(g, s);
}

/// Holds back a destination that a later stage reads. The copy comes last, and where it shares
/// that stage's tiles only a tile is held.
inline void defer_results(graph& g) {
    const int count = g.stage_count;
    for (int s = 0; s < count; ++s) {
        bool is_read_later = false;
        for (int later = s + 1; later < count && g[s].is_result && g[s].is_map(); ++later)
            is_read_later = is_read_later || (g[later].readers > 0 && !g[later].is_piece &&
                                              reads_from(g, g[later], g[s], g[s].output()));
        if (is_read_later) divert(g, s);
    }
}

[[gnu::noinline]] inline void separate_results(graph& g) {
    share_reductions(g);
    share_results(g);
    defer_results(g);
    count_readers(g);
}

} // namespace tenfold::detail::inline TENFOLD_ABI
