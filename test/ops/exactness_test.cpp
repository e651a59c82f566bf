// Numbers pass through no type that loses them.
#include "support/check.hpp"

BOOST_AUTO_TEST_SUITE(exactness)

namespace {

using i64 = std::int64_t;
using u64 = std::uint64_t;
constexpr i64 nanoseconds = 1'700'000'000'000'000'001;
constexpr u64 top_bit = u64{1} << 63;
constexpr double endless = HUGE_VAL;

template <class U, class X>
concept has_conditional = requires(bool which, U number, const X& x) { which ? number : x; };

} // namespace

BOOST_AUTO_TEST_CASE(integers_are_subtracted_before_they_are_rounded) {
    const vec<i64> at = nanoseconds + vec<i64>{0, 10, 30, 60};
    const vec<> y{1, 2, 3, 4};
    BOOST_TEST(has(gradient(at), {4}, {10, 15, 25, 30}));
    BOOST_TEST(has(gradient(vec<unsigned>{4'000'000'003, 4'000'000'001, 4'000'000'002}), {3},
                   {-2, -0.5, 1}));
    BOOST_TEST(has(gradient(vec<int>{INT32_MIN, INT32_MAX}), {2}, {0x1p32, 0x1p32}));
    BOOST_TEST((has(trapezoid(y, at), {}, {170}) && has(trapezoid(y, flip(at, 0)), {}, {-130})));
    BOOST_TEST(has(trapezoid(stack(y, -y, 1), at, 0), {2}, {170, -170}));
    BOOST_TEST(has(trapezoid(vec<int>{1'000'000'001, -1'000'000'000}), {}, {0.5}));
    BOOST_TEST(has(interp(at + 5, at, y), {4}, {1.5, 2.25, 3 + 1 / 6., 4}, 1e-6));
    BOOST_TEST(
        has(interp(1.7e9 + 2.5, vec<int>{1'700'000'000, 1'700'000'010}, y(slice(2))), {}, {1.25}));
    BOOST_TEST(has(interp(vec<i64>{-1, 2}, vec<u64>{0, 4, top_bit}, y(slice(3))), {2}, {1, 1.5}));
    BOOST_TEST(
        has(softmax(vec<i64>{nanoseconds, nanoseconds + 1}, 0), {2}, {0.2689414, 0.7310586}, 1e-6));
    BOOST_TEST((has(var(at), {}, {525}) && has(layer_norm(at(slice(2)), 0.), {2}, {-1, 1})));
    BOOST_TEST(has(ten::linspace<i64>(at(3), at(0), 4) - at(0), {4}, {60, 40, 20, 0}));
    BOOST_TEST(has(interp(0.5f, vec<>{0, 1}, vec<>{-3e38f, 3e38f}), {}, {0}));
    BOOST_TEST(has(layer_norm(vec<int>{1'700'000'000, 1'700'000'002}, 0.), {2}, {-1, 1}));
}

BOOST_AUTO_TEST_CASE(a_search_compares_values) {
    const vec<u64> table{1, 5, top_bit, UINT64_MAX};
    const vec<i64> signed_values{-1, 7, INT64_MAX};
    BOOST_TEST((has(searchsorted(table, 7), {}, {2}) &&
                has(searchsorted(table, signed_values), {3}, {0, 2, 2})));
    BOOST_TEST(has(searchsorted(signed_values, table, ten::right), {4}, {1, 1, 3, 3}));
    BOOST_TEST(has(searchsorted(vec<int>{16'777'216, 16'777'217}, 0x1p24f, ten::right), {}, {1}));
    BOOST_TEST(
        has(searchsorted(signed_values, vec<double>{-0x1p63, 7, 0x1p63, NAN}), {4}, {0, 1, 3, 3}));
    BOOST_TEST(has(searchsorted(vec<double>{0x1p53}, vec<i64>{i64{1} << 53, (i64{1} << 53) + 1}),
                   {2}, {0, 1}));
    BOOST_TEST(has(isin(signed_values, table), {3}, {0, 0, 0}));
    BOOST_TEST(has(isin(vec<int>{16'777'216, 16'777'217}, vec<>{0x1p24f}), {2}, {1, 0}));
    BOOST_TEST(has(histogram(table, vec<i64>{-3, 4, INT64_MAX}).counts, {2}, {1, 1}));
    BOOST_TEST(
        has(histogram(vec<int>{16'777'216, 16'777'217}, vec<>{0, 0x1p24f}).counts, {1}, {1}));
    CHECK_THROWS(value_error, "9223372036854775808 is too large", bincount(table(slice(3))));
}

BOOST_AUTO_TEST_CASE(interp_beside_infinities_is_numpys) {
    const vec<double> points{0, 1, 2, 3, 4, 5, 6},
        values{-endless, -2, endless, 1, endless, endless, -endless};
    BOOST_TEST(has(interp(vec<double>{0.5, 1, 1.5, 2.5, 4.5, 5.5}, points, values), {6},
                   {-endless, -2, endless, endless, endless, nan_f}));
    BOOST_TEST(has(interp(vec<double>{-endless, -5, 5, endless}, vec<double>{-endless, 0, endless},
                          vec<double>{1, 2, 3}),
                   {4}, {1, 2, 2, 3}));
}

BOOST_AUTO_TEST_CASE(quantiles_ascend) {
    const vec<double> q = ten::linspace<double>(0, 1, 1001);
    for (const vec<double>& x :
         {vec<double>{0.7, 0.1 * 7, 0.2, 0.1 + 0.2, 0.3, 0.9}, vec<double>{-1.7e308, 1.7e308},
          vec<double>{5e-324, 1e-323, 2e-323}, vec<double>{-endless, 1, 2, endless}}) {
        const auto found = quantile(x, q);
        BOOST_TEST((std::ranges::is_sorted(found) && !any(isnan(found)).item()));
        BOOST_TEST((found(0) == min(x).item() && found(-1) == max(x).item()));
    }
}

BOOST_AUTO_TEST_CASE(a_narrow_histogram_agrees_with_its_edges) {
    for (const index_t bins : {1, 3, 10, 16, 17, 1000})
        for (const vec<>& x :
             {vec<>(1e6 + ten::arange<float>(17) / 16), vec<>{1e9, 1e9}, vec<>{0, 1e-44f}}) {
            const auto [counts, edges] = histogram(x, bins);
            BOOST_TEST((array_equal(counts, histogram(x, edges).counts) &&
                        sum(counts).item() == x.size()));
        }
}

using narrow_floats = std::tuple<ten::half, ten::bfloat16>;
BOOST_AUTO_TEST_CASE_TEMPLATE(uniform_numbers_stay_below_one, T, narrow_floats) {
    const vec<T> x = ten::random::uniform<T>(ten::random::key(3), 50'000);
    BOOST_TEST(has(max(x), {}, {1 - std::ldexp(1., -std::numeric_limits<T>::digits)}));
    BOOST_TEST(has(mean(x), {}, {0.5}, 0.01));
    static_assert(typed<decltype(ten::random::normal<T>(ten::random::key(3))), T>);
}

BOOST_AUTO_TEST_CASE(a_conditional_does_not_truncate) {
    const vec<> x{0.25, 0.75};
    static_assert(!has_conditional<int, decltype(mean(x))> &&
                  !has_conditional<bool, decltype(sum(x) / 2)>);
    static_assert(!has_conditional<int, decltype(argmax(x))> &&
                  !has_conditional<int, ten::view<float>>);
    static_assert(!has_conditional<float, ten::any_expression<double>> &&
                  !has_conditional<int, ten::tensor<float>>);
    static_assert(!has_conditional<int, decltype(sum(ten::cast<ten::half>(x)))>);
    BOOST_TEST((x.empty() ? 0.f : mean(x)) == 0.5f);
    BOOST_TEST((x.empty() ? 0. : mean(x)) == 0.5);
    BOOST_TEST(std::abs(mean(x)) == 0.5f);
}

BOOST_AUTO_TEST_SUITE_END()
