#include "library/fit.hpp"

#include <iostream>

float widest_column(const tenfold::dynamic_tensor<float, 2>& a);

int main() {
    const tenfold::dynamic_tensor<float, 2> a =
        tenfold::random::normal(tenfold::random::key(1), 300, 80);
    std::cout << std::hexfloat << fit(a) << widest_column(a) << '\n';
}
