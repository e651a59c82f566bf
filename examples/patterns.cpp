// Gray and Scott's reaction of two diffusing substances on a torus. The supply rises from left to
// right, which takes the pattern from spots to a maze.
//
//     patterns [picture.pgm [steps]]
#include <tenfold/tenfold.hpp>

#include <fstream>
#include <iostream>

namespace ten = tenfold;
using namespace ten::placeholders;

using amounts = ten::dynamic_tensor<float, 2>;

namespace {

/// The pad is part of the formula, and is never stored.
auto laplacian(const amounts& x) {
    const auto p = pad(x, 1, ten::periodic);
    const slice before(_, -2), inner(1, -1), after(2, _);
    return p(before, inner) + p(after, inner) + p(inner, before) + p(inner, after) - 4 * x;
}

} // namespace

int main(int argc, char** argv) try {
    const std::string path = argc > 1 ? argv[1] : "patterns.pgm";
    const int steps = argc > 2 ? std::stoi(argv[2]) : 8000, rows = 160, columns = 640;

    // Drops of v, in squares of 8 by 8, in a sea of u.
    const auto [for_drops, for_noise] = ten::random::split(ten::random::key(7));
    const auto coarse = ten::random::uniform<float>(for_drops, rows / 8, columns / 8) < 0.08;
    const auto drops = repeat(repeat(coarse, 8, 0), 8, 1);
    amounts u = ten::ones<float>(rows, columns), v = ten::zeros<float>(rows, columns);
    u(drops) = 0.5;
    v(drops) = 0.25 + 0.02 * ten::random::normal<float>(for_noise, rows, columns)(drops);

    const ten::tensor supply = ten::linspace<float>(0.023, 0.047, columns);
    for (int step = 0; step < steps; ++step) {
        const auto reaction = u * v * v;
        assign(ten::tie(u, v), u + 0.16 * laplacian(u) - reaction + supply * (1 - u),
               v + 0.08 * laplacian(v) + reaction - (supply + 0.0605) * v);
        v(v < 1e-20) = 0; // subnormal numbers are slow
    }

    const ten::tensor picture = ten::cast<std::uint8_t>(255 * v / max(v));
    std::ofstream file(path, std::ios::binary);
    file << "P5 " << columns << ' ' << rows << " 255\n";
    file.write(reinterpret_cast<const char*>(picture.data()), picture.size()).flush();
    if (!file) throw std::runtime_error("cannot write " + path);
    std::cout << "wrote " << path << "; the median of u under the drops is " << median(u(drops))
              << '\n';
} catch (const std::exception& error) {
    std::cerr << "patterns: " << error.what() << '\n';
    return 1;
}
