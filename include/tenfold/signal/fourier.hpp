// A discrete Fourier transform along one axis, as a stage that each back end's library runs.
#pragma once

#include <tenfold/expr/map.hpp>
#include <tenfold/expr/transform.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// The libraries count in `int`, and multiply a length by up to 16.
inline constexpr index_t longest_transform = index_t{1} << 27;

template <class T> struct real_of : std::type_identity<T> {};
template <class T> struct real_of<std::complex<T>> : std::type_identity<T> {};
/// The real type in which elements of type T are transformed.
template <class T> using fourier_real_t = typename real_of<computed_t<floating_t<T>>>::type;

/// As many lines of T as fill a register.
template <class T>
inline constexpr int lines_in_lanes = simd::widths<simd::code_over<T>>::narrow::lanes;

/// A register of lines takes about as long as three single ones, while it stays in cache.
template <class T> constexpr bool takes_lanes(index_t lines, index_t length) {
    return lines >= least(lines_in_lanes<T>, 3) && length <= 1 << 16;
}

/// A line is first cut, or padded with zeros: to `length`, or if Out is real to the half of a
/// spectrum that determines that many values. If In is real, the result may be just that half.
template <class In, class Out> struct fourier_routine : routine_base {
    using real = fourier_real_t<In>;

    index_t length;
    bool is_inverse;
    real scale;

    index_t half_length() const { return length / 2 + 1; }
    index_t input_length() const { return is_complex<Out> ? length : half_length(); }

    bool same_as(const fourier_routine& other) const {
        return length == other.length && is_inverse == other.is_inverse && scale == other.scale;
    }
};

/// The shortest length from `n` on that every library is quick at: 4 times powers of 2, 3 and 5.
constexpr index_t fast_length(index_t n) {
    index_t best = INT64_MAX;
    for (index_t fives = 4; fives < best; fives *= 5)
        for (index_t threes = fives; threes < best; threes *= 3) {
            index_t length = threes;
            while (length < n) length *= 2;
            best = least(best, length);
        }
    return best;
}

/// The transform of length n along an axis, of which the first `count` values are kept.
template <class Out, expression X>
auto fourier_along(const char* op, X&& x, int axis, index_t n, index_t count, bool is_inverse,
                   double scale) {
    using real = fourier_real_t<Out>;
    using In =
        std::conditional_t<is_complex<Out> && !is_complex<value_t<X>>, real, std::complex<real>>;
    if (n > longest_transform)
        fail<value_error>(op, ": the length ", n, " is over the limit of ", longest_transform);

    auto shape = shape_of(x);
    const index_t lines = product(with_extent(shape, axis, 1));
    const fourier_routine<In, Out> routine{{takes_lanes<real>(lines, n) ? lines_in_lanes<real> : 1},
                                           n,
                                           is_inverse,
                                           static_cast<real>(scale)};
    return make_transform<Out>(op, routine, with_extent(shape, axis, count), axis_bit(axis),
                               as_strided<In, stored_memory_t<X>>(std::forward<X>(x)));
}

} // namespace tenfold::detail::inline TENFOLD_ABI
