// N lanes of one type in one or more registers, and their operators.
#pragma once

#include <tenfold/simd/scalar.hpp>

#ifdef TENFOLD_HAS_SIMD

#include <xsimd/xsimd.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::simd {

// Without AVX512BW, AVX-512 has no 8- and 16-bit arithmetic, so AVX2 serves all types.
#if XSIMD_WITH_AVX512F && !XSIMD_WITH_AVX512BW
using arch = std::conditional_t<XSIMD_WITH_FMA3_AVX2, xsimd::fma3<xsimd::avx2>, xsimd::avx2>;
#elif XSIMD_WITH_NEON64
using arch = xsimd::neon64; // SVE's registers cannot be members
#else
using arch = xsimd::default_arch;
#endif

template <class T> using batch = xsimd::batch<T, arch>;
template <class T> using batch_bool = xsimd::batch_bool<T, arch>;

/// Whether `multiply_add` is certain to round once.
#if XSIMD_WITH_FMA3_AVX || XSIMD_WITH_AVX512BW || XSIMD_WITH_NEON64
inline constexpr bool has_fused_multiply_add = true;
#else
inline constexpr bool has_fused_multiply_add = false;
#endif

inline constexpr int register_bytes = sizeof(batch<float>);
template <class T> inline constexpr int register_lanes = register_bytes / int{sizeof(T)};

/// The compiler's own vector type. It serves wherever C++ has an operator: each call into xsimd is
/// a dozen functions deep, which the compiler must inline and an unoptimised build must run.
template <class T, int N> struct builtin {
    // NOLINTBEGIN(modernize-use-using): g++ drops the attribute from an alias
    typedef T type __attribute__((vector_size(sizeof(T) * N)));
    typedef T anywhere __attribute__((vector_size(sizeof(T) * N), aligned(1), may_alias));
    // NOLINTEND(modernize-use-using)
};
template <class T> using register_vector = typename builtin<T, register_lanes<T>>::type;

// Packs and masks carry the numbers K of their registers, and each operation is a fold over those.
// A loop would be unrolled only after inlining, which takes g++ several times as long to compile.
template <class T, int N> struct register_numbers {
    using type = std::make_integer_sequence<int, N / register_lanes<T>>;
};
template <class T, int N, class = typename register_numbers<T, N>::type> struct mask;
template <class T, int N, class = typename register_numbers<T, N>::type> struct pack;
template <class T, int N, int... K> using mask_of = mask<T, N, std::integer_sequence<int, K...>>;
template <class T, int N, int... K> using pack_of = pack<T, N, std::integer_sequence<int, K...>>;

// Returns the Result whose register K is a formula. One step runs across all registers before the
// next begins, so that a long formula always has independent work in flight.
#define TENFOLD_EACH(Result, ...)                                                                  \
    {                                                                                              \
        Result each;                                                                               \
        ((each.part[K].data = (__VA_ARGS__).data), ...);                                           \
        return each;                                                                               \
    }

// The same for a formula of the compiler's vectors, in which TENFOLD_AS(T, a) is register K of a.
#define TENFOLD_AS(T, a) reinterpret_cast<register_vector<T>>((a).part[K].data)
#define TENFOLD_EACH_BUILTIN(Result, ...)                                                          \
    {                                                                                              \
        Result each;                                                                               \
        ((each.part[K].data = reinterpret_cast<decltype(each.part[K].data)>(__VA_ARGS__)), ...);   \
        return each;                                                                               \
    }

/// N truth values, in the form that comparing N values of type T leaves them.
template <class T, int N, int... K> struct mask<T, N, std::integer_sequence<int, K...>> {
    using value_type = bool;
    static constexpr bool is_simd = true;
    static constexpr int lanes = N;
    static constexpr int registers = sizeof...(K);

    batch_bool<T> part[sizeof...(K)];

    mask() = default;
    TENFOLD_FUSED explicit mask(bool value) { ((part[K] = batch_bool<T>(value)), ...); }

    friend TENFOLD_FUSED mask operator!(const mask& a) { TENFOLD_EACH(mask, ~a.part[K]); }
    friend TENFOLD_FUSED mask operator&(const mask& a, const mask& b) {
        TENFOLD_EACH(mask, a.part[K] & b.part[K]);
    }
    friend TENFOLD_FUSED mask operator|(const mask& a, const mask& b) {
        TENFOLD_EACH(mask, a.part[K] | b.part[K]);
    }
    // Not with ^: xsimd 13 computes OR for that with AVX-512.
    friend TENFOLD_FUSED mask operator^(const mask& a, const mask& b) { return (a | b) & !(a & b); }
};

