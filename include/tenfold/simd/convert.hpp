// Conversions between packs and masks of different types with the same number of lanes.
#pragma once

#include <tenfold/simd/arithmetic.hpp>

#ifdef TENFOLD_HAS_SIMD

#include <bit>

namespace tenfold::detail::inline TENFOLD_ABI::simd {

template <class T> TENFOLD_TINY TENFOLD_FUSED register_vector<T> to_builtin(const batch<T>& a) {
    return reinterpret_cast<register_vector<T>>(a.data);
}
template <class T> TENFOLD_TINY TENFOLD_FUSED batch<T> from_builtin(register_vector<T> a) {
    batch<T> result;
    result.data = reinterpret_cast<typename batch<T>::register_type>(a);
    return result;
}

/// Lane k of the result is lane Pick(k) of a and b laid end to end.
template <auto Pick, class Vector, int... K>
TENFOLD_FUSED Vector shuffled(Vector a, Vector b, std::integer_sequence<int, K...>) {
    return __builtin_shufflevector(a, b, Pick(K)...);
}
template <auto Pick, class T> TENFOLD_FUSED batch<T> shuffle(batch<T> a, batch<T> b) {
    return from_builtin<T>(shuffled<Pick>(to_builtin(a), to_builtin(b),
                                          std::make_integer_sequence<int, register_lanes<T>>{}));
}

/// Every other lane of two registers, and the reverse within each Group of lanes.
template <int Row> constexpr int half_lane(int k) { return 2 * k + Row; }
template <int Lanes, int Group, int Half> constexpr int zipped_lane(int k) {
    return k / Group * Group + Half * Group / 2 + k % Group / 2 + k % 2 * Lanes;
}

/// Register K of a static_cast of each lane, to a type of half, the same or twice the size. L
/// counts the lanes of that register.
template <class To, int K, class From, int... L>
TENFOLD_FUSED batch<To> cast_register(const batch<From>* parts, std::integer_sequence<int, L...>) {
    if constexpr (sizeof(To) > sizeof(From)) {
#if XSIMD_WITH_AVX512BW
        // g++ 12 stops with an internal error where it converts a whole register of these from
        // memory, in which the sanitizers keep it.
        if constexpr (std::same_as<From, std::int32_t> && std::same_as<To, double>) {
            const __m512i all = parts[K / 2];
            return _mm512_cvtepi32_pd(K % 2 == 0 ? _mm512_castsi512_si256(all)
                                                 : _mm512_extracti64x4_epi64(all, 1));
        }
#endif
        auto both = __builtin_convertvector(to_builtin(parts[K / 2]),
                                            typename builtin<To, register_lanes<From>>::type);
        return from_builtin<To>(
            __builtin_shufflevector(both, both, (L + K % 2 * register_lanes<To>)...));
    } else if constexpr (sizeof(To) < sizeof(From) && std::integral<From> && std::integral<To>) {
#if XSIMD_WITH_AVX2 && !XSIMD_WITH_AVX512BW
        // g++ would cross the halves of each register, where once is enough.
        if constexpr (sizeof(From) == 8)
            return _mm256_permute4x64_epi64(
                _mm256_castps_si256(_mm256_shuffle_ps(_mm256_castsi256_ps(parts[2 * K]),
                                                      _mm256_castsi256_ps(parts[2 * K + 1]), 0x88)),
                0xd8);
#endif
        constexpr int low = std::endian::native == std::endian::little ? 0 : 1;
        return from_builtin<To>(__builtin_shufflevector(
            reinterpret_cast<register_vector<To>>(parts[2 * K].data),
            reinterpret_cast<register_vector<To>>(parts[2 * K + 1].data), (2 * L + low)...));
    } else if constexpr (sizeof(To) < sizeof(From)) {
        using half = typename builtin<To, register_lanes<From>>::type;
        return from_builtin<To>(__builtin_shufflevector(
            __builtin_convertvector(to_builtin(parts[2 * K]), half),
            __builtin_convertvector(to_builtin(parts[2 * K + 1]), half), L...));
    } else {
        return from_builtin<To>(__builtin_convertvector(to_builtin(parts[K]), register_vector<To>));
    }
}

template <class To, class From, int N, int... K>
TENFOLD_FUSED pack<To, N> cast_lanes(const pack<From, N>& a, std::integer_sequence<int, K...>) {
    using result = pack<To, N>;
    TENFOLD_EACH(result, cast_register<To, K>(
                             a.part, std::make_integer_sequence<int, register_lanes<To>>{}));
}

template <class To, class From, int N>
TENFOLD_FUSED pack<To, N> cast_lanes(const pack<From, N>& a) {
    return cast_lanes<To>(a, typename register_numbers<To, N>::type{});
}

/// Converts values that are in range, by way of the steps for which there are instructions.
template <class To, class From, int N>
TENFOLD_FUSED pack<To, N> cast_in_steps(const pack<From, N>& a) {
    if constexpr (std::same_as<To, From>) {
        return a;
    } else if constexpr (std::integral<From> && std::floating_point<To> && sizeof(From) < 4) {
        return cast_in_steps<To>(cast_in_steps<std::int32_t>(a));
    } else if constexpr (std::floating_point<From> && std::integral<To> && sizeof(To) < 4) {
        return cast_in_steps<To>(cast_in_steps<std::int32_t>(a));
    } else if constexpr (sizeof(To) > 2 * sizeof(From)) {
        return cast_in_steps<To>(cast_lanes<signed_of_size<2 * sizeof(From)>>(a));
    } else if constexpr (sizeof(From) > 2 * sizeof(To)) {
        return cast_in_steps<To>(cast_lanes<signed_of_size<sizeof(From) / 2>>(a));
    } else {
        return cast_lanes<To>(a);
    }
}

#if !XSIMD_WITH_AVX512BW
template <class To, class Integer, int N, int... K>
TENFOLD_FUSED mask<To, N> mask_of_ones(const pack_of<Integer, N, K...>& a) {
    using result = mask<To, N>;
    using bits = typename batch_bool<To>::register_type;
    TENFOLD_EACH(result, batch_bool<To>(reinterpret_cast<bits>(a.part[K].data)));
}
#endif

/// The same truth values, in the form that selects among values of type To.
template <class To, class From, int N, int... K>
TENFOLD_FUSED mask<To, N> mask_for(const mask_of<From, N, K...>& a) {
    using result = mask<To, N>;
    if constexpr (std::same_as<To, From>) {
        return a;
    } else if constexpr (sizeof(To) == sizeof(From)) {
        TENFOLD_EACH(result, xsimd::batch_bool_cast<To>(a.part[K]));
#if XSIMD_WITH_AVX512BW // where masks are bits
    } else if constexpr (sizeof(To) < sizeof(From)) {
        using half = signed_of_size<sizeof(From) / 2>;
        mask<half, N> joined;
        TENFOLD_UNROLL
        for (int k = 0; k < joined.registers; ++k) {
            const auto low = a.part[2 * k].data, high = a.part[2 * k + 1].data;
            if constexpr (sizeof(From) == 8) joined.part[k].data = _mm512_kunpackb(high, low);
            else if constexpr (sizeof(From) == 4) joined.part[k].data = _mm512_kunpackw(high, low);
            else joined.part[k].data = _mm512_kunpackd(high, low);
        }
        return mask_for<To>(joined);
    } else {
        using from = pack<signed_of_size<sizeof(From)>, N>;
        using to = pack<signed_of_size<sizeof(To)>, N>;
        from ones = select(mask_for<element_t<from>>(a), from(-1), from(0));
        return mask_for<To>(cast_in_steps<element_t<to>>(ones) < to(0));
    }
#else // where a true lane is the integer -1
    } else {
        using from = signed_of_size<sizeof(From)>;
        pack<from, N> ones;
        ((ones.part[K] =
              from_builtin<from>(reinterpret_cast<register_vector<from>>(a.part[K].data))),
         ...);
        return mask_of_ones<To>(cast_in_steps<signed_of_size<sizeof(To)>>(ones));
    }
#endif
}

