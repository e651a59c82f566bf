// The precompiled header of tenfold::precompiled.
#include <tenfold/tenfold.hpp>

#if !defined(TENFOLD_HEADER_ONLY_PRODUCTS) && __has_include(<Eigen/Core>)
#include <tenfold/eigen.hpp>
#endif
#if !defined(TENFOLD_HEADER_ONLY_SOLVERS) && __has_include(<Eigen/Core>)
#include <tenfold/linalg.hpp>
#endif
#if !defined(TENFOLD_HEADER_ONLY_FOURIER) && __has_include(<Eigen/Core>)
#include <tenfold/signal.hpp>
#endif
#ifndef TENFOLD_HEADER_ONLY_NPY
#include <tenfold/npy.hpp>
#endif
#ifndef TENFOLD_HEADER_ONLY_SAFETENSORS
#include <tenfold/safetensors.hpp>
#endif
