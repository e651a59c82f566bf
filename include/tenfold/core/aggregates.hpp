// An array and a tuple that, unlike the standard ones, work in CUDA kernels without a flag.
#pragma once

#include <tenfold/core/config.hpp>

#include <type_traits>
#include <utility>

namespace tenfold::detail {

/// Like std::array, with signed subscripts.
template <class T, index_t N> struct array {
    T items[static_cast<std::size_t>(N > 0 ? N : 1)];

    TENFOLD_TINY TENFOLD_HD constexpr T& operator[](index_t k) { return items[k]; }
    TENFOLD_TINY TENFOLD_HD constexpr const T& operator[](index_t k) const { return items[k]; }
    TENFOLD_TINY TENFOLD_HD constexpr T* begin() { return items; }
    TENFOLD_HD constexpr T* end() { return items + N; }
    TENFOLD_TINY TENFOLD_HD constexpr const T* begin() const { return items; }
    TENFOLD_HD constexpr const T* end() const { return items + N; }

    friend constexpr bool operator==(const array& a, const array& b) {
        bool is_equal = true;
        TENFOLD_UNROLL
        for (index_t k = 0; k < N; ++k) is_equal &= a[k] == b[k];
        return is_equal;
    }
};

/// One number per axis: a shape, strides or an index.
template <int Rank> using dims = array<index_t, Rank>;

template <class... Ts> struct type_list {
    template <class... Us> constexpr type_list<Ts..., Us...> operator+(type_list<Us...>) const {
        return {};
    }
};

template <int I, class T> struct tuple_slot {
    T value;
};
template <class Indices, class... Ts> struct indexed_tuple;
template <int... Is, class... Ts>
struct indexed_tuple<std::integer_sequence<int, Is...>, Ts...> : tuple_slot<Is, Ts>... {
    using types = type_list<Ts...>;
    using indices = std::integer_sequence<int, Is...>;

    /// f(elements...)
    template <class F> TENFOLD_INLINE constexpr auto unpack(F&& f) const {
        return f(this->tuple_slot<Is, Ts>::value...);
    }
};

/// An aggregate, initialised as {{a}, {b}}, that is trivially copyable when its elements are.
template <class... Ts>
using tuple = indexed_tuple<std::make_integer_sequence<int, sizeof...(Ts)>, Ts...>;

template <int I, class T>
TENFOLD_TINY TENFOLD_HD TENFOLD_INLINE constexpr const T& slot(const tuple_slot<I, T>& from) {
    return from.value;
}
template <int I, class T>
TENFOLD_TINY TENFOLD_HD TENFOLD_INLINE constexpr T& slot(tuple_slot<I, T>& from) {
    return from.value;
}

template <int N> using static_count = std::integral_constant<int, N>;

/// Calls f(0), f(1) and so on. For a constant it is no loop, which g++ would take long to unroll.
template <class F> TENFOLD_TINY TENFOLD_INLINE void for_each_index(int count, F f) {
    for (int k = 0; k < count; ++k) f(k);
}
template <int N, class F>
TENFOLD_TINY TENFOLD_INLINE void for_each_index(static_count<N>, [[maybe_unused]] F f) {
    if constexpr (N > 0) {
        for_each_index(static_count<N - 1>{}, f);
        f(N - 1);
    }
}

template <class T> TENFOLD_TINY TENFOLD_HD constexpr T least(T a, std::type_identity_t<T> b) {
    return b < a ? b : a;
}
template <class T> TENFOLD_TINY TENFOLD_HD constexpr T most(T a, std::type_identity_t<T> b) {
    return a < b ? b : a;
}
/// Sizes have 64 bits everywhere, but size_t may have 32.
constexpr bool is_addressable(index_t bytes) { return std::in_range<std::ptrdiff_t>(bytes); }
TENFOLD_TINY inline index_t address_of(const void* pointer) {
    return static_cast<index_t>(reinterpret_cast<std::intptr_t>(pointer));
}
TENFOLD_HD constexpr index_t magnitude(index_t a) { return a < 0 ? -a : a; }
TENFOLD_HD constexpr index_t divide_up(index_t a, index_t b) {
    return a / b + (a % b != 0 ? 1 : 0);
}
TENFOLD_HD constexpr index_t round_up(index_t a, index_t b) { return divide_up(a, b) * b; }

} // namespace tenfold::detail
