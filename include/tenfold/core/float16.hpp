// half and bfloat16. They only store a value: all arithmetic on them is that of float.
#pragma once

#include <tenfold/core/config.hpp>

#include <concepts>
#include <limits>

namespace tenfold {
namespace detail {

// A format converts between its bits, in the low half of a word, and those of a float. The
// functions take single words, and the compiler's vectors of them alike. Rounding is to nearest
// even, and needs no subnormal float, which a processor may have been told to flush.

namespace shared_types {

/// IEEE 754's binary16.
struct half_format {
    static constexpr int digits = 11, exponent_bits = 5;

    template <class Float, class Word>
    static TENFOLD_HD TENFOLD_FUSED constexpr Word widen(Word x) {
        const Word size = (x & 0x7fffU) << 13;
        const Word small =
            __builtin_bit_cast(Word, __builtin_bit_cast(Float, size + (113U << 23)) - 0x1p-14F);
        const Word large = size | 0x7f800000U;
        return (x & 0x8000U) << 16 | (size < 1U << 23     ? small
                                      : size < 31U << 23  ? size + (112U << 23)
                                      : size == 31U << 23 ? large
                                                          : large | 0x400000U);
    }

    template <class Float, class Word>
    static TENFOLD_HD TENFOLD_FUSED constexpr Word narrow(Word x) {
        const Word size = x & 0x7fffffffU;
        // Floats next to one half are as far apart as the subnormal results.
        const Word rounded =
            size < 113U << 23
                ? __builtin_bit_cast(Word, __builtin_bit_cast(Float, size) + 0.5F) - (126U << 23)
                : (size - (112U << 23) + 0xfffU + (size >> 13 & 1U)) >> 13;
        return (x >> 16 & 0x8000U) | (size > 0x7f800000U  ? (size >> 13 & 0x3ffU) | 0x7e00U
                                      : rounded > 0x7c00U ? Word{} + 0x7c00U
                                                          : rounded);
    }
};

/// The upper half of a float.
struct bfloat_format {
    static constexpr int digits = 8, exponent_bits = 8;

    template <class, class Word> static TENFOLD_HD TENFOLD_FUSED constexpr Word widen(Word x) {
        return x << 16;
    }
    template <class, class Word> static TENFOLD_HD TENFOLD_FUSED constexpr Word narrow(Word x) {
        return (x & 0x7fffffffU) > 0x7f800000U ? Word{} + 0x7fc0U
                                               : (x + 0x7fffU + (x >> 16 & 1U)) >> 16;
    }
};

/// It may alias, since `reinterpret` and `as_eigen` lay it over other libraries' 16-bit floats.
template <class Format> class [[gnu::may_alias]] basic_float16 {
  public:
    using format = Format;

    basic_float16() = default;

    /// As in PyTorch, any other type is first rounded to float.
    TENFOLD_CALLS_EITHER_SIDE
    template <class T>
        requires(std::is_arithmetic_v<T> || (sizeof(T) == 2 && std::is_constructible_v<float, T>))
    TENFOLD_HD TENFOLD_FUSED constexpr explicit(!std::is_arithmetic_v<T>) basic_float16(T value)
        : bits_(bits_for(static_cast<float>(value))) {}

    TENFOLD_HD TENFOLD_FUSED constexpr operator float() const {
#ifdef __CUDA_ARCH__
        if (std::same_as<Format, half_format> && !__builtin_is_constant_evaluated()) {
            float value;
            asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits_));
            return value;
        }
#endif
        return __builtin_bit_cast(float, Format::template widen<float>(std::uint32_t{bits_}));
    }

    static TENFOLD_HD constexpr basic_float16 from_bits(std::uint16_t bits) {
        basic_float16 result{};
        result.bits_ = bits;
        return result;
    }
    TENFOLD_HD constexpr std::uint16_t bits() const { return bits_; }

    TENFOLD_HD constexpr basic_float16& operator+=(float x) { return *this = *this + x; }
    TENFOLD_HD constexpr basic_float16& operator-=(float x) { return *this = *this - x; }
    TENFOLD_HD constexpr basic_float16& operator*=(float x) { return *this = *this * x; }
    TENFOLD_HD constexpr basic_float16& operator/=(float x) { return *this = *this / x; }

  private:
    std::uint16_t bits_;

    static TENFOLD_HD TENFOLD_FUSED constexpr std::uint16_t bits_for(float value) {
#ifdef __CUDA_ARCH__
        if (std::same_as<Format, half_format> && !__builtin_is_constant_evaluated()) {
            std::uint16_t bits;
            asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
            return bits;
        }
#if __CUDA_ARCH__ >= 800
        if (!__builtin_is_constant_evaluated()) { // the form for a pair is the quicker one
            std::uint32_t pair;
            asm("cvt.rn.bf16x2.f32 %0, %1, %1;" : "=r"(pair) : "f"(value));
            return static_cast<std::uint16_t>(pair);
        }
#endif
#endif
        return static_cast<std::uint16_t>(
            Format::template narrow<float>(__builtin_bit_cast(std::uint32_t, value)));
    }
};

} // namespace shared_types

} // namespace detail

/// 11 significant bits, and finite up to 65504.
using half = detail::basic_float16<detail::half_format>;
/// 8 significant bits, and the range of float.
using bfloat16 = detail::basic_float16<detail::bfloat_format>;

namespace detail {

template <class T>
concept float16 = std::same_as<T, half> || std::same_as<T, bfloat16>;

/// The type that ops on a T compute in.
template <class T> using computed_t = std::conditional_t<float16<T>, float, T>;

/// A bool, an integer, or a real float of any size.
template <class T>
concept arithmetic = std::is_arithmetic_v<T> || float16<T>;

} // namespace detail
} // namespace tenfold

template <class Format>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): it is for a type of our own
struct std::numeric_limits<tenfold::detail::basic_float16<Format>> : std::numeric_limits<float> {
  private:
    using type = tenfold::detail::basic_float16<Format>;
    static constexpr int unit = 1 << (Format::digits - 1), top = 0x8000 - unit;

    static constexpr type of(int bits) { return type::from_bits(static_cast<std::uint16_t>(bits)); }

  public:
    static constexpr bool is_iec559 = std::same_as<type, tenfold::half>;
    static constexpr int digits = Format::digits, digits10 = (digits - 1) * 3 / 10,
                         max_digits10 = digits10 + 2;
    static constexpr int max_exponent = 1 << (Format::exponent_bits - 1),
                         min_exponent = 3 - max_exponent, max_exponent10 = max_exponent * 3 / 10,
                         min_exponent10 = (min_exponent - 1) * 3 / 10;

    static constexpr type min() noexcept { return of(unit); }
    static constexpr type max() noexcept { return of(top - 1); }
    static constexpr type lowest() noexcept { return of(0x8000 + top - 1); }
    static constexpr type epsilon() noexcept { return 1.F / unit; }
    static constexpr type round_error() noexcept { return 0.5F; }
    static constexpr type infinity() noexcept { return of(top); }
    static constexpr type quiet_NaN() noexcept { return of(top + unit / 2); }
    static constexpr type signaling_NaN() noexcept { return of(top + unit / 4); }
    static constexpr type denorm_min() noexcept { return of(1); }
};
