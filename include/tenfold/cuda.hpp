// Device tensors, and the evaluation of expressions as CUDA kernels. Compile with nvcc.
#pragma once

#ifndef __CUDACC__
#error "tenfold: <tenfold/cuda.hpp> launches kernels, so it needs nvcc"
#elif __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1209
#error "tenfold: <tenfold/cuda.hpp> needs CUDA 12.9 or later"
#else

#include <tenfold/core/hide_macros.hpp>

#include <tenfold/tenfold.hpp>

#include <tenfold/algorithm/matmul.hpp>
#include <tenfold/cuda/algorithm/nonzero.hpp>
#include <tenfold/cuda/algorithm/scatter.hpp>
#include <tenfold/cuda/algorithm/sort.hpp>
#include <tenfold/cuda/algorithm/temporaries.hpp>
#include <tenfold/cuda/algorithm/update_where.hpp>
#include <tenfold/cuda/tensor.hpp>

#ifndef TENFOLD_PRECOMPILED
#include <tenfold/once/cuda.hpp>
#endif

#include <tenfold/core/restore_macros.hpp>

#endif
