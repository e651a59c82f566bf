// convolve and correlate, by sums and by transforms.
#include "host.hpp"

BOOST_AUTO_TEST_SUITE(convolutions)

using ten::signal::convolve, ten::signal::correlate, ten::signal::same, ten::signal::valid;

BOOST_AUTO_TEST_CASE(the_answers_are_scipys) {
    const vec<double> x{1, 2, 0, -1, 3}, h{1, -2, 0.5, 4};
    BOOST_TEST(has(convolve(x, h), {8}, {1, 0, -3.5, 4, 13, -6.5, -2.5, 12}));
    BOOST_TEST(has(convolve(x, h, same), {5}, {0, -3.5, 4, 13, -6.5}));
    BOOST_TEST(has(convolve(h, x, same), {4}, {-3.5, 4, 13, -6.5}));
    BOOST_TEST(has(convolve(h, x, valid), {2}, {4, 13}));
    BOOST_TEST(has(correlate(h, x), {8}, {3, -7, 3.5, 13.5, -7, -1, 8.5, 4}));
    BOOST_TEST(has(correlate(h, x, same), {4}, {3.5, 13.5, -7, -1}));
    BOOST_TEST(has(correlate(h, x, valid), {2}, {13.5, -7}));
    const vec<exact> z{exact(1, 2), exact(0, -1), exact(3, 1)};
    BOOST_TEST(has_parts(correlate(z, z(slice(2))), {4}, {-2, 1, 6, 0, -3, 2, 5, -5}));
    BOOST_TEST(has(convolve(mat<>{{1, 2, 0}, {-1, 3, 5}}, mat<>{{1, 2}, {0, -1}}, same), {2, 3},
                   {1, 4, 4, -1, 0, 9}));
}

BOOST_AUTO_TEST_CASE(both_ways_agree_with_the_definition_nan_and_infinity_included) {
    constexpr unsigned trials = is_optimised ? 120 : 24;
    BOOST_TEST((check_convolutions<float, 1, on_host>(trials) > 0));
    BOOST_TEST((check_convolutions<double, 2, on_host>(trials) > 0));
    BOOST_TEST((check_convolutions<std::complex<float>, 1, on_host>(trials) > 0));
}

BOOST_AUTO_TEST_CASE(a_transform_does_not_overflow_where_the_sum_would_not) {
    const auto x = ten::full(1e37F, 5000), h = ten::full(1e-3F, 1000);
    BOOST_TEST(allclose(convolve(x, h, valid), x(slice(4001))));
}

BOOST_AUTO_TEST_CASE(integers_stay_exact_and_the_longer_operand_slides) {
    constexpr index_t large = (index_t{1} << 53) + 1;
    const auto y = convolve(vec<index_t>{large, -1}, ten::ones<index_t>(300000));
    static_assert(typed<decltype(y), index_t, dyn>);
    const vec<index_t> values = y;
    BOOST_TEST((values(0) == large && values(1000) == large - 1 && values(-1) == -1));
}

BOOST_AUTO_TEST_CASE(a_short_one_fuses_as_a_stencil) {
    const auto x = noise(2'000'000), h = noise(5);
    const auto twice = convolve(abs(convolve(x * 2, h, same)), h, same) + 1;
    BOOST_TEST(explain(twice).scratch_bytes < 4 * a_few_tiles);
    BOOST_TEST(array_equal(twice, convolve(eval(abs(convolve(x * 2, h, same))), h, same) + 1));
    BOOST_TEST(has_bits_on_threads(twice));
    BOOST_TEST(has_bits_on_threads(convolve(x(slice(200000)), noise(900))));
}

BOOST_AUTO_TEST_CASE(it_is_lazy_and_may_overwrite_its_operands) {
    for (const index_t taps : {3, 400})
        for (const index_t n : {500, 30000}) {
            auto x = noise(n), h = noise(taps);
            const auto y = convolve(x, h, same);
            h(1) = 7;
            const vec<> wanted = convolve(x, h, same);
            x = y;
            BOOST_TEST(array_equal(x, wanted));
        }
}

BOOST_AUTO_TEST_CASE(rank_0_and_zero_extents_work) {
    const ten::tensor<float> two = 2;
    const vec<> x{1, 2, 3}, none;
    BOOST_TEST(has(convolve(two, two), {}, {4}));
    BOOST_TEST(has(correlate(x, two), {3}, {2, 4, 6}));
    BOOST_TEST(has(convolve(two, x), {3}, {2, 4, 6}));
    BOOST_TEST(has(convolve(none, x), {0}, {}));
    BOOST_TEST(has(convolve(x, none, valid), {0}, {}));
    BOOST_TEST(has(convolve(x, none, same), {3}, {0, 0, 0}));
    const auto batch = convolve(ten::tensor<float, 0, 5>{}, x);
    static_assert(typed<decltype(batch), float, 0, dyn>);
    BOOST_TEST(has(batch, {0, 7}, {}));
    CHECK_THROWS(shape_error, "must cover the other", convolve(noise(2, 5), noise(3, 3), valid));
}

BOOST_AUTO_TEST_SUITE_END()
