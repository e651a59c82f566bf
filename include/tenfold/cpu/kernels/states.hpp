// A reducer's partial results and states on packs: their types, and how lanes and parts are joined.
#pragma once

#include <tenfold/cpu/block.hpp>
#include <tenfold/simd/simd.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

template <class Stage, class Width>
using input_lanes_t = typename Width::template of<typename Stage::reducer_type::input_type>;

/// The reducer's state for as many results as Width has lanes.
template <class Stage, class Width>
using state_t = decltype(std::declval<const Stage&>().reducer.widen(
    std::declval<const Stage&>().reducer.start(std::declval<input_lanes_t<Stage, Width>>()),
    coverage{}));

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

/// The result of a reduction whose elements all went into one partial result.
template <class Reducer, class Partial>
TENFOLD_FUSED auto finish_chain(const Reducer& reducer, const Partial& partial, index_t count) {
    if constexpr (Reducer::ends_with_partial) return partial;
    else return reducer.finish(reducer.widen(partial, coverage{count, 0, 1}), count);
}

template <class Mask, class Partial>
TENFOLD_FUSED Partial select_fields(const Mask& which, const Partial& yes, const Partial& no) {
    return for_fields([&](const auto& a, const auto& b)
                          TENFOLD_FUSED_LAMBDA { return simd::select(which, a, b); },
                      yes, no);
}

/// Merges the states of results [begin, end), which the kernels lay out in units of Unit.
template <class Stage, class Width, class Unit>
TENFOLD_FUSED void merge_states(const merger& m, index_t begin, index_t end) {
    using state = state_t<Stage, Width>;
    for (index_t k = begin; k < end; k += Width::lanes) {
        auto& total = *reinterpret_cast<state*>(static_cast<state_t<Stage, Unit>*>(m.totals) +
                                                k / Unit::lanes);
        const auto& part = *reinterpret_cast<const state*>(
            static_cast<const state_t<Stage, Unit>*>(m.states) + k / Unit::lanes);
        if (m.is_first) total = part;
        else total = static_cast<const Stage*>(m.code)->reducer.merge(total, part);
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
