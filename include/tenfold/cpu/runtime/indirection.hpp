// Packs the operands whose positions are not affine: generators, and those with indirections.
#pragma once

#include <tenfold/cpu/block.hpp>
#include <tenfold/cpu/runtime/copy.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Evenly spaced positions.
struct position_run {
    index_t first, step, count;
};

/// The positions that the start of `run` unravels to, for as long as they stay evenly spaced.
inline position_run unravel_run(const indirection& d, position_run run) {
    position_run result{d.offset, 0, run.count};
    for (int k = 0; k < d.rank; ++k) {
        const index_t extent = d.shape[k], digit = run.first % extent;
        const index_t turned =
            digit + d.rotation[k] - (digit + d.rotation[k] < extent ? 0 : extent);
        result.first += turned * d.stride[k];
        run.first /= extent;
        if (run.step % extent == 0) {
            run.step /= extent;
            continue;
        }
        // This is the digit that the run moves, until it carries or wraps.
        const index_t room = run.step > 0 ? extent - 1 - most(digit, turned) : least(digit, turned);
        result.count = least(run.count, room / magnitude(run.step) + 1);
        result.step = result.count > 1 ? run.step * d.stride[k] : 0;
        run.step = 0;
    }
    return result;
}

inline const index_t* indices_at(const stream& indices, index_t row, index_t column) {
    return static_cast<const index_t*>(indices.data) + row * indices.pitch + column * indices.step;
}

inline void check_indices(const index_range& range, const stream& indices, index_t rows,
                          index_t columns) {
    for (index_t r = 0; r < (indices.pitch == 0 ? 1 : rows); ++r)
        for (index_t c = 0; c < (indices.step == 0 ? 1 : columns); ++c)
            range.checked(*indices_at(indices, r, c));
}

/// Packs a rectangle of `o` that starts at `position`. `data` is its element 0. The streams of the
/// inputs before it, which end at `own`, are ready.
inline void pack_indirect(std::byte* tile, const operand& o, const std::byte* data,
                          index_t position, const rectangle& area, const stream* own) {
    const index_t size = o.element->size;
    for (index_t r = 0; r < area.rows; ++r) {
        for (index_t c = 0; c < area.columns;) {
            void* const to = tile + (r * area.tile_pitch + c) * size;
            position_run run{position + r * area.pitch + c * area.step, area.step,
                             area.columns - c};
            const indirection* d = o.through;
            for (; d != nullptr; d = d->next) {
                if (!d->is_lookup()) {
                    run = unravel_run(*d, run);
                    continue;
                }
                const stream& indices = own[-d->indices_before];
                if (indices.step != 0 && d->next == nullptr && o.from != source::index) break;
                if (indices.step != 0) run.count = 1;
                run.first += *indices_at(indices, r, c) * d->stride[0];
            }
            if (d != nullptr) {
                const stream& indices = own[-d->indices_before];
                routines_of(o).gather(
                    to, data + run.first * size,
                    {run.count, run.step, indices_at(indices, r, c), indices.step, d->stride[0]});
            } else if (o.from == source::index) {
                for (index_t k = 0; k < run.count; ++k)
                    static_cast<index_t*>(to)[k] = run.first + k * run.step;
            } else {
                routines_of(o).pack(to, data + run.first * size,
                                    {1, run.count, 0, run.step, run.count});
            }
            c += run.count;
        }
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
