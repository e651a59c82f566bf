// A convolution as a sum over windows, which the planner fuses as any stencil.
#pragma once

#include <tenfold/ops/contraction.hpp>
#include <tenfold/ops/pad.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

template <class T, int Rank, class Memory>
using sealed_signal = sealed_node<T, dynamic_extents<Rank>, Memory>;

/// Some results of the full convolution of two operands of one rank, over their last Axes. They
/// broadcast along the others.
template <class T, int Rank, int Axes, class Memory> struct convolution {
    using operand = sealed_signal<T, Rank, Memory>;
    static constexpr int batch = Rank - Axes;

    const char* name;
    operand x, h;
    dims<Rank> first; ///< 0 along the batch
    dims<Rank> shape;

    index_t taps() const {
        index_t count = 1;
        for (int k = batch; k < Rank; ++k) count *= h.extent(k);
        return count;
    }

    /// Makes h the shorter of the two.
    void arrange() {
        const index_t before = taps();
        std::swap(x, h);
        if (taps() >= before) std::swap(x, h);
    }

    /// Sets the padding of x along an axis for so many results. Returns where the first then begins
    /// to read.
    index_t pad_for(int axis, index_t results, margins<Rank>& by) const {
        const index_t start = first[axis] - h.extent(axis) + 1;
        by.before[axis] = most(-start, 0);
        by.after[axis] = most(first[axis] + results - x.extent(axis), 0);
        return most(start, 0);
    }
};

template <class T>
concept may_be_infinite = simd::one_of<T, float, double, std::complex<float>, std::complex<double>>;

/// x * h, but 0 in the padding even if h is infinite or NaN. The padding is -0, and no other x is.
struct tap_fn : on_complex_packs<> {
    static constexpr const char* name = "convolve";

    template <class P> TENFOLD_HD TENFOLD_FUSED P operator()(const P& x, const P& h) const {
        if constexpr (!may_be_infinite<simd::element_t<P>>) return simd::multiply(x, h);
        else if constexpr (is_complex<simd::element_t<P>>)
            return simd::select(is_padding(x.real()), x, simd::multiply(x, h));
        else return simd::select(is_padding(x), x, simd::multiply(x, h));
    }

  private:
    template <class P> TENFOLD_HD static TENFOLD_FUSED auto is_padding(const P& x) {
        using word = signed_of_size<sizeof(simd::element_t<P>)>;
        return simd::bits_as<word>(x) == simd::lowest<word>;
    }
};

template <class T, int Rank, int Axes, class Memory>
auto convolved_by_sum(const convolution<T, Rank, Axes, Memory>& c) {
    constexpr int joint = Rank + Axes;
    using extents = dynamic_extents<joint>;
    index_map<joint, Rank> windows{filled<joint>(1)}, taps{filled<joint>(1)};
    margins<Rank> by{};
    for (int k = 0; k < Rank; ++k) {
        const index_t length = c.h.extent(k);
        if (k < c.batch) {
            windows.follow(k, k, c.x.extent(k));
            taps.follow(k, k, length);
        } else {
            windows.origin[k] = c.pad_for(k, c.shape[k], by);
            windows.follow(k, k, c.shape[k]);
            windows.follow(k + Axes, k, length);
            taps.origin[k] = length - 1;
            taps.follow(k + Axes, k, length, -1);
        }
    }
    check_shape(c.name, windows.shape);
    auto padded_x = [&] {
        if constexpr (may_be_infinite<T>) return padded(c.x + T(0), by, constant(-T(0)));
        else return padded(c.x, by, constant(T(0)));
    };
    auto terms = make_map(tap_fn{}, reindexed<extents, false>(for_windows(padded_x()), windows),
                          reindexed<extents, false>(c.h, taps));
    return sealed_signal<T, Rank, Memory>(
        summed_over<sum_reducer_for<T>, dynamic_extents<Rank>, axis_bit(joint) - axis_bit(Rank)>(
            c.name, std::move(terms)));
}

} // namespace tenfold::detail::inline TENFOLD_ABI
