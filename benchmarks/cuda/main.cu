// Times formulas on 1 GiB inputs with CUDA events, beside a device-to-device copy and CUB's sum.
// Each result is first checked, on a sample, against the CPU evaluator.
#include <tenfold/cuda.hpp>

#include <cub/device/device_reduce.cuh>

#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

namespace ten = tenfold;
using namespace ten::placeholders;
using ten::dyn;
using ten::index_t;

namespace {

constexpr index_t elements = index_t{1} << 28;

void check(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

/// A value in [0, 1) that looks random.
struct scramble {
    __host__ __device__ float operator()(index_t k) const {
        std::uint64_t bits = static_cast<std::uint64_t>(k) * 0x9e3779b97f4a7c15u;
        bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93u;
        return static_cast<float>(bits >> 40) * 0x1p-24f;
    }
};

/// The median of 15 runs that are queued together, in milliseconds.
template <std::invocable F> double median_time(F run) {
    std::vector<cudaEvent_t> marks(16);
    for (cudaEvent_t& mark : marks) check(cudaEventCreate(&mark));
    for (const cudaEvent_t mark : marks) {
        run();
        check(cudaEventRecord(mark));
    }
    check(cudaDeviceSynchronize());
    std::vector<float> times(marks.size() - 1);
    for (std::size_t k = 0; k < times.size(); ++k)
        check(cudaEventElapsedTime(&times[k], marks[k], marks[k + 1]));
    for (const cudaEvent_t mark : marks) check(cudaEventDestroy(mark));
    std::ranges::sort(times);
    return times[times.size() / 2];
}

class bench {
  public:
    bench() {
        const double time = median_time([&] {
            check(cudaMemcpyAsync(out_.data().get(), a_.data().get(), elements * sizeof(float),
                                  cudaMemcpyDeviceToDevice));
        });
        copy_rate_ = 2 * elements / time;
        std::printf(
            "| workload | ms | GB/s | share of the copy's bandwidth |\n|---|---|---|---|\n");
        print("copy", time, 2 * elements);
    }

    /// Times formula(a, b) over matrices with this many columns. It reads `inputs` of them in full.
    /// Row i of the result must depend only on row i of the operands, or with `by_column`, likewise
    /// for columns.
    template <class Formula>
    void run(const std::string& name, index_t columns, int inputs, Formula formula,
             bool by_column = false) {
        const auto a = ten::wrap(a_.data(), elements / columns, columns),
                   b = ten::wrap(b_.data(), elements / columns, columns);
        const auto x = formula(a, b);
        const auto out = ten::wrap(out_.data(), x.shape());
        out = NAN;
        const double time = median_time([&] { out = x; });

        const slice some(-2, _), every(_, _);
        const auto sample = [&](const auto& m) {
            return ten::to_host(m(by_column ? every : some, by_column ? some : every));
        };
        const auto expected = eval(formula(sample(a), sample(b)));
        if (!all(abs(sample(out) - expected) <= 1e-4f * (abs(expected) + 1e-2f)))
            throw std::runtime_error(name + " is wrong");
        print(name, time, inputs * a.size() + x.size());
    }

    void run_cub_sum() {
        std::size_t bytes = 0;
        check(cub::DeviceReduce::Sum(nullptr, bytes, a_.data().get(), out_.data().get(), elements));
        thrust::device_vector<std::byte> scratch(bytes);
        print("sum of all, by CUB", median_time([&] {
                  check(cub::DeviceReduce::Sum(scratch.data().get(), bytes, a_.data().get(),
                                               out_.data().get(), elements));
              }),
              elements);
    }

  private:
    ten::device_tensor<float, dyn> a_ = map(scramble{}, ten::arange(elements)), b_ = flip(a_),
                                   out_ = empty_like(a_);
    double copy_rate_ = 0;

    void print(const std::string& name, double milliseconds, index_t floats_moved) const {
        const double rate = static_cast<double>(floats_moved) / milliseconds;
        std::printf("| %s | %.3f | %.0f | %.0f%% |\n", name.c_str(), milliseconds,
                    rate * sizeof(float) / 1e6, 100 * rate / copy_rate_);
    }
};

void run_all() {
    const auto row_sums = [](const auto& a, const auto&) { return sum(a, 1, keepdims); };
    const auto softmax = [](const auto& a, const auto&) { return ten::softmax(a, 1); };
    const auto layer_norm = [](const auto& a, const auto&) {
        const auto d = a - mean(a, 1, keepdims);
        return d / sqrt(mean(d * d, 1, keepdims) + 1e-5f);
    };

    bench b;
    b.run("axpby", 1024, 2, [](const auto& x, const auto& y) { return 2 * x + 3 * y; });
    b.run("add a broadcast row", 1024, 1, [](const auto& x, const auto& y) { return x + y(-1); });
    b.run_cub_sum();
    b.run("sum of all", elements, 1, row_sums);
    b.run("sum of rows of 1024", 1024, 1, row_sums);
    b.run("sum of rows of 5", 5, 1, row_sums);
    b.run(
        "sum of 1024 columns", 1024, 1,
        [](const auto& a, const auto&) { return sum(a, 0, keepdims); }, true);
    for (const index_t columns : {128, 1024, 8192}) {
        b.run("softmax, rows of " + std::to_string(columns), columns, 1, softmax);
        b.run("layer norm, rows of " + std::to_string(columns), columns, 1, layer_norm);
    }
}

} // namespace

int main() {
    cudaDeviceProp device{};
    if (const cudaError_t status = cudaGetDeviceProperties(&device, 0); status != cudaSuccess) {
        std::printf("skipped: %s\n", cudaGetErrorString(status));
        return 77;
    }
    std::printf("%s\n\n", device.name);
    try {
        run_all();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "cuda_benchmark: %s\n", error.what());
        return 1;
    }
}
