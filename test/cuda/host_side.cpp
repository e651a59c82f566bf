// The part of runtime_test.cu that the host's compiler builds, with SIMD.
#include <tenfold/tenfold.hpp>

tenfold::dynamic_tensor<float, 2> softmax_on_host(tenfold::dynamic_tensor<float, 2> x) {
    x = softmax(x, 1);
    return x;
}
