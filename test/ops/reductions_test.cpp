#include "support/check.hpp"

using ten::axes;
using ten::axis;

BOOST_AUTO_TEST_SUITE(reductions)

namespace {

using cube = ten::tensor<float, 2, 3, 4>;
static_assert(typed<decltype(sum(cube{}, axes<0, -1>)), float, 3> &&
              typed<decltype(sum(cube{}, axis<1>, keepdims)), float, 2, 1, 4>);
static_assert(typed<decltype(sum(cube{}, {0, 2})), float, dyn> &&
              typed<decltype(sum(cube{}, axes<>)), float, 2, 3, 4>);
static_assert(typed<decltype(sum(vec<bool>{})), index_t> &&
              typed<decltype(mean(vec<int>{})), float> && typed<decltype(max(vec<bool>{})), bool>);
static_assert(typed<decltype(var(vec<>{}, ten::dtype<double>, keepdims)), double, 1> &&
              typed<decltype(any(vec<>{})), bool>);

double relative_error(double got, double expected) { return std::abs(got / expected - 1); }

} // namespace

BOOST_AUTO_TEST_CASE(each_reduction) {
    const mat<> x{{1, 2, 6}, {4, 0, -1}};
    BOOST_TEST(has(sum(x), {}, {12}));
    BOOST_TEST(has(prod(x, 0), {3}, {4, 0, -6}));
    BOOST_TEST(has(mean(x, -1, keepdims), {2, 1}, {3, 1}));
    BOOST_TEST(has(var(x, 0), {3}, {2.25, 1, 12.25}));
    BOOST_TEST(has(stddev(x, 0), {3}, {1.5, 1, 3.5}));
    BOOST_TEST(has(min(x, axis<1>), {2}, {1, -1}));
    BOOST_TEST(has(max(x, {0, 1}), {}, {6}));
    BOOST_TEST(has(argmin(x), {}, {5}));
    BOOST_TEST(has(argmax(x, 0), {3}, {1, 0, 0}));
    BOOST_TEST(has(all(x, 1), {2}, {1, 0}));
    BOOST_TEST(has(any(x < 0, 1), {2}, {0, 1}));
    BOOST_TEST(has(sum(x, axes<>), {2, 3}, {1, 2, 6, 4, 0, -1}));
    CHECK_THROWS(axis_error, "mean: axis -3 is out of range for rank 2", mean(x, -3));
    CHECK_THROWS(axis_error, "(0, -2) repeat", sum(x, {0, -2}));
}

BOOST_AUTO_TEST_CASE(options) {
    const mat<> x{{1, 2, 6}, {-4, -3, -2}};
    BOOST_TEST(
        has(var(x, 1, keepdims, ten::correction(1), ten::dtype<double>), {2, 1}, {7, 1}, 1e-15));
    BOOST_TEST(has(var(x, 1, ten::correction(3)), {2}, {inf, inf}));
    BOOST_TEST(has(max(x, 1, ten::initial(0.f)), {2}, {6, 0}));
    BOOST_TEST(has(sum(x, ten::initial(10)), {}, {10}));
    BOOST_TEST(has(sum(x / 2, 1, ten::dtype<int>), {2}, {4, -4}));
}

BOOST_AUTO_TEST_CASE(integers) {
    const auto bytes = ten::full<std::uint8_t>(200, 70, 3);
    BOOST_TEST(has(sum(bytes, 0), {3}, {14000, 14000, 14000}));
    BOOST_TEST(has(mean(bytes), {}, {200}));
    BOOST_TEST(has(var(vec<index_t>{1000000000001, 1000000000003}), {}, {1}));
    auto long_row = ten::zeros<std::int8_t>(100000);
    long_row(99001) = long_row(99500) = 3;
    BOOST_TEST(has(argmax(long_row), {}, {99001}));
}

BOOST_AUTO_TEST_CASE(a_users_op) {
    const mat<int> x = reshape(ten::arange<int>(200), 2, 100);
    BOOST_TEST(has(reduce(x, 0, std::bit_or{}, 1), {2}, {127, 255}));
    BOOST_TEST(has(reduce(x, 0, ten::vectorized(std::plus{}), {0, 1}, keepdims, ten::initial(100)),
                   {1, 1}, {20000}));
    BOOST_TEST(has(reduce(x > 0, true, std::logical_and{}, 1), {2}, {0, 1}));
}

BOOST_AUTO_TEST_CASE(nan_wins_and_ties_go_to_the_first) {
    for (const int length : {4, 37, 300}) {
        for (int place = 0; place + 2 < length; place += 1 + length / 40) {
            mat<> x = ten::full(2.f, length, 9);
            x(place) = nan_f;
            x(place + 1) = 9;
            x(place + 2) = nan_f;
            const mat<> t = transpose(x);
            const std::vector<double> places(9, place), nans(9, nan_f);
            BOOST_TEST((has(argmax(x, 0), {9}, places) && has(argmax(t, 1), {9}, places) &&
                        has(argmin(t, 1), {9}, places)));
            BOOST_TEST((has(max(x, 0), {9}, nans) && has(max(t, 1), {9}, nans) &&
                        has(min(t, 1), {9}, nans)));
        }
    }
}

