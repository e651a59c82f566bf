// Finds whether a stage is a single block as its operands lie in memory, which needs no planning.
#pragma once

#include <tenfold/cpu/block.hpp>
#include <tenfold/cpu/tuning.hpp>
#include <tenfold/plan/overlap.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// An operand's elements. Axes are numbered from the last, and one of extent 1 has stride 0.
struct laid_out {
    const void* data;
    index_t element_size;
    const index_t* stride;
};

struct plane_request {
    int rank;
    const index_t* shape;
    axis_set reduced;
    std::span<const laid_out> operands; ///< the inputs, then the outputs
    std::size_t outputs;
    int lanes;
    bool may_overlap; ///< the outputs are not scratch
};

/// The two loops of a block. With no rows, there is no such block.
struct plane {
    index_t rows = 0, columns = 0;
    bool is_across = false;

    explicit operator bool() const { return rows > 0; }

    /// The stream of the output follows those of the inputs.
    block block_of(const void* code, const stream* streams, int inputs) const {
        return {.code = code,
                .inputs = streams,
                .rows = rows,
                .columns = columns,
                .output = const_cast<void*>(streams[inputs].data),
                .output_pitch = streams[inputs].pitch,
                .positions = {is_across ? rows : columns, 0, 1},
                .full_columns = columns,
                .is_cached = true};
    }

    byte_range reach(const stream& s, index_t element_size) const {
        const index_t first = address_of(s.data), down = (rows - 1) * s.pitch * element_size;
        return {first + least(down, 0),
                first + most(down, 0) + ((columns - 1) * s.step + 1) * element_size};
    }
};

/// Whether output i has an element for each result, and is written too late to change what is read.
inline bool is_safe_output(const plane_request& r, plane p, const stream* streams, std::size_t i) {
    const stream& s = streams[i];
    const bool reduces = r.reduced != 0;
    // A single result is stored last, so it may overlap anything.
    if (p.rows == 1 && (reduces || p.columns == 1)) return r.outputs == 1;
    if (reduces ? s.step == 0 && s.pitch == 0 : s.step == 0 || (p.rows > 1 && s.pitch < p.columns))
        return false;
    const index_t size = r.operands[i].element_size;
    const byte_range written = p.reach(s, size);
    for (std::size_t k = 0; k < i; ++k) {
        const byte_range other = p.reach(streams[k], r.operands[k].element_size);
        if (written.end > other.begin && other.end > written.begin &&
            (reduces || s != streams[k] || size != r.operands[k].element_size))
            return false;
    }
    return true;
}

/// Merges the axes into the loops that the planner would choose, so that the bits are the same, if
/// those are at most two and need no packing. Sets a stream for each operand.
[[gnu::noinline]] inline plane find_plane(const plane_request& r, stream* streams) {
    index_t extent[]{1, 1};
    int axis[]{none, none}, loop = none;
    for (int k = 0; k < r.rank; ++k) {
        if (r.shape[k] == 0) return {};
        if (r.shape[k] == 1) continue;
        bool merges = loop != none && contains(r.reduced, k) == contains(r.reduced, axis[loop]);
        for (std::size_t i = 0; merges && i < r.operands.size(); ++i)
            merges = r.operands[i].stride[k] == r.operands[i].stride[axis[loop]] * extent[loop];
        if (!merges && ++loop == 2) return {};
        if (!merges) axis[loop] = k;
        extent[loop] *= r.shape[k];
    }
    const bool reduces = r.reduced != 0;
    const plane p{extent[1], extent[0], reduces && loop != none && !contains(r.reduced, axis[0])};
    if (loop == 1 ? p.columns < short_row(r.lanes) ||
                        (reduces && contains(r.reduced, axis[1]) != p.is_across)
                  : p.is_across)
        return {};
    if (p.is_across && (p.columns > carried_columns || r.lanes == 1)) return {};

    for (std::size_t i = 0; i < r.operands.size(); ++i) {
        const laid_out& o = r.operands[i];
        const index_t pitch = loop == 1 ? o.stride[axis[1]] : 0;
        const index_t step = loop == none ? 0 : o.stride[axis[0]];
        // The planner might put the axes of rows that overlap in another order.
        if (step != 0 && (step != 1 || (pitch != 0 && magnitude(pitch) < p.columns))) return {};
        streams[i] = {o.data, pitch, step};
    }
    for (std::size_t i = r.operands.size() - r.outputs; r.may_overlap && i < r.operands.size(); ++i)
        if (!is_safe_output(r, p, streams, i)) return {};
    return p;
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
