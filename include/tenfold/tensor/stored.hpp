// What tensors and views have in common: elements that can be reached in memory.
#pragma once

#include <tenfold/ops/slicing.hpp>
#include <tenfold/tensor/memory.hpp>

#include <iterator>

namespace tenfold::detail {

namespace shared_types {

/// The Owner of a view that does not keep its elements alive.
struct no_owner {};

template <class Element, class Extents, class Memory, class Owner = no_owner>
class TENFOLD_NODISCARD_ASSIGNABLE basic_view;

template <class Derived, class T, class Extents, class Memory, bool Owns>
class stored_base : public expression_base<T, Extents, Memory> {
    template <class Self>
    static TENFOLD_TINY constexpr auto pointer_to(Self& self, index_t position = 0) {
        using element = std::remove_pointer_t<decltype(data_of(self))>;
        return typename memory_traits<Memory>::template pointer<element>(data_of(self) + position);
    }

    template <bool Checked, class = this_abi, class Self, class... Is>
    static TENFOLD_INLINE constexpr decltype(auto) element(Self&& self, const Is&... indices) {
        [[maybe_unused]] const auto shape = shape_of(self);
        index_t position = 0;
        [[maybe_unused]] int k = 0;
        if constexpr (Owns) {
            ((position = position * shape[k] + from_front<Checked>(to_index(indices), shape[k], k),
              ++k),
             ...);
        } else {
            [[maybe_unused]] const auto strides = strides_of(self);
            ((position += from_front<Checked>(to_index(indices), shape[k], k) * strides[k], ++k),
             ...);
        }
        await<Memory>();
        if constexpr (borrowed<Self>) return *pointer_to(self, position);
        else return T(*pointer_to(self, position)); // a reference would dangle
    }

    template <bool Checked>
    static TENFOLD_TINY TENFOLD_INLINE constexpr index_t from_front(index_t index, index_t extent,
                                                                    int axis) {
        return Checked ? checked_index(index, extent, axis) : index < 0 ? index + extent : index;
    }

    template <class = this_abi, class Self, class... Is>
    static TENFOLD_INLINE constexpr decltype(auto) index(Self&& self, const Is&... indices) {
#ifdef NDEBUG
        constexpr bool checked = false;
#else
        constexpr bool checked = true;
#endif
        if constexpr (element_index<Extents, Is...>)
            return element<checked>(std::forward<Self>(self), indices...);
        else return detail::subscript(std::forward<Self>(self), indices...);
    }

    TENFOLD_TINY constexpr Derived& self() { return static_cast<Derived&>(*this); }
    TENFOLD_TINY constexpr const Derived& self() const {
        return static_cast<const Derived&>(*this);
    }

  public:
    static constexpr bool owns_elements = Owns;
    static constexpr bool keeps_elements = Owns; ///< whether they may die with this object
    template <class Element, class ViewExtents>
    using view_type = basic_view<Element, ViewExtents, Memory>;

    constexpr auto data() { return pointer_to(self()); }
    constexpr auto data() const { return pointer_to(self()); }

    constexpr auto cbegin() const { return self().begin(); }
    constexpr auto cend() const { return self().end(); }
    constexpr auto rbegin() { return std::reverse_iterator(self().end()); }
    constexpr auto rend() { return std::reverse_iterator(self().begin()); }
    constexpr auto rbegin() const { return std::reverse_iterator(self().end()); }
    constexpr auto rend() const { return std::reverse_iterator(self().begin()); }
    constexpr auto crbegin() const { return rbegin(); }
    constexpr auto crend() const { return rend(); }

    /// The distance between neighbours along an axis, in elements.
    constexpr index_t stride(extent_like auto k) const {
        return strides_of(self())[this->existing_axis("stride", to_index(k))];
    }
    constexpr auto strides() const { return this->to_std(strides_of(self())); }

