// The forms that mean, var, norm and cumsum of floats take in a kernel. The CPU takes every element
// of the last three through double, which most GPUs run at 1/64 of the rate. Here the elements of a
// step stay in float, and only what passes from step to step is wider.
#pragma once

#include <tenfold/cuda/kernels/values.hpp>
#include <tenfold/ops/length.hpp>
#include <tenfold/ops/scanners.hpp>
#include <tenfold/ops/statistics.hpp>
#include <tenfold/plan/lower.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// A power of two that brings some values near 1, so that no square leaves the range of float.
struct step_scale {
    float scale, unscale;
    double unscale_twice;

    template <index_t N> TENFOLD_DEVICE explicit step_scale(const array<float, N>& x) {
        using std::fabs, std::fmax;
        float largest = 0;
        TENFOLD_UNROLL
        for (int k = 0; k < N; ++k) largest = fmax(largest, fabs(x[k]));
        const int exponent = least(most(simd::bits_as<int>(largest) >> 23, 1), 253) - 127;
        scale = simd::bits_as<float>((127 - exponent) << 23);
        unscale = simd::bits_as<float>((127 + exponent) << 23);
        unscale_twice = simd::bits_as<double>(std::int64_t{1023 + 2 * exponent} << 52);
    }
};

struct stepwise_length : length_reducer<float> {
    static constexpr index_t chain = sum_reducer<float>::chain;

    template <index_t N> TENFOLD_DEVICE double of_step(const array<float, N>& x, int count) const {
        using std::fma;
        const step_scale by(x);
        float squares = 0;
        TENFOLD_UNROLL
        for (int k = 0; k < N; ++k) {
            const float scaled = k < count ? x[k] * by.scale : 0;
            squares = fma(scaled, scaled, squares);
        }
        return squares * by.unscale_twice;
    }
};

/// A step is in registers, so it can take two passes: the second measures from the mean that the
/// first found. States keep their pivot, so that a merge needs no division.
template <bool Root, class Result> struct stepwise_variance : reducer_base<float, Result> {
    static constexpr index_t chain = sum_reducer<float>::chain;

    struct state : pivoted_sums<double> {
        index_t count;
    };

    variance_reducer<float, Root, Result> whole;

    TENFOLD_HD state start(float) const { return {}; }
    TENFOLD_HD state widen(const state& a, coverage) const { return a; }

    /// The state of the first `count` values.
    template <index_t N> TENFOLD_DEVICE state of_step(const array<float, N>& x, int count) const {
        using std::fma;
        const auto [scale, unscale, unscale_twice] = step_scale(x);
        // Measured from an element, the mean of equal values is exact.
        float pivot = x[0] * scale, sum = 0, squares = 0;
        TENFOLD_UNROLL
        for (int k = 1; k < N; ++k) sum += k < count ? fma(x[k], scale, -pivot) : 0;
        pivot += sum / static_cast<float>(count);
        sum = 0;
        TENFOLD_UNROLL
        for (int k = 0; k < N; ++k) {
            const float distance = k < count ? fma(x[k], scale, -pivot) : 0;
            sum += distance;
            squares = fma(distance, distance, squares);
        }
        return {{pivot * unscale, sum * unscale, squares * unscale_twice}, count};
    }

    TENFOLD_HD state merge(const state& a, const state& b) const {
        if (a.count == 0) return b;
        const double gap = b.pivot - a.pivot, moved = b.sum + gap * static_cast<double>(b.count);
        return {{a.pivot, a.sum + moved, a.squares + (b.squares + gap * (moved + b.sum))},
                a.count + b.count};
    }

    TENFOLD_HD Result finish(const state& a, index_t count) const {
        return whole.finish(whole.widen(a, coverage{count}), count);
    }

    auto parameters() const { return whole.parameters(); }
};

/// As `mean_reducer`, but it tells equal values by the bits that are set in all and in any. That
/// takes no count and no branch, which a team would pay for at each merge.
template <class Result> struct bitwise_mean : reducer_base<float, Result> {
    static constexpr index_t chain = sum_reducer<float>::chain;

    template <class Sum> struct sum_and_bits {
        Sum sum;
        std::uint32_t in_all, in_any;
    };
    using partial = sum_and_bits<float>;
    using state = sum_and_bits<double>;

    TENFOLD_HD partial start(float) const { return {0, ~0U, 0}; }
    TENFOLD_HD partial add(const partial& a, float x, index_t) const {
        const auto bits = simd::bits_as<std::uint32_t>(x);
        return {a.sum + x, a.in_all & bits, a.in_any | bits};
    }
    TENFOLD_HD state widen(const partial& a, coverage) const { return {a.sum, a.in_all, a.in_any}; }
    TENFOLD_HD state merge(const state& a, const state& b) const {
        return {a.sum + b.sum, a.in_all & b.in_all, a.in_any | b.in_any};
    }
    TENFOLD_HD Result finish(const state& a, index_t count) const {
        const float common = a.in_all == a.in_any ? simd::bits_as<float>(a.in_all) : 0;
        return mean_reducer<float, Result>{}.finish(
            watched_total<double, float>{a.sum, common, count}, count);
    }
};

/// Carries a running sum as a float and its rounding error (Knuth's two-sum). That is 48 bits, in
/// the range of float.
struct stepwise_cumsum : scanner_base<float, float> {
    /// It starts as the sum of nothing.
    struct state {
        float high = -0.f, low = -0.f;
    };

    /// The scanner for the elements of one step.
    using within_step = fold_scanner<float, add_fn>;

    TENFOLD_HD state start(float x, index_t) const { return {x}; }
    TENFOLD_HD state combine(const state& a, const state& b) const {
        const float sum = a.high + b.high, of_b = sum - a.high;
        const float error = ((a.high - (sum - of_b)) + (b.high - of_b)) + (a.low + b.low);
        const float high = sum + error;
        // An infinite sum has no error to speak of.
        return simd::abs(high) < simd::highest<float> ? state{high, error - (high - sum)}
                                                      : state{sum};
    }
    TENFOLD_HD float finish(const state& a) const { return a.high; }

    /// The result for a sum within a step, which follows `earlier` in it and `carry` before it.
    TENFOLD_HD float finish(const state& carry, float earlier, float sum) const {
        return carry.high + ((carry.low + earlier) + sum);
    }
};

/// Lowers for a GPU. No elementwise work gets a stage of its own: see repeats.hpp for what is
/// shared.
struct device_lowering {
    static constexpr bool nests = true;
    template <node, node> static constexpr bool cuts = false;
    template <node> using inside = device_lowering;
    using suspended = device_lowering;

    template <bool Root, class Result>
    static stepwise_variance<Root, Result> form_of(const variance_reducer<float, Root, Result>& r) {
        return {{}, r};
    }
    template <class Result>
    static bitwise_mean<Result> form_of(const mean_reducer<float, Result>&) {
        return {};
    }
    static stepwise_length form_of(const length_reducer<float>&) { return {}; }
    static stepwise_cumsum form_of(const fold_scanner<float, add_fn, double, float>&) { return {}; }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
