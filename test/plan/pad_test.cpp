// pad and tile: NumPy's values, and large stages, which run in patches.
#include "support/check.hpp"

BOOST_AUTO_TEST_SUITE(padding)

namespace {

/// Where NumPy reads for position `at` of an axis.
index_t continued(index_t at, index_t length, ten::pad_mode mode) {
    if (mode == ten::edge || length == 1) return std::clamp<index_t>(at, 0, length - 1);
    if (mode == ten::periodic) return (at % length + length) % length;
    while (at < 0 || at >= length) at = at < 0 ? -at : 2 * (length - 1) - at;
    return at;
}

template <ten::expression X> auto five_points(const X& p) {
    const slice before(_, -2), inner(1, -1), after(2, _);
    return p(before, inner) + p(after, inner) + p(inner, before) + p(inner, after) -
           4 * p(inner, inner);
}

} // namespace

BOOST_AUTO_TEST_CASE(a_pad_may_be_wider_than_its_axis) {
    const vec<int> x{1, 2, 3};
    BOOST_TEST(has(pad(x, {4, 5}, ten::reflect), {12}, {1, 2, 3, 2, 1, 2, 3, 2, 1, 2, 3, 2}));
    BOOST_TEST(has(pad(x, {4, 5}, ten::periodic), {12}, {3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 2}));
    BOOST_TEST(has(pad(x, {4, 0}, ten::edge), {7}, {1, 1, 1, 1, 1, 2, 3}));
    BOOST_TEST(has(pad(x(slice(1)), 2, ten::reflect), {5}, {1, 1, 1, 1, 1}));
    BOOST_TEST(
        has(pad(x(newaxis), {{1, 0}, {0, 1}}, ten::constant(9)), {2, 4}, {9, 9, 9, 9, 1, 2, 3, 9}));
    BOOST_TEST(has(tile(x, {2, 2}), {2, 6}, {1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3}));
}

BOOST_AUTO_TEST_CASE(only_a_constant_extends_an_empty_axis) {
    const mat<int> none = ten::zeros<int>(0, 2);
    BOOST_TEST(has(pad(none % none, {{1, 0}, {0, 1}}, ten::constant(7)), {1, 3}, {7, 7, 7}));
    BOOST_TEST(has(pad(none, {{0, 0}, {1, 1}}, ten::edge), {0, 4}, {}));
    CHECK_THROWS(value_error, "axis 0 of shape (0, 2) is empty", pad(none, 1, ten::periodic));
    CHECK_THROWS(value_error, "must not be negative", pad(none, {1, -1}));
    CHECK_THROWS(shape_error, "too large", pad(none, INT64_MAX));
    CHECK_THROWS(value_error, "does not fit",
                 pad(ten::cast<std::int8_t>(none), 1, ten::constant(300)));
}

BOOST_AUTO_TEST_CASE(every_size_and_mode_reads_the_right_elements) {
    for (const auto& [rows, columns, width] : {std::array<index_t, 3>{5, 3, 2},
                                               {40, 7, 9},
                                               {9000, 3, 1},
                                               {200, 190, 3},
                                               {2, 20000, 1}}) {
        const mat<> x = noise(rows, columns);
        const auto down = ten::arange(-width, rows + 1), across = ten::arange(-1, columns + width);
        for (const ten::pad_mode mode : {ten::edge, ten::reflect, ten::periodic}) {
            const auto within = [mode](const auto& positions, index_t length) {
                return eval(
                    map([=](index_t at) { return continued(at, length, mode); }, positions));
            };
            const mat<> padded = pad(x, {{width, 1}, {1, width}}, mode);
            BOOST_TEST(
                array_equal(padded, x(within(down, rows)(_, newaxis), within(across, columns))));
        }
        mat<> framed = ten::full(5.f, down.size(), across.size());
        framed(slice(width, -1), slice(1, -width)) = x;
        BOOST_TEST(array_equal(eval(pad(x, {{width, 1}, {1, width}}, ten::constant(5))), framed));
    }
}

// The second copy fills a block from the heap, where a sanitizer sees any write past it.
BOOST_AUTO_TEST_CASE(repeated_rows_end_with_their_border) {
    const mat<> x = noise(60, 124), y = x + 1, first = pad(x, 2, ten::edge),
                second = pad(y, 2, ten::edge);
    BOOST_TEST(array_equal(eval(pad(x, 2, ten::edge) + pad(y, 2, ten::edge)), first + second));
}

BOOST_AUTO_TEST_CASE(a_stencil_stores_no_padded_tensor) {
    mat<> u = noise(300, 400);
    const auto stencil = five_points(pad(u, 1, ten::periodic));
    const ten::explanation plan = explain(stencil);
    BOOST_TEST(plan.stages == 1);
    BOOST_TEST(plan.scratch_bytes == 0);
    BOOST_TEST(explain(five_points(pad(u, 1))).stages == 1);
    const mat<> expected = five_points(eval(pad(u, 1, ten::periodic)));
    BOOST_TEST(array_equal(
        eval(roll(u, 1, 0) + roll(u, -1, 0) + roll(u, 1, 1) + roll(u, -1, 1) - 4 * u), expected));
    u = stencil;
    BOOST_TEST(array_equal(u, expected));
}

BOOST_AUTO_TEST_CASE(a_constant_shows_only_outside_the_source) {
    for (const index_t rows : {9, 300}) {
        const mat<> u = noise(rows, 130);
        const auto framed = pad(u, 1, ten::constant(3));
        BOOST_TEST(array_equal(eval(five_points(framed)), five_points(eval(framed))));
        const mat<> slopes = gradient(u, 0.5, 0);
        BOOST_TEST(array_equal(slopes(slice(1, -1)), u(slice(2, _)) - u(slice(-2))));
        BOOST_TEST(
            array_equal(slopes(slice(_, _, rows - 1)), 2 * diff(u, 0)(slice(_, _, rows - 2))));
    }
}

BOOST_AUTO_TEST_CASE(wide_borders_may_be_updated_in_place) {
    const mat<> x = noise(90, 110), factor = noise(130, 150);
    for (const ten::pad_mode mode : {ten::edge, ten::reflect, ten::periodic}) {
        mat<> y = factor + 1;
        const mat<> expected = y + eval(pad(x, 20, mode)) * factor;
        y += pad(x, 20, mode) * factor;
        BOOST_TEST(array_equal(y, expected));
    }
}

BOOST_AUTO_TEST_CASE(a_stage_in_patches_reads_and_feeds_other_stages) {
    const mat<> x = noise(200, 300), padded = pad(x, 2, ten::reflect);
    mat<> turned = transpose(padded);
    const auto lazy = pad(x - max(x, 0), 2, ten::reflect) + sum(x);
    transpose(turned) = lazy;
    const mat<> expected = padded - max(padded, 0) + sum(x);
    BOOST_TEST(array_equal(transpose(turned), expected));
    BOOST_TEST(allclose(softmax(lazy, 0), softmax(expected, 0)));
}

BOOST_AUTO_TEST_SUITE_END()
