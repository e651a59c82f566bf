#include <tenfold/tenfold.hpp>

float widest_column(const tenfold::dynamic_tensor<float, 2>& a) { return max(sum(a, 0)); }
