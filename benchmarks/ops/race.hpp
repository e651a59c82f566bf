// One op against its plain loop, with the operands that NumPy gets too.
#pragma once

#include "../timing.hpp"

#include <tenfold/npy.hpp>
#include <tenfold/tenfold.hpp>

#include <filesystem>
#include <iostream>
#include <string>

namespace ten = tenfold;

namespace ops {

using ten::index_t;
using namespace ten::placeholders;

template <class T> using vector = ten::tensor<T, ten::dyn>;
template <class T> using matrix = ten::dynamic_tensor<T, 2>;

/// Where the operands and each result go, and a part of the names to time.
inline std::filesystem::path folder;
inline std::string wanted;

inline const index_t side = timing::hidden(500), size = side * side;
inline const auto keys = ten::random::split<8>(ten::random::key(1));

inline const matrix<float> x = ten::random::normal<float>(keys[0], side, side),
                           y = ten::random::normal<float>(keys[1], side, side),
                           holes = where(y > 1.5, NAN, x), large = tile(x, {3, 3}),
                           points = ten::random::normal<float>(keys[2], size / 3, 3);
inline const vector<float> u = flatten(x), v = flatten(y), w = x(0), grid = sort(y(0)).values;
inline const matrix<double> doubles = ten::random::normal<double>(keys[6], side, side);
inline const vector<index_t> ids = ten::random::integers(keys[3], 0, side, side),
                             rows = ten::random::integers(keys[4], 0, side, size),
                             columns = ten::random::integers(keys[5], 0, side, size);
/// What the statements write to. It is x again before each check.
inline matrix<float> r = x;

/// Prints a line for ops.py, and waits while that times `numpy`, which leaves its result in r. A
/// loop that gives other numbers, as a random one does, returns nothing.
template <std::invocable Ours, std::invocable Loop>
void race(const std::string& name, const char* numpy, const Ours& ours, const Loop& loop) {
    if (name.find(wanted) == std::string::npos) return;
    std::filesystem::remove(folder / "r.npy");
    if constexpr (!std::is_void_v<decltype(loop())>) {
        r = x;
        const auto expected = ten::eval(loop());
        r = x;
        const auto result = ten::eval(ours());
        if (!allclose(nan_to_num(result), nan_to_num(expected), 1e-3, 1e-3))
            throw std::runtime_error(name + ": the results differ");
        save_npy(folder / "r.npy", result);
    }
    const auto kept = [](const auto& f) {
        return [f] {
            if constexpr (std::is_void_v<decltype(f())>) f();
            else timing::keep(f().data());
        };
    };
    const auto [nanoseconds, ratio] = timing::compare(kept(ours), kept(loop), 9);
    std::cout << name << '\t' << numpy << '\t' << nanoseconds << '\t' << ratio << '\n';
    std::cin.ignore();
}

/// A new tensor with f of each index.
template <std::invocable<index_t> F> auto tabulated(index_t n, F f) {
    auto result = ten::empty<decltype(f(0))>(n);
    auto* __restrict const out = result.data();
    for (index_t k = 0; k < n; ++k) out[k] = f(k);
    return result;
}
template <std::invocable<index_t, index_t> F> auto tabulated(index_t n, index_t m, F f) {
    auto result = ten::empty<decltype(f(0, 0))>(n, m);
    auto* __restrict const out = result.data();
    for (index_t i = 0; i < n; ++i)
        for (index_t j = 0; j < m; ++j) out[i * m + j] = f(i, j);
    return result;
}

void race_selections();
void race_lazy_ops();
void race_statistics();

} // namespace ops

// A formula as a new tensor.
#define EVAL(...) [] { return ten::eval(__VA_ARGS__); }
