// Transforms, convolutions and filters. On a GPU they need cuFFT.
#include "trials.hpp"

#ifdef __CUDACC__
#include <tenfold/cufft.hpp>
#endif

#include "support/signals.hpp"

BOOST_AUTO_TEST_SUITE(device_signals)

namespace {

struct on_device {
    static constexpr auto policy = device::policy;
    template <ten::expression X> static auto put(const X& x) { return device::put(x); }
    template <ten::expression X> static auto get(const X& x) { return device::get(x); }
};

} // namespace

BOOST_AUTO_TEST_CASE(transforms_take_any_axis_and_strides) {
    check_transforms<float, on_device>(device_trials);
    check_transforms<exact, on_device>(device_trials);
}

BOOST_AUTO_TEST_CASE(a_transform_may_overwrite_its_operand) {
    auto z = device::put(vec<exact>{exact(1), exact(2)});
    ten::assign(device::policy, z, ten::fft::fft(z));
    BOOST_TEST(has(real(device::get(z)), {2}, {3, -1}, 1e-15));
}

BOOST_AUTO_TEST_CASE(convolutions_take_sums_and_transforms) {
    BOOST_TEST((check_convolutions<float, 1, on_device>(device_trials) > 0));
}

BOOST_AUTO_TEST_CASE(filters_take_any_axis_and_strides) {
    check_filters<float, on_device>(device_trials);
}

BOOST_AUTO_TEST_CASE(a_long_recurrence_has_the_values_of_the_host) {
    BOOST_TEST(
        agrees(noise(100000), [](const auto& x) { return recurrence(1 - abs(x) / 999, x, 0); }, 3));
}

BOOST_AUTO_TEST_SUITE_END()
