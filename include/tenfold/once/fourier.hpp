// The Fourier transforms of float and double: see kernels.hpp.

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

#define TENFOLD_FOURIER(In, Out)                                                                   \
    TENFOLD_INSTANTIATE void run_fourier(const fourier_routine<In, Out>&, const transform_call&,   \
                                         share)
TENFOLD_FOURIER(float, std::complex<float>);
TENFOLD_FOURIER(std::complex<float>, float);
TENFOLD_FOURIER(std::complex<float>, std::complex<float>);
TENFOLD_FOURIER(double, std::complex<double>);
TENFOLD_FOURIER(std::complex<double>, double);
TENFOLD_FOURIER(std::complex<double>, std::complex<double>);
#undef TENFOLD_FOURIER

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu

#undef TENFOLD_INSTANTIATE
