// Turns a scheduled stage into a kernel's arguments.
#pragma once

#include <tenfold/cuda/planner/shared_memory.hpp>

#include <algorithm>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// Adds a chain, and returns the number of its first link.
inline int add_chain(indirection_list& to, const indirection* d) {
    if (d == nullptr) return none;
    const int next = add_chain(to, d->next);
    to.first[to.count] = {
        d->rank,  next,      d->indices_before, d->offset, radices_of<max_loops>(d->shape, d->rank),
        d->start, d->length, d->stride,         d->ends};
    return to.count++;
}

inline access access_for(const planned_nest& nest, const operand& o, const device_operand<>& at,
                         int run) {
    if (o.from == source::index) return access::index;
    const index_t size = o.element->size;
    bool is_aligned =
        at.stride[0] == 1 && at.row_stride % run == 0 &&
        (address_of(at.data) + at.offset * size) % least(run * size, widest_access) == 0;
    for (int k = 1; k < nest.loops_in_row() + nest.row_loops; ++k)
        is_aligned = is_aligned && at.stride[k] % run == 0;
    return is_aligned ? access::vector : access::strided;
}

inline device_operand<> translated(const schedule& p, int id, const operand& o, std::byte* scratch,
                                   indirection_list& indirections) {
    const graph& g = p.g;
    const planned_nest& nest = p[id].nest;
    const stage_plan& launch = p[g[id].group];
    const int row_loop = nest.loops_in_row();
    device_operand<> result{};
    result.through = add_chain(indirections, o.through);
    result.range = o.range == nullptr ? index_range{} : *o.range;
    std::copy_n(o.stride.begin(), device_loops, result.stride.begin());

    const planned_window* const through = &o == launch.output.of ? &launch.output
                                          : &o < &g[id].output() ? window_on(p, id, o)
                                                                 : nullptr;
    if (is_fused_result(g, o) || through != nullptr) {
        result.shared_at =
            through != nullptr ? through->shared_at : static_cast<int>(g[o.stage].result_at[0]);
        result.row_stride = through != nullptr ? through->row_bytes / o.element->size
                                               : g[o.stage].result_size(g[o.stage].tile);
        for (int t = 0; t < nest.row_loops; ++t) result.stride[row_loop + t] = 0;
    } else {
        result.shared_at = none;
        result.data = base_of(g, o, scratch);
        result.offset = o.offset;
        result.row_stride = o.stride[row_loop];
    }
    result.mode = access_for(nest, o, result, run_of(launch.shape.stepping));
    if (launch.shape.stepping == geometry::short_row &&
        o.from != source::index) { // see short_rows.hpp
        result.offset *= o.element->size;
        result.stride[0] *= o.element->size;
        result.row_stride *= o.element->size;
        result.stride[1] = result.row_stride * launch.size.threads;
    }
    return result;
}

inline void translate_calls(const schedule& p, int root, repeat* of_root, int calls) {
    const std::vector<planned_call>& planned = p[root].calls;
    const int run = run_of(p[root].shape.stepping);
    for (const planned_call& call : planned) {
        const planned_call& kept = call.action == reuse::fetch ? planned[call.original] : call;
        of_root[(call.stage - root) * calls + call.number] = {
            call.action, kept.pitch % run == 0 && p[call.stage].nest.length % run == 0,
            kept.shared_at, kept.pitch};
    }
}

inline void translate(const schedule& p, int root, std::byte* scratch, launch_shape& shape,
                      device_stage* root_stage, device_operand<>* operands,
                      indirection_list indirections) {
    const graph& g = p.g;
    shape = p[root].shape;
    shape.row_number = radix(shape.rows);
    shape.states = scratch + p[root].states_at;
    const auto opened = [&](const planned_window& w) {
        if (w.of == nullptr) return window{};
        return window{base_of(g, *w.of, scratch) + w.of->offset * w.of->element->size, w.row_bytes,
                      w.shared_at};
    };
    for (int k = 0; k < most_windows; ++k) shape.inputs[k] = opened(p[root].inputs[k]);
    shape.output = opened(p[root].output);

    for_each_in_group(g, root, [&](int id) {
        const planned_stage& s = g[id];
        const planned_nest& nest = p[id].nest;
        root_stage[id - root] = {
            nest, radix(nest.lines),
            radices_of<device_loops>(nest.extent, nest.loops_in_row() + nest.row_loops)};
        device_operand<>* const to = operands + (s.first_number - g[root].first_number);
        for (int k = 0; k < s.input_count; ++k)
            to[k] = translated(p, id, s.first[k], scratch, indirections);
        for (const operand& o : s.outputs())
            to[s.input_count + o.part] = translated(p, id, o, scratch, indirections);
        if (s.reduces())
            to[s.inputs_and_outputs()] = translated(p, id, s.position(), scratch, indirections);
    });
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
