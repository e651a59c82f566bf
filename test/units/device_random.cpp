// Random formulas on a GPU, or its emulation.
#include "cuda/random_chains_test.cpp"
#include "cuda/random_gathers_test.cpp"
#include "cuda/random_reductions_test.cpp"
#include "cuda/random_scans_test.cpp"
