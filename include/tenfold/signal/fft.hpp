// The transforms of namespace fft, with NumPy's names and defaults.
#pragma once

#include <tenfold/ops/repetition.hpp>
#include <tenfold/signal/fourier.hpp>

/// @page fft Fourier transforms
/// These are lazy, and need Eigen 3.4 or 5. For device tensors, include `<tenfold/cufft.hpp>`
/// instead. `float` stays `float`, and integers and 16-bit floats compute in it. Options come in
/// any order. Unlike in NumPy, a plain number is an axis, never the length. Rank 0 counts as one
/// element, and keeps its rank. [The guide](../signals.md#fourier-transforms) says what runs.

namespace tenfold {
namespace fft {

/// Which direction is divided by the length: by default the inverse, or both by its root, or the
/// forward one.
enum class norm : std::uint8_t { backward, ortho, forward };
inline constexpr norm backward = norm::backward, ortho = norm::ortho, forward = norm::forward;

/// NumPy's `n` and `s`: the length of a transform along each of its axes. The input is cut, or
/// padded with zeros.
template <int N> struct length {
    detail::dims<N> along;

    template <detail::extent_like I>
    constexpr explicit length(const I& n) : along{detail::to_index(n)} {}
    constexpr explicit length(const detail::any_integer (&each)[std::size_t{N}])
        : along(detail::to_dims(each)) {}
};
template <detail::extent_like I> length(I) -> length<1>;
template <std::size_t N> length(const detail::any_integer (&)[N]) -> length<int{N}>;

} // namespace fft

namespace detail {

template <> inline constexpr unsigned option_of<fft::norm> = norm_option;
template <int N> inline constexpr unsigned option_of<fft::length<N>> = length_option;

inline namespace TENFOLD_ABI {

template <class T>
concept fourier_option = (option_of<T> & (axes_option | norm_option | length_option)) != 0;

/// Which side of a transform is real. The other then has half a spectrum along the last axis.
enum class real_side { neither, input, output };

inline constexpr int every_axis = -1;

template <int... Ks> constexpr auto last_axes(std::integer_sequence<int, Ks...>) {
    return axes_t<Ks - int{sizeof...(Ks)}...>{};
}

/// The extent of a transform's result along an axis, for `dyn` too.
constexpr index_t transformed_extent(real_side side, index_t n) {
    return side == real_side::input && n > 0 ? n / 2 + 1 : n;
}
constexpr index_t default_length(real_side side, index_t extent) {
    return side == real_side::output && extent > 0 ? 2 * (extent - 1) : extent;
}

template <real_side Side, class Extents, class Axes, bool HasLength>
constexpr auto transformed_statics() {
    auto result = Extents::statics;
    if constexpr (!is_static_axes<Axes>) {
        for (index_t& extent : result)
            if (HasLength || (Side != real_side::neither && extent != 0)) extent = dyn;
    } else if constexpr (Extents::rank > 0) {
        constexpr auto list = checked_axes<Extents::rank>("", Axes{});
        static_assert(HasLength || std::ranges::none_of(
                                       list, [](index_t k) { return Extents::statics[k] == 0; }),
                      "tenfold: a Fourier transform needs at least one element along its axis");
        index_t& last = result[list.end()[-1]];
        last = transformed_extent(Side, default_length(Side, last));
        for (const index_t k : list) result[k] = HasLength ? dyn : result[k];
    }
    return result;
}

/// One of NumPy's transforms. It takes Count axes unless others are named.
template <real_side Side, bool IsInverse, int Count> struct fourier_op {
    const char* name;

    /// Options: the axes, `length` and a norm.
    template <expression X, fourier_option... Options>
    auto operator()(X&& x, const Options&... options) const {
        check_options<norm_option | length_option, Options...>();
        constexpr bool has_length = has_option<length_option, Options...>;
        const auto lengths = option_or<length_option>(fft::length(0), options...).along;
        constexpr int listed = length_of(decltype(lengths){}), rank = rank_v<X>;
        constexpr int usual = Count != every_axis ? Count : has_length ? listed : most(rank, 1);
        const auto axes =
            option_or<axes_option>(last_axes(std::make_integer_sequence<int, usual>{}), options...);
        using axes_type = std::remove_const_t<decltype(axes)>;
        constexpr int count = axis_count<axes_type>;

        static_assert(
            count > 0 && (Count != 1 || count == 1),
            "tenfold: this transform takes one axis; one whose name ends in n or 2 takes several");
        static_assert(!has_length || listed == count,
                      "tenfold: a transform needs one length for each of its axes");
        static_assert(Side != real_side::input || !is_complex<value_t<X>>,
                      "tenfold: this transform takes real numbers; use fft or ifft");
        static_assert(simd::one_of<fourier_real_t<value_t<X>>, float, double>,
                      "tenfold: Fourier transforms compute in float or double; use cast<T>");
        static_assert(!sharded<X>, "tenfold: Fourier transforms do not take sharded tensors; apply "
                                   "them to local()");

        job<count> all{
            checked_axes<rank>(name, axes), {}, option_or<norm_option>(fft::backward, options...)};
        auto source = with_an_axis(std::forward<X>(x));
        for (int k = 0; k < count; ++k) {
            const index_t extent = source.extent(all.axes[k]);
            // Over several axes, NumPy takes -1 for the extent.
            all.lengths[k] = !has_length ? default_length(side_at(k, count), extent)
                             : Count != 1 && lengths[k] == -1 ? extent
                                                              : lengths[k];
            if (!has_length && extent == 0)
                fail<empty_error>(name, ": axis ", all.axes[k], " of shape ", shape_of(source),
                                  " is empty");
            if (all.lengths[k] < 1)
                fail<value_error>(name, ": the length ", all.lengths[k], " along axis ",
                                  all.axes[k], " is not positive");
        }
        auto result = from_step<0>(std::move(source), all);
        using extents =
            extents_for<transformed_statics<Side, extents_t<X>, axes_type, has_length>()>;
        if constexpr (rank > 0) {
            return under_extents(result, extents(shape_of(result)));
        } else {
            if (result.size() != 1)
                fail<shape_error>(name, ": rank 0 cannot hold ", result.size(), " values");
            return under_extents(result, extents());
        }
    }

    template <expression X, std::size_t N, fourier_option... Options>
    auto operator()(X&& x, const any_integer (&axes)[N], const Options&... options) const {
        return (*this)(std::forward<X>(x), to_dims(axes), options...);
    }

  private:
    template <int N> struct job {
        dims<N> axes, lengths;
        fft::norm scaled;
    };

    static constexpr real_side side_at(int k, int count) {
        return k == count - 1 ? Side : real_side::neither;
    }

    /// The axis with the real side goes first, or last if that is the output.
    template <int Step, expression X, int N> auto from_step(X&& x, const job<N>& all) const {
        constexpr int k = Side == real_side::output ? Step : N - 1 - Step;
        using real = fourier_real_t<value_t<X>>;
        using Out =
            std::conditional_t<side_at(k, N) == real_side::output, real, std::complex<real>>;
        const index_t n = all.lengths[k];
        const double whole = 1 / static_cast<double>(n);
        const double scale = all.scaled == fft::ortho                     ? std::sqrt(whole)
                             : (all.scaled == fft::backward) == IsInverse ? whole
                                                                          : 1;
        auto result = fourier_along<Out>(name, std::forward<X>(x), static_cast<int>(all.axes[k]), n,
                                         transformed_extent(side_at(k, N), n), IsInverse, scale);
        if constexpr (Step == N - 1) return result;
        else return from_step<Step + 1>(std::move(result), all);
    }
};

} // namespace TENFOLD_ABI
} // namespace detail

namespace fft::inline TENFOLD_ABI {

#define TENFOLD_FOURIER(name, side, is_inverse, axes)                                              \
    inline constexpr detail::fourier_op<detail::real_side::side, is_inverse, axes> name { #name }

/// @family fourier
/// Options: the axes, `length`, a `norm`.
/// @like axes
/// @throws empty_error if such an axis is empty, and there is no `length`.
/// @throws value_error if a length is not from 1 to 2^27.
/// @throws shape_error if x has rank 0, and the result would not be one value.

/// The complex spectrum along one axis, by default the last.
/// @like fourier
TENFOLD_FOURIER(fft, neither, false, 1);
/// The inverse of `fft`.
/// @like fourier
TENFOLD_FOURIER(ifft, neither, true, 1);
/// The `fft` of n real values: the n / 2 + 1 of its values that the others mirror.
/// @like fourier
TENFOLD_FOURIER(rfft, input, false, 1);
/// The inverse of `rfft`: by default the 2 (m - 1) real values that m determine.
/// @like fourier
TENFOLD_FOURIER(irfft, output, true, 1);
/// The real spectrum of a mirrored signal, given its first m values: by default 2 (m - 1).
/// @like fourier
TENFOLD_FOURIER(hfft, output, false, 1);
/// The inverse of `hfft`: n / 2 + 1 complex values for n real ones.
/// @like fourier
TENFOLD_FOURIER(ihfft, input, true, 1);

/// `fft` along several axes, by default the last two.
/// @like fourier
TENFOLD_FOURIER(fft2, neither, false, 2);
/// The inverse of `fft2`.
/// @like fourier
TENFOLD_FOURIER(ifft2, neither, true, 2);
/// `fft2` of real values. The axis that is listed last is halved.
/// @like fourier
TENFOLD_FOURIER(rfft2, input, false, 2);
/// The inverse of `rfft2`.
/// @like fourier
TENFOLD_FOURIER(irfft2, output, true, 2);

/// `fft` along several axes: by default all, or as many of the last as there are lengths.
/// @like fourier
TENFOLD_FOURIER(fftn, neither, false, detail::every_axis);
/// The inverse of `fftn`.
/// @like fourier
TENFOLD_FOURIER(ifftn, neither, true, detail::every_axis);
/// `fftn` of real values. The axis that is listed last is halved.
/// @like fourier
TENFOLD_FOURIER(rfftn, input, false, detail::every_axis);
/// The inverse of `rfftn`.
/// @like fourier
TENFOLD_FOURIER(irfftn, output, true, detail::every_axis);

#undef TENFOLD_FOURIER

} // namespace fft::inline TENFOLD_ABI
} // namespace tenfold
