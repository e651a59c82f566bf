// N lanes of one type in one or more registers, and their arithmetic.
#pragma once

#include <tenfold/simd/scalar.hpp>

#ifdef TENFOLD_HAS_SIMD

#include <xsimd/xsimd.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::simd {

// Without AVX512BW, AVX-512 has no 8- and 16-bit arithmetic, so AVX2 serves all types.
#if XSIMD_WITH_AVX512F && !XSIMD_WITH_AVX512BW
using arch = xsimd::avx2;
#elif XSIMD_WITH_NEON64
using arch = xsimd::neon64; // SVE's registers cannot be members
#else
using arch = xsimd::default_arch;
#endif

template <class T> using batch = xsimd::batch<T, arch>;
template <class T> using batch_bool = xsimd::batch_bool<T, arch>;

inline constexpr int register_bytes = sizeof(batch<float>);
template <class T> inline constexpr int register_lanes = register_bytes / int{sizeof(T)};

/// Applies f to the corresponding registers of its arguments. One step runs across all registers
/// before the next begins, so that a long formula always has independent work in flight.
template <class Result, class F, class... Args>
TENFOLD_INLINE Result each(F f, const Args&... args) {
    Result result;
    TENFOLD_UNROLL
    for (int k = 0; k < Result::registers; ++k) result.part[k] = f(args.part[k]...);
    return result;
}

// The body of a function that applies `formula` to the registers x (and y) of its operands.
#define TENFOLD_EACH1(Result, a, formula)                                                          \
    return each<Result>([](auto x) TENFOLD_ALWAYS_INLINE { return formula; }, a)
#define TENFOLD_EACH2(Result, a, b, formula)                                                       \
    return each<Result>([](auto x, auto y) TENFOLD_ALWAYS_INLINE { return formula; }, a, b)

/// N truth values, in the form that comparing N values of type T leaves them.
template <class T, int N> struct mask {
    using value_type = bool;
    static constexpr bool is_simd = true;
    static constexpr int lanes = N;
    static constexpr int registers = N / register_lanes<T>;

    batch_bool<T> part[std::size_t{registers}];

    mask() = default;
    TENFOLD_INLINE explicit mask(bool value) {
        TENFOLD_UNROLL
        for (auto& item : part) item = batch_bool<T>(value);
    }

    friend TENFOLD_INLINE mask operator!(const mask& a) { TENFOLD_EACH1(mask, a, ~x); }
    friend TENFOLD_INLINE mask operator&(const mask& a, const mask& b) {
        TENFOLD_EACH2(mask, a, b, x & y);
    }
    friend TENFOLD_INLINE mask operator|(const mask& a, const mask& b) {
        TENFOLD_EACH2(mask, a, b, x | y);
    }
    // Not x ^ y: xsimd 13 computes OR for that with AVX-512.
    friend TENFOLD_INLINE mask operator^(const mask& a, const mask& b) {
        return (a | b) & !(a & b);
    }
};

