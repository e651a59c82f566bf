// The light stages that need more than one call of their small kernel: another kernel, copies, or a
// plan.
#pragma once

#include <tenfold/cpu/light/loops.hpp>
#include <tenfold/cpu/runtime/blocking.hpp>
#include <tenfold/cpu/runtime/copy.hpp>
#include <tenfold/plan/passes/overlap.hpp>

#include <numeric>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Calls f at each step of some loops, with the operands moved there.
template <std::invocable F>
void for_each_step(axis_set loops, const index_t* extent, std::span<light_operand> operands, F& f) {
    if (loops == 0) return f();
    const int loop = static_cast<int>(std::bit_width(loops)) - 1;
    const auto move = [&](index_t steps) {
        for (light_operand& o : operands)
            o.data = advanced(o.data, steps * o.stride[loop] * o.element->size);
    };
    for (index_t k = 0; k < extent[loop]; ++k, move(1))
        for_each_step(loops & ~axis_bit(loop), extent, operands, f);
    move(-extent[loop]);
}

/// The block that a kernel's loops make of some operands. The last is its output.
inline block block_of(const void* code, std::span<const light_operand> operands,
                      const kernel_loops& loops, bool accumulates, stream* streams) {
    const bool is_across = loops.way == direction::across;
    const int columns = is_across ? 2 : 0,
              rows = is_across     ? 0
                     : accumulates ? 2
                                   : 1,
              planes = accumulates ? 1 : 2;
    stream* last = streams - 1;
    for (const light_operand& o : operands) {
        const auto stride = [&](int loop) {
            return loops.count[loop] > 1 ? o.stride[loops.axis[loop]] : 0;
        };
        *++last = {o.data, stride(rows), stride(columns), stride(planes)};
    }
    block b(code, streams, loops.count[rows], loops.count[columns], const_cast<void*>(last->data),
            last->pitch);
    b.planes = loops.count[planes];
    b.positions.count = loops.count[0] * b.planes;
    b.full_columns = b.columns;
    return b;
}

/// The kernel with wide steps that can take a stage's operands as they lie, or null.
inline kernel large_kernel(const stage_kernels& kernels, const light_loops& loops) {
    const auto [terms, planes, results] = loops.count.items;
    if (loops.way == direction::down) return kernels.short_rows;
    if (loops.way == direction::scalar || (loops.outer & loops.reduced) != 0 ||
        (planes > 1 && kernels.indexed))
        return nullptr;
    if (loops.way == direction::along) // short rows would each take a whole step
        return terms < shortest_row && loops.elements > fewest_across * terms ? nullptr
                                                                              : kernels.along;
    const bool takes_planes =
        !kernels.is_busy && terms <= rows_in_flight && terms * planes <= rows_in_planes;
    return results <= carried_columns && (planes == 1 || takes_planes) ? kernels.across : nullptr;
}

inline void call_kernel(const light_stage& s, const light_loops& loops, arena& memory,
                        int outputs = 1) {
    const stage_kernels& kernels = *s.info.kernels;
    const std::span operands(s.operands, s.operands + s.info.inputs + outputs);
    const bool is_across = loops.way == direction::across;
    auto* const streams = memory.take<stream>(std::ssize(operands));
    std::byte* const states =
        is_across && !loops.is_small
            ? memory.allocate(states_of_block(kernels, true, loops.count[2]).bytes())
            : nullptr;
    auto call = [&] {
        if (loops.is_small) return s.info.small_kernel(s.code, s.operands, loops);
        block b = block_of(s.code, operands, loops, kernels.kind != stage_kind::map, streams);
        b.states = states;
        (is_across                      ? kernels.across
         : loops.way == direction::down ? kernels.short_rows
                                        : kernels.along)(b);
    };
    for_each_step(loops.outer, loops.extent.begin(), operands, call);
}

