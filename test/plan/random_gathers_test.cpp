#include "support/properties.hpp"

BOOST_AUTO_TEST_SUITE(random_gathers)

using namespace formulas;
using shaped_like_a =
    std::tuple<gathered, gathered_twice, stencil, rolled_statistic, larger_of_a_stack>;
using others =
    std::tuple<taken, taken_and_reshaped, sum_of_taken, joined, softmax_of_joined, joined_range>;

BOOST_AUTO_TEST_CASE_TEMPLATE(values, Formula, others) { check_values<Formula>(); }
BOOST_AUTO_TEST_CASE_TEMPLATE(overlapping_destination, Formula, shaped_like_a) {
    check_overlap<Formula>();
}

BOOST_AUTO_TEST_SUITE_END()
