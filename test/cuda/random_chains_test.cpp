#include "trials.hpp"

BOOST_AUTO_TEST_SUITE(device_chains)

using namespace formulas;
using shaped_like_a = some_of<softmax_of_sum, blend, costly_broadcast, layer_norm, two_way_centred,
                              nested_softmax, flipped_statistic>;

BOOST_AUTO_TEST_CASE_TEMPLATE(overlapping_destination, Formula, shaped_like_a) {
    check_device_overlap<Formula>();
}

BOOST_AUTO_TEST_SUITE_END()
