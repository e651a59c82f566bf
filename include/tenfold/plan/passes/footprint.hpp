// The test for overlap, for both of the CPU's ways and for a GPU.
#pragma once

#include <tenfold/plan/byte_range.hpp>
#include <tenfold/plan/stage.hpp>

#include <algorithm>

namespace tenfold::detail::inline TENFOLD_ABI {

/// The elements in memory that a stage reads or writes through one operand.
struct footprint {
    const void* data;
    index_t size; ///< of an element
    int rank;
    const index_t *stride, *extent;
    index_t offset = 0;
    const indirection* through = nullptr;

    index_t start() const { return address_of(data) + offset * size; }

    /// The bytes that they lie in, leaving out the axes that move by a multiple of `period`.
    [[gnu::noinline]] byte_range reach(index_t period = 0) const {
        auto range = byte_range::of(data, size, offset);
        const auto extend = [&](int axes, const index_t* strides, const index_t* extents) {
            for (int k = 0; k < axes; ++k)
                if (const index_t step = strides[k] * size; period == 0 || step % period != 0)
                    (step < 0 ? range.begin : range.end) += step * (extents[k] - 1);
        };
        extend(rank, stride, extent);
        for (const indirection* d = through; d != nullptr; d = d->next) {
            if (!d->is_lookup()) range = byte_range::of(data, size, d->offset);
            extend(d->is_lookup() ? 1 : d->rank, d->stride.begin(), d->length.begin());
        }
        return range;
    }
};

inline footprint footprint_of(const stage& s, const operand& o) {
    const bool is_own = o.extents != nullptr;
    return {o.data,
            o.element->size,
            is_own ? max_rank : s.rank,
            o.stride.begin(),
            (is_own ? *o.extents : s.shape).begin(),
            o.offset,
            o.through};
}

/// Whether two footprints may have a byte in common. Two columns of one matrix do not.
[[gnu::noinline]] inline bool may_meet(const footprint& read, const footprint& written) {
    if (!written.reach().meets(read.reach())) return false;
    for (int k = 0; k < written.rank; ++k) {
        const index_t period = magnitude(written.stride[k]) * written.size;
        if (period <= written.size) continue;
        const byte_range a = written.reach(period), b = read.reach(period);
        const index_t gap = ((b.begin - a.begin) % period + period) % period;
        if (gap >= a.end - a.begin && gap + (b.end - b.begin) <= period) return false;
    }
    return true;
}

/// How what a stage reads lies to what it writes.
enum class overlap {
    apart,
    in_step,  ///< each element is read where it is then written
    ahead,    ///< a shift towards higher addresses
    behind,   ///< and towards lower ones
    repeated, ///< a small part, as in `x -= x(0)`: quicker to copy than the result (3 times)
    other,
};

/// Both are over the same axes.
inline overlap overlap_of(const footprint& read, const footprint& written) {
    constexpr index_t fewest_repeats = 8;
    if (!may_meet(read, written)) return overlap::apart;
    if (read.through != nullptr) return overlap::other;
    if (read.size == written.size &&
        std::equal(read.stride, read.stride + read.rank, written.stride))
        return read.start() == written.start()  ? overlap::in_step
               : read.start() > written.start() ? overlap::ahead
                                                : overlap::behind;
    index_t repeats = 1;
    for (int k = 0; k < read.rank; ++k) repeats *= read.stride[k] == 0 ? read.extent[k] : 1;
    return repeats >= fewest_repeats ? overlap::repeated : overlap::other;
}

} // namespace tenfold::detail::inline TENFOLD_ABI
