// Runs a light stage on dense copies of its operands, or of its result.
#pragma once

#include <tenfold/cpu/runtime/copy_nest.hpp>
#include <tenfold/cpu/runtime/light/call.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// An operand, and a dense buffer that takes its place.
class dense_copy {
  public:
    /// The buffer has the axes in `order`, but for the `dropped` ones. The operand takes on its
    /// strides.
    dense_copy(light_operand& o, std::span<const int> order, const index_t* extent,
               axis_set dropped)
        : element_(*o.element), memory_(o.data) {
        for (const int axis : order) {
            if (contains(dropped, axis)) continue;
            const index_t stride = std::exchange(o.stride[axis], size_);
            is_dense_ = is_dense_ && stride == size_;
            nest_.add({extent[axis], size_, stride});
            size_ *= extent[axis];
        }
    }

    bool is_dense() const { return is_dense_; }
    index_t bytes() const { return size_ * element_.size; }

    void fill(const void* buffer) { nest_.copy(element_, const_cast<void*>(buffer), memory_); }
    void copy_back(const void* buffer) {
        nest_.swap_sides();
        nest_.copy(element_, const_cast<void*>(memory_), buffer);
    }

  private:
    const element_routines& element_;
    const void* memory_;
    copy_nest nest_;
    index_t size_ = 1;
    bool is_dense_ = true;
};

/// Copies the parts of its destination that an elementwise stage repeats, and returns their bytes.
inline index_t copy_repeated_parts(const action& how, const light_stage& s,
                                   const light_loops& loops, arena& memory) {
    const int rank = s.info.rank;
    const index_t* const extent = loops.extent.begin();
    index_t bytes = 0;
    for (light_operand* o = s.operands; o != &s.output(); ++o) {
        if (overlap_of(s, loops, *o) != overlap::repeated) continue;
        axis_numbers order; // that of the lanes goes first
        int* end = order.begin();
        for (int k = 0; k < rank; ++k)
            if (const int axis = (loops.axis[0] + k) % rank;
                extent[axis] > 1 && o->stride[axis] != 0)
                *end++ = axis;
        dense_copy input(*o, {order.begin(), end}, extent, 0);
        bytes += input.bytes();
        o->data = memory.allocate(input.bytes());
        if (how.runs()) input.fill(o->data);
    }
    return bytes;
}

/// Runs a stage whose result goes through a buffer. With `packs`, so does each input that is not
/// dense.
[[gnu::noinline]] inline void run_with_copies(const action& how, const light_stage& s,
                                              light_loops& loops, bool packs, arena& memory) {
    const stage_kernels& kernels = *s.info.kernels;
    const int rank = s.info.rank;
    index_t terms = 1;
    for (int k = 0; k < rank; ++k) terms *= contains(loops.reduced, k) ? loops.extent[k] : 1;
    const index_t results = loops.elements / terms;
    if (packs) { // the lanes keep to the innermost axis, unless that leaves short rows
        int innermost = 0;
        while (innermost + 1 < rank && loops.extent[innermost] == 1) ++innermost;
        const bool takes_results =
            terms < least(results, short_run) || (loops.extent[innermost] >= shortest_reduced_row &&
                                                  !contains(loops.reduced, innermost));
        loops.way =
            kernels.across != nullptr && takes_results ? direction::across : direction::along;
    }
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
        // An operand that is constant along one of those two loops stays so.
        axis_set varies = 0, constant = 0;
        for (int k = 0; k < rank; ++k) varies |= o->stride[k] != 0 ? axis_bit(k) : 0;
        for (const axis_set loop : {loops.reduced, ~loops.reduced})
            if ((varies & loop) == 0) constant |= loop;
        const auto is_alike = [&, given = *o](const light_operand& other) {
            return other.data == given.data && other.element == given.element &&
                   std::equal(&given.stride[0], &given.stride[rank], other.stride.begin());
        };
        dense_copy input(*o, {order.begin(), end}, loops.extent.begin(), constant);
        if (input.is_dense()) continue;
        bytes += input.bytes();
        o->data = memory.allocate(input.bytes());
        if (how.runs()) input.fill(o->data);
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
        loops.is_small = s.info.is_small(loops.elements, loops.way, loops.row());
    }
    if (!how.runs())
        return how.note(*how.into, s, loops, bytes + (is_buffered ? output.bytes() : 0));
    call_kernel(s, loops, memory);
    if (is_buffered) output.copy_back(s.output().data);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
