// Enlarges and blurs a sheet of digits, finds its edges, and writes both as a picture.
//
//     edges [picture.pgm]
#include <tenfold/npy.hpp>

#include <fstream>
#include <iostream>

namespace ten = tenfold;
using namespace ten::placeholders;

using image = ten::dynamic_tensor<float, 2>;
using weights = ten::dynamic_tensor<float, 1>;

namespace {

/// Filters down the columns and then along the rows. A window is a view: no pixel is copied for it.
image filter(const image& x, const weights& down, const weights& across) {
    const image columns = sum(sliding_window(x, down.size(), 0) * down, -1);
    return sum(sliding_window(columns, across.size(), 1) * across, -1);
}

} // namespace

int main(int argc, char** argv) try {
    const std::string path = argc > 1 ? argv[1] : "edges.pgm";
    const auto digits = ten::load_npy<float, 3>(DIGITS_DIR "/digits_images.npy");

    // Ten digits side by side, with each pixel as a square of 8 by 8.
    const auto pixels = permute(digits(slice(10)), {1, 0, 2})(_, newaxis, _, _, newaxis);
    const image sheet = reshape(broadcast_to(pixels, 8, 8, 10, 8, 8), 64, 640);

    const weights bell = softmax(-square(ten::linspace<float>(-2, 2, 9)) / 2, 0);
    const image blurred = filter(sheet, bell, bell);
    const weights smooth{1, 2, 1}, slope{-1, 0, 1};
    const image edges = hypot(filter(blurred, smooth, slope), filter(blurred, slope, smooth));

    const auto grey = [](const image& x) {
        return eval(ten::cast<std::uint8_t>(255 * x / max(x)));
    };
    const ten::tensor picture = concat(grey(blurred(_, slice(1, -1))), grey(edges), 0);

    std::ofstream file(path, std::ios::binary);
    file << "P5 " << picture.extent(1) << ' ' << picture.extent(0) << " 255\n";
    file.write(reinterpret_cast<const char*>(picture.data()), picture.size()).flush();
    if (!file) throw std::runtime_error("cannot write " + path);
    std::cout << "wrote " << path << ", of mean brightness " << mean(picture) << '\n';
} catch (const std::exception& error) {
    std::cerr << "edges: " << error.what() << '\n';
    return 1;
}
