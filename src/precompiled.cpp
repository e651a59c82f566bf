// The one source file of tenfold::precompiled.
#include <tenfold/tenfold.hpp>

#define TENFOLD_ONCE template
#include <tenfold/cpu/precompiled.hpp>
