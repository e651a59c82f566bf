// Writes evenly spaced positions: the values of a generator, or the places to gather from.
#pragma once

#include <tenfold/cpu/runtime/copy_nest.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

using position_lanes = simd::widths<simd::code_over<index_t>>::narrow;

/// Writes rows that each fill a register. The last step of a row goes back to fit.
inline void write_rows(index_t* to, index_t first, copy_loop rows, copy_loop columns) {
    constexpr index_t lanes = position_lanes::lanes;
    array<index_t, lanes> ramp;
    for (int k = 0; k < lanes; ++k) ramp[k] = k * columns.from;
    auto steps = position_lanes::load(std::as_const(ramp).begin());
    for (index_t r = 0, last = columns.count - lanes; r < rows.count; ++r) {
        index_t* const row = to + r * rows.to;
        const index_t start = first + r * rows.from;
        for (index_t c = 0; c < last; c += lanes)
            position_lanes::store(row + c, steps + (start + c * columns.from));
        position_lanes::store(row + last, steps + (start + last * columns.from));
    }
}

/// Writes a rectangle of positions, which move by the `from` of each loop.
inline void write_positions(index_t* to, index_t first, copy_loop rows, copy_loop columns) {
    if (columns.to == 1 && columns.count >= position_lanes::lanes)
        return write_rows(to, first, rows, columns);
    if (columns.count < rows.count) std::swap(rows, columns);
    for (index_t r = 0; r < rows.count; ++r) {
        index_t* const row = to + r * rows.to;
        const index_t start = first + r * rows.from;
        TENFOLD_UNROLL_TWICE
        for (index_t c = 0; c < columns.count; ++c) row[c * columns.to] = start + c * columns.from;
    }
}

inline void write_positions(index_t* to, index_t first, copy_nest& nest) {
    nest.for_each_rectangle([=](index_t at, index_t offset, copy_loop rows, copy_loop columns) {
        write_positions(to + at, first + offset, rows, columns);
    });
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
