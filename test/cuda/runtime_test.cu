// What the emulation cannot show: Thrust, CUB, streams, real memory, and sizes that take too long.
#include "snippets.cuh"
#include "trials.hpp"

#if __has_include(<dlpack/dlpack.h>)
#include <tenfold/dlpack.hpp>
#endif

#include <cub/device/device_reduce.cuh>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <thrust/sort.h>

mat<> softmax_on_host(mat<> x);

namespace {

using device_matrix = ten::device_tensor<float, dyn, dyn>;

struct cube {
    __device__ float operator()(float x) const { return x * x * x; }
};
struct larger {
    __device__ float operator()(float a, float b) const { return fmaxf(a, b); }
};

__global__ void dawdle(int milliseconds) {
    for (; milliseconds > 0; --milliseconds) __nanosleep(1'000'000);
}

} // namespace

BOOST_AUTO_TEST_SUITE(device_tensors)

BOOST_AUTO_TEST_CASE(thrust_containers_iterators_and_streams) {
    thrust::device_vector<float> values{3, 1, 2};
    ten::device_tensor<float, dyn> y;
    const device::stream stream;
    BOOST_TEST_REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
    ten::assign(ten::gpu.on(stream), y, map(cube{}, ten::wrap(values)) + ten::arange<int>(3));
    ten::gpu.on(stream).synchronize();
    BOOST_TEST(holds(y, {3}, {27, 2, 10}));
    thrust::sort(y.begin(), y.end());
    BOOST_TEST(holds(y, {3}, {2, 10, 27}));
    thrust::sort(flip(y).begin(), flip(y).end());
    BOOST_TEST(holds(y, {3}, {27, 10, 2}));
    BOOST_TEST(float(y(1)) == 10);
}

BOOST_AUTO_TEST_CASE(floats_of_16_bits_pass_as_cudas_own) {
    thrust::device_vector<__half> theirs{__half(1.5f), __half(-2.f)};
    const auto x = ten::reinterpret<ten::half>(ten::wrap(theirs));
    const ten::device_tensor<ten::bfloat16, dyn> y = x * x;
    BOOST_TEST(holds(y, {2}, {2.25, 4}));
    const __nv_bfloat16 last = ten::reinterpret<__nv_bfloat16>(y)(1);
    BOOST_TEST(ten::bfloat16(last).bits() == __nv_bfloat16_raw(last).x);
    BOOST_TEST(float(last) == 4);
}

BOOST_AUTO_TEST_CASE(copies_and_reads_come_after_a_non_blocking_stream) {
    const device::stream stream;
    const auto on = ten::gpu.on(stream);
    auto x = ten::to_device(on, vec<>{0, 0});
    const auto count_late = [&]() -> const auto& {
        dawdle<<<1, 1, 0, stream>>>(50);
        assign(on, x, x + 1);
        return x;
    };
    // The first round loads the kernels, which may itself wait for the device.
    for (const float before : {0.f, 6.f}) {
        const auto copy = count_late();
        BOOST_TEST(holds(copy, {2}, {before + 1, before + 1}));
        BOOST_TEST(float(max(count_late())) == before + 2);
        BOOST_TEST(float(count_late()(1)) == before + 3);
        BOOST_TEST(ten::to_host(count_late() * 1)(0) == before + 4);
        BOOST_TEST(ten::to_host(on, count_late() * 1)(0) == before + 5);
        BOOST_TEST(on.item(max(count_late())) == before + 6);
    }
    count_late();
    on.release(std::move(x));
    on.synchronize();
}

BOOST_AUTO_TEST_CASE(sorting_does_not_wait_for_its_stream) {
    const device::stream stream;
    for (const index_t length : {10, 1000}) {
        const auto x = ten::to_device(noise(2000, length));
        const auto wanted = argsort(x * 2); // which loads the kernels
        dawdle<<<1, 1, 0, stream>>>(500);
        const auto order = argsort(ten::gpu.on(stream), x * 2);
        BOOST_TEST(cudaStreamQuery(stream) == cudaErrorNotReady);
        BOOST_TEST(array_equal(order, wanted));
    }
}

BOOST_AUTO_TEST_CASE(faults_are_reported_after_a_reset) {
    for (int round = 0; round < 2; ++round) {
        CHECK_THROWS(value_error, "division by zero",
                     ten::to_host(1 % ten::to_device(vec<int>{7, 0})));
        BOOST_TEST_REQUIRE(cudaDeviceReset() == cudaSuccess);
        ten::gpu.synchronize();
    }
}

BOOST_AUTO_TEST_CASE(cub_reads_an_expression) {
    const device_matrix x{{1, 2}, {3, 6}};
    const auto range = ten::elements(x * x);
    ten::device_tensor<float> total;
    std::size_t bytes = 0;
    const auto add_up = [&](void* scratch) {
        return cub::DeviceReduce::Sum(scratch, bytes, range.begin(), total.data(), range.size());
    };
    BOOST_TEST_REQUIRE(add_up(nullptr) == cudaSuccess);
    BOOST_TEST_REQUIRE(add_up(thrust::device_vector<char>(bytes).data().get()) == cudaSuccess);
    BOOST_TEST(total.item() == 50);
}

