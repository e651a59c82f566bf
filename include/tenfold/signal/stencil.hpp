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

    /// Where the first result begins to read x. It is negative in the padding.
    index_t start(int axis) const { return axis < batch ? 0 : first[axis] - h.extent(axis) + 1; }

    /// The padding that gives x `span` elements from the start on.
    margins<Rank> margins_for(const dims<Rank>& span) const {
        margins<Rank> by{};
        for (int k = batch; k < Rank; ++k) {
            by.before[k] = most(-start(k), 0);
            by.after[k] = most(start(k) + span[k] - x.extent(k), 0);
        }
        return by;
    }
    dims<Rank> span() const {
        dims<Rank> result = shape_of(x);
        for (int k = batch; k < Rank; ++k) result[k] = shape[k] + h.extent(k) - 1;
        return result;
    }

    /// A map onto the padded x that has `span` for its first axes, and stays still along the
    /// others.
    template <int Out> index_map<Out, Rank> map_from_start(const dims<Rank>& span) const {
        index_map<Out, Rank> map{filled<Out>(1)};
        for (int k = 0; k < Rank; ++k) map.follow(k, k, span[k]), map.origin[k] = most(start(k), 0);
        return map;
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
    dims<Rank> results = shape_of(c.x);
    std::copy(c.shape.begin() + c.batch, c.shape.end(), results.begin() + c.batch);
    auto windows = c.template map_from_start<joint>(results);
    index_map<joint, Rank> taps{filled<joint>(1)};
    for (int k = 0; k < Rank; ++k) {
        const index_t length = c.h.extent(k);
        if (k < c.batch) {
            taps.follow(k, k, length);
        } else {
            windows.follow(k + Axes, k, length);
            taps.follow(k + Axes, k, length, -1);
            taps.origin[k] = length - 1;
        }
    }
    check_shape(c.name, windows.shape);
    auto padded_x = [&] {
        const auto by = c.margins_for(c.span());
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
