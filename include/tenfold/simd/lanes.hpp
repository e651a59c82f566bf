// Work across the lanes of a pack, and calls to functions that do not take packs.
#pragma once

#include <tenfold/simd/width.hpp>

#include <bit>
#include <utility>

namespace tenfold::detail::inline TENFOLD_ABI::simd {

/// Calls a function of single values once for each live lane. The spare lanes repeat the first.
template <class Width, class F, class... Ps>
TENFOLD_FUSED auto call_lanewise(const F& f, int live, const Ps&... args) {
    using result = std::remove_cvref_t<std::invoke_result_t<const F&, const element_t<Ps>&...>>;
    auto spill = []<class P>(const P& value) TENFOLD_FUSED_LAMBDA {
        array<element_t<P>, Width::lanes> values;
        Width::store(values.begin(), value);
        return values;
    };
    array<result, Width::lanes> results;
    [&](const auto&... values) TENFOLD_FUSED_LAMBDA {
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
TENFOLD_HD TENFOLD_FUSED constexpr Result call_batchwise(const F& f, const Ts&... args) {
    return f(args...);
}

#ifdef TENFOLD_HAS_SIMD

template <class Result, class F, class T, class... Ts, int N, int... K>
TENFOLD_FUSED auto call_batchwise(const F& f, const pack_of<T, N, K...>& first,
                                  const pack<Ts, N>&... rest) {
    using result = std::conditional_t<std::same_as<Result, bool>, mask<T, N>, pack<Result, N>>;
    const auto at = [&](int k) TENFOLD_FUSED_LAMBDA { return f(first.part[k], rest.part[k]...); };
    result all;
    ((all.part[K] = at(K)), ...);
    return all;
}

template <int First, int Count, class T, int... L>
TENFOLD_FUSED batch<T> assemble_register(const T* from, std::integer_sequence<int, L...>) {
    if constexpr (constexpr int lanes = sizeof...(L);
                  Count > 1 && Count < lanes && lanes % Count == 0) {
        // By way of a short vector, in which g++ sees one load.
        const auto few = [&]<int... K>(std::integer_sequence<int, K...>) TENFOLD_FUSED_LAMBDA {
            return typename builtin<T, Count>::type{from[K]...};
        }(std::make_integer_sequence<int, Count>{});
        return from_builtin<T>(__builtin_shufflevector(few, few, (L % Count)...));
    } else {
        return from_builtin<T>(register_vector<T>{from[(First + L) % Count]...});
    }
}

/// Fills the lanes with Count values, over and over. This is for values that were just computed:
/// the compiler may hold them in narrower registers, and a load would have to wait for their
/// stores.
template <int Count, class T, int N, int... K>
TENFOLD_FUSED void assemble(pack_of<T, N, K...>& to, const T* from) {
    constexpr int lanes = register_lanes<T>;
    ((to.part[K] =
          assemble_register<K * lanes, Count>(from, std::make_integer_sequence<int, lanes>{})),
     ...);
}

template <int Distance> constexpr int partner_lane(int k) { return k ^ Distance; }

/// Swaps lanes k and `k ^ Distance`.
template <int Distance, class T, int N, int... K>
TENFOLD_FUSED pack<T, N> exchange(const pack_of<T, N, K...>& a) {
    using result = pack<T, N>;
    constexpr int across = Distance / register_lanes<T>, within = Distance % register_lanes<T>;
    if constexpr (within == 0) TENFOLD_EACH(result, a.part[K ^ across])
    else TENFOLD_EACH(result, shuffle<partner_lane<within>>(a.part[K ^ across], a.part[K ^ across]))
}

template <int Half> constexpr int lower_end_lane(int k) { return (k & -2 * Half) + Half - 1; }
template <int Lanes, int Half> constexpr int upper_half_lane(int k) {
    return (k & Half) != 0 ? k : Lanes + k;
}

/// Fills each group of 2 * Half lanes with the last lane of its lower half.
template <int Half, class T, int N, int... K>
TENFOLD_FUSED pack<T, N> ends_of_lower_halves(const pack_of<T, N, K...>& a) {
    using result = pack<T, N>;
    constexpr int within = least(Half, register_lanes<T>);
    constexpr int from[] = {(Half < register_lanes<T> ? K : lower_end_lane<Half / within>(K))...};
    TENFOLD_EACH(result, shuffle<lower_end_lane<within>>(a.part[from[K]], a.part[from[K]]));
}

/// `upper` in the upper half of each group of 2 * Half lanes, and `lower` in the other.
template <int Half, class T, int N, int... K>
TENFOLD_FUSED pack<T, N> upper_halves(const pack_of<T, N, K...>& upper, const pack<T, N>& lower) {
    using result = pack<T, N>;
    constexpr int lanes = register_lanes<T>;
    if constexpr (Half < lanes)
        TENFOLD_EACH(result, shuffle<upper_half_lane<lanes, Half>>(upper.part[K], lower.part[K]))
    else TENFOLD_EACH(result, (K & Half / lanes) != 0 ? upper.part[K] : lower.part[K])
}

/// The last lane, in all of them.
template <class T, int N> TENFOLD_FUSED pack<T, N> last_lane(const pack<T, N>& a) {
    return ends_of_lower_halves<N>(a);
}

template <int Lanes> constexpr int previous_lane(int k) { return k == 0 ? Lanes : k - 1; }

/// A value, and then all lanes of one register but its last.
template <class T, int N> TENFOLD_FUSED pack<T, N> shifted_in(T value, pack<T, N> a) {
    static_assert(N == register_lanes<T>);
    a.part[0] = shuffle<previous_lane<N>>(a.part[0], batch<T>(value));
    return a;
}

template <class T, int N> TENFOLD_FUSED T first_lane(const pack<T, N>& a) {
    return to_builtin(a.part[0])[0];
}

/// The first M lanes, or the first as a single value.
template <int M, class T, int N> TENFOLD_FUSED auto first_lanes(const pack<T, N>& a) {
    if constexpr (M == 1) {
        return first_lane(a);
    } else {
        return [&]<int... K>(std::integer_sequence<int, K...>) TENFOLD_FUSED_LAMBDA {
            using result = pack<T, M>;
            TENFOLD_EACH(result, a.part[K]);
        }(typename register_numbers<T, M>::type{});
    }
}

/// Bit k is lane k.
template <class T, int N, int... K>
TENFOLD_FUSED std::uint64_t lane_bits(const mask_of<T, N, K...>& a) {
    constexpr std::uint64_t own =
        ~std::uint64_t{0} >> (64 - register_lanes<T>); // xsimd may sign-extend
    return (((a.part[K].mask() & own) << K * register_lanes<T>) | ...);
}

/// True in the first `live` lanes.
template <class T, int N> TENFOLD_FUSED auto live_lanes(const pack<T, N>&, int live) {
    using integer = signed_of_size<sizeof(T)>;
    return lane_numbers<integer, N>() < static_cast<integer>(live);
}

/// Writes N copies of a value, rounded up to whole registers, and returns them.
template <int N, class T> TENFOLD_FUSED const T* repeat(std::byte* to, const T* value) {
    if constexpr (std::is_class_v<T> && !float16<T>) {
        typename pack_for<T, N>::type(*value).store(reinterpret_cast<T*>(to));
    } else {
        using bits = signed_of_size<sizeof(T)>;
        pack<bits, most(N, register_lanes<bits>)>(std::bit_cast<bits>(*value))
            .store(reinterpret_cast<bits*>(to));
    }
    return reinterpret_cast<const T*>(to);
}

#endif

// One lane has no others. These only let a kernel name the functions in its discarded branches.
template <int Distance, single T> void exchange(const T&) = delete;
template <single T> void live_lanes(const T&, int) = delete;
template <int Half, single T> void ends_of_lower_halves(const T&) = delete;
template <int Half, single T> void upper_halves(const T&, const T&) = delete;
template <single T> void last_lane(const T&) = delete;
template <int N> void repeat() = delete;
template <single T> void shifted_in(const T&, const T&) = delete;
template <class T, int N> void split_parts() = delete;
template <class T, int N> void zip_parts() = delete;
template <int Count> void assemble() = delete;
template <single T> void is_unbeaten(const T&, const T&) = delete;

template <single T> TENFOLD_HD TENFOLD_FUSED constexpr T first_lane(const T& a) { return a; }
template <int, single T> TENFOLD_FUSED T first_lanes(const T& a) { return a; }

} // namespace tenfold::detail::inline TENFOLD_ABI::simd
