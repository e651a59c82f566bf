#define BOOST_TEST_MODULE tenfold
#include <boost/test/included/unit_test.hpp>
