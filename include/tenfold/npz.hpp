// npz and save_npz: several tensors in a file of NumPy's. It needs libzip.
#pragma once

#include <tenfold/core/hide_macros.hpp>

#include <tenfold/tenfold.hpp>

#include <tenfold/io/npz_file.hpp>

#if !defined(TENFOLD_PRECOMPILED) || defined(TENFOLD_HEADER_ONLY_NPZ)
#include <tenfold/once/npz.hpp>
#endif

#include <tenfold/core/restore_macros.hpp>
