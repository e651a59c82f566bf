#include "device.hpp"

#include <thrust/sort.h>

namespace {

using device_matrix = ten::device_tensor<float, dyn, dyn>;

struct cube {
    __host__ __device__ float operator()(float x) const { return x * x * x; }
};

template <ten::expression X>
verdict holds(const X& x, const naive::shape& shape, const std::vector<double>& values,
              double tolerance = 0) {
    return has(ten::to_host(x), shape, values, tolerance);
}

} // namespace

BOOST_AUTO_TEST_SUITE(device_tensors)

BOOST_AUTO_TEST_CASE(thrust_containers_iterators_and_streams) {
    thrust::device_vector<float> values{3, 1, 2};
    ten::device_tensor<float, dyn> y;
    cudaStream_t stream = nullptr;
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

BOOST_AUTO_TEST_CASE(rank_0_and_zero_extent) {
    const device_matrix x{{1, 2}, {3, 6}}, none = ten::to_device(ten::zeros<float>(0, 3));
    const ten::device_tensor<float> total = sum(x);
    const float on_host = sum(x);
    BOOST_TEST(on_host == 12);
    BOOST_TEST(holds(softmax(total, 0), {}, {1}));
    BOOST_TEST(holds(sum(none, 0), {3}, {0, 0, 0}));
    BOOST_TEST(holds(sum(none, 1), {0}, {}));
    BOOST_TEST(explain(sum(none, 1)).launches == 0);
    CHECK_THROWS(empty_error, "max", max(none, 0));
}

BOOST_AUTO_TEST_CASE(a_row_chain_is_one_launch) {
    for (const index_t columns : {5, 1024, 20000}) {
        const auto x =
            ten::wrap(thrust::device_ptr<const float>(reinterpret_cast<const float*>(256)), 4096,
                      columns); // never read
        const auto plan = explain(softmax(x, 1));
        BOOST_TEST((plan.launches == 1 && plan.stages == 3 && plan.scratch_bytes == 0), plan);
    }
}

BOOST_AUTO_TEST_CASE(long_sums_are_accurate_and_sizes_pass_2_to_the_31) {
    const device_matrix tenth{{0.1f}};
    BOOST_TEST(
        holds(sum(broadcast_to(tenth, 1 << 25, 1), 0), {1}, {double{0.1f} * (1 << 25)}, 1e-6));
    constexpr index_t count = (index_t{1} << 31) + 5;
    ten::device_tensor<std::uint8_t, dyn> bytes = ten::broadcast_to(std::uint8_t{1}, count);
    bytes(-2) = 4;
    BOOST_TEST(sum(bytes).item() == count + 3);
    BOOST_TEST(argmax(bytes).item() == count - 2);
}

BOOST_AUTO_TEST_CASE(errors) {
    const ten::device_tensor<int, dyn> n{7, 0};
    CHECK_THROWS(value_error, "division by zero", ten::to_host(n % n));
    CHECK_THROWS(cuda_error, "out of memory",
                 ten::empty_like(broadcast_to(n, index_t{1} << 45, 2)));
    BOOST_TEST(holds(n(slice(1)) % n(slice(1)), {1}, {0}));
}

BOOST_AUTO_TEST_SUITE_END()
