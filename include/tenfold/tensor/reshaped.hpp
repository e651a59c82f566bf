// What reshape gives for stored elements.
#pragma once

#include <tenfold/core/reshape.hpp>
#include <tenfold/ops/rearrange.hpp>
#include <tenfold/ops/reshape.hpp>
#include <tenfold/tensor/view.hpp>

#include <optional>

namespace tenfold::detail::inline TENFOLD_ABI {

namespace abi_types {

/// A view under another shape. Whether strides can express that is known only at run time, so this
/// is not a view itself; but it is written through like one, and converts to one where they can.
template <stored View, class Extents>
class TENFOLD_NODISCARD_ASSIGNABLE reshaped_view
    : public expression_base<value_t<View>, Extents, memory_t<View>> {
    using element = std::remove_pointer_t<decltype(data_of(std::declval<View>()))>;
    static constexpr int own_rank = Extents::rank, source_rank = rank_v<View>;

  public:
    constexpr reshaped_view(const View& source, const Extents& extents)
        : reshaped_view::expression_base(extents), source_(source) {}
    template <would_truncate<value_t<View>, Extents> U> reshaped_view(U) = delete;
    template <would_truncate<value_t<View>, Extents> U> reshaped_view(const U&) = delete;
    constexpr reshaped_view(const reshaped_view&) = default;
    ~reshaped_view() = default;

    template <operand_like X>
        requires(!std::same_as<X, reshaped_view>)
    constexpr const reshaped_view& operator=(const X& x) const {
        tenfold::assign(*this, x);
        return *this;
    }
    template <std::same_as<reshaped_view> X>
    constexpr const reshaped_view& operator=(const X& x) && {
        tenfold::assign(*this, x);
        return *this;
    }
    constexpr const reshaped_view& operator=(braces_for<value_t<View>, own_rank> values) const
        requires(own_rank > 0)
    {
        using memory = memory_traits<memory_t<View>>;
        return *this =
                   typename memory::template tensor_type<value_t<View>, dynamic_extents<own_rank>>(
                       values);
    }
    void operator=(const reshaped_view&) const& =
        delete; // tenfold: between named views, use assign(v, w)

    /// One element, always checked.
    template <class... Is>
        requires element_index<Extents, Is...>
    constexpr decltype(auto) at(const Is&... indices) const {
        index_t number = 0;
        [[maybe_unused]] int k = 0;
        ((number =
              number * shape_of(*this)[k] + checked_index(to_index(indices), shape_of(*this)[k], k),
          ++k),
         ...);
        return begin()[number];
    }

    /// One element, or a read-only slice.
    template <class... Is>
        requires basic_indices<Is...>
    constexpr decltype(auto) operator()(const Is&... indices) const {
        if constexpr (element_index<Extents, Is...>) return at(indices...);
        else return subscript(as_node(), indices...);
    }
    template <class... Is>
        requires has_index_tensor<Is...>
    constexpr auto operator()(Is&&... indices) const {
        return as_node()(std::forward<Is>(indices)...);
    }

    template <class... Is> constexpr decltype(auto) operator[](Is&&... indices) const {
        return (*this)(std::forward<Is>(indices)...);
    }

    constexpr value_t<View> item() const
        requires(own_rank == 0)
    {
        return at();
    }
    constexpr operator value_t<View>() const
        requires(own_rank == 0)
    {
        return at();
    }

    constexpr auto data() const { return source_.data(); }
    constexpr auto begin() const { return source_.begin(); }
    constexpr auto end() const { return source_.end(); }
    constexpr index_t stride(extent_like auto k) const { return as_view().stride(k); }

    /// Whether strides reach these elements, so that `as_view` succeeds.
    constexpr bool has_strides() const { return find_strides().has_value(); }

    /// The same elements as a view. Throws shape_error if no strides reach them.
    constexpr basic_view<element, Extents, memory_t<View>> as_view() const {
        const auto strides = find_strides();
        if (!strides)
            fail<shape_error>("reshape: shape ", shape_of(source_), " with strides ",
                              strides_of(source_), " has no view of shape ", shape_of(*this),
                              "; copy it with eval");
        return {data_of(source_), this->extents_, *strides};
    }
    template <class Element, class Other>
        requires viewable_as<basic_view<element, Extents, memory_t<View>>, Element, Other,
                             memory_t<View>>
    constexpr operator basic_view<Element, Other, memory_t<View>>() const {
        return as_view();
    }

    // How `hold` reads it, and how `assign` writes it.
    constexpr auto as_node() const {
        return reshape_node<held_t<View>, Extents>(hold(source_), this->extents_);
    }
    constexpr const View& viewed() const { return source_; }
    template <node X> constexpr auto unreshaped(const X& x) const {
        return tenfold::reshape(tenfold::broadcast_to(x, this->shape()), source_.shape());
    }

  private:
    View source_;

    constexpr std::optional<dims<own_rank>> find_strides() const {
        const auto from = shape_of(source_);
        const auto to = shape_of(*this);
        const auto steps = strides_of(source_);
        auto strides = row_major_strides(to);
        constexpr int last = most(own_rank - 1, 0);
        if (this->empty() || restride(source_rank, from.end() - 1, steps.end() - 1, own_rank,
                                      &to[last], &strides[last], -1))
            return strides;
        return std::nullopt;
    }
};

} // namespace abi_types

template <class Extents, expression X> constexpr auto reshaped(X& x, const Extents& extents) {
    using element = std::remove_pointer_t<decltype(data_of(x))>;
    if constexpr (X::owns_elements || rank_v<X> == 0) {
        return dense_view<memory_t<X>>(data_of(x), extents);
    } else if constexpr (rank_v<X> == 1) {
        auto strides = extents.strides();
        for (index_t& stride : strides) stride *= strides_of(x)[0];
        return basic_view<element, Extents, memory_t<X>>(data_of(x), extents, strides);
    } else {
        return reshaped_view<std::remove_const_t<X>, Extents>(x, extents);
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI
