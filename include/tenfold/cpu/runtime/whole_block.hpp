// Finds whether a stage is one block as its operands lie, so that there is nothing to plan.
#pragma once

#include <tenfold/cpu/runtime/blocking.hpp>
#include <tenfold/cpu/runtime/copy.hpp>
#include <tenfold/plan/passes/overlap.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// The two loops of a stage, with the axes whose strides they have. With no rows, there are none.
struct whole_block : kernel_choice {
    index_t rows, columns;
    int row_axis, column_axis;
    bool is_shift = false; ///< it reads its destination at another place
    bool descends = false; ///< it reads behind what it writes, so it must go from its end

    explicit operator bool() const { return rows > 0; }

    /// `data` is the operand's element 0.
    stream stream_of(const operand& o, const void* data) const {
        return {advanced(data, o.offset * o.element->size),
                row_axis == none ? 0 : o.stride[row_axis],
                column_axis == none ? 0 : o.stride[column_axis]};
    }

    /// Whether the destination can be written too late to change what its own stage reads. A shift
    /// of it only needs the right direction.
    bool choose_direction(const stage& s) {
        const auto reach_of = [&](const stream& from, const operand& o) {
            return byte_range::of(from.data, o.element->size)
                .extended(from.pitch * o.element->size, rows)
                .extended(from.step * o.element->size, columns);
        };
        if (s.reduces() && rows == 1) return true; // a single result is stored last
        const stream to = stream_of(s.output(), s.output().data);
        const byte_range written = reach_of(to, s.output());
        bool ascends = false;
        for (const operand& o : s.inputs()) {
            const stream from = stream_of(o, o.data);
            if (o.from != source::memory || !written.meets(reach_of(from, o))) continue;
            if (s.reduces() || from.pitch != to.pitch || from.step != to.step ||
                o.element->size != s.output().element->size)
                return false;
            ascends = ascends || address_of(from.data) > address_of(to.data);
            descends = descends || address_of(from.data) < address_of(to.data);
        }
        is_shift = ascends || descends;
        return !is_shift || (ascends != descends && s.is_map() && to.pitch >= 0 &&
                             routines_of(s.output()).is_raw);
    }
};

/// Merges a stage's axes into loops. They are a block if they are at most two and need no packing,
/// and if the planner would choose them too, as the bits of a reduction depend on that.
[[gnu::noinline]] inline whole_block find_whole_block(const stage& s) {
    index_t extent[]{1, 1};
    int axis[]{none, none}, loop = none;
    for (int k = 0; k < s.rank; ++k) {
        if (s.shape[k] == 1) continue;
        bool merges = loop != none && contains(s.reduced, k) == contains(s.reduced, axis[loop]);
        for (const operand* o = s.first; merges && o != &s.position(); ++o)
            merges = o->stride[k] == o->stride[axis[loop]] * extent[loop];
        if (!merges && ++loop == 2) return {};
        if (!merges) axis[loop] = k;
        extent[loop] *= s.shape[k];
    }
    whole_block b{{false, none, none}, extent[1], extent[0], axis[1], axis[0]};
    if (s.accumulates()) {
        if (s.count == 1 || s.output().part != 0) return {};
        b.is_across = !contains(s.reduced, axis[0]);
        if (s.count != extent[b.is_across ? 1 : 0]) return {};
    }
    const stage_kernels& kernels = kernels_of(s);
    if (b.is_across ? b.columns < shortest_across(kernels.lanes) || b.columns > carried_columns ||
                          kernels.across_state->construct != nullptr
                    : b.columns == 0 || (b.rows > (s.is_map() ? most_short_rows : 1) &&
                                         b.columns < short_row(kernels.lanes)))
        return {};
    if (s.is_map() && kernels.lanes > 1 && joins_freely(s, b.rows, b.columns, axis[1], axis[0]))
        return {};
    for (const operand& o : std::span(s.first, &s.position())) {
        const stream from = b.stream_of(o, nullptr);
        // The planner might put the axes of rows that overlap in another order.
        if (!o.is_affine() || o.range != nullptr ||
            (from.step != 0 &&
             (from.step != 1 || (from.pitch != 0 && magnitude(from.pitch) < b.columns))))
            return {};
    }
    return !s.is_result || s.output().data == nullptr || b.choose_direction(s) ? b : whole_block{};
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
