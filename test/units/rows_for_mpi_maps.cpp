// Elementwise rows of the op database, for MPI.
#include "opdb/rows/arithmetic.cpp"
#include "opdb/rows/logic.cpp"
#include "opdb/rows/math.cpp"
