// The part of tenfold::precompiled with the kernels that most programs share.
#include <tenfold/cpu/light/launch.hpp>
#include <tenfold/ops/division.hpp>
#include <tenfold/ops/reductions.hpp>

#define TENFOLD_INSTANTIATE template
#include <tenfold/once/kernels.hpp>
