// What test/system/ runs optimised: vector registers on the stack, and the system's math library.
#include "plan/random_reductions_test.cpp"
#ifdef _WIN32 // MinGW's functions of long double are too coarse to be the reference
#include "plan/random_scans_test.cpp"
#else
#include "simd/math_test.cpp"
#endif
