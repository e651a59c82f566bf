// matmul of device tensors. Compile with nvcc, and link with -lcublas.
#pragma once

#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#include <tenfold/cuda.hpp>
#include <tenfold/cuda/runtime/blas.hpp>

#pragma pop_macro("max")
#pragma pop_macro("min")
