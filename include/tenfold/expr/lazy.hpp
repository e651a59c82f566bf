// The base of the nodes: indexing, and conversion of rank 0 to its value.
#pragma once

#include <tenfold/expr/base.hpp>
#include <tenfold/simd/target.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

enum class node_kind {
    operand,
    scalar,
    index,
    map,
    reduce,
    scan,
    join,
    transform,
    reindex,
    reshape,
    pad,
    gather,
    step,
    sealed
};

/// Whether a node is always a stage of its own, whose result the nodes above it read.
constexpr bool is_stage(node_kind tag) {
    return tag == node_kind::reduce || tag == node_kind::scan || tag == node_kind::join ||
           tag == node_kind::transform || tag == node_kind::sealed;
}

/// A part of an expression tree.
template <class X>
concept node = expression<X> && requires { std::remove_cvref_t<X>::tag; };

// These evaluate, so a later layer defines them.
template <expression X> TENFOLD_INLINE constexpr value_t<X> value_of(const X& x);
template <expression X, class... Is>
TENFOLD_INLINE constexpr auto subscript(X&& x, const Is&... indices);

template <expression X, class... Is> constexpr auto subscript_by_tensors(X&& x, Is&&... indices);

/// A mask, or integers that stand for more than one position.
template <class I>
concept index_tensor = expression<I> && !extent_like<std::remove_cvref_t<I>>;

/// Such indices are forwarded, since the result keeps those that are temporaries.
template <class... Is>
concept has_index_tensor = (index_tensor<Is> || ...);

template <class... Is>
concept basic_indices = !has_index_tensor<Is...>;

template <class Extents, class... Is>
concept element_index = sizeof...(Is) == Extents::rank && (extent_like<Is> && ...);

template <class X> void refuse_assignment() {
    static_assert(never<X>,
                  "tenfold: this variable is a formula, which has no elements to assign to; "
                  "make it a tensor, as in auto x = eval(a + b)");
}

namespace abi_types {

template <class Derived, node_kind Tag, class T, class Extents, class Memory>
class lazy : public expression_base<T, Extents, Memory> {
  public:
    static constexpr node_kind tag = Tag;

    template <would_truncate<T, Extents> U> lazy(U) = delete;
    template <would_truncate<T, Extents> U> lazy(const U&) = delete;

    /// One element, computed now.
    template <class... Is>
        requires element_index<Extents, Is...>
    TENFOLD_INLINE constexpr T at(const Is&... indices) const {
        if constexpr (Extents::rank == 0) return detail::value_of(self());
        else return detail::value_of(detail::subscript(self(), indices...));
    }

    /// One element, or a lazy slice.
    template <class... Is>
        requires basic_indices<Is...>
    constexpr auto operator()(const Is&... indices) const {
        if constexpr (element_index<Extents, Is...>) return at(indices...);
        else return detail::subscript(self(), indices...);
    }
    template <class... Is>
        requires has_index_tensor<Is...>
    constexpr auto operator()(Is&&... indices) const {
        return detail::subscript_by_tensors(self(), std::forward<Is>(indices)...);
    }

    template <class... Is> constexpr auto operator[](Is&&... indices) const {
        return (*this)(std::forward<Is>(indices)...);
    }

    TENFOLD_INLINE constexpr T item() const
        requires(Extents::rank == 0)
    {
        return at();
    }
    TENFOLD_INLINE constexpr operator T() const
        requires(Extents::rank == 0 && !std::same_as<Memory, sharded_memory>)
    {
        return at();
    }
    /// C++ would not go on from a 16-bit float by itself.
    TENFOLD_INLINE constexpr operator float() const
        requires(float16<T> && Extents::rank == 0 && !std::same_as<Memory, sharded_memory>)
    {
        return at();
    }

    void operator=(const lazy&) = delete; // tenfold: a formula has no elements; eval makes a tensor

    // Each node names this with `using`, or its own implicit assignment would hide it.
    template <operand_like X> void operator=(const X&) & { refuse_assignment<X>(); }

  protected:
    TENFOLD_INLINE constexpr explicit lazy(const Extents& extents)
        : expression_base<T, Extents, Memory>(extents) {}
    constexpr lazy(const lazy&) = default;
    constexpr lazy(lazy&&) noexcept = default;
    ~lazy() = default;

  private:
    constexpr const Derived& self() const { return static_cast<const Derived&>(*this); }
};

} // namespace abi_types

} // namespace tenfold::detail::inline TENFOLD_ABI
