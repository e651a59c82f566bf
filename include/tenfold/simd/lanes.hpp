// Work across the lanes of a pack, and calls to functions that do not take packs.
#pragma once

#include <tenfold/simd/width.hpp>

#include <bit>
#include <utility>

namespace tenfold::detail::inline TENFOLD_ABI::simd {

/// Calls a function of single values once for each live lane. The spare lanes repeat the first.
template <class Width, class F, class... Ps>
TENFOLD_INLINE auto call_lanewise(const F& f, int live, const Ps&... args) {
    using result = std::remove_cvref_t<std::invoke_result_t<const F&, const element_t<Ps>&...>>;
    auto spill = []<class P>(const P& value) TENFOLD_ALWAYS_INLINE {
        array<element_t<P>, Width::lanes> values;
        Width::store(values.begin(), value);
        return values;
    };
    array<result, Width::lanes> results;
    [&](const auto&... values) TENFOLD_ALWAYS_INLINE {
        for (int k = 0; k < Width::lanes; ++k) results[k] = k < live ? f(values[k]...) : results[0];
    }(spill(args)...);
    return Width::load(std::as_const(results).begin());
}

/// Whether a user's function that takes batches can be given these types: batches line up only
/// when their lanes have one size.
template <class Result, class... Ts>
concept batches_line_up =
    (lane_type<Ts> && ...) && std::has_single_bit((sizeof(Ts) | ...)) &&
    (std::same_as<Result, bool> || (lane_type<Result> && sizeof(Result) == (sizeof(Ts) | ...)));

/// Calls a user's function with single values, or once for each register of the packs.
TENFOLD_CALLS_EITHER_SIDE
template <class Result, class F, single... Ts>
TENFOLD_HD TENFOLD_INLINE constexpr Result call_batchwise(const F& f, const Ts&... args) {
    return f(args...);
}

#ifdef TENFOLD_HAS_SIMD

template <class Result, class F, class T, class... Ts, int N>
TENFOLD_INLINE auto call_batchwise(const F& f, const pack<T, N>& first,
                                   const pack<Ts, N>&... rest) {
    using result = std::conditional_t<std::same_as<Result, bool>, mask<T, N>, pack<Result, N>>;
    return each<result, const F&>(f, first, rest...);
}

/// Lane k of the result is lane Pick(k) of a and b laid end to end.
template <auto Pick, class T, int... K>
TENFOLD_INLINE batch<T> shuffle(batch<T> a, batch<T> b, std::integer_sequence<int, K...>) {
    return from_builtin<T>(__builtin_shufflevector(to_builtin(a), to_builtin(b), Pick(K)...));
}
template <auto Pick, class T> TENFOLD_INLINE batch<T> shuffle(batch<T> a, batch<T> b) {
    return simd::shuffle<Pick>(a, b, std::make_integer_sequence<int, register_lanes<T>>{});
}

template <int Distance> constexpr int partner_lane(int k) { return k ^ Distance; }

/// Swaps the lanes that are `Distance` apart, a power of two.
template <int Distance, class T, int N> TENFOLD_INLINE pack<T, N> exchange(const pack<T, N>& a) {
    pack<T, N> result;
    TENFOLD_UNROLL
    for (int k = 0; k < pack<T, N>::registers; ++k) {
        if constexpr (Distance >= register_lanes<T>)
            result.part[k] = a.part[k ^ (Distance / register_lanes<T>)];
        else result.part[k] = shuffle<partner_lane<Distance>>(a.part[k], a.part[k]);
    }
    return result;
}

template <class T, int N> TENFOLD_INLINE T first_lane(const pack<T, N>& a) {
    return to_builtin(a.part[0])[0];
}

/// True in the first `live` lanes.
template <class T, int N> TENFOLD_INLINE auto live_lanes(const pack<T, N>&, int live) {
    using integer = signed_of_size<sizeof(T)>;
    return lane_numbers<integer, N>() < static_cast<integer>(live);
}

/// Each lane's value plus its number.
template <class T, int N> TENFOLD_INLINE pack<T, N> plus_lane_numbers(const pack<T, N>& a) {
    return a + lane_numbers<T, N>();
}

#endif

// One lane has no others. These only let a kernel name the functions in its discarded branches.
template <int Distance, single T> void exchange(const T&) = delete;
template <single T> void live_lanes(const T&, int) = delete;

template <single T> TENFOLD_HD TENFOLD_INLINE constexpr T first_lane(const T& a) { return a; }
template <single T> TENFOLD_HD TENFOLD_INLINE constexpr T plus_lane_numbers(const T& a) {
    return a;
}

} // namespace tenfold::detail::inline TENFOLD_ABI::simd
