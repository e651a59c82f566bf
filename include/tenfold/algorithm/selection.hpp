// What indexing by a mask or by index tensors gives. Over stored elements it can be assigned to.
#pragma once

#include <tenfold/algorithm/put.hpp>
#include <tenfold/algorithm/update_where.hpp>
#include <tenfold/ops/composites.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

namespace abi_types {

/// Derived has `as_node()`, by which `hold` reads it, and `write(policy, x)`.
template <class Derived, class T, class Extents, class Memory>
class selection_base : public expression_base<T, Extents, Memory> {
  public:
    static constexpr bool is_selection = true;

    template <operand_like X> const Derived& operator=(const X& x) const {
        tenfold::assign(self(), x);
        return self();
    }
    const Derived& operator=(braces_for<T, Extents::rank> values) const
        requires(Extents::rank > 0)
    {
        return *this = typename memory_traits<Memory>::template tensor_type<
                   T, dynamic_extents<Extents::rank>>(values);
    }

    void operator=(const selection_base&) const = delete; // or it would rival Derived's own

    /// One element, or a read-only part.
    template <class... Is> constexpr auto operator()(Is&&... indices) const {
        return self().as_node()(std::forward<Is>(indices)...);
    }
    template <class... Is> constexpr auto operator[](Is&&... indices) const {
        return (*this)(std::forward<Is>(indices)...);
    }
    template <class... Is>
        requires element_index<Extents, Is...>
    constexpr T at(const Is&... indices) const {
        return self().as_node().at(indices...);
    }

  protected:
    using selection_base::expression_base::expression_base;
    constexpr selection_base() = default;
    constexpr selection_base(const selection_base&) = default;
    ~selection_base() = default;

  private:
    constexpr const Derived& self() const { return static_cast<const Derived&>(*this); }
};

/// The elements of a view that index tensors select.
template <stored View, class Tensors>
class TENFOLD_NODISCARD_ASSIGNABLE indexed_view
    : public selection_base<
          indexed_view<View, Tensors>, value_t<View>, typename Tensors::template extents_with<0>,
          memory_t<decltype(std::declval<Tensors>().gathered(hold(std::declval<View>())))>> {
  public:
    constexpr indexed_view(const View& whole, Tensors by)
        : indexed_view::selection_base(by.extents_for_source(shape_of(whole))), whole_(whole),
          by_(std::move(by)) {}
    constexpr indexed_view(const indexed_view&) = default;
    ~indexed_view() = default;

    using indexed_view::selection_base::operator=;
    // NOLINTNEXTLINE(*-self-assignment, *-assign-operator): it writes through
    const indexed_view& operator=(const indexed_view& other) const {
        tenfold::assign(*this, other);
        return *this;
    }

    constexpr auto as_node() const { return by_.gathered(hold(whole_)); }

    template <execution_policy Policy, operand_like X>
    void write(const Policy& policy, const X& x) const {
        constexpr bool is_local = !std::same_as<typename Policy::memory_type, sharded_memory>;
        static_assert(is_local, "tenfold: assignment through index tensors does not work across "
                                "processes; apply it to x.local()");
        if constexpr (is_local) put("assign", policy, whole_, by_, x, replace_fn{});
    }

  private:
    View whole_;
    Tensors by_;
};

} // namespace abi_types

template <index_t Rank, index_t Axes>
constexpr void check_mask(const array<index_t, Axes>& mask, const array<index_t, Rank>& shape,
                          int first) {
    for (int k = 0; k < Axes; ++k)
        if (mask[k] != shape[first + k])
            fail<shape_error>("index: a mask of shape ", mask, " does not match shape ", shape,
                              " from axis ", first, " on");
}

template <class X, class Mask>
using masked_extents = extents_for<with_leading<rank_v<Mask>>(extents_t<X>::statics,
                                                              statically_empty<Mask> ? 0 : dyn)>;

/// The row-major positions of a mask's true elements, as a vector.
template <execution_policy Policy, node Mask>
auto true_positions(const Policy& policy, const Mask& mask) {
    static_assert(!sharded<Mask>, "tenfold: the elements under a mask cannot be read across "
                                  "processes; apply it to x.local()");
    return tenfold::nonzero(policy, tenfold::flatten(mask));
}

template <class Extents, stored Positions> auto along_first_axis(Positions positions) {
    return make_index_tensors<index_layout<1>{{0}, 0}, Extents>(
        subscript(std::move(positions), _, 0));
}

