// The namespaces fft and signal for device tensors. Compile with nvcc, and link with -lcufft.
#pragma once

#include <tenfold/core/hide_macros.hpp>

#include <tenfold/cuda.hpp>

#include <tenfold/cuda/algorithm/signal.hpp>
#include <tenfold/cuda/runtime/fft.hpp>
#include <tenfold/signal/fft.hpp>
#include <tenfold/signal/filters.hpp>
#include <tenfold/signal/frequencies.hpp>
#include <tenfold/signal/windows.hpp>

#include <tenfold/core/restore_macros.hpp>
