// Random trials of a formula on the device.
#pragma once

#include "support/properties.hpp"

#include <tenfold/cuda.hpp>

template <class T> auto device_view_of(ten::device_tensor<T, dyn>& buffer, const layout& at) {
    return ten::wrap_strided(buffer.data() + at.offset, {at.shape[0], at.shape[1], at.shape[2]},
                             {at.strides[0], at.strides[1], at.strides[2]});
}

template <class Formula, std::floating_point T = float> void check_device_values() {
    for (unsigned seed = 0; seed < trials; ++seed) {
        trial<T> t(seed);
        auto a = ten::to_device(t.a_buffer), b = ten::to_device(t.b_buffer);
        const auto x = Formula::of(device_view_of(a, t.a), device_view_of(b, t.b), t.i, t.j);
        BOOST_TEST_INFO("seed " << seed << '\n' << explain(x));
        BOOST_TEST_REQUIRE(
            compare(to_naive(ten::to_host(x)), t.template expected<Formula>(), tolerance_of<T>));
    }
}

template <class Formula, std::floating_point T = float> void check_device_overlap() {
    for (unsigned seed = 0; seed < trials; ++seed) {
        overlap_trial<Formula, T> t(seed);
        auto a = ten::to_device(t.a_buffer), b = ten::to_device(t.b_buffer);
        device_view_of(a, t.to) =
            Formula::of(device_view_of(a, t.a), device_view_of(b, t.b), t.i, t.j);
        BOOST_TEST_INFO("seed " << seed);
        BOOST_TEST_REQUIRE(compare(to_naive(ten::to_host(a)), to_naive(t.wanted), tolerance_of<T>));
    }
}
