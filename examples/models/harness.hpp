// What the two models share: some names, the weights of a layer norm, and the command line.
#pragma once

#include <tenfold/eigen.hpp>
#include <tenfold/npy.hpp>
#include <tenfold/safetensors.hpp>

#include <chrono>
#include <iostream>

namespace ten = tenfold;
using namespace ten::placeholders;
using ten::index_t;

using vector = ten::dynamic_tensor<float, 1>;
using matrix = ten::dynamic_tensor<float, 2>;
using batch = ten::dynamic_tensor<float, 3>;

struct scaling {
    vector weight, bias;

    scaling(const ten::safetensors& file, const std::string& name)
        : weight(file.load<float, 1>(name + ".weight")), bias(file.load<float, 1>(name + ".bias")) {
    }

    template <ten::expression X> auto operator()(X&& x) const {
        return std::forward<X>(x) * weight + bias;
    }
};

/// Applies a model to a tensor of tokens, and prints the least seconds that some runs took.
template <std::constructible_from<ten::safetensors> Model, int Rank>
int run_model(int argc, char** argv) try {
    if (argc != 4 && argc != 5) {
        std::cerr << "usage: " << argv[0] << " model.safetensors input.npy output.npy [RUNS]\n";
        return 2;
    }
    const Model model{ten::safetensors(argv[1])};
    const auto tokens = ten::load_npy<index_t, Rank>(argv[2]);
    std::chrono::duration<double> least = std::chrono::hours(1);
    for (int left = argc == 5 ? std::stoi(argv[4]) : 1; left > 0; --left) {
        const auto start = std::chrono::steady_clock::now();
        const auto result = model(tokens);
        least = std::min<decltype(least)>(least, std::chrono::steady_clock::now() - start);
        if (left == 1) save_npy(argv[3], result);
    }
    std::cout << least.count() << '\n';
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
