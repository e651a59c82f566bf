// The block that a stage is at. Aiming at one takes its whole position; advancing to the next along
// a loop only moves pointers.
#pragma once

#include <tenfold/cpu/runtime/scratch.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

class cursor {
  public:
    cursor(const workplace& place, int id)
        : w_(place), s_(place.g[id]), b_(place.blockings[id]), bindings_(place.bindings_of(s_)),
          streams_(place.streams + s_.first_number), now_(place.blocks[id]) {}

    /// Goes to the block that starts at a point of the loops, and packs its inputs. The caller sets
    /// what concerns states.
    [[gnu::noinline]] block& aim(const loop_dims& at, index_t rows, index_t columns, index_t planes,
                                 index_t blocks) const {
        now_.rows = rows;
        now_.columns = columns;
        block& b = *new (&now_.given) block{s_.code, streams_, b_.merges_rows ? 1 : rows,
                                            b_.merges_rows ? rows * columns : columns};
        b.planes = planes;
        b.more_blocks = blocks - 1;
        if (blocks > 1) b.batch_strides = b_.batch_strides;
        b.stores = b_.stores;
        b.may_repeat = !s_.reads_output;
        for (int k = 0; k < s_.inputs_and_outputs(); ++k) {
            const operand& o = s_.first[k];
            binding& p = bindings_[k];
            p.position = position_of(o, p, at);
            p.address = o.is_affine() ? w_.base_of(o) + p.position * o.element->size : nullptr;
            if (k >= s_.input_count) {
                (o.part == 0 ? b.output : b.indices) = p.is_packed ? tile_of(k) : p.address;
                (o.part == 0 ? b.output_pitch : b.indices_pitch) =
                    p.is_packed ? b_.tile_pitch : o.stride[b_.row_loop];
            } else if (p.is_packed) {
                if (!b_.is_packing_only) pack_input(k);
            } else {
                streams_[k] = {p.address, o.stride[b_.row_loop], o.stride[b_.column_loop],
                               b_.plane_loop == none ? 0 : o.stride[b_.plane_loop]};
            }
            if (o.range != nullptr)
                kernels_of(s_).check_indices(*o.range, streams_[k], rows, columns);
        }
        if (const prefetching& p = b_.prefetch; p.of != nullptr) {
            const index_t size = p.of->element->size;
            b.ahead = {address_of(p.of->data) +
                           position_of(*p.of, w_.bindings[p.binding], at) * size + p.distance,
                       p.step, p.pitch != 0 ? p.pitch - b.columns * p.step : 0};
        }
        if (s_.accumulates()) {
            b.full_columns = b_.columns;
            b.band = b_.band;
            b.positions = {s_.count,
                           position_of(s_.position(), bindings_[s_.inputs_and_outputs()], at),
                           s_.position().stride[b_.is_across ? b_.row_loop : b_.column_loop]};
        }
        return b;
    }

    /// Goes to the next block along the advanced loop, which must have the same size.
    void advance() const {
        const int inputs = s_.input_count, count = s_.inputs_and_outputs();
        for (int k = 0; k < count; ++k) {
            binding& p = bindings_[k];
            std::byte* const address = p.address += p.advance_bytes;
            if (p.is_packed) {
                if (p.repacks) pack_input(k);
            } else if (k < inputs) {
                streams_[k].data = address;
            } else {
                (s_.first[k].part == 0 ? now_.given.output : now_.given.indices) = address;
            }
        }
        if (const operand* const o = b_.prefetch.of)
            now_.given.ahead.address +=
                o->stride[b_.advanced_loop] * b_.span_of(b_.advanced_loop) * o->element->size;
    }

    /// Runs the kernel, and puts packed results in their places.
    void launch() const {
        if (b_.is_packing_only) return pack_into_output();
        if (b_.part_loop != none && s_.scans()) return launch_in_part();
        b_.run(now_.given);
        if (b_.has_packed_output && (now_.given.is_last || s_.scans())) unpack_outputs();
    }

    /// Whether the blocks so far decide the result, which is then still to be finished.
    bool may_stop() const {
        return b_.may_stop && !now_.given.is_last &&
               kernels_of(s_).is_decided(s_.code, now_.given.states);
    }

    /// Turns the merged states of all parts of a reduction into results, by reducing nothing more.
    void finish(std::byte* totals) const {
        block& b = now_.given; // that of the last part, which has all the results
        (b_.is_across ? b.rows : b.columns) = 0;
        b.states = totals;
        b.is_first = false;
        b.is_last = true;
        launch();
    }

