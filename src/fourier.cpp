// The part of tenfold::precompiled for Fourier transforms.
#if __has_include(<Eigen/Core>)
#include <tenfold/signal/host/fourier.hpp>

#define TENFOLD_INSTANTIATE template
#include <tenfold/once/fourier.hpp>
#endif
