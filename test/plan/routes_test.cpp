// The inline and the direct route, on both sides of each limit.
#include "support/check.hpp"

BOOST_AUTO_TEST_SUITE(routes)

namespace {

constexpr std::array lengths{1, 2, 7, 8, 17, 64, 65, 256, 257, 511, 512, 768, 769, 1024, 1025};

bool takes(const ten::explanation& plan, const char* route) {
    return plan.text.substr(0, plan.text.find('\n')).ends_with(route);
}

/// The same elements at rank 3, which only the planner takes.
auto planned(const auto& vector) { return vector(ten::newaxis, ten::newaxis); }

} // namespace

BOOST_AUTO_TEST_CASE(explain_names_the_route) {
    const vec<> few = noise(3), row = noise(600), long_row = noise(5000);
    BOOST_TEST(takes(explain(few + few), "inline"));
    BOOST_TEST(takes(explain(row + row), "inline"));
    BOOST_TEST(takes(explain(exp(row)), "direct"));
    vec<> shifted = noise(601);
    BOOST_TEST(takes(explain(shifted(slice(1, _)), row + row), "direct"));
    BOOST_TEST(takes(explain(layer_norm(row)), "direct"));
    BOOST_TEST(explain(layer_norm(row)).stages == explain(layer_norm(long_row)).stages);
    BOOST_TEST(takes(explain(layer_norm(long_row)), "scratch"));
}

BOOST_AUTO_TEST_CASE(vectors_have_the_planners_values) {
    for (const int n : lengths) {
        BOOST_TEST_INFO_SCOPE("length " << n);
        const vec<> all = noise(2 * n) + 2;
        const vec<int> at = ten::arange<int>(n) * 7 % n;
        for (const int step : {1, 2}) {
            const auto x = all(slice(0, step * n, step));
            const auto y = planned(x);
            BOOST_TEST(array_equal(x * 3 + all(slice(1)), (y * 3 + all(slice(1)))(0, 0)));
            BOOST_TEST(allclose(x / sum(x * x), (y / sum(y * y))(0, 0)));
            BOOST_TEST(allclose(var(x, ten::correction(0)), var(y, ten::correction(0))));
            BOOST_TEST(argmax(x).item() == argmax(y).item());
            BOOST_TEST(allclose(sum(x * take(x, at, 0)), sum(y * take(y, at, 2))));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_whole_block_has_the_planners_bits) {
    for (const auto& [rows, columns] :
         {std::pair{2, 5}, {3, 16}, {41, 70}, {70, 1024}, {9, 1025}}) {
        BOOST_TEST_INFO_SCOPE(rows << " x " << columns);
        const mat<> x = noise(rows, columns);
        mat<> apart = noise(rows, 2 * columns); // writing every other column needs a plan
        const auto spread = apart(_, slice(_, _, 2));
        BOOST_TEST(array_equal(sum(x, 0), spread(0) = sum(x, 0)));
        BOOST_TEST(array_equal(cumsum(x, 0), spread = cumsum(x, 0)));
        BOOST_TEST(array_equal(cumsum(x, 1), spread = cumsum(x, 1)));

        mat<> y = x;
        y(1) = sum(y, 0);
        BOOST_TEST(array_equal(y(1), sum(x, 0)));
        y = x;
        y(slice(1, _)) = cumsum(y(slice(-1)), 0);
        BOOST_TEST(array_equal(y(slice(1, _)), cumsum(x(slice(-1)), 0)));
    }
    BOOST_TEST(explain(sum(noise(41, 70), 0)).text.find("41 contiguous rows") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(strided_vectors_may_overlap_their_destination) {
    for (const int n : {3, 40})
        for (int from = 0; from < 5; ++from)
            for (const int step : {1, 2, 3}) {
                vec<> x = noise(4 * n), expected = x;
                const slice to(2, 2 + 2 * n, 2), source(from, from + step * n, step);
                expected(to) = eval(x(to) + flip(x(source), 0) * x(source));
                x(to) += flip(x(source), 0) * x(source);
                BOOST_TEST_REQUIRE(array_equal(x, expected));
                expected(to) = eval(x(source) * 2);
                x(to) = x(source) * 2;
                BOOST_TEST_REQUIRE(array_equal(x, expected));
            }
}

BOOST_AUTO_TEST_CASE(checks_stay_on) {
    vec<> x = noise(3);
    const vec<> before = x;
    CHECK_THROWS(index_error, "index 3 is out of range", x = take(x, vec<int>{0, 0, 3}, 0));
    CHECK_THROWS(value_error, "share one element", ten::wrap_strided(x.data(), {3}, {0}) = x + 1);
    CHECK_THROWS(shape_error, "do not broadcast", x += noise(2));
    BOOST_TEST(array_equal(x, before));
}

BOOST_AUTO_TEST_CASE(a_row_and_a_column_of_one_size_broadcast) {
    const mat<> row = noise(1, 70), column = noise(70, 1);
    BOOST_TEST(array_equal(row + column, (planned(row) + column)(0, 0)));
    BOOST_TEST(allclose(sum(row * column), sum(row) * sum(column), 1e-4));
}

BOOST_AUTO_TEST_SUITE_END()
