// NumPy's answers and habits.
#include "ops/exactness_test.cpp"
#include "ops/numpy_test.cpp"
#include "ops/random_test.cpp"
#include "ops/selection_test.cpp"
#include "plan/pad_test.cpp"
#include "plan/random_rearrangements_test.cpp"
