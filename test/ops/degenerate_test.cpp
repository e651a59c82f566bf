// Rank 0 and zero extent, through every op.
#include "support/check.hpp"

using ten::axis;

BOOST_AUTO_TEST_SUITE(degenerate)

namespace {

using no_rows = ten::tensor<float, 0, 3>;
static_assert(typed<decltype(exp(no_rows{}) + mat<>{}), float, 0, 3> &&
              typed<decltype(sum(no_rows{}, axis<1>)), float, 0>);
static_assert(typed<decltype(softmax(no_rows{}, 0)), float, 0, 3> &&
              typed<decltype(flatten(no_rows{})), float, 0>);
static_assert(ten::statically_empty<decltype(no_rows{}(slice(1, 2)))> &&
              ten::statically_empty<decltype(diagonal(no_rows{}, 1))>);

/// A formula that uses every elementwise op.
template <ten::expression X> auto everything(const X& x) {
    const auto n = ten::cast<int>(x);
    const auto bits = (((n & 3) | (~n ^ 1)) << 1) >> 1;
    return where(!(x < 0), clamp(minimum(x, 9) + maximum(x, 0), 0, 99), -x) *
               tanh(exp(log(sqrt(square(abs(x)))))) / 2 -
           bits % 5 + map(std::negate{}, x);
}

} // namespace

BOOST_AUTO_TEST_CASE(elementwise_ops) {
    BOOST_TEST(has(everything(ten::tensor<float>(7)), {}, {7 * std::tanh(7.0) - 7}, 1e-6));
    BOOST_TEST(has(everything(no_rows{}), {0, 3}, {}));
    BOOST_TEST(has(everything(ten::wrap(static_cast<const float*>(nullptr), 2, 0)), {2, 0}, {}));
    BOOST_TEST(has(ten::ones<float>(0, 1) + ten::ones<float>(1, 3), {0, 3}, {}));
    CHECK_THROWS(shape_error, "(0) and (2)", ten::ones<float>(0) + ten::ones<float>(2));
}

BOOST_AUTO_TEST_CASE(reductions_of_rank_0) {
    const ten::tensor<float> x = 7;
    for (const int k : {0, -1}) {
        BOOST_TEST(
            has(sum(x, k) + prod(x, k, keepdims) + mean(x, k) + min(x, k) + max(x, k, keepdims), {},
                {35}));
        BOOST_TEST(has(var(x, k) + stddev(x) + argmin(x, k) + argmax(x, k, keepdims), {}, {0}));
        BOOST_TEST(has(any(x, k) & all(x, k), {}, {1}));
        BOOST_TEST(has(softmax(x, k) + reduce(x, 0, std::plus{}, k), {}, {8}));
    }
    BOOST_TEST(has(argmax(sum(vec<>{1, 2}), axis<0>) + var(sum(vec<>{1, 2})), {},
                   {0})); // through the planner
    CHECK_THROWS(axis_error, "rank 0", sum(x, 1));
    CHECK_THROWS(axis_error, "repeat", sum(x, {0, -1}));
    CHECK_THROWS(axis_error, "softmax", softmax(x, -2));
}

BOOST_AUTO_TEST_CASE(shape_ops_of_rank_0) {
    const ten::tensor<float> x = 7;
    BOOST_TEST(has(transpose(matrix_transpose(flip(squeeze(moveaxis(x, 0, -1), 0), -1))), {}, {7}));
    BOOST_TEST(has(permute(reshape(x), ten::axes<>)(ellipsis), {}, {7}));
    BOOST_TEST(has(expand_dims(flatten(x), -1), {1, 1}, {7}));
    BOOST_TEST(has(sliding_window(x, 1, 0), {1}, {7}));
    BOOST_TEST(has(broadcast_to(x, 0), {0}, {}));
}

using empty_types = std::tuple<no_rows, ten::tensor<float, dyn, 3>>;
BOOST_AUTO_TEST_CASE_TEMPLATE(reductions_over_an_empty_axis, X, empty_types) {
    const X x;
    const auto each_is = [](const auto& result, double value) {
        return has(result, {3}, {value, value, value});
    };
    BOOST_TEST(each_is(sum(x, axis<0>), 0));
    BOOST_TEST(each_is(prod(x, 0), 1));
    BOOST_TEST(each_is(mean(x, 0), nan_f));
    BOOST_TEST(each_is(var(x, axis<0>), nan_f));
    BOOST_TEST(each_is(any(x, 0), 0));
    BOOST_TEST(each_is(all(x, 0), 1));
    BOOST_TEST(each_is(min(x, axis<0>, ten::initial(4)), 4));
    BOOST_TEST(has(sum(softmax(x, 1)), {}, {0}));
    BOOST_TEST(has(mean(x, 1), {0}, {}));
    BOOST_TEST(has(argmax(x, 1), {0}, {}));
    BOOST_TEST(has(softmax(x, 0), {0, 3}, {}));
    CHECK_THROWS(empty_error, "max: an empty axis of shape (0, 3)", max(x, 0));
    CHECK_THROWS(empty_error, "argmin", argmin(x, 0));
}

BOOST_AUTO_TEST_CASE(an_empty_input_still_writes_the_identity) {
    mat<> y = ten::full(nan_f, 2, 40);
    y(0) = sum(ten::ones<float>(0, 40), 0);
    y(1) = sum(ten::ones<float>(40, 0), 1);
    BOOST_TEST(has(y, {2, 40}, std::vector<double>(80, 0.0)));
}

BOOST_AUTO_TEST_CASE(shape_ops_of_empty_tensors) {
    const auto x = ten::zeros<float>(0, 6);
    BOOST_TEST(has(reshape(x, -1, 3), {0, 3}, {}));
    BOOST_TEST(has(reshape(transpose(x), 2, -1), {2, 0}, {}));
    BOOST_TEST(has(flip(x)(_, 4), {0}, {}));
    BOOST_TEST(has(diagonal(x), {0}, {}));
    BOOST_TEST(has(sum(reshape(x + 1, 2, 0), 1), {2}, {0, 0}));
    CHECK_THROWS(shape_error, "could be anything", reshape(x, 0, -1));
    CHECK_THROWS(index_error, "extent 0", x(0));
}

BOOST_AUTO_TEST_SUITE_END()
