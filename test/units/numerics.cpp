// Long reductions and sweeps, which need the optimiser to end soon.
#include "ops/folds_test.cpp"
#include "ops/norm_test.cpp"
#include "ops/pitfalls_test.cpp"
#include "ops/reductions_test.cpp"
#include "ops/scans_test.cpp"
#include "simd/math_test.cpp"
