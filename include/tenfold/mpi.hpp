// Tensors whose rows are spread over MPI processes.
#pragma once

#include <tenfold/core/hide_macros.hpp>

#include <tenfold/tenfold.hpp>

#include <tenfold/mpi/evaluate.hpp>
#include <tenfold/mpi/refusals.hpp>
#include <tenfold/mpi/shard.hpp>

#include <tenfold/core/restore_macros.hpp>
