#include "workloads.hpp"

namespace {

constexpr index_t samples = 32;

struct scramble {
    int seed;

    __host__ __device__ float operator()(index_t k) const {
        const index_t mixed = (k + seed * 12345) * 2654435761 >> 8 & 0xffffff;
        return static_cast<float>(mixed * mixed >> 16 & 0xff) / 256;
    }
};

} // namespace

template <class T> ten::device_tensor<T, dyn, dyn> noise(index_t rows, index_t columns, int seed) {
    ten::device_tensor<T, dyn, dyn> result = ten::broadcast_to(T{}, rows, columns);
    ten::wrap(result.data(), result.size()) = map(scramble{seed}, ten::arange(result.size()));
    return result;
}
template ten::device_tensor<float, dyn, dyn> noise(index_t, index_t, int);
template ten::device_tensor<ten::half, dyn, dyn> noise(index_t, index_t, int);
template ten::device_tensor<ten::bfloat16, dyn, dyn> noise(index_t, index_t, int);

template <class T> std::vector<float> sample_of(const T* result, index_t count) {
    std::vector<float> values;
    for (index_t k = 0; k < samples; ++k) {
        T value;
        check(cudaMemcpy(&value, result + k * (count - 1) / (samples - 1), sizeof(T),
                         cudaMemcpyDeviceToHost));
        values.push_back(static_cast<float>(value));
    }
    return values;
}
template std::vector<float> sample_of(const float*, index_t);
template std::vector<float> sample_of(const ten::half*, index_t);
template std::vector<float> sample_of(const ten::bfloat16*, index_t);
template std::vector<float> sample_of(const std::uint8_t*, index_t);
template std::vector<float> sample_of(const index_t*, index_t);

std::vector<workload> all_workloads() {
    for (const auto add_some :
         {add_maps, add_shifts, add_folds, add_scans, add_softmaxes, add_norms})
        add_some();
    return std::move(added);
}
