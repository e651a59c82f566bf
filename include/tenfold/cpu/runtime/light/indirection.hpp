// On the light way, an operand that strides cannot express is first copied to scratch.
#pragma once

#include <tenfold/core/reshape.hpp>
#include <tenfold/cpu/light/stage.hpp>
#include <tenfold/cpu/runtime/indirection.hpp>
#include <tenfold/plan/passes/build.hpp>

#include <numeric>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

inline axis_set moving_axes(const copy_request& of) {
    axis_set moving = 0;
    for (int k = 0; k < of.shape.rank; ++k) moving |= of.stride[k] != 0 ? axis_bit(k) : 0;
    return moving;
}

/// The two innermost strides of some elements.
inline stream stream_of(const void* data, const index_t* stride, int rank) {
    return {data, rank > 1 ? stride[1] : 0, rank > 0 ? stride[0] : 0};
}

/// A dense copy of an operand over some axes. The operand takes on its strides.
struct operand_copy {
    const copy_request& of;
    dims<max_rank> shape, source_stride;
    std::byte* first;

    operand_copy(const copy_request& request, axis_set axes, index_t spare = 0) : of(request) {
        index_t size = 1;
        for (int k = 0; k < of.shape.rank; size *= shape[k++]) {
            shape[k] = contains(axes, k) ? of.shape.extents[of.shape.rank - 1 - k] : 1;
            source_stride[k] = std::exchange(of.stride[k], shape[k] == 1 ? 0 : size);
        }
        first = of.memory.allocate((size + spare) * of.element.size);
    }

    /// Fills the axes up to `axis` from a source of some shape that has `ends`, from `start` on.
    /// Where the two innermost axes are evenly spaced there, they make a rectangle.
    void fill(std::byte* to, const void* from, int axis, shape_ref source, const index_t* start,
              boundary ends, rectangle area = {1, 0, 0, 0, 0}) const {
        const int listed = source.rank - 1 - axis;
        for (index_t at = 0; at < shape[axis];) {
            const stretch s = stretch_at(ends, at + (start != nullptr ? start[listed] : 0),
                                         source.extents[listed]);
            const index_t count = least(s.above, shape[axis] - at - 1) + 1,
                          step = s.slope * source_stride[axis], size = of.element.size;
            const void* const source_run = advanced(from, s.position * source_stride[axis] * size);
            std::byte* const run = to + at * of.stride[axis] * size;
            if (axis == 0)
                pack(of.element, run, source_run,
                     {area.rows, count, area.pitch, step, area.tile_pitch});
            else if (axis == 1)
                fill(run, source_run, 0, source, start, ends, {count, 0, step, 0, shape[0]});
            else
                for (index_t k = 0; k < count; ++k)
                    fill(run + k * of.stride[axis] * size, advanced(source_run, k * step * size),
                         axis - 1, source, start, ends);
            at += count;
        }
    }

    /// Fills so many axes from elements that each lie `scale` times an index further on.
    void gather(std::byte* to, const void* from, const index_t* indices,
                const index_t* index_stride, index_t scale, int axes) const {
        if (axes <= 2) {
            const stream source = stream_of(from, source_stride.begin(), axes);
            const index_t columns = axes > 0 ? shape[0] : 1;
            return pack_looked_up(
                of.element, to, from,
                {axes > 1 ? shape[1] : 1, columns, source.pitch, source.step, columns},
                stream_of(indices, index_stride, axes), scale);
        }
        for (index_t k = 0, axis = axes - 1; k < shape[axis]; ++k)
            gather(to + k * of.stride[axis] * of.element.size,
                   advanced(from, k * source_stride[axis] * of.element.size),
                   indices + k * index_stride[axis], index_stride, scale, axes - 1);
    }
};

inline const void* copy_positions(const copy_request& of) {
    constexpr index_t chunk = 8; // which the compiler makes one step
    const operand_copy copy(of, moving_axes(of), chunk);
    auto* const values = reinterpret_cast<index_t*>(copy.first);
    const index_t first = *values = address_of(of.data) / index_t{sizeof(index_t)};
    for (index_t k = 0, done = 1; k < of.shape.rank; done *= copy.shape[k++]) {
        const index_t stride = copy.source_stride[k];
        for (index_t j = 0; done == 1 && j < copy.shape[k]; j += chunk)
            for (index_t i = 0; i < chunk; ++i) values[j + i] = first + (j + i) * stride;
        for (index_t j = 1; done > 1 && j < copy.shape[k]; ++j)
            for (index_t i = 0; i < done; ++i) values[j * done + i] = values[i] + j * stride;
    }
    return values;
}

inline const void* copy_padded(const copy_request& of, shape_ref from, shape_ref start,
                               boundary ends) {
    // See `boundary::outside`.
    static constexpr auto counts = [] {
        dims<max_rank + 1> list{};
        std::iota(list.begin(), list.end(), 0);
        return list;
    }();
    axis_set padded = 0;
    for (int k = 0, listed = from.rank - 1; k < from.rank; ++k, --listed) {
        if (start.extents[listed] != 0 || of.shape.extents[listed] != from.extents[listed])
            padded |= axis_bit(k);
        if (ends == boundary::outside) of.stride[k] = contains(padded, k) ? 1 : 0;
    }
    const void* const data = ends == boundary::outside ? counts.begin() : of.data;
    if ((moving_axes(of) & padded) == 0) return data;
    const operand_copy copy(of, moving_axes(of));
    if (of.reads) copy.fill(copy.first, data, from.rank - 1, from, start.extents, ends);
    return copy.first;
}

inline void check_indices(const index_range& range, const light_operand& indices, shape_ref shape) {
    const auto& [extents, rank] = shape;
    if (rank <= 2)
        return check_indices(range, stream_of(indices.data, indices.stride.begin(), rank),
                             rank > 1 ? extents[0] : 1, rank > 0 ? extents[rank - 1] : 1);
    light_operand part = indices;
    for (index_t k = 0, step = indices.stride[rank - 1]; k < (step != 0 ? extents[0] : 1); ++k) {
        part.data = static_cast<const index_t*>(indices.data) + k * step;
        check_indices(range, part, {extents + 1, rank - 1});
    }
}

inline const void* copy_gathered(const copy_request& of, const light_operand& indices,
                                 index_t scale) {
    const operand_copy copy(of, ~axis_set{0});
    if (of.reads)
        copy.gather(copy.first, of.data, static_cast<const index_t*>(indices.data),
                    indices.stride.begin(), scale, of.shape.rank);
    return copy.first;
}

inline const void* copy_reshaped(const copy_request& of, shape_ref from) {
    const loop_dims old_shape = from.from_last(), new_shape = of.shape.from_last();
    loop_dims stride{};
    const void* data = of.data;
    if (!restride(from.rank, old_shape.begin(), of.stride, of.shape.rank, new_shape.begin(),
                  stride.begin(), 1)) {
        const copy_request whole{of.memory, of.element, of.data, of.stride, from, of.reads};
        const operand_copy copy(whole, ~axis_set{0});
        if (of.reads) copy.fill(copy.first, data, from.rank - 1, from, nullptr, boundary::edge);
        data = copy.first;
        set_dense_strides(stride, new_shape, of.shape.rank);
    }
    std::copy_n(stride.begin(), most(from.rank, of.shape.rank), of.stride);
    return data;
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
