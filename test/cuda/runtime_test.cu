// What the emulation cannot show: Thrust, CUB, streams, real memory, and sizes that take too long.
#include "snippets.cuh"
#include "trials.hpp"

#include <tenfold/dlpack.hpp>

#include <cub/device/device_reduce.cuh>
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

} // namespace

BOOST_AUTO_TEST_SUITE(device_tensors)

BOOST_AUTO_TEST_CASE(thrust_containers_iterators_and_streams) {
    thrust::device_vector<float> values{3, 1, 2};
    ten::device_tensor<float, dyn> y;
    cudaStream_t stream = nullptr;
    BOOST_TEST_REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
    BOOST_TEST_REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
    ten::assign(ten::gpu.on(stream), y, map(cube{}, ten::wrap(values)) + ten::arange<int>(3));
    ten::gpu.on(stream).synchronize();
    BOOST_TEST(cudaStreamDestroy(stream) == cudaSuccess);
    BOOST_TEST(holds(y, {3}, {27, 2, 10}));
    thrust::sort(y.begin(), y.end());
    BOOST_TEST(holds(y, {3}, {2, 10, 27}));
    thrust::sort(flip(y).begin(), flip(y).end());
    BOOST_TEST(holds(y, {3}, {27, 10, 2}));
    BOOST_TEST(float(y(1)) == 10);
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

BOOST_AUTO_TEST_CASE(dlpack_keeps_a_tensor_on_the_device) {
    const device_matrix x{{1, 2}, {3, 6}};
    DLManagedTensorVersioned* const managed = ten::to_dlpack(x(_, 1));
    BOOST_TEST(managed->dl_tensor.device.device_type == kDLCUDA);
    BOOST_TEST(holds(ten::from_dlpack<const float, 1>(ten::gpu, managed), {2}, {2, 6}));
    CHECK_THROWS(value_error, "CUDA device", ten::from_dlpack<const float, 2>(ten::to_dlpack(x)));
}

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

BOOST_AUTO_TEST_CASE(long_sums_are_accurate_and_sizes_pass_2_to_the_31) {
    const device_matrix tenth{{0.1f}};
    BOOST_TEST(has(ten::to_host(sum(broadcast_to(tenth, 1 << 25, 1), 0)), {1},
                   {double{0.1f} * (1 << 25)}, 1e-6));
    constexpr index_t count = (index_t{1} << 31) + 5;
    ten::device_tensor<std::uint8_t, dyn> bytes = ten::broadcast_to(std::uint8_t{1}, count);
    bytes(-2) = 4;
    BOOST_TEST(sum(bytes).item() == count + 3);
    BOOST_TEST(argmax(bytes).item() == count - 2);
    BOOST_TEST(holds(nonzero(bytes > 1), {1, 1}, {count - 2}));
    bytes = cummax(bytes, 0).values;
    BOOST_TEST(holds(bytes(slice(-3, _)), {3}, {1, 4, 4}));
}

BOOST_AUTO_TEST_CASE(running_out_of_memory_is_an_error_that_passes) {
    const device_matrix x{{1, 2}};
    CHECK_THROWS(cuda_error, "out of memory",
                 ten::empty_like(broadcast_to(x, index_t{1} << 45, 2)));
    BOOST_TEST(holds(x * x, {1, 2}, {1, 4}));
}

BOOST_AUTO_TEST_SUITE_END()
