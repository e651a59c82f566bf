// A convolution by transforms. A long last axis is cut into frames that overlap by the length of h,
// and the results of each that did not wrap round are kept. The other axes are transformed whole.
#pragma once

#include <tenfold/plan/transform.hpp>
#include <tenfold/signal/fourier.hpp>
#include <tenfold/signal/stencil.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// Lays the kept results of the frames end to end. Its inputs are those frames, x and h. A
/// transform spreads a NaN or an infinity over its frame, so such results are summed directly.
template <class T> struct stitch_routine : routine_base {
    int axes;
    index_t frame_length, kept;
    loop_dims first; ///< from the last axis

    bool same_as(const stitch_routine& other) const {
        return axes == other.axes && frame_length == other.frame_length && first == other.first;
    }
};

/// The results of a convolution one by one, for any back end. Axes count from the last.
template <class T> class direct_sum {
  public:
    template <class U>
    direct_sum(const stitch_routine<U>& routine, const transform_call& call)
        : rank_(call.rank), axes_(routine.axes), x_(call.inputs[1]), h_(call.inputs[2]) {
        for (int k = 0; k < rank_; ++k) first_[k] = routine.first[k] + call.origin[k];
    }

    TENFOLD_CALLS_EITHER_SIDE
    TENFOLD_HD T operator()(const dims<max_rank>& at) const {
        dims<max_rank> low{}, high{}, tap{};
        const T *x = x_.first, *h = h_.first;
        for (int k = 0; k < rank_; ++k) {
            const index_t place = first_[k] + at[k];
            if (k >= axes_) {
                x += place * x_.stride[k], h += place * h_.stride[k];
                continue;
            }
            tap[k] = low[k] = most(place - x_.extent[k] + 1, 0);
            high[k] = least(place, h_.extent[k] - 1);
        }
        accumulator_t<T> total(0);
        for (int k = 0; k < axes_ && !is_settled(total);) {
            index_t in_x = first_[0] + at[0] - low[0], in_h = low[0];
            for (k = 1; k < axes_; ++k)
                in_x += (first_[k] + at[k] - tap[k]) * x_.stride[k], in_h += tap[k] * h_.stride[k];
            total = total + row(x + in_x, h + in_h, high[0] - low[0] + 1);
            for (k = 1; k < axes_ && ++tap[k] > high[k]; ++k) tap[k] = low[k];
        }
        return simd::convert<T>(total);
    }

  private:
    /// A stage's result, whose rows are contiguous.
    struct input {
        const T* first;
        dims<max_rank> extent{}, stride{};

        input(const transform_operand& o) : first(o.as<const T>()) {
            std::copy_n(o.extent, max_rank, extent.begin());
            std::copy_n(o.stride, max_rank, stride.begin());
        }
    };

    int rank_, axes_;
    dims<max_rank> first_{};
    input x_, h_;

    TENFOLD_CALLS_EITHER_SIDE
    template <class S> TENFOLD_HD static bool is_settled(const S& total) {
        if constexpr (is_complex<S>)
            return simd::is_nan(total.real()) && simd::is_nan(total.imag());
        else return simd::is_nan(total);
    }

    /// The sum of x[-j] * h[j], in short chains that the compiler can put in lanes.
    TENFOLD_CALLS_EITHER_SIDE
    TENFOLD_HD static accumulator_t<T> row(const T* x, const T* h, index_t count) {
        constexpr index_t lanes = 16, chain = 32;
        accumulator_t<T> total(0);
        index_t j = 0;
        while (j + lanes <= count && !is_settled(total)) {
            array<T, lanes> sums{};
            for (const index_t end = least(j + lanes * chain, count); j + lanes <= end; j += lanes)
                for (index_t k = 0; k < lanes; ++k) sums[k] = sums[k] + x[-j - k] * h[j + k];
            for (const T& sum : sums) total = total + simd::convert<accumulator_t<T>>(sum);
        }
        for (; j < count && !is_settled(total); ++j)
            total = total + simd::convert<accumulator_t<T>>(x[-j] * h[j]);
        return total;
    }
};

/// Whether a result has to be summed directly.
TENFOLD_CALLS_EITHER_SIDE
template <class T> TENFOLD_HD bool is_spoilt(const T& value) {
    return simd::is_nan(value - value); // NOLINT(misc-redundant-expression)
}

/// The lengths of the transforms, and their cost in the terms of a direct sum.
template <int Rank> struct framing {
    dims<Rank> lengths;
    bool has_frames = false; ///< else the last axis is whole too
    double cost = simd::highest<double>;
};

