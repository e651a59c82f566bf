// The demo's classifier on a GPU. Only the two figures that it prints are copied back.
// Usage: digits_gpu [the folder with the digits]
#include <tenfold/cuda.hpp>
#include <tenfold/npy.hpp>

#include <iostream>
#include <string>

namespace ten = tenfold;
using namespace ten::placeholders;

int main(int argc, char** argv) try {
    const std::string folder = argc > 1 ? argv[1] : DIGITS_DIR;
    const auto images = ten::load_npy<float, 3>(folder + "/digits_images.npy");
    const auto digits = ten::load_npy<int, 1>(folder + "/digits_labels.npy");
    const auto x = ten::to_device(reshape(images, -1, 64));
    const auto labels = ten::to_device(digits);
    const slice train(1000), test(1000, _);

    const ten::device_tensor z = (x - mean(x, 0)) / sqrt(var(x, 0) + 1);
    const auto is_member = labels(train, newaxis, newaxis) == ten::arange<int>(10)(_, newaxis);
    const ten::device_tensor centroids =
        sum(where(is_member, z(train, newaxis), 0), 0) / sum(is_member, 0);

    const auto distances = sum(square(z(test, newaxis) - centroids), -1);
    const std::int64_t correct = sum(argmin(distances, 1) == labels(test));
    const float confidence = mean(max(softmax(-distances / 2, 1), 1));
    std::cout << correct << " of " << distances.extent(0) << " correct, mean confidence "
              << confidence << "\n\nThe plan of argmin(distances, 1):\n"
              << explain(argmin(distances, 1));
} catch (const ten::error& error) {
    std::cerr << "digits_gpu: " << error.what() << '\n';
    return 1;
}
