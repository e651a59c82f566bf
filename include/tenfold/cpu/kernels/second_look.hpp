// Some reducers cost less along a row if they may look at a chain again. The kernel then gives the
// chain to a simpler `first` reducer, and holds its values for a `second` look that knows no
// formula.
#pragma once

#include <tenfold/cpu/kernels/states.hpp>
#include <tenfold/ops/length.hpp>
#include <tenfold/ops/selection.hpp>
#include <tenfold/ops/statistics.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

template <class Reducer> struct second_look;

/// Takes more values into a partial result of narrow packs, with one that changes nothing in the
/// spare lanes, and joins the lanes.
template <class Reducer, class Partial, class T>
TENFOLD_FUSED auto total_with(const Reducer& reducer, Partial partial, const T* values,
                              index_t count, T neutral) {
    using narrow = typename simd::widths<simd::code_over<T>>::narrow;
    for (index_t k = 0; k < count; k += narrow::lanes) {
        const auto live = static_cast<int>(least(count - k, narrow::lanes));
        auto x = narrow::load(values + k, live);
        partial = reducer.add(partial,
                              simd::select(simd::live_lanes(x, live), x, decltype(x)(neutral)), k);
    }
    return fold_to<1>(reducer, partial);
}

/// The extreme value, and then its place.
template <simd::lane_type T, bool Largest> struct second_look<arg_reducer<T, Largest>> {
    static TENFOLD_FUSED auto first(const arg_reducer<T, Largest>&) {
        return fold_reducer<T, std::conditional_t<Largest, maximum_fn, minimum_fn>>{
            {}, {}, Largest ? simd::lowest<T> : simd::highest<T>};
    }

    /// Takes a chain into a state.
    static TENFOLD_FUSED ranked<T, index_t> second(const arg_reducer<T, Largest>& reducer,
                                                   const ranked<T, index_t>& state, const T* held,
                                                   T best, coverage of) {
        if (Largest ? best < state.value : state.value < best) return state;
        return reducer.merge(state, {best, of.first + find(held, of.count, best) * of.step});
    }

  private:
    [[gnu::noinline]] TENFOLD_FLAT static index_t find(const T* held, index_t count, T wanted) {
        using narrow = typename simd::widths<simd::code_over<T>>::narrow;
        using wide = typename simd::widths<simd::code_over<T>>::wide;
        index_t k = 0;
        while (!simd::is_nan(wanted) && k + wide::lanes < count &&
               !any_lane(wide::load(held + k) == wanted))
            k += wide::lanes;
        for (; k < count; k += narrow::lanes) {
            auto x = narrow::load(held + k, static_cast<int>(least(count - k, narrow::lanes)));
            if (const std::uint64_t found = lane_bits((x == wanted) | simd::is_nan(x)))
                return k + std::countr_zero(found);
        }
        return 0;
    }
};

/// The sum, and then whether its terms are equal, which most rows deny at once.
template <simd::lane_type T, class Result> struct second_look<mean_reducer<T, Result>> {
    using state_type = watched_total<accumulator_t<T>, T>;

    static TENFOLD_FUSED sum_reducer<T> first(const mean_reducer<T, Result>&) { return {}; }

    static TENFOLD_FUSED state_type second(const mean_reducer<T, Result>&, const state_type& state,
                                           const T* held, T sum, coverage of) {
        T common = *held;
        if (std::bit_cast<bits>(common) != std::bit_cast<bits>(held[of.count - 1]) ||
            (state.count != 0 && common != state.common) || !are_all(held, of.count, common))
            [[likely]]
            common = 0;
        return {state.sum + sum, common, state.count + of.count};
    }

  private:
    using bits = signed_of_size<sizeof(T)>;

    /// Inline, because a call would cost every row its registers.
    static TENFOLD_FUSED bool are_all(const T* held, index_t count, T value) {
        using narrow = typename simd::widths<simd::code_over<T>>::narrow;
        index_t k = 0;
        while (k + narrow::lanes <= count && !any_lane(narrow::load(held + k) != value))
            k += narrow::lanes;
        while (k < count && held[k] == value) ++k;
        return k == count;
    }
};

/// Distances in float, from the mean of a chain's first step. Where that is far from the chain's
/// own mean, the second look measures from there. Where they overflow, underflow or are still
/// mostly the pivot's error, as among equal values, the chain goes through double.
template <std::same_as<float> T, bool Root, class Result>
struct second_look<variance_reducer<T, Root, Result>> {
    using reducer_type = variance_reducer<T, Root, Result>;

