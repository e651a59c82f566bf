// Each op on each element type, layout and row length, against the loop that a user would write for
// that layout. It prints the losses, or with any argument all points that have it in their name.
#include "timing.hpp"

#include <tenfold/tenfold.hpp>

#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

namespace ten = tenfold;
using ten::index_t;

namespace {

constexpr index_t elements = 24000;
constexpr double limit = 3;

std::string wanted;
std::vector<double> ratios;

// Where element (i, j) is. A loop is compiled with the strides that its author would know.
struct contiguous {
    static constexpr const char* name = "contiguous";
    static index_t at(index_t i, index_t j, index_t, index_t columns) { return i * columns + j; }
};
struct padded {
    static constexpr const char* name = "padded";
    static index_t at(index_t i, index_t j, index_t, index_t columns) {
        return i * (columns + 1) + j;
    }
};
struct every_other {
    static constexpr const char* name = "every other";
    static index_t at(index_t i, index_t j, index_t, index_t columns) {
        return (i * columns + j) * 2;
    }
};
struct reversed {
    static constexpr const char* name = "reversed";
    static index_t at(index_t i, index_t j, index_t, index_t columns) {
        return (i + 1) * columns - 1 - j;
    }
};
struct transposed {
    static constexpr const char* name = "transposed";
    static index_t at(index_t i, index_t j, index_t rows, index_t) { return j * rows + i; }
};

template <class Out>
void race(const std::string& name, std::vector<Out>& out, const timing::work& ours,
          const timing::work& loop) {
    if (name.find(wanted) == std::string::npos) return;
    std::ranges::fill(out, 0);
    loop();
    const std::vector<Out> expected = out;
    std::ranges::fill(out, 0);
    ours();
    if (out != expected) throw std::runtime_error(name + ": the results differ");
    const timing::result t = timing::compare(ours, loop, 15);
    ratios.push_back(t.ratio);
    if (t.ratio > limit || !wanted.empty())
        std::printf("| %s | %.1f µs | %.1f |\n", name.c_str(), t.nanoseconds / 1e3, t.ratio);
}

// The values are small whole numbers, so every order of adding gives the same.
template <class T, class Layout> void sweep_layout(const std::string& type, index_t columns) {
    using total = typename decltype(sum(std::declval<ten::tensor<T>>()))::value_type;
    const index_t rows = elements / columns, origin = Layout::at(0, 0, rows, columns);
    std::vector<T> input(2 * elements), out(2 * elements);
    std::vector<total> totals(elements);
    std::vector<index_t> places(elements);
    for (unsigned state = 1; T & value : input)
        value = static_cast<T>((state = state * 1664525U + 1013904223U) >> 27);

    const auto laid_out = [&](auto* first) {
        return ten::wrap_strided(
            first + origin, {rows, columns},
            {Layout::at(1, 0, rows, columns) - origin, Layout::at(0, 1, rows, columns) - origin});
    };
    const auto x = laid_out(std::as_const(input).data());
    const auto dense = ten::wrap(std::as_const(input).data(), rows, columns);
    const auto y = ten::wrap(out.data(), rows, columns);
    const auto name = [&](const char* op) {
        return op + (" | " + type + " | " + Layout::name + " | " + std::to_string(columns));
    };
    // Each loop has its own copies of what it needs, which no store can alias.
    const auto loop = [&]<class Out>(std::vector<Out>& to, auto body) {
        return [=, from = std::as_const(input).data(), o = to.data()] {
            const index_t n = rows, m = columns;
            body([p = from, n, m](index_t i, index_t j) { return p[Layout::at(i, j, n, m)]; }, from,
                 o, n, m);
        };
    };

    race(
        name("copy"), out, [&] { y = x; },
        loop(out, [](auto a, const T*, T* o, index_t n, index_t m) {
            for (index_t i = 0; i < n; ++i)
                for (index_t j = 0; j < m; ++j) o[i * m + j] = a(i, j);
        }));
    race(
        name("store"), out, [&] { laid_out(out.data()) = dense + dense; },
        loop(out, [](auto, const T* p, T* o, index_t n, index_t m) {
            for (index_t i = 0; i < n; ++i)
                for (index_t j = 0; j < m; ++j)
                    o[Layout::at(i, j, n, m)] = static_cast<T>(2 * p[i * m + j]);
        }));
    race(
        name("add a row"), out, [&] { y = x + dense(0); },
        loop(out, [](auto a, const T* p, T* o, index_t n, index_t m) {
            for (index_t i = 0; i < n; ++i)
                for (index_t j = 0; j < m; ++j) o[i * m + j] = static_cast<T>(a(i, j) + p[j]);
        }));
    race(
        name("add a column"), out, [&] { y = x + ten::wrap(dense.data(), rows, 1); },
        loop(out, [](auto a, const T* p, T* o, index_t n, index_t m) {
            for (index_t i = 0; i < n; ++i) {
                const T own = p[i];
                for (index_t j = 0; j < m; ++j) o[i * m + j] = static_cast<T>(a(i, j) + own);
            }
        }));
    race(
        name("sum of rows"), totals, [&] { ten::wrap(totals.data(), rows) = sum(x, 1); },
        loop(totals, [](auto a, const T*, total* o, index_t n, index_t m) {
            for (index_t i = 0; i < n; ++i) {
                total s = 0;
                for (index_t j = 0; j < m; ++j) s += a(i, j);
                o[i] = s;
            }
        }));
    race(
        name("sum of columns"), totals, [&] { ten::wrap(totals.data(), columns) = sum(x, 0); },
        loop(totals, [](auto a, const T*, total* o, index_t n, index_t m) {
            std::fill_n(o, m, 0);
            for (index_t i = 0; i < n; ++i)
                for (index_t j = 0; j < m; ++j) o[j] += a(i, j);
        }));
    race(
        name("max of rows"), out, [&] { ten::wrap(out.data(), rows) = max(x, 1); },
        loop(out, [](auto a, const T*, T* o, index_t n, index_t m) {
            for (index_t i = 0; i < n; ++i) {
                T best = a(i, 0);
                for (index_t j = 1; j < m; ++j) best = std::max(best, a(i, j));
                o[i] = best;
            }
        }));
    race(
        name("argmax of rows"), places, [&] { ten::wrap(places.data(), rows) = argmax(x, 1); },
        loop(places, [](auto a, const T*, index_t* o, index_t n, index_t m) {
            for (index_t i = 0; i < n; ++i) {
                T best = a(i, 0);
                index_t at = 0;
                for (index_t j = 1; j < m; ++j)
                    if (best < a(i, j)) best = a(i, at = j);
                o[i] = at;
            }
        }));
    race(
        name("cumsum of rows"), totals,
        [&] { ten::wrap(totals.data(), rows, columns) = cumsum(x, 1); },
        loop(totals, [](auto a, const T*, total* o, index_t n, index_t m) {
            for (index_t i = 0; i < n; ++i) {
                total s = 0;
                for (index_t j = 0; j < m; ++j) o[i * m + j] = s += a(i, j);
            }
        }));
}

template <class T> void sweep_type(const std::string& type) {
    for (const index_t columns : {2, 3, 7, 16, 50, 1000}) {
        const index_t length = timing::hidden(columns);
        sweep_layout<T, contiguous>(type, length);
        sweep_layout<T, padded>(type, length);
        sweep_layout<T, every_other>(type, length);
        sweep_layout<T, reversed>(type, length);
        sweep_layout<T, transposed>(type, length);
    }
}

} // namespace

int main(int argc, char** argv) {
    if (argc > 1) wanted = argv[1];
    std::puts("The points of a sweep that take over 3 times as long as their plain loops:\n");
    std::puts("| Op | Type | Layout | Rows of | Time | Over its loop |\n|---|---|---|---|---|---|");
    sweep_type<std::uint8_t>("uint8");
    sweep_type<std::int32_t>("int32");
    sweep_type<float>("float");
    sweep_type<double>("double");
    if (ratios.empty()) return 1;

    std::ranges::sort(ratios);
    const auto all = ten::wrap(ratios);
    std::printf("\n%zu points: mean %.2f, median %.2f, %ld slower than their loop, %ld over %g "
                "times, the worst %.1f\n",
                ratios.size(), std::exp(mean(log(all)).item()), ratios[ratios.size() / 2],
                sum(all > 1).item(), sum(all > limit).item(), limit, ratios.back());
}
