// Registers every entry with Google Benchmark, as group/workload/size/contestant/number. An entry
// is timed only if its results agree with tenfold's. `--huge` adds cases that need 8 GB.
#include "workloads.hpp"

#include <tenfold/tenfold.hpp>

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <random>

namespace bench {
namespace {

template <class T> using buffer = tenfold::dynamic_tensor<T, 1>;

index_t elements_of(const sized& size) { return size.rows * size.columns * size.depth; }

/// The buffers that all cases share.
class arena {
  public:
    explicit arena(index_t elements)
        : a_(noise(elements, -1)), b_(noise(elements, -1)), c_(noise(small_operand, -1)),
          positive_(noise(small_operand, 0.5, 1.5)),
          bytes_(tenfold::cast<std::uint8_t>(128 * (a_ + 1))), y_(tenfold::zeros_like(a_)), m_(y_),
          v_(y_), indices_(tenfold::zeros<index_t>(y_.size())) {}

    job job_for(const sized& size) {
        const int skip = size.is_odd() ? 1 : 0;
        // The buffers start at different places within a page, as those of a program would.
        const auto start = [&](auto& of, int lines) { return of.data() + skip + lines * 64; };
        return {size.rows,    size.columns,        size.depth,       start(a_, 0), start(b_, 1),
                start(c_, 2), start(positive_, 3), start(bytes_, 4), start(y_, 5), start(m_, 6),
                start(v_, 7), start(indices_, 8),  &found_};
    }

  private:
    static constexpr index_t small_operand = 1 << 13, padding = 1 << 10;

    std::minstd_rand engine_;
    buffer<real> a_, b_, c_, positive_;
    buffer<std::uint8_t> bytes_;
    buffer<real> y_, m_, v_;
    buffer<index_t> indices_;
    std::span<const index_t> found_;

    buffer<real> noise(index_t count, real low, real high = 1) {
        auto values = tenfold::empty<real>(count + padding);
        std::uniform_real_distribution<real> uniform(low, high);
        std::ranges::generate(values, [&] { return uniform(engine_); });
        return values;
    }
};

/// Samples of the outputs after one run from a fixed state.
struct results {
    std::array<std::vector<real>, 3> values;
    std::array<std::vector<index_t>, 3> indices;
};

results results_of(const entry& e, const job& j, index_t elements) {
    e.repeat(j, 2); // what it allocates then has its pages before it is timed
    const auto count = static_cast<std::size_t>(std::max<index_t>(elements, 1));
    for (real* const output : {j.y, j.m, j.v}) std::fill_n(output, count, real{0.5});
    std::fill_n(j.indices, count, 0);
    *j.found = {};
    e.repeat(j, 1);

    const auto sample = []<class T>(const T* values, std::size_t size) {
        std::vector<T> taken{};
        for (std::size_t k = 0; k < size; k += 1 + k / 4096) taken.push_back(values[k]);
        if (size > 0) taken.push_back(values[size - 1]);
        return taken;
    };
    return {{sample(j.y, count), sample(j.m, count), sample(j.v, count)},
            {sample(j.indices, count),
             sample(j.found->data(), j.found->size()),
             {std::ssize(*j.found)}}};
}

/// The tolerance is relative to the largest value of an output.
bool agree(const results& got, const results& expected, real tolerance) {
    const auto close = [&](const std::vector<real>& a, const std::vector<real>& b) {
        real scale = 0;
        for (const real value : b) scale = std::max(scale, std::abs(value));
        return std::ranges::equal(
            a, b, [&](real x, real y) { return std::abs(x - y) <= tolerance * scale; });
    };
    return got.indices == expected.indices &&
           std::ranges::equal(got.values, expected.values, close);
}

void add_case(arena& memory, const workload& w, const sized& size) {
    const job j = memory.job_for(size);
    const auto reference = std::ranges::find_if(entries(), [&](const entry& e) {
        return e.workload == w.name && e.contestant == "tenfold";
    });
    int number = 0;
    for (const entry& e : entries()) {
        if (e.workload != w.name || (e.contestant == "loops" && size.is_odd())) continue;
        auto time = [=, &e, is_right = std::optional<bool>()](benchmark::State& state) mutable {
            const index_t elements = elements_of(size);
            // The peers' sums of millions of floats drift.
            const auto tolerance =
                real(elements > 1 << 20 && e.contestant != "loops" ? 0.05 : 0.001);
            if (!is_right)
                is_right = agree(results_of(e, j, elements), results_of(*reference, j, elements),
                                 tolerance);
            if (!*is_right) return state.SkipWithError("its results differ from tenfold's");
            const index_t batch = elements < 100 ? 1000 : 1;
            while (state.KeepRunningBatch(batch)) e.repeat(j, batch);
            state.SetLabel(std::to_string(size.rows) + " " + std::to_string(size.columns) + " " +
                           std::to_string(size.depth));
        };
        const std::string name = w.group + "/" + w.name + "/" + size.label + "/" + e.contestant +
                                 "/" + std::to_string(number++);
        benchmark::RegisterBenchmark(name.c_str(), time)->UseRealTime()->MinTime(0.02);
    }
}

} // namespace
} // namespace bench

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    const bool with_huge = argc == 2 && std::string_view(argv[1]) == "--huge";
    if (!with_huge && benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;

    const auto all = bench::workloads(with_huge);
    bench::index_t largest = 0;
    for (const auto& w : all)
        for (const auto& size : w.sizes) largest = std::max(largest, bench::elements_of(size));
    bench::arena memory(largest);
    for (const auto& w : all)
        for (const auto& size : w.sizes) bench::add_case(memory, w, size);
    benchmark::AddCustomContext("simd", tenfold::simd_instruction_set());
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
}
