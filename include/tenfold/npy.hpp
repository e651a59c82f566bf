// load_npy and save_npy: NumPy's file format.
#pragma once

#include <tenfold/core/hide_macros.hpp>

#include <tenfold/tenfold.hpp>

#include <tenfold/io/npy_file.hpp>

#if !defined(TENFOLD_PRECOMPILED) || defined(TENFOLD_HEADER_ONLY_NPY)
#include <tenfold/once/npy.hpp>
#endif

#include <tenfold/core/restore_macros.hpp>
