// The part of tenfold::precompiled for <tenfold/npy.hpp>.
#define TENFOLD_SOURCE
#include <tenfold/once/npy.hpp>
