// What every expression has: an element type and a shape.
#pragma once

#include <tenfold/core/axes.hpp>
#include <tenfold/core/concepts.hpp>
#include <tenfold/core/lists.hpp>

namespace tenfold {
namespace detail {

struct shape_of_fn;

} // namespace detail

/// The base of tensors, views and formulas. It is what lets `tensor y = expr` deduce its type.
template <class T, class Extents, class Memory> class expression_base {
  public:
    using tenfold_expression = void;
    using value_type = T;
    using extents_type = Extents;
    using memory_type = Memory;

    /// The number of axes.
    static constexpr std::size_t rank() { return Extents::rank; }

    /// The extent of an axis if the type knows it, else `dyn`.
    static constexpr index_t static_extent(detail::extent_like auto k) {
        return Extents::statics[existing_axis("static_extent", detail::to_index(k))];
    }

    /// The length of an axis. A negative one counts from the end.
    /// @throws axis_error if there is no such axis.
    constexpr index_t extent(detail::extent_like auto k) const {
        return extents_.shape()[existing_axis("extent", detail::to_index(k))];
    }

    /// All the extents, in a class that is derived from `std::array`.
    constexpr detail::axis_values<Extents::rank> shape() const { return to_std(extents_.shape()); }
    /// The number of elements, which is 1 at rank 0.
    constexpr index_t size() const { return detail::product(extents_.shape()); }
    /// Whether an extent is 0.
    [[nodiscard]] constexpr bool empty() const { return size() == 0; }

  protected:
    friend detail::shape_of_fn;

    constexpr expression_base() = default;
    TENFOLD_INLINE constexpr explicit expression_base(const Extents& extents) : extents_(extents) {}

    static constexpr int existing_axis(const char* op, index_t k) {
        // NOLINTNEXTLINE(misc-redundant-expression): it always holds at rank 0
        if (k < -Extents::rank || k >= Extents::rank)
            detail::fail<axis_error>(op, ": axis ", k, " is out of range for rank ", Extents::rank);
        return detail::wrap_axis(k, Extents::rank);
    }

    static constexpr auto to_std(const detail::dims<Extents::rank>& values) {
        detail::axis_values<Extents::rank> result{};
        int k = 0;
        for (index_t& item : result) item = values[k++];
        return result;
    }

    [[no_unique_address]] Extents extents_;
};

namespace detail {

// These three are objects, since argument-dependent lookup would find a friend function.

struct shape_of_fn {
    template <class T, class Extents, class Memory>
    TENFOLD_INLINE constexpr dims<Extents::rank>
    operator()(const expression_base<T, Extents, Memory>& x) const {
        return x.extents_.shape();
    }
    /// That of the elements under a mask.
    template <class X>
        requires requires(const X& x) { x.counted_shape(); }
    auto operator()(const X& x) const {
        return x.counted_shape();
    }
};
inline constexpr shape_of_fn shape_of{};

/// A plain pointer, in any memory.
struct data_of_fn {
    template <stored X> TENFOLD_INLINE constexpr auto* operator()(X&& x) const {
        if constexpr (std::remove_cvref_t<X>::owns_elements) return x.first();
        else return x.at_.data;
    }
};
inline constexpr data_of_fn data_of{};

struct strides_of_fn {
    template <stored X> TENFOLD_INLINE constexpr dims<rank_v<X>> operator()(const X& x) const {
        if constexpr (X::owns_elements) return x.extents_.strides();
        else return x.at_.strides;
    }
};
inline constexpr strides_of_fn strides_of{};

template <expression X> TENFOLD_INLINE constexpr auto extents_of(const X& x) {
    return extents_t<X>(shape_of(x));
}

/// Beside a U, `c ? U : x` would convert an x of rank 0 to that type, and lose its fraction or its
/// upper bits. So x has two rival constructors from U, which make the conditional ill-formed. One
/// would do for g++, but clang overlooks it.
template <class U, class T, class Extents>
concept would_truncate =
    Extents::rank == 0 && std::is_arithmetic_v<U> && std::is_arithmetic_v<computed_t<T>> &&
    !std::same_as<std::common_type_t<U, computed_t<T>>, U> && !std::same_as<U, T>;

/// Whether an expression in memory A can be evaluated in B.
template <class A, class B>
inline constexpr bool goes_with = std::same_as<A, B> || std::same_as<A, any_memory> ||
                                  (std::same_as<A, host_memory> && std::same_as<B, sharded_memory>);

template <class A, class B> struct joint_memory {
    static_assert(goes_with<A, B> || goes_with<B, A>,
                  "tenfold: host and device tensors do not mix in one expression; "
                  "copy one side with to_device or to_host");
    using type = std::conditional_t<goes_with<A, B>, B, A>;

    template <class C>
    friend constexpr joint_memory<type, C> operator|(joint_memory, std::type_identity<C>) {
        return {};
    }
};

/// The memory that all of these expressions can be evaluated in.
template <expression... Xs>
using joint_memory_t = typename decltype((joint_memory<any_memory, any_memory>{} | ... |
                                          std::type_identity<memory_t<Xs>>{}))::type;

} // namespace detail
} // namespace tenfold
