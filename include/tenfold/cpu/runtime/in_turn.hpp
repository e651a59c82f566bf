// The stages of a small graph gain nothing from being fused, so they run in turn, each as a whole.
#pragma once

#include <tenfold/cpu/runtime/schedule.hpp>
#include <tenfold/cpu/runtime/siblings.hpp>
#include <tenfold/cpu/runtime/whole_block.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

struct turn : whole_block {
    const block* given; ///< null if the stage is planned, alone
};

/// Element 0 of an operand, once the results have their memory.
inline const void* data_in_turn(const graph& g, const operand& o) {
    return o.from == source::stage ? g[o.stage].output().data : o.data;
}

inline const block* make_block(const graph& g, const stage& s, const whole_block& whole) {
    auto* const streams = g.memory.take<stream>(s.input_count + 1);
    for (int k = 0; k <= s.input_count; ++k)
        streams[k] = whole.stream_of(s.first[k], data_in_turn(g, s.first[k]));
    const stream& to = streams[s.input_count];
    block& b = *g.memory.make<block>(s.code, streams, whole.rows, whole.columns,
                                     const_cast<void*>(to.data), to.pitch);
    if (whole.is_across) {
        b.positions.count = b.rows;
        b.full_columns = b.columns;
        b.states = g.memory.allocate(states_of_block(s, true, b.columns).bytes());
    }
    return &b;
}

/// The turn of each stage, or null unless the graph runs in turn. It does if it has one result, no
/// joins or products, plain types, and either few elements, or only stages that are blocks and fit
/// one tile. Unless it `takes_blocks`, those are planned too.
[[gnu::noinline]] inline const turn* find_turns(const graph& g, bool takes_blocks = true) {
    index_t stored = 0, longest = 0;
    for (int id = 0; id < g.stage_count; ++id) {
        const stage& s = g[id];
        if (s.readers == 0) continue;
        const index_t elements = s.elements();
        if (elements >=
                (g.stage_count == 1 && takes_blocks && s.is_map() ? INT64_MAX : direct_elements) ||
            s.count == 0 || s.joins() || s.multiplies() || s.output_count > 1 ||
            (s.output().from == source::memory) != (id == g.last()) ||
            s.output().element->construct != nullptr)
            return nullptr;
        stored += s.reduces() ? 0 : elements;
        longest = most(longest, elements);
    }
    const bool are_few = g.stage_count > 1 && longest <= direct_line && stored <= unfused_elements;
    if (!are_few && g.stage_count > 1 && !is_small(g, budget)) return nullptr;
    turn* const turns = g.memory.take<turn>(g.stage_count);
    for (int id = 0; id < g.stage_count; ++id)
        if (g[id].readers > 0 && !*new (turns + id) turn{find_whole_block(g[id]), nullptr} &&
            !are_few)
            return nullptr;
    // A long stage is planned for its prefetches and streaming stores, unless that would copy a
    // shift.
    if (longest >= direct_elements && !turns->is_shift) return nullptr;

    for (int id = 0; id < g.stage_count; ++id) {
        const stage& s = g[id];
        if (s.readers == 0) continue;
        if (id != g.last())
            s.output().data = g.memory.allocate(s.result_size(s.shape) * s.output().element->size);
        if (takes_blocks && turns[id]) turns[id].given = make_block(g, s, turns[id]);
        if (kernels_of(s).siblings != nullptr)
            join_siblings(g, id, turns, [&](int member, int first) {
                return turns[member].given != nullptr && turns[member].rows == turns[first].rows &&
                       turns[member].columns == turns[first].columns;
            });
    }
    return turns;
}

/// Runs an elementwise block from its end. A kernel goes forward, so it takes a piece at a time,
/// into a buffer.
[[gnu::noinline]] inline void run_descending(const stage& s, const block& whole, arena& memory) {
    const index_t size = s.output().element->size,
                  most_columns =
                      kernels_of(s).copies ? whole.columns : most(packed_bytes / size, 1);
    auto* const streams = memory.take<stream>(s.input_count);
    std::byte* const buffer = memory.allocate(most(packed_bytes, size));
    for (index_t row = whole.rows - 1; row >= 0; --row) {
        for (index_t end = whole.columns; end > 0; end -= most_columns) {
            const index_t begin = most(end - most_columns, 0);
            for (int k = 0; k < s.input_count; ++k) {
                const stream& from = whole.inputs[k];
                streams[k] = {advanced(from.data, (row * from.pitch + begin * from.step) *
                                                      s.first[k].element->size),
                              0, from.step};
            }
            if (!kernels_of(s).copies)
                kernels_of(s).along(block(s.code, streams, 1, end - begin, buffer));
            std::memmove(static_cast<std::byte*>(whole.output) +
                             (row * whole.output_pitch + begin) * size,
                         kernels_of(s).copies ? streams->data : buffer,
                         static_cast<std::size_t>((end - begin) * size));
        }
    }
}

/// Calls f with an empty graph, which takes its stack only for that long.
template <std::invocable<graph&> F> [[gnu::noinline]] void with_own_graph(F f) {
    stack_arena<piece_stack_bytes> memory;
    graph g{memory};
    f(g);
}

/// Calls `on_block(id)` for a stage that has one, or `on_graph(id, graph)` with that stage alone.
template <std::invocable<int> OnBlock, std::invocable<int, graph&> OnGraph>
void for_each_in_turn(const graph& g, const turn* turns, OnBlock on_block, OnGraph on_graph) {
    for (int id = 0; id < g.stage_count; ++id) {
        const stage& s = g[id];
        if (s.readers == 0) continue;
        if (turns[id].given != nullptr) on_block(id);
        else
            with_own_graph([&](graph& alone) {
                isolate(alone, s, {}, s.shape, s.output(),
                        [&](const operand& o) { return data_in_turn(g, o); });
                on_graph(id, alone);
            });
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
