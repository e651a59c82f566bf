// Turns a scheduled stage into a kernel's arguments, and launches it.
#pragma once

#include <tenfold/cuda/kernels.hpp>
#include <tenfold/cuda/runtime.hpp>
#include <tenfold/cuda/schedule.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

inline access access_for(const stage& s, const operand& o, const void* data, int run) {
    if (o.from == source::index) return access::index;
    if (o.through != nullptr) return access::strided;
    bool moves = false;
    bool aligned =
        o.stride[0] == 1 &&
        (address_of(data) + o.offset * o.element->size) % least(run * o.element->size, 16) == 0;
    for (int k = 0; k < s.loops + s.tile_loops; ++k) {
        moves = moves || (k < s.loops && o.stride[k] != 0);
        aligned = aligned && (k == 0 || o.stride[k] % run == 0);
    }
    return !moves ? access::constant : aligned ? access::vector : access::strided;
}

/// Fills in the stages from `first` to `root`, their operands, and the graph's unravels.
inline void translate(const schedule& p, int first, int root, std::byte* scratch,
                      device_stage* stages, device_operand* operands,
                      std::span<device_unravel> unravels) {
    const graph& g = p.g;
    const int run = run_of(p.launches[root].shape.stepping);
    const auto number_of = [&](const detour* u) {
        return u == nullptr ? none : static_cast<int>(u - g.detours);
    };
    for (int k = 0; k < least(g.detour_count, static_cast<int>(unravels.size())); ++k) {
        const detour& u = g.detours[k];
        unravels[static_cast<std::size_t>(k)] = {u.rank, number_of(u.next), u.offset, u.shape,
                                                 u.stride};
    }
    for (int id = first; id <= root; ++id) {
        const stage& s = g[id];
        if (s.group != root) continue;
        stages[id - first] = {true, real_loops(s), s.loops, nest_length(s), s.count, s.extent};
        for (const operand& o : s.operands()) {
            device_operand& to = operands[&o - g[root].first];
            if (o.from == source::stage && g[o.stage].group != o.stage) {
                to = {access::fused, none, nullptr, g[o.stage].result_at[0], {}};
            } else {
                void* const data = o.from == source::stage ? scratch + g[o.stage].result_at[0]
                                                           : const_cast<void*>(o.data);
                to = {access_for(s, o, data, run), number_of(o.through), data, o.offset, o.stride};
            }
        }
    }
}

struct grid {
    unsigned blocks, threads;

    grid(index_t units, int team)
        : threads(static_cast<unsigned>(team > warp_size ? team : block_threads)) {
        blocks = static_cast<unsigned>(least(divide_up(units, teams_per_block(team)), INT32_MAX));
    }
    int teams_per_block(int team) const { return static_cast<int>(threads) / team; }
};

/// The threads that join the parts of one row.
inline int join_team(const launch_shape& shape) {
    return power_of_two_for(shape.parts / 4, largest_team);
}

template <class Stage, int Unravels>
void launch(const schedule& p, int root, std::byte* scratch, cudaStream_t stream) {
    static_assert(
        std::is_trivially_copyable_v<Stage>,
        "tenfold: functions and scalars in a device expression must be trivially copyable");
    using arguments_type = arguments_for<Stage, Unravels>;
    const Stage& code = *static_cast<const Stage*>(p.g[root].code);
    arguments_type args{p.launches[root].shape, {}, {}, {}};
    launch_shape& shape = args.shape;
    const bool joins = Stage::reduces && shape.parts > 1;
    if (joins) shape.states = scratch + p.launches[root].states_at;
    shape.fault = fault_word_for_kernels();
    translate(p, root + 1 - Stage::total.stages, root, scratch, args.stages.begin(),
              args.operands.begin(), {args.unravels.begin(), args.unravels.end()});

    const grid size(shape.rows * shape.parts, shape.team);
    const auto kernel = shape.stepping == geometry::vector
                            ? rows_kernel<geometry::vector, Stage, arguments_type>
                        : shape.stepping == geometry::strided
                            ? rows_kernel<geometry::strided, Stage, arguments_type>
                            : rows_kernel<geometry::general, Stage, arguments_type>;
    kernel<<<size.blocks, size.threads, size.teams_per_block(shape.team) * shape.slot_bytes,
             stream>>>(code, args);
    check_cuda(cudaGetLastError(), "launching a kernel");
    if constexpr (Stage::reduces) {
        if (!joins) return;
        const grid joining(shape.rows, join_team(shape));
        join_kernel<<<joining.blocks, joining.threads, 0, stream>>>(code, args,
                                                                    team{join_team(shape)});
        check_cuda(cudaGetLastError(), "launching a kernel");
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
