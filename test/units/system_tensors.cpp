// What test/system/ runs of tensors, views and their files.
#include "io/npy_test.cpp"
#include "io/print_test.cpp"
#include "tensor/tensor_test.cpp"
#include "tensor/view_test.cpp"
