// load_npy and save_npy: NumPy's file format.
#pragma once

#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#include <tenfold/tenfold.hpp>

#include <tenfold/io/npy_data.hpp>

#pragma pop_macro("max")
#pragma pop_macro("min")
