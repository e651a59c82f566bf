// The two std::arrays that users are given. Each mends one thing about the standard's.
#pragma once

#include <tenfold/core/error.hpp>

#include <array>
#include <iosfwd>

namespace tenfold::detail::shared_types {

/// A shape or strides, which prints as (2, 3).
template <std::size_t Rank> struct axis_values : std::array<index_t, Rank> {
    /// A template, so that braces still mean the class's own assignment.
    template <std::same_as<std::array<index_t, Rank>> Array>
    constexpr axis_values& operator=(const Array& values) {
        return *this = axis_values{values};
    }

    template <class Traits>
    friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                                        const axis_values& values) {
        return out << concatenate(number_list{values.data(), Rank}).c_str();
    }
};

#define TENFOLD_ACCESSOR(name, parameter, argument)                                                \
    Tensor& name(parameter)& { return list::name(argument); }                                      \
    const Tensor& name(parameter) const& { return list::name(argument); }                          \
    Tensor name(parameter)&& { return std::move(list::name(argument)); }

/// Tensors that are temporaries if their list is one, so that a formula keeps them alive.
template <class Tensor, std::size_t Count> struct tensor_list : std::array<Tensor, Count> {
    using list = std::array<Tensor, Count>;

    TENFOLD_ACCESSOR(operator[], std::size_t k, k)
    TENFOLD_ACCESSOR(at, std::size_t k, k)
    TENFOLD_ACCESSOR(front, , )
    TENFOLD_ACCESSOR(back, , )
};

#undef TENFOLD_ACCESSOR

} // namespace tenfold::detail::shared_types

// NOLINTBEGIN(bugprone-std-namespace-modification): for structured bindings of our own types
template <std::size_t Rank>
struct std::tuple_size<tenfold::detail::axis_values<Rank>>
    : std::integral_constant<std::size_t, Rank> {};
template <std::size_t K, std::size_t Rank>
struct std::tuple_element<K, tenfold::detail::axis_values<Rank>> {
    using type = tenfold::index_t;
};

template <class Tensor, std::size_t Count>
struct std::tuple_size<tenfold::detail::tensor_list<Tensor, Count>>
    : std::integral_constant<std::size_t, Count> {};
template <std::size_t K, class Tensor, std::size_t Count>
struct std::tuple_element<K, tenfold::detail::tensor_list<Tensor, Count>> {
    using type = Tensor;
};
// NOLINTEND(bugprone-std-namespace-modification)
