// Tensors of more than 2^31 elements. They need TENFOLD_TEST_SLOW=1 and 7 GB.
#include "support/check.hpp"

BOOST_AUTO_TEST_SUITE(large, *boost::unit_test::precondition([](auto) { return is_slow(); }))

BOOST_AUTO_TEST_CASE(indices_have_64_bits) {
    constexpr index_t place = (index_t{1} << 31) + 70, size = place + 30;
    auto x = ten::zeros<std::uint8_t>(size);
    x(place) = 5;
    BOOST_TEST(argmax(x).item() == place);
    BOOST_TEST(sum(x + 1).item() == size + 5);
    BOOST_TEST(has(nonzero(x), {1, 1}, {place}));
    BOOST_TEST(has(take(x, vec<index_t>{place}, 0), {1}, {5}));
    BOOST_TEST(argmax(roll(x, 3, 0)).item() == place + 3);
    BOOST_TEST(argmax(concat(x(slice(9)), x)).item() == place + 9);
    BOOST_TEST(has(sum(reshape(x, 2, -1), 1), {2}, {0, 5}));
    x = cummax(x, 0).values;
    BOOST_TEST(count_nonzero(x).item() == 30);
}

BOOST_AUTO_TEST_SUITE_END()
