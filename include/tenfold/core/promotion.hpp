// Element types, their kinds, and the type in which two of them meet.
#pragma once

#include <tenfold/core/float16.hpp>

#include <complex>
#include <concepts>
#include <type_traits>

namespace tenfold::detail {

template <class T> inline constexpr bool is_complex = false;
template <class T> inline constexpr bool is_complex<std::complex<T>> = true;

/// Values convert implicitly within a kind and to the kinds after it.
enum class kind { boolean, integer, floating, complex, custom };

template <class T>
inline constexpr kind kind_of = std::same_as<T, bool> ? kind::boolean
                                : std::integral<T>    ? kind::integer
                                : arithmetic<T>       ? kind::floating
                                : is_complex<T>       ? kind::complex
                                                      : kind::custom;

template <class From, class To>
concept converts_upward = kind_of<From> <= kind_of<To>;

template <std::size_t Bytes>
using signed_of_size = std::conditional_t<
    Bytes == 1, std::int8_t,
    std::conditional_t<Bytes == 2, std::int16_t,
                       std::conditional_t<Bytes == 4, std::int32_t, std::int64_t>>>;

template <class A, class B> constexpr auto promote_pair() {
    using std::type_identity;
    if constexpr (std::same_as<A, B>) {
        return type_identity<A>{};
    } else if constexpr (kind_of<A> < kind_of<B>) {
        return promote_pair<B, A>();
    } else if constexpr (is_complex<A> && is_complex<B>) {
        return promote_pair<A, typename B::value_type>();
    } else if constexpr (is_complex<A> && std::floating_point<B>) {
        return type_identity<std::complex<std::common_type_t<typename A::value_type, B>>>{};
    } else if constexpr (kind_of<A> != kind_of<B>) {
        return type_identity<A>{};
    } else if constexpr (kind_of<A> != kind::integer) {
        return std::common_type<computed_t<A>, computed_t<B>>{};
    } else if constexpr (std::is_signed_v<A> == std::is_signed_v<B>) {
        return std::conditional<sizeof(A) >= sizeof(B), A, B>{};
    } else if constexpr (std::is_unsigned_v<A>) {
        return promote_pair<B, A>();
    } else {
        return std::conditional<(sizeof(A) > sizeof(B)), A, signed_of_size<2 * sizeof(B)>>{};
    }
}

/// PyTorch's promote_types. A signed integer and uint64 give int64.
template <class A, class B> using promote_t = typename decltype(promote_pair<A, B>())::type;

/// The types met so far, by strength: those of tensors and those of C++ scalars. Either may be
/// void.
template <class Strong, class Weak> struct promotion {
    static constexpr auto resolve() {
        using std::type_identity;
        if constexpr (std::is_void_v<Weak>) return type_identity<Strong>{};
        else if constexpr (!std::is_void_v<Strong> && converts_upward<Weak, Strong>)
            return type_identity<Strong>{};
        else if constexpr (kind_of<Weak> == kind::integer) return type_identity<std::int64_t>{};
        else if constexpr (is_complex<Weak> && std::floating_point<computed_t<Strong>>)
            return type_identity<std::complex<computed_t<Strong>>>{};
        else return type_identity<Weak>{};
    }
    using type = typename decltype(resolve())::type;
};

template <class A, class B> constexpr auto promote_optional() {
    if constexpr (std::is_void_v<A>) return std::type_identity<B>{};
    else if constexpr (std::is_void_v<B>) return std::type_identity<A>{};
    else return promote_pair<A, B>();
}

/// Folds promotions: `decltype((promotion<...>{} | ...))::type`.
template <class S1, class W1, class S2, class W2>
constexpr promotion<typename decltype(promote_optional<S1, S2>())::type,
                    typename decltype(promote_optional<W1, W2>())::type>
operator|(promotion<S1, W1>, promotion<S2, W2>) {
    return {};
}

/// An integer type that float cannot hold exactly.
template <class T>
concept wide_integer = std::integral<T> && sizeof(T) > 2;

/// The result type of sqrt, mean and true division.
template <class T> using floating_t = std::conditional_t<std::integral<T>, float, T>;

/// That of the ops that only NumPy has.
template <class T> using real_or_double_t = std::conditional_t<std::integral<T>, double, T>;

} // namespace tenfold::detail
