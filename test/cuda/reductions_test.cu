#include "device.hpp"

using namespace formulas;
using reducing = std::tuple<total, variance_two_axes, argmax_two_axes, some_larger, logsumexp,
                            centred_spread, flattened_chain>;

BOOST_AUTO_TEST_SUITE(device_reductions)

BOOST_AUTO_TEST_CASE_TEMPLATE(values, Formula, reducing) { check_device_values<Formula>(); }
BOOST_AUTO_TEST_CASE(in_double) { check_device_values<nearest, double>(); }

BOOST_AUTO_TEST_SUITE_END()
