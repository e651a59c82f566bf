// var and cumsum keep their accuracy, though a kernel leaves their elements in float.
#include "trials.hpp"

namespace {

/// The worst relative error of a formula on the device, against the CPU's in double.
template <class Formula> double worst_error(const mat<>& x, Formula formula) {
    const mat<double> wide = x, exact = formula(wide);
    return max(abs(device::get(formula(device::put(x))) / exact - 1)).item();
}

/// Like-signed lines, each of which defeats some way of adding in float.
mat<> hard_lines(index_t length) {
    mat<> x = ten::empty<float>(5, length);
    x(0) = noise(length) + 1.5f;
    x(1) = noise(length) + 1e5f;
    x(2) = ten::linspace<float>(1, 2, length);
    x(3) = 0.99f; // each is just under half a unit in the last place of the first
    x(3, 0) = 0x1p24f;
    x(4) = where(ten::arange(length) % 2 == 0, 0.1f, 0.7f);
    return x;
}

const auto lengths = {index_t{3}, index_t{13}, index_t{1000}, index_t{is_gpu ? 1 << 22 : 70001}};

} // namespace

BOOST_AUTO_TEST_SUITE(device_floats)

BOOST_AUTO_TEST_CASE(the_variance_is_accurate_along_either_axis) {
    for (const index_t length : lengths) {
        const mat<> x = hard_lines(length);
        BOOST_TEST(worst_error(x, [](const auto& y) { return var(y, 1, keepdims); }) < 1e-6);
        BOOST_TEST(worst_error(transpose(x), [](const auto& y) { return var(y, 0, keepdims); }) <
                   1e-6);
    }
}

BOOST_AUTO_TEST_CASE(a_deviation_has_the_whole_range_of_float) {
    const mat<> x = noise(4, 100) * mat<>{{3e38f}, {1e25f}, {1e-25f}, {1e-37f}};
    BOOST_TEST(worst_error(x, [](const auto& y) { return stddev(y, 1, keepdims); }) < 1e-6);
}

BOOST_AUTO_TEST_CASE(equal_values_are_their_mean_and_have_no_variance) {
    for (const index_t length : {3, 13, 1001}) {
        const auto x = device::put(broadcast_to(mat<>{{0.1f}, {-3e38f}, {1e-44f}}, 3, length));
        BOOST_TEST(holds(var(x, 1, keepdims), {3, 1}, {0, 0, 0}));
        BOOST_TEST(holds(mean(x, 1, keepdims), {3, 1}, {0.1f, -3e38f, 1e-44f}));
    }
}

BOOST_AUTO_TEST_CASE(a_running_sum_is_accurate_along_either_axis) {
    const auto along = [](int axis) { return [=](const auto& y) { return cumsum(y, axis); }; };
    for (const index_t length : lengths) {
        const mat<> x = hard_lines(length);
        BOOST_TEST(worst_error(x, along(1)) < 1e-6);
        BOOST_TEST(worst_error(transpose(x), along(0)) < 1e-6);
        BOOST_TEST(worst_error(x(slice(3, 4)), along(1)) < 1e-6); // a long one is CUB's
    }
}

BOOST_AUTO_TEST_CASE(a_running_sum_counts_past_2_to_the_24_and_stays_infinite) {
    mat<> x = ten::ones<float>(2, 512 + 3000);
    x(_, slice(512)) = mat<>{{0x1p15f}, {inf}};
    BOOST_TEST(has(device::get(cumsum(device::put(x), 1))(_, -1), {2}, {0x1p24 + 3000, inf}));
}

BOOST_AUTO_TEST_CASE(a_norm_survives_squares_that_are_out_of_range) {
    for (const index_t length : {4, 100, 10'000})
        for (const float size : {0x1p-140f, 1.f, 0x1p120f}) {
            const auto x = device::put(ten::full(size, 2, length));
            const auto expected = static_cast<float>(std::sqrt(length)) * size;
            BOOST_TEST(has(device::get(norm(x, 1)) / expected, {2}, {1, 1}, 1e-6));
        }
}

BOOST_AUTO_TEST_SUITE_END()