namespace abi_types {

/// The slices under a mask of the leading axes of a view, or of a sharded tensor. Their number is
/// found anew whenever it is needed, which a fill does not.
template <expression Whole, node Mask>
class TENFOLD_NODISCARD_ASSIGNABLE masked_view
    : public selection_base<masked_view<Whole, Mask>, value_t<Whole>, masked_extents<Whole, Mask>,
                            joint_memory_t<Whole, Mask>> {
    static constexpr int axes = rank_v<Mask>, rest = rank_v<Whole> - axes;
    using memory = joint_memory_t<Whole, Mask>;

  public:
    masked_view(const Whole& whole, Mask mask) : whole_(whole), mask_(std::move(mask)) {}
    masked_view(const masked_view&) = default;
    ~masked_view() = default;

    using masked_view::selection_base::operator=;
    // NOLINTNEXTLINE(*-self-assignment, *-assign-operator): it writes through
    const masked_view& operator=(const masked_view& other) const {
        tenfold::assign(*this, other);
        return *this;
    }

    dims<rest + 1> counted_shape() const {
        return with_leading<axes>(shape_of(whole_), tenfold::count_nonzero(mask_).item());
    }
    axis_values<rest + 1> shape() const { return this->to_std(shape_of(*this)); }
    index_t extent(extent_like auto k) const {
        return shape_of(*this)[this->existing_axis("extent", to_index(k))];
    }
    index_t size() const { return product(shape_of(*this)); }
    [[nodiscard]] bool empty() const { return size() == 0; }

    auto as_node() const {
        static_assert(stored<Whole>, "tenfold: the elements under a mask cannot be read across "
                                     "processes; apply it to x.local()");
        if constexpr (stored<Whole>) {
            await<memory>();
            auto result = listed(default_policy<memory>).as_node();
            await<memory>(); // any stream may read the positions
            return result;
        } else {
            return hold(whole_);
        }
    }

    /// A right side without the axis of the slices is the same for all, and so needs no count.
    template <execution_policy Policy, operand_like X>
    void write(const Policy& policy, const X& x) const {
        if constexpr (operand_rank<X> <= rest) {
            const auto& source = source_of<value_t<Whole>>(x);
            const auto slices = with_leading<axes>(shape_of(whole_), 1);
            if (!broadcasts_to(shape_of(source), slices))
                fail<shape_error>("assign: shape ", shape_of(source),
                                  " does not broadcast to the slices under a mask of shape ",
                                  shape_of(mask_), " in shape ", shape_of(whole_));
            update(policy, source,
                   [](const auto&, const auto& value) -> const auto& { return value; });
        } else {
            static_assert(stored<Whole>, "tenfold: the elements under a mask cannot be counted "
                                         "across processes; apply it to x.local()");
            if constexpr (stored<Whole>) listed(policy).write(policy, x);
        }
    }

    /// Sets each slice to `f(slice, operand)`, which needs no count.
    template <execution_policy Policy, operand_like X, class F>
    void update(const Policy& policy, const X& operand, F f) const {
        constexpr bool has_policy = !std::same_as<memory, sharded_memory> || !local_policy<Policy>;
        static_assert(has_policy, "tenfold: a sharded expression needs its policy: "
                                  "assign(world, x(mask), value)");
        if constexpr (has_policy) update_where(by_policy{}, policy, whole_, mask_, operand, f);
    }

  private:
    Whole whole_;
    Mask mask_;

    /// The same slices, by their positions along one axis that runs through all the masked ones.
    template <execution_policy Policy> auto listed(const Policy& policy) const {
        auto positions = true_positions(policy, mask_);
        const auto shape = shape_of(whole_), strides = strides_of(whole_);
        index_t count = mask_.size(), step = axes == 0 ? 0 : strides[most(axes - 1, 0)], lowest = 0;
        if constexpr (axes > 1) {
            dims<axes> leading{};
            bool is_even = true;
            for (index_t k = axes - 1, inner = 1; k >= 0; inner *= shape[k--]) {
                leading[k] = strides[k];
                is_even = is_even && (shape[k] == 1 || strides[k] == step * inner);
            }
            if (!is_even && count > 0) { // then that axis is the memory itself
                index_t highest = 0;
                for (int k = 0; k < axes; ++k)
                    (leading[k] < 0 ? lowest : highest) += leading[k] * (shape[k] - 1);
                count = highest - lowest + 1;
                step = 1;
                const index_node offsets(extents_of(mask_), leading);
                tenfold::assign(policy, positions,
                                looked_up_in("index", tenfold::flatten(offsets), positions) -
                                    lowest);
            }
        }
        using flat = extents_for<with_leading<axes>(extents_t<Whole>::statics, dyn)>;
        const typename Whole::template view_type<std::remove_pointer_t<decltype(data_of(whole_))>,
                                                 flat>
            line(data_of(whole_) + lowest, flat(with_leading<axes>(shape, count)),
                 with_leading<axes>(strides, step));
        return indexed_view(line, along_first_axis<flat>(std::move(positions)));
    }
};

} // namespace abi_types

