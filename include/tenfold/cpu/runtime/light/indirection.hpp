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

/// Some elements, with rows along an axis and columns along the last.
inline stream stream_of(const void* data, const index_t* stride, int rank, int rows = 1) {
    return {data, rank > 1 ? stride[rows] : 0, rank > 0 ? stride[0] : 0};
}

/// A source of some shape that has `ends`, read from `start` on.
struct continued_source {
    shape_ref shape, start;
    boundary ends;

    /// The axis is counted from the last.
    stretch around(int axis, index_t at) const {
        const int listed = shape.rank - 1 - axis;
        return stretch_at(ends, at + start.extents[listed], shape.extents[listed]);
    }
};

/// A dense copy of an operand over some axes. The operand takes on its strides.
struct operand_copy {
    static constexpr index_t most_listed = 2 * few_elements;

    const copy_request& of;
    dims<max_rank> shape, source_stride;
    index_t size = 1;
    std::byte* first;

    operand_copy(const copy_request& request, axis_set axes, index_t spare = 0) : of(request) {
        for (int k = 0; k < of.shape.rank; size *= shape[k++]) {
            shape[k] = contains(axes, k) ? of.shape.extents[of.shape.rank - 1 - k] : 1;
            source_stride[k] = std::exchange(of.stride[k], shape[k] == 1 ? 0 : size);
        }
        first = of.memory.allocate((size + spare) * of.element.size);
    }

    void fill(const void* from, const continued_source& source) const {
        if (size <= most_listed) return fill_singly(from, source);
        array<copy_loop, max_rank> box;
        fill_boxes(first, from, source, of.shape.rank - 1, box.begin());
    }

    /// Lists where the elements lie, and gathers them. Tiny boxes take longer (2 times).
    void fill_singly(const void* from, const continued_source& source) const {
        array<index_t, most_listed> positions;
        positions[0] = 0;
        index_t done = 1; // the positions of the inner axes, which are overwritten last
        for (int k = 0; k < of.shape.rank; done *= shape[k++])
            for (index_t at = shape[k] - 1; at >= 0; --at) {
                const index_t offset = source.around(k, at).position * source_stride[k];
                for (index_t i = 0; i < done; ++i) positions[at * done + i] = positions[i] + offset;
            }
        of.element.gather(first, from, {size, 0, positions.begin(), 1, 1});
    }

    /// Cuts the axes up to `axis` into boxes in which the source is evenly spaced, and copies each.
    void fill_boxes(std::byte* to, const void* from, const continued_source& source, int axis,
                    copy_loop* box) const {
        for (index_t at = 0; at < shape[axis]; at += box[axis].count) {
            const stretch s = source.around(axis, at);
            box[axis] = {least(s.above, shape[axis] - at - 1) + 1, of.stride[axis],
                         s.slope * source_stride[axis]};
            std::byte* const corner = to + at * of.stride[axis] * of.element.size;
            const void* const read =
                advanced(from, s.position * source_stride[axis] * of.element.size);
            if (axis > 0) {
                fill_boxes(corner, read, source, axis - 1, box);
            } else {
                copy_nest nest;
                for (int k = 0; k < of.shape.rank; ++k) nest.add(box[k]);
                nest.copy(of.element, corner, read);
            }
        }
    }

    /// Fills rectangles with `rows` along one axis, at each point of the axes up to `axis`. An
    /// element lies `scale` times an index further on.
    void gather(std::byte* to, const void* from, const index_t* indices,
                const index_t* index_stride, index_t scale, int rows, int axis) const {
        if (axis == rows) --axis;
        if (const int rank = of.shape.rank; axis <= 0) {
            const stream source = stream_of(from, source_stride.begin(), rank, rows);
            return pack_looked_up(of.element, to, from,
                                  {rank > 1 ? shape[rows] : 1, rank > 0 ? shape[0] : 1,
                                   source.pitch, source.step, rank > 1 ? of.stride[rows] : 0},
                                  stream_of(indices, index_stride, rank, rows), scale);
        }
        for (index_t k = 0; k < shape[axis]; ++k)
            gather(to + k * of.stride[axis] * of.element.size,
                   advanced(from, k * source_stride[axis] * of.element.size),
                   indices + k * index_stride[axis], index_stride, scale, rows, axis - 1);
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
    if (of.reads) copy.fill(data, {from, start, ends});
    return copy.first;
}

inline void check_indices(const index_range& range, const light_operand& indices, shape_ref shape) {
    const auto& [extents, rank] = shape;
    if (rank <= 2)
        return check_indices(range, stream_of(indices.data, indices.stride.begin(), rank),
                             rank > 1 ? extents[0] : 1, rank > 0 ? extents[rank - 1] : 1);
    copy_nest nest;
    for (int k = 0; k < rank; ++k)
        if (indices.stride[k] != 0) nest.add({extents[rank - 1 - k], 0, indices.stride[k]});
    nest.for_each_rectangle([&](index_t, index_t at, copy_loop rows, copy_loop columns) {
        check_indices(range,
                      {static_cast<const index_t*>(indices.data) + at, rows.from, columns.from},
                      rows.count, columns.count);
    });
}

inline const void* copy_gathered(const copy_request& of, const light_operand& indices,
                                 index_t scale) {
    const operand_copy copy(of, ~axis_set{0});
    int rows = 1; // as in a `copy_nest`
    for (int k = 2; k < of.shape.rank && copy.shape[0] * copy.shape[rows] <= few_elements; ++k)
        if (copy.shape[k] > copy.shape[rows]) rows = k;
    if (of.reads)
        copy.gather(copy.first, of.data, static_cast<const index_t*>(indices.data),
                    indices.stride.begin(), scale, rows, of.shape.rank - 1);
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
        copy_nest nest;
        for (int k = 0; k < from.rank; ++k)
            nest.add({copy.shape[k], of.stride[k], copy.source_stride[k]});
        if (of.reads) nest.copy(of.element, copy.first, data);
        data = copy.first;
        set_dense_strides(stride, new_shape, of.shape.rank);
    }
    std::copy_n(stride.begin(), most(from.rank, of.shape.rank), of.stride);
    return data;
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