    struct in_float : reducer_type {
        template <class P> static TENFOLD_FUSED pivoted_sums<P> start(const P& sample) {
            return {sample, 0, 0};
        }
        template <class P> static TENFOLD_FUSED T sample_of(const P& x) {
            return fold_to<1>(sum_reducer<T>{}, x) * (T{1} / P::lanes);
        }
    };

    static TENFOLD_FUSED in_float first(const reducer_type& reducer) { return {reducer}; }

    static TENFOLD_FUSED moments<double> second(const reducer_type& reducer,
                                                const moments<double>& state, const T* held,
                                                const pivoted_sums<T>& sums, coverage of) {
        return reducer.merge(
            state, reducer.widen(is_sound(sums, of.count)
                                     ? in_double(sums)
                                     : again(reducer, held, of.count,
                                             sums.pivot + sums.sum / static_cast<T>(of.count)),
                                 of));
    }

  private:
    using narrow = typename simd::widths<simd::code_over<T>>::narrow;
    using wide = typename simd::widths<simd::code_over<T>>::wide;

    /// Whether the pivot's distance from the mean accounts for under a quarter of the squares.
    static TENFOLD_FUSED bool is_sound(const pivoted_sums<T>& a, index_t count) {
        return 4 * a.sum * a.sum < a.squares * static_cast<T>(count) && a.squares > 0x1p-100f &&
               a.squares < 0x1p100f;
    }

    static TENFOLD_FUSED pivoted_sums<double> in_double(const pivoted_sums<T>& a) {
        return {a.pivot, a.sum, a.squares};
    }

    [[gnu::noinline]] TENFOLD_FLAT static pivoted_sums<double>
    again(const reducer_type& reducer, const T* held, index_t count, T mean) {
        auto partial = in_float::start(typename wide::template of<T>(mean));
        index_t k = 0;
        for (; k + wide::lanes <= count; k += wide::lanes)
            partial = reducer.add(partial, wide::load(held + k), k);
        auto sums = total_with(reducer, fold_to<narrow::lanes>(reducer, partial), held + k,
                               count - k, mean);
        if (is_sound(sums, count)) return in_double(sums);
        return total_with(reducer, reducer.start(typename narrow::template of<T>(*held)), held,
                          count, *held);
    }
};

/// The plain squares, and the careful ones only if their sum is near an end of the range.
template <simd::one_of<float, double> T> struct second_look<length_reducer<T>> {
    using state_type = decltype(empty_state(length_reducer<T>{}));

    struct plain : sum_reducer<T> {
        template <class P> static TENFOLD_FUSED P add(const P& a, const P& x, index_t) {
            return simd::multiply_add(x, x, a);
        }
    };

    static TENFOLD_FUSED plain first(const length_reducer<T>&) { return {}; }

    static TENFOLD_FUSED state_type second(const length_reducer<T>& reducer,
                                           const state_type& state, const T* held, T sum,
                                           coverage of) {
        constexpr T bound = two_to_the<T>(std::numeric_limits<T>::max_exponent * 22 / 32);
        if (sum > 1 / bound && sum < bound) [[likely]] {
            if constexpr (std::same_as<T, float>) return state + sum;
            else return {state.tiny, state.ordinary + sum, state.huge};
        }
        return reducer.merge(state, again(held, of.count));
    }

  private:
    [[gnu::noinline]] TENFOLD_FLAT static state_type again(const T* held, index_t count) {
        using narrow = typename simd::widths<simd::code_over<T>>::narrow;
        const length_reducer<T> reducer;
        return total_with(reducer, reducer.start(typename narrow::template of<T>(0)), held, count,
                          T{0});
    }
};

// Functions, so that a derived reducer has the second look of its base.
template <simd::lane_type T, bool Largest>
second_look<arg_reducer<T, Largest>> second_look_of(const arg_reducer<T, Largest>&);
template <simd::lane_type T, class Result>
second_look<mean_reducer<T, Result>> second_look_of(const mean_reducer<T, Result>&);
template <bool Root, class Result>
second_look<variance_reducer<float, Root, Result>>
second_look_of(const variance_reducer<float, Root, Result>&);
template <simd::one_of<float, double> T>
second_look<length_reducer<T>> second_look_of(const length_reducer<T>&);

template <class Stage>
using second_look_t = decltype(second_look_of(std::declval<const Stage&>().reducer));

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
