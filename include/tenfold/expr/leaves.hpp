// The leaves of an expression tree, and `hold`, which turns any argument into a node.
#pragma once

#include <tenfold/expr/steps.hpp>

#include <memory>
#include <utility>

namespace tenfold::detail::inline TENFOLD_ABI {

namespace abi_types {

/// Elements that someone else owns. Element is const except in the destination of an assignment.
template <class Element, class Extents, class Memory>
struct [[nodiscard]] operand_node : lazy<operand_node<Element, Extents, Memory>, node_kind::operand,
                                         std::remove_const_t<Element>, Extents, Memory> {
    using operand_node::lazy::lazy;
    using operand_node::lazy::operator=;

    Element* first;
    dims<Extents::rank> strides;

    TENFOLD_INLINE constexpr operand_node(Element* data, const Extents& extents,
                                          const dims<Extents::rank>& steps)
        : operand_node::lazy(extents), first(data), strides(steps) {}

    TENFOLD_INLINE constexpr const operand_node& elements() const { return *this; }
};

} // namespace abi_types

template <class N> inline constexpr bool is_operand_node = false;
template <class Element, class Extents, class Memory>
inline constexpr bool is_operand_node<operand_node<Element, Extents, Memory>> = true;

/// The elements of a tensor or view, to be read.
template <stored X> TENFOLD_INLINE constexpr auto elements_of(const X& x) {
    return operand_node<const value_t<X>, extents_t<X>, memory_t<X>>(data_of(x), extents_of(x),
                                                                     strides_of(x));
}

namespace abi_types {

/// A tensor that was a temporary. Copies of the node share it, unless it is inline and not large.
template <stored Tensor>
class [[nodiscard]] owner_node : public lazy<owner_node<Tensor>, node_kind::operand,
                                             value_t<Tensor>, extents_t<Tensor>, memory_t<Tensor>> {
    static constexpr bool by_value = extents_t<Tensor>::is_static &&
                                     std::same_as<memory_t<Tensor>, host_memory> &&
                                     sizeof(Tensor) <= most_inline_bytes;

  public:
    using owner_node::lazy::lazy;
    using owner_node::lazy::operator=;
    template <stored From>
    constexpr explicit owner_node(From&& tensor)
        : owner_node::lazy(extents_of(tensor)), tensor_(keep(std::forward<From>(tensor))) {}

    constexpr auto elements() const {
        if constexpr (by_value) return elements_of(tensor_);
        else return elements_of(*tensor_);
    }
    const std::shared_ptr<Tensor>& shared() const
        requires(!by_value)
    {
        return tensor_;
    }

  private:
    template <stored From> static constexpr auto keep(From&& tensor) {
        if constexpr (by_value) return std::forward<From>(tensor);
        else return std::make_shared<Tensor>(std::forward<From>(tensor));
    }

    std::conditional_t<by_value, Tensor, std::shared_ptr<Tensor>> tensor_;
};

/// A C++ scalar.
template <class T>
struct [[nodiscard]] scalar_node
    : lazy<scalar_node<T>, node_kind::scalar, T, extents<>, any_memory> {
    using scalar_node::lazy::operator=;

    T value;

    TENFOLD_INLINE constexpr explicit scalar_node(T from)
        : scalar_node::lazy({}), value(std::move(from)) {}
};

/// The generator: the element at index i is the dot product of i and `strides`. It is an operand
/// whose position is its value, so every shape op treats it as it treats memory.
template <class Extents>
struct [[nodiscard]] index_node
    : lazy<index_node<Extents>, node_kind::index, index_t, Extents, any_memory> {
    using index_node::lazy::operator=;

    dims<Extents::rank> strides;

    constexpr index_node(const Extents& extents, const dims<Extents::rank>& steps)
        : index_node::lazy(extents), strides(steps) {}
};

} // namespace abi_types

// For a formula of 16-bit floats: see unrounded.hpp.
template <class N> inline constexpr bool is_unrounded = false;
template <node X> TENFOLD_INLINE constexpr auto hold_unrounded(X&& x);

/// The node that keeps `x` in an expression. It refers only to what has a name.
template <operand_like X> TENFOLD_INLINE constexpr auto hold(X&& x) {
    using plain = std::remove_cvref_t<X>;
    if constexpr (node<X>) {
        if constexpr (is_unrounded<plain>) return hold_unrounded(std::forward<X>(x));
        else if constexpr (is_kept_whole<X, X>) return marked_t<X>(std::forward<X>(x));
        else return sealer(x).keep<kept_t<X, X>>(std::forward<X>(x));
    } else if constexpr (borrowed<X>) return elements_of(x);
    else if constexpr (stored<X>) return owner_node<plain>(std::forward<X>(x));
    else if constexpr (expression<X>) return x.as_node();
    else return scalar_node<operand_value_t<X>>(std::forward<X>(x));
}

template <operand_like X> using held_t = decltype(hold(std::declval<X>()));

} // namespace tenfold::detail::inline TENFOLD_ABI