template <class M, class T, int N>
TENFOLD_FUSED pack<T, N> select(const mask<M, N>& which, const pack<T, N>& yes,
                                const pack<T, N>& no) {
    return select(mask_for<T>(which), yes, no);
}

// Masks that come from different types meet in the form of the first.

template <class A, class B, int N>
TENFOLD_FUSED mask<A, N> operator&(const mask<A, N>& a, const mask<B, N>& b) {
    return a & mask_for<A>(b);
}
template <class A, class B, int N>
TENFOLD_FUSED mask<A, N> operator|(const mask<A, N>& a, const mask<B, N>& b) {
    return a | mask_for<A>(b);
}
template <class A, class B, int N>
TENFOLD_FUSED mask<A, N> operator^(const mask<A, N>& a, const mask<B, N>& b) {
    return a ^ mask_for<A>(b);
}
template <class A, class B, int N>
TENFOLD_FUSED mask<A, N> add(const mask<A, N>& a, const mask<B, N>& b) {
    return a | b;
}
template <class A, class B, int N>
TENFOLD_FUSED mask<A, N> multiply(const mask<A, N>& a, const mask<B, N>& b) {
    return a & b;
}
template <class A, class B, int N>
TENFOLD_FUSED mask<A, N> maximum(const mask<A, N>& a, const mask<B, N>& b) {
    return a | b;
}
template <class A, class B, int N>
TENFOLD_FUSED mask<A, N> minimum(const mask<A, N>& a, const mask<B, N>& b) {
    return a & b;
}
template <class A, int N> TENFOLD_FUSED mask<A, N> abs(const mask<A, N>& a) { return a; }
template <class M, class A, class B, int N>
TENFOLD_FUSED mask<M, N> select(const mask<M, N>& which, const mask<A, N>& yes,
                                const mask<B, N>& no) {
    return (which & yes) | ((!which) & no);
}

template <std::floating_point T, int N> struct complex_pack;

/// As for single values: floats saturate to an integer's range, and NaN gives 0.
template <class To, class From, int N>
    requires(!float16<To>)
TENFOLD_FUSED auto convert(const pack<From, N>& a) {
    using from = pack<From, N>;
    if constexpr (std::same_as<To, bool>) {
        return a != from(0);
    } else if constexpr (is_complex<To>) {
        using part = typename To::value_type;
        return complex_pack<part, N>(convert<part>(a), part{0});
    } else if constexpr (std::floating_point<From> && std::integral<To>) {
        from bounded = extreme<true>(a, from(static_cast<From>(lowest<To>)));
        from limit(past_range<From, To>);
        auto result = cast_in_steps<To>(select(bounded < limit, bounded, from(0)));
        return select(bounded >= limit, pack<To, N>(highest<To>), result);
    } else {
        return cast_in_steps<To>(a);
    }
}

template <class To, class From, int N> TENFOLD_FUSED auto convert(const mask<From, N>& a) {
    if constexpr (std::same_as<To, bool>) return a;
    else if constexpr (is_complex<To>) return convert<To>(convert<typename To::value_type>(a));
    else return select(a, pack<To, N>(1), pack<To, N>(0));
}

} // namespace tenfold::detail::inline TENFOLD_ABI::simd

#endif
