// A stencil: the steady temperature of a square plate with one hot edge, by Jacobi's iteration.
#include <tenfold/tenfold.hpp>

#include <iostream>

namespace ten = tenfold;
using namespace ten::placeholders;

int main() {
    auto plate = ten::zeros<double>(33, 33);
    plate(0) = 100;

    const slice before(_, -2), inner(1, -1), after(2, _);
    const auto interior = plate(inner, inner);
    const auto neighbours =
        (plate(before, inner) + plate(after, inner) + plate(inner, before) + plate(inner, after)) /
        4;

    // The two sides overlap, and every point still sees its neighbours' old values.
    int steps = 0;
    for (; max(abs(neighbours - interior)) > 1e-5; ++steps) interior = neighbours;

    std::cout.precision(2);
    std::cout << "after " << steps << " steps, down the middle: " << plate(slice(_, _, 8), 16)
              << "\nBy symmetry, the centre is at 25.\n";
}
