// Padding, shapes, products, reductions and elementwise ops.
#include "race.hpp"

#include <cmath>
#include <numeric>

namespace ops {
namespace {

/// The loop of a pad by 2, given the element at any place.
template <std::invocable<index_t, index_t> At> auto padded(At at) {
    return [=] {
        const index_t n = side;
        auto result = ten::empty<float>(n + 4, n + 4);
        for (index_t i = -2; i < n + 2; ++i) {
            float* const row = &result(i + 2, 2);
            for (const index_t j : {index_t{-2}, index_t{-1}, n, n + 1}) row[j] = at(i, j);
            if (i >= 0 && i < n) std::copy_n(&x(i, 0), n, row);
            else
                for (index_t j = 0; j < n; ++j) row[j] = at(i, j);
        }
        return result;
    };
}

template <ten::expression X> auto five_points(const X& p) {
    const slice before(_, -2), inner(1, -1), after(2, _);
    return p(before, inner) + p(after, inner) + p(inner, before) + p(inner, after) -
           4 * p(inner, inner);
}

void race_shapes() {
    const index_t n = side;
    const float *const a = x.data(), *const b = y.data();
    const auto by = [=](auto place) {
        return padded([=](index_t i, index_t j) { return a[place(i) * n + place(j)]; });
    };
    const auto grid_of = [](index_t height, index_t width, auto f) {
        return [=] { return tabulated(height, width, f); };
    };

    race("pad, constant", "r = np.pad(x, 2)", EVAL(pad(x, 2)),
         padded([](index_t, index_t) { return 0.f; }));
    race("pad, edge", "r = np.pad(x, 2, 'edge')", EVAL(pad(x, 2, ten::edge)),
         by([=](index_t k) { return std::clamp<index_t>(k, 0, n - 1); }));
    race("pad, reflect", "r = np.pad(x, 2, 'reflect')", EVAL(pad(x, 2, ten::reflect)),
         by([=](index_t k) { return k < n ? std::abs(k) : 2 * n - 2 - k; }));
    race("pad, periodic", "r = np.pad(x, 2, 'wrap')", EVAL(pad(x, 2, ten::periodic)),
         by([=](index_t k) { return k < 0   ? k + n
                                    : k < n ? k
                                            : k - n; }));
    // The other side is the same stencil on the interior of a stored pad.
    race("stencil over a pad",
         "p = np.pad(x, 1, 'wrap'); "
         "r = p[:-2, 1:-1] + p[2:, 1:-1] + p[1:-1, :-2] + p[1:-1, 2:] - 4 * p[1:-1, 1:-1]",
         EVAL(five_points(pad(x, 1, ten::periodic))),
         [stored = eval(pad(x, 1, ten::periodic))] { return eval(five_points(stored)); });
    race("stencil over a pad, of 9 times the size",
         "p = np.pad(large, 1, 'wrap'); "
         "r = p[:-2, 1:-1] + p[2:, 1:-1] + p[1:-1, :-2] + p[1:-1, 2:] - 4 * p[1:-1, 1:-1]",
         EVAL(five_points(pad(large, 1, ten::periodic))),
         [stored = eval(pad(large, 1, ten::periodic))] { return eval(five_points(stored)); });
    race("repeat, rows", "r = np.repeat(x, 2, 0)", EVAL(repeat(x, 2, 0)),
         grid_of(2 * n, n, [=](index_t i, index_t j) { return a[i / 2 * n + j]; }));
    race("repeat, elements", "r = np.repeat(x, 3, 1)", EVAL(repeat(x, 3, 1)), [=] {
        auto result = ten::empty<float>(n, 3 * n);
        for (index_t k = 0; k < n * n; ++k) std::fill_n(result.data() + 3 * k, 3, a[k]);
        return result;
    });
    race("tile", "r = np.tile(x, (2, 2))", EVAL(tile(x, {2, 2})), [=] {
        auto result = ten::empty<float>(2 * n, 2 * n);
        for (index_t k = 0; k < 4 * n; ++k)
            std::copy_n(a + k / 2 % n * n, n, result.data() + k * n);
        return result;
    });
    const auto diagonal = [=](index_t offset, auto value) {
        return [=] {
            auto result = ten::zeros<float>(n, n);
            for (index_t k = 0; k + offset < n; ++k) result(k, k + offset) = value(k);
            return result;
        };
    };
    race("diag", "r = np.diag(w)", EVAL(diag(w)), diagonal(0, [=](index_t k) { return a[k]; }));
    race("eye", "r = np.eye(len(x), len(x), 1, x.dtype)", EVAL(ten::eye<float>(side, side, 1)),
         diagonal(1, [](index_t) { return 1.f; }));
    race("sliding_window, stepped",
         "r = np.lib.stride_tricks.sliding_window_view(u, 8)[::4].max(1)",
         EVAL(max(sliding_window(u, 8, 0, 4), 1)), [=] {
             return tabulated(n * n / 4 - 1, [=](index_t k) {
                 return *std::max_element(a + 4 * k, a + 4 * k + 8);
             });
         });
    race(
        "meshgrid", "p, q = np.meshgrid(w, y[0]); r = p * q",
        [] {
            const auto [p, q] = meshgrid(w, y(0));
            return eval(p * q);
        },
        grid_of(n, n, [=](index_t i, index_t j) { return a[j] * b[i]; }));
    race(
        "broadcast_arrays", "p, q = np.broadcast_arrays(x, w); r = p * q",
        [] {
            const auto [p, q] = broadcast_arrays(x, w);
            return eval(p * q);
        },
        grid_of(n, n, [=](index_t i, index_t j) { return a[i * n + j] * a[j]; }));
    race(
        "split", "p, q = np.split(x, 2, 1); r = p * q",
        [] {
            const auto halves = split(x, 2, 1);
            return eval(halves[0] * halves[1]);
        },
        grid_of(n, n / 2,
                [=](index_t i, index_t j) { return a[i * n + j] * a[i * n + n / 2 + j]; }));
    race(
        "unstack", "p, q, s = np.unstack(points, axis=1); r = p * q + s",
        [] {
            const auto parts = unstack(points, 1);
            return eval(parts[0] * parts[1] + parts[2]);
        },
        [p = points.data()] {
            return tabulated(points.extent(0),
                             [=](index_t k) { return p[3 * k] * p[3 * k + 1] + p[3 * k + 2]; });
        });
    race("outer", "r = np.outer(w, y[0])", EVAL(outer(w, y(0))),
         grid_of(n, n, [=](index_t i, index_t j) { return a[i] * b[j]; }));
    race("cross", "r = np.cross(points[1:], points[:-1])",
         EVAL(cross(points(slice(1, _)), points(slice(-1)))), [count = points.extent(0) - 1] {
             auto result = ten::empty<float>(count, 3);
             float* __restrict out = result.data();
             for (const float *q = points.data(), *const end = q + 3 * count; q < end; q += 3) {
                 *out++ = q[4] * q[2] - q[5] * q[1];
                 *out++ = q[5] * q[0] - q[3] * q[2];
                 *out++ = q[3] * q[1] - q[4] * q[0];
             }
             return result;
         });
    race("diff, of order 2", "r = np.diff(x, 2, 1)", EVAL(diff(x, 1, ten::order(2))),
         grid_of(n, n - 2, [=](index_t i, index_t j) {
             const float* const p = a + i * n + j;
             return (p[2] - p[1]) - (p[1] - p[0]);
         }));
    race("gradient", "r = np.gradient(x, 0.3, axis=1)", EVAL(gradient(x, 0.3, 1)), [=] {
        auto result = ten::empty<float>(n, n);
        for (index_t i = 0; i < n; ++i) {
            const float* const p = a + i * n;
            float* __restrict const out = &result(i, 0);
            out[0] = (p[1] - p[0]) / 0.3f;
            for (index_t j = 1; j < n - 1; ++j) out[j] = (p[j + 1] - p[j - 1]) / 0.6f;
            out[n - 1] = (p[n - 1] - p[n - 2]) / 0.3f;
        }
        return result;
    });
}

void race_reductions() {
    const index_t n = side;
    const float *const a = x.data(), *const b = y.data(), *const h = holes.data();
    const auto of_rows = [=](float start, auto add) {
        return [=] {
            return tabulated(n, [=](index_t i) {
                float total = start;
                for (index_t k = i * n; k < (i + 1) * n; ++k) total = add(total, k);
                return total;
            });
        };
    };

    race("dot", "r = np.dot(u, v)", EVAL(dot(u, v)), [=] {
        return ten::tensor<float>(std::inner_product(u.data(), u.data() + n * n, v.data(), 0.f));
    });
    race("vecdot", "r = np.vecdot(x, y)", EVAL(vecdot(x, y)),
         of_rows(0, [=](float s, index_t k) { return s + a[k] * b[k]; }));
    race("trace", "r = np.trace(x)", EVAL(trace(x)), [=] {
        float total = 0;
        for (index_t k = 0; k < n; ++k) total += a[k * n + k];
        return ten::tensor<float>(total);
    });
    race("nanmax", "r = np.nanmax(holes, 1)", EVAL(nanmax(holes, 1)),
         of_rows(-INFINITY, [=](float s, index_t k) { return h[k] > s ? h[k] : s; }));
    race("nanmin", "r = np.nanmin(holes, 1)", EVAL(nanmin(holes, 1)),
         of_rows(INFINITY, [=](float s, index_t k) { return h[k] < s ? h[k] : s; }));
    race("nanvar", "r = np.nanvar(holes, 1)", EVAL(nanvar(holes, 1)), [=] {
        return tabulated(n, [=](index_t i) {
            float total = 0, count = 0, squares = 0;
            for (index_t k = i * n; k < (i + 1) * n; ++k)
                if (!std::isnan(h[k])) total += h[k], ++count;
            for (index_t k = i * n; k < (i + 1) * n; ++k)
                if (!std::isnan(h[k])) squares += (h[k] - total / count) * (h[k] - total / count);
            return squares / count;
        });
    });
    race("norm, of order 1", "r = np.linalg.norm(x, 1, 1)", EVAL(norm(x, 1, ten::order(1))),
         of_rows(0, [=](float s, index_t k) { return s + std::abs(a[k]); }));
    race("norm, of infinite order", "r = np.linalg.norm(x, np.inf, 1)",
         EVAL(norm(x, 1, ten::order(INFINITY))),
         of_rows(0, [=](float s, index_t k) { return std::max(s, std::abs(a[k])); }));
    race("trapezoid", "r = np.trapezoid(x, dx=0.5)", EVAL(trapezoid(x, 0.5, 1)), [=] {
        return tabulated(n, [=](index_t i) {
            const float* const p = a + i * n;
            return std::accumulate(p + 1, p + n - 1, (p[0] + p[n - 1]) / 2) / 2;
        });
    });
    const auto normalised = [=](bool is_centred) {
        return [=] {
            auto result = ten::empty<float>(n, n);
            for (index_t i = 0; i < n; ++i) {
                const float *const p = a + i * n, count = static_cast<float>(n),
                                   mean = is_centred ? std::accumulate(p, p + n, 0.f) / count : 0;
                float squares = 0;
                for (index_t j = 0; j < n; ++j) squares += (p[j] - mean) * (p[j] - mean);
                const float scale = 1 / std::sqrt(squares / count + 1e-5f);
                for (index_t j = 0; j < n; ++j)
                    result(i, j) = (p[j] - mean) * scale * a[j] + (is_centred ? b[j] : 0);
            }
            return result;
        };
    };
    race("layer_norm",
         "c = x - x.mean(1, keepdims=True); "
         "r = c / np.sqrt((c * c).mean(1, keepdims=True) + 1e-5) * w + y[0]",
         EVAL(layer_norm(x, w, y(0), 1e-5)), normalised(true));
    race("rms_norm", "r = x / np.sqrt((x * x).mean(1, keepdims=True) + 1e-5) * w",
         EVAL(rms_norm(x, w, 1e-5)), normalised(false));
}

void race_elementwise() {
    const index_t n = side;
    const float *const a = x.data(), *const b = y.data(), *const h = holes.data(),
                       *const g = grid.data();
    const auto each = [](auto f) { return [=] { return tabulated(size, f); }; };

    race("fma", "r = u * v + u", EVAL(fma(u, v, u)),
         each([=](index_t k) { return std::fma(a[k], b[k], a[k]); }));
    race("cbrt", "r = np.cbrt(u)", EVAL(cbrt(u)), each([=](index_t k) { return std::cbrt(a[k]); }));
    static const vector<std::complex<float>> z = u + v * std::complex<float>(0, 1);
    race("angle", "r = np.angle(z)", EVAL(angle(z)), each([](index_t k) { return arg(z(k)); }));
    race("nan_to_num", "r = np.nan_to_num(holes.ravel())", EVAL(nan_to_num(flatten(holes))),
         each([=](index_t k) {
             constexpr float most = std::numeric_limits<float>::max();
             return std::isnan(h[k]) ? 0 : std::min(std::max(h[k], -most), most);
         }));
    race("gelu_tanh", "r = 0.5 * u * (1 + np.tanh(0.7978846 * (u + 0.044715 * u * u * u)))",
         EVAL(gelu_tanh(u)), each([=](index_t k) {
             const float e = a[k];
             return 0.5f * e * (1 + std::tanh(0.7978846f * (e + 0.044715f * e * e * e)));
         }));
    race("searchsorted", "r = np.searchsorted(grid, u)", EVAL(searchsorted(grid, u)),
         each([=](index_t k) { return std::lower_bound(g, g + n, a[k]) - g; }));
    race("interp", "r = np.interp(u, grid, w)", EVAL(interp(u, grid, w)), each([=](index_t k) {
             const index_t j = std::upper_bound(g, g + n, a[k]) - g;
             if (j == 0 || j == n) return a[j == 0 ? 0 : n - 1];
             return a[j - 1] + (a[j] - a[j - 1]) / (g[j] - g[j - 1]) * (a[k] - g[j - 1]);
         }));
}

} // namespace

void race_lazy_ops() {
    race_shapes();
    race_reductions();
    race_elementwise();
}

} // namespace ops
