// Every conversion between two real types of lanes, against that of single values. It has neither
// the planner nor Boost.Test, so that CI can afford it for other processors.
#include <tenfold/simd/simd.hpp>
#include <tenfold/simd/width.hpp>

#include <cstdio>
#include <typeinfo>

#if defined(__aarch64__) && !defined(TENFOLD_NO_SIMD)
static_assert(std::same_as<tenfold::detail::simd::arch, xsimd::neon64>);
#endif

namespace {

namespace simd = tenfold::detail::simd;

constexpr int count = 256; // a multiple of every width

/// Both signs of each power of two, and its neighbours.
template <class T> void fill(T* values) {
    for (int k = 0; k < count; ++k) {
        const std::uint64_t size = (std::uint64_t{1} << k / 4) - (k % 2 == 0 ? 0 : 1);
        if constexpr (std::floating_point<T>) values[k] = T(size) * T(k & 2 ? -1.25 : 1);
        else values[k] = static_cast<T>(k & 2 ? 0 - size : size);
    }
    if constexpr (std::floating_point<T>) {
        values[6] = simd::not_a_number<T>;
        values[7] = simd::highest<T>;
        values[10] = simd::lowest<T>;
    }
}

/// Flattened, like a kernel.
template <class From, class To>
[[gnu::noinline]] TENFOLD_FLAT void convert_lanes(const void* from, void* to) {
    using width = typename simd::widths<simd::code_over<From, To>>::narrow;
    for (int k = 0; k < count; k += width::lanes)
        width::store(static_cast<To*>(to) + k,
                     simd::convert<To>(width::load(static_cast<const From*>(from) + k)));
}

template <class From, class To> bool agrees(const From* values) {
    To got[count];
    convert_lanes<From, To>(values, got);
    for (int k = 0; k < count; ++k)
        if (const To wanted = simd::convert<To>(values[k]);
            got[k] != wanted && !(simd::is_nan(got[k]) && simd::is_nan(wanted))) {
            std::printf("%s to %s differs at %d\n", typeid(From).name(), typeid(To).name(), k);
            return false;
        }
    return true;
}

template <class From, class... To> int failures_from() {
    From values[count];
    fill(values);
    return (int{!agrees<From, To>(values)} + ...);
}

template <class... T> int failures_among() { return (failures_from<T, T...>() + ...); }

/// Every 16-bit float, and floats that it is the upper half of: as they are, and at ties of both.
template <class T> int failures_of_float16() {
    int failures = 0;
    for (unsigned first = 0; first < 1 << 16; first += count) {
        T values[count];
        float floats[count];
        for (unsigned k = 0; k < count; ++k)
            values[k] = T::from_bits(static_cast<std::uint16_t>(first + k));
        failures += int{!agrees<T, float>(values)};
        for (const unsigned low : {0U, 0xfffU, 0x1000U, 0x3000U, 0x8000U, 0x8001U}) {
            for (unsigned k = 0; k < count; ++k)
                floats[k] = std::bit_cast<float>((first + k) << 16 | low);
            failures += int{!agrees<float, T>(floats)};
        }
    }
    return failures;
}

} // namespace

int main() {
    if (failures_of_float16<tenfold::half>() + failures_of_float16<tenfold::bfloat16>() > 0)
        return 1;
#ifdef FEW_TYPES // the sanitizers make each pair slow to compile
    return failures_among<std::uint8_t, std::int32_t, std::int64_t, float, double>();
#else
    return failures_among<bool, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t,
                          std::int32_t, std::uint32_t, std::int64_t, std::uint64_t, float,
                          double>();
#endif
}
