// matmul and einsum. On a GPU they are a program of their own, so that the others need no cuBLAS.
#include "trials.hpp"

#include "support/contractions.hpp"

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

BOOST_AUTO_TEST_CASE(einsum_takes_any_layout) {
    const auto put = [](const auto& x) { return device::put(x); };
    const auto get = [](const auto& x) { return device::get(x); };
    check_contraction<"bik,bkj->bij", float, float>(policy, put, get, device_trials);
    check_contraction<"ikl,jkl->ij", float, std::int8_t>(policy, put, get, device_trials);
    check_contraction<"abk,kjj->jab", float, float>(policy, put, get, device_trials);
    check_contraction<"aik,akj,ajl->ail", float, float, float>(policy, put, get, device_trials);
}

BOOST_AUTO_TEST_CASE(a_product_is_a_stage_among_others) {
    const auto layer = [](const auto& x) { return relu(ten::einsum<"ik,jk->ij">(x * 2, x) - 1); };
    const auto x = device::put(mat<>{{1, 2}, {3, -4}});
    BOOST_TEST(holds(layer(x), {2, 2}, {9, 0, 0, 49}));
    BOOST_TEST(explain(policy, layer(x)).launches == 3);
    BOOST_TEST(holds(layer(x(slice(_, _), slice(0))) + 1, {2, 2}, {1, 1, 1, 1}));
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

BOOST_AUTO_TEST_CASE(the_first_product_can_be_captured) {
    BOOST_TEST_REQUIRE(cudaDeviceReset() == cudaSuccess);
    const device::stream stream;
    const auto on = policy.on(stream);
    auto x = device::put(ten::ones<float>(64, 64));
    const device::graph layers(
        stream, [&] { assign(on, x, matmul(on, relu(matmul(on, x, x)), x) / 2048); });
    layers.launch();
    layers.launch();
    BOOST_TEST(on.item(min(x)) == 16);
}

BOOST_AUTO_TEST_CASE(products_go_on_after_a_reset) {
    for (int round = 0; round < 2; ++round) {
        BOOST_TEST(holds(matmul(device::put(mat<>{{1, 2}}), device::put(vec<>{3, 4})), {1}, {11}));
        BOOST_TEST_REQUIRE(cudaDeviceReset() == cudaSuccess);
    }
}
#endif

BOOST_AUTO_TEST_SUITE_END()
