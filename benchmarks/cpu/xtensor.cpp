// xtensor as an expert writes it: xsimd on, static ranks, noalias and immediate reducers. A mean is
// a sum times 1 / n, because xt::mean promotes to double.
#include "entry.hpp"

#define XTENSOR_USE_XSIMD
#include <xtensor/containers/xadapt.hpp>
#include <xtensor/containers/xfixed.hpp>
#include <xtensor/containers/xtensor.hpp>
#include <xtensor/core/xmath.hpp>
#include <xtensor/core/xnoalias.hpp>
#include <xtensor/misc/xmanipulation.hpp>
#include <xtensor/misc/xsort.hpp>
#include <xtensor/views/xview.hpp>

#include <xtensor/reducers/xaccumulator.hpp>

using namespace bench;

constexpr const char* contestant = "xtensor";

// A view of static rank, which is faster than xarray's dynamic rank.
template <class T, class... N> auto wrap(T* p, N... n) {
    return xt::adapt(p, std::size_t((n * ...)), xt::no_ownership(), std::array{std::size_t(n)...});
}
template <class T> auto flat(const job& j, T* p) { return wrap(p, j.rows); }
template <class T> auto grid(const job& j, T* p) { return wrap(p, j.rows, j.columns); }

static void assign(auto&& target, const auto& expression) { xt::noalias(target) = expression; }

constexpr auto now = xt::evaluation_strategy::immediate;
const auto keep = xt::keep_dims | now;

ENTRY(axpby) { assign(flat(j, j.y), real{2} * flat(j, j.a) + real{3} * flat(j, j.b)); }
ENTRY(axpby_n16) { assign(flat(j, j.y), real{2} * flat(j, j.a) + real{3} * flat(j, j.b)); }
ENTRY(axpby_empty) { assign(flat(j, j.y), real{2} * flat(j, j.a) + real{3} * flat(j, j.b)); }
ENTRY(gelu) {
    const auto x = flat(j, j.a);
    assign(flat(j, j.y), real{0.5} * x * (real{1} + xt::tanh(gelu_k * (x + gelu_c * x * x * x))));
}
ENTRY(silu) {
    const auto x = flat(j, j.a);
    assign(flat(j, j.y), x / (real{1} + xt::exp(-x)));
}
ENTRY(where) {
    const auto a = flat(j, j.a), b = flat(j, j.b);
    assign(flat(j, j.y), xt::where(a > b, a * b, a + b));
}
ENTRY(image_norm) {
    const long n = j.rows;
    const auto mean = wrap(j.c, 3), std = wrap(j.positive, 3);
    const xt::xtensor<real, 1> scale = real{1} / (real{255} * std), shift = mean / std;
    assign(wrap(j.y, n, 3), xt::cast<real>(wrap(j.bytes, n, 3)) * scale - shift);
}

ENTRY(bias_add) { assign(grid(j, j.y), grid(j, j.a) + wrap(j.b, j.columns)); }
ENTRY(row_scale) { assign(grid(j, j.y), grid(j, j.a) * wrap(j.b, j.rows, 1)); }
ENTRY(scale_n3) { assign(grid(j, j.y), grid(j, j.a) * wrap(j.b, 3)); }
ENTRY(add_transposed) {
    const auto b = wrap(j.b, j.columns, j.rows);
    assign(grid(j, j.y), grid(j, j.a) + xt::transpose(b));
}
ENTRY(strided) {
    const auto x = grid(j, j.a);
    assign(wrap(j.y, j.rows, (j.columns + 1) / 2),
           xt::view(x, xt::all(), xt::range(0, j.columns, 2)) * real{2});
}

ENTRY(sum_all) { *j.y = xt::sum(flat(j, j.a), now)(); }
ENTRY(sqdist) { *j.y = xt::sum(xt::square(flat(j, j.a) - flat(j, j.b)), now)(); }
ENTRY(sqdist) { *j.y = xt::sum(xt::square(flat(j, j.a) - flat(j, j.b)))(); }
ENTRY(sum_last) { assign(flat(j, j.y), xt::sum(grid(j, j.a), {1}, now)); }
ENTRY(sum_axis0) { assign(wrap(j.y, j.columns), xt::sum(grid(j, j.a), {0}, now)); }
ENTRY(sum_middle) {
    assign(wrap(j.y, j.rows, j.depth), xt::sum(wrap(j.a, j.rows, j.columns, j.depth), {1}, now));
}
ENTRY(sum_n3) { assign(flat(j, j.y), xt::sum(grid(j, j.a), {1}, now)); }
ENTRY(sum_n3) { assign(flat(j, j.y), xt::sum(grid(j, j.a), {1})); }
ENTRY(max_last) { // xt::amax does not propagate NaN
    auto max = xt::make_xreducer_functor([](real m, real x) { return x > m || x != x ? x : m; },
                                         xt::const_value<real>(-INFINITY));
    assign(flat(j, j.y), xt::reduce(max, grid(j, j.a), {1}, now));
}
ENTRY(argmax_last) { assign(flat(j, j.indices), xt::argmax(grid(j, j.a), 1)); }
ENTRY(var_last) {
    const auto x = grid(j, j.a);
    const real inv = 1 / static_cast<real>(j.columns);
    const auto mean = xt::eval(xt::sum(x, {1}, keep) * inv);
    assign(flat(j, j.y), xt::sum(xt::square(x - mean), {1}, now) * inv);
}
ENTRY(var_last) {
    assign(flat(j, j.y), xt::variance<real>(grid(j, j.a), std::array<std::size_t, 1>{1}, now));
}

