// Element types that have no SIMD lanes.
#include "support/check.hpp"

#include <tenfold/eigen.hpp>

#include <cmath>
#include <memory>

BOOST_AUTO_TEST_SUITE(number_types)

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
    friend dual log(const dual& a) { return {std::log(a.value), a.slope / a.value}; }
    friend dual sqrt(const dual& a) {
        return {std::sqrt(a.value), a.slope / 2 / std::sqrt(a.value)};
    }
    friend dual sin(const dual& a) { return {std::sin(a.value), a.slope * std::cos(a.value)}; }
};

} // namespace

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

BOOST_AUTO_TEST_CASE(its_slope_is_the_derivative_of_the_chain) {
    const auto loss = [](const auto& x) {
        const vec<index_t> order{2, 0, 1};
        const auto hidden = layer_norm(concat(sigmoid(x), cumsum(sin(x), 1), 1), 1e-3);
        return eval(norm(logsumexp(take(relu(hidden), order, 0), 1)) +
                    sum(cummax(matmul(x, transpose(x)), 0).values) + sum(topk(x, 2).values))
            .item();
    };
    mat<dual> x = noise<double>(3, 5);
    x(1, 2).slope = 1;
    const double slope = loss(x).slope;
    x(1, 2).value += 1e-6;
    const double above = loss(x).value;
    x(1, 2).value -= 2e-6;
    BOOST_TEST(slope != 0);
    BOOST_TEST(slope == (above - loss(x).value) / 2e-6, boost::test_tools::tolerance(1e-6));
}

BOOST_AUTO_TEST_CASE(complex_numbers) {
    using complex = std::complex<float>;
    const vec<complex> z{{3, 4}, {0, 1}};
    BOOST_TEST(has(abs(z), {2}, {5, 1}));
    BOOST_TEST(sum(z * z + 1).item() == complex(-6, 24));
    BOOST_TEST(mean(z / 2.0).item() == complex(0.75f, 1.25f));
    BOOST_TEST(has(ten::cast<float>(vec<>{1, 2} * complex(2, 1)), {2}, {2, 4}));
    BOOST_TEST(has(z == complex(0, 1), {2}, {0, 1}));
    BOOST_TEST(has(real(pow(z, 2)) + imag(conj(z)), {2}, {-11, -2}));
    BOOST_TEST(allclose(exp(logcumsumexp(z / 4, 0)), cumsum(exp(z / 4), 0)));
    const vec<std::complex<double>> tiny{{1e-20, 2e-20}};
    BOOST_TEST((allclose(log1p(tiny), tiny, 1e-15, 0) && allclose(expm1(tiny), tiny, 1e-15, 0)));
}

BOOST_AUTO_TEST_CASE(complex_functions_keep_their_digits) {
    using complex = std::complex<float>;
    const auto agrees = [](auto ours, auto exact, complex z) {
        const complex got = ours(vec<complex>{z})(0);
        const std::complex<double> wanted = exact(std::complex<double>(z));
        return std::abs(std::complex<double>(got) - wanted) < 5e-7 * std::abs(wanted);
    };
    using wide = std::complex<double>;
#define AGREES(f, z, exact)                                                                        \
    BOOST_TEST(agrees([](const auto& x) { return eval(f(x)); }, [](wide w) { return exact; }, z))
    AGREES(tan, complex(1.5707964f, 0), wide(std::tan(w.real()), 0));
    AGREES(tanh, complex(0, 1.5166f), wide(0, std::tan(w.imag())));
    AGREES(asinh, complex(-1e4f, 0), wide(std::asinh(w.real()), 0));
    AGREES(asinh, complex(1e30f, 0), wide(std::asinh(w.real()), 0));
    AGREES(acosh, complex(-1e4f, 0), wide(std::acosh(-w.real()), std::acos(-1.0)));
    AGREES(asin, complex(0, 1e4f), wide(0, std::asinh(w.imag())));
    AGREES(acos, complex(0, -1e4f), wide(std::acos(0.0), std::asinh(-w.imag())));
    AGREES(atanh, complex(1e-9f, 0), w);
    AGREES(atan, complex(0, 1e-9f), w);
    AGREES(log, complex(1, 3e-4f), std::log(w));
    AGREES(log10, complex(1, 3e-4f), std::log10(w));
    AGREES(exp, complex(88.9f, 0.8f), std::exp(w));
#undef AGREES
    BOOST_TEST(eval(sqrt(vec<complex>{{-4, 0}}))(0) == complex(0, 2));
}

BOOST_AUTO_TEST_SUITE_END()
