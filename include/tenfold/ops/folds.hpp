// reduce and scan, which take a user's own op. Unless that is marked as associative, it takes the
// elements strictly in order.
#pragma once

#include <tenfold/ops/map.hpp>
#include <tenfold/ops/rearrange.hpp>
#include <tenfold/ops/scans.hpp>

/// @page reductions

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

template <class T, class Op> struct ordered_reducer : fold_reducer<T, Op> {
    static constexpr bool is_associative = false, takes_packs = false;
};

template <class T, class Op> struct ordered_scanner : fold_scanner<T, Op> {
    static constexpr bool is_associative = false, regroups = false;
};

/// A shape in which the first of some axes has the elements of them all. It serves static extents
/// too.
template <index_t Rank> constexpr auto with_axes_joined(array<index_t, Rank> shape, axis_set axes) {
    const int first = std::countr_zero(axes);
    for (int k = first + 1; k < Rank; ++k) {
        if (!contains(axes, k)) continue;
        const index_t extent = std::exchange(shape[k], 1);
        shape[first] = extent == dyn || shape[first] == dyn ? dyn : shape[first] * extent;
    }
    return shape;
}

/// A back end keeps the order along one axis, but chooses that of several. So this makes them one.
template <class Key, node Child, class Extents, axis_set StaticAxes>
constexpr auto in_row_major_order(const basic_reduce_node<Key, Child, Extents, StaticAxes>& n) {
    constexpr int rank = rank_v<Child>;
    using joined =
        std::conditional_t<StaticAxes == dynamic_axes, dynamic_extents<rank>,
                           extents_for<with_axes_joined(extents_t<Child>::statics, StaticAxes)>>;
    dims<rank> sequence{};
    int next = 0;
    for (const bool is_behind : {false, true})
        for (int k = 0; k < rank; ++k)
            if (is_behind == (k > std::countr_zero(n.axes()) && !contains(n.axes(), k)))
                sequence[next++] = k;
    const joined extents(with_axes_joined(shape_of(n.child), n.axes()));
    if constexpr (StaticAxes == axis_bit(rank) - 1) {
        return n.over(reshape_node(Child(n.child), extents));
    } else {
        return n.over(reshape_node(permute_dynamic(Child(n.child), sequence), extents));
    }
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// Folds with `op(so_far, element)`, from `identity` on and in row-major order, on every back end.
/// An `associative` op may be regrouped and reordered, and its `identity` must change nothing.
/// @like seeded
/// @throws value_error if the integer `identity` does not fit it.
template <expression X, detail::number Identity, class Op, detail::reduction_option... Options>
constexpr auto reduce(X&& x, const Identity& identity, Op op, const Options&... options) {
    detail::check_options<detail::dtype_option | detail::initial_option, Options...>();
    using T = detail::dtype_or_t<detail::promoted_t<X, Identity>, Options...>;
    using element = detail::computed_t<T>;
    static_assert(detail::is_true<detail::function_of<Op, element, element>>,
                  "tenfold: reduce needs an op that takes two elements");
    detail::check_fits<T>("reduce", identity);
    auto function = detail::make_user_fn<element>(std::move(op));
    const detail::fold_reducer<element, decltype(function)> fold{
        {}, function, detail::hold_as<element>(identity).value};
    const auto with = [&](auto reducer) {
        return detail::reduction<element>("reduce", std::move(reducer),
                                          detail::hold_as<T>(std::forward<X>(x)), options...);
    };
    auto folded = [&] {
        using ordered = detail::ordered_reducer<element, decltype(function)>;
        using over =
            decltype(detail::option_or<detail::axes_option>(detail::all_axes{}, options...));
        if constexpr (detail::promises_of<Op>::is_associative) return with(fold);
        else if constexpr (detail::rank_v<X> <= 1 || detail::axis_like<over>)
            return with(ordered{fold});
        else return detail::in_row_major_order(with(ordered{fold}));
    }();
    return detail::with_initial(function, detail::result_for<T>(std::move(folded)), options...);
}

template <expression X, detail::number Identity, class Op, std::size_t N,
          detail::reduction_option... Options>
constexpr auto reduce(X&& x, const Identity& identity, Op op, const detail::any_integer (&axes)[N],
                      const Options&... options) {
    return tenfold::reduce(std::forward<X>(x), identity, std::move(op), detail::to_dims(axes),
                           options...);
}

/// @page scans

/// Element k is `op(result k - 1, element k)` along an axis, and the first is itself. The calls are
/// strictly in order, unless the op is `associative`.
/// @like axis
template <expression X, class Op, detail::axis_like Axis, class T = detail::value_t<X>>
constexpr auto scan(X&& x, Op op, Axis axis, dtype_t<T> = {}) {
    using element = detail::computed_t<T>;
    static_assert(detail::is_true<detail::function_of<Op, element, element>>,
                  "tenfold: scan needs an op that takes two elements");
    auto function = detail::make_user_fn<element>(std::move(op));
    using fold = detail::fold_scanner<element, decltype(function)>;
    using scanner = std::conditional_t<detail::promises_of<Op>::is_associative, fold,
                                       detail::ordered_scanner<element, decltype(function)>>;
    return detail::scanned<T>("scan", scanner{fold{{}, std::move(function)}}, std::forward<X>(x),
                              axis);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
