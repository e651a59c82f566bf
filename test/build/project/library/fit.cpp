#include "fit.hpp"

tenfold::dynamic_tensor<float, 1> fit(const tenfold::dynamic_tensor<float, 2>& a) {
    return tenfold::linalg::solve(matmul(transpose(a), a), sum(a, 0));
}
