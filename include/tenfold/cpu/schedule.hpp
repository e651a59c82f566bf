// Plans a graph for the CPU, and walks its tiles and blocks.
#pragma once

#include <tenfold/cpu/blocker.hpp>
#include <tenfold/cpu/detour.hpp>
#include <tenfold/cpu/scratch.hpp>
#include <tenfold/plan/nest.hpp>
#include <tenfold/plan/overlap.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// A graph, with room for what the CPU adds to each stage and each operand.
struct schedule {
    graph& g;
    blocking* blockings;
    port* ports;
    stream* streams;

    port* ports_of(const stage& s) const { return ports + (s.first - g.operands); }
};

template <int Stages, int Operands> struct schedule_storage {
    array<blocking, Stages> blockings;
    array<port, Operands> ports;
    array<stream, Operands> streams;

    schedule schedule_of(graph& g) {
        return {g, blockings.begin(), ports.begin(), streams.begin()};
    }
};

[[gnu::noinline]] inline void plan_loops(const schedule& p) {
    build_nests(p.g);
    for (int s = 0; s < p.g.stage_count; ++s)
        if (p.g[s].group != none && !p.g[s].joins())
            blocker(p.g, p.g[s], p.blockings[s], p.ports_of(p.g[s])).run();
}

[[gnu::noinline]] inline void plan(const schedule& p, copy_stage copy) {
    fuse(p.g, budget);
    avoid_overlap(p.g, copy);
    plan_loops(p);
}

/// Runs one stage on one tile.
class tile_runner {
  public:
    tile_runner(const schedule& p, int id, std::byte* memory, const index_t* tile)
        : g_(p.g), s_(p.g[id]), b_(p.blockings[id]), ports_(p.ports_of(s_)), streams_(p.streams),
          scratch_(memory) {
        for (int k = 0; k < s_.loops; ++k) at_[k] = 0;
        for (int t = 0; t < s_.tile_loops; ++t) at_[s_.loops + t] = tile[t];
        if (s_.split_loop != none && at_[s_.split_tile_loop] == s_.extent[s_.split_tile_loop] - 1)
            short_loop_ = s_.split_loop;
    }

    void run() {
        std::byte* states = b_.states_at == none ? nullptr : scratch_ + b_.states_at;
        for (;;) {
            run_block(states);
            int k = 0;
            for (; k < s_.loops; ++k) {
                const int loop = b_.visit[k];
                at_[loop] += step_of(loop);
                if (at_[loop] < extent_of(loop)) break;
                at_[loop] = 0;
            }
            if (k == s_.loops) return;
            if (!contains(s_.reduced_loops, b_.visit[k])) states += b_.states_step;
        }
    }

  private:
    const graph& g_;
    const stage& s_;
    const blocking& b_;
    port* ports_;
    stream* streams_;
    std::byte* scratch_;
    loop_dims at_;
    int short_loop_ = none;

    index_t extent_of(int loop) const {
        return loop == short_loop_ ? s_.last_extent : s_.extent[loop];
    }
    index_t step_of(int loop) const {
        return loop == b_.batch_loop ? s_.extent[loop] : b_.step_of(loop);
    }

    index_t position_of(const operand& o) const {
        index_t position = o.offset + at_[0] * o.stride[0] + at_[1] * o.stride[1];
        for (int k = 2; k < s_.loops + s_.tile_loops; ++k) position += at_[k] * o.stride[k];
        return position;
    }

    rectangle area_of(const operand& o, index_t rows, index_t columns) const {
        return {b_.repeats_row(o) ? 1 : rows, columns, o.stride[b_.row_loop],
                o.stride[b_.column_loop], b_.tile_pitch};
    }

    stream packed_input(int input, index_t rows, index_t columns) const {
        const operand& o = s_.first[input];
        port& p = ports_[input];
        const index_t position = position_of(o);
        const rectangle area = area_of(o, rows, columns);
        const bool may_change =
            o.is_looked_up() || (o.from == source::stage && g_[o.stage].group != o.stage);
        if (may_change || area.rows > p.held_rows || position != p.held_position ||
            columns != p.held_columns) {
            if (o.from == source::index || o.through != nullptr)
                pack_indirect(scratch_ + p.tile_at, o, p.data, position, area, streams_ + input);
            else
                routines_of(o).pack(scratch_ + p.tile_at, p.data + position * o.element->size,
                                    area);
            p.held_position = position;
            p.held_rows = area.rows;
            p.held_columns = columns;
        }
        return {scratch_ + p.tile_at, b_.repeats_row(o) ? 0 : area.tile_pitch, 1};
    }

    std::byte* address_in(int port) const {
        return ports_[port].data + position_of(s_.first[port]) * s_.first[port].element->size;
    }

