// Each formula as a user would type it, with run-time axes and no help by hand.
#include "entry.hpp"

#include <tenfold/tenfold.hpp>

namespace ten = tenfold;
using namespace ten::placeholders;
using namespace bench;

constexpr const char* contestant = "tenfold";

static auto flat(const job& j, auto* p) { return ten::wrap(p, j.rows); }
static auto per_column(const job& j, auto* p) { return ten::wrap(p, j.columns); }
static auto grid(const job& j, auto* p) { return ten::wrap(p, j.rows, j.columns); }
static auto triples(const job& j, auto* p) { return ten::wrap(p, j.rows, ten::fixed<3>); }
template <int... Ns> static auto fixed(auto* p) { return ten::wrap(p, ten::fixed<Ns>...); }

static auto softmax_as_typed(const job& j) {
    auto x = grid(j, j.a);
    auto e = exp(x - max(x, 1, keepdims));
    return e / sum(e, 1, keepdims);
}

ENTRY(axpby) { flat(j, j.y) = 2 * flat(j, j.a) + 3 * flat(j, j.b); }
ENTRY(gelu) {
    auto x = flat(j, j.a);
    flat(j, j.y) = 0.5 * x * (1 + tanh(gelu_k * (x + gelu_c * x * x * x)));
}
ENTRY(silu) {
    auto x = flat(j, j.a);
    flat(j, j.y) = x / (1 + exp(-x));
}
ENTRY(where) {
    auto a = flat(j, j.a), b = flat(j, j.b);
    flat(j, j.y) = where(a > b, a * b, a + b);
}
ENTRY(image_norm) {
    triples(j, j.y) = (triples(j, j.bytes) / real{255} - fixed<3>(j.c)) / fixed<3>(j.positive);
}

ENTRY(bias_add) { grid(j, j.y) = grid(j, j.a) + per_column(j, j.b); }
ENTRY(row_scale) { grid(j, j.y) = grid(j, j.a) * flat(j, j.b)(_, newaxis); }
ENTRY(scale_n3) { triples(j, j.y) = triples(j, j.a) * fixed<3>(j.b); }
ENTRY(add_transposed) {
    grid(j, j.y) = grid(j, j.a) + transpose(ten::wrap(j.b, j.columns, j.rows));
}
ENTRY(strided) {
    ten::wrap(j.y, j.rows, (j.columns + 1) / 2) = grid(j, j.a)(_, slice(_, _, 2)) * 2;
}

ENTRY(sum_all) { *j.y = sum(flat(j, j.a)); }
ENTRY(sqdist) { *j.y = sum(square(flat(j, j.a) - flat(j, j.b))); }
ENTRY(sum_last) { flat(j, j.y) = sum(grid(j, j.a), 1); }
ENTRY(sum_axis0) { per_column(j, j.y) = sum(grid(j, j.a), 0); }
ENTRY(sum_middle) {
    ten::wrap(j.y, j.rows, j.depth) = sum(ten::wrap(j.a, j.rows, j.columns, j.depth), 1);
}
ENTRY(sum_n3) { flat(j, j.y) = sum(triples(j, j.a), 1); }
ENTRY(max_last) { flat(j, j.y) = max(grid(j, j.a), 1); }
ENTRY(argmax_last) { flat(j, j.indices) = argmax(grid(j, j.a), 1); }
ENTRY(var_last) { flat(j, j.y) = var(grid(j, j.a), 1); }

