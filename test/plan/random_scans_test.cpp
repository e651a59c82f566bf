#include "support/properties.hpp"

BOOST_AUTO_TEST_SUITE(random_scans)

using namespace formulas;
using shaped_like_a = std::tuple<running_sum, scan_of_a_chain, chain_of_scans, both_parts>;

BOOST_AUTO_TEST_CASE_TEMPLATE(values, Formula, shaped_like_a) { check_values<Formula>(); }
BOOST_AUTO_TEST_CASE_TEMPLATE(overlapping_destination, Formula, shaped_like_a) {
    check_overlap<Formula>();
}
BOOST_AUTO_TEST_CASE(indices_alone) { check_values<record_positions, double>(); }

BOOST_AUTO_TEST_SUITE_END()
