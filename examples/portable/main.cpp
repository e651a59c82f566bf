// Times attention over some tokens, in one binary for every x86-64 processor.
//
//     portable [tokens]
#include "attention.hpp"

#include <chrono>
#include <iostream>
#include <numeric>

namespace ten = tenfold;

int main(int argc, char** argv) try {
    const int tokens = argc > 1 ? std::stoi(argv[1]) : 1024, width = 64;
    if (tokens < 1) throw std::runtime_error("there must be a token");
    matrix x = ten::empty<float>(tokens, width);
    for (float phase = 0; float& value : x) value = std::sin(phase += 0.37F);

    matrix y;
    std::chrono::duration<double, std::milli> best = std::chrono::hours(1);
    for (int round = 0; round < 20; ++round) {
        const auto start = std::chrono::steady_clock::now();
        y = attention(x, x, x);
        best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
    }

    double total = 0, first = 0; // the first element, by plain loops
    for (int token = 0; token < tokens; ++token) {
        const double score = std::inner_product(&x(0, 0), &x(0, 0) + width, &x(token, 0), 0.0);
        const double weight = std::exp(score / std::sqrt(width));
        total += weight;
        first += weight * x(token, 0);
    }
    const bool agrees = std::abs(y(0, 0) - first / total) < 1e-5;
    std::cout << best.count() << " ms with " << instruction_set() << "; it "
              << (agrees ? "agrees with" : "differs from") << " plain loops\n";
    return agrees ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << "portable: " << error.what() << '\n';
    return 1;
}
