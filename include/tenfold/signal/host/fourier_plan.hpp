// One length and direction of a transform, through Eigen's FFT module.
#pragma once

#include <tenfold/signal/host/abreast.hpp>
#include <tenfold/signal/plan_cache.hpp>

#include <unsupported/Eigen/FFT>

#if defined(EIGEN_FFTW_DEFAULT) || defined(EIGEN_MKL_DEFAULT) ||                                   \
    defined(EIGEN_POCKETFFT_DEFAULT) || defined(EIGEN_DUCCFFT_DEFAULT)
#define TENFOLD_HAS_FFT_LIBRARY true
// The module leaves its own transform out then, which in lanes is still the quickest on some lines.
#if EIGEN_VERSION_AT_LEAST(3, 4, 90)
#include <unsupported/Eigen/src/FFT/kissfft_impl.h>
#else
#include <unsupported/Eigen/src/FFT/ei_kissfft_impl.h>
#endif
#else
#define TENFOLD_HAS_FFT_LIBRARY false
#endif

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

inline constexpr bool has_fft_library = TENFOLD_HAS_FFT_LIBRARY;
#undef TENFOLD_HAS_FFT_LIBRARY

/// Plain numbers go to the library that the user chose, and ours to Eigen's own transform.
template <class Number>
using eigen_fft = std::conditional_t<std::floating_point<Number>, Eigen::FFT<Number>,
                                     Eigen::FFT<Number, Eigen::internal::kissfft_impl<Number>>>;

/// Eigen's own transform takes p steps for each element and each prime factor p over 5.
constexpr bool has_slow_factors(index_t n) {
    constexpr index_t steps_of_chirp = 32;
    index_t steps = 0;
    for (index_t p = 2; p < steps_of_chirp; ++p)
        for (; n % p == 0; n /= p) steps += p > 5 ? p : 0;
    return n > 1 || steps > steps_of_chirp;
}

/// In and Out are Number, or complex ones. It does not scale, and a real side stands for the first
/// half of a spectrum on the other. It has aligned buffers for some lines of each.
template <class Number, class In, class Out> class fourier_plan {
    using complex = std::complex<Number>;
    using library = eigen_fft<Number>;
    static constexpr bool is_built_in = !std::floating_point<Number>;

  public:
    const index_t pitch; ///< of the lines in both buffers
    In* input;
    Out* output;

    fourier_plan(index_t n, bool is_inverse, index_t lines)
        : pitch(lines == 1 ? n : (divide_up(n, 16) | 1) * 16), n_(n), is_inverse_(is_inverse),
          lines_(lines) {
        input = take<In>(lines * pitch);
        output = take<Out>(lines * pitch);
        library_.SetFlag(library::Unscaled);
        library_.SetFlag(library::HalfSpectrum);
        if constexpr (is_built_in)
            if (has_slow_factors(n)) prepare_chirp();
#ifdef EIGEN_FFTW_DEFAULT // it plans at the first call, which no two threads may do at once
        if constexpr (!is_built_in) {
            std::fill_n(input, n, In(0));
            const std::lock_guard lock(plan_cache::guard());
            run(output, input);
        }
#endif
    }

    /// With an estimate of the library's tables.
    index_t bytes() const {
        return (lines_ * pitch * 2 + n_ + 5 * std::ssize(response_)) * index_t{sizeof(complex)};
    }

    /// Both lines must be aligned as the buffers are, or the bits might differ.
    [[gnu::noinline]] void run(Out* to, const In* from) {
        if (n_ == 1) return void(*to = as_output(*from));
        if constexpr (is_built_in)
            if (!chirp_.empty()) return run_chirp(to, from);
        if constexpr (!is_complex<In>) library_.fwd(to, from, n_);
        else if constexpr (!is_complex<Out>) library_.inv(to, from, n_);
        else if (is_inverse_) library_.inv(to, from, n_);
        else library_.fwd(to, from, n_);
    }

  private:
    index_t n_;
    bool is_inverse_;
    index_t lines_;
    arena memory_;
    library library_;
    std::span<complex> chirp_, response_;
    complex *signal_ = nullptr, *spectrum_ = nullptr;

    template <class T> T* take(index_t count) {
        return reinterpret_cast<T*>(memory_.allocate(count * index_t{sizeof(T)}));
    }

    static Out as_output(const complex& z) {
        if constexpr (is_complex<Out>) return z;
        else return z.real();
    }

    /// Bluestein's identity, 2 j k = j^2 + k^2 - (k - j)^2, makes any transform a convolution with
    /// a chirp. That is done by transforms of a fast length.
    void prepare_chirp() {
        const index_t size = fast_length(2 * n_ - 1);
        chirp_ = {take<complex>(n_), static_cast<std::size_t>(n_)};
        response_ = {take<complex>(size), static_cast<std::size_t>(size)};
        signal_ = take<complex>(size), spectrum_ = take<complex>(size);
        std::fill_n(signal_, size, complex(0));
        const double unit = (is_inverse_ ? 1 : -1) * std::numbers::pi / static_cast<double>(n_);
        for (index_t k = 0; complex & z : chirp_) {
            const double angle = unit * static_cast<double>(k * k % (2 * n_));
            z = complex(std::cos(angle), std::sin(angle));
            signal_[k] = signal_[(size - k) % size] =
                conj(z) * Number(1 / static_cast<double>(size));
            ++k;
        }
        library_.fwd(response_.data(), signal_, size);
    }

    void run_chirp(Out* to, const In* from) {
        const index_t size = std::ssize(response_);
        const complex *const chirp = chirp_.data(), *const response = response_.data();
        for (index_t k = 0; k < n_; ++k)
            signal_[k] = chirp[k] * (is_complex<Out> || 2 * k <= n_ ? complex(from[k])
                                                                    : conj(complex(from[n_ - k])));
        std::fill(signal_ + n_, signal_ + size, complex(0));
        // The inverse is the forward transform read backwards, which spares its twiddle factors.
        library_.fwd(spectrum_, signal_, size);
        for (index_t k = 0; k < size; ++k) spectrum_[k] = spectrum_[k] * response[k];
        library_.fwd(signal_, spectrum_, size);
        for (index_t k = 0; k < (is_complex<In> ? n_ : n_ / 2 + 1); ++k)
            to[k] = as_output(chirp[k] * signal_[k == 0 ? 0 : size - k]);
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
