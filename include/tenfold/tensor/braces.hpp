// Values in nested braces.
#pragma once

#include <tenfold/tensor/memory.hpp>

#include <initializer_list>

namespace tenfold::detail {

template <class T, int Rank> struct nested_list {
    using type = std::initializer_list<typename nested_list<T, Rank - 1>::type>;
};
template <class T> struct nested_list<T, 0> {
    using type = T;
};

/// Braces nested to depth Rank, read as a tensor's values.
template <class T, int Rank> class braced_values {
    template <int Axis> using list = typename nested_list<T, Rank - Axis>::type;

  public:
    /// The lengths of the first lists. An axis under an empty list takes its static extent, or 0.
    template <class Extents> static constexpr Extents extents_of(const list<0>& values) {
        auto shape = Extents{}.shape();
        measure<0>(values, shape);
        if (!Extents::admits(shape))
            fail<shape_error>("tensor: braces of shape ", shape, " do not fit the static extents ",
                              Extents::statics, ", where -1 is any");
        return Extents(shape);
    }

    template <class Memory, int Axis = 0>
    static constexpr void copy(const list<Axis>& values, const dims<Rank>& shape, T*& to) {
        if (std::ssize(values) != shape[Axis])
            fail<shape_error>("tensor: the braces are ragged: axis ", Axis, " has lists of ",
                              shape[Axis], " and of ", values.size(), " items");
        if constexpr (Axis + 1 < Rank) {
            for (const auto& inner : values) copy<Memory, Axis + 1>(inner, shape, to);
        } else if (shape[Axis] > 0) {
            memory_traits<Memory>::copy(values.begin(), shape[Axis], to);
            to += shape[Axis];
        }
    }

  private:
    template <int Axis> static constexpr void measure(const list<Axis>& values, dims<Rank>& shape) {
        shape[Axis] = std::ssize(values);
        if constexpr (Axis + 1 < Rank)
            if (shape[Axis] > 0) measure<Axis + 1>(*values.begin(), shape);
    }
};

struct no_braces {};
template <class T, int Rank>
using braces_for = std::conditional_t<Rank == 0, no_braces, typename nested_list<T, Rank>::type>;

} // namespace tenfold::detail
