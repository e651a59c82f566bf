// The node of a transform: a routine that is given its operands in memory, and works on whole
// lines. It is always sealed, so no formula's type holds one.
#pragma once

#include <tenfold/expr/leaves.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// The base of a transform's routine, which holds its parameters. A back end runs it: see
/// `transform_library`.
struct routine_base {
    /// The lines that it takes side by side, so that a tile had better not have fewer.
    index_t lines_at_once = 1;
};

namespace abi_types {

/// The first child has the result's shape, but perhaps along `whole`, and each line of the result
/// depends on the same line of it. Every line may read all of the other children.
template <class Key, class T, class Extents, node... Children>
struct basic_transform_node : lazy<basic_transform_node<Key, T, Extents, Children...>,
                                   node_kind::transform, T, Extents, joint_memory_t<Children...>> {
    using routine_type = typename Key::type;

    const char* name;
    routine_type routine;
    tuple<Children...> children;
    axis_set whole; ///< the axis of the lines, or none if any box can be computed alone

    basic_transform_node(const char* op, const routine_type& r, const Extents& extents,
                         axis_set along, Children&&... operands)
        : basic_transform_node::lazy(extents), name(op), routine(r),
          children{{std::move(operands)}...}, whole(along) {}
};

} // namespace abi_types

/// Whether a node's elements will be in memory, where strides reach them.
template <class N>
inline constexpr bool is_strided = N::tag == node_kind::operand || N::tag == node_kind::sealed;
template <class N>
    requires(N::tag == node_kind::reindex)
inline constexpr bool is_strided<N> = is_strided<decltype(N::child)>;

/// `x` with elements of type T in memory. A formula is sealed, and so has a stage of its own.
template <class T, class Memory, expression X> auto as_strided(X&& x) {
    if constexpr (is_strided<held_t<X>> && std::same_as<value_t<X>, T>)
        return hold(std::forward<X>(x));
    else return sealed_as<T, extents_t<X>, Memory>(std::forward<X>(x));
}

template <class T, std::derived_from<routine_base> Routine, index_t Rank, node... Children>
    requires(is_strided<Children> && ...)
auto make_transform(const char* op, const Routine& routine, const array<index_t, Rank>& shape,
                    axis_set whole, Children... children) {
    using extents = dynamic_extents<Rank>;
    using memory = joint_memory_t<Children...>;
    check_shape(op, shape, sizeof(T));
    return sealed_node<T, extents, memory>(
        extents(shape), seal<memory>(basic_transform_node<key_of<Routine>, T, extents, Children...>(
                            op, routine, extents(shape), whole, std::move(children)...)));
}

/// The same elements under other extents, of the same size.
template <class Extents, class T, class From, class Memory>
auto under_extents(sealed_node<T, From, Memory> x, const Extents& extents) {
    return sealed_node<T, Extents, Memory>(extents, std::move(x.body));
}

} // namespace tenfold::detail::inline TENFOLD_ABI
