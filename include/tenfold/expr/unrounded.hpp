// A formula of 16-bit floats is one of floats under a node that rounds. The next op takes that node
// off again, so nothing is rounded on the way, however the formula is cut into stages.
#pragma once

#include <tenfold/expr/gather.hpp>
#include <tenfold/expr/map_node.hpp>
#include <tenfold/expr/pad.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// Unlike a cast, it rounds only what is stored.
template <float16 To> struct on_store_fn : cast_fn<To> {};

template <class Child>
inline constexpr bool is_unrounded<map_node<on_store_fn<half>, Child>> = true;
template <class Child>
inline constexpr bool is_unrounded<map_node<on_store_fn<bfloat16>, Child>> = true;
template <class Child, class Extents>
inline constexpr bool is_unrounded<reindex_node<Child, Extents>> = is_unrounded<Child>;
template <class Child, class Extents>
inline constexpr bool is_unrounded<reshape_node<Child, Extents>> = is_unrounded<Child>;
template <class Child, class Extents>
inline constexpr bool is_unrounded<pad_node<Child, Extents>> = is_unrounded<Child>;
template <class Indices, class Source, class Extents>
inline constexpr bool is_unrounded<gather_node<Indices, Source, Extents>> = is_unrounded<Source>;

/// The formula of floats in an unrounded node. The node that rounds is at the top, or under one
/// shape op, since `hold` lifts it.
template <node N> TENFOLD_INLINE constexpr auto floats_in(const N& n) {
    if constexpr (N::tag == node_kind::map) return slot<0>(n.children);
    else if constexpr (N::tag == node_kind::gather)
        return gather_node<typename N::indices_type, decltype(floats_in(n.source())), extents_t<N>>(
            typename N::indices_type(n.indices()), floats_in(n.source()), n.map, n.axis, n.range);
    else if constexpr (N::tag == node_kind::reshape)
        return reshape_node(floats_in(n.child), extents_of(n));
    else return n.over(floats_in(n.child));
}

/// An expression of 16-bit floats, as floats.
template <expression X> TENFOLD_INLINE constexpr auto widened(X&& x) {
    if constexpr (!is_unrounded<std::remove_cvref_t<X>>) {
        return make_map(cast_fn<float>{}, hold(std::forward<X>(x)));
    } else if constexpr (std::is_lvalue_reference_v<X>) {
        const auto step = floats_in(x);
        return hold(step);
    } else {
        return floats_in(x);
    }
}

/// The result of an op on elements of type T, which it computed as `computed_t<T>`.
template <class T, node N> TENFOLD_INLINE constexpr auto result_for(N computed) {
    if constexpr (float16<T> && std::same_as<value_t<N>, float>)
        return make_map(on_store_fn<T>{}, std::move(computed));
    else return computed;
}

template <node X> TENFOLD_INLINE constexpr auto hold_unrounded(X&& x) {
    return result_for<value_t<X>>(hold(widened(std::forward<X>(x))));
}

} // namespace tenfold::detail::inline TENFOLD_ABI
