// einsum and tensordot.
#pragma once

#include <tenfold/ops/contraction_order.hpp>
#include <tenfold/ops/subscripts.hpp>

/// @page products

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// A static contraction of up to so many terms is over before a product would have been planned.
inline constexpr index_t few_terms = 512;

enum class contracting { at_once, as_product, in_order };

template <int Count, index_t Joint>
constexpr contracting way_to_contract(const pairing<Count>& axes,
                                      const array<index_t, Joint>& statics) {
    using enum contracting;
    index_t terms = 1;
    axis_set in_all = ~axis_set{0}, is_long = 0;
    for (int k = 0; k < Joint; ++k) {
        if (statics[k] == 0) return at_once;
        terms = statics[k] == dyn ? few_terms + 1
                                  : least(terms * least(statics[k], INT32_MAX), INT32_MAX);
        if (statics[k] != 1) is_long |= axis_bit(k);
    }
    for (const axis_set own : axes.spanned) in_all &= own;
    const axis_set unshared = is_long & ~in_all;
    if (terms <= few_terms || axes.summed() == 0 || unshared == 0) return at_once;
    if (Count > 2 || (unshared & axes.summed()) != 0) return in_order;
    return (unshared & axes.spanned[0]) != 0 && (unshared & axes.spanned[Count - 1]) != 0
               ? as_product
               : at_once;
}

template <auto Axes, int Operand, expression X>
using spread_extents =
    extents_for<spreading<Axes.joint>(extents_t<X>::statics, Axes.along[Operand]).shape>;

/// The contraction of operands whose pairing is known at compile time.
template <auto Axes, int... Is, expression... Xs>
constexpr auto contract(const char* op, std::integer_sequence<int, Is...>, Xs&&... xs) {
    using T = computed_t<promoted_t<Xs...>>;
    using memory = stored_memory_t<Xs...>;
    require_broadcastable<spread_extents<Axes, Is, Xs>...>();
    using joint = broadcast_extents<spread_extents<Axes, Is, Xs>...>;
    constexpr contracting way = way_to_contract(Axes, joint::statics);

    auto shape = filled<Axes.joint>(1);
    (pair_axes(op, shape, shape_of(xs), Axes.along[Is]), ...);
    if constexpr (way == contracting::in_order) {
        ordered_contraction<T, Axes.joint, memory> all(op, shape);
        (all.add(spread<dynamic_extents<Axes.joint>>(std::forward<Xs>(xs), Axes.along[Is])), ...);
        index_map<Axes.kept, Axes.joint> leading;
        if constexpr (Axes.kept > 0)
            for (int k = 0; k < Axes.kept; ++k) leading.follow(k, k, shape[k]);
        return reindexed<leading_extents<Axes.kept, joint>>(all.result(axis_bit(Axes.kept) - 1),
                                                            leading);
    } else if constexpr (way == contracting::as_product && has_matrix_products<T>) {
        return contraction<Axes.kept, true>(
            op, spread<spread_extents<Axes, Is, Xs>>(as_factor<T, memory>(std::forward<Xs>(xs)),
                                                     Axes.along[Is])...);
    } else {
        return contraction<Axes.kept, false>(
            op, spread<spread_extents<Axes, Is, Xs>>(std::forward<Xs>(xs), Axes.along[Is])...);
    }
}

/// Pairs some axes of two operands in order. The result has the others of each.
template <int RankA, int RankB, index_t Paired>
constexpr pairing<2> paired_axes(const array<index_t, Paired>& of_a,
                                 const array<index_t, Paired>& of_b) {
    constexpr int joint = RankA + RankB - int{Paired};
    if (joint > max_rank) return {subscript_fault::too_many};
    pairing<2> axes{.joint = joint, .kept = joint - int{Paired}};
    int next = 0;
    for (const int operand : {0, 1}) {
        const int rank = operand == 0 ? RankA : RankB;
        for (int k = 0; k < rank; ++k) {
            int pair = 0;
            for (const index_t axis : operand == 0 ? of_a : of_b) {
                if (wrap_axis(axis, rank) == k) break;
                ++pair;
            }
            axes.place(operand, k, pair < Paired ? axes.kept + pair : next++);
        }
    }
    return axes;
}

