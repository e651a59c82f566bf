// polyval, by Horner's rule.
#pragma once

#include <tenfold/ops/recurrence.hpp>
#include <tenfold/ops/repetition.hpp>
#include <tenfold/ops/slicing.hpp>

/// @page elementwise

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// Takes a value y through the steps y * x + c, for the last `count` of its coefficients.
struct horner_fn : on_complex_packs<> {
    static constexpr const char* name = "polyval";
    template <class Promoted>
    using operand_type = std::conditional_t<std::same_as<Promoted, bool>, std::int64_t, Promoted>;

    int count;

    template <class P, std::same_as<P>... Cs>
    TENFOLD_HD TENFOLD_FUSED constexpr P operator()(P y, const P& x, const Cs&... cs) const {
        [[maybe_unused]] int left = sizeof...(Cs);
        ((left-- <= count ? void(y = simd::add(simd::multiply(y, x), cs)) : void()), ...);
        return y;
    }
    friend bool operator==(horner_fn a, horner_fn b) { return a.count == b.count; }
};

/// The most coefficients of one op, if their number is static and if it is not.
inline constexpr int most_static_coefficients = 16, coefficients_per_stage = 8;

/// The steps for the N coefficients before `end`, or as many as there are.
template <int N, operand_like Y, node X, node C>
constexpr auto horner(Y&& y, const X& x, const C& coefficients, index_t end) {
    const auto at = [&](index_t k) {
        return reindexed<extents<>>(C(coefficients), index_map<0, 1>{{}, {most(k, 0)}});
    };
    return [&]<int... Ks>(std::integer_sequence<int, Ks...>) {
        return elementwise(horner_fn{{}, static_cast<int>(least(end, N))}, std::forward<Y>(y), X(x),
                           at(end - N + Ks)...);
    }(std::make_integer_sequence<int, N>{});
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// The polynomial with a vector of coefficients, the highest power first, at each x, by Horner's
/// rule. No coefficients give 0. Those in braces count as C++ scalars.
/// @throws value_error if an integer in braces does not fit the integer type of x.
template <expression C, detail::operand_like X> constexpr auto polyval(C&& coefficients, X&& x) {
    static_assert(detail::rank_v<C> <= 1, "tenfold: polyval takes a vector of coefficients");
    using T = detail::horner_fn::operand_type<detail::promoted_t<C, X>>;
    using computed = detail::computed_t<T>;
    const auto at = detail::hold_as<computed>(std::forward<X>(x));
    const auto all = detail::hold_as<computed>(detail::with_an_axis(std::forward<C>(coefficients)));
    using place = std::remove_const_t<decltype(at)>;
    constexpr index_t count = detail::extents_t<decltype(all)>::static_size;
    if constexpr (count != dyn && count <= detail::most_static_coefficients) {
        return detail::result_for<T>(detail::horner<count>(computed(0), at, all, count));
    } else if constexpr (detail::sharded<place> || detail::sharded<C>) { // which cannot be sealed
        return detail::result_for<T>(detail::hold(tenfold::recurrence(
            tenfold::expand_dims(place(at), axis<-1>), tenfold::pad(all, {1, 0}))(ellipsis, -1)));
    } else {
        constexpr int step = detail::coefficients_per_stage;
        using memory = detail::stored_memory_t<C, place>;
        using sealed = detail::sealed_node<computed, detail::extents_t<place>, memory>;
        using list = detail::sealed_node<computed, detail::extents<dyn>, memory>;
        const list listed = all.empty() ? list(tenfold::broadcast_to(computed(0), 1)) : list(all);
        sealed y = tenfold::broadcast_to(computed(0), at.shape());
        index_t end = (listed.size() - 1) % step + 1;
        for (; end < listed.size(); end += step) y = detail::horner<step>(y, at, listed, end);
        return detail::result_for<T>(detail::horner<step>(std::move(y), at, listed, end));
    }
}

template <detail::number C, std::size_t N, expression X>
constexpr auto polyval(const C (&coefficients)[N], X&& x) {
    return [&]<std::size_t... Ks>(std::index_sequence<Ks...>) {
        return detail::elementwise(detail::horner_fn{{}, N}, C(0), std::forward<X>(x),
                                   coefficients[Ks]...);
    }(std::make_index_sequence<N>{});
}

} // namespace TENFOLD_ABI
} // namespace tenfold
