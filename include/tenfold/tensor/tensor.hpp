// tensor: a row-major array that owns its elements.
#pragma once

#include <tenfold/tensor/storage.hpp>
#include <tenfold/tensor/view.hpp>

namespace tenfold {
namespace detail {

namespace shared_types {

/// All of `tensor` and `device_tensor`, which are classes only so that their arguments can be
/// deduced.
template <class T, class Extents, class Memory>
class basic_tensor : public tensor_storage<basic_tensor<T, Extents, Memory>, T, Extents, Memory> {
    using storage = tensor_storage<basic_tensor, T, Extents, Memory>;
    using braces = braced_values<T, Extents::rank>;
    using list = braces_for<T, Extents::rank>;
    static_assert(is_true<std::same_as<T, std::remove_cvref_t<T>>>,
                  "tenfold: a tensor's element type cannot be const or a reference");

  public:
    /// Dynamic extents start at 0, and inline elements at zero.
    constexpr basic_tensor() = default;

    /// Other is more static than Extents where a large tensor's type was deduced.
    template <class Other>
    constexpr basic_tensor(uninitialized_t, const Other& extents)
        : storage(Extents(extents.shape())) {}

    /// For the result of an op. A policy with a stream allocates it in that stream's order.
    template <class Other, class Policy>
    constexpr basic_tensor(uninitialized_t tag, const Other& extents, const Policy&)
        : basic_tensor(tag, extents) {}
    template <class Other, class Policy>
        requires requires(const Policy& on) { memory_traits<Memory>::template allocate<T>(1, on); }
    basic_tensor(uninitialized_t, const Other& extents, const Policy& policy)
        : storage(Extents(extents.shape()), policy) {}

    /// The braces hold values, never a shape.
    constexpr basic_tensor(list values)
        requires(Extents::rank > 0)
        : storage(braces::template extents_of<Extents>(values)) {
        T* next = this->first();
        braces::template copy<Memory>(values, shape_of(*this), next);
    }

    template <integer... Ns>
        requires(sizeof...(Ns) == Extents::rank && (Extents::rank > 1 || !Extents::is_static))
    explicit basic_tensor(Ns...) {
        static_assert(never<type_list<Ns...>>,
                      "tenfold: a tensor is not constructed from extents; write "
                      "y = zeros<float>(rows, columns), or empty<float> to leave it unset");
    }

    /// Evaluates an expression of the same rank. A scalar fills a tensor of static shape.
    template <operand_like X, class = this_abi>
        requires(!sharded<X> &&
                 (operand_rank<X> == Extents::rank || (operand_rank<X> == 0 && Extents::is_static)))
    TENFOLD_INLINE constexpr basic_tensor(const X& x)
        : basic_tensor(default_policy<Memory>, source_of<T>(x), uninitialized_t{}) {}

    /// Takes the shape and the value of an expression of the same rank. A scalar fills.
    template <operand_like X, class = this_abi>
    TENFOLD_INLINE constexpr basic_tensor& operator=(const X& x) & {
        tenfold::assign(default_policy<Memory>, *this, x);
        return *this;
    }

    constexpr basic_tensor& operator=(list values) &
        requires(Extents::rank > 0)
    {
        basic_tensor given(values);
        if (shape_of(given) == shape_of(*this))
            return *this = std::as_const(given); // views stay valid
        return *this = std::move(given);
    }

    template <operand_like X, class = this_abi>
    [[deprecated(TENFOLD_LOST_ASSIGNMENT)]] constexpr basic_tensor& operator=(const X& x) && {
        return *this = x;
    }
    template <class = void>
        requires(Extents::rank > 0)
    [[deprecated(TENFOLD_LOST_ASSIGNMENT)]] constexpr basic_tensor& operator=(list values) && {
        return *this = values;
    }

    /// Exchanges shapes and values. Elements on the heap stay where they are, and views with them.
    constexpr void swap(basic_tensor& other) noexcept(std::is_nothrow_swappable_v<T>) {
        if constexpr (Extents::is_static && std::same_as<Memory, host_memory>)
            std::swap_ranges(begin(), end(), other.begin());
        else std::swap(*this, other);
    }

    constexpr auto begin() TENFOLD_LIFETIMEBOUND { return this->data(); }
    constexpr auto begin() const TENFOLD_LIFETIMEBOUND { return this->data(); }
    constexpr auto end() TENFOLD_LIFETIMEBOUND { return this->data() + this->size(); }
    constexpr auto end() const TENFOLD_LIFETIMEBOUND { return this->data() + this->size(); }

  private:
    friend data_of_fn;
    friend strides_of_fn;

    /// In place: inline elements may be too many for a temporary on the stack.
    template <execution_policy Policy, node X>
    TENFOLD_INLINE constexpr basic_tensor(const Policy& policy, const X& x, uninitialized_t)
        : storage(extents_of_new<basic_tensor>(x)) {
        store(policy, target_of(*this), x);
    }
};

} // namespace shared_types

} // namespace detail

/// A tensor of T with the given extents, each a number or `dyn`. A copy is deep.
template <class T, index_t... Es>
class tensor : public detail::basic_tensor<T, detail::extents<Es...>, detail::host_memory> {
  public:
    using tensor::basic_tensor::basic_tensor;
    using tensor::basic_tensor::operator=;
    using iterator = T*;
    using const_iterator = const T*;
    using reverse_iterator = std::reverse_iterator<iterator>;
    using const_reverse_iterator = std::reverse_iterator<const_iterator>;

    // Spelled out for their `&`, so that a temporary gets the assignment that warns.
    tensor() = default;
    tensor(const tensor&) = default;
    tensor(tensor&&) = default;
    tensor& operator=(const tensor&) & = default;
    tensor& operator=(tensor&&) & = default;
    ~tensor() = default;
};

template <class T, class Memory>
tensor(const expression_base<T, detail::extents<>, Memory>&) -> tensor<T>;
template <class T, index_t First, index_t... Rest, class Memory>
tensor(const expression_base<T, detail::extents<First, Rest...>, Memory>&)
    -> tensor<T, detail::deduced_extent<T, First, Rest...>, Rest...>;

template <class T, int Rank>
using dynamic_tensor =
    typename detail::with_extents<tensor, T, detail::dynamic_extents<Rank>>::type;

} // namespace tenfold
