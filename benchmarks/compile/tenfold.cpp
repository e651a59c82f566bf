// Ten typical formulas, to time the compiler on.
#include <tenfold/tenfold.hpp>

namespace ten = tenfold;
using ten::keepdims;
using V = ten::dynamic_tensor<float, 1>;
using M = ten::dynamic_tensor<float, 2>;

void axpby(M& y, const M& a, const M& b) { y = 2.f * a + 3.f * b; }
void gelu(M& y, const M& x) {
    y = 0.5f * x * (1.f + tanh(0.79788456f * (x + 0.044715f * x * x * x)));
}
void choose(M& y, const M& a, const M& b) { y = where(a > b, a * b, a + b); }
void bias_add(M& y, const M& x, const V& b) { y = x + b; }
void add_transposed(M& y, const M& a, const M& b) { y = a + transpose(b); }
float sqdist(const M& a, const M& b) { return sum(square(a - b)); }
void sum_axis0(V& y, const M& x) { y = sum(x, 0); }
void argmax_last(ten::dynamic_tensor<std::int64_t, 1>& y, const M& x) { y = argmax(x, 1); }
void softmax(M& y, const M& x) {
    auto e = exp(x - ten::max(x, 1, keepdims));
    y = e / sum(e, 1, keepdims);
}
void layernorm(M& y, const M& x, const V& gamma, const V& beta) {
    auto d = x - mean(x, 1, keepdims);
    y = d / sqrt(mean(d * d, 1, keepdims) + 1e-5f) * gamma + beta;
}
