// The part of tenfold::precompiled for qr, eigh, svd and what follows from them.
#if __has_include(<Eigen/Core>)
#include <tenfold/linalg/factors.hpp>
#include <tenfold/linalg/singular_factors.hpp>

#define TENFOLD_INSTANTIATE template
#include <tenfold/once/orthogonal.hpp>
#endif
