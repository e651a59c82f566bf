// What einsum and tensordot are made of. Each operand is spread over the joint axes of them all, of
// which the result keeps the first; their product is then summed over the others.
#pragma once

#include <tenfold/expr/reindex.hpp>
#include <tenfold/expr/transform.hpp>
#include <tenfold/ops/operators.hpp>
#include <tenfold/ops/reductions.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// For each axis of an operand, the joint axis that it lies along.
using joint_axes = array<int, max_rank>;

/// Axes that share a joint one give their diagonal. It serves static extents too.
template <int Joint, index_t Rank>
constexpr index_map<Joint, int{Rank}> spreading(const array<index_t, Rank>& shape,
                                                const joint_axes& along) {
    index_map<Joint, int{Rank}> map{filled<Joint>(1)};
    axis_set seen = 0;
    if constexpr (Joint > 0) {
        for (int k = 0; k < Rank; seen |= axis_bit(along[k++]))
            map.follow(along[k], k,
                       contains(seen, along[k]) ? most(map.shape[along[k]], shape[k]) : shape[k]);
    }
    return map;
}

/// Takes an operand's extents into the joint ones. Between operands an extent of 1 broadcasts.
template <index_t Joint, index_t Rank>
constexpr void pair_axes(const char* op, array<index_t, Joint>& joint,
                         const array<index_t, Rank>& shape, const joint_axes& along) {
    const auto refuse = [&](int k, index_t other) {
        fail<shape_error>(op, ": axis ", k, " of shape ", shape,
                          " is paired with an axis of extent ", other);
    };
    if constexpr (Joint > 0) {
        for (int k = 0; k < Rank; ++k) {
            for (int earlier = 0; earlier < k; ++earlier)
                if (along[earlier] == along[k] && shape[earlier] != shape[k])
                    refuse(k, shape[earlier]);
            index_t& extent = joint[along[k]];
            if (extent == 1) extent = shape[k];
            else if (shape[k] != 1 && shape[k] != extent) refuse(k, extent);
        }
    }
}

template <class Extents, expression X> constexpr auto spread(X&& x, const joint_axes& along) {
    const auto map = spreading<Extents::rank>(shape_of(x), along);
    return reindexed<Extents, false>(hold(std::forward<X>(x)), map);
}

/// An operand of a matrix product of type T, which reads each element many times: a formula is
/// sealed, and so has a stage of its own. Only the host converts as it loads.
template <class T, class Memory, expression X> constexpr auto as_factor(X&& x) {
    constexpr bool converts = std::same_as<Memory, host_memory> || std::same_as<value_t<X>, T>;
    if constexpr (is_strided<held_t<X>> && converts) return hold(std::forward<X>(x));
    else return sealed_as<T, extents_t<X>, Memory>(std::forward<X>(x));
}

/// The sum over some axes, which have extent 1 in the result if that has the rank of `x`.
template <class Reducer, class Extents, axis_set StaticAxes = dynamic_axes, node X>
constexpr auto summed_over(const char* op, X x, axis_set axes = StaticAxes) {
    auto input = hold_as<typename Reducer::input_type>(std::move(x));
    return reduce_node<Reducer, decltype(input), Extents, StaticAxes>(op, {}, std::move(input),
                                                                      axes);
}

template <class T, node First, node... Rest> constexpr auto product_of(First first, Rest... rest) {
    if constexpr (sizeof...(Rest) == 0) return hold_as<T>(std::move(first));
    else
        return make_map(multiply_fn{}, hold_as<T>(std::move(first)),
                        product_of<T>(std::move(rest)...));
}

template <int Kept, class Extents>
using leading_extents = extents_for<reduced_shape<Kept>(Extents::statics, ~(axis_bit(Kept) - 1))>;

/// The contraction of spread operands, as one reduction. With Multiplies, they are two factors.
template <int Kept, bool Multiplies, node... Xs>
constexpr auto contraction(const char* op, Xs... xs) {
    using T = computed_t<promoted_t<Xs...>>;
    auto terms = product_of<T>(std::move(xs)...);
    using joint = extents_t<decltype(terms)>;
    if constexpr (Kept == joint::rank) return terms;
    else
        return summed_over<std::conditional_t<Multiplies, product_reducer<T>, sum_reducer_for<T>>,
                           leading_extents<Kept, joint>, axis_bit(joint::rank) - axis_bit(Kept)>(
            op, std::move(terms));
}

template <expression... Xs> constexpr bool check_contractible() {
    constexpr bool is_local = !(sharded<Xs> || ...);
    static_assert(is_local, "tenfold: einsum and tensordot do not take sharded tensors; apply them "
                            "to local()");
    return is_local;
}

} // namespace tenfold::detail::inline TENFOLD_ABI
