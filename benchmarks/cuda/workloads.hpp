// A workload is a formula of two matrices. table.py has the same ones in PyTorch.
#pragma once

#include "peers.hpp"

#include <tenfold/cuda.hpp>

#include <functional>
#include <string>
#include <vector>

namespace ten = tenfold;
using namespace ten::placeholders;
using ten::dyn;
using ten::index_t;

/// In milliseconds for a run. Each program has its own way to find this and the next.
double median_time(index_t elements, const std::function<void()>& run);
using peer = void (*)(operands);
double time_peer(peer run, operands x, index_t results);

struct measurement {
    double time, peer_time; ///< the second is 0 if there is no peer
    index_t bytes;          ///< of each input and the result, once
    std::vector<float> sample;
};

struct workload {
    std::string name;
    index_t columns;
    std::function<measurement(index_t rows, index_t columns)> measure;
};
inline std::vector<workload> added;
std::vector<workload> all_workloads();

/// Values in [0, 1) that look random, and that every type holds exactly.
template <class T> ten::device_tensor<T, dyn, dyn> noise(index_t rows, index_t columns, int seed);

/// Some elements of a result, for PyTorch to check.
template <class T> std::vector<float> sample_of(const T* result, index_t count);

/// Adds formula(a, b) for matrices with each number of columns. It reads `inputs` of them.
template <class T = float, std::copy_constructible Formula>
void add(const char* name, std::initializer_list<index_t> widths, double inputs, Formula formula,
         peer other = nullptr) {
    const auto measure = [=](index_t rows, index_t columns) {
        const auto a = noise<T>(rows, columns, 0), b = noise<T>(rows, columns, 1);
        auto out = ten::eval(formula(a, b));
        out = 0;
        measurement result{median_time(a.size(), [&] { out = formula(a, b); }), 0,
                           static_cast<index_t>(inputs * a.size() * sizeof(T) +
                                                out.size() * sizeof(*out.data().get())),
                           sample_of(out.data().get(), out.size())};
        if constexpr (std::same_as<decltype(out.data().get()), float*> && std::same_as<T, float>)
            if (other != nullptr)
                result.peer_time = time_peer(other,
                                             {a.data().get(), b.data().get(), out.data().get(),
                                              static_cast<int>(rows), static_cast<int>(columns)},
                                             out.size());
        return result;
    };
    for (const index_t columns : widths) added.push_back({name, columns, measure});
}

#define FORMULA(...) [](const auto& a, [[maybe_unused]] const auto& b) { return __VA_ARGS__; }

/// As a number of columns: the matrix is one row.
inline constexpr index_t one_row = 0;

void add_maps();
void add_shifts();
void add_folds();
void add_scans();
void add_softmaxes();
void add_norms();