/// An operand, and a dense buffer that takes its place.
class dense_copy {
  public:
    /// The buffer has the axes in `order`, but for the `dropped` ones. The operand takes on its
    /// strides.
    dense_copy(light_operand& o, std::span<const int> order, const index_t* extent,
               axis_set dropped) {
        auto& [memory, buffer] = both_;
        memory.data = o.data;
        memory.element = buffer.element = o.element;
        for (const int axis : order) {
            if (contains(dropped, axis)) continue;
            const index_t stride = std::exchange(o.stride[axis], size_);
            is_dense_ = is_dense_ && stride == size_;
            if (loops_ > 0 && stride == memory.stride[loops_ - 1] * count_[loops_ - 1])
                count_[loops_ - 1] *= extent[axis];
            else
                memory.stride[loops_] = stride, buffer.stride[loops_] = size_,
                count_[loops_++] = extent[axis];
            size_ *= extent[axis];
        }
        for (; loops_ < 2; ++loops_)
            memory.stride[loops_] = buffer.stride[loops_] = 0, count_[loops_] = 1;
    }

    bool is_dense() const { return is_dense_; }
    index_t bytes() const { return size_ * both_[0].element->size; }

    void copy(const void* to, bool is_back) {
        auto& [memory, buffer] = both_;
        buffer.data = to;
        const rectangle area{count_[1], count_[0], memory.stride[1], memory.stride[0],
                             buffer.stride[1]};
        auto copy = [&] {
            auto* const first = static_cast<std::byte*>(const_cast<void*>(both_[0].data));
            auto* const tile = static_cast<std::byte*>(const_cast<void*>(both_[1].data));
            if (is_back) unpack(*both_[0].element, first, tile, area);
            else pack(*both_[0].element, tile, first, area);
        };
        for_each_step(axis_bit(loops_) - 4, count_.begin(), both_, copy);
    }

  private:
    light_operand both_[2];
    dims<max_rank> count_;
    int loops_ = 0;
    index_t size_ = 1;
    bool is_dense_ = true;
};

/// Runs a stage whose result goes through a buffer. With `packs`, so does each input that is not
/// dense.
[[gnu::cold]] inline void run_with_copies(const action& how, const light_stage& s,
                                          light_loops& loops, bool packs, arena& memory) {
    const stage_kernels& kernels = *s.info.kernels;
    const int rank = s.info.rank;
    index_t terms = 1;
    for (int k = 0; k < rank; ++k) terms *= contains(loops.reduced, k) ? loops.extent[k] : 1;
    const index_t results = loops.elements / terms;
    if (packs)
        loops.way = kernels.across != nullptr && terms < least(results, shortest_reduced_row) &&
                            results <= carried_columns
                        ? direction::across
                        : direction::along;

    // The lanes go first. Dense operands then merge into one loop that reduces, and one that does
    // not.
    axis_numbers order;
    int* end = order.begin();
    const bool is_across = loops.way == direction::across;
    const axis_set lanes = packs ? 0 : axis_bit(loops.axis[is_across ? 2 : 0]),
                   inner = is_across ? ~loops.reduced : loops.reduced;
    for (const axis_set group : {lanes, inner & ~lanes, ~inner & ~lanes})
        for (int k = 0; k < rank; ++k)
            if (contains(group, k) && loops.extent[k] > 1) *end++ = k;

    index_t bytes = 0;
    for (light_operand* o = s.operands; packs && o != &s.output(); ++o) {
        if (std::all_of(&o->stride[0], &o->stride[rank], [](index_t step) { return step == 0; }))
            continue;
        const auto is_alike = [&, given = *o](const light_operand& other) {
            return other.data == given.data && other.element == given.element &&
                   std::equal(&given.stride[0], &given.stride[rank], other.stride.begin());
        };
        dense_copy input(*o, {order.begin(), end}, loops.extent.begin(), 0);
        if (input.is_dense()) continue;
        bytes += input.bytes();
        o->data = memory.allocate(input.bytes());
        if (how.runs()) input.copy(o->data, false);
        std::replace_if(o + 1, &s.output(), is_alike, *o); // or the kernel would not see a repeat
    }
    dense_copy output(s.output(), {order.begin(), end}, loops.extent.begin(),
                      kernels.kind == stage_kind::reduce ? loops.reduced : 0);
    const bool is_buffered = loops.may_overlap || !output.is_dense();
    if (is_buffered) s.output().data = memory.allocate(output.bytes());

    if (packs) {
        const int kept = kernels.kind == stage_kind::map ? 0 : 2;
        loops.count = {terms, 1, 1};
        loops.count[kept] = results;
        while (end != order.begin())
            --end, loops.axis[contains(loops.reduced, *end) ? 0 : kept] = *end;
        loops.outer = 0;
    }
    if (!how.runs())
        return how.note(*how.into, s, loops, bytes + (is_buffered ? output.bytes() : 0));
    call_kernel(s, loops, memory);
    if (is_buffered) output.copy(s.output().data, true);
}

