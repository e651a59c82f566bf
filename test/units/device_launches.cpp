// Each kind of launch on a GPU, or its emulation.
#include "cuda/deep_test.cpp"
#include "cuda/float16_test.cpp"
#include "cuda/floats_test.cpp"
#include "cuda/repeats_test.cpp"
#include "cuda/results_test.cpp"
#include "cuda/schedule_test.cpp"
