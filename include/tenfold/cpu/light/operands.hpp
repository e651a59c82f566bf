// Where the light way finds the operands of a stage: in place, or in a copy that it makes.
#pragma once

#include <tenfold/cpu/kernels/table.hpp>
#include <tenfold/cpu/light/stage.hpp>
#include <tenfold/expr/known_parts.hpp>
#include <tenfold/ops/gather.hpp>
#include <tenfold/plan/byte_range.hpp>
#include <tenfold/plan/operands.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Where the result of a stage is: see `light_operand`.
struct light_result {
    const void* data;
    int stage;
};

/// Sets an operand's strides, and zeros after them for the axes that it is broadcast along.
template <class T, int Room, index_t Rank>
TENFOLD_INLINE void set_strided(light_operand& o, light_result at,
                                const array<index_t, Rank>& shape,
                                const array<index_t, Rank>& strides) {
    o.data = at.data;
    o.element = backend::element<T>();
    o.stage = at.stage;
    for_each_index(static_count<Room>{}, [&](int k) TENFOLD_ALWAYS_INLINE {
        o.stride[k] = k < Rank && shape[Rank - 1 - k] != 1 ? strides[Rank - 1 - k] : 0;
    });
}

/// What the stages of one evaluation share. One stage needs neither `memory` nor `known`.
struct light_context {
    const action& how;
    arena* memory = nullptr;
    known_parts<light_result>* known = nullptr;
};

/// Walks the tree of one stage, in which no node has more than Room axes. With Shares, a stage that
/// occurs again is not run again. With Watches, it notes whether it meets some memory: the compiler
/// often knows the strides here, and that spares most statements the test for overlap.
template <bool Shares, int Room, bool Watches = false> struct light_walk : light_context {
    byte_range watched{};
    bool has_met = false;

    template <node N> static TENFOLD_INLINE void set_output(light_operand& o, const N& n) {
        set_strided<value_t<N>, Room>(o, {n.first, none}, shape_of(n), n.strides);
    }

    // For find_operands.
    template <node N> TENFOLD_INLINE void set_elements(light_operand& o, const N& n) {
        set_output(o, n);
        if constexpr (Watches) has_met |= reach_of(n).meets(watched);
    }

    template <node N> static TENFOLD_INLINE void set_generator(light_operand& o, const N& n) {
        set_strided<index_t, Room>(o, {nullptr, generated}, shape_of(n), n.strides);
    }

    /// Stores the values of the generators in a node, whose shape ops are in their strides by now.
    template <node N>
    TENFOLD_INLINE void store_generators([[maybe_unused]] const N& n,
                                         [[maybe_unused]] light_operand* first,
                                         [[maybe_unused]] light_operand* end) const {
        if constexpr (census_of<N>.has(node_kind::index))
            for (light_operand* o = first; o != end; ++o)
                if (o->stage == generated)
                    o->data = copy_positions(request(*o, shape_of(n))), o->stage = none;
    }

    // These two run stages: see walk.hpp.
    template <class Cuts, node N> TENFOLD_INLINE void set_result(light_operand& o, const N& n);

    template <class Cuts, node N>
    [[gnu::cold]] void set_hoisted(light_operand* first, light_operand* end, const N& n) const;

    template <node N>
    TENFOLD_INLINE void push(const N& n, light_operand* first, light_operand* end) const {
        if constexpr (N::tag == node_kind::gather) {
            store_generators(n.indices(), first, first + 1);
            store_generators(n.source(), first + 1, end);
            if (how.runs()) check_indices(n.range, *first, shape_of(n));
            for (light_operand* o = first + 1; o != end; ++o) {
                constexpr int rank = rank_v<decltype(n.source())>;
                const index_t scale = rank == 0 ? 0 : o->stride[rank - 1 - n.axis];
                o->data = advanced(o->data, push_map(n.map, o->stride) * o->element->size);
                o->data = copy_gathered(request(*o, shape_of(n)), *first, scale);
            }
            std::fill_n(first->stride.begin(), Room, 0); // no kernel reads the indices
        } else {
            if constexpr (N::tag != node_kind::reindex) store_generators(n.child, first, end);
            for (light_operand* o = first; o != end; ++o) {
                if constexpr (N::tag == node_kind::reindex)
                    o->data = advanced(o->data, push_map(n.map, o->stride) * o->element->size);
                else if constexpr (N::tag == node_kind::reshape)
                    o->data = copy_reshaped(request(*o, shape_of(n)), shape_of(n.child));
                else
                    o->data =
                        copy_padded(request(*o, shape_of(n)), shape_of(n.child), n.start, n.ends);
            }
        }
    }

  private:
    /// In place of a stage: the position is the value.
    static constexpr int generated = none - 1;

    copy_request request(light_operand& o, shape_ref shape) const {
        return {*memory, *o.element, o.data, o.stride.begin(), shape, how.runs()};
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
