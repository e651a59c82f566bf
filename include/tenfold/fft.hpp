// Fourier transforms, in namespace tenfold::fft. It needs Eigen 3.4 or 5.
#pragma once

#include <tenfold/core/hide_macros.hpp>

#include <tenfold/tenfold.hpp>

#include <tenfold/signal/fft.hpp>
#include <tenfold/signal/frequencies.hpp>
#include <tenfold/signal/host/fourier.hpp>

#if defined(TENFOLD_PRECOMPILED) && !defined(TENFOLD_HEADER_ONLY_FOURIER)
#define TENFOLD_INSTANTIATE extern template
#include <tenfold/once/fourier.hpp>
#endif

#include <tenfold/core/restore_macros.hpp>
