// What a formula costs beside its elements: small statements against their plain loops, and deep
// formulas against the same with every step stored. It prints two Markdown tables.
#include "timing.hpp"

#include <tenfold/tenfold.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <stdexcept>

namespace ten = tenfold;
using ten::index_t;
using ten::slice;
using ten::wrap;
using matrix = ten::dynamic_tensor<float, 2>;

namespace {

using timing::hidden;
using timing::work;

matrix sample(index_t rows, index_t columns, float phase) {
    return 1 + sin(reshape(ten::arange<float>(rows * columns), rows, columns) + phase) / 2;
}

/// Checks that both leave the same in `out`, and times them in turn.
timing::result race(matrix& out, const work& ours, const work& other) {
    const matrix before = out;
    other();
    const matrix expected = out;
    out = before;
    ours();
    if (!allclose(out, expected, 1e-4, 1e-4)) throw std::runtime_error("the results differ");
    return timing::compare(ours, other, 400);
}

void small_statements() {
    constexpr index_t n = 500;
    const index_t three = hidden(3), four = hidden(4), width = hidden(64);
    const matrix xs = sample(n, 64, 1), ys = sample(n, 64, 2);
    const ten::dynamic_tensor<int, 1> columns = ten::arange<int>(4 * n) * 7919 % n;
    matrix out = sample(n, 64, 3);
    const float *x = xs.data(), *y = ys.data();
    const int* column = columns.data();
    float* o = out.data();
    const auto report = [&](const char* name, auto ours, auto loop) {
        const auto each_row = [](auto f) {
            return [f] {
                for (index_t i = 0; i < n - 4; ++i) f(i);
            };
        };
        const timing::result t = race(out, each_row(ours), each_row(loop));
        std::printf("| %s | %.1f ns | %.1f |\n", name, t.nanoseconds / (n - 4), t.ratio);
    };

    std::puts("| Statement | Time | Over its loop |\n|---|---|---|");
    report(
        "row of 3 += vector",
        [to = wrap(o, n, three), v = wrap(x, three)](index_t i) { to(i) += v; },
        [=](index_t i) {
            for (index_t j = 0; j < three; ++j) o[i * three + j] += x[j];
        });
    report(
        "dot product of rows of 4",
        [o, a = wrap(x, n, four), b = wrap(y, n, four)](index_t i) { o[i] = sum(a(i) * b(i)); },
        [=](index_t i) {
            float total = 0;
            for (index_t j = 0; j < four; ++j) total += x[i * four + j] * y[i * four + j];
            o[i] = total;
        });
    report(
        "4 x 4 block",
        [four, a = wrap(x, n, width), b = wrap(y, n, width), c = wrap(o, n, width)](index_t i) {
            const slice r(i, i + four), k(four);
            c(r, k) = a(r, k) + 2 * b(r, k);
        },
        [=](index_t i) {
            for (index_t r = i; r < i + four; ++r)
                for (index_t at = r * width; at < r * width + four; ++at) o[at] = x[at] + 2 * y[at];
        });
    report(
        "row += number * column, up to 64",
        [width, a = wrap(x, n, width), c = wrap(o, n, width)](index_t i) {
            const slice part(i % width + 1);
            c(i, part) += 0.5f * a(part, i % 7);
        },
        [=](index_t i) {
            for (index_t j = 0; j <= i % width; ++j)
                o[i * width + j] += 0.5f * x[j * width + i % 7];
        });
    report(
        "sparse row of 4",
        [o, a = wrap(x, n, four), at = wrap(column, n, four), v = wrap(y, n)](index_t i) {
            o[i] = sum(a(i) * take(v, at(i), 0));
        },
        [=](index_t i) {
            float total = 0;
            for (index_t j = i * four; j < (i + 1) * four; ++j) total += x[j] * y[column[j]];
            o[i] = total;
        });
    report(
        "layer norm of 64",
        [a = wrap(x, n, width), c = wrap(o, n, width), scale = wrap(y, width)](index_t i) {
            c(i) = layer_norm(a(i)) * scale;
        },
        [=](index_t i) {
            const float* const row = x + i * width;
            float mean = 0, squares = 0;
            for (index_t j = 0; j < width; ++j) mean += row[j];
            mean /= static_cast<float>(width);
            for (index_t j = 0; j < width; ++j) squares += (row[j] - mean) * (row[j] - mean);
            const float deviation = std::sqrt(squares / static_cast<float>(width) + 1e-5f);
            for (index_t j = 0; j < width; ++j)
                o[i * width + j] = (row[j] - mean) / deviation * y[j];
        });
}

template <int Times> auto iterated(const auto& f, const auto& x) {
    if constexpr (Times == 0) return x;
    else return iterated<Times - 1>(f, f(x));
}

/// The formula passes each named step through its last argument.
void deep_formula(const char* name, auto formula) {
    std::printf("| %s |", name);
    for (const index_t rows : {1, 2048}) {
        const matrix a = sample(rows, 16, 1), b = sample(rows, 16, 2);
        matrix out = a;
        const timing::result t = race(
            out, [&] { formula(out, a, b, [](const auto& x) { return x; }); },
            [&] { formula(out, a, b, [](const auto& x) { return eval(x); }); });
        std::printf(" %.1f µs | %.2f |", t.nanoseconds / 1000, t.ratio);
    }
    std::puts("");
}

void deep_formulas() {
    std::puts("\n| Formula | 16 elements | Over stored steps | 32768 elements | Over stored steps "
              "|\n|---|---|---|---|---|");
    deep_formula("8 Newton steps", [](matrix& out, const matrix& a, const matrix&, auto step) {
        out = iterated<8>([&](const auto& y) { return step(0.5f * (y + a / y)); }, step(a * 1));
    });
    deep_formula("Black-Scholes", [](matrix& out, const matrix& a, const matrix& b, auto step) {
        const auto normal = [&](const auto& d) {
            auto k = step(1 / (1 + 0.2316419f * abs(d)));
            auto tail =
                step(0.3989423f * exp(-0.5f * d * d) *
                     (k * (0.3193815f + k * (-0.3565638f +
                                             k * (1.781478f + k * (-1.821256f + k * 1.330274f))))));
            return step(where(d > 0, 1 - tail, tail));
        };
        auto spread = step(0.3f * sqrt(b));
        auto d1 = step((log(a / b) + 0.065f * b) / spread);
        auto d2 = step(d1 - spread);
        out = a * normal(d1) - b * exp(-0.02f * b) * normal(d2);
    });
    deep_formula("Runge-Kutta on a stencil", [](matrix& out, const matrix& a, const matrix&,
                                                auto step) {
        const auto slope = [&](const auto& u) {
            return step(roll(u, 1, 0) + roll(u, -1, 0) + roll(u, 1, 1) + roll(u, -1, 1) - 4 * u);
        };
        auto k1 = slope(a);
        auto k2 = slope(step(a + 0.05f * k1));
        auto k3 = slope(step(a + 0.05f * k2));
        auto k4 = slope(step(a + 0.1f * k3));
        out = a + 0.1f / 6 * (k1 + 2 * k2 + 2 * k3 + k4);
    });
    deep_formula("3 layers of softmax and layer norm", [](matrix& out, const matrix& a,
                                                          const matrix& b, auto step) {
        out = iterated<3>([&](const auto& y) { return step(softmax(layer_norm(y + b), 1)); },
                          step(a * 1));
    });
}

} // namespace

int main() {
    small_statements();
    deep_formulas();
}
