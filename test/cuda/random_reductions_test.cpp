#include "trials.hpp"

BOOST_AUTO_TEST_SUITE(device_reductions)

using namespace formulas;
using reducing =
    some_of<nearest, total, sum_one_axis, variance_two_axes, flat_argmax, argmin_one_axis,
            argmax_two_axes, some_larger, logsumexp, cosine, sum_of_minima, centred_spread,
            transposed_statistic, reshaped, flattened_chain>;

BOOST_AUTO_TEST_CASE_TEMPLATE(values, Formula, reducing) { check_device_values<Formula>(); }

BOOST_AUTO_TEST_SUITE_END()
