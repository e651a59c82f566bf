// Ops on small inputs.
#include "ops/eager_test.cpp"
#include "ops/elementwise_test.cpp"
#include "ops/float16_test.cpp"
#include "ops/indexing_test.cpp"
#include "ops/number_types_test.cpp"
#include "plan/packing_test.cpp"