    /// One element, checked unless NDEBUG is defined, or a slice. A slice of a temporary tensor
    /// owns it.
    template <class = this_abi, class... Is>
        requires basic_indices<Is...>
    TENFOLD_INLINE constexpr decltype(auto) operator()(const Is&... is) & {
        return index(self(), is...);
    }
    template <class = this_abi, class... Is>
        requires basic_indices<Is...>
    TENFOLD_INLINE constexpr decltype(auto) operator()(const Is&... is) const& {
        return index(self(), is...);
    }
    template <class = this_abi, class... Is>
        requires basic_indices<Is...>
    TENFOLD_INLINE constexpr decltype(auto) operator()(const Is&... is) && {
        return index(std::move(self()), is...);
    }
    template <class = this_abi, class... Is>
        requires basic_indices<Is...>
    TENFOLD_INLINE constexpr decltype(auto) operator()(const Is&... is) const&& {
        return index(static_cast<const Derived&&>(*this), is...);
    }

    /// The elements that a mask or index tensors select.
    template <class = this_abi, class... Is>
        requires has_index_tensor<Is...>
    constexpr auto operator()(Is&&... is) & {
        return detail::subscript_by_tensors(self(), std::forward<Is>(is)...);
    }
    template <class = this_abi, class... Is>
        requires has_index_tensor<Is...>
    constexpr auto operator()(Is&&... is) const& {
        return detail::subscript_by_tensors(self(), std::forward<Is>(is)...);
    }
    template <class = this_abi, class... Is>
        requires has_index_tensor<Is...>
    constexpr auto operator()(Is&&... is) && {
        return detail::subscript_by_tensors(std::move(self()), std::forward<Is>(is)...);
    }
    template <class = this_abi, class... Is>
        requires has_index_tensor<Is...>
    constexpr auto operator()(Is&&... is) const&& {
        return detail::subscript_by_tensors(static_cast<const Derived&&>(*this),
                                            std::forward<Is>(is)...);
    }

    /// The same as `x(i)`.
    template <class = this_abi, class... Is>
    TENFOLD_INLINE constexpr decltype(auto) operator[](Is&&... is) & {
        return (*this)(std::forward<Is>(is)...);
    }
    template <class = this_abi, class... Is>
    TENFOLD_INLINE constexpr decltype(auto) operator[](Is&&... is) const& {
        return (*this)(std::forward<Is>(is)...);
    }
    template <class = this_abi, class... Is>
    TENFOLD_INLINE constexpr decltype(auto) operator[](Is&&... is) && {
        return std::move(*this)(std::forward<Is>(is)...);
    }
    template <class = this_abi, class... Is>
    TENFOLD_INLINE constexpr decltype(auto) operator[](Is&&... is) const&& {
        return static_cast<const stored_base&&>(*this)(std::forward<Is>(is)...);
    }

    // Only a tensor's elements end with it.
    constexpr auto data() TENFOLD_LIFETIMEBOUND
        requires Owns
    {
        return pointer_to(self());
    }
    constexpr auto data() const TENFOLD_LIFETIMEBOUND
        requires Owns
    {
        return pointer_to(self());
    }
    template <class = this_abi, class... Is>
        requires(basic_indices<Is...> && Owns)
    TENFOLD_INLINE constexpr decltype(auto) operator()(const Is&... is) & TENFOLD_LIFETIMEBOUND {
        return index(self(), is...);
    }
    template <class = this_abi, class... Is>
        requires(basic_indices<Is...> && Owns)
    TENFOLD_INLINE constexpr decltype(auto)
    operator()(const Is&... is) const& TENFOLD_LIFETIMEBOUND {
        return index(self(), is...);
    }

    /// One element, always checked.
    template <class = this_abi, class... Is>
        requires element_index<Extents, Is...>
    constexpr decltype(auto) at(const Is&... indices) {
        return element<true>(self(), indices...);
    }
    template <class = this_abi, class... Is>
        requires element_index<Extents, Is...>
    constexpr decltype(auto) at(const Is&... indices) const {
        return element<true>(self(), indices...);
    }

    constexpr T item() const
        requires(Extents::rank == 0)
    {
        return memory_traits<Memory>::read(data_of(self()));
    }
    constexpr operator T() const
        requires(Extents::rank == 0)
    {
        return item();
    }
    constexpr operator float() const
        requires(float16<T> && Extents::rank == 0)
    {
        return item();
    }

  protected:
    using stored_base::expression_base::expression_base;
};

} // namespace shared_types

} // namespace tenfold::detail
