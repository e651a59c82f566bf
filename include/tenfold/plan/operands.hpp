// The walk that finds the operands of a stage in its tree, in the order of its formula.
#pragma once

#include <tenfold/plan/lower.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// Sets the operands of a node's formula, from `to` on, and returns their end. Their strides are
/// over the node's axes, from the last. The Sink says what an operand is:
///
///     set_elements(operand, node), set_generator(operand, node)
///     set_result<Cuts>(operand, node)    reads the node's own stage
///     set_hoisted<Cuts>(operands, node)  the first does, in place of them all
///     push(node, operands)               takes a shape op, or a gather and its indices, into them
template <class Cuts, class Sink, node N, class Operand>
TENFOLD_INLINE Operand* find_operands(Sink& sink, const N& n, Operand* to);

/// The same for a child, which may have a stage of its own.
template <class Cuts, class Sink, node Parent, node Child, class Operand>
TENFOLD_INLINE Operand* find_operands(Sink& sink, [[maybe_unused]] const Parent& parent,
                                      const Child& child, Operand* to) {
    if constexpr (Cuts::template cuts<Child, Parent>) {
        sink.template set_result<Cuts>(*to, child);
        return to + 1;
    } else {
        if constexpr (may_be_hoisted<Cuts, Parent, Child>()) {
            if (child.size() < parent.size()) [[unlikely]] {
                Operand* const end = to + formula_t<Cuts, Child>::operands;
                sink.template set_hoisted<Cuts>(to, end, child);
                return end;
            }
        }
        return find_operands<Cuts>(sink, child, to);
    }
}

template <class Cuts, class Sink, node N, class Operand, int... Is>
TENFOLD_INLINE Operand* find_in_each(Sink& sink, const N& n, Operand* to,
                                     std::integer_sequence<int, Is...>) {
    return ((to = find_operands<Cuts>(sink, n, slot<Is>(n.children), to)), ...);
}

template <class Cuts, class Sink, node N, class Operand>
TENFOLD_INLINE Operand* find_operands([[maybe_unused]] Sink& sink, [[maybe_unused]] const N& n,
                                      Operand* const to) {
    using suspended = typename Cuts::suspended;
    Operand* end = to;
    if constexpr (is_stage(N::tag)) {
        sink.template set_result<Cuts>(*end++, n);
    } else if constexpr (N::tag == node_kind::operand) {
        sink.set_elements(*end++, n.elements());
    } else if constexpr (N::tag == node_kind::index) {
        sink.set_generator(*end++, n);
    } else if constexpr (N::tag == node_kind::step) {
        end = find_operands<Cuts>(sink, n.child, to);
    } else if constexpr (N::tag == node_kind::map) {
        end = find_in_each<Cuts>(sink, n, to, typename decltype(n.children)::indices{});
    } else if constexpr (N::tag == node_kind::gather) {
        if constexpr (has_stored_indices<Cuts, N>)
            find_operands<suspended>(sink, n, n.indices(), to);
        else sink.template set_result<Cuts>(*to, n.indices());
        end = find_operands<suspended>(sink, n, n.source(), to + 1);
        sink.push(n, to, end);
    } else if constexpr (N::tag != node_kind::scalar) {
        end = find_operands<suspended>(sink, n, n.child, to);
        sink.push(n, to, end);
    }
    return end;
}

/// Takes strides, which are listed from the last axis, through a map. Returns the offset.
template <int Out, int In, index_t Room>
TENFOLD_INLINE index_t push_map(const index_map<Out, In>& map, array<index_t, Room>& stride) {
    dims<In> before{};
    TENFOLD_UNROLL
    for (int k = 0; k < In; ++k) before[k] = std::exchange(stride[In - 1 - k], 0);
    const dims<Out> after = map.strides(before);
    TENFOLD_UNROLL
    for (int k = 0; k < Out; ++k) stride[Out - 1 - k] = map.shape[k] == 1 ? 0 : after[k];
    return map.offset(before);
}

} // namespace tenfold::detail::inline TENFOLD_ABI
