// The answers that NumPy gives at the edges of the ops that are named after its own, and their
// errors.
#include "support/check.hpp"

BOOST_AUTO_TEST_SUITE(numpy)

BOOST_AUTO_TEST_CASE(shapes) {
    const vec<int> v{1, 2, 3};
    BOOST_TEST(has(repeat(v, 2), {6}, {1, 1, 2, 2, 3, 3}));
    BOOST_TEST(has(repeat(v, vec<int>{2, 0, 1}, 0), {3}, {1, 1, 3}));
    BOOST_TEST(has(diag(v(slice(2)), -1), {3, 3}, {0, 0, 0, 1, 0, 0, 0, 2, 0}));
    BOOST_TEST(has(diag(diag(v)), {3}, {1, 2, 3}));
    BOOST_TEST(has(ten::eye<int>(2, 3, 1), {2, 3}, {0, 1, 0, 0, 0, 1}));
    BOOST_TEST(has(sliding_window(ten::arange(6), 3, 0, 2), {2, 3}, {0, 1, 2, 2, 3, 4}));
    const auto [across, down] = meshgrid(v, ten::arange(2));
    BOOST_TEST(has(across * 10 + down, {2, 3}, {10, 20, 30, 11, 21, 31}));
    BOOST_TEST(has(std::get<0>(meshgrid(v, vec<>{5, 6}, ten::ij)), {3, 2}, {1, 1, 2, 2, 3, 3}));
    BOOST_TEST(
        has(std::get<1>(broadcast_arrays(v, vec<>{5, 6}(_, newaxis))), {2, 3}, {5, 5, 5, 6, 6, 6}));
    CHECK_THROWS(value_error, "the count -1 is negative", repeat(v, vec<int>{-1}));
    CHECK_THROWS(shape_error, "2 counts for an axis of extent 3", repeat(v, vec<int>{1, 1}));
    CHECK_THROWS(value_error, "the step 0", sliding_window(v, 1, 0, 0));
}

BOOST_AUTO_TEST_CASE(the_parts_of_a_named_tensor_are_views) {
    mat<> x{{1, 2, 3, 4}, {5, 6, 7, 8}};
    split(x, 2, 1)[1] = 0;
    BOOST_TEST(has(stack(unstack(x, 1)), {4, 2}, {1, 5, 2, 6, 0, 0, 0, 0}));
    const auto parts = split(eval(x + 1), {1, -1, 9}, 1);
    BOOST_TEST(parts.size() == 4);
    BOOST_TEST(has(parts[1], {2, 2}, {3, 1, 7, 1}));
    BOOST_TEST(has(parts[3], {2, 0}, {}));
    CHECK_THROWS(shape_error, "does not divide into 3 equal parts", split(x, 3, 1));
}

BOOST_AUTO_TEST_CASE(products) {
    const mat<int> a{{1, 2, 3}, {4, 5, 6}};
    const vec<int> b{1, 0, -2};
    static_assert(typed<decltype(dot(b, b)), int>);
    BOOST_TEST(has(vecdot(a, b), {2}, {-5, -8}));
    BOOST_TEST(has(vecdot(transpose(a), b, 0), {2}, {-5, -8}));
    BOOST_TEST(has(cross(transpose(a), b, 0), {3, 2}, {-4, -10, 5, 14, -2, -5}));
    BOOST_TEST(trace(a, 1).item() == 8);
    const vec<std::complex<float>> z{{0, 1}, {2, 0}};
    BOOST_TEST(dot(z, z).item() == std::complex(3.f));
    BOOST_TEST(vecdot(z, z).item() == std::complex(5.f));
    CHECK_THROWS(shape_error, "dot: shapes (3) and (1) differ", dot(b, b(slice(1))));
    CHECK_THROWS(shape_error, "does not have extent 3", cross(a, a, 0));
}

BOOST_AUTO_TEST_CASE(norms_and_nans) {
    const vec<> v{3, 0, -4};
    for (const auto& [p, size] :
         {std::pair{1., 7.}, {2, 5}, {3, 4.497941}, {0, 2}, {inf, 4}, {-inf, 0}, {-1, 0}})
        BOOST_TEST(has(norm(v, ten::order(p)), {}, {size}, 1e-6));
    const mat<> x{{nan_f, 2, 6}, {nan_f, nan_f, nan_f}, {-inf, nan_f, nan_f}};
    BOOST_TEST(has(nanmax(x, 1), {3}, {6, nan_f, -inf}));
    BOOST_TEST(has(nanmin(x, 1, ten::initial(4)), {3}, {2, 4, -inf}));
    BOOST_TEST(has(nanvar(x, 1, ten::correction(1)), {3}, {8, nan_f, nan_f}));
    BOOST_TEST(has(nan_to_num(x(2), 1, {}, -9), {3}, {-9, 1, 1}));
    CHECK_THROWS(empty_error, "nanmax", nanmax(vec<>{}));
}

