#include "collectives.hpp"
#include "world.hpp"

BOOST_AUTO_TEST_CASE(what_is_sent_follows_the_result_and_not_the_rows) {
    const auto sent_for = [](index_t rows, index_t columns) {
        const auto x = spread(noise(rows, columns));
        traffic.bytes_sent = 0;
        eval(world(), cumsum(x, 0), sum(x, 0), sum(x, 1));
        return traffic.bytes_sent;
    };
    BOOST_TEST(sent_for(3, 5) == sent_for(3000, 5));
    BOOST_TEST(sent_for(3, 6) - sent_for(3, 5) == 16 + 8);
    BOOST_TEST(!traffic.used_the_users_communicator);
}
