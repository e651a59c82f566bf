// Division by an extent, which a GPU has no instruction for, as a multiplication.
#pragma once

#include <tenfold/core/aggregates.hpp>
#include <tenfold/simd/target.hpp>

#include <bit>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// The base of one digit of a number. The quotient is exact for every index that is not negative
/// (Granlund and Montgomery).
class radix {
  public:
    radix() = default;
    explicit radix(index_t base) : base_(base), shift_(0), multiplier_(std::uint64_t{1} << 63) {
        if (base <= 1) return;
        const auto divisor = static_cast<std::uint64_t>(base);
        shift_ = static_cast<int>(std::bit_width(divisor - 1));
        multiplier_ = static_cast<std::uint64_t>(((wide{1} << (63 + shift_)) - 1) / divisor + 1);
    }

    TENFOLD_HD index_t base() const { return base_; }

    /// Splits the last digit off `number`.
    TENFOLD_DEVICE index_t take_digit(index_t& number) const {
        const std::uint64_t doubled = static_cast<std::uint64_t>(number) * 2;
#ifdef __CUDACC__
        const std::uint64_t high = __umul64hi(doubled, multiplier_);
#else
        const auto high = static_cast<std::uint64_t>(wide{doubled} * multiplier_ >> 64);
#endif
        const auto rest = static_cast<index_t>(high >> shift_);
        const index_t digit = number - rest * base_;
        number = rest;
        return digit;
    }

  private:
    using wide = __uint128_t;

    index_t base_;
    int shift_;
    std::uint64_t multiplier_;
};

/// The first `count` of some extents.
template <int N, index_t Rank>
array<radix, N> radices_of(const array<index_t, Rank>& extents, int count) {
    array<radix, N> result{};
    for (int k = 0; k < count; ++k) result[k] = radix(extents[k]);
    return result;
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
