// The part of tenfold::precompiled for matmul and einsum.
#if __has_include(<Eigen/Core>)
#include <tenfold/products/panels.hpp>

#define TENFOLD_INSTANTIATE template
#include <tenfold/once/products.hpp>
#endif
