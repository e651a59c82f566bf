// What counts as an expression, and what may stand beside one.
#pragma once

#include <tenfold/core/extents.hpp>
#include <tenfold/core/promotion.hpp>

#include <concepts>
#include <type_traits>

namespace tenfold {

/// A tensor, a view, or a formula over them.
template <class X>
concept expression = requires { typename std::remove_cvref_t<X>::tenfold_expression; };

namespace detail {

template <expression X> using value_t = typename std::remove_cvref_t<X>::value_type;
template <expression X> using extents_t = typename std::remove_cvref_t<X>::extents_type;
template <expression X> using memory_t = typename std::remove_cvref_t<X>::memory_type;
template <expression X> inline constexpr int rank_v = extents_t<X>::rank;

/// An expression that only all processes together can evaluate, so nothing does that implicitly.
template <class X>
concept sharded = expression<X> && std::same_as<memory_t<X>, sharded_memory>;

/// A user's own number. Containers and matrices with arithmetic are told apart by their size().
template <class T>
concept custom_number = std::is_class_v<T> && !expression<T> && !float16<T> &&
                        !requires(const T& a) { a.size(); } && requires(const T& a) {
                            { a + a } -> std::convertible_to<T>;
                            { a* a } -> std::convertible_to<T>;
                        } && std::copyable<T>; // last: copying a tuple of tensors asks this again

/// A C++ scalar.
template <class T>
concept number = arithmetic<std::remove_cvref_t<T>> || enumerator<std::remove_cvref_t<T>> ||
                 custom_number<std::remove_cvref_t<T>>;

template <class X>
concept operand_like = expression<X> || number<X>;

/// An operand's rank and element type, where a C++ scalar counts as rank 0.
template <class X> struct operand_traits {
    static constexpr int rank = 0;
    using value_type = std::remove_cvref_t<X>;
};
template <class X>
    requires enumerator<std::remove_cvref_t<X>>
struct operand_traits<X> : operand_traits<decltype(+std::declval<X>())> {};
template <expression X> struct operand_traits<X> {
    static constexpr int rank = rank_v<X>;
    using value_type = value_t<X>;
};
template <class X> inline constexpr int operand_rank = operand_traits<X>::rank;
template <class X> using operand_value_t = typename operand_traits<X>::value_type;

/// The operands of an elementwise op: scalars may stand anywhere, but not everywhere.
template <class... Xs>
concept operands = (expression<Xs> || ...) && (operand_like<Xs> && ...);

/// An expression whose elements are in memory: a tensor or a view.
template <class X>
concept stored = expression<X> && requires { std::remove_cvref_t<X>::owns_elements; };

/// A tensor, and so row-major, in the given memory.
template <class X, class Memory>
concept owned_in =
    stored<X> && std::remove_cvref_t<X>::owns_elements && std::same_as<memory_t<X>, Memory>;

/// An argument `X&&` that is a tensor and has no name.
template <class X>
concept temporary_tensor =
    stored<X> && !std::is_lvalue_reference_v<X> && std::remove_cvref_t<X>::owns_elements;

/// Stored elements that outlive the argument `X&&`: those of a plain view, or of anything named.
template <class X>
concept borrowed =
    stored<X> && (std::is_lvalue_reference_v<X> || !std::remove_cvref_t<X>::keeps_elements);

} // namespace detail

/// An expression whose type shows that it has no elements.
template <class X>
concept statically_empty = expression<X> && detail::extents_t<X>::is_empty;

} // namespace tenfold
