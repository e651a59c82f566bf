#include "device.hpp"

using namespace formulas;
using chains = std::tuple<blend, softmax_of_sum, layer_norm, two_way_centred, flipped_statistic>;

BOOST_AUTO_TEST_SUITE(device_chains)

BOOST_AUTO_TEST_CASE_TEMPLATE(overlapping_destination, Formula, chains) {
    check_device_overlap<Formula>();
}

BOOST_AUTO_TEST_SUITE_END()