ENTRY(softmax) { grid(j, j.y) = softmax_as_typed(j); }
ENTRY(softmax_c16) { grid(j, j.y) = softmax_as_typed(j); }
ENTRY(layernorm) {
    auto x = grid(j, j.a);
    auto d = x - mean(x, 1, keepdims);
    grid(j, j.y) =
        d / sqrt(mean(d * d, 1, keepdims) + eps) * per_column(j, j.b) + per_column(j, j.c);
}
ENTRY(rmsnorm) {
    auto x = grid(j, j.a);
    grid(j, j.y) = x / sqrt(mean(x * x, 1, keepdims) + eps) * per_column(j, j.b);
}
ENTRY(logsumexp) {
    auto x = grid(j, j.a);
    flat(j, j.y) = log(sum(exp(x - max(x, 1, keepdims)), 1)) + max(x, 1);
}
ENTRY(standardise) {
    auto x = grid(j, j.a);
    grid(j, j.y) = (x - mean(x, 0)) / stddev(x, 0);
}
ENTRY(cosine) {
    auto a = grid(j, j.a), b = grid(j, j.b);
    flat(j, j.y) = sum(a * b, 1) / sqrt(sum(a * a, 1) * sum(b * b, 1));
}
ENTRY(kmeans) {
    auto x = ten::wrap(j.a, j.rows, j.depth), centres = ten::wrap(j.b, j.columns, j.depth);
    flat(j, j.indices) = argmin(sum(square(x(_, newaxis) - centres), 2), 1);
}
ENTRY(adam) {
    auto g = flat(j, j.a);
    auto p = flat(j, j.y), m = flat(j, j.m), v = flat(j, j.v);
    auto m1 = beta1 * m + (1 - beta1) * g;
    auto v1 = beta2 * v + (1 - beta2) * g * g;
    assign(ten::tie(p, m, v), p - adam_step * m1 / (sqrt(v1) * adam_scale + adam_eps), m1, v1);
}

ENTRY(cumsum_last) { grid(j, j.y) = cumsum(grid(j, j.a), 1); }
ENTRY(cumsum_axis0) { grid(j, j.y) = cumsum(grid(j, j.a), 0); }
ENTRY(cummin) { assign(ten::tie(grid(j, j.y), grid(j, j.indices)), cummin(grid(j, j.a), 1)); }
ENTRY(nonzero) {
    static ten::tensor<ten::index_t, ten::dyn, 2> found;
    found = nonzero(grid(j, j.a) > 0);
    *j.found = {found.data(), found.data() + found.size()};
}

ENTRY(axpby_n16) { flat(j, j.y) = 2 * flat(j, j.a) + 3 * flat(j, j.b); }
ENTRY(fma_sum_3x3) { *j.y = sum(fixed<3, 3>(j.a) * fixed<3, 3>(j.b) + fixed<3, 3>(j.c)); }
ENTRY(softmax_4x4) { fixed<4, 4>(j.y) = softmax(fixed<4, 4>(j.a), ten::axis<1>); }

ENTRY(axpby_rank0) { fixed<>(j.y) = 2 * fixed<>(j.a) + 3 * fixed<>(j.b); }
ENTRY(axpby_empty) { flat(j, j.y) = 2 * flat(j, j.a) + 3 * flat(j, j.b); }
ENTRY(axpby_static_empty) { fixed<0>(j.y) = 2 * fixed<0>(j.a) + 3 * fixed<0>(j.b); }
ENTRY(sum_empty) { *j.y = sum(flat(j, j.a)); }
ENTRY(softmax_empty) { grid(j, j.y) = softmax_as_typed(j); }

#define PARALLEL_ENTRY(workload) BENCH_ENTRY("par", workload, __LINE__)

PARALLEL_ENTRY(axpby) { assign(ten::par, flat(j, j.y), 2 * flat(j, j.a) + 3 * flat(j, j.b)); }
PARALLEL_ENTRY(sum_all) { assign(ten::par, fixed<>(j.y), sum(flat(j, j.a))); }
PARALLEL_ENTRY(softmax) { assign(ten::par, grid(j, j.y), softmax_as_typed(j)); }
PARALLEL_ENTRY(cumsum_last) { assign(ten::par, grid(j, j.y), cumsum(grid(j, j.a), 1)); }
PARALLEL_ENTRY(nonzero) {
    static ten::tensor<ten::index_t, ten::dyn, 2> found;
    found = nonzero(ten::par, grid(j, j.a) > 0);
    *j.found = {found.data(), found.data() + found.size()};
}
