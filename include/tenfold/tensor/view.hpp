// view: strided elements that someone else owns.
#pragma once

#include <tenfold/tensor/assign.hpp>
#include <tenfold/tensor/braces.hpp>
#include <tenfold/tensor/iterator.hpp>
#include <tenfold/tensor/stored.hpp>

#include <span>

namespace tenfold {
namespace detail {

/// Stored elements that a view of these types may refer to. As with std::span, a temporary tensor
/// gives only a read-only view, which is for passing to a function.
template <class X, class Element, class Extents, class Memory>
concept viewable_as =
    stored<X> && std::same_as<memory_t<X>, Memory> && may_be_equal<extents_t<X>, Extents>() &&
    std::same_as<value_t<X>, std::remove_const_t<Element>> &&
    (borrowed<X> || std::is_const_v<Element>) && requires(X& x) {
        { data_of(x) } -> std::convertible_to<Element*>;
    };

namespace shared_types {

template <class Element, class Extents, class Memory, class Owner>
class TENFOLD_NODISCARD_ASSIGNABLE basic_view
    : public stored_base<basic_view<Element, Extents, Memory, Owner>, std::remove_const_t<Element>,
                         Extents, Memory, false> {
  public:
    using iterator =
        strided_iterator<typename memory_traits<Memory>::template pointer<Element>, Extents::rank>;
    using const_iterator = iterator; // const is shallow, as for a pointer
    static constexpr bool keeps_elements = !std::same_as<Owner, no_owner>;

    TENFOLD_INLINE constexpr basic_view(Element* first, const Extents& extents,
                                        const dims<Extents::rank>& steps)
        : basic_view::stored_base(extents), at_{first, steps} {}

    basic_view(const basic_view<Element, Extents, Memory>& elements, Owner owner)
        requires keeps_elements
        : basic_view::stored_base(extents_of(elements)),
          at_{data_of(elements), strides_of(elements)}, owner_(std::move(owner)) {}

    /// Views a tensor, or another view. A dynamic extent goes into a static one with a check.
    template <viewable_as<Element, Extents, Memory> X>
        requires(!keeps_elements && !std::remove_cvref_t<X>::keeps_elements &&
                 !std::same_as<std::remove_cvref_t<X>, basic_view>)
    constexpr basic_view(X&& x) : basic_view(data_of(x), fitted(shape_of(x)), strides_of(x)) {}
    template <viewable_as<Element, Extents, Memory> X>
        requires(!keeps_elements && std::remove_cvref_t<X>::keeps_elements)
    constexpr basic_view(X&& x TENFOLD_LIFETIMEBOUND)
        : basic_view(data_of(x), fitted(shape_of(x)), strides_of(x)) {}

    template <would_truncate<std::remove_const_t<Element>, Extents> U> basic_view(U) = delete;
    template <would_truncate<std::remove_const_t<Element>, Extents> U>
    basic_view(const U&) = delete;
    constexpr basic_view(const basic_view&) = default;
    ~basic_view() = default;

    /// Writes through. The right side broadcasts to the view.
    template <operand_like X, class = this_abi>
        requires(!std::same_as<X, basic_view>)
    TENFOLD_INLINE constexpr const basic_view& operator=(const X& x) const {
        tenfold::assign(*this, x);
        return *this;
    }
    template <std::same_as<basic_view> X, class = this_abi>
    constexpr const basic_view& operator=(const X& x) && {
        tenfold::assign(*this, x);
        return *this;
    }
    template <class = this_abi>
        requires(Extents::rank > 0)
    constexpr const basic_view&
    operator=(braces_for<std::remove_const_t<Element>, Extents::rank> values) const {
        using T = std::remove_const_t<Element>;
        if constexpr (Extents::rank == 1 && std::same_as<Memory, host_memory>) // needs no copy
            return *this = operand_node<const T, extents<dyn>, Memory>(
                       values.begin(), extents<dyn>({std::ssize(values)}), {1});
        else
            return *this = typename memory_traits<Memory>::template tensor_type<
                       T, dynamic_extents<Extents::rank>>(values);
    }
    // std::swap and the containers expect this to rebind, so writing through would corrupt data.
    void
    operator=(const basic_view&) const& = delete; // tenfold: between named views, use assign(v, w)

    constexpr iterator begin() const { return {this->data(), shape_of(*this), at_.strides, 0}; }
    constexpr iterator end() const {
        return {this->data(), shape_of(*this), at_.strides, this->size()};
    }

  private:
    friend data_of_fn;
    friend strides_of_fn;

    // With a bare pointer here, g++ 14 would warn that `for (float v : wrap(p, 3))` dangles.
    struct {
        Element* data;
        dims<Extents::rank> strides;
    } at_;
    [[no_unique_address]] Owner owner_{};

    static constexpr Extents fitted(const dims<Extents::rank>& shape) {
        if (!Extents::admits(shape))
            fail<shape_error>("view: shape ", shape, " does not fit the static extents ",
                              Extents::statics, ", where -1 is any");
        return Extents(shape);
    }
};

} // namespace shared_types

/// A view that keeps its elements alive. As a temporary, it is held as a tensor would be.
template <class Element, class Extents, class Memory>
using shared_view = basic_view<Element, Extents, Memory, std::shared_ptr<const void>>;

/// A view of row-major elements.
template <class Memory, class Element, class Extents>
TENFOLD_INLINE constexpr auto dense_view(Element* data, const Extents& extents) {
    return basic_view<Element, Extents, Memory>(data, extents, extents.strides());
}

} // namespace detail

/// Elements in the caller's memory, with strides of any sign. Assignment writes through.
template <class T, index_t... Es>
using view = detail::basic_view<T, detail::extents<Es...>, detail::host_memory>;

template <class T, int Rank>
using dynamic_view = detail::basic_view<T, detail::dynamic_extents<Rank>, detail::host_memory>;

} // namespace tenfold

template <class Element, class Extents, class Memory>
inline constexpr bool
    std::ranges::enable_borrowed_range<tenfold::detail::basic_view<Element, Extents, Memory>> =
        true;
