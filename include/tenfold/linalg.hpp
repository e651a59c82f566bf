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

#include <tenfold/core/restore_macros.hpp>
