// Prefetching and streaming stores, for operands that are out of cache. They change no result, but
// for the order of a reduction, which depends on shapes and strides alone.
#pragma once

#include <tenfold/cpu/runtime/blocking.hpp>
#include <tenfold/simd/simd.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Whether an operand is in memory, and has at least this many bytes over the whole stage.
inline bool spans(const planned_stage& s, const operand& o, double bytes) {
    if (o.from != source::memory) return false;
    auto total = static_cast<double>(o.element->size);
    for (int k = 0; k < s.loops + s.tile_loops; ++k)
        if (o.stride[k] != 0) total *= static_cast<double>(s.extent[k]);
    return total >= bytes;
}

inline bool is_distant_operand(const planned_stage& s, const operand& o) {
    return spans(s, o, 2 * budget.cached_bytes);
}

inline bool reads(const planned_stage& s, const void* data) {
    for (const operand& o : s.inputs())
        if (o.data == data) return true;
    return false;
}

inline bool is_read_earlier_in_tile(const graph& g, const planned_stage& s, const void* data) {
    for (int earlier = g[s.group].first_member; &g[earlier] != &s; ++earlier)
        if (g[earlier].group == s.group && reads(g[earlier], data)) return true;
    return false;
}

/// Whether a destination is too large to stay in cache, and is not read on the way.
inline bool is_out_of_cache(const graph& g, const planned_stage& s, const operand& output) {
    return kernels_of(s).lanes > 1 && !s.runs_in_boxes() && spans(s, output, streaming_bytes) &&
           !reads(s, output.data) && !is_read_earlier_in_tile(g, s, output.data);
}

/// The last stage of a tile that reads some memory, apart from the root if there is another.
inline const planned_stage& last_reader_in_tile(const graph& g, int root, const void* data) {
    for (int id = root - 1; id >= g[root].first_member; --id)
        if (g[id].group == root && reads(g[id], data)) return g[id];
    return g[root];
}

/// Whether a block of an operand is one run that has something on each cache line.
inline bool is_in_order(const blocking& b, const operand& o) {
    const index_t step = o.stride[b.column_loop];
    return step > 0 && step * o.element->size <= simd::cache_line &&
           (b.rows == 1 || o.stride[b.row_loop] == b.columns * step);
}

/// How many elements ahead a kernel should prefetch an input, or 0. The hardware follows a linear
/// read by itself, unless a compute-bound kernel fills the out-of-order window. Nor does it know to
/// fetch more while a tile or a packed block is being worked on. These are 1.3 to 1.5 times.
inline index_t prefetch_distance(const graph& g, const planned_stage& s, const blocking& b,
                                 const operand& o, bool is_packed, bool is_compute_bound) {
    const index_t step = o.stride[b.column_loop], pitch = o.stride[b.row_loop];
    const bool by_rows = is_in_order(b, o), by_columns = pitch == 1 && step == b.rows;
    if ((!by_rows && !by_columns) || o.through != nullptr || !is_distant_operand(s, o)) return 0;

    const bool is_tiled = s.tile_loops > 0;
    // Such a root keeps memory busy with its output, so the next tile comes before it (1.2 times).
    if (is_tiled && is_out_of_cache(g, g[s.group], g[s.group].output()))
        return &last_reader_in_tile(g, s.group, o.data) == &s ? o.stride[s.loops] : 0;
    if (is_tiled && (is_compute_bound || !s.reduces()) && is_read_earlier_in_tile(g, s, o.data))
        return o.stride[s.loops];
    if ((is_packed || b.has_packed_output) && (!is_tiled || &g[s.group] == &s))
        return b.rows * b.columns * (by_rows ? step : 1);
    if (!by_rows) return 0;
    if (b.is_across) return is_compute_bound ? short_run * pitch : 0;
    // A kernel that widens its input has that much more to do for each cache line.
    const bool widens = o.element->size < kernels_of(s).widest;
    return is_compute_bound || widens || b.stores == storing::prefetched
               ? simd::page_bytes / o.element->size
               : 0;
}

/// Of the inputs that read a large tensor at several shifts, the one that is furthest on. Or none.
inline int leading_input(const planned_stage& s, const blocking& b) {
    int found = none, count = 0;
    const auto start = [&](int k) {
        return address_of(s.first[k].data) + s.first[k].offset * s.first[k].element->size;
    };
    for (int k = 0; k < s.input_count && s.is_map() && !b.merges_rows; ++k) {
        const operand& o = s.first[k];
        if (!o.is_affine() || o.stride[b.column_loop] != 1 || !is_distant_operand(s, o) ||
            (found != none &&
             magnitude(start(k) - start(found)) > static_cast<index_t>(budget.cached_bytes)))
            continue;
        if (++count == 1 || start(k) > start(found)) found = k;
    }
    return count > 2 ? found : none;
}

