// Element types that have no SIMD lanes.
#include "support/check.hpp"

#include <cmath>
#include <memory>

namespace {

/// A value and its derivative. The pointer makes it non-trivial, so that a sanitizer would see a
/// missed constructor or destructor.
struct dual {
    double value, slope;
    std::shared_ptr<int> tracer = std::make_shared<int>();

    dual(double v = 0, double s = 0) : value(v), slope(s) {}
    friend dual operator+(const dual& a, const dual& b) {
        return {a.value + b.value, a.slope + b.slope};
    }
    friend dual operator-(const dual& a, const dual& b) {
        return {a.value - b.value, a.slope - b.slope};
    }
    friend dual operator*(const dual& a, const dual& b) {
        return {a.value * b.value, a.slope * b.value + a.value * b.slope};
    }
    friend dual operator/(const dual& a, const dual& b) {
        return a * dual{1 / b.value, -b.slope / (b.value * b.value)};
    }
    friend bool operator<(const dual& a, const dual& b) { return a.value < b.value; }
    friend dual exp(const dual& a) { return {std::exp(a.value), a.slope * std::exp(a.value)}; }
};

} // namespace

BOOST_AUTO_TEST_SUITE(number_types)

BOOST_AUTO_TEST_CASE(a_dual_number_goes_through_a_chain) {
    mat<dual> x = ten::full(dual(-1), 2, 4);
    x(0, 0).slope = 1;
    const mat<dual> y = softmax(x * 2, 1);
    BOOST_TEST(y(0, 0).value == 0.25);
    BOOST_TEST(y(0, 0).slope == 2 * 0.25 * 0.75);
    BOOST_TEST(y(1, 0).slope == 0);
    x(0, 0).value = 3;
    x = x(_, slice(2));
    x = transpose(x);
    BOOST_TEST(var(x).item().slope == 1.5);
    BOOST_TEST(has(argmin(x, 0), {2}, {1, 0}));
    BOOST_TEST(!explain(x + x).vectorized);
}

BOOST_AUTO_TEST_CASE(complex_numbers) {
    using complex = std::complex<float>;
    const vec<complex> z{{3, 4}, {0, 1}};
    BOOST_TEST(has(abs(z), {2}, {5, 1}));
    BOOST_TEST(sum(z * z + 1).item() == complex(-6, 24));
    BOOST_TEST(mean(z / 2.0).item() == complex(0.75f, 1.25f));
    BOOST_TEST(has(ten::cast<float>(vec<>{1, 2} * complex(2, 1)), {2}, {2, 4}));
    BOOST_TEST(has(z == complex(0, 1), {2}, {0, 1}));
}

BOOST_AUTO_TEST_SUITE_END()
