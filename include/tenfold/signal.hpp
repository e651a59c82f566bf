// Convolutions, filters and windows, in namespace tenfold::signal. It needs Eigen 3.4 or 5.
#pragma once

#include <tenfold/core/hide_macros.hpp>

#include <tenfold/fft.hpp>

#include <tenfold/signal/filters.hpp>
#include <tenfold/signal/host/filter.hpp>
#include <tenfold/signal/host/stitch.hpp>
#include <tenfold/signal/windows.hpp>

#include <tenfold/core/restore_macros.hpp>
