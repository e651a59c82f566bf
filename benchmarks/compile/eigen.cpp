// Ten typical formulas, to time the compiler on.
#include <unsupported/Eigen/CXX11/Tensor>

template <int Rank, class T = float> using tensor = Eigen::Tensor<T, Rank, Eigen::RowMajor>;
using V = tensor<1>;
using M = tensor<2>;
using two = Eigen::array<Eigen::Index, 2>;
constexpr Eigen::array<Eigen::Index, 1> first{0}, last{1};

static auto per_row(const auto& v, const M& x) {
    return v.reshape(two{x.dimension(0), 1}).broadcast(two{1, x.dimension(1)});
}
static auto per_col(const auto& v, const M& x) {
    return v.reshape(two{1, x.dimension(1)}).broadcast(two{x.dimension(0), 1});
}

void axpby(M& y, const M& a, const M& b) { y = 2.f * a + 3.f * b; }
void gelu(M& y, const M& x) {
    y = 0.5f * x * (1.f + (0.79788456f * (x + 0.044715f * x * x * x)).tanh());
}
void choose(M& y, const M& a, const M& b) { y = (a > b).select(a * b, a + b); }
void bias_add(M& y, const M& x, const V& b) { y = x + per_col(b, x); }
void add_transposed(M& y, const M& a, const M& b) { y = a + b.shuffle(two{1, 0}); }
float sqdist(const M& a, const M& b) { return tensor<0>((a - b).square().sum())(); }
void sum_axis0(V& y, const M& x) { y = x.sum(first); }
void argmax_last(tensor<1, Eigen::Index>& y, const M& x) { y = x.argmax(1); }
void softmax(M& y, const M& x) {
    y = (x - per_row(x.maximum(last).eval(), x)).exp();
    y = y / per_row(y.sum(last).eval(), x);
}
void layernorm(M& y, const M& x, const V& gamma, const V& beta) {
    y = x - per_row(x.mean(last).eval(), x);
    y = y / per_row((y.square().mean(last) + 1e-5f).sqrt().eval(), x) * per_col(gamma, x) +
        per_col(beta, x);
}
