// Faults that users of other tensor libraries have reported, each with the right result. Those of
// files, of mixed flags and of macros are in io/ and build/, and that of matmul in eager_test.cpp.
#include "support/check.hpp"

#include <cmath>

BOOST_AUTO_TEST_SUITE(pitfalls)

namespace {

auto scaled(const vec<>& x) {
    const float c = 3;
    const auto product = x * c;
    const auto shifted = product - min(product);
    return cumsum(shifted, 0);
}

bool is_negative_zero(float x) { return x == 0 && std::signbit(x); }

} // namespace

BOOST_AUTO_TEST_CASE(empty_axes) {
    const mat<> x = ten::zeros<float>(0, 3), y = transpose(x);
    BOOST_TEST(has(mean(x, 1), {0}, {}));
    BOOST_TEST(has(mean(x, 0), {3}, {nan_f, nan_f, nan_f}));
    BOOST_TEST(has(prod(x, 0), {3}, {1, 1, 1}));
    BOOST_TEST(has(max(y, 0), {0}, {}));
    CHECK_THROWS(empty_error, "max", max(y, 1));
    const auto [values, indices] = cummax(ten::zeros<float>(2, 0), 1);
    BOOST_TEST((has(values, {2, 0}, {}) && has(indices, {2, 0}, {})));
    BOOST_TEST(has(reshape(ten::zeros<float>(0, 6), -1, 3), {0, 3}, {}));
    CHECK_THROWS(shape_error, "reshape", reshape(ten::zeros<float>(0, 6), 0, -1));
    BOOST_TEST(has(ten::ones<float>(0, 1) + ten::ones<float>(1, 3), {0, 3}, {}));
    CHECK_THROWS(shape_error, "add", ten::ones<float>(0) + ten::ones<float>(2));
}

BOOST_AUTO_TEST_CASE(an_axis_on_rank_0) {
    const ten::tensor<float> x = 7;
    BOOST_TEST(
        (has(cumsum(x, 0), {}, {7}) && has(argmax(x, 0), {}, {0}) && has(softmax(x, 0), {}, {1})));
    CHECK_THROWS(axis_error, "sum", sum(x, 1));
}

BOOST_AUTO_TEST_CASE(an_empty_input_with_an_output_that_is_not) {
    vec<> z = ten::full(nan_f, 4);
    z = sum(ten::ones<float>(0, 4), 0);
    BOOST_TEST(has(z, {4}, {0, 0, 0, 0}));
}

BOOST_AUTO_TEST_CASE(overlap) {
    mat<> x{{1, 2}, {5, 9}};
    x += transpose(x);
    BOOST_TEST(has(x, {2, 2}, {2, 7, 7, 18}));
    vec<> v{1, 2, 3, 4};
    v(slice(1, _)) = v(slice(-1));
    BOOST_TEST(has(v, {4}, {1, 1, 2, 3}));

    x = {{1, 2, 6}, {4, 4, 7}};
    index_t calls = 0;
    x -= mean(map(counter{&calls}, x), 1, keepdims);
    BOOST_TEST(has(x, {2, 3}, {-2, -1, 3, -1, -1, 2}));
    BOOST_TEST(calls == 6);
}

BOOST_AUTO_TEST_CASE(a_returned_expression) {
    const vec<> x{2, 1, 4};
    BOOST_TEST(has(scaled(x), {3}, {3, 3, 12}));
}

BOOST_AUTO_TEST_CASE(rounding_in_long_sums) {
    BOOST_TEST(has(var(vec<>{10000, 10001, 10002}), {}, {0.6666667}, 1e-7));
    constexpr index_t count = is_optimised ? (1 << 24) + (1 << 20) : 1 << 12;
    const auto ones = ten::ones<float>(count, 2);
    BOOST_TEST(has(sum(ones, 0), {2}, {count, count}));
    BOOST_TEST(has(cumsum(ones, 0)(-1), {2}, {count, count}));
}

BOOST_AUTO_TEST_CASE(nan_ties_and_infinities) {
    BOOST_TEST(has(argmax(vec<>{2, nan_f, 9, nan_f}), {}, {1}));
    BOOST_TEST(has(cummax(vec<>{2, 2, nan_f, 9, nan_f}, 0).indices, {5}, {0, 1, 2, 2, 4}));
    BOOST_TEST(has(max(vec<>{-inf, -inf}), {}, {-inf}));
    BOOST_TEST(has(logsumexp(vec<>{-inf, -inf}), {}, {-inf}));
    BOOST_TEST(has(softmax(vec<>{-inf, -inf, 0, 0}, 0), {4}, {0, 0, 0.5, 0.5}));
    const vec<> zeros = ten::zeros<float>(19), larger = maximum(zeros, -zeros);
    BOOST_TEST(std::ranges::count_if(larger, is_negative_zero) % 19 == 0);
}

BOOST_AUTO_TEST_CASE(integers) {
    BOOST_TEST(has(-vec<std::uint8_t>{3} < 4, {1}, {0}));
    const auto total = sum(vec<std::uint8_t>{200, 200, 200});
    static_assert(typed<decltype(total), std::int64_t>);
    BOOST_TEST(total.item() == 600);
    BOOST_TEST(has(floor_divide(vec<int>{INT32_MIN}, -1), {1}, {INT32_MIN}));
    CHECK_THROWS(value_error, "floor_divide: integer division by zero",
                 eval(floor_divide(vec<int>{1}, 0)));
    CHECK_THROWS(value_error, "fmod", eval(fmod(vec<int>{1}, 0)));
    constexpr index_t many = (index_t{1} << (is_optimised ? 31 : 16)) + 5;
    BOOST_TEST(sum(ten::broadcast_to(1, many)).item() == many);
}

BOOST_AUTO_TEST_CASE(slices_clamp) {
    const auto x = ten::arange(4);
    BOOST_TEST(has(x(slice(9, 0, -1)), {3}, {3, 2, 1}));
    BOOST_TEST(has(x(slice(9, 12)), {0}, {}));
}

BOOST_AUTO_TEST_CASE(the_faults_of_xsimd_do_not_show) {
    BOOST_TEST(has(pow(vec<>{0, 7, 1}, vec<>{0, 2, nan_f}), {3}, {1, 49, 1}));
    BOOST_TEST(has(fmod(vec<>{1e10f, 5}, vec<>{3, inf}), {2}, {1, 5}));
    BOOST_TEST(has(remainder(vec<>{-1e10f, 5}, vec<>{3, inf}), {2}, {2, 5}));
    BOOST_TEST(has(minimum(vec<>{1, nan_f}, vec<>{nan_f, 1}), {2}, {nan_f, nan_f}));
    BOOST_TEST(has(exp(vec<>{88.5f, -100}) / vec<>{2.7230878e38f, 3.8e-44f}, {2}, {1, 1}, 1e-6));
    const vec<> zero{-0.f}, small{-0.25f};
    for (const float x : eval(concat(expm1(zero), log1p(zero), ceil(small), trunc(small))))
        BOOST_TEST(is_negative_zero(x));
    const vec<> x{1, 1, 0, 0}, y{1, 0, 1, 0};
    BOOST_TEST(has((x > 0) ^ (y > 0), {4}, {0, 1, 1, 0}));
}

BOOST_AUTO_TEST_SUITE_END()
