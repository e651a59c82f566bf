// The light way against the planner, on both sides of each limit.
#include "support/check.hpp"
#include "support/ways.hpp"

BOOST_AUTO_TEST_SUITE(light)

namespace {

bool says(const ten::explanation& plan, const char* words) {
    return plan.text.find(words) != std::string::npos;
}

/// Elementwise results have the same bits either way, and sums nearly.
bool agrees(const auto& x, double tolerance = 0) {
    return allclose(eval(either_way<>{}, x), eval(always_planned, x), tolerance, tolerance);
}

} // namespace

BOOST_AUTO_TEST_CASE(explain_names_the_way) {
    const mat<> small = noise(3, 40), large = noise(300, 400);
    BOOST_TEST(says(explain(small + small), "light loops 120;"));
    BOOST_TEST(says(explain(softmax(small, 1)), "light"));
    BOOST_TEST(!says(explain(softmax(large, 1)), "light"));
    BOOST_TEST(explain(layer_norm(small)).stages == explain(layer_norm(large)).stages);
    BOOST_TEST(says(explain(ten::arange(1'000'000'000)(slice(5, 9))), "light"));
}

BOOST_AUTO_TEST_CASE(a_reduction_runs_once_however_it_is_spelt) {
    const mat<> x = noise(40, 40);
    const auto total = log(sum(exp(x - max(x, 1, ten::keepdims)), 1)) + max(x, ten::axis<1>);
    BOOST_TEST(says(explain(total), "light"));
    BOOST_TEST(explain(total).stages == 3);
    BOOST_TEST(allclose(total, log(sum(exp(x), 1))));
    BOOST_TEST(array_equal(max(x, 0) - max(x, 1), eval(max(x, 0)) - eval(max(x, 1))));
}

BOOST_AUTO_TEST_CASE(static_stages_have_the_bits_of_dynamic_ones) {
    const mat<> x = noise(9, 9);
    ten::tensor<float, 9, 9> y = x;
    const auto formula = [](const auto& a) {
        return transpose(a) - sum(a, ten::axis<1>, ten::keepdims);
    };
    BOOST_TEST(array_equal(eval(formula(y)), eval(formula(x))));
    y = formula(y);
    BOOST_TEST(array_equal(y, eval(formula(x))));
}

BOOST_AUTO_TEST_CASE(the_largest_unrolled_formulas_have_the_values_of_others) {
    const mat<> x = noise(8, 8);
    ten::tensor<float, 8, 8> y = x;
    const auto formula = [](const auto& a) {
        return transpose(a) * max(a, ten::axis<0>) - softmax(a, ten::axis<1>) + mean(a);
    };
    BOOST_TEST(says(explain(formula(y)), "unrolled"));
    y = formula(y);
    BOOST_TEST(allclose(y, formula(x), 1e-6, 1e-6));
}

BOOST_AUTO_TEST_CASE(vectors_have_the_planners_values) {
    for (const int n : {1, 2, 4, 5, 7, 8, 11, 12, 17, 64, 65, 256, 257, 512, 513, 4096, 4097}) {
        BOOST_TEST_INFO_SCOPE("length " << n);
        const vec<> all = noise(2 * n) + 2;
        const vec<int> at = ten::arange<int>(n) * 7 % n;
        for (const int step : {1, 2}) {
            const auto x = all(slice(0, step * n, step));
            BOOST_TEST(agrees(x * 3 + all(slice(1))));
            BOOST_TEST(agrees(x / sum(x * x), 1e-6));
            BOOST_TEST(agrees(var(x, ten::correction(0)), 1e-6));
            BOOST_TEST(agrees(argmax(x)));
            BOOST_TEST(agrees(sum(x * take(x, at, 0)), 1e-6));
            BOOST_TEST(agrees(flip(ten::arange(2 * n), 0)(slice(0, step * n, step)) * x));
        }
    }
}

BOOST_AUTO_TEST_CASE(ragged_rows_follow_their_indices) {
    const vec<> x = noise(90), weights = noise(130);
    vec<int> columns = ten::arange<int>(130) * 7 % 45;
    for (const int n : {0, 1, 2, 16, 17, 64, 65, 128, 129}) {
        BOOST_TEST_INFO_SCOPE("length " << n);
        const auto at = columns(slice(n));
        const auto row = weights(slice(n));
        const auto found = take(flip(x * 2, 0), at + 1, 0);
        BOOST_TEST(agrees(sum(row * found), 1e-5));
        BOOST_TEST(agrees(x(3) - sum(row * take(x, columns(slice(4, 5)), 0)), 1e-5));
        const auto one = x(slice(7, 8));
        BOOST_TEST(agrees(sum(flip(take(x - one, at, 0), 0) * broadcast_to(one, {n})), 1e-5));
        const auto twice = take(columns, at, 0);
        BOOST_TEST(allclose(sum(take(x, twice, 0), 0, ten::keepdims),
                            sum(eval(take(x, eval(twice), 0))), 1e-5, 1e-5));
        BOOST_TEST(agrees(x(3) - sum(row * row), 1e-5));
        BOOST_TEST(agrees(all(found > -1)));
        BOOST_TEST(agrees(sum(found > 0)));
        if (n > 1) BOOST_TEST(agrees(var(found), 1e-5));
        if (n > 0) BOOST_TEST(agrees(argmax(found)));
        else BOOST_TEST(std::isnan(mean(found).item()));
    }
    columns(2) = 90;
    vec<> y{5};
    CHECK_THROWS(index_error, "index 90 is out of range",
                 y(0) = sum(take(x, columns(slice(3)), 0)));
    CHECK_THROWS(index_error, "index 90 is out of range",
                 y(0) = sum(take(x, flip(columns(slice(40)), 0), 0)));
    BOOST_TEST(y(0) == 5);
}

BOOST_AUTO_TEST_CASE(matrices_have_the_planners_values) {
    for (const int rows : {1, 3, 5, 17, 130})
        for (const int columns : {1, 2, 4, 5, 12, 33, 130}) {
            BOOST_TEST_INFO_SCOPE(rows << " x " << columns);
            const mat<> x = noise(rows, columns), other = noise(columns, rows);
            BOOST_TEST(agrees(exp(transpose(other) - x(0))));
            BOOST_TEST(agrees(tril(x) - roll(x, {1, 2}, {0, 1})));
            BOOST_TEST(agrees(concat(x, flip(x, 1) * 2, 1)));
            BOOST_TEST(agrees(flatten(transpose(other))));
            for (const int axis : {0, 1}) {
                BOOST_TEST(agrees(x - mean(x, axis, ten::keepdims), 1e-6));
                BOOST_TEST(agrees(cumsum(x, axis), 1e-6));
            }
        }
}

using short_rows = std::tuple<std::integral_constant<int, 2>, std::integral_constant<int, 3>,
                              std::integral_constant<int, 4>>;

BOOST_AUTO_TEST_CASE_TEMPLATE(static_short_rows_have_the_bits_of_others, Columns, short_rows) {
    for (const int rows : {1, 15, 16, 37, 64, 77, 70'001}) {
        BOOST_TEST_INFO_SCOPE(rows << " rows");
        const mat<> any = noise(rows, Columns::value);
        const vec<double> scale = noise(rows);
        ten::tensor<float, ten::dyn, Columns::value> x = any;
        BOOST_TEST(array_equal(sum(x, 1), sum(any, 1)));
        BOOST_TEST(array_equal(argmax(x, 1), argmax(any, 1)));
        BOOST_TEST(array_equal(x * scale(_, ten::newaxis) - any(0),
                               any * scale(_, ten::newaxis) - any(0)));
        const mat<std::uint8_t> any_bytes = ten::cast<std::uint8_t>(abs(any) * 255);
        const ten::tensor<std::uint8_t, ten::dyn, Columns::value> bytes = any_bytes;
        const vec<bool> is_kept = scale > 0;
        const auto mixed = [&](const auto& pixels) {
            return eval(where(is_kept(_, ten::newaxis), pixels + any_bytes(_, 0, ten::newaxis),
                              flip(any_bytes(0), 0)) *
                        any(0));
        };
        BOOST_TEST(array_equal(mixed(bytes), mixed(any_bytes)));
        x -= eval(x(0));
        BOOST_TEST(array_equal(x, any - any(0)));
        if (rows > 16) BOOST_TEST(says(explain(sum(x, 1)), "short rows") == has_simd());
    }
}

BOOST_AUTO_TEST_CASE(a_static_formula_may_overlap_its_destination) {
    ten::tensor<float, 9, 9> x = noise(9, 9);
    const mat<> before = x;
    x = x + transpose(x);
    BOOST_TEST(array_equal(x, before + transpose(before)));
}

BOOST_AUTO_TEST_CASE(bits_do_not_depend_on_overlap) {
    for (const auto& [rows, columns] :
         {std::pair{2, 5}, {3, 16}, {41, 70}, {70, 1024}, {9, 1025}}) {
        BOOST_TEST_INFO_SCOPE(rows << " x " << columns);
        const mat<> x = noise(rows, columns);
        mat<> y = x;
        y(1) = sum(y, 0);
        BOOST_TEST(array_equal(y(1), sum(x, 0)));
        y = x;
        y(slice(1, _)) = cumsum(y(slice(-1)), 0);
        BOOST_TEST(array_equal(y(slice(1, _)), cumsum(x(slice(-1)), 0)));
    }
}

BOOST_AUTO_TEST_CASE(a_vector_may_read_any_shift_of_its_destination) {
    const auto formula = [](const auto& a, const auto& b) {
        return where(a > b, a * b, a + b) - (a - b) / 4;
    };
    for (const int n : {1, 2, 4, 5, 7, 8, 9, 17, 40, 600})
        for (const int step : {1, 2, -1})
            for (const int shift : {-n, 1 - n, -9, -1, 0, 1, 3, 9, n - 1, n}) {
                BOOST_TEST_INFO_SCOPE("length " << n << ", step " << step << ", shift " << shift);
                vec<> x = noise(8 * n + 64), expected = x;
                const int first = (n + 8) / 4 * 16; // on a cache line, as a long inline loop needs
                const slice to(first, first + step * n, step),
                    from(first + step * shift, first + step * (shift + n), step);
                expected(to) = formula(eval(x(to)), eval(x(from)));
                x(to) = formula(x(to), x(from));
                BOOST_TEST_REQUIRE(array_equal(x, expected));
            }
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

BOOST_AUTO_TEST_CASE(a_tie_of_empty_results_has_no_stage) {
    const mat<> x = noise(0, 5);
    vec<> sums = noise(0), peaks = noise(0);
    assign(ten::tie(sums, peaks), sum(x, 1), max(x, 1));
    BOOST_TEST(sums.empty());
    BOOST_TEST(explain(ten::tie(sums, peaks), sum(x, 1), max(x, 1)).text.starts_with("0 stages"));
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
    BOOST_TEST(agrees(row + column));
    BOOST_TEST(allclose(sum(row * column), sum(row) * sum(column), 1e-4));
}

BOOST_AUTO_TEST_SUITE_END()
