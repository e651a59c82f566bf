// Its reductions and scans, for MPI.
#include "opdb/rows/reductions.cpp"
#include "opdb/rows/scans.cpp"
