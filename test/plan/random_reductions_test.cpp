#include "support/properties.hpp"

BOOST_AUTO_TEST_SUITE(random_reductions)

using namespace formulas;
using reducing = std::tuple<total, sum_one_axis, variance_two_axes, flat_argmax, argmin_one_axis,
                            argmax_two_axes, some_larger, logsumexp, cosine, nearest, sum_of_minima,
                            centred_spread, transposed_statistic, reshaped, flattened_chain>;

BOOST_AUTO_TEST_CASE_TEMPLATE(values, Formula, reducing) { check_values<Formula>(); }
BOOST_AUTO_TEST_CASE(in_double) { check_values<nearest, double>(); }

BOOST_AUTO_TEST_CASE(into_a_slice_of_the_operand) {
    for (unsigned seed = 0; seed < trials; ++seed) {
        trial<float> t(seed);
        const naive::array expected = t.expected<sum_one_axis>();
        const auto to = moveaxis(view_of(t.a_buffer, t.a), t.i, 0)(-(t.j % 2));
        to = t.expression<sum_one_axis>();
        BOOST_TEST_INFO("seed " << seed);
        BOOST_TEST_REQUIRE(compare(to_naive(to), expected, 0));
    }
}

BOOST_AUTO_TEST_SUITE_END()
