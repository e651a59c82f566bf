// New tensors of a given shape. Extents are integers and fixed<N>, or one std::array,
// or a list in braces.
#pragma once

#include <tenfold/tensor/tensor.hpp>

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

template <class T, class... Ns> constexpr auto allocated(const char* op, const Ns&... extents) {
    const auto shape = checked_extents<T>(op, extents...);
    return tensor_under_t<sequenced_policy, T, std::remove_const_t<decltype(shape)>>(
        uninitialized_t{}, shape);
}

template <stored Tensor, number V> constexpr Tensor filled_with(Tensor result, const V& value) {
    result = hold_rounded<value_t<Tensor>>(value).value;
    return result;
}

template <class T, class Default>
using or_default_t = std::conditional_t<std::is_void_v<T>, Default, T>;

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// A tensor whose elements are yet to be written.
template <class T = double, class... Ns>
    requires detail::shape_like<Ns...>
constexpr auto empty(const Ns&... extents) {
    return detail::allocated<T>("empty", extents...);
}

template <class T = double, class... Ns>
    requires detail::shape_like<Ns...>
constexpr auto zeros(const Ns&... extents) {
    return detail::filled_with(detail::allocated<T>("zeros", extents...), 0);
}

template <class T = double, class... Ns>
    requires detail::shape_like<Ns...>
constexpr auto ones(const Ns&... extents) {
    return detail::filled_with(detail::allocated<T>("ones", extents...), 1);
}

/// Without T, the elements have the type of `value`.
template <class T = void, detail::number V, class... Ns>
    requires detail::shape_like<Ns...>
constexpr auto full(const V& value, const Ns&... extents) {
    return detail::filled_with(
        detail::allocated<detail::or_default_t<T, detail::operand_value_t<V>>>("full", extents...),
        value);
}

template <class T = double, std::size_t N>
constexpr auto empty(const detail::any_integer (&extents)[N]) {
    return tenfold::empty<T>(detail::to_array(extents));
}
template <class T = double, std::size_t N>
constexpr auto zeros(const detail::any_integer (&extents)[N]) {
    return tenfold::zeros<T>(detail::to_array(extents));
}
template <class T = double, std::size_t N>
constexpr auto ones(const detail::any_integer (&extents)[N]) {
    return tenfold::ones<T>(detail::to_array(extents));
}
template <class T = void, detail::number V, std::size_t N>
constexpr auto full(const V& value, const detail::any_integer (&extents)[N]) {
    return tenfold::full<T>(value, detail::to_array(extents));
}
/// Braces cannot be the value, so they may come first, as in NumPy.
template <class T = void, detail::number V, std::size_t N>
constexpr auto full(const detail::any_integer (&extents)[N], const V& value) {
    return tenfold::full<T>(value, extents);
}

// These take the extents of x, its memory and, without T, its element type. They do not evaluate
// it.

template <class T = void, expression X> constexpr auto empty_like(const X& x) {
    return detail::tensor_for_t<X, detail::or_default_t<T, detail::value_t<X>>>(
        detail::uninitialized_t{}, detail::extents_of(x));
}
template <class T = void, expression X, detail::number V>
constexpr auto full_like(const X& x, const V& value) {
    return detail::filled_with(tenfold::empty_like<T>(x), value);
}
template <class T = void, expression X> constexpr auto zeros_like(const X& x) {
    return tenfold::full_like<T>(x, 0);
}
template <class T = void, expression X> constexpr auto ones_like(const X& x) {
    return tenfold::full_like<T>(x, 1);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
