// Enlarges a sheet of digits, finds its edges in one statement, and writes both as a picture.
//
//     edges [picture.pgm]
#include "edges.hpp"

#include <tenfold/npy.hpp>

#include <fstream>
#include <iostream>

namespace ten = tenfold;
using namespace ten::placeholders;

using image = ten::dynamic_tensor<float, 2>;

namespace {

/// Blurs down the columns and then along the rows. A window is a view: no pixel is copied for it.
image blurred(const image& x) {
    const ten::tensor bell = softmax(-square(ten::linspace<float>(-3, 3, 37)) / 2, 0);
    const auto columns = sum(sliding_window(pad(x, 18), 37, 0) * bell, -1);
    return sum(sliding_window(columns, 37, 1) * bell, -1);
}

} // namespace

int main(int argc, char** argv) try {
    const std::string path = argc > 1 ? argv[1] : "edges.pgm";
    const auto digits = ten::load_npy<float, 3>(DIGITS_DIR "/digits_images.npy");

    // Ten digits side by side, with each pixel as a soft square of 12 by 12.
    const auto pixels =
        pad(reshape(permute(digits(slice(10)), {1, 0, 2}), 8, 80), {{1, 1}, {0, 0}});
    const image sheet = blurred(repeat(repeat(pixels, 12, 0), 12, 1)) / max(digits);

    const ten::tensor edges = edges_of(sheet, 0.03F);
    std::cout << explain(edges_of(sheet, 0.03F));

    const auto grey = ten::cast<std::uint8_t>(255 * sheet(slice(3, -3), slice(3, -3)));
    const ten::tensor picture = concat(grey, edges, 0);

    std::ofstream file(path, std::ios::binary);
    file << "P5 " << picture.extent(1) << ' ' << picture.extent(0) << " 255\n";
    file.write(reinterpret_cast<const char*>(picture.data()), picture.size()).flush();
    if (!file) throw std::runtime_error("cannot write " + path);
    std::cout << "wrote " << path << ", with " << count_nonzero(edges) << " pixels on edges"
              << '\n';
} catch (const std::exception& error) {
    std::cerr << "edges: " << error.what() << '\n';
    return 1;
}
