// cuda_benchmark [WORKLOAD...]
//
// Times formulas at three sizes with CUDA events, beside a copy and plain Thrust and CUB. Each
// measurement is a line of JSON for table.py.
#include "workloads.hpp"

#include <algorithm>
#include <cstdio>

namespace {

/// Past the caches, within the second, and so small that launching takes the time.
constexpr index_t sizes[] = {1 << 28, 1 << 22, 1 << 16};

/// In bytes per millisecond, read and written.
double copy_rate() {
    auto from = noise<float>(1, sizes[0], 0), to = empty_like(from);
    const std::size_t bytes = sizes[0] * sizeof(float);
    return 2. * bytes / median_time(sizes[0], [&] {
               check(cudaMemcpyAsync(to.data().get(), from.data().get(), bytes,
                                     cudaMemcpyDeviceToDevice));
           });
}

void run(const workload& each, index_t elements, double rate) {
    const index_t columns = each.columns == one_row ? elements : each.columns;
    const measurement m = each.measure(elements / columns, columns);
    std::printf(R"({"workload": "%s", "rows": %ld, "columns": %ld, "ms": %.5f, "peer_ms": %.5f, )"
                R"("of_copy": %.3f, "copy_gb_per_s": %.0f, "sample": [)",
                each.name.c_str(), elements / columns, columns, m.time, m.peer_time,
                m.bytes / m.time / rate, rate / 1e6);
    for (const char* comma = ""; const float value : m.sample)
        std::printf("%s%.9g", std::exchange(comma, ", "), value);
    std::puts("]}");
    std::fflush(stdout);
}

} // namespace

/// The median of 15 batches of runs that are queued together.
double median_time(index_t elements, const std::function<void()>& run) {
    const index_t batch = std::clamp<index_t>((1 << 27) / elements, 1, 32);
    std::vector<cudaEvent_t> marks(16);
    for (cudaEvent_t& mark : marks) check(cudaEventCreate(&mark));
    for (const cudaEvent_t mark : marks) {
        for (index_t k = 0; k < batch; ++k) run();
        check(cudaEventRecord(mark));
    }
    check(cudaDeviceSynchronize());
    std::vector<float> times(marks.size() - 1);
    for (std::size_t k = 0; k < times.size(); ++k)
        check(cudaEventElapsedTime(&times[k], marks[k], marks[k + 1]));
    for (const cudaEvent_t mark : marks) check(cudaEventDestroy(mark));
    std::ranges::sort(times);
    return times[times.size() / 2] / batch;
}

/// It also checks that the peer agrees.
double time_peer(peer run, operands x, index_t results) {
    const auto own = ten::wrap(thrust::device_pointer_cast(x.out), results);
    auto theirs = empty_like(own);
    x.out = theirs.data().get();
    const double time = median_time(index_t{x.rows} * x.columns, [&] { run(x); });
    if (!allclose(theirs, own, 1e-3, 1e-5)) throw std::runtime_error("it differs from the peer's");
    return time;
}

int main(int argc, char** argv) {
    int devices = 0;
    if (const cudaError_t status = cudaGetDeviceCount(&devices); status != cudaSuccess) {
        std::printf("skipped: %s\n", cudaGetErrorString(status));
        return 77;
    }
    const std::vector<workload> workloads = all_workloads();
    const std::vector<std::string> wanted(argv + 1, argv + argc);
    for (const std::string& name : wanted) {
        if (std::ranges::count(workloads, name, &workload::name) > 0) continue;
        std::fprintf(stderr, "cuda_benchmark: there is no workload %s\n", name.c_str());
        return 2;
    }

    const double rate = copy_rate();
    int status = 0;
    for (const workload& each : workloads) {
        if (!wanted.empty() && std::ranges::count(wanted, each.name) == 0) continue;
        try {
            for (const index_t elements : sizes) run(each, elements, rate);
        } catch (const std::exception& error) {
            std::fprintf(stderr, "cuda_benchmark: %s: %s\n", each.name.c_str(), error.what());
            status = 1;
        }
    }
    return status;
}
