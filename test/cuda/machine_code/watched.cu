// The kernels whose instructions verify.py looks at.
#include <tenfold/cuda.hpp>

namespace ten = tenfold;

template <class T = float, ten::index_t Columns = ten::dyn>
using matrix = ten::device_tensor<T, ten::dyn, Columns>;
using vector = ten::device_tensor<float, ten::dyn>;

void axpby(matrix<>& y, const matrix<>& x) { y = 2 * x + 3 * y; }
void row_softmax(matrix<>& y, const matrix<>& x) { y = softmax(x, 1); }
void row_sums(vector& y, const matrix<>& x) { y = sum(x, 1); }
void row_variances(vector& y, const matrix<>& x) { y = var(x, 1); }
void running_sums(matrix<>& y, const matrix<>& x) { y = cumsum(x, 1); }
void centred(matrix<double>& y, const matrix<double>& x) { y = x - min(x, 1, ten::keepdims); }
void shorts(matrix<short>& y, const matrix<short>& x) { y = x ^ max(x, 1, ten::keepdims); }

void statically_empty(matrix<float, 0>& y, const matrix<float, 0>& x) { y = sin(softmax(x, 1)); }