/// How the inputs of an elementwise stage lie that it might read too late.
enum class hazard { none, ahead, behind, other };

/// One with the strides of the destination is a shift of it, or misses it as another column of a
/// matrix does.
inline hazard hazard_of(const light_stage& s, const light_loops& loops) {
    const light_operand& output = s.output();
    const int rank = s.info.rank;
    const index_t* const extent = loops.extent.begin();
    index_t period = 0;
    for (int k = 0; k < rank; ++k)
        period = extent[k] > 1 ? std::gcd(period, output.stride[k] * output.element->size) : period;
    hazard found = hazard::none;
    for (const light_operand* o = s.operands; o != &output; ++o) {
        if (!reads_too_late(*o, output, reach(output, rank, extent), rank, extent, true)) continue;
        if (o->element->size != output.element->size ||
            !std::equal(&o->stride[0], &o->stride[rank], output.stride.begin()))
            return hazard::other;
        const index_t distance = address_of(o->data) - address_of(output.data);
        if (const index_t phase = magnitude(distance) % most(period, 1);
            phase >= o->element->size && phase + o->element->size <= period)
            continue;
        const hazard own = distance > 0 ? hazard::ahead : hazard::behind;
        if (found != hazard::none && found != own) return hazard::other;
        found = own;
    }
    const bool ascends = loops.way == direction::along && loops.outer == 0 &&
                         (loops.count[1] == 1 || output.stride[loops.axis[1]] >= loops.count[0]);
    return found == hazard::none || ascends ? found : hazard::other;
}

/// Runs an elementwise block from its end. A kernel goes forward, so it takes a piece at a time,
/// into a buffer.
inline void run_descending(const light_stage& s, const light_loops& loops, arena& memory) {
    const bool copies = s.info.kernels->copies;
    const int output = s.info.inputs;
    const index_t size = s.output().element->size,
                  most_columns = copies ? loops.count[0] : most(packed_bytes / size, 1);
    auto* const streams = memory.take<stream>(output + 1);
    std::byte* const buffer = memory.allocate(most(packed_bytes, size));
    for (index_t row = loops.count[1] - 1; row >= 0; --row) {
        for (index_t end = loops.count[0]; end > 0; end -= most_columns) {
            const index_t begin = most(end - most_columns, 0);
            for (int j = 0; j <= output; ++j) {
                const light_operand& o = s.operands[j];
                const index_t step = o.stride[loops.axis[0]];
                streams[j] = {advanced(o.data, (row * o.stride[loops.axis[1]] + begin * step) *
                                                   o.element->size),
                              0, step};
            }
            if (!copies) s.info.kernels->along(block(s.code, streams, 1, end - begin, buffer));
            std::memmove(const_cast<void*>(streams[output].data), copies ? streams->data : buffer,
                         static_cast<std::size_t>((end - begin) * size));
        }
    }
}

