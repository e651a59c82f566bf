// Joins the lanes of a reducer's partial result.
#pragma once

#include <tenfold/expr/reduce.hpp>
#include <tenfold/simd/simd.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Combines the lanes that are Distance apart, and so on in a tree down to those Last apart.
template <int Distance, int Last = 1, class Reducer, class Partial>
TENFOLD_FUSED Partial fold_lanes(const Reducer& reducer, const Partial& partial) {
    if constexpr (Distance < Last) {
        return partial;
    } else {
        auto swapped = for_fields(
            [](const auto& field) TENFOLD_FUSED_LAMBDA { return simd::exchange<Distance>(field); },
            partial);
        return fold_lanes<Distance / 2, Last>(reducer, reducer.combine(partial, swapped));
    }
}

template <class Partial> inline constexpr int lanes_in = 1;
template <class P>
    requires P::is_simd
inline constexpr int lanes_in<P> = P::lanes;
template <template <class...> class Fields, class P, class... Others>
    requires Fields<P, Others...>::has_fields
inline constexpr int lanes_in<Fields<P, Others...>> = lanes_in<P>;

/// A partial result of N lanes, or of a single value, that covers the same elements.
template <int N, class Reducer, class Partial>
TENFOLD_FUSED auto fold_to(const Reducer& reducer, const Partial& partial) {
    return for_fields([](const auto& field)
                          TENFOLD_FUSED_LAMBDA { return simd::first_lanes<N>(field); },
                      fold_lanes<lanes_in<Partial> / 2, N>(reducer, partial));
}

template <class Mask, class Partial>
TENFOLD_FUSED Partial select_fields(const Mask& which, const Partial& yes, const Partial& no) {
    return for_fields([&](const auto& a, const auto& b)
                          TENFOLD_FUSED_LAMBDA { return simd::select(which, a, b); },
                      yes, no);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
