// convolve and correlate, with SciPy's modes.
#pragma once

#include <tenfold/ops/repetition.hpp>
#include <tenfold/signal/overlap_save.hpp>

/// @page signal Convolutions, filters and windows
/// These are lazy, and need Eigen 3.4 or 5. For device tensors, include `<tenfold/cufft.hpp>`
/// instead. [The guide](../signals.md#convolutions) says what runs.

namespace tenfold {
namespace signal {

/// Which results are kept: all, those in the middle that have the shape of x, or those for which
/// one operand covers the other.
enum class mode : std::uint8_t { full, same, valid };
inline constexpr mode full = mode::full, same = mode::same, valid = mode::valid;

} // namespace signal

namespace detail::inline TENFOLD_ABI {

/// x with axes of extent 1 in front, up to Rank.
template <class T, int Rank, class Memory, expression X> auto as_signal(X&& x) {
    using own = sealed_signal<T, rank_v<X>, Memory>;
    const auto shape = keeping_axes<Rank>(shape_of(x), 0, axis_bit(Rank - rank_v<X>) - 1).shape;
    return under_extents(own(hold_as<T>(std::forward<X>(x))), dynamic_extents<Rank>(shape));
}

template <class T, int Rank, int Axes, class Memory>
void keep_results(convolution<T, Rank, Axes, Memory>& c, signal::mode kept) {
    bool x_covers = true, h_covers = true;
    for (int k = c.batch; k < Rank; ++k) {
        const index_t n = c.x.extent(k), taps = c.h.extent(k), fewer = least(n, taps);
        x_covers = x_covers && n >= taps, h_covers = h_covers && taps >= n;
        c.first[k] = kept == signal::full ? 0 : kept == signal::same ? (taps - 1) / 2 : fewer - 1;
        c.shape[k] = kept == signal::same   ? n
                     : fewer == 0           ? 0
                     : kept == signal::full ? n + taps - 1
                                            : n + taps - 2 * fewer + 1;
    }
    check_shape(c.name, c.shape);
    if (kept == signal::valid && !x_covers && !h_covers && product(c.shape) > 0)
        fail<shape_error>(c.name, ": in mode valid, one of the shapes ", shape_of(c.x), " and ",
                          shape_of(c.h), " must cover the other");
}

/// It depends on no formula, so all calls of a type and a rank share its code.
template <class T, int Rank, int Axes, class Memory>
sealed_signal<T, Rank, Memory> convolved(convolution<T, Rank, Axes, Memory> c, signal::mode kept) {
    keep_results(c, kept);
    c.arrange();
    if constexpr (may_be_infinite<T>) {
        constexpr index_t always_summed = 32;
        if (c.taps() > always_summed && product(c.shape) > 0)
            if (const auto chosen = choose_frames(c);
                chosen.cost < static_cast<double>(product(c.shape)) * static_cast<double>(c.taps()))
                return convolved_by_transforms(c, chosen);
    }
    return convolved_by_sum(c);
}

template <expression X, expression H>
auto convolve(const char* op, X&& x, H&& h, signal::mode kept) {
    static_assert(rank_v<H> <= most(rank_v<X>, 1),
                  "tenfold: the kernel of a convolution has more axes than the signal");
    static_assert(!sharded<X> && !sharded<H>, "tenfold: convolve and correlate do not take sharded "
                                              "tensors; apply them to local()");
    using result = promoted_t<X, H>;
    using T = computed_t<result>;
    using memory = stored_memory_t<X, H>;
    constexpr int rank = most(rank_v<X>, rank_v<H>);
    if constexpr (rank_v<H> == 0) {
        return elementwise(multiply_fn{}, std::forward<X>(x), std::forward<H>(h));
    } else {
        constexpr auto statics = [] {
            dims<rank> known = filled<rank>(dyn);
            for (int k = 0; k < rank_v<X>; ++k)
                if (const index_t extent = extents_t<X>::statics[k];
                    k < rank - rank_v<H> || extent == 0)
                    known[k] = extent;
            return known;
        }();
        const auto source = as_signal<T, rank, memory>(std::forward<X>(x));
        const auto all = convolved<T, rank, rank_v<H>, memory>(
            {op, source, as_signal<T, rank, memory>(std::forward<H>(h)), {}, shape_of(source)},
            kept);
        return result_for<result>(under_extents(all, extents_for<statics>(shape_of(all))));
    }
}

} // namespace detail::inline TENFOLD_ABI

namespace signal::inline TENFOLD_ABI {

/// @family sliding
/// Integers keep their promoted type, and are exact or wrap. Along an axis where either operand is
/// empty there are no results, but for the zeros of `same`.
/// @throws shape_error if the mode is `valid`, and neither operand covers the other.

/// The convolution over the last axes of x, as many as h has. The axes before them are a batch.
/// @like sliding
template <expression X, expression H> auto convolve(X&& x, H&& h, mode kept = full) {
    return detail::convolve("convolve", std::forward<X>(x), std::forward<H>(h), kept);
}

/// `convolve` with h reversed and conjugated.
/// @like sliding
template <expression X, expression H> auto correlate(X&& x, H&& h, mode kept = full) {
    return detail::convolve("correlate", std::forward<X>(x),
                            tenfold::conj(tenfold::flip(detail::hold(std::forward<H>(h)))), kept);
}

} // namespace signal::inline TENFOLD_ABI
} // namespace tenfold
