// Formulas that people write, none of whose kernels may spill. They are compiled in SHARDS parts.
#include <tenfold/cuda.hpp>

namespace ten = tenfold;
using namespace ten::placeholders;

template <class T, int Rank>
using tensor = std::conditional_t<Rank == 1, ten::device_tensor<T, ten::dyn>,
                                  ten::device_tensor<T, ten::dyn, ten::dyn>>;

template <class T> struct operands {
    tensor<T, 2> a, b, c;
    tensor<T, 1> u, v;
    tensor<ten::index_t, 1> ids;
    tensor<std::uint8_t, 2> image;
};

template <int Line, class T, class Formula> void compile(Formula formula) {
    if constexpr (Line % SHARDS == SHARD) {
        operands<T> x;
        static_cast<void>(formula(x.a, x.b, x.c, x.u, x.v, x.ids, x.image));
    }
}

#define FORMULA(T, ...)                                                                            \
    compile<__LINE__, T>([](auto& a, auto& b, auto& c, auto& u, auto& v, auto& ids, auto& image) { \
        return ten::eval(__VA_ARGS__);                                                             \
    })

template <ten::expression X> auto standard(const X& x, int axis) {
    return (x - mean(x, axis, keepdims)) / sqrt(var(x, axis, keepdims) + 1e-5f);
}

void ordinary_formulas() {
    // clang-format off
    FORMULA(float, standard(a, 1) * u + v);
    FORMULA(double, softmax(a, 1));
    FORMULA(float, 0.5f * a * (1 + tanh(0.79788456f * (a + 0.044715f * a * a * a))));
    FORMULA(float, gelu(a + u) * b);
    FORMULA(float, silu(a) * b);
    FORMULA(float, where(a > b, a * b, a + b));
    FORMULA(float, clamp(a * b + c, 0, 1));
    FORMULA(float, (image / 255.f - u) / v);
    FORMULA(float, a + transpose(b));
    FORMULA(float, pow(a, b) + atan2(a, c));
    FORMULA(double, exp(-a * a) / (1 + sqrt(b)));
    FORMULA(float, a - 0.1f * b / (sqrt(c) + 1e-8f), 0.9f * b + 0.1f * a, 0.99f * c + a * a);
    FORMULA(float, roll(a, 1, 0) + roll(a, -1, 0) + roll(a, 1, 1) + roll(a, -1, 1) - 4 * a);
    FORMULA(float, take(a, ids, 0) + b);
    FORMULA(float, concat(a * 2, b + c, 1));
    FORMULA(float, sum(square(a - b)));
    FORMULA(float, mean(abs(a - b), 0));
    FORMULA(float, stddev(a, 0));
    FORMULA(double, var(a, 1));
    FORMULA(float, argmax(a + u, 1));
    FORMULA(float, min(a, 1), max(a, 1), var(a, 1));
    FORMULA(float, all(isclose(a, b)));
    FORMULA(float, nanmean(a, 1));
    FORMULA(float, a / norm(a, 1, keepdims));
    FORMULA(float, sum(a * b, 1) / sqrt(sum(a * a, 1) * sum(b * b, 1)));
    FORMULA(float, softmax(where(b > 0, a * 0.125f + c, -1e9f), 1));
    FORMULA(float, log_softmax(a, 1));
    FORMULA(float, logsumexp(a, 1));
    FORMULA(float, -mean(sum(b * log_softmax(a, 1), 1)));
    FORMULA(float, a * (b - sum(a * b, 1, keepdims)));
    FORMULA(float, layer_norm(a + b) * u + v);
    FORMULA(double, layer_norm(a) * u + v);
    FORMULA(float, rms_norm(a * sigmoid(b)) * u);
    FORMULA(float, softmax(layer_norm(a), 1));
    FORMULA(float, (a - min(a, 1, keepdims)) / (max(a, 1, keepdims) - min(a, 1, keepdims)));
    FORMULA(float, argmin(sum(square(a(_, newaxis) - b), -1), 1));
    FORMULA(float, sum(softmax(a, 1) * log(softmax(a, 1) / softmax(b, 1)), 1));
    FORMULA(float, cumsum(softmax(a, 1), 1));
    FORMULA(double, cumsum(a * b, 0));
    FORMULA(float, cumprod(1 + a, 1));
    FORMULA(float, cummax(a, 1));
    FORMULA(float, logcumsumexp(a, 1));
    // clang-format on
}
