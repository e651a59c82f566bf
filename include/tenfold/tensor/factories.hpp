// New tensors of a given shape. Extents are integers and fixed<N>, or one std::array,
// or a list in braces.
#pragma once

#include <tenfold/tensor/tensor.hpp>

/// @page creating Creating and wrapping
/// Extents are integers and `fixed<N>`, which stays in the type, or one `x.shape()`, or one list
/// such as `{2, 3}`.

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

/// @family extents
/// @throws value_error if an extent is negative.

/// A new tensor whose elements are yet to be written.
/// @like extents
template <class T = double, class... Ns>
    requires detail::shape_like<Ns...>
constexpr auto empty(const Ns&... extents) {
    return detail::allocated<T>("empty", extents...);
}

/// A new tensor of zeros.
/// @like extents
template <class T = double, class... Ns>
    requires detail::shape_like<Ns...>
constexpr auto zeros(const Ns&... extents) {
    return detail::filled_with(detail::allocated<T>("zeros", extents...), 0);
}

/// A new tensor of ones.
/// @like extents
template <class T = double, class... Ns>
    requires detail::shape_like<Ns...>
constexpr auto ones(const Ns&... extents) {
    return detail::filled_with(detail::allocated<T>("ones", extents...), 1);
}

/// A new tensor with `value` everywhere. Without T, it has the type of that.
/// @like extents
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
// Braces cannot be the value, so they may come first, as in NumPy.
template <class T = void, detail::number V, std::size_t N>
constexpr auto full(const detail::any_integer (&extents)[N], const V& value) {
    return tenfold::full<T>(value, extents);
}

/// @family alike
/// It has the extents of x, its memory and, without T, its element type. x is not evaluated.

/// A new tensor whose elements are yet to be written.
/// @like alike
template <class T = void, expression X> constexpr auto empty_like(const X& x) {
    return detail::tensor_for_t<X, detail::or_default_t<T, detail::value_t<X>>>(
        detail::uninitialized_t{}, detail::extents_of(x));
}
/// A new tensor with `value` everywhere.
/// @like alike
template <class T = void, expression X, detail::number V>
constexpr auto full_like(const X& x, const V& value) {
    return detail::filled_with(tenfold::empty_like<T>(x), value);
}
/// A new tensor of zeros.
/// @like alike
template <class T = void, expression X> constexpr auto zeros_like(const X& x) {
    return tenfold::full_like<T>(x, 0);
}
/// A new tensor of ones.
/// @like alike
template <class T = void, expression X> constexpr auto ones_like(const X& x) {
    return tenfold::full_like<T>(x, 1);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
