// Other libraries, and products.
#include "interop/dlpack_test.cpp"
#include "interop/eigen_test.cpp"
#include "interop/einsum_test.cpp"
#include "interop/product_tiles_test.cpp"
#include "interop/standard_test.cpp"
#include "tensor/allocation_test.cpp"
