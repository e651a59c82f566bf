// tensor: a row-major array that owns its elements.
#pragma once

#include <tenfold/tensor/storage.hpp>
#include <tenfold/tensor/view.hpp>

#include <initializer_list>

namespace tenfold {
namespace detail {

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

/// All of `tensor` and `device_tensor`, which are classes only so that their arguments can be
/// deduced.
template <class T, class Extents, class Memory>
class basic_tensor : public tensor_storage<basic_tensor<T, Extents, Memory>, T, Extents, Memory> {
    using storage = tensor_storage<basic_tensor, T, Extents, Memory>;
    using braces = braced_values<T, Extents::rank>;
    struct no_list {};
    using list = std::conditional_t<Extents::rank == 0, no_list,
                                    typename nested_list<T, Extents::rank>::type>;
    static_assert(is_true<std::same_as<T, std::remove_cvref_t<T>>>,
                  "tenfold: a tensor's element type cannot be const or a reference");

  public:
    /// Dynamic extents start at 0, and inline elements at zero.
    constexpr basic_tensor() = default;

    constexpr basic_tensor(uninitialized_t, const Extents& extents) : storage(extents) {}

    /// The braces hold values, never a shape.
    constexpr basic_tensor(list values)
        requires(Extents::rank > 0)
        : storage(braces::template extents_of<Extents>(values)) {
        T* next = this->first();
        braces::template copy<Memory>(values, shape_of(*this), next);
    }

    /// Evaluates an expression of the same rank. A scalar fills a tensor of static shape.
    template <operand_like X, class = this_abi>
        requires(!sharded<X> &&
                 (operand_rank<X> == Extents::rank || (operand_rank<X> == 0 && Extents::is_static)))
    TENFOLD_INLINE constexpr basic_tensor(const X& x)
        : basic_tensor(evaluated<basic_tensor>(default_policy<Memory>, x)) {}

    /// Takes the shape and the value of an expression of the same rank. A scalar fills.
    template <operand_like X, class = this_abi>
    TENFOLD_INLINE constexpr basic_tensor& operator=(const X& x) {
        tenfold::assign(*this, x);
        return *this;
    }

    constexpr basic_tensor& operator=(list values)
        requires(Extents::rank > 0)
    {
        return *this = basic_tensor(values);
    }

    constexpr auto begin() { return this->data(); }
    constexpr auto begin() const { return this->data(); }
    constexpr auto end() { return this->data() + this->size(); }
    constexpr auto end() const { return this->data() + this->size(); }

    template <class = void> friend TENFOLD_INLINE constexpr T* data_of(basic_tensor& x) {
        return x.first();
    }
    template <class = void>
    friend TENFOLD_INLINE constexpr const T* data_of(const basic_tensor& x) {
        return x.first();
    }
    template <class = void>
    friend TENFOLD_INLINE constexpr dims<Extents::rank> strides_of(const basic_tensor& x) {
        return x.extents_.strides();
    }
};

} // namespace detail

/// A tensor of T with the given extents, each a number or `dyn`. A copy is deep.
template <class T, index_t... Es>
class tensor : public detail::basic_tensor<T, detail::extents<Es...>, detail::host_memory> {
  public:
    using tensor::basic_tensor::basic_tensor;
    using tensor::basic_tensor::operator=;
    using iterator = T*;
    using const_iterator = const T*;
};

template <class T, index_t... Es, class Memory>
tensor(const expression_base<T, detail::extents<Es...>, Memory>&) -> tensor<T, Es...>;

template <class T, int Rank>
using dynamic_tensor =
    typename detail::with_extents<tensor, T, detail::dynamic_extents<Rank>>::type;

} // namespace tenfold
