// The walk that finds the operands of a stage in its tree, in the order of its formula.
#pragma once

#include <tenfold/plan/lower.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// The numbers of a map's children, or none for another node.
template <class N> inline constexpr std::integer_sequence<int> argument_numbers{};
template <node N>
    requires(N::tag == node_kind::map)
inline constexpr typename decltype(N::children)::indices argument_numbers<N>{};

/// Stands above a node that is not to be cut off or hoisted.
struct no_parent {};

template <class Cuts, class Sink, class Parent, node N, class Operand, int... Is>
TENFOLD_INLINE Operand* find_under(Sink& sink, const Parent& parent, const N& n, Operand* to,
                                   std::integer_sequence<int, Is...>);

template <class Cuts, class Parent, node N> constexpr bool has_own_stage() {
    if constexpr (node<Parent>) return is_stage(N::tag) || Cuts::template cuts<N, Parent>;
    else return is_stage(N::tag);
}

/// Sets the operands of a node's formula, from `to` on, and returns their end. Their strides are
/// over the node's axes, from the last. The Sink says what an operand is:
///
///     set_elements(operand, node), set_generator(operand, node)
///     set_result<Cuts>(operand, node)    reads the node's own stage
///     set_hoisted<Cuts>(operands, node)  the first does, in place of them all
///     push(node, operands)               takes a shape op, or a gather and its indices, into them
template <class Cuts, class Sink, node N, class Operand>
TENFOLD_INLINE Operand* find_operands(Sink& sink, const N& n, Operand* to) {
    return find_under<Cuts>(sink, no_parent{}, n, to, argument_numbers<N>);
}

/// The same for a child, which may have a stage of its own.
template <class Cuts, class Sink, node Parent, node Child, class Operand>
TENFOLD_INLINE Operand* find_operands(Sink& sink, const Parent& parent, const Child& child,
                                      Operand* to) {
    return find_under<Cuts>(sink, parent, child, to, argument_numbers<Child>);
}

/// A map calls this for its children with nothing between, since g++ optimises all that is forced
/// inline anew at each level of calls.
template <class Cuts, class Sink, class Parent, node N, class Operand, int... Is>
TENFOLD_INLINE Operand*
find_under([[maybe_unused]] Sink& sink, [[maybe_unused]] const Parent& parent,
           [[maybe_unused]] const N& n, Operand* const to, std::integer_sequence<int, Is...>) {
    using suspended = typename Cuts::suspended;
    Operand* end = to;
    if constexpr (node<Parent> && !has_own_stage<Cuts, Parent, N>()) {
        if constexpr (may_be_hoisted<Cuts, Parent, N>()) {
            if (n.size() < parent.size()) [[unlikely]] {
                end += formula_t<Cuts, N>::operands;
                sink.template set_hoisted<Cuts>(to, end, n);
                return end;
            }
        }
    }
    if constexpr (has_own_stage<Cuts, Parent, N>()) {
        sink.template set_result<Cuts>(*end++, n);
    } else if constexpr (N::tag == node_kind::operand) {
        sink.set_elements(*end++, n.elements());
    } else if constexpr (N::tag == node_kind::index) {
        sink.set_generator(*end++, n);
    } else if constexpr (N::tag == node_kind::step) {
        end = find_operands<Cuts>(sink, n.child, to);
    } else if constexpr (N::tag == node_kind::map) {
        ((end = find_under<Cuts>(
              sink, n, slot<Is>(n.children), end,
              argument_numbers<std::remove_cvref_t<decltype(slot<Is>(n.children))>>)),
         ...);
    } else if constexpr (N::tag == node_kind::gather) {
        if constexpr (has_stored_indices<Cuts, N>)
            find_operands<suspended>(sink, n, n.indices(), to);
        else sink.template set_result<Cuts>(*to, n.indices());
        end = find_operands<suspended>(sink, n, n.source(), to + 1);
        sink.push(n, to, end);
    } else if constexpr (N::tag != node_kind::scalar) {
        end = find_under<suspended>(sink, n, n.child, to, argument_numbers<decltype(n.child)>);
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
