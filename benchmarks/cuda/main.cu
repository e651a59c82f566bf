// cuda_benchmark [--list | ROW...]
//
// Times formulas on 1 GiB inputs with CUDA events, beside a copy and plain Thrust and CUB. Each row
// is printed as it is measured, as a line of JSON for table.py. Its result is then checked against
// the peer's, and on a sample against the CPU evaluator.
#include "peers.hpp"

#include <tenfold/cuda.hpp>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

namespace ten = tenfold;
using namespace ten::placeholders;
using ten::dyn;
using ten::index_t;

namespace {

constexpr index_t elements = index_t{1} << 28;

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

void require(bool holds, const std::string& otherwise) {
    if (!holds) throw std::runtime_error(otherwise);
}

class bench {
  public:
    bench()
        : copy_time_(median_time([&] {
              check(cudaMemcpyAsync(out_.data().get(), a_.data().get(), elements * sizeof(float),
                                    cudaMemcpyDeviceToDevice));
          })) {}

    /// Times formula(a, b) over matrices with this many columns. It reads `inputs` of them in full.
    /// Row i of the result must depend only on row i of the operands and their last, or with
    /// `by_column`, likewise for columns.
    template <std::copy_constructible Formula>
    void run(const std::string& name, index_t columns, int inputs, Formula formula,
             void (*peer)(operands), bool by_column = false) {
        const auto a = ten::wrap(a_.data(), elements / columns, columns),
                   b = ten::wrap(b_.data(), elements / columns, columns);
        const auto x = formula(a, b);
        const auto out = ten::wrap(out_.data(), x.shape());
        out = NAN;
        const double time = median_time([&] { out = x; });
        const double peer_time = median_time([&] { peer(operands_with(columns)); });
        print(name, columns, inputs * a.size() + x.size(), time, peer_time);

        const slice some(-2, _), every(_, _);
        const auto sample = [&](const auto& m) {
            return ten::to_host(m(by_column ? every : some, by_column ? some : every));
        };
        require(allclose(sample(out), formula(sample(a), sample(b)), 1e-4, 1e-5),
                "it differs from the CPU's");
        require(allclose(ten::wrap(peer_out_.data(), x.shape()), out, 1e-3, 1e-5),
                "it differs from the peer's");
    }

    /// Only tenfold's time includes that of allocating the result.
    void run_nonzero() {
        ten::device_tensor<index_t, dyn, 1> found;
        const double time = median_time([&] { found = nonzero(a_ > threshold); });
        auto positions = empty_like(found);
        index_t count = 0;
        const double peer_time = median_time(
            [&] { count = peers::nonzero(operands_with(elements), positions.data().get()); });
        print("nonzero", elements, elements + 2 * count, time, peer_time);
        require(count == found.size() && array_equal(found, positions),
                "it differs from the peer's");
    }

  private:
    ten::device_tensor<float, dyn> a_ = map(scramble{}, ten::arange(elements)), b_ = flip(a_),
                                   out_ = empty_like(a_), peer_out_ = empty_like(a_);
    double copy_time_;

    operands operands_with(index_t columns) {
        return {a_.data().get(), b_.data().get(), peer_out_.data().get(),
                static_cast<int>(elements / columns), static_cast<int>(columns)};
    }

    void print(const std::string& name, index_t columns, index_t floats_moved, double time,
               double peer_time) const {
        const double copy_rate = 2 * elements / copy_time_;
        std::printf(R"({"workload": "%s", "columns": %ld, "ms": %.4f, "of_copy": %.3f, )"
                    R"("peer_ms": %.4f, "copy_gb_per_s": %.0f})"
                    "\n",
                    name.c_str(), columns, time,
                    static_cast<double>(floats_moved) / time / copy_rate, peer_time,
                    copy_rate * sizeof(float) / 1e6);
        std::fflush(stdout);
    }
};

struct row {
    std::string name;
    std::function<void(bench&)> run;
};

std::vector<row> all_rows() {
    const auto axpby = [](const auto& a, const auto& b) { return 2 * a + 3 * b; };
    const auto add_row = [](const auto& a, const auto& b) { return a + b(-1); };
    const auto sum_rows = [](const auto& a, const auto&) { return sum(a, 1, keepdims); };
    const auto sum_columns = [](const auto& a, const auto&) { return sum(a, 0, keepdims); };
    const auto var_rows = [](const auto& a, const auto&) { return var(a, 1, keepdims); };
    const auto cumsum = [](const auto& a, const auto&) { return ten::cumsum(a, 1); };
    const auto softmax = [](const auto& a, const auto&) { return ten::softmax(a, 1); };
    const auto layer_norm = [](const auto& a, const auto&) { return ten::layer_norm(a, eps); };
    const auto gated_norm = [](const auto& a, const auto& b) {
        const auto gated = a * sigmoid(b);
        return gated * rsqrt(mean(gated * gated, 1, keepdims) + eps);
    };

    std::vector<row> rows;
    const auto add = [&](const std::string& name, index_t columns, auto... rest) {
        rows.push_back({name + "/" + std::to_string(columns),
                        [=](bench& b) { b.run(name, columns, rest...); }});
    };
    add("axpby", 1024, 2, axpby, peers::axpby);
    add("add_row", 1024, 1, add_row, peers::add_row);
    add("sum_rows", elements, 1, sum_rows, peers::sum_all);
    add("sum_rows", 1024, 1, sum_rows, peers::sum_rows);
    add("sum_rows", 5, 1, sum_rows, peers::sum_rows);
    add("sum_columns", 1024, 1, sum_columns, peers::sum_columns, true);
    for (const index_t columns : {128, 1024, 8192}) {
        add("softmax", columns, 1, softmax, peers::softmax);
        add("layer_norm", columns, 1, layer_norm, peers::layer_norm);
    }
    add("gated_norm", 1024, 2, gated_norm, peers::gated_norm);
    add("var_rows", 1024, 1, var_rows, peers::var_rows);
    add("cumsum", elements, 1, cumsum, peers::cumsum_all);
    add("cumsum", 1024, 1, cumsum, peers::cumsum_rows);
    rows.push_back({"nonzero", &bench::run_nonzero});
    return rows;
}

} // namespace

int main(int argc, char** argv) {
    const std::vector<row> rows = all_rows();
    std::vector<std::string> wanted(argv + 1, argv + argc);
    if (wanted == std::vector<std::string>{"--list"}) {
        for (const row& each : rows) std::puts(each.name.c_str());
        return 0;
    }
    int devices = 0;
    if (const cudaError_t status = cudaGetDeviceCount(&devices); status != cudaSuccess) {
        std::printf("skipped: %s\n", cudaGetErrorString(status));
        return 77;
    }
    if (wanted.empty())
        for (const row& each : rows) wanted.push_back(each.name);
    int status = 0;
    for (const std::string& name : wanted) {
        try {
            const auto found = std::ranges::find(rows, name, &row::name);
            require(found != rows.end(), "there is no such row; try --list");
            bench fresh;
            found->run(fresh);
        } catch (const std::exception& error) {
            std::fprintf(stderr, "cuda_benchmark: %s: %s\n", name.c_str(), error.what());
            status = 1;
        }
    }
    return status;
}
