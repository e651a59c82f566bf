// What test/system/ runs optimised. The accuracy sweeps are left out: their reference would be the
// system's functions of long double, which are not right everywhere.
#include "plan/random_reductions_test.cpp"
#include "plan/random_scans_test.cpp"
