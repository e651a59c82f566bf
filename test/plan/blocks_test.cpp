// Overlap in one block, and the work that one kernel shares.
#include "support/check.hpp"

BOOST_AUTO_TEST_SUITE(blocks)

BOOST_AUTO_TEST_CASE(a_vector_may_overlap_its_destination_at_any_distance) {
    for (const index_t size : {1, 5, 16, 43}) {
        for (index_t from = 0; from <= 2 * size; ++from) {
            vec<> x = noise(3 * size), expected = x;
            const auto to = slice(size, 2 * size), source = slice(from, from + size);
            expected(to) = eval(x(source) * 2 + x(from));
            x(to) = x(source) * 2 + ten::wrap(&x(from));
            BOOST_TEST_REQUIRE(array_equal(x, expected));
            expected(to) = eval(x(source) * 2 + x(from));
            x(to) = x(source) * 2 + x(from);
            BOOST_TEST_REQUIRE(array_equal(x, expected));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_shift_within_one_tensor_needs_no_copy) {
    for (const auto& [rows, columns] : {std::pair{9, 70}, {3, 5000}, {301, 1003}}) {
        const slice head(-1), tail(1, _);
        for (const auto& [to, from] : {std::pair{head, tail}, {tail, head}}) {
            mat<> x = noise(rows, columns), expected = x;
            BOOST_TEST(!explain(x(to, to), x(from, from) * x(to, to)).copies_for_overlap);
            expected(to, to) = eval(x(from, from) * x(to, to));
            x(to, to) = x(from, from) * x(to, to);
            expected(to) = eval(expected(from));
            x(to) = x(from);
            BOOST_TEST(array_equal(x, expected));
            expected(to, to) = eval(x(from, to) - x(to, from) + x(from, head) * x(tail, from));
            x(to, to) = x(from, to) - x(to, from) + x(from, head) * x(tail, from);
            BOOST_TEST(array_equal(x, expected));
        }
    }
}

BOOST_AUTO_TEST_CASE(results_that_do_not_fill_a_register_are_not_packed) {
    for (const index_t columns : {5, 7, 14}) {
        const auto x = eval(reshape(round(noise(60'000, columns) * 4), -1, 3, columns));
        BOOST_TEST(explain(sum(x, 1)).text.find("packed") == std::string::npos);
        BOOST_TEST(array_equal(eval(sum(x, 1)), x(_, 0) + x(_, 1) + x(_, 2)));
        BOOST_TEST(array_equal(eval(cumsum(x, 1))(_, 1), x(_, 0) + x(_, 1)));
    }
}

BOOST_AUTO_TEST_CASE(a_repeated_part_of_a_middling_destination_is_read_first) {
    for (const index_t rows : {1, 8, 9, 70, 200}) {
        for (const index_t columns : {1, 3, 8, 20, 70, 200}) {
            auto x = eval(reshape(noise(2 * rows, columns), 2, rows, columns));
            const auto check = [&](ten::dynamic_view<float, 3> to) {
                const auto relaxed = to(_, _, -1, newaxis) * to(_, 0, newaxis) - to;
                const auto expected = eval(relaxed);
                assign(to, relaxed);
                BOOST_TEST_REQUIRE(array_equal(to, expected));
            };
            check(x);
            check(transpose(x));
            check(flip(x, 2)(_, slice(_, _, 2)));
        }
    }
    mat<> x = noise(70, 70);
    BOOST_TEST(explain(x, x - x(3)).scratch_bytes == 70 * sizeof(float));

    ten::tensor<float, dyn, 3> points = noise(200, 3);
    const auto relative = points(_, 0, newaxis) - points(5) * points;
    const mat<> expected = relative;
    points = relative;
    BOOST_TEST(array_equal(points, expected));
}

BOOST_AUTO_TEST_CASE(only_the_repeated_parts_of_a_destination_are_copied) {
    mat<> x = noise(300, 500);
    const auto relaxed = minimum(x, x(_, 7, newaxis) + x(7));
    const mat<> expected = relaxed;
    BOOST_TEST(explain(x, relaxed).scratch_bytes < 2 * (300 + 500) * sizeof(float));
    x = relaxed;
    BOOST_TEST(array_equal(x, expected));
}

BOOST_AUTO_TEST_CASE(reduced_axes_may_alternate_with_kept_ones) {
    const ten::dynamic_tensor<float, 5> x = floor(noise(131, 3, 4, 2, 19) * 99);
    BOOST_TEST(array_equal(sum(x, {1, 3}), sum(eval(sum(x, 3)), 1)));
    // More planes than one block takes.
    BOOST_TEST(array_equal(sum(x, {0, 3}), sum(eval(sum(x, 3)), 0)));
    BOOST_TEST(allclose(mean(x, {0, 2}), mean(eval(mean(x, 2)), 0), 1e-5, 1e-4));
}

BOOST_AUTO_TEST_CASE(rows_may_overlap_their_destination) {
    mat<> x = noise(9, 70);
    mat<> expected = x + x(4);
    x += x(4);
    BOOST_TEST(array_equal(x, expected));
    expected(_, 69) = eval(sum(flip(x, 0), 1));
    x(_, 69) = sum(flip(x, 0), 1);
    BOOST_TEST(array_equal(x, expected));
}

BOOST_AUTO_TEST_CASE(a_formula_computes_its_repeats_once) {
    const mat<> x = noise(30, 101), y = x + 1;
    index_t calls = 0;
    const auto counted = [&](const auto& of) { return map(comparable_counter{{&calls}}, of); };
    const auto d = counted(x) - 1;
    BOOST_TEST(array_equal(d * d + 1 / (2 + counted(x)), square(x - 1) + 1 / (2 + x)));
    BOOST_TEST(calls == x.size());

    // Equal types alone share nothing.
    BOOST_TEST(array_equal(counted(x) - counted(y) + counted(x), x - y + x));
    BOOST_TEST(array_equal((x - 1) * (x - 2), eval(x - 1) * eval(x - 2)));
    BOOST_TEST(array_equal(counted(x(_, 0, newaxis)) * counted(x), eval(x(_, 0, newaxis)) * x));

    calls = 0;
    const auto strided = counted(x(_, slice(_, _, 2)));
    BOOST_TEST(array_equal(strided + strided, x(_, slice(_, _, 2)) * 2));
    const auto [once, twice] = eval(counted(y), counted(y) * 2);
    BOOST_TEST(array_equal(once * 2, twice));
    BOOST_TEST(calls == strided.size() + y.size());
}

BOOST_AUTO_TEST_CASE(reductions_side_by_side_keep_their_own_bits) {
    for (const auto& [rows, columns] : {std::pair{5, 77}, {301, 1003}, {2, 140001}}) {
        const mat<> a = noise(rows, columns), b = 1 / (a + 2);
        const auto cosine = sum(a * b, 1) / sqrt(sum(a * a, 1) * sum(b * b, 1));
        const vec<> ab = sum(a * b, 1), aa = sum(a * a, 1), bb = sum(b * b, 1);
        BOOST_TEST(allclose(cosine, ab / sqrt(aa * bb), 1e-6));
        if (columns < 10000) BOOST_TEST(array_equal(cosine, ab / sqrt(aa * bb)));

        const auto spread = (max(a, 1) - min(a, 1)) / min(a, 1);
        BOOST_TEST(explain(spread).stages == 3);
        BOOST_TEST(array_equal(spread, (eval(max(a, 1)) - eval(min(a, 1))) / eval(min(a, 1))));
    }
    const mat<> x = noise(90, 90);
    BOOST_TEST(array_equal(sum(x, 0) + sum(x, 1), eval(sum(x, 0)) + eval(sum(x, 1))));
}

using reals = std::tuple<float, double>;

BOOST_AUTO_TEST_CASE_TEMPLATE(a_division_by_one_number_has_the_bits_of_the_divider, T, reals) {
    using limits = std::numeric_limits<T>;
    const vec<T> special{0,
                         -T{0},
                         limits::infinity(),
                         limits::quiet_NaN(),
                         limits::denorm_min(),
                         limits::min(),
                         limits::max(),
                         255,
                         -3,
                         2 - limits::epsilon()};
    const vec<int> whole = concat(ten::arange<int>(-300, 300), cast<int>(noise(999) * 2e9f), 0);
    // Runs of like magnitudes over the whole range, so that most packs are on one side of a limit.
    vec<T> x = noise<T>(6400) * exp2(ten::linspace<T>(limits::min_exponent - limits::digits,
                                                      limits::max_exponent - 1, 6400));
    x(slice(3000, 4000, 100)) = special;

    const auto divides = [](const vec<T>& got, const auto& numerators, T by) {
        return std::ranges::equal(got, numerators, [&](T quotient, auto n) {
            const T exact = static_cast<T>(n) / by;
            return std::isnan(exact)
                       ? std::isnan(quotient)
                       : quotient == exact && std::signbit(quotient) == std::signbit(exact);
        });
    };
    const vec<T> divisors = concat(special, exp(noise<T>(is_optimised ? 1000 : 10) * 40), 0);
    for (const T by : divisors) {
        BOOST_TEST_INFO_SCOPE("by " << by);
        BOOST_TEST_REQUIRE(divides(whole / by, whole, by));
        BOOST_TEST_REQUIRE(divides(x / by, x, by));
        BOOST_TEST_REQUIRE(divides(x / max(ten::wrap(&by, 1)), x, by));
    }
}

BOOST_AUTO_TEST_CASE(running_sums_down_columns_keep_their_digits) {
    const mat<> x = noise(is_optimised ? 100000 : 3000, 20) + 1.1F;
    const mat<double> exact = cumsum(ten::cast<double>(x), 0);
    BOOST_TEST(max(abs(eval(cumsum(x, 0)) / exact - 1)).item() < 3e-7);
    BOOST_TEST(all(signbit(cumsum(-ten::zeros<float>(9, 20), 0))).item());
}

static void check_results_larger_than_the_cache() {
    constexpr index_t rows = is_optimised ? 2101 : 31, columns = 2003;
    const mat<> x = round(noise(rows, columns) * 1000); // whose sums are exact in any order
    vec<> buffer = ten::zeros<float>(x.size() + 2);
    const auto y = ten::wrap(buffer.data() + 1, rows, columns); // unaligned, between two guards
    const auto few = slice(-3, _);
    y = x + x(0);
    BOOST_TEST(all(y == x + x(0)).item());
    y = x / max(x, 1, keepdims);
    BOOST_TEST(array_equal(y(few), x(few) / max(x(few), 1, keepdims)));
    y = cumsum(x, 1);
    BOOST_TEST(array_equal(y(few), cumsum(x(few), 1)));
    y = cumsum(x, 0);
    BOOST_TEST(array_equal(y(_, few), cumsum(x(_, few), 0)));
    const auto lines = x(_, slice(_, 2000)); // whole cache lines, which a scan streams by itself
    mat<> touched = lines;                   // new pages are not streamed to
    touched = cumsum(lines, 0);
    BOOST_TEST(array_equal(touched(_, few), cumsum(lines(_, few), 0)));
    touched = cumsum(lines, 1);
    BOOST_TEST(array_equal(touched(few), cumsum(lines(few), 1)));
    y = sum(broadcast_to(x, 2, rows, columns), 0);
    BOOST_TEST((array_equal(y, x * 2) && buffer(0) == 0 && buffer(-1) == 0));
}

BOOST_AUTO_TEST_CASE(long_rows_are_taken_whole_down_their_columns) {
    for (const auto& [rows, columns] : {std::pair{6, 5002}, {131, 5002}, {19, 31'001}}) {
        BOOST_TEST_INFO_SCOPE(rows << " x " << columns);
        const mat<> x = noise(rows, columns);
        const mat<double> exact = x;
        BOOST_TEST(max(abs(sum(x, 0) - sum(exact, 0))).item() < 1e-5);
        BOOST_TEST(max(abs(sum(sqrt(x + 1), 0) - sum(sqrt(exact + 1), 0))).item() < 1e-4);
        BOOST_TEST(max(abs(var(x, 0) - var(exact, 0))).item() < 1e-6);
        BOOST_TEST(max(abs(cumsum(x, 0) - cumsum(exact, 0))).item() < 1e-5);
    }
}

BOOST_AUTO_TEST_CASE(results_larger_than_the_cache_are_streamed_or_prefetched) {
    bool& prefetches = ten::detail::simd::streams_slowly();
    for (int way = 0; way < 2; ++way) {
        prefetches = !prefetches;
        BOOST_TEST_INFO_SCOPE("prefetched: " << prefetches);
        check_results_larger_than_the_cache();
    }
}

BOOST_AUTO_TEST_SUITE_END()
