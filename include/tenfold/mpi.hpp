// Tensors whose rows are spread over MPI processes.
#pragma once

#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#include <tenfold/tenfold.hpp>

#include <tenfold/mpi/evaluate.hpp>
#include <tenfold/mpi/shard.hpp>

#pragma pop_macro("max")
#pragma pop_macro("min")