BOOST_AUTO_TEST_CASE(differences) {
    const vec<> y{1, 2, 4, 7, 0};
    BOOST_TEST(has(diff(y, 0, ten::order(2)), {3}, {1, 1, -10}));
    BOOST_TEST(has(diff(y, ten::order(4)), {1}, {-11}));
    BOOST_TEST(array_equal(diff(y, ten::order(0)), y));
    BOOST_TEST(has(diff(y, ten::order(9)), {0}, {}));
    BOOST_TEST(has(gradient(y, 2), {5}, {0.5, 0.75, 1.25, -1, -3.5}));
    BOOST_TEST(trapezoid(y, 2).item() == 27);
    BOOST_TEST(has(trapezoid(stack(y, y * 2, 1), vec<>{0, 1, 2, 4, 8}, 0), {2}, {29.5, 59}));
    CHECK_THROWS(value_error, "a whole number from 0 to 62", diff(y, ten::order(1.5)));
    CHECK_THROWS(value_error, "a slope needs two", gradient(y(slice(1))));
    CHECK_THROWS(shape_error, "do not fit axis 0", trapezoid(y, y(slice(2))));
}

BOOST_AUTO_TEST_CASE(fma_rounds_once_and_cubes_have_exact_roots) {
    const vec<> near_one = ten::full(1 + 0x1p-12f, 37);
    BOOST_TEST(all(fma(near_one, near_one, -1 - 0x1p-11f) == 0x1p-24f).item());
    const vec<double> whole = ten::arange<double>(-200, 200);
    BOOST_TEST(array_equal(cbrt(pow(whole, 3)), whole));
    BOOST_TEST(array_equal(cbrt(ten::cast<float>(pow(whole, 3))), whole));
}

BOOST_AUTO_TEST_CASE(searching) {
    vec<> sorted{1, 2, 2, 5, nan_f};
    const vec<> x{0, 2, 5, inf, nan_f};
    BOOST_TEST(has(searchsorted(sorted, x), {5}, {0, 1, 3, 4, 4}));
    BOOST_TEST(has(searchsorted(sorted * 1, x, ten::right), {5}, {0, 3, 4, 4, 5}));
    BOOST_TEST(searchsorted(vec<>{}, 1).item() == 0);
    BOOST_TEST(searchsorted(vec<std::uint8_t>{1, 200}, 300).item() == 2);
    BOOST_TEST(has(interp(vec<>{0, 1.5, 2, 9, nan_f}, vec<int>{1, 2, 4}, vec<>{3, 5, inf}), {5},
                   {3, 4, 5, inf, nan_f}));
    CHECK_THROWS(shape_error, "5 points and 2 values", interp(x, sorted, x(slice(2))));
    CHECK_THROWS(value_error, "no points", interp(x, vec<>{}, vec<>{}));

    vec<index_t> own = ten::arange(3000) * 2; // the table is also the destination
    own = searchsorted(own, ten::arange(3000));
    BOOST_TEST(array_equal(own, floor_divide(ten::arange(3000) + 1, 2)));
}

