// Plans and launches each piece of a join as an assignment of its own.
#pragma once

#include <tenfold/cuda/planner/schedule.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

inline void launch_join(const schedule& p, int id, std::byte* scratch, const void* runtime) {
    const stage& join = p.g[id];
    for_each_piece(p.g, join, [&](const stage& piece, index_t begin) {
        geometry simplest = geometry::vector;
        for (const operand& o : piece.inputs())
            if (o.from == source::stage && p.g[o.stage].reduces())
                simplest = geometry::strided; // it may vary along a line
        operand output = join.output();
        output.offset += begin * output.stride[join.joined];

        stack_arena<planning_bytes> memory;
        graph g{memory};
        isolate(g, piece, {}, piece.shape, output,
                [&](const operand& o) { return base_of(p.g, o, scratch); });
        ungroup(g, 0);
        gather_group(g, 0);
        build_nests(g);
        const schedule part{g, p.shared_limit};
        part.add_plans();
        part[0].is_along = true;
        shape_launch(part, 0, simplest);
        launcher_of(piece).launch(part, 0, nullptr, runtime);
    });
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
