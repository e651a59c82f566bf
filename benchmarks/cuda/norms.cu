// Row chains of sums.
#include "workloads.hpp"

namespace {

template <ten::expression X> auto gated_norm(const X& a, const X& b) {
    const auto gated = a * sigmoid(b);
    return gated * rsqrt(mean(gated * gated, 1, keepdims) + eps);
}

} // namespace

void add_norms() {
    add("layer_norm", {128, 768, 1024, 8192}, 1, FORMULA(layer_norm(a, eps)), peers::layer_norm);
    add<ten::bfloat16>("affine_layer_norm_bf16", {4096}, 1,
                       FORMULA(layer_norm(a, b(0), b(-1), eps)));
    add<ten::half>("residual_rms_norm_f16", {4096}, 2, FORMULA(rms_norm(a + b, b(0), eps)));
    add("gated_norm", {1024}, 2, FORMULA(gated_norm(a, b)), peers::gated_norm);
    add("softmax_gradient", {1024}, 2, FORMULA(a * (b - sum(a * b, 1, keepdims))));
    add("unit_rows", {3, 100}, 1, FORMULA(a / (norm(a, 1, keepdims) + eps)));
}
