// Classifies handwritten digits, or your own samples, by their nearest class centroid.
//
//     digits [samples.npy labels.npy [training_count]]
#include <tenfold/npy.hpp>
#include <tenfold/tenfold.hpp>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <iostream>
#include <limits>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

namespace ten = tenfold;
using namespace ten::placeholders;
using ten::index_t;

using matrix = ten::dynamic_tensor<float, 2>;
using matrix_view = ten::dynamic_view<const float, 2>;
using integers = ten::dynamic_tensor<std::int64_t, 1>;

namespace {

/// From each sample to each centroid. This is lazy: the table is never stored.
auto squared_distances(matrix_view samples, matrix_view centroids) {
    return sum(square(samples(_, newaxis) - centroids), -1);
}

auto nearest(matrix_view samples, matrix_view centroids) {
    return argmin(squared_distances(samples, centroids), 1);
}

/// The same as `nearest`, as one would write it without a library.
void nearest_by_loop(matrix_view samples, matrix_view centroids, std::int64_t* found) {
    const index_t width = samples.extent(1);
    for (index_t n = 0; n < samples.extent(0); ++n) {
        float best = std::numeric_limits<float>::infinity();
        for (index_t k = 0; k < centroids.extent(0); ++k) {
            const float *x = samples.data() + n * width, *c = centroids.data() + k * width;
            float distance = 0;
            for (index_t d = 0; d < width; ++d) distance += (x[d] - c[d]) * (x[d] - c[d]);
            if (distance < best) {
                best = distance;
                found[n] = k;
            }
        }
    }
}

void report(matrix_view samples, ten::dynamic_view<const std::int64_t, 1> labels,
            matrix_view centroids, const integers& classes) {
    const auto predicted = map([&](index_t k) { return classes(k); }, nearest(samples, centroids));
    const auto confidence = max(softmax(-squared_distances(samples, centroids) / 2, 1), 1);
    std::cout << sum(predicted == labels) << " of " << labels.size() << " correct, mean confidence "
              << mean(confidence) << "\npredictions: " << predicted(slice(20)) << '\n';
}

/// The best of many runs, in microseconds.
template <std::invocable F> double best_time(F run) {
    using clock = std::chrono::steady_clock;
    auto best = clock::duration::max();
    for (const auto end = clock::now() + std::chrono::milliseconds(100); clock::now() < end;) {
        const auto start = clock::now();
        run();
        best = std::min(best, clock::now() - start);
    }
    return std::chrono::duration<double, std::micro>(best).count();
}

/// One row for each sample, whether the file holds numbers, vectors or images.
matrix load_samples(const std::string& path) {
    const auto rows = [](const auto& x) {
        return matrix(reshape(x, x.extent(0), x.empty() ? 0 : -1));
    };
    switch (ten::npy_shape(path).size()) {
    case 1:
        return rows(ten::load_npy<float, 1>(path));
    case 3:
        return rows(ten::load_npy<float, 3>(path));
    case 4:
        return rows(ten::load_npy<float, 4>(path));
    default:
        return ten::load_npy<float, 2>(path);
    }
}

index_t parse_count(const std::string& text) {
    index_t count = 0;
    const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), count);
    if (status != std::errc{} || end != text.data() + text.size())
        throw std::invalid_argument("the training count '" + text + "' is not an integer");
    return count;
}

void run(const std::vector<std::string>& args) {
    const matrix x = load_samples(args[0]);
    const integers labels = ten::load_npy<std::int64_t, 1>(args[1]);
    const index_t count = labels.size();
    const index_t training = args.size() > 2 ? parse_count(args[2])
                             : count > 1000  ? 1000
                                             : (count + 1) / 2;
    if (x.extent(0) != count)
        throw std::invalid_argument(args[0] + " has " + std::to_string(x.extent(0)) +
                                    " samples, but " + args[1] + " has " + std::to_string(count) +
                                    " labels");
    if (training < 1 || training > count)
        throw std::invalid_argument("cannot train on " + std::to_string(training) + " of " +
                                    std::to_string(count) + " samples");
    if (!all(abs(x) < std::numeric_limits<float>::infinity()))
        throw std::invalid_argument(args[0] + " holds NaN or infinite values");

    const matrix z = (x - mean(x, 0)) / sqrt(var(x, 0) + 1);
    const slice train(training), test(training, _), nothing(0);

    const std::set<std::int64_t> seen(labels.begin(), labels.begin() + training);
    integers classes = ten::empty<std::int64_t>(seen.size());
    std::ranges::copy(seen, classes.begin());
    const auto is_member = labels(train, newaxis, newaxis) == classes(_, newaxis);
    const matrix centroids = sum(where(is_member, z(train, newaxis), 0), 0) / sum(is_member, 0);

    std::cout << count << " samples of " << x.extent(1) << " values in " << classes.size()
              << " classes; the first " << training << " train.\n\n";
    report(z(test), labels(test), centroids, classes);

    std::cout << "\nThe plan of argmin(sum(square(samples(_, newaxis) - centroids), -1), 1):\n"
              << explain(nearest(z(test), centroids))
              << "\nSIMD instruction set: " << ten::simd_instruction_set() << '\n';

    integers ours, theirs = zeros_like(labels(test));
    const double fused = best_time([&] { ours = nearest(z(test), centroids); });
    const double loop = best_time([&] { nearest_by_loop(z(test), centroids, theirs.data()); });
    std::cout << "time: tenfold " << fused << " us, plain loop " << loop << " us; they agree on "
              << sum(ours == theirs) << " samples\n";

    std::cout << "\nThe same code on an empty batch:\n";
    report(z(nothing), labels(nothing), centroids, classes);
}

} // namespace

int main(int argc, char** argv) {
    try {
        if (argc == 2 || argc > 4)
            throw std::invalid_argument("usage: digits [samples.npy labels.npy [training_count]]");
        if (argc == 1) run({DIGITS_DIR "/digits_images.npy", DIGITS_DIR "/digits_labels.npy"});
        else run({argv + 1, argv + argc});
    } catch (const std::exception& error) {
        std::cerr << "digits: " << error.what() << '\n';
        return 1;
    }
}
