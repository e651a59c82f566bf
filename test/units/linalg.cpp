// The decompositions.
#include "interop/linalg_accuracy_test.cpp"
#include "interop/linalg_test.cpp"
