// Runs one stage on one tile, block by block.
#pragma once

#include <tenfold/cpu/detour.hpp>
#include <tenfold/cpu/schedule.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// What one thread works with.
struct workplace : schedule {
    std::byte* shared; ///< the scratch of the whole evaluation
    std::byte* local;  ///< the thread's own

    /// Element 0 of an operand. Only a destination is written through this, which was never const.
    std::byte* base_of(const operand& o) const {
        if (o.from != source::stage) return static_cast<std::byte*>(const_cast<void*>(o.data));
        return (g[o.stage].lives_in_tile ? local : shared) + g[o.stage].result_at[o.part];
    }
};

/// A range of one loop of a stage. That of a reduced loop leaves its states unfinished.
struct share {
    int loop = none;
    index_t begin = 0, end = 0;
};

class tile_runner {
  public:
    tile_runner(const workplace& place, int id, const index_t* tile, share range)
        : w_(place), s_(place.g[id]), b_(place.blockings[id]), ports_(place.ports_of(s_)),
          share_(range) {
        for (int k = 0; k < s_.loops; ++k) at_[k] = begin_of(k);
        for (int t = 0; t < s_.tile_loops; ++t) at_[s_.loops + t] = tile[t];
        if (s_.split_loop != none && at_[s_.split_tile_loop] == s_.extent[s_.split_tile_loop] - 1)
            short_loop_ = s_.split_loop;
    }

    void run() {
        std::byte* states = b_.states_at == none ? nullptr : w_.local + b_.states_at;
        for (;;) {
            run_block(states);
            int k = 0;
            for (; k < s_.loops; ++k) {
                const int loop = b_.visit[k];
                at_[loop] += step_of(loop);
                if (at_[loop] < end_of(loop)) break;
                at_[loop] = begin_of(loop);
            }
            if (k == s_.loops) return;
            if (!contains(s_.reduced_loops, b_.visit[k])) states += b_.states_step;
        }
    }

    /// Turns the merged states of all parts into results, by reducing nothing more.
    void finish_parts() const {
        block b{s_.code, w_.streams, b_.is_across ? 0 : b_.rows, b_.is_across ? b_.columns : 0,
                nullptr, 0};
        for (int k = 0; k < s_.input_count; ++k) w_.streams[k] = {};
        b.states = w_.shared + b_.totals_at;
        b.is_first = false;
        b.positions.count = s_.count;
        set_outputs(b);
        kernel_of_stage()(b);
        unpack_outputs(b_.rows, b_.columns);
    }

  private:
    const workplace& w_;
    const stage& s_;
    const blocking& b_;
    port* ports_;
    share share_;
    loop_dims at_;
    int short_loop_ = none;

    index_t begin_of(int loop) const { return loop == share_.loop ? share_.begin : 0; }
    index_t end_of(int loop) const {
        return loop == share_.loop   ? share_.end
               : loop == short_loop_ ? s_.last_extent
                                     : s_.extent[loop];
    }
    index_t step_of(int loop) const {
        return loop == b_.batch_loop ? s_.extent[loop] : b_.step_of(loop);
    }
    kernel kernel_of_stage() const {
        return b_.is_across ? kernels_of(s_).across : kernels_of(s_).along;
    }

    index_t position_of(const operand& o) const {
        index_t position = o.offset + at_[0] * o.stride[0] + at_[1] * o.stride[1];
        for (int k = 2; k < s_.loops + s_.tile_loops; ++k) position += at_[k] * o.stride[k];
        return position;
    }
    std::byte* address_of(const operand& o) const {
        return w_.base_of(o) + position_of(o) * o.element->size;
    }

    rectangle area_of(const operand& o, index_t rows, index_t columns) const {
        return {b_.repeats_row(o) ? 1 : rows, columns, o.stride[b_.row_loop],
                o.stride[b_.column_loop], b_.tile_pitch};
    }

