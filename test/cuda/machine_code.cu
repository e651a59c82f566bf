// The kernels that machine_code.cmake looks at.
#include <tenfold/cuda.hpp>

template <tenfold::index_t Columns>
using matrix = tenfold::device_tensor<float, tenfold::dyn, Columns>;

void axpby(matrix<8>& y, const matrix<8>& x) { y = 2 * x + 3 * y; }

void statically_empty(matrix<0>& y, const matrix<0>& x) { y = softmax(x, 1); }
