// The results of a tie as one stage, whose values are tuples.
#pragma once

#include <tenfold/cuda/kernels/floats.hpp>
#include <tenfold/plan/describe.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// Several reducers side by side. A kernel feeds each of them on its own.
template <class Indices, class... Reducers> struct joint_reducer;

template <int... Is, class... Reducers>
struct joint_reducer<std::integer_sequence<int, Is...>, Reducers...>
    : reducer_base<tuple<typename Reducers::input_type...>,
                   tuple<typename Reducers::result_type...>> {
    static constexpr bool indexed = (Reducers::indexed || ...);
    static constexpr bool is_associative = (Reducers::is_associative && ...);
    using state = tuple<decltype(empty_state(std::declval<const Reducers&>()))...>;

    tuple<Reducers...> parts;

    TENFOLD_HD state start(const typename joint_reducer::input_type&) const {
        return {{empty_state(slot<Is>(parts))}...};
    }
    TENFOLD_HD state widen(const state& a, coverage) const { return a; }
    TENFOLD_HD state merge(const state& a, const state& b) const {
        return {{slot<Is>(parts).merge(slot<Is>(a), slot<Is>(b))}...};
    }
    TENFOLD_HD typename joint_reducer::result_type finish(const state& a, index_t count) const {
        return {{slot<Is>(parts).finish(slot<Is>(a), count)}...};
    }

    auto parameters() const { return parts; }
};

/// A stage that writes each member of its tuples to a destination of its own.
template <class Stage, int Outputs> struct joint_stage : Stage {
    static constexpr int outputs = Outputs;
    static constexpr demand total = Stage::total + demand{0, Outputs - 1};
};

template <class Stage, int Outputs>
struct on_device<joint_stage<Stage, Outputs>>
    : std::type_identity<joint_stage<on_device_t<Stage>, Outputs>> {};

/// Whether the types allow these to be one reduction, or else one elementwise formula.
template <node First, node... Rest> constexpr bool may_reduce_together() {
    if constexpr (First::tag != node_kind::reduce || ((Rest::tag != node_kind::reduce) || ...))
        return false;
    else if constexpr ((decltype(First::reducer)::multiplies || ... ||
                        decltype(Rest::reducer)::multiplies))
        return false;
    else
        return (may_be_equal<extents_t<First>, extents_t<Rest>>() && ...) &&
               (may_be_equal<extents_t<decltype(First::child)>,
                             extents_t<decltype(Rest::child)>>() &&
                ...) &&
               broadcastable<extents_t<decltype(First::child)>,
                             extents_t<decltype(Rest::child)>...>;
}
template <node... Xs> constexpr bool may_map_together() {
    return ((Xs::tag != node_kind::scan && Xs::tag != node_kind::join) && ...) &&
           ((Xs::tag != node_kind::reduce) || ...) && broadcastable<extents_t<Xs>...>;
}

template <node First, node... Rest> bool reduce_alike(const First& first, const Rest&... rest) {
    return ((shape_of(rest.child) == shape_of(first.child) && rest.axes() == first.axes()) && ...);
}

template <node X> auto reducer_of(const X& x) {
    return lower_accumulator<device_lowering>(x.reducer);
}

template <node First, node... Rest> auto reduced_together(const First& first, const Rest&... rest) {
    using reducer = joint_reducer<std::make_integer_sequence<int, 1 + sizeof...(Rest)>,
                                  decltype(reducer_of(first)), decltype(reducer_of(rest))...>;
    auto values = make_map(tuple_fn{}, first.child, rest.child...);
    return reduce_node<reducer, decltype(values), extents_t<First>, dynamic_axes>(
        "several reductions", {{}, {{reducer_of(first)}, {reducer_of(rest)}...}}, std::move(values),
        first.axes());
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
