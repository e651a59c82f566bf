// An elementwise stage that reads a shift of its destination needs no copy, only a direction (3
// times).
#pragma once

#include <tenfold/cpu/runtime/light/call.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// How all those inputs of an elementwise stage lie that it might read too late.
inline overlap hazard_of(const light_stage& s, const light_loops& loops) {
    overlap found = overlap::apart;
    for (const light_operand& o : std::span(s.operands, &s.output())) {
        const overlap own = overlap_of(s, loops, o);
        if (own == overlap::apart || own == overlap::in_step) continue;
        if (found != overlap::apart && found != own) return overlap::other;
        found = own;
    }
    const bool ascends =
        loops.way == direction::along && loops.outer == 0 &&
        (loops.count[1] == 1 || s.output().stride[loops.axis[1]] >= loops.count[0]);
    return found == overlap::apart || found == overlap::repeated || ascends ? found
                                                                            : overlap::other;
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
