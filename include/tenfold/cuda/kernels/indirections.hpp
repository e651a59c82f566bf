// How a kernel finds elements through pads, reshapes and gathers.
#pragma once

#include <tenfold/cuda/arguments.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

template <int Loops>
TENFOLD_DEVICE index_t unravelled(const device_indirection<Loops>& d, index_t number) {
    index_t position = d.offset;
    TENFOLD_ROLLED
    for (int k = 0; k < d.rank; ++k) {
        const index_t digit = k + 1 < d.rank ? d.shape[k].take_digit(number) : number;
        position += stretch_at(d.ends, digit + d.start[k], d.length[k]).position * d.stride[k];
    }
    return position;
}

/// Follows an operand's indirections from a position. `index_from(k)` is the value of operand k,
/// which holds the indices of a gather. Only the general geometry has any but lookups.
template <int Operand, bool Unravels, class Line, class IndexFrom>
TENFOLD_DEVICE index_t followed(const Line& line, index_t position, IndexFrom index_from) {
    if constexpr (Line::has_indirections) {
        TENFOLD_ROLLED
        for (int k = line.operands[Operand].through; k != none; k = line.indirections[k].next) {
            const auto& d = line.indirections[k];
            if (Unravels && d.indices_before == 0) position = unravelled(d, position);
            else position += d.stride[0] * index_from(Operand - d.indices_before);
        }
    }
    return position;
}

/// The indices of the gathers around a formula, which are the operands Lookups.
template <int Lanes, int... Lookups> struct lookups {
    array<array<index_t, Lanes>, sizeof...(Lookups)> indices;

    /// A chain of selections, as a variable subscript would move the indices out of registers.
    TENFOLD_DEVICE index_t from([[maybe_unused]] int operand, [[maybe_unused]] int lane) const {
        index_t found = 0;
        [[maybe_unused]] int k = 0;
        ((found = Lookups == operand ? indices[k][lane] : found, ++k), ...);
        return found;
    }

    /// Those under one more gather. A bad index is noted, and then reads element 0.
    template <int Operand, class Line>
    TENFOLD_DEVICE auto with(const Line& line, array<index_t, Lanes> more) const {
        constexpr int known = sizeof...(Lookups);
        const index_range& range = line.operands[Operand].range;
        TENFOLD_UNROLL
        for (int lane = 0; lane < Lanes; ++lane) {
            if (range.holds(more[lane])) continue;
            note_bad_index(*line.faults, range, more[lane]);
            more[lane] = 0;
        }
        lookups<Lanes, Lookups..., Operand> all;
        TENFOLD_UNROLL
        for (int k = 0; k < known; ++k) all.indices[k] = indices[k];
        all.indices[known] = more;
        return all;
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
