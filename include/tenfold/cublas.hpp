// matmul, einsum and tensordot of device tensors. Compile with nvcc, and link with -lcublas.
#pragma once

#include <tenfold/core/hide_macros.hpp>

#include <tenfold/cuda.hpp>
#include <tenfold/cuda/runtime/blas.hpp>

#include <tenfold/core/restore_macros.hpp>
