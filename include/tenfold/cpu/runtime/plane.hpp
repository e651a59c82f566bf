// Finds whether a stage is one block as its operands lie, so that there is nothing to plan.
#pragma once

#include <tenfold/cpu/kernels/frame.hpp>
#include <tenfold/cpu/runtime/blocking.hpp>
#include <tenfold/plan/overlap.hpp>

#include <optional>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Whether a destination is written too late to change what its own stage reads.
inline bool is_safe_destination(const stage& s, const block& b) {
    const auto reach = [&](int k) {
        const stream& rows = b.inputs[k];
        const index_t first = address_of(rows.data), size = s.first[k].element->size,
                      down = (b.rows - 1) * rows.pitch * size;
        return byte_range{first + least(down, 0),
                          first + most(down, 0) + ((b.columns - 1) * rows.step + 1) * size};
    };
    if (s.reduces() && b.rows == 1) return true; // a single result is stored last
    const byte_range written = reach(s.input_count);
    for (int k = 0; k < s.input_count && b.output != nullptr; ++k) {
        const byte_range read = reach(k);
        if (written.end > read.begin && read.end > written.begin &&
            (s.reduces() || b.inputs[k] != b.inputs[s.input_count] ||
             s.first[k].element->size != s.output().element->size))
            return false;
    }
    return true;
}

/// Merges the axes of a stage, whose operands have their data, into loops. They are a block if
/// they are at most two and need no packing, and a reduction has the planner's bits in them.
[[gnu::noinline]] inline std::optional<block> find_plane(const stage& s, stream* streams) {
    const std::span operands(s.first, &s.position());
    if (s.scans() || (s.reduces() && s.count == 1)) return {};
    index_t extent[]{1, 1};
    int axis[]{0, 0}, loop = none;
    for (int k = 0; k < s.rank; ++k) {
        if (s.shape[k] == 1) continue;
        const int wanted = !s.reduces() ? none : contains(s.reduced, k) ? 0 : 1;
        bool merges = loop != none && (wanted == none || wanted == loop);
        for (const operand& o : operands)
            merges = merges && o.stride[k] == o.stride[axis[loop]] * extent[loop];
        if (!merges) {
            ++loop;
            if (loop == 2 || (wanted != none && wanted != loop)) return {};
            axis[loop] = k;
        }
        extent[loop] *= s.shape[k];
    }
    const index_t rows = extent[1], columns = extent[0];
    if (columns == 0 ||
        (rows > (s.reduces() ? 1 : most_short_rows) && columns < short_row(kernels_of(s).lanes)))
        return {};
    stream* next = streams;
    for (const operand& o : operands) {
        const index_t pitch = loop == 1 ? o.stride[axis[1]] : 0,
                      step = loop == none ? 0 : o.stride[axis[0]];
        // The planner might put the axes of rows that overlap in another order.
        if (!o.is_affine() || o.range != nullptr ||
            (step != 0 && (step != 1 || (pitch != 0 && magnitude(pitch) < columns))))
            return {};
        *next++ = {advanced(o.data, o.offset * o.element->size), pitch, step};
    }
    const block b(s.code, streams, rows, columns, const_cast<void*>(next[-1].data), next[-1].pitch);
    return !s.is_result || is_safe_destination(s, b) ? std::optional(b) : std::nullopt;
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