BOOST_AUTO_TEST_CASE(medians_and_quantiles) {
    const mat<> x{{7, 1, 4, 2}, {3, nan_f, 0, 1}, {inf, inf, inf, 1}};
    BOOST_TEST(has(median(x, 1), {3}, {3, nan_f, inf}));
    BOOST_TEST(has(median(x, 0, keepdims), {1, 4}, {7, nan_f, 4, 1}));
    BOOST_TEST(has(quantile(x(0), {0, 0.25, 0.9, 1}), {4}, {1, 1.75, 6.1, 7}, 1e-6));
    BOOST_TEST(has(median(x(_, slice(0)), 1), {3}, {nan_f, nan_f, nan_f}));
    BOOST_TEST(median(vec<int>{16777217, 16777218}).item() == 16777217.5);
    BOOST_TEST(array_equal(quantile(ten::seq, x(0), {0, 0.25}), quantile(x(0), {0, 0.25})));
    BOOST_TEST(array_equal(quantile(ten::seq, x(slice(1)), 0.5, {0, 1}), median(x(0))));
    BOOST_TEST(array_equal(median(ten::seq, x(slice(1)), {0, 1}), median(x(0))));
    CHECK_THROWS(value_error, "q must be from 0 to 1", quantile(x, 50));

    for (const index_t count : {25, 1001, 70001}) {
        const vec<double> spread = pow(noise<double>(count), 9), tied = round(spread * 3);
        for (const auto& v : {spread, tied}) {
            const vec<double> sorted = sort(v).values;
            BOOST_TEST(array_equal(quantile(v, {0.75, 0, 0.5, 0.25}),
                                   sorted(vec<index_t>{3, 0, 2, 1} * (count / 4))));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_bin_has_its_lower_edge_and_the_last_has_both) {
    const auto [counts, edges] = histogram(vec<>{0, 1, 1, 2, 3, 4, 4}, 4);
    BOOST_TEST(has(counts, {4}, {1, 2, 1, 3}));
    BOOST_TEST(has(edges, {5}, {0, 1, 2, 3, 4}));
    const vec<> tenths = histogram(vec<>{}, 70, -0.7, 6.3).edges;
    BOOST_TEST(array_equal(histogram(tenths(slice(-1)), 70, -0.7, 6.3).counts, ten::ones<int>(70)));
    BOOST_TEST(has(histogram(vec<>{-1, 0.5, nan_f, inf}, 2, 0, 1).counts, {2}, {0, 1}));
    BOOST_TEST(has(histogram(vec<int>{3, 3}, 2).edges, {3}, {2.5, 3, 3.5}));
    BOOST_TEST(has(histogram(vec<>{0, 1, 5, 9, 10, nan_f}, vec<int>{1, 5, 9}).counts, {2}, {1, 2}));
    CHECK_THROWS(value_error, "not finite", histogram(vec<>{1, nan_f}, 2));
    CHECK_THROWS(value_error, "is not positive", histogram(edges, 0));
    CHECK_THROWS(value_error, "ends before it begins", histogram(edges, 2, 1, 0));
    CHECK_THROWS(value_error, "ascending", histogram(edges, flip(edges)));
}

BOOST_AUTO_TEST_CASE(counting_and_sets) {
    const vec<int> n{3, 1, 3, 0};
    BOOST_TEST(has(bincount(n, 6), {6}, {1, 1, 0, 2, 0, 0}));
    BOOST_TEST(has(bincount(n, vec<>{0.5, 1, 2, 4}), {4}, {4, 1, 0, 2.5}));
    CHECK_THROWS(value_error, "the value -1 is negative", bincount(n - 1));
    CHECK_THROWS(shape_error, "4 values and 1 weights", bincount(n, vec<>{1}));

    const mat<> x{{2, nan_f, -0.f}, {0, 2, nan_f}};
    const auto [values, first, inverse, counts] = unique_all(x);
    BOOST_TEST(has(values, {4}, {0, 2, nan_f, nan_f}));
    BOOST_TEST(has(first, {4}, {2, 0, 1, 5}));
    BOOST_TEST(has(inverse, {2, 3}, {1, 2, 0, 0, 1, 3}));
    BOOST_TEST(has(counts, {4}, {2, 2, 1, 1}));
    BOOST_TEST(has(isin(x, vec<>{nan_f, 0}), {2, 3}, {0, 0, 1, 1, 0, 0}));
    BOOST_TEST(has(isin(n, vec<>{}), {4}, {0, 0, 0, 0}));
}

BOOST_AUTO_TEST_CASE(distinct_values_of_any_range_are_those_of_a_sort) {
    const auto check = [](const auto& x) {
        BOOST_TEST(array_equal(unique_values(x), unique_inverse(x).values));
        BOOST_TEST(array_equal(unique_counts(x).counts, unique_all(x).counts));
        const auto some = x(slice(_, _, 7));
        BOOST_TEST(array_equal(isin(x, some), any(x(_, newaxis) == some, 1)));
    };
    // Close values with a few far ones share their leading bits.
    const auto near = ten::random::integers(ten::random::key(2), -900, 900, 3000);
    check(eval(near));
    check(eval(where(near > 890, INT64_MAX, where(near < -890, INT64_MIN, near))));
    check(eval(ten::cast<std::int8_t>(near)));
    check(eval(near * 1e-9 + 1));
    check(eval(ten::cast<float>(near / 400) * 1e30f));
    check(eval(ten::cast<std::uint32_t>(near * 1000)));
    const auto many = ten::random::integers<int>(ten::random::key(3), INT32_MIN, INT32_MAX, 4100);
    check(eval(many));
    check(eval(ten::cast<float>(many)));
}

BOOST_AUTO_TEST_SUITE_END()
