// The plans that are chosen, and their results.
#include "ops/large_test.cpp"
#include "plan/blocks_test.cpp"
#include "plan/deep_test.cpp"
#include "plan/light_test.cpp"
#include "plan/plan_test.cpp"
#include "tensor/tie_test.cpp"