/// Returns whether that settles the prefetching too.
inline bool choose_band(const planned_stage& s, blocking& b, bool is_compute_bound) {
    b.band = 0;
    if (!b.is_across || s.input_count == 0) return false;
    if (s.scans()) { // results out of cache need a single stream, unless the states leave the cache
        if (s.result_bytes(s.shape) >= streaming_bytes)
            b.band = b.columns <= 2 * long_run ? 1 : shortest_chain;
        return false;
    }
    // The rows of windows are in cache. One band also gives them the same bits in any tile.
    const auto stays_or_slides = [&](const operand& o) {
        bool does = magnitude(o.stride[b.row_loop]) <= 1;
        for (int k = 0; k < s.loops; ++k)
            does = does || (!contains(s.reduced_loops, k) && o.stride[k] == o.stride[b.row_loop]);
        return does;
    };
    if (std::ranges::all_of(s.inputs(), stays_or_slides)) {
        b.band = longest_band;
        return true;
    }
    // Memory is quickest in one stream. So while a reduction reads a band of rows side by side, it
    // prefetches the next in order, and both fit the first cache (2 times).
    const operand& o = *s.first;
    const index_t size = o.element->size, pitch = o.stride[b.row_loop] * size;
    if (is_compute_bound || s.tile_loops > 0 || !o.is_affine() || o.stride[b.column_loop] != 1 ||
        !is_distant_operand(s, o) || b.rows <= short_run ||
        b.rows * b.columns * size < stored_bytes)
        return false;
    b.band =
        std::clamp<index_t>(stored_bytes / 2 / (b.columns * size), rows_in_flight / 2, short_run);
    b.prefetch = {&o, s.first_number, b.band * pitch, size, pitch};
    return true;
}

inline void choose_prefetch(const graph& g, const planned_stage& s, const binding* bindings,
                            blocking& b, bool is_compute_bound) {
    b.prefetch = {};
    if (choose_band(s, b, is_compute_bound) || s.has_halos) return; // for those, see halo_hints.hpp
    // The hardware falls behind on the many loads of a stencil, of which one is new (1.3 times).
    if (const int k = leading_input(s, b); k != none) {
        const operand& o = s.first[k];
        b.prefetch = {&o, s.first_number + k, simd::page_bytes / 2, o.element->size,
                      o.stride[b.row_loop] * o.element->size};
    }
    for (int k = 0; k < s.input_count && b.prefetch.of == nullptr; ++k) {
        const operand& o = s.first[k];
        if (const index_t distance =
                prefetch_distance(g, s, b, o, bindings[k].is_packed, is_compute_bound))
            b.prefetch = {&o, s.first_number + k, distance * o.element->size,
                          (is_in_order(b, o) ? o.stride[b.column_loop] : 1) * o.element->size};
    }
}

/// Whether plain stores are quicker even out of cache. A new page is in cache from being cleared.
[[gnu::noinline]] inline bool streams_slowly_to(const planned_stage& s, const operand& output) {
    index_t middle = output.offset;
    for (int k = 0; k < s.loops + s.tile_loops; ++k) middle += s.extent[k] / 2 * output.stride[k];
    return simd::streams_slowly() ||
           is_untouched(address_of(output.data) + middle * output.element->size);
}

inline bool is_worth_streaming(const graph& g, const planned_stage& s, const operand& output) {
    return simd::has_streaming_stores && is_out_of_cache(g, s, output) &&
           !streams_slowly_to(s, output);
}

/// Whether a kernel can store past the cache, which needs whole lines. Only the elementwise one can
/// start a row anywhere.
inline bool can_stream(const planned_stage& s, const blocking& b, const operand& output) {
    if (!s.scans() || s.info->indexed) return s.is_map();
    index_t multiples = 0;
    for (int k = 0; k < s.loops + s.tile_loops; ++k)
        if (k != b.column_loop) multiples |= output.stride[k];
    return (address_of(output.data) | multiples * output.element->size) % simd::cache_line == 0;
}

inline void choose_cache_hints(const graph& g, const planned_stage& s, const binding* bindings,
                               blocking& b) {
    const operand& output = s.output();
    const bool is_one_run = b.merges_rows || b.run == kernels_of(s).short_rows;
    const index_t run_bytes = b.columns * (is_one_run ? b.rows : 1) * output.element->size;
    b.stores = storing::plain;
    if (!s.reduces() && !bindings[s.input_count].is_packed &&
        run_bytes >= middling_row * index_t{sizeof(float)} && is_out_of_cache(g, s, output)) {
        if (streams_slowly_to(s, output)) {
            if (run_bytes >= 4 * simd::page_bytes || is_in_order(b, output))
                b.stores = storing::prefetched;
        } else if (simd::has_streaming_stores && can_stream(s, b, output)) {
            b.stores = storing::streamed;
        }
    }
    // Along rows, a scan shuffles for longer than its loads take, and a reduction stops at each
    // end.
    const bool is_slow_along =
        !b.is_across && (s.scans() || (s.reduces() && b.rows > 1 && s.tile_loops == 0));
    choose_prefetch(g, s, bindings, b, kernels_of(s).is_compute_bound || is_slow_along);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
