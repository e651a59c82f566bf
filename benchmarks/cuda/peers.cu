#include "peers.hpp"

#include <cub/cub.cuh>
#include <thrust/device_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/tabulate.h>

#include <concepts>

namespace peers {
namespace {

/// Memory that is kept between runs, so that no allocation is timed.
template <class T, int Slot> T* kept(std::size_t count) {
    static auto* const memory = new thrust::device_vector<T>; // outlives the CUDA runtime
    if (memory->size() < count) memory->resize(count);
    return memory->data().get();
}

template <std::invocable<void*, std::size_t&> Algorithm> void run_cub(Algorithm algorithm) {
    std::size_t bytes = 0;
    check(algorithm(nullptr, bytes));
    check(algorithm(kept<char, 0>(bytes + 1), bytes));
}

template <class T, std::copy_constructible F> auto values_of(F f) {
    return thrust::transform_iterator<F, thrust::counting_iterator<int>, T, T>(
        thrust::counting_iterator<int>(0), f);
}

struct times {
    int factor;
    __host__ __device__ int operator()(int k) const { return k * factor; }
};

template <std::copy_constructible F> void fill(operands x, F f) {
    thrust::tabulate(thrust::cuda::par_nosync, x.out, x.out + x.rows * x.columns, f);
}

template <std::copy_constructible Iterator>
float* add_up(Iterator values, int lines, int length, float* out) {
    const auto starts = values_of<int>(times{length});
    run_cub([&](void* scratch, std::size_t& bytes) {
        return cub::DeviceSegmentedReduce::Sum(scratch, bytes, values, out, lines, starts,
                                               starts + 1);
    });
    return out;
}

template <int Slot, std::copy_constructible F> const float* row_sums(operands x, F f) {
    return add_up(values_of<float>(f), x.rows, x.columns, kept<float, Slot>(x.rows));
}

} // namespace

void axpby(operands x) {
    thrust::transform(thrust::cuda::par_nosync, x.a, x.a + x.rows * x.columns, x.b, x.out,
                      [] __host__ __device__(float a, float b) { return 2 * a + 3 * b; });
}

void add_row(operands x) {
    const float* const row = x.b + (x.rows - 1) * x.columns;
    fill(x, [=] __host__ __device__(int k) { return x.a[k] + row[k % x.columns]; });
}

void sum_all(operands x) {
    run_cub([&](void* scratch, std::size_t& bytes) {
        return cub::DeviceReduce::Sum(scratch, bytes, x.a, x.out, x.rows * x.columns);
    });
}

void sum_rows(operands x) { add_up(x.a, x.rows, x.columns, x.out); }

void sum_columns(operands x) {
    const auto transposed = [=] __host__ __device__(int k) {
        return x.a[k % x.rows * x.columns + k / x.rows];
    };
    add_up(values_of<float>(transposed), x.columns, x.rows, x.out);
}

void var_rows(operands x) {
    const auto count = static_cast<float>(x.columns);
    const float* const total = add_up(x.a, x.rows, x.columns, kept<float, 1>(x.rows));
    const auto share = [=] __host__ __device__(int k) {
        const float centred = x.a[k] - total[k / x.columns] / count;
        return centred * centred / count;
    };
    add_up(values_of<float>(share), x.rows, x.columns, x.out);
}

void softmax(operands x) {
    float* const top = kept<float, 1>(x.rows);
    const auto starts = values_of<int>(times{x.columns});
    run_cub([&](void* scratch, std::size_t& bytes) {
        return cub::DeviceSegmentedReduce::Max(scratch, bytes, x.a, top, x.rows, starts,
                                               starts + 1);
    });
    const auto power = [=] __host__ __device__(int k) { return expf(x.a[k] - top[k / x.columns]); };
    const float* const total = row_sums<2>(x, power);
    fill(x, [=] __host__ __device__(int k) { return power(k) / total[k / x.columns]; });
}

void layer_norm(operands x) {
    const auto count = static_cast<float>(x.columns);
    const float* const total = add_up(x.a, x.rows, x.columns, kept<float, 1>(x.rows));
    const auto centred = [=] __host__ __device__(int k) {
        return x.a[k] - total[k / x.columns] / count;
    };
    const float* const squares =
        row_sums<2>(x, [=] __host__ __device__(int k) { return centred(k) * centred(k); });
    fill(x, [=] __host__ __device__(int k) {
        return centred(k) * rsqrtf(squares[k / x.columns] / count + eps);
    });
}

void gated_norm(operands x) {
    const auto count = static_cast<float>(x.columns);
    const auto gated = [=] __host__ __device__(int k) { return x.a[k] / (1 + expf(-x.b[k])); };
    const float* const squares =
        row_sums<1>(x, [=] __host__ __device__(int k) { return gated(k) * gated(k); });
    fill(x, [=] __host__ __device__(int k) {
        return gated(k) * rsqrtf(squares[k / x.columns] / count + eps);
    });
}

void cumsum_all(operands x) {
    run_cub([&](void* scratch, std::size_t& bytes) {
        return cub::DeviceScan::InclusiveSum(scratch, bytes, x.a, x.out, x.rows * x.columns);
    });
}

void cumsum_rows(operands x) {
    const auto rows = values_of<int>([=] __host__ __device__(int k) { return k / x.columns; });
    run_cub([&](void* scratch, std::size_t& bytes) {
        return cub::DeviceScan::InclusiveSumByKey(scratch, bytes, rows, x.a, x.out,
                                                  x.rows * x.columns);
    });
}

} // namespace peers
