// The expected texts are those of NumPy's print, with the stream's precision.
#include "support/check.hpp"

#include <iomanip>
#include <sstream>

BOOST_AUTO_TEST_SUITE(printing)

namespace {

template <ten::expression X> std::string text(const X& x, int precision = 6) {
    std::ostringstream out;
    out << std::setprecision(precision) << x;
    return out.str();
}

} // namespace

BOOST_AUTO_TEST_CASE(element_types) {
    BOOST_TEST(text(mat<int>{{1, -20}, {300, 4}}) == "[[  1 -20]\n [300   4]]");
    BOOST_TEST(text(vec<std::uint8_t>{7, 65}) == "[ 7 65]");
    BOOST_TEST(text(vec<bool>{true, false}) == "[ True False]");
    BOOST_TEST(text(vec<>{1, 2.25f, -0.1f}) == "[ 1.    2.25 -0.1 ]");
    BOOST_TEST(text(vec<>{1, nan_f, -inf}) == "[  1.  nan -inf]");
    BOOST_TEST(text(vec<>{1e-5f, 150}) == "[1.0e-05 1.5e+02]");
    BOOST_TEST(text(vec<>{3.14159f, 1}, 2) == "[3.14 1.  ]");
    BOOST_TEST(text(vec<std::complex<float>>{{1, 2}, {0.5f, -1.5f}}) == "[1. +2.j  0.5-1.5j]");
}

BOOST_AUTO_TEST_CASE(a_stream_may_fix_the_format) {
    std::ostringstream out;
    out.precision(2);
    out << std::fixed << vec<>{1, -12.5f, 1e-9f, -nan_f} << vec<std::complex<float>>{{1, 0.5f}}
        << vec<int>{3} << std::scientific << vec<>{150};
    BOOST_TEST(out.str() == "[  1.00 -12.50   0.00    nan][1.00+0.50j][3][1.50e+02]");
}

BOOST_AUTO_TEST_CASE(ranks) {
    BOOST_TEST(text(ten::tensor<float>(2.5f)) == "2.5");
    BOOST_TEST(text(ten::zeros<int>(0, 3)) == "[]");
    BOOST_TEST(text(reshape(ten::arange<int>(4), 2, 1, 2)) == "[[[0 1]]\n\n [[2 3]]]");
}

BOOST_AUTO_TEST_CASE(long_axes_wrap_and_then_are_elided) {
    BOOST_TEST(text(ten::arange<int>(26)) ==
               "[ 0  1  2  3  4  5  6  7  8  9 10 11 12 13 14 15 16 17 18 19 20 21 22 23\n 24 25]");
    BOOST_TEST(text(ten::arange<int>(2000)) == "[   0    1    2 ... 1997 1998 1999]");
    BOOST_TEST(text(ten::broadcast_to(1, index_t{1} << 40, 2)) ==
               "[[1 1]\n [1 1]\n [1 1]\n ...\n [1 1]\n [1 1]\n [1 1]]");
}

BOOST_AUTO_TEST_SUITE_END()
