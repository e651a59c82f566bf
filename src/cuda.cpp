// The GPU's planner, for a build that defines TENFOLD_PRECOMPILED in nvcc's files too.
#define TENFOLD_SOURCE
#include <tenfold/once/cuda.hpp>