    void advance_in_batch(block& b) const {
        const auto bytes = [&](int operand) {
            return s_.first[operand].stride[b_.batch_loop] * s_.first[operand].element->size;
        };
        for (int k = 0; k < s_.input_count; ++k)
            streams_[k].data = static_cast<const std::byte*>(streams_[k].data) + bytes(k);
        void*& output = s_.output().part == 0 ? b.output : b.indices;
        output = static_cast<std::byte*>(output) + bytes(s_.input_count);
        if (b_.prefetched != none) b.ahead.address += bytes(b_.prefetched);
    }

    void run_block(std::byte* states) const {
        const index_t rows = least(b_.rows, extent_of(b_.row_loop) - at_[b_.row_loop]);
        const index_t columns = least(b_.columns, extent_of(b_.column_loop) - at_[b_.column_loop]);
        for (int k = 0; k < s_.input_count; ++k) {
            const operand& o = s_.first[k];
            if (ports_[k].is_packed) streams_[k] = packed_input(k, rows, columns);
            else streams_[k] = {address_in(k), o.stride[b_.row_loop], o.stride[b_.column_loop]};
            if (o.range != nullptr) check_indices(*o.range, streams_[k], rows, columns);
        }

        block b{s_.code, streams_, b_.is_flat ? 1 : rows, b_.is_flat ? rows * columns : columns,
                nullptr, 0,        b_.streams_output};
        for (int k = s_.input_count; k < s_.port_count(); ++k) {
            const bool is_packed = ports_[k].is_packed, is_values = s_.first[k].part == 0;
            (is_values ? b.output : b.indices) =
                is_packed ? scratch_ + ports_[k].tile_at : address_in(k);
            (is_values ? b.output_pitch : b.indices_pitch) =
                is_packed ? b_.tile_pitch : s_.first[k].stride[b_.row_loop];
        }
        if (b_.prefetched != none) {
            const operand& o = s_.first[b_.prefetched];
            b.ahead = {address_of(o.data) +
                           (position_of(o) + b_.prefetch_distance) * o.element->size,
                       o.element->size};
        }
        if (s_.accumulates()) {
            b.states = states;
            b.positions = {s_.count, position_of(s_.position()),
                           s_.position().stride[b_.is_across ? b_.row_loop : b_.column_loop]};
            for (axis_set rest = s_.reduced_loops; rest != 0; rest &= rest - 1) {
                const int loop = std::countr_zero(rest);
                b.is_first = b.is_first && at_[loop] == 0;
                b.is_last = b.is_last && at_[loop] + step_of(loop) >= extent_of(loop);
            }
        }
        const kernel run_kernel = b_.is_across ? kernels_of(s_).across : kernels_of(s_).along;
        run_kernel(b);
        for (index_t left = b_.batch_loop == none ? 0 : extent_of(b_.batch_loop) - 1; left > 0;
             --left) {
            advance_in_batch(b);
            run_kernel(b);
        }
        for (int k = s_.input_count; k < s_.port_count(); ++k)
            if (ports_[k].is_packed && (b.is_last || s_.scans()))
                routines_of(s_.first[k])
                    .unpack(address_in(k), scratch_ + ports_[k].tile_at,
                            area_of(s_.first[k], rows, columns));
    }
};

/// Runs a stage and its members, tile by tile.
inline void run_group(const schedule& p, int root, std::byte* memory) {
    const stage& s = p.g[root];
    dims<max_rank> tile;
    for (int t = 0; t < s.tile_loops; ++t) tile[t] = 0;
    for (;;) {
        for (int member = 0; member <= root; ++member) {
            if (p.g[member].group != root) continue;
            if (p.g[member].joins()) kernels_of(p.g[member]).join(p, member, memory, tile.begin());
            else tile_runner(p, member, memory, tile.begin()).run();
        }
        int t = 0;
        for (; t < s.tile_loops && ++tile[t] == s.extent[s.loops + t]; ++t) tile[t] = 0;
        if (t == s.tile_loops) return;
    }
}

[[gnu::noinline]] inline void run(const schedule& p) {
    const graph& g = p.g;
    scratch memory(g);
    for (int s = 0; s < g.stage_count; ++s) {
        for (int k = 0; g[s].group != none && k < g[s].port_count(); ++k) {
            const operand& o = g[s].first[k];
            // Only the destination's memory is written through this, and that was never const.
            p.ports_of(g[s])[k].data = o.from == source::stage
                                           ? memory.data() + g[o.stage].result_at[o.part]
                                           : static_cast<std::byte*>(const_cast<void*>(o.data));
        }
        if (g[s].group == s) run_group(p, s, memory.data());
    }
    if (g[g.last()].is_map() && p.blockings[g.last()].streams_output) simd::finish_streaming();
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
