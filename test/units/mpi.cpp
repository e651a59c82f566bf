// Sharded tensors.
#include "mpi/errors_test.cpp"
#include "mpi/traffic_test.cpp"
#include "mpi/values_test.cpp"