    [[gnu::noinline]] stream packed_input(int input, index_t rows, index_t columns) const {
        const operand& o = s_.first[input];
        port& p = ports_[input];
        std::byte* const tile = w_.local + p.tile_at;
        const index_t position = position_of(o);
        const rectangle area = area_of(o, rows, columns);
        const bool may_change =
            o.is_looked_up() || (o.from == source::stage && w_.g[o.stage].lives_in_tile);
        if (may_change || area.rows > p.held_rows || position != p.held_position ||
            columns != p.held_columns) {
            if (o.from == source::index || o.through != nullptr)
                pack_indirect(tile, o, w_.base_of(o), position, area, w_.streams + input);
            else routines_of(o).pack(tile, address_of(o), area);
            p.held_position = position;
            p.held_rows = area.rows;
            p.held_columns = columns;
        }
        return {tile, b_.repeats_row(o) ? 0 : area.tile_pitch, 1};
    }

    void set_outputs(block& b) const {
        for (int k = s_.input_count; k < s_.port_count(); ++k) {
            const operand& o = s_.first[k];
            const bool is_packed = ports_[k].is_packed;
            (o.part == 0 ? b.output : b.indices) =
                is_packed ? w_.local + ports_[k].tile_at : address_of(o);
            (o.part == 0 ? b.output_pitch : b.indices_pitch) =
                is_packed ? b_.tile_pitch : o.stride[b_.row_loop];
        }
    }

    void unpack_outputs(index_t rows, index_t columns) const {
        for (int k = s_.input_count; k < s_.port_count(); ++k)
            if (const operand& o = s_.first[k]; ports_[k].is_packed)
                routines_of(o).unpack(address_of(o), w_.local + ports_[k].tile_at,
                                      area_of(o, rows, columns));
    }

    void advance_in_batch(block& b) const {
        const auto bytes = [&](int operand) {
            return s_.first[operand].stride[b_.batch_loop] * s_.first[operand].element->size;
        };
        for (int k = 0; k < s_.input_count; ++k)
            w_.streams[k].data = static_cast<const std::byte*>(w_.streams[k].data) + bytes(k);
        void*& output = s_.output().part == 0 ? b.output : b.indices;
        output = static_cast<std::byte*>(output) + bytes(s_.input_count);
        if (b_.prefetched != none) b.ahead.address += bytes(b_.prefetched);
    }

    void run_block(std::byte* states) const {
        const index_t rows = least(b_.rows, end_of(b_.row_loop) - at_[b_.row_loop]);
        const index_t columns = least(b_.columns, end_of(b_.column_loop) - at_[b_.column_loop]);
        for (int k = 0; k < s_.input_count; ++k) {
            const operand& o = s_.first[k];
            stream& input = w_.streams[k];
            if (ports_[k].is_packed) input = packed_input(k, rows, columns);
            else input = {address_of(o), o.stride[b_.row_loop], o.stride[b_.column_loop]};
            if (o.range != nullptr) check_indices(*o.range, input, rows, columns);
        }

        block b{s_.code, w_.streams, b_.is_flat ? 1 : rows, b_.is_flat ? rows * columns : columns,
                nullptr, 0,          b_.streams_output};
        set_outputs(b);
        if (b_.prefetched != none) {
            const operand& o = s_.first[b_.prefetched];
            b.ahead = {detail::address_of(o.data) +
                           (position_of(o) + b_.prefetch_distance) * o.element->size,
                       o.element->size};
        }
        if (s_.accumulates()) {
            b.states = states;
            b.full_columns = b_.columns;
            b.positions = {s_.count, position_of(s_.position()),
                           s_.position().stride[b_.is_across ? b_.row_loop : b_.column_loop]};
            for (axis_set rest = s_.reduced_loops; rest != 0; rest &= rest - 1) {
                const int loop = std::countr_zero(rest);
                b.is_first = b.is_first && at_[loop] == begin_of(loop);
                b.is_last =
                    b.is_last && loop != share_.loop && at_[loop] + step_of(loop) >= end_of(loop);
            }
        }
        const kernel run_kernel = kernel_of_stage();
        for (index_t left = b_.batch_loop == none ? 1 : end_of(b_.batch_loop) - at_[b_.batch_loop];;
             advance_in_batch(b)) {
            run_kernel(b);
            if (--left == 0) break;
        }
        if (b.is_last || s_.scans()) unpack_outputs(rows, columns);
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