// Chains. A [R, 1] broadcast turns SIMD off, so exp gets a statement of its own.

static void softmax_1(const job& j) {
    const auto x = grid(j, j.a);
    auto y = grid(j, j.y);
    assign(y, x - xt::amax(x, {1}, keep));
    assign(y, xt::exp(y));
    assign(y, y * xt::eval(real{1} / xt::sum(y, {1}, keep)));
}
ENTRY(softmax) { softmax_1(j); }
ENTRY(softmax_c16) { softmax_1(j); }
ENTRY(layernorm) {
    const auto x = grid(j, j.a);
    auto y = grid(j, j.y);
    const real inv = 1 / static_cast<real>(j.columns);
    assign(y, x - xt::eval(xt::sum(x, {1}, keep) * inv));
    assign(y, y * xt::eval(real{1} / xt::sqrt(xt::sum(y * y, {1}, keep) * inv + eps)));
    assign(y, y * wrap(j.b, j.columns) + wrap(j.c, j.columns));
}
ENTRY(rmsnorm) {
    const auto x = grid(j, j.a);
    auto y = grid(j, j.y);
    assign(y, x * x);
    assign(y, x * xt::eval(
                      real{1} /
                      xt::sqrt(xt::sum(y, {1}, keep) * (1 / static_cast<real>(j.columns)) + eps)));
    assign(y, y * wrap(j.b, j.columns));
}
ENTRY(logsumexp) {
    const auto x = grid(j, j.a);
    const auto max = xt::amax(x, {1}, keep);
    xt::xtensor<real, 2> e = x - max;
    assign(e, xt::exp(e));
    assign(wrap(j.y, j.rows, 1), xt::log(xt::sum(e, {1}, keep)) + max);
}
ENTRY(standardise) {
    const auto x = grid(j, j.a);
    auto y = grid(j, j.y);
    const real inv = 1 / static_cast<real>(j.rows);
    assign(y, x - xt::eval(xt::sum(x, {0}, now) * inv));
    assign(y, y * xt::eval(real{1} / xt::sqrt(xt::sum(y * y, {0}, now) * inv)));
}
ENTRY(cosine) {
    const auto a = grid(j, j.a), b = grid(j, j.b);
    assign(flat(j, j.y), xt::sum(a * b, {1}, now) /
                             xt::sqrt(xt::sum(a * a, {1}, now) * xt::sum(b * b, {1}, now)));
}
ENTRY(kmeans) {
    const auto x = wrap(j.a, j.rows, 1, j.depth), c = wrap(j.b, 1, j.columns, j.depth);
    assign(flat(j, j.indices), xt::argmin(xt::sum(xt::square(x - c), {2}, now), 1));
}
ENTRY(adam) {
    const auto g = flat(j, j.a);
    auto p = flat(j, j.y), m = flat(j, j.m), v = flat(j, j.v);
    assign(m, beta1 * m + (1 - beta1) * g);
    assign(v, beta2 * v + (1 - beta2) * g * g);
    assign(p, p - adam_step * m / (xt::sqrt(v) * adam_scale + adam_eps));
}

// Scans and selection. xtensor has no cummin with indices.

ENTRY(cumsum_last) { assign(grid(j, j.y), xt::cumsum(grid(j, j.a), 1)); }
ENTRY(cumsum_axis0) { assign(grid(j, j.y), xt::cumsum(grid(j, j.a), 0)); }
ENTRY(nonzero) {
    static std::vector<std::array<std::size_t, 2>> found;
    found = xt::argwhere(grid(j, j.a) > real{0});
    *j.found = {reinterpret_cast<const std::int64_t*>(found.data()), 2 * found.size()};
}

template <std::size_t N, class T> static auto square_view(T* p) {
    return xt::adapt(p, xt::xshape<N, N>());
}

ENTRY(fma_sum_3x3) {
    const auto in = square_view<3, const real>;
    *j.y = xt::sum(in(j.a) * in(j.b) + in(j.c), now)();
}
ENTRY(fma_sum_3x3) {
    const auto in = square_view<3, const real>;
    *j.y = xt::sum(in(j.a) * in(j.b) + in(j.c))();
}
ENTRY(softmax_4x4) {
    const auto x = square_view<4>(j.a);
    xt::xtensor_fixed<real, xt::xshape<4, 4>> e = x - xt::amax(x, {1}, keep);
    assign(e, xt::exp(e));
    assign(square_view<4>(j.y), e / xt::sum(e, {1}, keep));
}
