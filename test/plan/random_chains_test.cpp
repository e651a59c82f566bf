#include "support/properties.hpp"

BOOST_AUTO_TEST_SUITE(random_chains)

using namespace formulas;
using shaped_like_a = std::tuple<blend, costly_broadcast, softmax_of_sum, layer_norm,
                                 two_way_centred, nested_softmax, flipped_statistic>;

BOOST_AUTO_TEST_CASE_TEMPLATE(values, Formula, shaped_like_a) { check_values<Formula>(); }
BOOST_AUTO_TEST_CASE_TEMPLATE(overlapping_destination, Formula, shaped_like_a) {
    check_overlap<Formula>();
}
BOOST_AUTO_TEST_CASE(in_double) { check_overlap<layer_norm, double>(); }

BOOST_AUTO_TEST_SUITE_END()
