#include "support/check.hpp"

#include <cmath>

BOOST_AUTO_TEST_SUITE(elementwise)

namespace {

using std::declval;
using i8 = std::int8_t;
using u8 = std::uint8_t;
using i64 = std::int64_t;
using u64 = std::uint64_t;

template <class A, class B>
using sum_t = typename decltype(declval<A>() + declval<B>())::value_type;
static_assert(std::same_as<sum_t<vec<u8>, vec<i8>>, std::int16_t> &&
              std::same_as<sum_t<vec<i64>, vec<float>>, float>);
static_assert(std::same_as<sum_t<vec<float>, double>, float> &&
              std::same_as<sum_t<vec<float>, ten::tensor<double>>, double>);
static_assert(std::same_as<sum_t<vec<int>, double>, double> &&
              std::same_as<sum_t<vec<u8>, float>, float>);
static_assert(std::same_as<sum_t<vec<u8>, int>, u8> && std::same_as<sum_t<vec<bool>, int>, i64> &&
              std::same_as<sum_t<vec<bool>, bool>, bool>);
static_assert(std::same_as<sum_t<vec<double>, vec<std::complex<float>>>, std::complex<double>>);
static_assert(typed<decltype(vec<int>{} / 2), float, dyn> &&
              typed<decltype(sqrt(vec<u8>{})), float, dyn>);
static_assert(
    typed<decltype(ten::tensor<float, 1, 3>{} + ten::tensor<float, 2, 1, dyn>{}), float, 2, 1, 3>);
static_assert(typed<decltype(ten::tensor<float, 0>{} * vec<>{}), float, 0>);

/// The values over and over, long enough for a kernel's wide loop, its narrow one and its tail.
template <class T> vec<T> cycled(std::initializer_list<T> values) {
    auto result = ten::empty<T>(157);
    for (std::size_t k = 0; k < 157; ++k) result(k) = values.begin()[k % values.size()];
    return result;
}

template <ten::expression X> verdict cycles(const X& x, std::initializer_list<double> values) {
    return compare(to_naive(x), to_naive(cycled(values)), 0);
}

} // namespace

BOOST_AUTO_TEST_CASE(arithmetic_and_comparison) {
    const auto a = cycled<float>({1, -2, 7, nan_f}), b = cycled<float>({4, -2, -4, 1});
    BOOST_TEST(cycles(-a * b + (+a) / b - 1, {-4.75, -4, 25.25, nan_f}));
    BOOST_TEST(cycles(a % b, {1, 0, -1, nan_f}));
    BOOST_TEST(
        cycles((a < b) + 2 * (a <= b) + 4 * (a == b) + 8 * (a != b) + 16 * (a >= b) + 32 * (a > b),
               {11, 22, 56, 8}));
    BOOST_TEST(cycles(square(abs(a)) + sqrt(abs(b * 4 * b)), {9, 8, 57, nan_f}));
}

BOOST_AUTO_TEST_CASE(selection_propagates_nan) {
    const auto a = cycled<float>({1, nan_f, 5, -inf}), b = cycled<float>({2, 0, nan_f, -3});
    BOOST_TEST(cycles(maximum(a, b), {2, nan_f, nan_f, -3}));
    BOOST_TEST(cycles(minimum(a, b), {1, nan_f, nan_f, -inf}));
    BOOST_TEST(cycles(clamp(a, 0, 2), {1, nan_f, 2, 0}));
    BOOST_TEST(cycles(where(b, a, 9), {1, 9, 5, -inf}));
    const vec<> zeros = ten::zeros<float>(51), larger = maximum(zeros, vec<>(-zeros));
    BOOST_TEST(std::ranges::count_if(larger, [](float x) { return std::signbit(x); }) % 51 == 0);
}

BOOST_AUTO_TEST_CASE(truth_values) {
    const auto p = cycled({true, true, false, false});
    const auto x = cycled<double>({1, 0, 2, 0});
    const auto y = cycled<std::int16_t>({1, 2, 3, 4});
    BOOST_TEST(cycles(p && x, {1, 0, 0, 0}));
    BOOST_TEST(cycles(!p || y == 2, {0, 1, 1, 1}));
    BOOST_TEST(cycles(~p ^ (x > 0), {1, 0, 0, 1}));
    BOOST_TEST(cycles(where(x > 0, p, y > 3) + (p * false), {1, 0, 0, 1}));
    const vec<> none;
    const bool has_positive = !none.empty() && max(none) > 0; // short-circuits
    BOOST_TEST(!has_positive);
}

BOOST_AUTO_TEST_CASE(integers_wrap) {
    const auto bytes = cycled<u8>({3, 200});
    const auto ints = cycled<int>({INT32_MIN, INT32_MAX});
    BOOST_TEST(cycles(-bytes < 60, {0, 1}));
    BOOST_TEST(cycles(bytes * bytes + 250, {3, 58}));
    BOOST_TEST(cycles(abs(ints) + 1, {INT32_MIN + 1, INT32_MIN}));
    BOOST_TEST(cycles(cycled<i64>({INT64_MAX, 3}) * 2, {-2, 6}));
    BOOST_TEST(cycles(square(cycled<std::uint16_t>({65535})), {1}));
    BOOST_TEST(cycles(ints % cycled<int>({-1, -10}), {0, -3}));
    CHECK_THROWS(value_error, "division by zero", eval(ints % cycled<int>({1, 0})));
    CHECK_THROWS(value_error, "300 does not fit", clamp(bytes, 0, 300));
}

