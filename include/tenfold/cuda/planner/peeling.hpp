// Finds the interior of a large elementwise stage with pads or rolls. Every operand is a plain
// strided one there, so it takes a fast kernel, and the slabs around it have launches of their own.
#pragma once

#include <tenfold/cuda/planner.hpp>
#include <tenfold/plan/passes/nest.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// The box around the middle of a stage that no seam crosses, if that is worth more launches.
inline std::optional<box> interior_of(arena& memory, const stage& s) {
    if (s.elements() < peeled_elements || s.output_count > 1 ||
        std::ranges::none_of(s.inputs(), &operand::through))
        return std::nullopt;
    box inner{{}, s.shape};
    for (const operand& o : s.inputs()) {
        if (o.through == nullptr) continue;
        const route way = route_finder(memory, s, o).to_pads();
        if (way.tracks.empty()) return std::nullopt;
        for (const track& t : way.tracks) {
            if (t.along == none) continue;
            index_t &begin = inner.origin[t.along], &count = inner.shape[t.along];
            const index_t middle = s.shape[t.along] / 2, end = begin + count;
            begin = middle + 1 - t.follow({middle, -1, middle + 1 - begin}).count;
            count = middle + t.follow({middle, 1, end - middle}).count - begin;
        }
    }
    if (s.result_size(inner.shape) < s.elements() / 8) return std::nullopt;
    return inner;
}

/// Takes the indirections off the operands of a stage that has an interior. They then hold only
/// there.
inline void straighten(const graph& g, const stage& s) {
    for (operand& o : s.inputs())
        if (o.through != nullptr) straighten(g, s, o, route_finder(g.memory, s, o).to_pads());
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
