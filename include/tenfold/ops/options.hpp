// The arguments that follow a reduction's operand, and the result of ops that also give indices.
#pragma once

#include <tenfold/core/axes.hpp>
#include <tenfold/core/concepts.hpp>

/// @page reductions

namespace tenfold {

struct keepdims_t {};
/// Keeps each reduced axis, with extent 1, so that the result broadcasts against the operand.
inline constexpr keepdims_t keepdims{};

template <class T> struct dtype_t {
    using type = T;
};
/// Converts the operand to T, which is then the type of the result.
template <class T> inline constexpr dtype_t<T> dtype{};

/// What a variance subtracts from the number of elements: 0 by default, 1 for a sample.
struct correction {
    double value;
    template <class T>
        requires std::is_arithmetic_v<T> || detail::enumerator<T>
    constexpr explicit correction(T by) : value(static_cast<double>(by)) {}
};

/// The p of a p-norm, or how many times `diff` is applied.
struct order {
    double value;
    template <class T>
        requires std::is_arithmetic_v<T> || detail::enumerator<T>
    constexpr explicit order(T of) : value(static_cast<double>(of)) {}
};

/// Reduces as if one more element had this value.
template <detail::number T> struct initial {
    T value;
    constexpr explicit initial(T from) : value(std::move(from)) {}
};

template <detail::enumerator E> initial(E) -> initial<detail::operand_value_t<E>>;

/// `{values, indices}`: the result of `cummin`, `cummax`, `sort` and `topk`.
template <expression Values, expression Indices> struct TENFOLD_NODISCARD_ASSIGNABLE with_indices {
    Values values;
    Indices indices;
};

namespace detail {

/// A set of options.
enum option : unsigned {
    axes_option = 1,
    keepdims_option = 2,
    dtype_option = 4,
    correction_option = 8,
    initial_option = 16,
    order_option = 32,
    norm_option = 64,
    length_option = 128
};

template <class T> inline constexpr unsigned option_of = axes_like<T> ? axes_option : 0u;
template <> inline constexpr unsigned option_of<all_axes> = axes_option;
template <> inline constexpr unsigned option_of<keepdims_t> = keepdims_option;
template <class T> inline constexpr unsigned option_of<dtype_t<T>> = dtype_option;
template <> inline constexpr unsigned option_of<correction> = correction_option;
template <> inline constexpr unsigned option_of<order> = order_option;
template <class T> inline constexpr unsigned option_of<initial<T>> = initial_option;

template <class T>
concept reduction_option = option_of<T> != 0;

template <unsigned Option, class... Options>
inline constexpr bool has_option = ((option_of<Options> == Option) || ...);

/// The option of one kind, or `fallback`.
template <unsigned Option, class Fallback> constexpr Fallback option_or(Fallback fallback) {
    return fallback;
}
template <unsigned Option, class Fallback, class First, class... Rest>
constexpr auto option_or([[maybe_unused]] Fallback fallback, [[maybe_unused]] const First& first,
                         [[maybe_unused]] const Rest&... rest) {
    if constexpr (option_of<First> == Option) return first;
    else return option_or<Option>(fallback, rest...);
}

/// The type that `dtype` names, or Default.
template <class Default, class... Options>
using dtype_or_t = typename decltype(option_or<dtype_option>(dtype_t<Default>{},
                                                             std::declval<Options>()...))::type;

/// Checks options against those that an op takes beside its axes and keepdims.
template <unsigned Allowed, class... Options> constexpr void check_options() {
    constexpr unsigned given = (option_of<Options> | ... | 0u);
    static_assert(
        given == (option_of<Options> + ... + 0u),
        "tenfold: an option is given twice; list several axes in braces, as in sum(x, {0, 2})");
    static_assert((given & ~(Allowed | axes_option | keepdims_option)) == 0,
                  "tenfold: this reduction does not take that option");
}

} // namespace detail
} // namespace tenfold
