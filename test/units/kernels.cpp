// Random formulas, shapes and strides.
#include "plan/random_chains_test.cpp"
#include "plan/random_gathers_test.cpp"
#include "plan/random_reductions_test.cpp"
#include "plan/random_scans_test.cpp"
