// Shapes whose extents are known at compile time, at run time, or some of each.
#pragma once

#include <tenfold/core/error.hpp>

#include <array>
#include <concepts>
#include <type_traits>
#include <utility>

namespace tenfold {

/// In a list of static extents, one that is known only at run time.
inline constexpr index_t dyn = -1;

/// An extent that stays in the type: `zeros<float>(n, fixed<3>)`.
template <index_t N> inline constexpr std::integral_constant<index_t, N> fixed{};

namespace detail {

template <class T>
concept integer = std::integral<T> && !std::same_as<T, bool>;

/// A value of an unscoped enumeration, which C++ takes for an integer.
template <class T>
concept enumerator = std::is_enum_v<T> && std::is_convertible_v<T, int>;

/// An integer of any type as an index. Unsigned values too large for one saturate, and so stay out
/// of range instead of counting from the end.
template <integer I> TENFOLD_TINY constexpr index_t to_index(I value) {
    if constexpr (std::is_unsigned_v<I> && sizeof(I) >= sizeof(index_t))
        return value > I{INT64_MAX} ? INT64_MAX : static_cast<index_t>(value);
    else return static_cast<index_t>(value);
}
template <integer I, I N> constexpr index_t to_index(std::integral_constant<I, N>) { return N; }
template <enumerator E> constexpr index_t to_index(E value) { return to_index(+value); }

/// An integer expression of rank 0, such as `argmax(x)`, is evaluated.
template <class X>
    requires(X::extents_type::rank == 0 && integer<typename X::value_type>)
constexpr index_t to_index(const X& x) {
    return to_index(x.item());
}

/// What stands for one extent or position.
template <class T>
concept extent_like = requires(const T& value) { detail::to_index(value); };

/// An element of a braced list of integers, which may then mix integer types.
struct any_integer {
    index_t value;
    template <extent_like I> constexpr any_integer(const I& from) : value(to_index(from)) {}
};

template <std::size_t N> constexpr auto to_dims(const any_integer (&list)[N]) {
    dims<int{N}> result{};
    for (int k = 0; k < int{N}; ++k) result[k] = list[k].value;
    return result;
}
template <std::size_t N> constexpr auto to_array(const any_integer (&list)[N]) {
    std::array<index_t, N> result{};
    for (std::size_t k = 0; k < N; ++k) result[k] = list[k].value;
    return result;
}
template <integer I, std::size_t N> constexpr auto to_dims(const std::array<I, N>& list) {
    dims<int{N}> result{};
    int k = 0;
    for (const I value : list) result[k++] = to_index(value);
    return result;
}

template <index_t Rank>
TENFOLD_INLINE constexpr index_t product(const array<index_t, Rank>& shape) {
    index_t size = 1;
    TENFOLD_UNROLL
    for (int k = 0; k < Rank; ++k) size *= shape[k];
    return size;
}

template <index_t Rank>
TENFOLD_INLINE constexpr auto row_major_strides(const array<index_t, Rank>& shape) {
    array<index_t, Rank> strides{};
    index_t stride = 1;
    TENFOLD_UNROLL
    for (index_t k = Rank - 1; k >= 0; --k) {
        strides[k] = stride;
        stride *= shape[k];
    }
    return strides;
}

/// Sets `a` to a * b, unless that overflows. Neither is negative.
TENFOLD_INLINE constexpr bool multiply_checked(index_t& a, index_t b) {
    if ((a | b) > INT32_MAX && b != 0 && a > INT64_MAX / b) return false;
    a *= b;
    return true;
}

/// Being const, it lets the caller keep what it knows of memory.
template <index_t Rank>
[[gnu::noinline, gnu::const]] constexpr bool has_countable_bytes(array<index_t, Rank> shape,
                                                                 index_t size) {
    for (const index_t extent : shape)
        if (extent < 0 || !multiply_checked(size, most(extent, 1))) return false;
    return true;
}

template <index_t Rank>
[[noreturn, gnu::cold, gnu::noinline]] void fail_shape(const char* op, array<index_t, Rank> shape) {
    for (const index_t extent : shape)
        if (extent < 0) fail<value_error>(op, ": shape ", shape, " has a negative extent");
    fail<shape_error>(op, ": shape ", shape, " is too large: its size overflows 64 bits");
}

/// Zeros are left out of the product, as in NumPy, so that the strides and reductions of an empty
/// tensor cannot overflow either.
template <index_t Rank>
TENFOLD_INLINE constexpr bool is_possible(const array<index_t, Rank>& shape,
                                          index_t element_size = 1) {
    if constexpr (Rank == 1) {
        return shape[0] >= 0 && shape[0] <= INT64_MAX / element_size;
    } else {
        // One test clears every ordinary shape.
        index_t bits = 0;
        TENFOLD_UNROLL
        for (int k = 0; k < Rank; ++k) bits |= shape[k];
        if (bits >> (54 / most(Rank, 1)) != 0 || element_size > 256) [[unlikely]]
            return has_countable_bytes(shape, element_size);
        return true;
    }
}

template <index_t Rank>
TENFOLD_INLINE constexpr void check_shape(const char* op, const array<index_t, Rank>& shape,
                                          index_t element_size = 1) {
    if (!is_possible(shape, element_size)) fail_shape(op, shape);
}

namespace shared_types {

/// A shape. It is an empty class when every extent is static.
template <index_t... Es> class extents {
  public:
    static constexpr int rank = sizeof...(Es);
    static constexpr dims<rank> statics{Es...};
    static constexpr bool is_static = ((Es != dyn) && ...);
    static constexpr bool is_empty = ((Es == 0) || ...);
    /// The number of elements, or dyn.
    static constexpr index_t static_size = [] {
        if constexpr (is_empty) return index_t{0};
        else if constexpr (is_static) return (Es * ... * index_t{1});
        else return dyn;
    }();

    static_assert(rank <= max_rank, "tenfold: the rank is higher than max_rank (16)");
    static_assert(((Es >= 0 || Es == dyn) && ...), "tenfold: a static extent is negative");

    constexpr extents() = default;
    /// `shape` must agree with the static extents: see `admits`.
    TENFOLD_INLINE constexpr explicit extents([[maybe_unused]] const dims<rank>& shape) {
        if constexpr (!is_static) values_ = shape;
    }

    TENFOLD_TINY TENFOLD_INLINE constexpr dims<rank> shape() const {
        if constexpr (is_static) {
            return {Es...};
        } else if constexpr (((Es == dyn) && ...)) {
            return values_;
        } else {
            int k = 0;
            return {(++k, Es == dyn ? values_[k - 1] : Es)...};
        }
    }

    /// Row-major. Constants keep a function that wraps a small matrix cheap enough to be inlined.
    TENFOLD_INLINE constexpr dims<rank> strides() const {
        if constexpr (is_static) {
            constexpr dims<rank> known = row_major_strides(statics);
            return known;
        } else {
            return row_major_strides(shape());
        }
    }

    static constexpr bool admits([[maybe_unused]] const dims<rank>& shape) {
        [[maybe_unused]] int k = 0;
        return ((++k, Es == dyn || shape[k - 1] == Es) && ...);
    }

  private:
    struct nothing {};
    [[no_unique_address]] std::conditional_t<is_static, nothing, dims<rank>> values_{};
};

} // namespace shared_types

template <index_t Rank, array<index_t, Rank> Statics,
          class = std::make_integer_sequence<index_t, Rank>>
struct extents_from;
template <index_t Rank, array<index_t, Rank> Statics, index_t... Ks>
struct extents_from<Rank, Statics, std::integer_sequence<index_t, Ks...>> {
    using type = extents<Statics[Ks]...>;
};
template <index_t Rank> constexpr index_t length_of(const array<index_t, Rank>&) { return Rank; }

/// The extents type for an array of static extents.
template <auto Statics>
using extents_for = typename extents_from<length_of(Statics), Statics>::type;

template <int Rank> constexpr dims<Rank> filled(index_t value) {
    dims<Rank> result{};
    for (index_t& item : result) item = value;
    return result;
}
template <int Rank> using dynamic_extents = extents_for<filled<Rank>(dyn)>;

/// Class<T, Es...> for extents<Es...>.
template <template <class, index_t...> class Class, class T, class Extents> struct with_extents;
template <template <class, index_t...> class Class, class T, index_t... Es>
struct with_extents<Class, T, extents<Es...>> {
    using type = Class<T, Es...>;
};

/// The most that a tensor holds inline if its type is deduced, and if no user sees it at all.
inline constexpr index_t most_inline_bytes = 1 << 20, most_hidden_bytes = 4 << 10;

/// The first extent of a tensor whose type is deduced. A large one goes to the heap as `dyn`.
template <class T, index_t First, index_t... Rest>
inline constexpr index_t deduced_extent =
    extents<First, Rest...>::static_size > most_inline_bytes / index_t{sizeof(T)} ? dyn : First;

template <class T, class Extents> struct deduced_extents {
    using type = Extents;
};
template <class T, index_t First, index_t... Rest>
struct deduced_extents<T, extents<First, Rest...>> {
    using type = extents<deduced_extent<T, First, Rest...>, Rest...>;
};

/// Whether some shape has both types.
template <class A, class B> constexpr bool may_be_equal() {
    if constexpr (A::rank != B::rank) {
        return false;
    } else {
        for (int k = 0; k < A::rank; ++k)
            if (A::statics[k] != dyn && B::statics[k] != dyn && A::statics[k] != B::statics[k])
                return false;
        return true;
    }
}

// Extents as arguments: integers and fixed<N>, or one std::array.

template <class T> inline constexpr index_t static_value = dyn;
template <class I, I N> inline constexpr index_t static_value<std::integral_constant<I, N>> = N;

template <class T>
concept integer_array = requires(const T& list) { detail::to_dims(list); } && std::is_class_v<T>;

template <class... Ns>
concept shape_like = (extent_like<Ns> && ...) || (sizeof...(Ns) == 1 && (integer_array<Ns> && ...));

template <extent_like... Ns> TENFOLD_INLINE constexpr auto listed_extents(const Ns&... ns) {
    return extents<static_value<Ns>...>(dims<sizeof...(Ns)>{to_index(ns)...});
}
template <integer I, std::size_t N> constexpr auto listed_extents(const std::array<I, N>& shape) {
    return dynamic_extents<int{N}>(to_dims(shape));
}

/// The extents of an array of T that a user listed, checked.
template <class T, class... Ns>
    requires shape_like<Ns...>
TENFOLD_INLINE constexpr auto checked_extents([[maybe_unused]] const char* op, const Ns&... ns) {
    auto result = listed_extents(ns...);
    if constexpr (!decltype(result)::is_static) check_shape(op, result.shape(), sizeof(T));
    return result;
}

} // namespace detail
} // namespace tenfold