BOOST_AUTO_TEST_CASE(infinities) {
    BOOST_TEST(has(max(vec<>{-inf, -inf}), {}, {-inf}));
    BOOST_TEST(has(argmax(ten::full(-inf, 3, 77), 1), {3}, {0, 0, 0}));
    BOOST_TEST(has(softmax(vec<>{-inf, -inf, 0, 0}, 0), {4}, {0, 0, 0.5, 0.5}));
    BOOST_TEST(has(var(vec<>{1, inf}), {}, {nan_f}));
}

BOOST_AUTO_TEST_CASE(variance_survives_a_large_mean) {
    BOOST_TEST(has(var(vec<>{10000, 10001, 10002}), {}, {2.0 / 3}, 1e-7));
    const vec<double> x = 1e12 + ten::arange<double>(10000);
    BOOST_TEST(relative_error(var(x), (1e8 - 1) / 12) < 1e-13);
}

BOOST_AUTO_TEST_CASE(float_variance_is_accurate_wherever_a_row_starts) {
    for (const index_t length : {70, 333, 2500}) {
        const vec<> plain = noise(length), ramp = ten::arange<float>(length);
        // An outlier, a step, a trend, a spread of a few ulp, and squares that leave float's range.
        mat<> x = ten::empty<float>(7, length);
        x(ellipsis) = plain;
        x(0, 0) = 1e6f;
        x(1, slice(64)) = 1000.1f;
        x(2) = ramp * 0.1f;
        x(3) = plain * 0.003f + 1e4f;
        x(4) *= 1e25f;
        x(5) *= 1e-25f;
        x(6) = 0.1f;
        const vec<> stored = stddev(x, 1), computed = stddev(-x, 1);
        for (index_t row = 0; row < 6; ++row)
            BOOST_TEST(relative_error(stored(row), std::sqrt(var(to_naive(x(row))).values[0])) <
                       4e-7);
        BOOST_TEST(stored.data()[6] == 0);
        BOOST_TEST(array_equal(stored, computed));
        BOOST_TEST(all(var(broadcast_to(x(_, 1, newaxis), 7, length), 1) == 0).item());
    }
}

BOOST_AUTO_TEST_CASE(the_first_extreme_of_a_long_row_is_found_at_any_place) {
    constexpr index_t length = 4200;
    for (index_t at = 0; at < length; at += at < 70 || at > 4090 ? 1 : 61) {
        vec<> x = noise(length);
        x(slice(at, _, 37)) = 9;
        BOOST_TEST(argmax(x).item() == at);
        BOOST_TEST(argmin(ten::cast<std::int8_t>(-x)).item() == at);
        x(slice(at, _, 101)) = nan_f;
        BOOST_TEST(argmax(x).item() == at);
    }
    BOOST_TEST(has(argmax(broadcast_to(noise(3, 1), 3, length), 1), {3}, {0, 0, 0}));
}

BOOST_AUTO_TEST_CASE(long_float_sums_are_accurate_along_any_axis) {
    constexpr index_t count = is_optimised ? 1 << 25 : 1 << 16, period = 1 << 12;
    const mat<> some = noise(period, 1) * 0.01f + 0.1f;
    const naive::array exact = to_naive(some);
    const auto check = [&](const auto& x, int first, int second) {
        BOOST_TEST(relative_error(sum(x, {first, second})(0),
                                  sum(exact).values[0] * count / period) < 1e-6);
        BOOST_TEST(relative_error(mean(x, {first, second})(0), mean(exact).values[0]) < 1e-6);
        BOOST_TEST(relative_error(var(x, {first, second})(0), var(exact).values[0]) < 1e-6);
    };
    const mat<> wide = broadcast_to(some, period, 8);
    check(broadcast_to(some, count / period, period, 1), 0, 1);
    check(broadcast_to(transpose(some)(_, _, newaxis), 1, period, count / period), 1, 2);
    check(broadcast_to(wide, count / period, period, 8), 0, 1);
    constexpr index_t ones = count / 2 + count / 32; // a float sum of them stalls at 2^24
    BOOST_TEST(has(sum(ten::broadcast_to(1.f, ones, 2), 0), {2}, {ones, ones}));
    BOOST_TEST(sum(ten::broadcast_to(1, 64 * count + 5)).item() == 64 * count + 5);
}

