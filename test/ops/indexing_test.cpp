// take, roll, concat and stack: their types, their errors, their plans and what they own.
#include "support/check.hpp"

#include <list>

using ten::axis;

BOOST_AUTO_TEST_SUITE(indexing)

namespace {

template <index_t... Es> using floats = ten::tensor<float, Es...>;
using two_indices = ten::tensor<int, 2>;

static_assert(typed<decltype(take(floats<4, 3>{}, two_indices{}, axis<0>)), float, 2, 3> &&
              typed<decltype(take(floats<4, 3>{}, ten::tensor<int, 0>{}, axis<1>)), float, 4, 0>);
static_assert(
    typed<decltype(concat(floats<1, 3>{}, ten::tensor<double, 2, dyn>{})), double, 3, 3> &&
    typed<decltype(concat(floats<0, 2>{}, floats<0, 2>{}, 1)), float, 0, dyn> &&
    typed<decltype(stack(floats<>{}, floats<>{}, 0)), float, 2> &&
    typed<decltype(diff(floats<2, 1>{})), float, 2, 0>);

constexpr ten::tensor<int, 3> small{1, 20, 300};
static_assert(concat(roll(small, 1, 0), take(small, two_indices{2, 0}, 0), 0)(3) == 300 &&
              sum(roll(small, 1) * small) == 6320);

} // namespace

BOOST_AUTO_TEST_CASE(a_bad_index_throws) {
    const mat<> x = noise(3, 4);
    CHECK_THROWS(index_error, "take: index 3 is out of range for an axis of extent 3",
                 eval(take(x, vec<int>{0, 3}, 0)));
    CHECK_THROWS(index_error, "index -1", eval(take_along_axis(x, mat<index_t>{{0, -1}}, 1)));
    CHECK_THROWS(index_error, "index 5", eval(take(ten::broadcast_to(1.f, 3), vec<int>{5}, 0)));
    CHECK_THROWS(index_error, "index 5", take(x(_, slice(0)), vec<int>{5}, 0));
    CHECK_THROWS(index_error, "index 3", eval(take(small, two_indices{0, 3}, 0)));
    CHECK_THROWS(index_error, "is empty", take(x(slice(0)), vec<int>{0}, 0));
    CHECK_THROWS(shape_error, "(4, 1) exceed shape (3, 4)",
                 take_along_axis(x, ten::zeros<int>(4, 1), 1));
}

BOOST_AUTO_TEST_CASE(only_what_is_taken_is_computed) {
    const mat<> x = noise(500, 400);
    index_t calls = 0;
    BOOST_TEST(array_equal(take(map(counter{&calls}, x), vec<int>{7}, 0), x(slice(7, 8))));
    BOOST_TEST(calls == 400);
    BOOST_TEST(has(take(ten::arange(10) * 2, ten::arange(1, 9, 3), 0), {3}, {2, 8, 14}));
}

BOOST_AUTO_TEST_CASE(none_of_them_stores_a_tensor) {
    const mat<> x = noise(1000, 1000);
    const auto labels = ten::zeros<int>(1000, 1), everywhere = ten::zeros<int>(1000, 1000);
    const auto is_lean = [](const auto& formula) {
        return explain(formula).scratch_bytes <= a_few_tiles;
    };
    BOOST_TEST(is_lean(mean(take_along_axis(log_softmax(x, 1), labels, 1))));
    BOOST_TEST(is_lean(take_along_axis(x * 2, everywhere + 1, 0)));
    BOOST_TEST(is_lean(roll(x + 1, {1, 2}, {0, 1}) - x));
    BOOST_TEST(is_lean(sum(concat(x, x - mean(x, 0), 0) * 2, 1)));
    BOOST_TEST(is_lean(softmax(stack(std::vector{x(_), x(_)}, 0), -1)));
}

BOOST_AUTO_TEST_CASE(a_reduction_under_them_runs_once) {
    const mat<> x = noise(300, 200);
    index_t calls = 0;
    const auto peak = max(map(comparable_counter{{&calls}}, roll(x, 1, 1)), 1, keepdims);
    BOOST_TEST(max(concat(x - peak, x - peak, 0) * 2).item() == 0);
    BOOST_TEST(calls == x.size());
}

BOOST_AUTO_TEST_CASE(they_may_overlap_their_destination) {
    vec<index_t> x{2, 0, 1, 3};
    x = take(x, x, 0);
    BOOST_TEST(has(x, {4}, {1, 2, 0, 3}));
    x = concat(x(slice(2, _)), x(slice(2)), 0);
    BOOST_TEST(has(x, {4}, {0, 3, 1, 2}));
    x = concat(std::vector{x(slice(1, _)), x(slice(1))});
    BOOST_TEST(has(x, {4}, {3, 1, 2, 0}));
    x = roll(x, INT64_MIN + 1, 0);
    BOOST_TEST(has(x, {4}, {0, 3, 1, 2}));
}

BOOST_AUTO_TEST_CASE(a_range_is_referred_to_only_if_it_has_a_name) {
    std::list<vec<>> named{{1, 2}, {}, {3}};
    const auto live = concat(named), owned = concat(std::list(named));
    named.front()(0) = 9;
    BOOST_TEST(has(live, {3}, {9, 2, 3}));
    BOOST_TEST(has(owned, {3}, {1, 2, 3}));
    BOOST_TEST(has(stack(std::vector<floats<>>{4, 5}), {2}, {4, 5}));
    BOOST_TEST(has(concat(std::vector<vec<>>(3)), {0}, {}));
    CHECK_THROWS(shape_error, "stack: shapes (2) and (0) differ", stack(named));
    CHECK_THROWS(value_error, "no tensors", concat(std::vector<vec<>>{}));
    CHECK_THROWS(shape_error, "(1, 2) and (1, 3)", concat(noise(1, 2), noise(1, 3), 0));
}

BOOST_AUTO_TEST_SUITE_END()
