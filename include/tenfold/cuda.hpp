// Device tensors, and the evaluation of expressions as CUDA kernels. Compile with nvcc.
#pragma once

#ifndef __CUDACC__
#error "tenfold: <tenfold/cuda.hpp> launches kernels, so it needs nvcc"
#endif

#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#include <tenfold/tenfold.hpp>

#include <tenfold/algorithm/matmul.hpp>
#include <tenfold/cuda/algorithm/nonzero.hpp>
#include <tenfold/cuda/algorithm/scatter.hpp>
#include <tenfold/cuda/algorithm/sort.hpp>
#include <tenfold/cuda/tensor.hpp>

#pragma pop_macro("max")
#pragma pop_macro("min")
