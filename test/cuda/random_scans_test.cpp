#include "trials.hpp"

BOOST_AUTO_TEST_SUITE(device_scans)

using namespace formulas;
using shaped_like_a = some_of<scan_of_a_chain, running_sum, chain_of_scans, both_parts>;

BOOST_AUTO_TEST_CASE_TEMPLATE(overlapping_destination, Formula, shaped_like_a) {
    check_device_overlap<Formula>();
}

BOOST_AUTO_TEST_SUITE_END()