/// N values of type T, which fill a whole number of registers.
template <class T, int N, int... K> struct pack<T, N, std::integer_sequence<int, K...>> {
    using value_type = T;
    using mask_type = mask<T, N>;
    static constexpr bool is_simd = true;
    static constexpr int lanes = N;
    static constexpr int registers = sizeof...(K);

    using bits = std::make_unsigned_t<signed_of_size<sizeof(T)>>;
    using wrapped = std::conditional_t<std::integral<T>, bits, T>; ///< in which overflow is defined
    using in_memory = builtin<T, register_lanes<T>>;

    batch<T> part[sizeof...(K)];

    pack() = default;
    ~pack() = default;
    // Register by register: g++ would copy a large pack through memory, with a call to memcpy.
    TENFOLD_TINY TENFOLD_FUSED pack(const pack& other) {
        ((part[K].data = other.part[K].data), ...);
    }
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment)
    TENFOLD_TINY TENFOLD_FUSED pack& operator=(const pack& other) {
        ((part[K].data = other.part[K].data), ...);
        return *this;
    }
    TENFOLD_TINY TENFOLD_FUSED pack(T value) {
        // Integers, as a sum of reals would lose the sign of a zero.
        const auto all = register_vector<bits>{} + __builtin_bit_cast(bits, value);
        ((part[K].data = reinterpret_cast<decltype(part[K].data)>(all)), ...);
    }

    static TENFOLD_TINY TENFOLD_FUSED pack load(const T* from) {
        TENFOLD_EACH_BUILTIN(pack, reinterpret_cast<const typename in_memory::anywhere*>(from)[K]);
    }
    TENFOLD_TINY TENFOLD_FUSED void store(T* to) const {
        ((reinterpret_cast<typename in_memory::anywhere*>(to)[K] = TENFOLD_AS(T, *this)), ...);
    }

    friend TENFOLD_FUSED pack operator-(const pack& a) {
        static_assert(std::floating_point<T>);
        TENFOLD_EACH_BUILTIN(pack, -TENFOLD_AS(T, a));
    }
    friend TENFOLD_FUSED pack operator~(const pack& a) {
        TENFOLD_EACH_BUILTIN(pack, ~TENFOLD_AS(bits, a));
    }
#define TENFOLD_OPERATOR(op, As)                                                                   \
    friend TENFOLD_FUSED pack operator op(const pack& a, const pack& b) {                          \
        TENFOLD_EACH_BUILTIN(pack, TENFOLD_AS(As, a) op TENFOLD_AS(As, b));                        \
    }
    TENFOLD_OPERATOR(+, wrapped)
    TENFOLD_OPERATOR(-, wrapped)
    TENFOLD_OPERATOR(/, T)
    TENFOLD_OPERATOR(&, bits)
    TENFOLD_OPERATOR(|, bits)
    TENFOLD_OPERATOR(^, bits)
#undef TENFOLD_OPERATOR
    /// Always rounded: only `multiply_add` fuses.
    friend TENFOLD_FUSED pack operator*(const pack& a, const pack& b) {
        pack each;
        ((each.part[K].data = reinterpret_cast<decltype(each.part[K].data)>(
              TENFOLD_AS(wrapped, a) * TENFOLD_AS(wrapped, b))),
         ...);
        if constexpr (std::floating_point<T>) (conceal(each.part[K].data), ...);
        return each;
    }
    friend TENFOLD_FUSED mask_type operator==(const pack& a, const pack& b) {
        TENFOLD_EACH(mask_type, a.part[K] == b.part[K]);
    }
    friend TENFOLD_FUSED mask_type operator!=(const pack& a, const pack& b) {
        TENFOLD_EACH(mask_type, a.part[K] != b.part[K]);
    }
    friend TENFOLD_FUSED mask_type operator<(const pack& a, const pack& b) {
        TENFOLD_EACH(mask_type, a.part[K] < b.part[K]);
    }
    friend TENFOLD_FUSED mask_type operator<=(const pack& a, const pack& b) {
        TENFOLD_EACH(mask_type, a.part[K] <= b.part[K]);
    }
    friend TENFOLD_FUSED mask_type operator>(const pack& a, const pack& b) { return b < a; }
    friend TENFOLD_FUSED mask_type operator>=(const pack& a, const pack& b) { return b <= a; }

    /// The value, with the compiler unable to fuse or reorder its computation with what follows.
    friend TENFOLD_FUSED pack concealed(const pack& a) {
        pack each = a; // NOLINT(performance-unnecessary-copy-initialization): only reals change
        if constexpr (std::floating_point<T>) (conceal(each.part[K].data), ...);
        return each;
    }

    friend TENFOLD_FUSED pack blend(const mask_type& which, const pack& yes, const pack& no) {
        TENFOLD_EACH(pack, xsimd::select(which.part[K], yes.part[K], no.part[K]));
    }
};

/// The same bits as another type of the same size.
template <class To, class T, int N, int... K>
TENFOLD_FUSED pack<To, N> bits_as(const pack_of<T, N, K...>& a) {
    using result = pack<To, N>;
    TENFOLD_EACH_BUILTIN(result, a.part[K].data);
}

template <class T, int N>
TENFOLD_FUSED pack<T, N> select(const mask<T, N>& which, const pack<T, N>& yes,
                                const pack<T, N>& no) {
    return blend(which, yes, no);
}

template <class T, int N, int... K> TENFOLD_FUSED bool any_lane(const mask_of<T, N, K...>& a) {
    return xsimd::any((a.part[K] | ...));
}

} // namespace tenfold::detail::inline TENFOLD_ABI::simd

#else
namespace tenfold::detail::inline TENFOLD_ABI::simd {
inline constexpr bool has_fused_multiply_add = false;
}
#endif
