// ten::linalg: decompositions over any batch of matrices. It needs Eigen 3.4 or 5.
#pragma once

#include <tenfold/eigen.hpp>

#include <tenfold/core/hide_macros.hpp>

#include <tenfold/linalg/diagonal.hpp>
#include <tenfold/linalg/factors.hpp>
#include <tenfold/linalg/norm.hpp>
#include <tenfold/linalg/singular.hpp>
#include <tenfold/linalg/square.hpp>

#undef TENFOLD_WITHOUT_POLICY

#if defined(TENFOLD_PRECOMPILED) && !defined(TENFOLD_HEADER_ONLY_SOLVERS)
#define TENFOLD_INSTANTIATE extern template
#include <tenfold/once/solvers.hpp>
#endif
#if defined(TENFOLD_PRECOMPILED) && !defined(TENFOLD_HEADER_ONLY_ORTHOGONAL)
#define TENFOLD_INSTANTIATE extern template
#include <tenfold/once/orthogonal.hpp>
#endif

#include <tenfold/core/restore_macros.hpp>