  private:
    const workplace& w_;
    const planned_stage& s_;
    const blocking& b_;
    binding* bindings_;
    stream* streams_;
    cursor_state& now_;

    std::byte* tile_of(int k) const { return w_.local + bindings_[k].tile_at; }

    index_t position_of(const operand& o, const binding& bound, const loop_dims& at) const {
        index_t position = bound.start + at[0] * o.stride[0] + at[1] * o.stride[1];
        for (int k = 2; k < s_.loops; ++k) position += at[k] * o.stride[k];
        return position;
    }

    rectangle area_of(const operand& o) const {
        if (b_.repeats_column(o)) return {1, now_.rows, 0, o.stride[b_.row_loop], 0};
        return {b_.repeats_row(o) ? 1 : now_.rows, now_.columns, o.stride[b_.row_loop],
                o.stride[b_.column_loop], b_.merges_rows ? now_.columns : b_.tile_pitch};
    }

    void pack_operand(int k, const rectangle& area, void* to) const {
        const operand& o = s_.first[k];
        if (o.is_affine()) pack(routines_of(o), to, bindings_[k].address, area);
        else
            kernels_of(s_).pack_indirect(static_cast<std::byte*>(to), o, w_.base_of(o),
                                         bindings_[k].position, area, streams_ + k);
    }

    [[gnu::noinline]] void launch_in_part() const {
        auto& [before, unfinished, finishes] = now_.part;
        now_.given.before = before;
        now_.given.unfinished = unfinished;
        (finishes ? kernels_of(s_).finish_scan : kernels_of(s_).along)(now_.given);
        if (b_.has_packed_output && (finishes || unfinished == nullptr)) unpack_outputs();
        if (unfinished != nullptr) unfinished += now_.columns * kernels_of(s_).along_state->size;
    }

    [[gnu::noinline]] void pack_into_output() const {
        const int k = s_.input_count - 1;
        rectangle area = area_of(s_.first[k]);
        area.tile_pitch = now_.given.output_pitch;
        pack_operand(k, area, now_.given.output);
    }

    [[gnu::noinline]] void pack_input(int k) const {
        const operand& o = s_.first[k];
        const rectangle area = area_of(o);
        streams_[k] = b_.repeats_column(o)
                          ? stream{tile_of(k), 1, 0}
                          : stream{tile_of(k), b_.repeats_row(o) ? 0 : area.tile_pitch, 1};
        if (blocking::moves(o, b_.plane_loop)) streams_[k].plane_pitch = b_.plane_pitch(o);
        if (bindings_[k].first_alike != k) return;
        if (b_.plane_loop == none && b_.batch_loop == none) pack_operand(k, area, tile_of(k));
        else pack_rectangles(k, area);
    }

    /// For planes or a batch. A long batch gives the rows of the rectangles, so that they are few.
    void pack_rectangles(int k, const rectangle& area) const {
        const operand& o = s_.first[k];
        const auto along = [&](int loop, index_t count, index_t tile_pitch) {
            return blocking::moves(o, loop) ? copy_loop{count, tile_pitch, o.stride[loop]}
                                            : copy_loop{1, 0, 0};
        };
        copy_loop rows{area.rows, area.tile_pitch, area.pitch},
            planes = along(b_.plane_loop, now_.given.planes, b_.plane_pitch(o)),
            blocks = along(b_.batch_loop, now_.given.more_blocks + 1, b_.block_pitch(o));
        if (blocks.count > rows.count) std::swap(rows, blocks);
        for (index_t i = 0, size = o.element->size; i < blocks.count; ++i)
            for (index_t j = 0; j < planes.count; ++j)
                pack(routines_of(o), tile_of(k) + (i * blocks.to + j * planes.to) * size,
                     advanced(bindings_[k].address, (i * blocks.from + j * planes.from) * size),
                     {rows.count, area.columns, rows.from, area.step, rows.to});
    }

    [[gnu::noinline]] void unpack_outputs() const {
        for (int k = s_.input_count; k < s_.inputs_and_outputs(); ++k) {
            const operand& o = s_.first[k];
            if (bindings_[k].is_packed)
                unpack(routines_of(o), bindings_[k].address, tile_of(k), area_of(o));
        }
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
