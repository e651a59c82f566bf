// The part of tenfold::precompiled for solve, inv, det and cholesky.
#if __has_include(<Eigen/Core>)
#include <tenfold/linalg/factors.hpp>
#include <tenfold/linalg/square.hpp>

#define TENFOLD_INSTANTIATE template
#include <tenfold/once/solvers.hpp>
#endif