/// Adds a light stage to a graph, with its result in scratch. An elementwise one may loop over
/// another shape.
inline stage_result add_to_graph(graph& g, const light_stage& s, const void* code,
                                 shape_ref shape) {
    stage& added = open_stage(g, {s.info.kernels, code}, s.info.inputs);
    added.name = s.name;
    for (int j = 0; j < s.info.inputs; ++j) {
        const light_operand& from = s.operands[j];
        operand& to = added.first[j];
        if (from.stage == none) reset(to, source::memory, from.element, from.data);
        else
            reset(to, source::stage, from.element),
                to.stage = from.stage, to.offset = address_of(from.data) / from.element->size;
        std::copy_n(from.stride.begin(), shape.rank, to.stride.begin());
    }
    return close_stage(g, added, s.output().element, shape, s.reduced, 0);
}

/// Has the planner run a stage that writes its own output, and any before it in the graph.
inline void plan_last(const action& how, graph& g, const light_stage& s) {
    stage& added = g[add_to_graph(g, s, s.code, {s.shape, s.info.rank}).stage];
    reset(added.output(), source::memory, s.output().element, s.output().data);
    std::copy_n(s.output().stride.begin(), s.info.rank, added.output().stride.begin());
    added.is_result = true;
    added.copiers[0] = {s.info.copier, s.code}; // a copy reads no code
    count_readers(g);
    how.planned(how, g);
}

[[gnu::noinline]] inline void plan_alone(const action& how, const light_stage& s) {
    stack_arena<lone_stack_bytes> memory;
    graph g{memory};
    plan_last(how, g, s);
}

[[gnu::noinline]] inline void plan_repeated(const action& how, const light_stage& s, shape_ref own,
                                            shape_ref shape, const index_t* strides) {
    arena memory;
    graph alone{memory};
    graph& g = how.adds_to != nullptr ? *how.adds_to : alone;
    const stage_result result = add_to_graph(
        g, s, s.code,
        s.info.kernels->kind == stage_kind::map ? own : shape_ref{s.shape, s.info.rank});
    operand output;
    set_operand(output, source::memory, s.output().element, s.output().data, shape, strides);
    set_destination(g, result, own, output, shape, {s.info.copier, s.code});
    count_readers(g);
    how.planned(how, g);
}

/// Whether a stage is so large that planning pays. That is sooner if it joins rows, or packs.
inline bool repays_planning(const light_loops& loops, kernel large) {
    const bool has_long_rows =
        large != nullptr &&
        (loops.way == direction::down ||
         loops.count[loops.way == direction::across ? 2 : 0] >= middling_row / 4);
    return !loops.is_small && loops.elements > (has_long_rows ? light_elements : packed_elements);
}

/// The small kernel stays the quickest for longer where the others would end many rows, or where
/// packing would not be with shuffles.
inline bool stays_small(const light_stage& s, const light_loops& loops) {
    const index_t limit = s.info.small_elements[static_cast<int>(loops.way)];
    if (loops.elements == 0 || limit == 0 || (loops.outer & loops.reduced) != 0) return false;
    if (loops.way != direction::scalar)
        return loops.elements <= 8 * limit && loops.outer == 0 &&
               loops.count[loops.way == direction::across ? 2 : 0] < middling_row;
    if (s.info.kernels->kind != stage_kind::map) return loops.elements <= packed_elements;
    const light_operand& output = s.output();
    return loops.elements <= 8 * small_elements &&
           std::find(&output.stride[0], &output.stride[s.info.rank], 1) ==
               &output.stride[s.info.rank];
}

