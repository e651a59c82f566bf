// signals FOLDER PART: times the transforms and filters whose names hold PART. For each it saves
// the operands and the result in FOLDER, prints a line for signals.py, and waits while that times
// peers.
#include "../examples/log_mel.hpp"
#include "timing.hpp"

#include <tenfold/npy.hpp>

#include <iostream>

namespace ten = tenfold;
namespace fft = ten::fft;
using ten::index_t;

namespace {

template <class T> using matrix = ten::dynamic_tensor<T, 2>;

template <class T> matrix<T> noise(index_t rows, index_t columns) {
    return ten::random::normal(ten::random::key(1), std::array{rows, columns});
}

struct racer {
    std::filesystem::path folder;
    std::string_view only;

    /// `formula` is built anew for each run, and assigned to a tensor that has its shape.
    void operator()(std::string_view name, const auto& x, const auto& other, auto formula) const {
        if (name.find(only) == std::string::npos) return;
        auto result = eval(formula());
        ten::save_npy(folder / "x.npy", x);
        ten::save_npy(folder / "other.npy", other);
        ten::save_npy(folder / "result.npy", result);
        const auto run = [&] {
            result = formula();
            timing::keep(&result);
        };
        std::cout << name << '\t'
                  << timing::compare(
                         run, [] {}, 4)
                         .nanoseconds
                  << '\n'
                  << std::flush;
        std::cin.get();
    }
};

void race_transforms(const racer& race) {
    using shape = std::array<index_t, 2>;
    for (const auto [rows, n] : {shape{1, 64},
                                 {1, 1000},
                                 {1, 4096},
                                 {1, 10007},
                                 {1, 1 << 20},
                                 {64, 64},
                                 {1000, 400},
                                 {512, 1024}}) {
        const matrix<float> x = noise<float>(rows, n);
        const matrix<std::complex<float>> z = fft::fft(x, fft::ortho);
        const matrix<std::complex<double>> wide = z;
        race("rfft", x, x, [&] { return fft::rfft(x); });
        race("fft", z, x, [&] { return fft::fft(z); });
        race("fft", wide, x, [&] { return fft::fft(wide); });
        if (rows == 1) continue;
        race("rfftn", x, x, [&] { return fft::rfftn(x); });
        race("fftn", z, x, [&] { return fft::fftn(z); });
    }
}

template <class T> void race_convolutions(const racer& race) {
    for (const index_t n : {2000, 1'000'000})
        for (const index_t taps : {3, 8, 16, 33, 64, 128, 500, 2000, 16000}) {
            if (taps > n) continue;
            const ten::tensor x = noise<T>(1, n)(0), h = noise<T>(1, taps)(0);
            race("convolve", x, h, [&] { return ten::signal::convolve(x, h); });
        }
}

template <class T> void race_filters(const racer& race) {
    // Four stable sections, and the product of two.
    const matrix<T> sections =
        ten::tile(ten::tensor<double, 1, 6>{{0.1, 0.2, 0.1, 1, -1, 0.4}}, {4, 1});
    const matrix<T> ratio =
        ten::tensor<double, 2, 5>{{0.01, 0.04, 0.06, 0.04, 0.01}, {1, -2, 1.8, -0.8, 0.16}};
    const ten::tensor<T> decay = 0.9;
    for (const index_t channels : {1, 64})
        for (const index_t n : {index_t{2000}, 1'000'000 / channels}) {
            const matrix<T> x = noise<T>(channels, n);
            race("recurrence", x, decay, [&] { return recurrence(decay.item(), x, 1); });
            race("lfilter", x, ratio, [&] { return ten::signal::lfilter(ratio(0), ratio(1), x); });
            race("sosfilt", x, sections, [&] { return ten::signal::sosfilt(sections, x); });
        }
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    const racer race{argv[1], argv[2]};
    const ten::tensor filters = mel_filters();
    for (const index_t seconds : {1, 30}) {
        const ten::tensor audio = noise<float>(1, seconds * sample_rate)(0);
        race("log_mel", audio, filters, [&] { return log_mel(audio, filters); });
    }
    race_transforms(race);
    race_convolutions<float>(race);
    race_convolutions<double>(race);
    race_filters<float>(race);
    race_filters<double>(race);
}
