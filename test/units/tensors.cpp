// Tensors, views and their files.
#include "io/npy_test.cpp"
#include "io/print_test.cpp"
#include "ops/degenerate_test.cpp"
#include "tensor/habits_test.cpp"
#include "tensor/tensor_test.cpp"
#include "tensor/view_test.cpp"