/// Returns false if the stage is left to the planner.
[[gnu::noinline]] inline bool try_unplanned(const action& how, const light_stage& s,
                                            light_loops& loops) {
    stack_arena<piece_stack_bytes> memory;
    const stage_kernels& kernels = *s.info.kernels;
    loops.is_small = loops.is_small || stays_small(s, loops);
    const kernel large = large_kernel(kernels, loops);
    bool is_planned = repays_planning(loops, large);
    hazard found = hazard::none;
    if (kernels.kind == stage_kind::map) {
        if (loops.may_overlap) found = hazard_of(s, loops);
        loops.may_overlap = found == hazard::other || (found != hazard::none && large == nullptr);
        is_planned = !how.team.is_one(loops.elements) ||
                     (loops.may_overlap && loops.elements > packed_elements) ||
                     (is_planned && (found == hazard::none || loops.may_overlap));
    } else {
        if (kernels.kind == stage_kind::reduce && loops.count[2] == 1)
            loops.may_overlap = false; // a single result is stored last
        // Its bits depend on who runs it, so neither threads nor addresses may choose. Threads
        // could share the results of a user's slow function, so that is always planned.
        is_planned =
            !loops.is_small && (is_planned || loops.elements == 0 || kernels.along == nullptr ||
                                (kernels.opaque && loops.count[2] > 1));
    }
    if (is_planned) return false;
    if (const bool packs = !loops.is_small && large == nullptr; packs || loops.may_overlap)
        run_with_copies(how, s, loops, packs, memory);
    else if (!how.runs()) how.note(*how.into, s, loops, 0);
    else if (found == hazard::behind) run_descending(s, loops, memory);
    else call_kernel(s, loops, memory);
    return true;
}

[[gnu::noinline]] inline void run_light(const action& how, const light_stage& s,
                                        light_loops& loops) {
    if (graph* const g = how.adds_to) {
        if (s.info.copier != nullptr) return plan_last(how, *g, s);
        void* const code = std::memcpy(g->memory.allocate(static_cast<index_t>(s.info.code_bytes)),
                                       s.code, s.info.code_bytes);
        s.output().stage = add_to_graph(*g, s, code, {s.shape, s.info.rank}).stage;
    } else if (!try_unplanned(how, s, loops)) {
        plan_alone(how, s);
    }
}

/// Finds the loops of an elementwise stage, and whether its large kernel is the way to run them.
[[gnu::noinline]] inline bool takes_large_kernel(const light_stage& s, light_loops& loops,
                                                 int outputs) {
    loop_picker<false, int>(s, s.info.rank, s.info.inputs, loops).run(outputs);
    const kernel large = large_kernel(*s.info.kernels, loops);
    return large != nullptr &&
           (!repays_planning(loops, large) || (outputs > 1 && loops.count[0] >= middling_row));
}

inline bool try_one_loop(const action& how, const light_stage& s, int outputs) {
    light_loops loops;
    if (!takes_large_kernel(s, loops, outputs)) return false;
    const int rank = s.info.rank;
    const index_t* const extent = loops.extent.begin();
    for (const light_operand& output : std::span(&s.output(), &s.output() + outputs)) {
        for (int k = 0; k < rank; ++k)
            if (extent[k] > 1 && output.stride[k] == 0) return false;
        for (const light_operand* o = s.operands; o != &output; ++o)
            if (reads_too_late(*o, output, reach(output, rank, extent), rank, extent, true))
                return false;
    }
    stack_arena<packed_bytes> memory;
    if (how.runs()) call_kernel(s, loops, memory, outputs);
    else how.note(*how.into, s, loops, 0);
    return true;
}

/// Runs an elementwise stage of a graph, if its kernel can take the operands as they lie. They
/// must not overlap its output.
inline bool try_in_place(const stage& whole, arena& memory) {
    auto* const operands = memory.take<light_operand>(whole.input_count + 1);
    for (int j = 0; j <= whole.input_count; ++j) {
        const operand& o = whole.first[j];
        if (!o.is_affine() || o.range != nullptr) return false;
        operands[j] = {advanced(o.data, o.offset * o.element->size), &routines_of(o), none, {}};
        std::copy_n(o.stride.begin(), whole.rank, operands[j].stride.begin());
    }
    dims<max_rank> shape;
    std::reverse_copy(&whole.shape[0], &whole.shape[whole.rank], shape.begin());
    const light_info info{&kernels_of(whole), nullptr,           nullptr, {},
                          whole.rank,         whole.input_count, 0};
    const light_stage s{info, whole.code, operands, shape.begin(), 0, nullptr};
    light_loops loops;
    if (!takes_large_kernel(s, loops, 1)) return false;
    call_kernel(s, loops, memory);
    return true;
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