BOOST_AUTO_TEST_CASE(integers_compare_by_value) {
    BOOST_TEST(cycles(cycled<u8>({0, 255}) > -1, {1, 1}));
    BOOST_TEST(cycles(cycled<u64>({0, UINT64_MAX, 1}) > cycled<i8>({-1, -1, 2}), {1, 1, 0}));
    BOOST_TEST(cycles(-1 == cycled<u64>({UINT64_MAX}), {0}));
}

using shifted_types = std::tuple<i8, std::int16_t, int, i64>;
BOOST_AUTO_TEST_CASE_TEMPLATE(shifts_past_the_width_are_defined, T, shifted_types) {
    const auto x = cycled<T>({5, -8, 5, -8, 5}), by = cycled<T>({1, 2, 64, 100, -1});
    BOOST_TEST(cycles(x << by, {10, -32, 0, 0, 0}));
    BOOST_TEST(cycles(x >> by, {2, -2, 0, -1, 0}));
}

BOOST_AUTO_TEST_CASE(casts_saturate) {
    const auto x = cycled<float>({-1.9f, 200.7f, 3e9f, -inf, nan_f});
    BOOST_TEST(cycles(ten::cast<int>(x), {-1, 200, INT32_MAX, INT32_MIN, 0}));
    BOOST_TEST(cycles(ten::cast<u8>(x), {0, 200, 255, 0, 0}));
    BOOST_TEST(cycles(ten::cast<std::uint32_t>(x), {0, 200, 3e9, 0, 0}));
    BOOST_TEST(cycles(ten::cast<i64>(x), {-1, 200, 3e9, -0x1p63, 0}));
    BOOST_TEST(cycles(ten::cast<i8>(ten::cast<double>(x)), {-1, 127, 127, -128, 0}));
    BOOST_TEST(cycles(ten::cast<bool>(x), {1, 1, 1, 1, 1}));
    BOOST_TEST(cycles(ten::cast<u8>(cycled<i64>({-1, 258})) * 0.5, {127.5, 1}));
}

BOOST_AUTO_TEST_CASE(user_functions) {
    const auto x = cycled<float>({1, 2});
    const auto n = cycled<int>({6, 3});
    index_t calls = 0;
    const auto quotient = [&calls, offset = std::vector<int>{1}](float a, int b, int c) {
        ++calls;
        return a + static_cast<float>(c / b + offset[0]); // NOLINT(bugprone-integer-division)
    };
    BOOST_TEST(cycles(map(quotient, x, n, 12), {4, 7}));
    BOOST_TEST(calls == x.size());

    bool saw_batch = false;
    const auto twice = ten::vectorized([&](auto a) {
        saw_batch = saw_batch || !std::same_as<decltype(a), float>;
        return a + a;
    });
    BOOST_TEST(cycles(map(twice, x), {2, 4}));
    BOOST_TEST(saw_batch == has_simd());
    BOOST_TEST(cycles(map(ten::vectorized(std::less{}), x, 2.f), {1, 0}));
    BOOST_CHECK_THROW(eval(map([](float) -> float { throw std::domain_error("mine"); }, x)),
                      std::domain_error);
}

using divisible = std::tuple<std::int8_t, std::uint16_t, std::int32_t, std::uint32_t, std::int64_t,
                             std::uint64_t>;

BOOST_AUTO_TEST_CASE_TEMPLATE(integer_lanes_divide_exactly, T, divisible) {
    std::vector<T> values{std::numeric_limits<T>::min(), std::numeric_limits<T>::max()};
    for (std::size_t bit = 0; bit < 8 * sizeof(T); ++bit)
        for (const std::uint64_t near :
             {(1ULL << bit) - 1, 1ULL << bit, 0 - (1ULL << bit), 3ULL << bit})
            values.push_back(static_cast<T>(near));
    for (const T by : values) {
        if (by == 0) continue;
        const vec<T> rests = fmod(ten::wrap(values), by);
        BOOST_TEST_REQUIRE(std::ranges::equal(rests, values,
                                              [&](T rest, T value) {
                                                  return rest ==
                                                         (std::cmp_equal(+by, -1) ? 0 : value % by);
                                              }),
                           "by " << +by);
    }
    CHECK_THROWS(value_error, "division by zero", eval(fmod(ten::wrap(values), T{0})));
}

BOOST_AUTO_TEST_CASE(complex_lanes_have_the_bits_of_single_values) {
    using complex = std::complex<double>;
    const double infinity = std::numeric_limits<double>::infinity();
    vec<complex> a = noise<double>(203) + flip(noise<double>(203), 0) * complex(0, 1),
                 b = roll(a, 7);
    a(slice(40, 44)) = vec<complex>{{infinity, infinity}, {1e300, 1e300}, {1e-300, 0}, {0, 0}};
    b(slice(40, 45)) = vec<complex>{{1, 0}, {1e300, -1e300}, {0, 1e-300}, {2, 1}, {0, 0}};
    const vec<complex> products = a * b, quotients = a / b;
    const auto is_same = [](complex x, complex y) {
        return x == y || (std::isnan(x.real() + x.imag()) && std::isnan(y.real() + y.imag()));
    };
    for (index_t k = 0; k < a.size(); ++k) {
        const ten::tensor<complex> x = a(k), y = b(k);
        BOOST_TEST_REQUIRE(
            (is_same(products(k), (x * y).item()) && is_same(quotients(k), (x / y).item())), k);
    }
    BOOST_TEST(std::isinf(products(40).real()));
    BOOST_TEST((quotients(41) == complex(0, 1) && quotients(42) == complex(0, -1)));
    BOOST_TEST(allclose((quotients * b)(slice(40)), a(slice(40)), 1e-14));
    BOOST_TEST(array_equal(real(b / 3), real(b) / 3));
}

BOOST_AUTO_TEST_SUITE_END()
