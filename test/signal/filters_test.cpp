// lfilter, sosfilt and the windows.
#include "host.hpp"

BOOST_AUTO_TEST_SUITE(filters)

using ten::signal::lfilter, ten::signal::sosfilt;

BOOST_AUTO_TEST_CASE(the_answers_are_scipys) {
    const vec<double> x{1, 2, 0, -1, 3};
    BOOST_TEST(
        has(lfilter({1, 0.5}, {2, -1, 0.25}, x), {5}, {0.5, 1.5, 1.1875, -0.09375, 1.0546875}));
    BOOST_TEST(has(lfilter({1, 0.5, 2}, {2, -1}, mat<int>{{1, 2, 0}, {-1, 3, 5}}, 0), {2, 3},
                   {0.5, 1, 0, 0, 2.5, 2.5}));
    BOOST_TEST(has(lfilter({1, 0.5, 2}, 4, x), {5}, {0.25, 0.625, 0.75, 0.75, 0.625}));
    const vec<exact> z{exact(1, 2), exact(0, -1), exact(3, 1)};
    BOOST_TEST(has_parts(lfilter(exact(0, 1), vec<exact>{exact(1), exact(0, 0.5)}, z), {3},
                         {-2, 1, 1.5, 1, -0.5, 2.25}));
    const mat<double> butterworth{
        {0.01856301063, 0.03712602125, 0.01856301063, 1, -0.6727409112, 0.1445351998},
        {1, 2, 1, 1, -0.89765794, 0.5271869046}};
    BOOST_TEST(has(sosfilt(butterworth, x), {5},
                   {0.01856301063, 0.1405293943, 0.4568901245, 0.8256757029, 0.9289875946}, 1e-9));
}

BOOST_AUTO_TEST_CASE(any_axis_and_strides_agree_with_the_definition) {
    constexpr unsigned trials = is_optimised ? 160 : 24;
    check_filters<float, on_host>(trials);
    check_filters<double, on_host>(trials);
    check_filters<exact, on_host>(trials / 4);
}

BOOST_AUTO_TEST_CASE(a_nan_stays_in_its_line_and_leaves_it_without_feedback) {
    auto x = noise(20, 6);
    x(3, 2) = nan_f;
    BOOST_TEST(has(nonzero(isnan(lfilter({1, 1}, {2}, x))), {2, 2}, {3, 2, 3, 3}));
    BOOST_TEST(count_nonzero(isnan(lfilter({1}, {2, 1}, x))) == 4);
}

BOOST_AUTO_TEST_CASE(channels_fuse_and_share_threads) {
    auto x = noise(300, 1000);
    const vec<> b{1, 2}, a{4, 1, 1};
    BOOST_TEST(explain(abs(lfilter(b, a, x * 2))).scratch_bytes < a_few_tiles);
    BOOST_TEST(has_bits_on_threads(lfilter(b, a, x)));
    BOOST_TEST(has_bits_on_threads(lfilter(b, a, x + 1, 0) * 2));
    const mat<> wanted = lfilter(b, a, flip(x, 1));
    x = lfilter(b, a, flip(x, 1));
    BOOST_TEST(array_equal(x, wanted));
}

BOOST_AUTO_TEST_CASE(rank_0_and_zero_extents_work) {
    const vec<> b{3, 1}, a{2, 1}, section{1.5, 0, 0, 1, 1, 1};
    BOOST_TEST(has(lfilter(b, a, ten::tensor<float>(4)), {}, {6}));
    BOOST_TEST(has(sosfilt(section, ten::tensor<float>(4)), {}, {6}));
    static_assert(typed<decltype(lfilter(b, a, ten::tensor<float, 2, 0>{})), float, 2, 0>);
    BOOST_TEST(has(sum(lfilter(b, a, ten::zeros<float>(2, 0)), 1), {2}, {0, 0}));
    BOOST_TEST(has(lfilter(b, 1, ten::zeros<float>(0, 3), 0), {0, 3}, {}));
}

BOOST_AUTO_TEST_CASE(bad_coefficients_and_axes_are_errors) {
    const vec<> x{1, 2};
    CHECK_THROWS(value_error, "lfilter: the leading coefficient", lfilter({1}, {0, 1}, x));
    CHECK_THROWS(value_error, "b has 0 coefficients", lfilter(vec<>{}, x, x));
    CHECK_THROWS(axis_error, "lfilter: axis 1", lfilter(x, x, x, 1));
    CHECK_THROWS(shape_error, "shape (2, 5)", sosfilt(noise(2, 5), x));
    CHECK_THROWS(shape_error, "shape (0, 6)", sosfilt(noise(0, 6), x));
    CHECK_THROWS(value_error, "is not 1 in section 0", sosfilt(ten::zeros<float>(1, 6), x));
}

BOOST_AUTO_TEST_CASE(windows_are_scipys) {
    using ten::signal::hann, ten::signal::hamming, ten::signal::blackman;
    BOOST_TEST(
        has(hann(6), {6}, {0, 0.3454915028, 0.9045084972, 0.9045084972, 0.3454915028, 0}, 1e-9));
    BOOST_TEST(has(hamming(5, ten::periodic), {5},
                   {0.08, 0.3978521826, 0.9121478174, 0.9121478174, 0.3978521826}, 1e-9));
    BOOST_TEST(has(blackman<float>(6), {6},
                   {0, 0.2007701433, 0.8492298567, 0.8492298567, 0.2007701433, 0}, 1e-7));
    BOOST_TEST(array_equal(blackman(101), flip(blackman(101))));
    BOOST_TEST(has(hann(1), {1}, {1}));
    BOOST_TEST(has(hann(1, ten::periodic), {1}, {1}));
    BOOST_TEST(has(hann(0), {0}, {}));
    CHECK_THROWS(value_error, "hann", hann(-1));
    CHECK_THROWS(value_error, "symmetric, or else", hann(4, ten::edge));
}

BOOST_AUTO_TEST_SUITE_END()
