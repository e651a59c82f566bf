// Turns a scheduled stage into a kernel's arguments.
#pragma once

#include <tenfold/cuda/planner/loops.hpp>
#include <tenfold/cuda/planner/shared_memory.hpp>

#include <algorithm>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

template <int Loops> dims<Loops> first_of(const loop_dims& all) {
    dims<Loops> result;
    std::copy_n(all.begin(), Loops, result.begin());
    return result;
}

/// Adds a chain, and returns the number of its first link.
template <int Loops> int add_chain(indirection_list<Loops>& to, const indirection* d) {
    if (d == nullptr) return none;
    const int next = add_chain(to, d->next);
    to.first[to.count] = {d->rank,
                          next,
                          d->indices_before,
                          d->ends,
                          d->offset,
                          radices_of<Loops>(d->shape, d->rank),
                          first_of<Loops>(d->start),
                          first_of<Loops>(d->length),
                          first_of<Loops>(d->stride)};
    return to.count++;
}

template <int Loops>
device_operand<Loops> operand_for(const schedule& p, int id, const operand& o, std::byte* scratch,
                                  indirection_list<Loops>& indirections) {
    const graph& g = p.g;
    const planned_nest& nest = p[id].nest;
    const stage_plan& launch = p[g[id].group];
    const int row_loop = nest.loops_in_row(), run = run_of(launch.shape.stepping);
    device_operand<Loops> result{};
    result.through = add_chain(indirections, o.through);
    result.range = o.range == nullptr ? index_range{} : *o.range;
    result.stride = first_of<Loops>(o.stride);

    const planned_window* const through = &o == launch.output.of ? &launch.output
                                          : &o < &g[id].output() ? window_on(p, id, o)
                                                                 : nullptr;
    bool is_aligned = false;
    if (is_fused_result(g, o) || through != nullptr) {
        result.shared_at =
            through != nullptr ? through->shared_at : static_cast<int>(g[o.stage].result_at[0]);
        result.row_stride = through != nullptr ? through->row_bytes / o.element->size
                                               : g[o.stage].result_size(g[o.stage].tile);
        for (int t = 0; t < nest.row_loops; ++t) result.stride[row_loop + t] = 0;
        is_aligned = result.row_stride % run == 0 && keeps_runs(o, row_loop, run);
    } else {
        result.shared_at = none;
        result.data = base_of(g, o, scratch);
        result.offset = o.offset;
        result.row_stride = o.stride[row_loop];
        is_aligned = has_aligned_runs(nest, o, run);
    }
    result.mode = o.from == source::index ? access::index
                  : is_aligned            ? access::vector
                                          : access::strided;
    if (launch.shape.stepping == geometry::short_row &&
        o.from != source::index) { // see short_rows.hpp
        result.offset *= o.element->size;
        result.stride[0] *= o.element->size;
        result.row_stride *= o.element->size;
        result.stride[1] = result.row_stride * launch.size.threads;
    }
    return result;
}

template <int Loops> device_stage<Loops> stage_for(const planned_nest& nest) {
    return {nest, radix(nest.lines),
            radices_of<Loops>(nest.extent, nest.loops_in_row() + nest.row_loops)};
}

inline launch_shape shape_for(const schedule& p, int root, std::byte* scratch) {
    launch_shape shape = p[root].shape;
    shape.row_number = radix(shape.parts > 1 ? shape.rows : 1);
    shape.states = scratch + p[root].states_at;
    const auto opened = [&](const planned_window& w) {
        if (w.of == nullptr) return window{};
        return window{base_of(p.g, *w.of, scratch) + w.of->offset * w.of->element->size,
                      w.row_bytes, w.shared_at};
    };
    for (int k = 0; k < most_windows; ++k) shape.inputs[k] = opened(p[root].inputs[k]);
    shape.output = opened(p[root].output);
    return shape;
}

template <int Loops>
void translate_group(const schedule& p, int root, std::byte* scratch,
                     const argument_places<Loops>& to) {
    const graph& g = p.g;
    to.shape = shape_for(p, root, scratch);
    indirection_list<Loops> indirections{to.indirections};
    for_each_in_group(g, root, [&](int id) {
        const planned_stage& s = g[id];
        const auto device = [&](const operand& o) {
            return operand_for(p, id, o, scratch, indirections);
        };
        to.of_root[id - root] = stage_for<Loops>(p[id].nest);
        device_operand<Loops>* const own = to.operands + (s.first_number - g[root].first_number);
        for (int k = 0; k < s.input_count; ++k) own[k] = device(s.first[k]);
        for (const operand& o : s.outputs()) own[s.input_count + o.part] = device(o);
        if (s.reduces()) own[s.inputs_and_outputs()] = device(s.position());
    });

    const int run = run_of(to.shape.stepping);
    for (const planned_call& call : p[root].calls) {
        const planned_call& kept = call.action == reuse::fetch ? *call.original : call;
        to.repeats_of_root[(call.stage - root) * to.calls + call.number] = {
            call.action, kept.pitch % run == 0 && p[call.stage].nest.length % run == 0,
            kept.shared_at, kept.pitch};
    }
}

inline device_operand<max_loops> translated(const schedule& p, int id, const operand& o,
                                            std::byte* scratch,
                                            indirection_list<max_loops>& indirections) {
    return operand_for(p, id, o, scratch, indirections);
}

inline void translate(const schedule& p, int root, std::byte* scratch,
                      const argument_places<few_loops>& to) {
    translate_group(p, root, scratch, to);
}
inline void translate(const schedule& p, int root, std::byte* scratch,
                      const argument_places<max_loops>& to) {
    translate_group(p, root, scratch, to);
}

inline void translate_outputs(const schedule& p, int root, std::byte* scratch,
                              const argument_places<max_loops>& to) {
    to.shape = shape_for(p, root, scratch);
    *to.of_root = stage_for<max_loops>(p[root].nest);
    indirection_list<max_loops> unused{nullptr};
    for (const operand& o : p.g[root].outputs())
        to.operands[o.part] = operand_for(p, root, o, scratch, unused);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