template <index_t Count, expression A, expression B> constexpr bool check_pairable() {
    constexpr bool has_axes = Count >= 0 && Count <= least(rank_v<A>, rank_v<B>);
    static_assert(has_axes, "tenfold: tensordot pairs more axes than an operand has");
    if constexpr (has_axes)
        return check_contractible<A, B>() &&
               check_subscripts<(rank_v<A> + rank_v<B> - Count > max_rank)
                                    ? subscript_fault::too_many
                                    : subscript_fault::sound>();
    else return false;
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// The product of the operands, summed over the letters that the output lacks, as in
/// `einsum<"bij,bjk->bik">(a, b)`. A letter that recurs in one operand takes its diagonal. Without
/// `->`, the output has the axes of `...`, and then the letters that occur once, in order.
/// Subscripts that do not fit the ranks do not compile, nor do more than 16 distinct axes.
/// @throws shape_error if the axes of one letter differ in extent. Between operands, 1 broadcasts.
template <detail::subscripts Subscripts, expression... Xs>
    requires(sizeof...(Xs) > 0)
constexpr auto einsum(Xs&&... xs) {
    constexpr int count = sizeof...(Xs);
    constexpr auto axes = detail::read_subscripts(Subscripts.text(),
                                                  detail::array<int, count>{detail::rank_v<Xs>...});
    if constexpr (detail::check_subscripts<axes.fault>() && detail::check_contractible<Xs...>())
        return detail::result_for<detail::promoted_t<Xs...>>(detail::contract<axes>(
            "einsum", std::make_integer_sequence<int, count>{}, std::forward<Xs>(xs)...));
    else return detail::hold(0);
}

/// The sum of products over the last n axes of `a` and the first n of `b`. The count sets the rank
/// of the result, so a plain number can only be the usual one: 2, or the lower rank if that is
/// less.
/// @call tensordot(expression a, expression b, fixed<n>)
/// @throws shape_error if paired axes differ in extent, and neither has 1.
/// @throws value_error if a plain count is not the usual one.
template <expression A, expression B, index_t Count>
constexpr auto tensordot(A&& a, B&& b, std::integral_constant<index_t, Count>) {
    if constexpr (detail::check_pairable<Count, A, B>()) {
        constexpr auto axes = [] {
            detail::dims<Count> last{}, first{};
            for (index_t k = 0; index_t & axis : last) axis = k++ - Count;
            for (index_t k = 0; index_t & axis : first) axis = k++;
            return detail::paired_axes<detail::rank_v<A>, detail::rank_v<B>>(last, first);
        }();
        return detail::result_for<detail::promoted_t<A, B>>(
            detail::contract<axes>("tensordot", std::make_integer_sequence<int, 2>{},
                                   std::forward<A>(a), std::forward<B>(b)));
    } else {
        return detail::hold(0);
    }
}

/// @call tensordot(expression a, expression b, integer count = 2)
template <expression A, expression B>
constexpr auto
tensordot(A&& a, B&& b,
          index_t count = detail::least(detail::least(detail::rank_v<A>, detail::rank_v<B>), 2)) {
    constexpr index_t usual = detail::least(detail::least(detail::rank_v<A>, detail::rank_v<B>), 2);
    if (count != usual)
        detail::fail<value_error>("tensordot: the count of axes sets the result's rank, and so is "
                                  "part of its type; write fixed<",
                                  count, ">");
    return tenfold::tensordot(std::forward<A>(a), std::forward<B>(b), fixed<usual>);
}

/// The same over each listed axis of `a` and its fellow of `b`.
/// @like axes
template <expression A, expression B, detail::axes_like OfA, detail::axes_like OfB>
    requires(detail::axis_count<OfA> == detail::axis_count<OfB>)
constexpr auto tensordot(A&& a, B&& b, const OfA& of_a, const OfB& of_b) {
    using namespace detail;
    constexpr int count = axis_count<OfA>, joint = rank_v<A> + rank_v<B> - count;
    if constexpr (check_pairable<count, A, B>()) {
        using T = computed_t<promoted_t<A, B>>;
        constexpr bool multiplies =
            has_matrix_products<T> && count > 0 && count < least(rank_v<A>, rank_v<B>);
        checked_axis_set<rank_v<A>>("tensordot", of_a);
        checked_axis_set<rank_v<B>>("tensordot", of_b);
        const auto along =
            paired_axes<rank_v<A>, rank_v<B>>(axis_list(of_a), axis_list(of_b)).along;
        auto shape = filled<joint>(1);
        pair_axes("tensordot", shape, detail::shape_of(a), along[0]);
        pair_axes("tensordot", shape, detail::shape_of(b), along[1]);
        const auto operand = [&]<class X>(X&& x, int number) {
            if constexpr (multiplies)
                return spread<dynamic_extents<joint>>(
                    as_factor<T, stored_memory_t<A, B>>(std::forward<X>(x)), along[number]);
            else return spread<dynamic_extents<joint>>(std::forward<X>(x), along[number]);
        };
        return result_for<promoted_t<A, B>>(contraction<joint - count, multiplies>(
            "tensordot", operand(std::forward<A>(a), 0), operand(std::forward<B>(b), 1)));
    } else {
        return hold(0);
    }
}

template <expression A, expression B, std::size_t N>
constexpr auto tensordot(A&& a, B&& b, const detail::any_integer (&of_a)[N],
                         const detail::any_integer (&of_b)[N]) {
    return tenfold::tensordot(std::forward<A>(a), std::forward<B>(b), detail::to_dims(of_a),
                              detail::to_dims(of_b));
}

} // namespace TENFOLD_ABI
} // namespace tenfold
