#include "trials.hpp"

BOOST_AUTO_TEST_SUITE(device_gathers)

using namespace formulas;
using shaped_like_a =
    some_of<gathered_twice, gathered, stencil, rolled_statistic, larger_of_a_stack>;
using others =
    some_of<joined, taken, taken_and_reshaped, sum_of_taken, softmax_of_joined, joined_range>;

BOOST_AUTO_TEST_CASE_TEMPLATE(values, Formula, others) { check_device_values<Formula>(); }
BOOST_AUTO_TEST_CASE_TEMPLATE(overlapping_destination, Formula, shaped_like_a) {
    check_device_overlap<Formula>();
}

BOOST_AUTO_TEST_SUITE_END()