/// The same for a formula, which has no elements to assign to.
template <node X, node Mask> auto under_mask(const X& x, const Mask& mask) {
    using memory = joint_memory_t<X, Mask>;
    using flat = extents_for<with_leading<rank_v<Mask>>(extents_t<X>::statics, dyn)>;
    await<memory>();
    const auto by = along_first_axis<flat>(true_positions(default_policy<memory>, mask));
    await<memory>();
    return by.gathered(
        reshape_node<X, flat>(X(x), flat(with_leading<rank_v<Mask>>(shape_of(x), mask.size()))));
}

template <class I>
concept mask_like = index_tensor<I> && std::same_as<value_t<I>, bool>;

/// A mask as a std::tuple of the index vectors for its axes, from `first` on. Others stay as they
/// are.
template <expression X, class I>
auto without_mask([[maybe_unused]] const X& x, I&& index, [[maybe_unused]] int first) {
    if constexpr (!mask_like<I>) {
        return std::forward_as_tuple(std::forward<I>(index));
    } else {
        static_assert(rank_v<I> > 0, "tenfold: a mask of rank 0 must be the only index");
        check_mask(shape_of(index), shape_of(x), first);
        await<memory_t<X>>();
        auto vectors = tenfold::nonzero_tuple(default_policy<memory_t<X>>, index);
        await<memory_t<X>>();
        return std::apply([](auto&... each) { return std::make_tuple(std::move(each)...); },
                          static_cast<typename decltype(vectors)::list&>(vectors));
    }
}

template <expression X, class... Is> constexpr auto subscript_by_integers(X&& x, Is&&... indices) {
    constexpr auto layout = layout_of<rank_v<X>, std::remove_cvref_t<Is>...>();
    const auto basic = []<class I>([[maybe_unused]] const I& index) {
        if constexpr (index_tensor<I>) return _;
        else if constexpr (expression<I>) return to_index(index);
        else return index;
    };
    const auto whole = [&] {
        if constexpr (!borrowed<X> &&
                      ((index_tensor<Is> || std::same_as<std::remove_cvref_t<Is>, whole_t>) &&
                       ...) &&
                      sizeof...(Is) <= rank_v<X>)
            return hold(std::forward<X>(x));
        else return subscript(std::forward<X>(x), basic(indices)...);
    }();
    int next = 0;
    const auto counted = [&]<class I>([[maybe_unused]] I&& index) {
        if constexpr (!index_tensor<I>) return std::tuple{};
        else
            return std::make_tuple(
                counted_from_front(std::forward<I>(index), shape_of(whole)[layout.axes[next++]]));
    };
    // The braces put them in order.
    tuple<decltype(counted(std::forward<Is>(indices)))...> each{
        {counted(std::forward<Is>(indices))}...};
    auto by = std::apply(
        [&](const auto&... tensors) {
            return make_index_tensors<layout, extents_t<decltype(whole)>>(tensors...);
        },
        each.unpack([](const auto&... some) { return std::tuple_cat(some...); }));
    if constexpr (borrowed<X>) return indexed_view(whole, std::move(by));
    else return by.gathered(whole);
}

template <expression X, class... Is> constexpr auto subscript_by_tensors(X&& x, Is&&... indices) {
    constexpr int named = (axes_named<std::remove_cvref_t<Is>>() + ...);
    static_assert(named <= rank_v<X>, "tenfold: there are more indices than axes");
    if constexpr (named > rank_v<X>) {
        return hold(std::forward<X>(x));
    } else if constexpr (!(mask_like<Is> || ...)) {
        return subscript_by_integers(std::forward<X>(x), std::forward<Is>(indices)...);
    } else if constexpr (sizeof...(Is) == 1) {
        auto mask = hold(std::forward<Is>(indices)...);
        check_mask(shape_of(mask), shape_of(x), 0);
        if constexpr (borrowed<X>) return masked_view(view_of<X>(x), std::move(mask));
        else if constexpr (sharded<X> && !node<X>) return masked_view(x, std::move(mask));
        else return under_mask(hold(std::forward<X>(x)), mask);
    } else {
        int next = 0;
        const auto first_of = [&]<class I>(const I&) {
            return std::exchange(next, next + (std::same_as<I, ellipsis_t> ? int{rank_v<X>} - named
                                                                           : axes_named<I>()));
        };
        tuple<decltype(without_mask(x, std::forward<Is>(indices), 0))...> each{
            {without_mask(x, std::forward<Is>(indices), first_of(indices))}...};
        return [&]<int... Ks>(std::integer_sequence<int, Ks...>) {
            return std::apply(
                [&]<class... Plain>(Plain&&... plain) {
                    return subscript_by_integers(std::forward<X>(x), std::forward<Plain>(plain)...);
                },
                std::tuple_cat(std::move(slot<Ks>(each))...));
        }(typename decltype(each)::indices{});
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI
