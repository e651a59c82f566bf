// The reduction node, and what it asks of a reducer.
#pragma once

#include <tenfold/expr/leaves.hpp>

#include <bit>

namespace tenfold::detail::inline TENFOLD_ABI {

/// The elements that a partial result covers: `count` of them, where the one added at position k
/// has the row-major index `first + k * step` over the reduced axes.
struct coverage {
    index_t count;
    index_t first = 0;
    index_t step = 0;
};

/// The base of every reducer. A reducer works at two levels, on single values and packs alike.
///
///     start(sample)            an empty partial result, cheap enough for an inner loop
///     add(partial, x, k)       takes in the element at position k, at most `chain` times
///     combine(partial, partial)    joins two that began with the same sample
///     widen(partial, coverage)     the state: self-contained, and exact enough for any length
///     merge(state, state)      how blocks, tiles, threads and devices join their results
///     finish(state, count)     the result
///
/// An empty input is `finish` of the state that covers nothing, so it needs no special case.
template <class Input, class Result> struct reducer_base {
    using input_type = Input;
    using result_type = Result;
    /// The widest type in a partial result.
    using working_type = Input;

    static constexpr index_t chain = 1 << 16;
    static constexpr bool takes_packs = true;
    /// If not, it folds one axis in order. Its partial result is its state, and goes on from chain
    /// to chain without `combine` or `merge`.
    static constexpr bool is_associative = true;
    /// Whether `start` must be given one of the elements. Otherwise only the sample's type counts.
    static constexpr bool needs_sample = false;
    /// Whether it takes several operations for each element, and has a costly merge to spread.
    static constexpr bool is_compute_bound = false;
    /// Whether the result depends on positions.
    static constexpr bool indexed = false;
    /// Whether a partial result that covers everything is already the result.
    static constexpr bool ends_with_partial = false;
    /// Whether it has `is_decided(state)`: that no further element can change the result.
    static constexpr bool may_stop = false;
    /// Whether it adds up the products of two strided operands, which a matrix product may do.
    static constexpr bool multiplies = false;
};

/// Applies f to the corresponding packs of partial results: to the packs themselves, or to each
/// member of a struct that lists them in `fieldwise`.
template <class F, class Partial, class... Others>
TENFOLD_FUSED constexpr auto for_fields(F f, const Partial& first, const Others&... others) {
    if constexpr (requires { Partial::has_fields; }) return Partial::fieldwise(f, first, others...);
    else return f(first, others...);
}

template <class Reducer> TENFOLD_HD constexpr auto empty_state(const Reducer& reducer) {
    return reducer.widen(reducer.start(typename Reducer::input_type{}), coverage{0});
}

/// The shape left by reducing `axes`. Out is Rank with keepdims.
template <int Out, index_t Rank>
TENFOLD_INLINE constexpr dims<Out> reduced_shape(const array<index_t, Rank>& shape, axis_set axes) {
    dims<Out> result{};
    int next = 0;
    TENFOLD_UNROLL
    for (int k = 0; k < Rank; ++k) {
        if constexpr (Out == Rank) result[k] = contains(axes, k) ? 1 : shape[k];
        else if (!contains(axes, k) && next < Out) result[next++] = shape[k];
    }
    return result;
}

/// The static extents of a reduction. For axes chosen at run time, those on which all choices
/// agree.
template <class Extents, class Axes, bool Keep> constexpr auto reduced_statics() {
    constexpr int rank = Extents::rank;
    constexpr int count = [] {
        if constexpr (std::same_as<Axes, all_axes>) return rank;
        else return least(axis_count<Axes>, rank);
    }();
    constexpr int out = Keep ? rank : rank - count;
    if constexpr (is_static_axes<Axes>) {
        return reduced_shape<out>(Extents::statics, checked_axis_set<rank>("", Axes{}));
    } else {
        dims<out> result{};
        for (int k = 0; k < out; ++k) {
            result[k] = Extents::statics[k];
            if (Keep && count > 0 && result[k] != 1) result[k] = count == rank ? 1 : dyn;
            for (int later = k; !Keep && later <= k + count; ++later)
                if (Extents::statics[later] != result[k]) result[k] = dyn;
        }
        return result;
    }
}

/// The reduced axes of a node whose type does not name them.
inline constexpr axis_set dynamic_axes = ~axis_set{0};

namespace abi_types {

template <class Key, node Child, class Extents, axis_set StaticAxes>
class [[nodiscard]] basic_reduce_node
    : public lazy<basic_reduce_node<Key, Child, Extents, StaticAxes>, node_kind::reduce,
                  typename Key::type::result_type, Extents, memory_t<Child>> {
  public:
    using reducer_type = typename Key::type;
    using basic_reduce_node::lazy::lazy;
    using basic_reduce_node::lazy::operator=;
    /// Whether the type shows that no axis is kept.
    static constexpr bool is_total = Extents::static_size == 1;

    const char* name;
    reducer_type reducer;
    Child child;

    TENFOLD_INLINE constexpr basic_reduce_node(const char* op, reducer_type r, Child&& operand,
                                               axis_set reduced)
        : basic_reduce_node::lazy(
              Extents(reduced_shape<Extents::rank>(shape_of(operand), reduced))),
          name(op), reducer(std::move(r)), child(std::move(operand)), axes_(reduced) {}

    // Member by member, which g++ keeps in registers. It would copy a tree with padding as a block,
    // and stall on loading what it has just stored in pieces.
    TENFOLD_INLINE constexpr basic_reduce_node(const basic_reduce_node& x)
        : basic_reduce_node::lazy(x), name(x.name), reducer(x.reducer), child(x.child),
          axes_(x.axes_) {}
    TENFOLD_INLINE constexpr basic_reduce_node(basic_reduce_node&& x) noexcept
        : basic_reduce_node::lazy(x), name(x.name), reducer(std::move(x.reducer)),
          child(std::move(x.child)), axes_(x.axes_) {}
    ~basic_reduce_node() = default;

    template <class... C> using with = basic_reduce_node<Key, only_t<C...>, Extents, StaticAxes>;
    template <node C> constexpr with<C> over(C other) const {
        return {name, reducer, std::move(other), axes_};
    }

    TENFOLD_INLINE constexpr axis_set axes() const {
        return StaticAxes == dynamic_axes ? axes_ : StaticAxes;
    }

  private:
    axis_set axes_;
};

} // namespace abi_types

template <class Reducer, node Child, class Extents, axis_set StaticAxes>
using reduce_node = basic_reduce_node<key_of<Reducer>, Child, Extents, StaticAxes>;

template <bool Keep, class Reducer, node Child, class Axes>
TENFOLD_INLINE constexpr auto make_reduce(const char* op, Reducer reducer, Child child,
                                          const Axes& axes) {
    using extents_type = extents_for<reduced_statics<extents_t<Child>, Axes, Keep>()>;
    constexpr axis_set static_axes = [] {
        if constexpr (is_static_axes<Axes>) return checked_axis_set<rank_v<Child>>("", Axes{});
        else return dynamic_axes;
    }();
    const axis_set reduced = checked_axis_set<rank_v<Child>>(op, axes);
    return reduce_node<Reducer, Child, extents_type, static_axes>(op, std::move(reducer),
                                                                  std::move(child), reduced);
}

} // namespace tenfold::detail::inline TENFOLD_ABI
