// What the op database cannot see of the scans: their types, their plans and long axes.
#include "support/check.hpp"

using ten::axis;

BOOST_AUTO_TEST_SUITE(scans)

namespace {

static_assert(typed<decltype(cumsum(ten::tensor<bool, 2, dyn>{}, 0)), index_t, 2, dyn> &&
              typed<decltype(cumprod(vec<int>{}, 0, ten::dtype<double>)), double, dyn> &&
              typed<decltype(cummin(ten::tensor<float>{}, 0).indices), index_t>);

constexpr ten::tensor<int, 2, 3> small{{1, 3, 2}, {6, 4, 7}};
static_assert(sum(cumsum(small, axis<1>)) == 44 && sum(cummax(small, axis<1>).indices) == 4);

} // namespace

BOOST_AUTO_TEST_CASE(values_and_indices_are_one_scan) {
    const mat<> x = noise(300, 700);
    index_t calls = 0;
    const auto [values, indices] = cummin(map(comparable_counter{{&calls}}, x), 1);
    BOOST_TEST(array_equal(take_along_axis(x, indices, 1) - values, zeros_like(x)));
    BOOST_TEST(calls == x.size());
}

BOOST_AUTO_TEST_CASE(a_scan_is_stored_only_where_tiles_share_it) {
    mat<> x = noise(1000, 1000);
    BOOST_TEST(explain(cumsum(x, 0)).scratch_bytes <= a_few_tiles);
    BOOST_TEST(explain(cummax(x, 1).values).scratch_bytes == 0);
    BOOST_TEST(explain(cumsum(x, 1) / sum(x, 1, keepdims)).scratch_bytes <= a_few_tiles);
    BOOST_TEST(!explain(x, cumsum(x, 1)).copies_for_overlap);
    BOOST_TEST(explain(flip(cumsum(x, 1), 1)).scratch_bytes <= 2 * a_few_tiles);
    BOOST_TEST(explain(cumsum(x, 1) + transpose(cumsum(x, 1))).scratch_bytes >= 4000000);
}

BOOST_AUTO_TEST_CASE(a_float_counts_past_its_digits) {
    constexpr index_t count = is_optimised ? 1 << 25 : 1 << 12;
    BOOST_TEST(eval(cumsum(ten::broadcast_to(1.f, count), 0))(-1) == count);
}

BOOST_AUTO_TEST_CASE(a_product_overflows_only_if_the_running_one_does) {
    vec<double> x = ten::ones(100);
    x(0) = 0;
    x(2) = x(3) = 1e300;
    BOOST_TEST(!any(cumprod(x, 0)).item());
}

BOOST_AUTO_TEST_CASE(a_vectorized_op_need_not_commute) {
    const vec<> x = noise(1001);
    const auto earlier = ten::associative(ten::vectorized([](auto a, auto) { return a; }));
    BOOST_TEST(all(scan(x, earlier, 0) == x(0)).item());
    BOOST_TEST(explain(scan(x, earlier, 0)).vectorized == has_simd());
}

BOOST_AUTO_TEST_CASE(a_scan_broadcasts_into_a_view) {
    mat<> y = ten::zeros<float>(2, 3);
    y(_, _) = cummin(vec<>{3, 1, 2}, 0).indices;
    BOOST_TEST(has(y, {2, 3}, {0, 1, 1, 0, 1, 1}));
    CHECK_THROWS(axis_error, "cumsum: axis 2", cumsum(y, 2));
}

BOOST_AUTO_TEST_SUITE_END()