/// N values of type T, which fill a whole number of registers.
template <class T, int N> struct pack {
    using value_type = T;
    using mask_type = mask<T, N>;
    static constexpr bool is_simd = true;
    static constexpr int lanes = N;
    static constexpr int registers = N / register_lanes<T>;
    static_assert(registers > 0);

    batch<T> part[std::size_t{registers}];

    pack() = default;
    ~pack() = default;
    // Register by register: g++ would copy a large pack through memory, with a call to memcpy.
    TENFOLD_INLINE pack(const pack& other) { *this = other; }
    TENFOLD_INLINE pack&
    operator=(const pack& other) { // NOLINT(bugprone-unhandled-self-assignment)
        TENFOLD_UNROLL
        for (int k = 0; k < registers; ++k) part[k].data = other.part[k].data;
        return *this;
    }
    TENFOLD_INLINE pack(T value) {
        TENFOLD_UNROLL
        for (auto& item : part) item = batch<T>(value);
    }

    friend TENFOLD_INLINE pack operator-(const pack& a) { TENFOLD_EACH1(pack, a, -x); }
    friend TENFOLD_INLINE pack operator~(const pack& a) { TENFOLD_EACH1(pack, a, ~x); }
    friend TENFOLD_INLINE pack operator+(const pack& a, const pack& b) {
        TENFOLD_EACH2(pack, a, b, x + y);
    }
    friend TENFOLD_INLINE pack operator-(const pack& a, const pack& b) {
        TENFOLD_EACH2(pack, a, b, x - y);
    }
    friend TENFOLD_INLINE pack operator*(const pack& a, const pack& b) {
        TENFOLD_EACH2(pack, a, b, x * y);
    }
    friend TENFOLD_INLINE pack operator/(const pack& a, const pack& b) {
        TENFOLD_EACH2(pack, a, b, x / y);
    }
    friend TENFOLD_INLINE pack operator&(const pack& a, const pack& b) {
        TENFOLD_EACH2(pack, a, b, x & y);
    }
    friend TENFOLD_INLINE pack operator|(const pack& a, const pack& b) {
        TENFOLD_EACH2(pack, a, b, x | y);
    }
    friend TENFOLD_INLINE pack operator^(const pack& a, const pack& b) {
        TENFOLD_EACH2(pack, a, b, x ^ y);
    }

    friend TENFOLD_INLINE mask_type operator==(const pack& a, const pack& b) {
        TENFOLD_EACH2(mask_type, a, b, x == y);
    }
    friend TENFOLD_INLINE mask_type operator!=(const pack& a, const pack& b) {
        TENFOLD_EACH2(mask_type, a, b, x != y);
    }
    friend TENFOLD_INLINE mask_type operator<(const pack& a, const pack& b) {
        TENFOLD_EACH2(mask_type, a, b, x < y);
    }
    friend TENFOLD_INLINE mask_type operator<=(const pack& a, const pack& b) {
        TENFOLD_EACH2(mask_type, a, b, x <= y);
    }
    friend TENFOLD_INLINE mask_type operator>(const pack& a, const pack& b) { return b < a; }
    friend TENFOLD_INLINE mask_type operator>=(const pack& a, const pack& b) { return b <= a; }
};

/// The same bits as another type of the same size.
template <class To, class T, int N> TENFOLD_INLINE pack<To, N> bits_as(const pack<T, N>& a) {
    using result = pack<To, N>;
    TENFOLD_EACH1(result, a, xsimd::bitwise_cast<To>(x));
}

/// The value, with the compiler unable to fuse or reorder its computation with what follows.
template <class T, int N> TENFOLD_INLINE pack<T, N> concealed(pack<T, N> a) {
    TENFOLD_UNROLL
    for (auto& item : a.part) conceal(item.data);
    return a;
}

template <class T, int N>
TENFOLD_INLINE pack<T, N> select(const mask<T, N>& which, const pack<T, N>& yes,
                                 const pack<T, N>& no) {
    return each<pack<T, N>>([](auto m, auto x, auto y)
                                TENFOLD_ALWAYS_INLINE { return xsimd::select(m, x, y); },
                            which, yes, no);
}

/// Integers as unsigned ones: where xsimd falls back to scalar code, signed overflow is undefined.
template <class T, int N> TENFOLD_INLINE auto wrapping(const pack<T, N>& a) {
    if constexpr (std::integral<T>) return bits_as<std::make_unsigned_t<T>>(a);
    else return a;
}

template <class T, int N> TENFOLD_INLINE pack<T, N> add(const pack<T, N>& a, const pack<T, N>& b) {
    return a + b;
}
template <class T, int N>
TENFOLD_INLINE pack<T, N> subtract(const pack<T, N>& a, const pack<T, N>& b) {
    return a - b;
}

template <class T, int N> TENFOLD_INLINE pack<T, N> negate(const pack<T, N>& a) {
    if constexpr (std::integral<T>) return T{0} - a;
    else return -a;
}

template <class T, int N>
TENFOLD_INLINE pack<T, N> multiply(const pack<T, N>& a, const pack<T, N>& b) {
    if constexpr (std::integral<T>) return bits_as<T>(wrapping(a) * wrapping(b));
    else return concealed(a * b);
}

