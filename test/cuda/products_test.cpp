// matmul. On a GPU it is in a program of its own, so that the others run without cuBLAS.
#include "trials.hpp"

BOOST_AUTO_TEST_SUITE(device_products)

using device::policy;

BOOST_AUTO_TEST_CASE(matmul_takes_transposed_reversed_and_broadcast_operands) {
    const auto a = device::put(round(noise(2, 3, 5, 4) * 4));
    const auto b = device::put(round(noise(3, 6, 4) * 4));
    const auto check = [&](const auto& x, const auto& y) {
        return array_equal(
            device::get(matmul(policy, x, y)),
            sum(device::get(x)(ellipsis, newaxis) * expand_dims(device::get(y), -3), -2));
    };
    const slice all(_, _), back(_, _, -1);
    BOOST_TEST(check(a(all, all), matrix_transpose(b(all))));
    BOOST_TEST(check(a(all, back), matrix_transpose(b(slice(1)))));
    BOOST_TEST(check(matrix_transpose(a(all, all, slice(4))), matrix_transpose(b(all, back))));
}

#ifdef __CUDACC__
BOOST_AUTO_TEST_CASE(bits_repeat_on_streams_that_run_at_once) {
    const auto a = device::put(noise(64, 40000));
    const auto alone = matmul(a, transpose(a));
    const std::array<device::stream, 4> streams{};
    std::vector<std::remove_const_t<decltype(alone)>> results;
    for (const device::stream& each : streams)
        results.push_back(matmul(policy.on(each), a, transpose(a)));
    for (const auto& result : results) BOOST_TEST(array_equal(result, alone));
}

BOOST_AUTO_TEST_CASE(products_go_on_after_a_reset) {
    for (int round = 0; round < 2; ++round) {
        BOOST_TEST(holds(matmul(device::put(mat<>{{1, 2}}), device::put(vec<>{3, 4})), {1}, {11}));
        BOOST_TEST_REQUIRE(cudaDeviceReset() == cudaSuccess);
    }
}
#endif

BOOST_AUTO_TEST_SUITE_END()