// Whole numbers keep every sum exact. The sizes end bands, chains and steps at each kind of place.
BOOST_AUTO_TEST_CASE(either_input_may_be_the_same_for_all_results) {
    for (const index_t rows : {3, 16, 17, 64, 65, 101, 150}) {
        for (const index_t columns : {37, 125, 1500}) {
            BOOST_TEST_CONTEXT(rows << " x " << columns) {
                const mat<> a = round(noise(rows, columns) * 9), w = round(noise(rows, 1) * 5);
                const mat<> spread = broadcast_to(w, rows, columns);
                const vec<> weighted = sum(a * spread, 0);
                BOOST_TEST(all(sum(a * w, 0) == weighted).item());
                BOOST_TEST(all(sum(w * a, 0) == weighted).item());
                BOOST_TEST(all(sum(w - a, 0) == sum(w) - sum(a, 0)).item());
                BOOST_TEST(all(max(a - w, 0) == max(a - spread, 0)).item());

                const vec<> signal = round(noise(1, columns + rows - 1)(0) * 9);
                const auto windows = sliding_window(signal, rows, 0);
                vec<> filtered = ten::zeros<float>(columns);
                for (index_t k = 0; k < rows; ++k) filtered += windows(_, k) * w(k, 0);
                BOOST_TEST(all(sum(windows * w(_, 0), 1) == filtered).item());
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(small_static_shapes) {
    const ten::tensor<float, 2, 3> x{{1, 2, 6}, {4, 0, -1}};
    const naive::array reference = to_naive(x);
    BOOST_TEST(compare(to_naive(softmax(x, axis<1>)), softmax(reference, 1), 1e-6));
    BOOST_TEST(compare(to_naive(var(transpose(x), axis<1>)), var(reference, 0), 1e-6));
    const ten::tensor<float, 4, 4> even = noise(4, 4);
    for (const int k : {0, 1})
        BOOST_TEST(compare(to_naive(softmax(even, k)), softmax(to_naive(even), k), 1e-6));
    const ten::tensor<float, 2, 2> square{{1, 7}, {7, 3}};
    BOOST_TEST(has(argmax(square), {}, {1}));
    for (const int k : {0, 1}) BOOST_TEST(has(argmin(square, k), {2}, {0, 1}));
}

BOOST_AUTO_TEST_CASE(any_and_all_stop_once_they_are_decided) {
    mat<> x = ten::ones<float>(600, 1000);
    index_t calls = 0;
    const auto counted = map(counter{&calls}, x);
    for (const index_t row : {0, 20, 599}) {
        x(row, 998) = -1;
        const auto stops = [&](bool holds) {
            return holds && std::exchange(calls, 0) < 1000 * row + 70000;
        };
        BOOST_TEST(stops(any(counted < 0).item()));
        BOOST_TEST(stops(!all(counted(_, slice(_, _, 2)) > 0).item()));
        BOOST_TEST(stops(any(counted < min(x, 1, keepdims) / 2).item()));
        BOOST_TEST(stops(!allclose(counted, 1)));
        const auto [negative, total] = eval(any(x < 0), sum(x));
        BOOST_TEST((negative.item() && total.item() == 599998));
        BOOST_TEST(has(nonzero(any(x < 0, 1)), {1, 1}, {static_cast<double>(row)}));
        x(row, 998) = 1;
    }
    BOOST_TEST((all(counted > 0).item() && calls == x.size()));
}

namespace {

/// Whether each statistic of a matrix of one value is exact, along each axis.
template <class T> bool keeps_a_constant(T value, index_t rows, index_t columns) {
    const mat<T> x = ten::full(value, rows, columns);
    bool holds = mean(x).item() == value;
    for (const int axis : {0, 1})
        holds = holds && all(mean(x, axis) == value) && all(mean(-x, axis) == -value) &&
                all(nanmean(x, axis) == value) && all(var(x, axis) == 0);
    return holds;
}

} // namespace

BOOST_AUTO_TEST_CASE(the_mean_of_equal_values_is_that_value) {
    for (const index_t rows : {3, 7, 150})
        for (const index_t columns : {1, 5, 77, 768, 2001}) {
            BOOST_TEST(keeps_a_constant(54321.7f, rows, columns), rows << " x " << columns);
            BOOST_TEST(keeps_a_constant(0.1, rows, columns), rows << " x " << columns);
        }
    BOOST_TEST(keeps_a_constant(3e38f, 9, 99));
    BOOST_TEST(all(layer_norm(ten::full(54321.7f, 2, 768)) == 0).item());
    BOOST_TEST(mean(ten::full(std::complex(0.1f, 54321.7f), 777)).item() ==
               std::complex(0.1f, 54321.7f));
    BOOST_TEST(nanmean(ten::full(std::complex(0.1, 0.7), 77)).item() == std::complex(0.1, 0.7));
    BOOST_TEST(mean(ten::full(54321.7f, ten::fixed<27>)).item() == 54321.7f);
    BOOST_TEST(all(mean(ten::full(54321.7f, 3, 3, 3, 40), {0, 2}) == 54321.7f).item());
    static_assert(mean(ten::full(0.1, ten::fixed<7>)).item() == 0.1);

    // One other element, wherever it is, makes it an ordinary mean.
    for (const index_t at : {0, 1, 300, 598, 599}) {
        mat<> x = ten::ones<float>(600, 40);
        x(at) = 601;
        BOOST_TEST(all(mean(x, 0) == 2).item());
        x = transpose(x);
        BOOST_TEST(all(mean(x, 1) == 2).item());
        x = where(x > 1, nan_f, x * 0.1f);
        BOOST_TEST(all(nanmean(x, 1) == 0.1f).item());
    }
}

BOOST_AUTO_TEST_SUITE_END()
