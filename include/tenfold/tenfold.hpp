// tenfold: tensors, expressions, evaluation on the CPU, and printing.
#pragma once

#include <tenfold/core/hide_macros.hpp>

// Ops are compiled for the device too, so nvcc would warn of each that the host runs on host-only
// numbers such as std::complex. Kernels replace or refuse those types themselves.
#ifdef __CUDACC__
#pragma nv_diagnostic push
#ifndef TENFOLD_WARN_OF_HOST_CALLS
#pragma nv_diag_suppress 20011, 20013, 20014, 20015
#endif
// nvcc 12 calls a declaration inline if its definition is, and g++ then warns of `noinline` there.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wattributes"
#endif

// Each header comes before those that include it: a compiler prints the chain with every error.
// clang-format off
#include <tenfold/core/extents.hpp>
#include <tenfold/core/axes.hpp>
#include <tenfold/expr/base.hpp>
#include <tenfold/expr/map_node.hpp>
#include <tenfold/expr/unrounded.hpp>
#include <tenfold/expr/map.hpp>
#include <tenfold/ops/options.hpp>
#include <tenfold/ops/arithmetic.hpp>
#include <tenfold/ops/bitwise.hpp>
#include <tenfold/ops/comparison.hpp>
#include <tenfold/ops/division.hpp>
#include <tenfold/ops/operators.hpp>
#include <tenfold/ops/math.hpp>
#include <tenfold/ops/classify.hpp>
#include <tenfold/ops/rounding.hpp>
#include <tenfold/ops/selection.hpp>
#include <tenfold/ops/power.hpp>
#include <tenfold/ops/exponential.hpp>
#include <tenfold/ops/trigonometric.hpp>
#include <tenfold/ops/hyperbolic.hpp>
#include <tenfold/ops/special.hpp>
#include <tenfold/ops/activation.hpp>
#include <tenfold/ops/map.hpp>
#include <tenfold/ops/generators.hpp>
#include <tenfold/ops/reductions.hpp>
#include <tenfold/ops/scans.hpp>
#include <tenfold/ops/composites.hpp>
#include <tenfold/ops/nans.hpp>
#include <tenfold/ops/norm.hpp>
#include <tenfold/ops/slicing.hpp>
#include <tenfold/ops/rearrange.hpp>
#include <tenfold/ops/reshape.hpp>
#include <tenfold/ops/folds.hpp>
#include <tenfold/ops/triangles.hpp>
#include <tenfold/ops/gather.hpp>
#include <tenfold/ops/index_tensors.hpp>
#include <tenfold/ops/join.hpp>
#include <tenfold/ops/pad.hpp>
#include <tenfold/ops/repetition.hpp>
#include <tenfold/ops/recurrence.hpp>
#include <tenfold/ops/polynomial.hpp>
#include <tenfold/ops/split.hpp>
#include <tenfold/ops/products.hpp>
#include <tenfold/ops/differences.hpp>
#include <tenfold/ops/random.hpp>
#include <tenfold/cpu/par.hpp>
#include <tenfold/tensor/assign.hpp>
#include <tenfold/tensor/any_expression.hpp>
#include <tenfold/tensor/tie.hpp>
#include <tenfold/tensor/view.hpp>
#include <tenfold/tensor/tensor.hpp>
#include <tenfold/tensor/compound.hpp>
#include <tenfold/tensor/factories.hpp>
#include <tenfold/tensor/reshaped.hpp>
#include <tenfold/tensor/wrap.hpp>
#include <tenfold/algorithm/equal.hpp>
#include <tenfold/algorithm/nonzero.hpp>
#include <tenfold/algorithm/scatter.hpp>
#include <tenfold/algorithm/sorted.hpp>
#include <tenfold/algorithm/put.hpp>
#include <tenfold/algorithm/selection.hpp>
#include <tenfold/algorithm/search.hpp>
#include <tenfold/algorithm/quantile.hpp>
#include <tenfold/algorithm/histogram.hpp>
#include <tenfold/algorithm/unique.hpp>
#include <tenfold/algorithm/permutation.hpp>
#include <tenfold/io/print.hpp>
#include <tenfold/tensor/advice.hpp>
// clang-format on

#ifdef TENFOLD_PRECOMPILED
#define TENFOLD_INSTANTIATE extern template
#include <tenfold/once/kernels.hpp>
#else
#include <tenfold/once/runtime.hpp>
#endif

#ifdef __CUDACC__
#pragma GCC diagnostic pop
#pragma nv_diagnostic pop
#endif
#include <tenfold/core/restore_macros.hpp>
