// Several results from one evaluation.
#include "support/properties.hpp"

BOOST_AUTO_TEST_SUITE(ties)

namespace {

constexpr ten::tensor<int, 3> small{4, 1, 7};
static_assert(std::get<1>(eval(min(small), cumsum(small, 0)))(2) == 12);

bool shares_tiles(const ten::explanation& plan) {
    return plan.text.find("beside stage") != std::string::npos &&
           plan.scratch_bytes <= a_few_tiles && !plan.copies_for_overlap;
}

} // namespace

BOOST_AUTO_TEST_CASE(results_have_any_shapes) {
    const mat<> x{{1, 5, 3}, {4, 2, 6}};
    const auto [low, columns, doubled, none] = eval(min(x), argmax(x, 0), x * 2, x(slice(0)));
    BOOST_TEST((has(low, {}, {1}) && has(columns, {3}, {1, 0, 1}) && has(none, {0, 3}, {})));
    BOOST_TEST(has(doubled, {2, 3}, {2, 10, 6, 8, 4, 12}));
    const auto [nothing, neither] = eval(ten::tensor<float, 0>{} + 1, x(slice(0)));
    BOOST_TEST((nothing.empty() && neither.empty()));
}

BOOST_AUTO_TEST_CASE(every_right_side_sees_the_old_values) {
    vec<> a{1, 2, 3}, b{7, 8};
    assign(ten::tie(a, b), b, cumsum(a, 0));
    BOOST_TEST((has(a, {2}, {7, 8}) && has(b, {3}, {1, 3, 6})));
    mat<> x{{1, 2}, {3, 4}};
    assign(ten::tie(x(0), reshape(x(slice(1, _)), 2), a), x(1), x(0), 0);
    BOOST_TEST((has(x, {2, 2}, {3, 4, 1, 2}) && has(a, {2}, {0, 0})));
    CHECK_THROWS(shape_error, "assign", assign(ten::tie(a, x(0)), b, b));
    BOOST_TEST(has(a, {2}, {0, 0}));
}

BOOST_AUTO_TEST_CASE(results_that_loop_alike_share_a_pass) {
    vec<> a = noise(1 << 20), b = a * 2;
    ten::tensor<float> low, high;
    BOOST_TEST(shares_tiles(explain(ten::tie(low, high), min(a), max(a))));
    BOOST_TEST(explain(ten::tie(a, b), a + b, a - b).stages == 1);
    BOOST_TEST(shares_tiles(explain(ten::tie(a, b, high), a + b, a - b, max(a))));
    const mat<> x = reshape(a, -1, 256);
    BOOST_TEST(shares_tiles(explain((x - mean(x, 0)) / stddev(x, 0))));
    assign(ten::tie(a, b, high), a + b, a - b, max(a));
    BOOST_TEST((array_equal(b, -flatten(x)) && high.item() == max(x).item()));
}

BOOST_AUTO_TEST_CASE(what_they_have_in_common_runs_once) {
    const mat<> x = noise(200, 300);
    index_t calls = 0;
    const auto counted = map(comparable_counter{{&calls}}, x);
    const auto peak = max(counted, 1, keepdims);
    const auto [first, centred, again] = eval(peak, x - peak, peak);
    BOOST_TEST((array_equal(first, again) && array_equal(centred, x - first)));
    BOOST_TEST(calls == x.size());

    calls = 0;
    const auto [values, indices] = eval(cummin(counted, 1));
    BOOST_TEST(array_equal(take_along_axis(x, indices, 1), values));
    BOOST_TEST(calls == x.size());
    mat<> v = values;
    mat<index_t> k = indices;
    BOOST_TEST(explain(ten::tie(k, v), cummin(x, 1).indices, cummin(x, 1).values).scratch_bytes ==
               0);
}

BOOST_AUTO_TEST_CASE(on_random_layouts_that_overlap) {
    using namespace formulas;
    for (unsigned seed = 0; seed < trials; ++seed) {
        overlap_trial<blend, float> t(seed);
        const auto a = view_of(t.a_buffer, t.a), b = view_of(t.b_buffer, t.b);
        const auto to = view_of(t.a_buffer, t.to);
        const naive::array old_a = to_naive(a), old_b = to_naive(b);
        const int i = t.i;
        ten::dynamic_tensor<float, 3> running;
        ten::dynamic_tensor<index_t, 3> places;
        mat<> totals;
        assign(ten::tie(places, to, totals, b, running), cummax(a, i).indices,
               t.expression<blend>(), sum(a + b, i), b - max(a), cummax(a, i).values);
        BOOST_TEST_INFO_SCOPE("seed " << seed);
        BOOST_TEST_REQUIRE(compare(to_naive(t.a_buffer), to_naive(t.wanted), tolerance_of<float>));
        BOOST_TEST_REQUIRE(compare(to_naive(places), cummax(old_a, i).indices, 0));
        BOOST_TEST_REQUIRE(compare(to_naive(running), cummax(old_a, i).values, 0));
        BOOST_TEST_REQUIRE(compare(to_naive(totals), sum(old_a + old_b, i), 0));
        BOOST_TEST_REQUIRE(compare(to_naive(b), old_b - max(old_a), 0));
    }
}

BOOST_AUTO_TEST_SUITE_END()
