// The destinations of a joint stage: see kernels/joint.hpp.
#pragma once

#include <tenfold/cuda/planner.hpp>
#include <tenfold/plan/passes/overlap.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

inline void set_destinations(graph& g, std::span<const operand> destinations, shape_ref shape) {
    stage& s = g[g.last()];
    const operand position = s.position(), model = s.output();
    s.output_count = static_cast<int>(destinations.size());
    s.position() = position;
    for (int part = 0; const operand& destination : destinations) {
        operand& output = s.first[s.input_count + part] = model;
        output.element = destination.element;
        output.part = part++;
        write_to(s, output, destination, shape);
    }
}

inline bool overwrites_too_soon(const graph& g, int root) {
    g[root].is_late = true;
    return std::ranges::any_of(g[root].outputs(), [&](const operand& output) {
        return has_hazard(g, root, output, g.stage_count);
    });
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
