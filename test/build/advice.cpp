// Habits from other libraries, in the form of refused.cpp. The first error says what to write.
#include <tenfold/tenfold.hpp>

#include <algorithm>

namespace ten = tenfold;

using vector = ten::dynamic_tensor<float, 1>;
using cube = ten::dynamic_tensor<float, 3>;

void cases([[maybe_unused]] vector& v, [[maybe_unused]] cube& x,
           [[maybe_unused]] const ten::dynamic_tensor<std::complex<float>, 1>& z) {
    [[maybe_unused]] auto formula = v * 2;
#if REFUSED == 1 // reshape that, reduce with keepdims, or broadcast
    v = sum(x, 0);
#elif REFUSED == 2  // make it a tensor, as in auto x = eval
    formula = formula + 1;
#elif REFUSED == 3  // for two, write maximum
    v = max(v, formula);
#elif REFUSED == 4  // for two, write minimum
    using std::min;
    v = min(v, v);
#elif REFUSED == 5  // write swapaxes
    x = transpose(x, 1, 2);
#elif REFUSED == 6  // make a number a vector
    v = concat(0.0, v);
#elif REFUSED == 7  // needs #include <tenfold/eigen.hpp>
    x = matmul(x, x);
#elif REFUSED == 8  // as in softmax.x, -1
    x = softmax(x);
#elif REFUSED == 9  // apply it to real
    v = softplus(z);
#elif REFUSED == 10 // write y = zeros<float>
    ten::dynamic_tensor<float, 2> y(80, 3000);
#elif REFUSED == 11 // take no shape
    x = layer_norm(x, 8);
#elif REFUSED == 12 // as in sliding_window.x, 3, axis
    eval(sliding_window(x, 3));
#elif REFUSED == 13 // make a number a tensor
    v = stack(0.0, sum(v));
#elif REFUSED == 14 // as in log_softmax.x, -1
    x = log_softmax(x);
#elif REFUSED == 15 // or cumsum.flatten
    v = cumsum(x);
#elif REFUSED == 16 // or cumprod.flatten
    v = cumprod(x);
#elif REFUSED == 17 // the rank is part of the type
    v = squeeze(x);
#elif REFUSED == 18 // or take.flatten
    v = take(x, ten::arange(3));
#elif REFUSED == 19 // write nonzero_tuple
    eval(where(v > 0));
#else
    v = stack(ten::full(0.0), sum(v)) + take(cumsum(flatten(x), 0), ten::arange(2), 0);
    v = cumprod(squeeze(squeeze(log_softmax(x, -1), 0), 0), 0) + nonzero_tuple(v > 0)[0];
    x = layer_norm(x, 1e-3f);
    using std::min;
    v = sum(x, {0, 1}) + maximum(v, formula) + minimum(v, v) + min(v) + softplus(real(z));
    v = concat(ten::full(0.0, 1), v);
    x = softmax(swapaxes(x, 1, 2), -1);
#endif
}