template <class T, int Rank, int Axes, class Memory>
framing<Rank> choose_frames(const convolution<T, Rank, Axes, Memory>& c) {
    constexpr int last = Rank - 1;
    // Measured. For an element, the cost rises faster than log n, as the lines outgrow the caches.
    constexpr double in_lanes = 1.8, alone = 6, fixed = 2e5;
    constexpr index_t lanes = lines_in_lanes<fourier_real_t<T>>;
    framing<Rank> best{c.shape};
    index_t rows = 1;
    double outer_bits = 0;
    for (int k = 0; k < Rank; ++k) {
        // Along a whole axis, what wraps round may land on the results before the first.
        if (k >= c.batch)
            best.lengths[k] = fast_length(
                most(c.first[k] + c.shape[k], c.x.extent(k) + c.h.extent(k) - 1 - c.first[k]));
        if (k == last) break;
        if (k >= c.batch && best.lengths[k] > longest_transform) return best;
        outer_bits += k >= c.batch ? std::log2(best.lengths[k]) : 0;
        rows *= best.lengths[k];
    }
    const auto consider = [&](index_t n, index_t frames, bool has_frames) {
        const index_t lines = rows * frames;
        const double slots = takes_lanes<fourier_real_t<T>>(lines, n)
                                 ? in_lanes * static_cast<double>(round_up(lines, lanes))
                                 : alone * static_cast<double>(lines);
        const double bits = std::log2(n) + outer_bits, cost = fixed + (2 * slots + alone) *
                                                                          static_cast<double>(n) *
                                                                          (bits * bits / 8 + 2);
        if (n > longest_transform || cost >= best.cost) return;
        best.lengths[last] = n, best.has_frames = has_frames, best.cost = cost;
    };
    const index_t taps = c.h.extent(last), whole = best.lengths[last];
    consider(whole, 1, false);
    // Powers of two would compete for the sets of the cache (1.3 times).
    for (index_t n = 20; n < whole; n *= 2)
        if (n >= taps) consider(n, divide_up(c.shape[last], n - taps + 1), true);
    return best;
}

template <class T, int Rank, int Axes, class Memory>
auto convolved_by_transforms(const convolution<T, Rank, Axes, Memory>& c,
                             const framing<Rank>& chosen) {
    using complex = std::complex<fourier_real_t<T>>;
    using framed = dynamic_extents<Rank + 1>;
    constexpr int last = Rank - 1;
    const auto& lengths = chosen.lengths;
    const index_t n = lengths[last];

    // A transform pads a whole axis by itself.
    auto x = c.x;
    dims<Rank> first = c.first;
    index_t kept = c.shape[last], count = 1;
    auto frames = keeping_axes<Rank + 1>(shape_of(x), 0, axis_bit(last));
    if (chosen.has_frames) {
        first[last] = c.h.extent(last) - 1;
        kept = n - first[last], count = divide_up(c.shape[last], kept);
        margins<Rank> by{};
        frames.origin[last] = c.pad_for(last, count * kept, by);
        frames.follow(last, last, count, kept);
        frames.shape[Rank] = n;
        x = padded(c.x, by, constant(T(0)));
    }

    const auto spectrum = [&](auto of, double scale) {
        auto result = fourier_along<complex>(c.name, std::move(of), Rank, n,
                                             is_complex<T> ? n : n / 2 + 1, false, scale);
        if constexpr (Axes > 1)
            for (int k = c.batch; k < last; ++k)
                result =
                    fourier_along<complex>(c.name, result, k, lengths[k], lengths[k], false, 1);
        return result;
    };
    double size = 1;
    for (int k = c.batch; k < Rank; ++k) size *= static_cast<double>(lengths[k]);
    sealed_signal<complex, Rank + 1, Memory> product =
        spectrum(reindexed<framed, false>(x, frames), 1) *
        spectrum(
            reindexed<framed, false>(c.h, keeping_axes<Rank + 1>(shape_of(c.h), 0, axis_bit(last))),
            1 / size);
    if constexpr (Axes > 1)
        for (int k = c.batch; k < last; ++k)
            product = fourier_along<complex>(c.name, product, k, lengths[k], lengths[k], true, 1);
    const auto wrapped = fourier_along<T>(c.name, product, Rank, n, n, true, 1);

    // Each line of the result has its frames in one line.
    const auto lines =
        under_extents(wrapped, dynamic_extents<Rank>(with_extent(lengths, last, count * n)));
    auto saved = keeping_axes<Rank>(with_extent(c.shape, last, count * n - first[last]), 0);
    saved.origin = first;
    stitch_routine<T> stitch{{}, Axes, n, kept, shape_ref(c.first).from_last()};
    return make_transform<T>(c.name, stitch, c.shape, axis_bit(last),
                             reindexed<dynamic_extents<Rank>, false>(lines, saved), c.x, c.h);
}

} // namespace tenfold::detail::inline TENFOLD_ABI
