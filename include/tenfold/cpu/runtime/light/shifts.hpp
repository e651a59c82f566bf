// An elementwise stage that reads a shift of its destination needs no copy, only a direction (3
// times).
#pragma once

#include <tenfold/cpu/runtime/light/call.hpp>

#include <numeric>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// How the inputs of an elementwise stage lie that it might read too late. A `repeated` one is a
/// small part of the destination, as in `x -= x(0)`, and is quicker to copy than the result (3
/// times).
enum class hazard { none, ahead, behind, repeated, other };

/// One with the strides of the destination is a shift of it, or misses it as another column of a
/// matrix does.
inline hazard hazard_of(const light_stage& s, const light_loops& loops) {
    const light_operand& output = s.output();
    const int rank = s.info.rank;
    const index_t* const extent = loops.extent.begin();
    index_t period = 0;
    for (int k = 0; k < rank; ++k)
        period = extent[k] > 1 ? std::gcd(period, output.stride[k] * output.element->size) : period;
    hazard found = hazard::none;
    for (const light_operand* o = s.operands; o != &output; ++o) {
        if (!reads_too_late(s, loops, *o, output)) continue;
        index_t repeats = 1;
        for (int k = 0; k < rank; ++k) repeats *= o->stride[k] == 0 ? extent[k] : 1;
        if (repeats >= fewest_repeats && (found == hazard::none || found == hazard::repeated)) {
            found = hazard::repeated;
            continue;
        }
        if (o->element->size != output.element->size ||
            !std::equal(&o->stride[0], &o->stride[rank], output.stride.begin()))
            return hazard::other;
        const auto read = byte_range::of(o->data, o->element->size),
                   written = byte_range::of(output.data, o->element->size);
        if (period != 0 && !written.meets(read, period)) continue;
        const hazard own = read.begin > written.begin ? hazard::ahead : hazard::behind;
        if (found != hazard::none && found != own) return hazard::other;
        found = own;
    }
    const bool ascends = loops.way == direction::along && loops.outer == 0 &&
                         (loops.count[1] == 1 || output.stride[loops.axis[1]] >= loops.count[0]);
    return found == hazard::none || found == hazard::repeated || ascends ? found : hazard::other;
}

/// Runs an elementwise block from its end. A kernel goes forward, so it takes a piece at a time,
/// into a buffer.
inline void run_descending(const light_stage& s, const light_loops& loops, arena& memory) {
    const bool copies = s.info.kernels->copies;
    const int output = s.info.inputs;
    const index_t size = s.output().element->size,
                  most_columns = copies ? loops.count[0] : most(packed_bytes / size, 1);
    auto* const streams = memory.take<stream>(output + 1);
    std::byte* const buffer = memory.allocate(most(packed_bytes, size));
    for (index_t row = loops.count[1] - 1; row >= 0; --row) {
        for (index_t end = loops.count[0]; end > 0; end -= most_columns) {
            const index_t begin = most(end - most_columns, 0);
            for (int j = 0; j <= output; ++j) {
                const light_operand& o = s.operands[j];
                const index_t step = o.stride[loops.axis[0]];
                streams[j] = {advanced(o.data, (row * o.stride[loops.axis[1]] + begin * step) *
                                                   o.element->size),
                              0, step};
            }
            if (!copies) s.info.kernels->along(block(s.code, streams, 1, end - begin, buffer));
            std::memmove(const_cast<void*>(streams[output].data), copies ? streams->data : buffer,
                         static_cast<std::size_t>((end - begin) * size));
        }
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
