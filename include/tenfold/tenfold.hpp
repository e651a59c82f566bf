// tenfold: tensors, expressions, evaluation on the CPU, and printing.
#pragma once

// <windows.h> defines these as macros.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#include <tenfold/io/print.hpp>
#include <tenfold/ops/composites.hpp>
#include <tenfold/ops/generators.hpp>
#include <tenfold/ops/map.hpp>
#include <tenfold/ops/math.hpp>
#include <tenfold/ops/operators.hpp>
#include <tenfold/ops/rearrange.hpp>
#include <tenfold/ops/reductions.hpp>
#include <tenfold/ops/reshape.hpp>
#include <tenfold/ops/selection.hpp>
#include <tenfold/ops/slicing.hpp>
#include <tenfold/tensor/compound.hpp>
#include <tenfold/tensor/factories.hpp>
#include <tenfold/tensor/reshaped.hpp>
#include <tenfold/tensor/tensor.hpp>
#include <tenfold/tensor/wrap.hpp>

#pragma pop_macro("max")
#pragma pop_macro("min")