template <class T, int N>
TENFOLD_INLINE pack<T, N> multiply_add(const pack<T, N>& a,
                                       const std::type_identity_t<pack<T, N>>& b,
                                       const std::type_identity_t<pack<T, N>>& c) {
    return each<pack<T, N>>(
        [](auto x, auto y, auto z) TENFOLD_ALWAYS_INLINE { return xsimd::fma(x, y, z); }, a, b, c);
}

template <class T, int N> TENFOLD_INLINE mask<T, N> is_nan([[maybe_unused]] const pack<T, N>& a) {
    using result = mask<T, N>;
    if constexpr (std::integral<T>) return result(false);
    else TENFOLD_EACH1(result, a, xsimd::isnan(x));
}

/// The larger or smaller value. It is NaN if `a` is; if only `b` is, it is either operand.
template <bool Larger, class T, int N>
TENFOLD_INLINE pack<T, N> extreme(const pack<T, N>& a, const pack<T, N>& b) {
    using result = pack<T, N>;
    // On x86, xsimd 13 returns its second operand if either is NaN, and xsimd 14 its first.
    const result& first = XSIMD_VERSION_MAJOR == 13 ? b : a;
    const result& second = XSIMD_VERSION_MAJOR == 13 ? a : b;
    if constexpr (Larger) TENFOLD_EACH2(result, first, second, xsimd::max(x, y));
    else TENFOLD_EACH2(result, first, second, xsimd::min(x, y));
}

/// `a`, with NaN wherever `b` has one.
template <class T, int N>
TENFOLD_INLINE pack<T, N> with_nans_of(const pack<T, N>& a, const pack<T, N>& b) {
    using result = pack<T, N>;
    if constexpr (std::integral<T>) return a;
    else if constexpr (register_bytes == 64) return select(is_nan(b), b, a);
    else
        TENFOLD_EACH2(result, a, b,
                      x | batch<T>(reinterpret_cast<decltype(x.data)>(
                              xsimd::isnan(y).data))); // all ones is a NaN
}

template <class T, int N>
TENFOLD_INLINE pack<T, N> maximum(const pack<T, N>& a, const pack<T, N>& b) {
    return with_nans_of(extreme<true>(a, b), b);
}
template <class T, int N>
TENFOLD_INLINE pack<T, N> minimum(const pack<T, N>& a, const pack<T, N>& b) {
    return with_nans_of(extreme<false>(a, b), b);
}

template <class T, int N> TENFOLD_INLINE pack<T, N> abs(const pack<T, N>& a) {
    using result = pack<T, N>;
    if constexpr (std::is_unsigned_v<T>) return a;
    else TENFOLD_EACH1(result, a, xsimd::abs(x));
}

template <class T, int N>
TENFOLD_INLINE pack<T, N> shift_left(const pack<T, N>& a, const pack<T, N>& count) {
    using bits = decltype(wrapping(a));
    constexpr element_t<bits> last = 8 * sizeof(T) - 1;
    bits shifted = each<bits>([](auto x, auto y) TENFOLD_ALWAYS_INLINE { return x << y; },
                              wrapping(a), wrapping(count) & last);
    return bits_as<T>(select(wrapping(count) <= last, shifted, bits(0)));
}

template <class T, int N>
TENFOLD_INLINE pack<T, N> shift_right(const pack<T, N>& a, const pack<T, N>& count) {
    using result = pack<T, N>;
    using bits = decltype(wrapping(a));
    constexpr element_t<bits> last = 8 * sizeof(T) - 1;
    // An arithmetic shift is a logical one with the bits of negative values inverted around it.
    result sign = std::is_signed_v<T> ? select(a < T{0}, ~result(0), result(0)) : result(0);
    bits shifted = each<bits>([](auto x, auto y) TENFOLD_ALWAYS_INLINE { return x >> y; },
                              wrapping(a ^ sign), wrapping(count) & last);
    return bits_as<T>(select(wrapping(count) <= last, shifted, bits(0))) ^ sign;
}

} // namespace tenfold::detail::inline TENFOLD_ABI::simd

#endif
