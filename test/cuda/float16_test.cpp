// 16-bit floats, which a GPU converts with instructions of its own.
#include "trials.hpp"

BOOST_AUTO_TEST_SUITE(device_float16)

using both = std::tuple<ten::half, ten::bfloat16>;

BOOST_AUTO_TEST_CASE_TEMPLATE(they_convert_as_on_the_host, T, both) {
    const vec<std::uint16_t> bits = ten::arange<std::uint16_t>(1 << 16);
    const auto all = ten::reinterpret<T>(bits);
    const vec<> floats = all;
    BOOST_TEST(
        compare(to_naive(device::get(ten::cast<float>(device::put(all)))), to_naive(floats), 0));

    const vec<> middles = floats / 2 + roll(floats, 1, 0) / 2,
                given = concat(middles, nextafter(middles, 0), nextafter(middles, inf));
    BOOST_TEST(compare(to_naive(device::get(ten::cast<T>(device::put(given)))),
                       to_naive(ten::cast<T>(given)), 0));
}

BOOST_AUTO_TEST_CASE(a_row_chain_is_one_launch_that_rounds_once) {
    for (const index_t length : {5, 6, 100, 1001}) {
        const mat<ten::half> x = noise(9, length) * 1000; // its squares are past the largest half
        const auto given = device::put(x);
        BOOST_TEST(explain(device::policy, layer_norm(given)).launches == 1);
        BOOST_TEST(compare(to_naive(device::get(layer_norm(given))),
                           to_naive(layer_norm(ten::cast<double>(x))), 0x1p-11));
    }
}

BOOST_AUTO_TEST_SUITE_END()
