// Copies the lines of a transform between where they lie and a buffer.
#pragma once

#include <tenfold/cpu/block.hpp>
#include <tenfold/cpu/stage_kernels.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Some consecutive lines.
struct line_range {
    index_t first, count;
};

/// Calls f for each group of `size` lines in a share of them all.
template <std::invocable<line_range> F>
void for_each_line_group(const line_layout& layout, index_t size, share part, F f) {
    const index_t lines = layout.lines.size, groups = divide_up(lines, size);
    for (index_t k = groups * part.begin / part.count; k < groups * part.end / part.count; ++k)
        f(line_range{k * size, least(size, lines - k * size)});
}

/// A buffer that has lines side by side, with `pitch` between their steps, or else one after the
/// other, with `pitch` between their starts.
struct line_buffer {
    void* first;
    index_t pitch;
    bool is_abreast;
};

/// Copies `length` elements of each line, from `elements` on, to the buffer, or back for the
/// output.
template <class T>
void copy_lines(const line_layout& layout, const line_layout::side& side, const T* elements,
                line_range lines, index_t length, const line_buffer& buffer) {
    const auto [extent, strides] = layout.lines.inner();
    const index_t apart = strides[side.of];
    for (index_t done = 0, count = 0; done < lines.count && length > 0; done += count) {
        const index_t line = lines.first + done;
        count = least(lines.count - done, extent - line % extent);
        const T* const memory = elements + layout.lines.offset_in(side.of, line);
        T* const tile =
            static_cast<T*>(buffer.first) + done * (buffer.is_abreast ? 1 : buffer.pitch);
        const rectangle area = buffer.is_abreast
                                   ? rectangle{length, count, side.step, apart, buffer.pitch}
                                   : rectangle{count, length, apart, side.step, buffer.pitch};
        if (side.of == product_result)
            unpack(routines<movable_t<T>>, const_cast<T*>(memory), tile, area);
        else pack(routines<movable_t<T>>, tile, memory, area);
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
