// A file as a user writes it: one step of training a small network, and one of a curve fit.
#include <tenfold/linalg.hpp>

namespace ten = tenfold;
using namespace ten::placeholders;
using matrix = ten::dynamic_tensor<float, 2>;

template <int Rank> struct parameter {
    ten::dynamic_tensor<float, Rank> w, m, s;
    void adam(const auto& g, float first, float second) {
        m = 0.9 * m + 0.1 * g;
        s = 0.999 * s + 0.001 * g * g;
        w -= 1e-3 * (m / first) / (sqrt(s / second) + 1e-8);
    }
};

float train(parameter<2>& w1, parameter<1>& b1, parameter<2>& w2, parameter<1>& b2,
            const matrix& samples, const ten::dynamic_tensor<std::int64_t, 1>& labels,
            const ten::dynamic_tensor<std::int64_t, 1>& batch, float first, float second) {
    const matrix x = samples(batch);
    const matrix h = relu(ten::einsum<"bi,io->bo">(x, w1.w) + b1.w);
    const matrix z = ten::einsum<"bi,io->bo">(h, w2.w) + b2.w;
    const matrix g = (softmax(z, 1) - (labels(batch)(_, newaxis) == ten::arange(10))) / 32;
    const matrix gh = matmul(g, transpose(w2.w)) * (h > 0);
    w2.adam(matmul(transpose(h), g), first, second);
    b2.adam(sum(g, 0), first, second);
    w1.adam(matmul(transpose(x), gh), first, second);
    b1.adam(sum(gh, 0), first, second);
    return -mean(take_along_axis(log_softmax(z, 1), labels(batch)(_, newaxis), 1));
}

void fit(ten::tensor<double, 4>& p, const ten::dynamic_tensor<double, 1>& t,
         const ten::dynamic_tensor<double, 1>& observed) {
    auto e = exp(-p(1) * t);
    auto s = sin(p(2) * t + p(3));
    auto c = cos(p(2) * t + p(3));
    const ten::tensor jacobian = stack(e * s, -t * p(0) * e * s, p(0) * t * e * c, p(0) * e * c, 1);
    p += ten::linalg::solve(matmul(transpose(jacobian), jacobian),
                            matmul(transpose(jacobian), observed - p(0) * e * s));
}
