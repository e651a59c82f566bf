// recurrence and polyval, beyond the op database.
#include "host.hpp"

BOOST_AUTO_TEST_SUITE(recurrences)

namespace {

template <class T> vec<T> by_loop(const vec<T>& a, vec<T> y) {
    for (index_t k = 1; k < y.size(); ++k) y(k) += a(k) * y(k - 1);
    return y;
}

constexpr index_t in_parts = 300007;

} // namespace

BOOST_AUTO_TEST_CASE(the_operands_broadcast_and_the_first_factor_is_not_used) {
    BOOST_TEST(has(recurrence(0.5, vec<>{8, 0, 0, 4}, 0), {4}, {8, 4, 2, 5}));
    BOOST_TEST(has(recurrence(vec<>{nan_f, 2, 0}, 1, 0), {3}, {1, 3, 1}));
    BOOST_TEST(
        has(recurrence(mat<int>{{2}, {-1}}, vec<int>{1, 1, 1}, 1), {2, 3}, {1, 3, 7, 1, 0, 1}));
    static_assert(recurrence(2, ten::tensor<int, 3>{1, 0, 1}, 0)(2) == 5);
    CHECK_THROWS(shape_error, "recurrence: shapes (2) and (3)", recurrence(noise(2), noise(3), 0));
    CHECK_THROWS(axis_error, "recurrence: axis 1", recurrence(1, noise(3), 1));
}

BOOST_AUTO_TEST_CASE(one_long_line_runs_in_parts) {
    const vec<double> a = 1 - abs(noise<double>(in_parts)) / 50000,
                      b = flip(noise<double>(in_parts));
    BOOST_TEST(compare(to_naive(recurrence(a, b, 0)), to_naive(by_loop<double>(a, b)), 1e-10));
    BOOST_TEST(has_bits_on_threads(recurrence(a, b, 0)));
    BOOST_TEST(has_bits_on_threads(recurrence(0.9F, noise(in_parts), 0)));
    const vec<index_t> signs = 1 - ten::arange(in_parts) % 3, steps = abs(signs) * 3 + 2;
    BOOST_TEST(array_equal(recurrence(signs | 1, steps, 0), by_loop<index_t>(signs | 1, steps)));
}

BOOST_AUTO_TEST_CASE(factors_may_overflow_where_no_result_does) {
    vec<double> a = ten::full(2., in_parts), b = ten::zeros<double>(in_parts);
    a(100000) = 0, b(-3) = 1;
    BOOST_TEST(array_equal(recurrence(a, b, 0), by_loop<double>(a, b)));
    BOOST_TEST(has_bits_on_threads(recurrence(a, b, 0)));
}

BOOST_AUTO_TEST_CASE(floats_are_carried_in_double) {
    const auto ones = ten::broadcast_to(1.F, (1 << 24) + 64);
    BOOST_TEST(max(recurrence(ones, ones, 0)) == (1 << 24) + 64);
}

BOOST_AUTO_TEST_CASE(polyval_takes_any_number_of_coefficients) {
    const vec<double> x = noise<double>(70);
    for (const index_t count : {0, 1, 8, 9, 16, 17, 100}) {
        const vec<double> c = noise<double>(count);
        vec<double> y = x * 0;
        for (const double each : c) y = y * x + each;
        BOOST_TEST(array_equal(polyval(c, x), y));
    }
    BOOST_TEST(has(ten::polyval({3, 0, 1}, vec<int>{5}), {1}, {76}));
    static_assert(polyval(ten::tensor<int, 3>{3, 0, 1}, 5) == 76);
    static_assert(typed<decltype(polyval(vec<>{}, ten::tensor<int, 2, 0>{})), float, 2, 0>);
}

BOOST_AUTO_TEST_CASE(polyval_reads_its_coefficients_when_it_is_evaluated) {
    vec<> c{1, 2};
    const auto y = polyval(c, vec<>{10, 20});
    c(0) = 3;
    c = y;
    BOOST_TEST(has(c, {2}, {32, 62}));
}

BOOST_AUTO_TEST_SUITE_END()
