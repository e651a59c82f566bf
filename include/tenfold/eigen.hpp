// wrap for Eigen's objects, as_eigen, matmul, einsum and tensordot. It needs Eigen 3.4 or 5.
#pragma once

#include <tenfold/core/hide_macros.hpp>

#include <tenfold/tenfold.hpp>

#include <tenfold/interop/eigen_views.hpp>
#include <tenfold/products/host.hpp>

#if defined(TENFOLD_PRECOMPILED) && !defined(TENFOLD_HEADER_ONLY_PRODUCTS)
#define TENFOLD_INSTANTIATE extern template
#include <tenfold/once/products.hpp>
#endif

#include <tenfold/core/restore_macros.hpp>
