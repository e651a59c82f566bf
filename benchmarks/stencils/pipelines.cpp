// Stencils of stencils as a user types them, with every step an `auto`. timing.py calls these.
#include "../../examples/edges.hpp"

namespace ten = tenfold;
using namespace ten::placeholders;
using ten::slice;

/// An array of NumPy's, in row-major order.
struct argument {
    void* data;
    ten::index_t shape[3];
};

namespace {

template <class T = float> auto image(const argument& a) {
    return ten::wrap(static_cast<T*>(a.data), a.shape[0], a.shape[1]);
}
auto colours(const argument& a) {
    return ten::wrap(static_cast<float*>(a.data), a.shape[0], a.shape[1], a.shape[2]);
}

constexpr slice lo(_, -2), mid(1, -1), hi(2, _), head(_, -1), tail(1, _);

auto laplacian(const auto& u) {
    return u(lo, mid) + u(hi, mid) + u(mid, lo) + u(mid, hi) - 4 * u(mid, mid);
}
auto box(const auto& x) {
    auto rows = x(_, lo) + x(_, mid) + x(_, hi);
    return rows(lo) + rows(mid) + rows(hi);
}
auto gray(const auto& rgb) { return 0.299F * rgb(0) + 0.587F * rgb(1) + 0.114F * rgb(2); }

} // namespace

// Each takes its inputs, and then its output.
extern "C" {

void blur(const argument* a) { image(a[1]) = box(image(a[0])) * (1 / 9.F); }

void harris_corners(const argument* a) {
    auto g = gray(colours(a[0]));
    auto dx = g(lo, hi) - g(lo, lo) + 2 * (g(mid, hi) - g(mid, lo)) + g(hi, hi) - g(hi, lo);
    auto dy = g(hi, lo) - g(lo, lo) + 2 * (g(hi, mid) - g(lo, mid)) + g(hi, hi) - g(lo, hi);
    auto xx = box(dx * dx);
    auto yy = box(dy * dy);
    auto xy = box(dx * dy);
    image(a[1]) = xx * yy - xy * xy - 0.04F * (xx + yy) * (xx + yy);
}

void unsharp_mask(const argument* a) {
    const auto rgb = colours(a[0]);
    const slice p(0, -4), q(1, -3), m(2, -2), r(3, -1), s(4, _);
    auto g = gray(rgb);
    auto down = 0.0625F * (g(p) + g(s)) + 0.25F * (g(q) + g(r)) + 0.375F * g(m);
    auto soft = 0.0625F * (down(_, p) + down(_, s)) + 0.25F * (down(_, q) + down(_, r)) +
                0.375F * down(_, m);
    auto centre = g(m, m);
    colours(a[1]) = rgb(_, m, m) * ((2 * centre - soft) / centre);
}

void limited_diffusion(const argument* a) {
    const auto u = image(a[0]), weight = image(a[1]);
    auto lap = laplacian(u);
    auto core = u(mid, mid);
    auto gx = lap(tail, mid) - lap(head, mid);
    auto gy = lap(mid, tail) - lap(mid, head);
    auto fx = where(gx * (core(tail, mid) - core(head, mid)) < 0, 0, gx);
    auto fy = where(gy * (core(mid, tail) - core(mid, head)) < 0, 0, gy);
    image(a[2]) = core(mid, mid) + weight(slice(2, -2), slice(2, -2)) *
                                       (fx(tail) - fx(head) + fy(_, tail) - fy(_, head));
}

void heat_8_steps(const argument* a) {
    ten::dynamic_expression<float, 2> u = image(a[0]);
    for (int step = 0; step < 8; ++step) u = u(mid, mid) + 0.2F * laplacian(u);
    image(a[1]) = u;
}

void opening(const argument* a) {
    const auto window = [](const auto& x, auto pick) {
        auto rows = pick(pick(x(_, lo), x(_, mid)), x(_, hi));
        return pick(pick(rows(lo), rows(mid)), rows(hi));
    };
    auto eroded = window(image(a[0]), [](const auto& p, const auto& q) { return minimum(p, q); });
    image(a[1]) = window(eroded, [](const auto& p, const auto& q) { return maximum(p, q); });
}

void pyramid(const argument* a) {
    const auto halved = [](const auto& x) {
        const slice p(0, -2, 2), q(1, -1, 2), r(2, _, 2);
        auto down = x(p) + 2 * x(q) + x(r);
        return (down(_, p) + 2 * down(_, q) + down(_, r)) * 0.0625F;
    };
    auto half = halved(image(a[0]));
    image(a[1]) = halved(half);
}

void edge_detector(const argument* a) { image<std::uint8_t>(a[1]) = edges_of(image(a[0]), 0.125F); }
}