#ifdef DLPACK_MAJOR_VERSION
BOOST_AUTO_TEST_CASE(dlpack_keeps_a_tensor_on_the_device) {
    const device_matrix x{{1, 2}, {3, 6}};
    DLManagedTensorVersioned* const managed = ten::to_dlpack(x(_, 1));
    BOOST_TEST(managed->dl_tensor.device.device_type == kDLCUDA);
    BOOST_TEST(holds(ten::from_dlpack<const float, 1>(ten::gpu, managed), {2}, {2, 6}));
    CHECK_THROWS(value_error, "CUDA device", ten::from_dlpack<const float, 2>(ten::to_dlpack(x)));
}
#endif

BOOST_AUTO_TEST_CASE(functions_may_be_device_only) {
    const device_matrix x{{2, 1, 3}};
    BOOST_TEST(holds(reduce(x, 0.f, larger{}, 1), {1}, {3}));
    BOOST_TEST(holds(scan(x, larger{}, 1), {1, 3}, {2, 2, 3}));
}

BOOST_AUTO_TEST_CASE(a_file_with_simd_takes_and_gives_tensors) {
    const auto x = ten::to_device(noise(3, 100));
    BOOST_TEST(allclose(softmax_on_host(ten::to_host(x)), ten::to_host(softmax(x, 1))));
}

BOOST_AUTO_TEST_CASE(a_rank_0_result_stays_on_the_device) {
    const device_matrix x{{1, 2}, {3, 6}};
    const ten::device_tensor<float> total = sum(x);
    BOOST_TEST(holds(x * total, {2, 2}, {12, 24, 36, 72}));
    const float on_host = sum(x);
    BOOST_TEST(on_host == 12);
}

// The interpreter has no graphs and no pool, and would take minutes over these sizes.
#ifndef DEVICE_IS_INTERPRETED
BOOST_AUTO_TEST_CASE(the_first_statements_on_a_device_can_be_captured) {
    BOOST_TEST_REQUIRE(cudaDeviceReset() == cudaSuccess);
    const device::stream stream;
    const auto on = ten::gpu.on(stream);
    auto x = ten::to_device(ten::ones<float>(2, 1 << 16));
    const auto rows = ten::to_device(vec<index_t>{1, 0});
    const device::graph doubling(stream, [&] { // with a gather, scratch and a temporary
        assign(on, x, take(x, rows, 0) + eval(on, x * mean(x) / max(x)));
    });
    doubling.launch();
    doubling.launch();
    BOOST_TEST(on.item(min(x)) == 4);
}

BOOST_AUTO_TEST_CASE(what_cannot_be_captured_says_so_and_loses_nothing) {
    const device::stream stream;
    const auto on = ten::gpu.on(stream);
    auto x = ten::to_device(vec<>{1, 2});
    CHECK_THROWS(cuda_error, "capturing", device::graph(stream, [&] { on.item(sum(x)); }));
    CHECK_THROWS(cuda_error, "in a capture",
                 device::graph(stream, [&] { on.release(std::move(x)); }));
    BOOST_TEST(holds(x, {2}, {1, 2}));
}

BOOST_AUTO_TEST_CASE(results_and_temporaries_on_a_stream_do_not_wait_and_stay_in_the_pool) {
    const device::stream stream, busy;
    const auto on = ten::gpu.on(stream);
    auto y = ten::to_device(ten::ones<float>(100, 100));
    const auto statement = [&] { assign(on, y, softmax(eval(on, y * 2), 1)); };
    statement(); // which loads the kernels
    dawdle<<<1, 1, 0, busy>>>(500);
    statement();
    on.synchronize();
    BOOST_TEST(cudaStreamQuery(busy) == cudaErrorNotReady);

    cudaMemPool_t pool{};
    std::uint64_t reserved = 0, used = 1;
    cudaDeviceGetMemPool(&pool, 0);
    cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &reserved);
    cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used);
    BOOST_TEST((reserved > 0 && used == 0));
}

BOOST_AUTO_TEST_CASE(long_sums_are_accurate_and_sizes_pass_2_to_the_31) {
    const device_matrix tenth{{0.1f}};
    BOOST_TEST(has(ten::to_host(sum(broadcast_to(tenth, 1 << 25, 1), 0)), {1},
                   {double{0.1f} * (1 << 25)}, 1e-6));
    const auto turns = tenth(0) * (1 + ten::arange<int>(1 << 25) % 2); // 0.1, 0.2, 0.1, ...
    BOOST_TEST(var(turns).item() / (double{0.1f} * 0.1f / 4) == 1.,
               boost::test_tools::tolerance(1e-6));
    BOOST_TEST(cumsum(turns, 0)(-1) / (double{0.1f} * 3 * (1 << 24)) == 1.,
               boost::test_tools::tolerance(1e-6));
    constexpr index_t count = (index_t{1} << 31) + 5;
    ten::device_tensor<std::uint8_t, dyn> bytes = ten::broadcast_to(std::uint8_t{1}, count);
    bytes(-2) = 4;
    BOOST_TEST(sum(bytes).item() == count + 3);
    BOOST_TEST(argmax(bytes).item() == count - 2);
    BOOST_TEST(holds(nonzero(bytes > 1), {1, 1}, {count - 2}));
    bytes = cummax(bytes, 0).values;
    BOOST_TEST(holds(bytes(slice(-3, _)), {3}, {1, 4, 4}));
}

#endif

BOOST_AUTO_TEST_CASE(running_out_of_memory_is_an_error_that_passes) {
    const device_matrix x{{1, 2}};
    CHECK_THROWS(cuda_error, "out of memory",
                 ten::empty_like(broadcast_to(x, index_t{1} << 45, 2)));
    BOOST_TEST(holds(x * x, {1, 2}, {1, 4}));
}

BOOST_AUTO_TEST_SUITE_END()
