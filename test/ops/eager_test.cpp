// The eager ops: their types, their errors, and sizes past those of the op database.
#include "support/check.hpp"

#include <tenfold/eigen.hpp>

using ten::axis;

BOOST_AUTO_TEST_SUITE(eager)

namespace {

template <index_t... Es> using floats = ten::tensor<float, Es...>;

static_assert(std::same_as<decltype(nonzero(floats<2, 3>{})), ten::tensor<index_t, dyn, 2>> &&
              std::derived_from<decltype(nonzero_tuple(floats<>{})), std::array<vec<index_t>, 1>>);
static_assert(typed<decltype(topk(floats<2, 5>{}, ten::fixed<3>).values), float, 2, 3> &&
              typed<decltype(matmul(floats<5, 1, 2, 3>{}, floats<4, 3, 0>{})), float, 5, 4, 2, 0> &&
              typed<decltype(matmul(vec<int>{}, vec<>{})), float>);

} // namespace

BOOST_AUTO_TEST_CASE(a_slice_of_a_result_owns_it) {
    const auto rows = nonzero(mat<>{{0, 1}, {nan_f, -0.f}})(_, 0);
    BOOST_TEST(has(rows, {2}, {0, 1}));
}

BOOST_AUTO_TEST_CASE(masked_select_broadcasts_and_computes_only_what_it_selects) {
    index_t calls = 0;
    const vec<> x{1, 2, 3};
    const mat<bool> mask{{false}, {true}, {false}};
    BOOST_TEST(has(masked_select(map(counter{&calls}, x), mask), {3}, {1, 2, 3}));
    BOOST_TEST(calls == 3);
    CHECK_THROWS(shape_error, "masked_select", masked_select(x, vec<bool>{true, false}));
}

BOOST_AUTO_TEST_CASE(long_lines_are_sorted_stably) {
    const vec<> x = floor(noise(20000) * 50);
    const auto [values, indices] = sort(x, ten::descending);
    BOOST_TEST(all(diff(values) < 0 || (diff(values) == 0 && diff(indices) > 0)).item());
    BOOST_TEST(array_equal(take(x, indices, 0), values));
    for (const int k : {0, 1, 100, 5000})
        BOOST_TEST(array_equal(topk(x, k).indices, indices(slice(k))));
    CHECK_THROWS(value_error, "k = -1", topk(x, -1));
}

using sortable = std::tuple<std::int8_t, std::uint64_t, float, double>;

BOOST_AUTO_TEST_CASE_TEMPLATE(lines_of_any_length_and_spread_have_the_stable_order, T, sortable) {
    for (const index_t length : {3, 17, 64, 129, 5000}) {
        // Clusters within clusters, whose leading bits tell little.
        const mat<double> even = noise<double>(length, 2);
        mat<T> x = ten::cast<T>(
            where(even > 0, exp(even * 40), -100 + 99 * square(square(even * even * even))));
        if constexpr (std::floating_point<T>) x(slice(0, 3), 1) = vec<T>{nan_f, 0, -T{0}};
        const auto up = argsort(x, 0), down = argsort(x, 0, ten::descending);
        for (const int column : {0, 1}) {
            const auto less = [&](index_t i, index_t j) {
                const T a = x.data()[2 * i + column], b = x.data()[2 * j + column];
                return a < b ||
                       (!std::isnan(static_cast<double>(a)) && std::isnan(static_cast<double>(b)));
            };
            const auto stable_order = [&](auto before) {
                vec<index_t> order = ten::arange<index_t>(length);
                std::sort(order.data(), order.data() + length, [&](index_t i, index_t j) {
                    return before(i, j) || (!before(j, i) && i < j);
                });
                return order;
            };
            const vec<index_t> expected = stable_order(less);
            BOOST_TEST(array_equal(up(_, column), expected));
            const index_t k = length / 17;
            BOOST_TEST(
                array_equal(topk(x, k, 0, ten::smallest).indices(_, column), expected(slice(k))));
            const auto greater = [&](index_t i, index_t j) { return less(j, i); };
            BOOST_TEST(array_equal(down(_, column), stable_order(greater)));
        }
    }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(sorted_has_the_very_bits_of_sort, T, sortable) {
    const auto same_bits = [](const mat<T>& a, const mat<T>& b) {
        return std::ranges::equal(std::as_bytes(std::span(a.begin(), a.end())),
                                  std::as_bytes(std::span(b.begin(), b.end())));
    };
    for (const index_t length : {4, 300, 3001}) {
        for (const double spread : {0.0, 2.5, 120.0}) {
            mat<T> x = ten::cast<T>(ten::cast<int>(noise<double>(2, length) * spread));
            if constexpr (std::floating_point<T>)
                x(1, slice(4)) = vec<T>{-nan_f, -T{0}, nan_f, inf};
            BOOST_TEST(same_bits(sorted(x), sort(x).values));
            BOOST_TEST(same_bits(sorted(x, ten::descending), sort(x, ten::descending).values));
            BOOST_TEST(same_bits(sorted(transpose(x), 0), sort(transpose(x), 0).values));
        }
    }
    BOOST_TEST(
        has(sorted(ten::full<T>(std::numeric_limits<T>::max(), 600))(slice(1)) > 0, {1}, {1}));
}

BOOST_AUTO_TEST_CASE(lines_of_every_short_length_are_sorted) {
    for (index_t length = 1; length <= 260; ++length) {
        const vec<> x = noise(length);
        vec<> expected = x;
        std::sort(expected.data(), expected.data() + length);
        BOOST_TEST(array_equal(sort(x).values, expected), length);
        BOOST_TEST(array_equal(sorted(x), expected), length);
    }
}

BOOST_AUTO_TEST_CASE(nonzero_lists_sparse_and_dense_masks_in_order) {
    const ten::dynamic_tensor<float, 3> x = noise(3, 37, 203);
    for (const float limit : {-2.f, 0.f, 0.5f, 0.95f}) {
        std::vector<index_t> places;
        for (index_t k = 0; k < x.size(); ++k)
            if (x.data()[k] > limit) places.push_back(k);
        const auto expected = ten::wrap(places);
        BOOST_TEST(array_equal(nonzero(flatten(x) > limit)(_, 0), expected));
        BOOST_TEST(array_equal(sum(nonzero(reshape(x, -1, 203) > limit) * vec<index_t>{203, 1}, 1),
                               expected));
        BOOST_TEST(array_equal(sum(nonzero(x > limit) * vec<index_t>{7511, 203, 1}, 1), expected));
    }
}

BOOST_AUTO_TEST_CASE(scatter_add_counts_and_leaves_its_operand) {
    const vec<int> bins = ten::zeros<int>(3);
    BOOST_TEST(has(scatter_add(bins, vec<std::uint8_t>{2, 0, 2}, 1, 0), {3}, {1, 0, 2}));
    CHECK_THROWS(index_error, "scatter_add: index 3", scatter_add(bins, vec<int>{0, 3}, 1, 0));
    CHECK_THROWS(shape_error, "source", scatter_add(bins, vec<int>{0, 1}, vec<int>{5}, 0));
    BOOST_TEST(!any(bins).item());
}

BOOST_AUTO_TEST_CASE(matmul_takes_any_operands) {
    const ten::dynamic_tensor<float, 3> a = noise(2, 70, 50);
    const mat<> b = noise(60, 50);
    const auto expected = [](const auto& x, const auto& y) {
        return eval(sum(x(ellipsis, newaxis) * y, -2));
    };
    const auto check = [&](const auto& x, const auto& y) {
        return allclose(matmul(x, y), expected(x, y), 1e-5, 1e-5);
    };
    BOOST_TEST(check(a, transpose(b)));
    BOOST_TEST(check(flip(a), transpose(b + 1)));
    BOOST_TEST(check(b(0), transpose(b) + 1));
    BOOST_TEST(check(1.5 * a, transpose(b) * 2));
    BOOST_TEST(check(a(0, 0), broadcast_to(b(0, _, newaxis), 50, 9)));
    BOOST_TEST(allclose(matmul(a, b(3)), sum(a * b(3), -1), 1e-5, 1e-5));
    CHECK_THROWS(shape_error, "rows of 50 meet columns of 60", matmul(a, b));
}

BOOST_AUTO_TEST_CASE(a_matrix_times_its_transpose_is_whole) {
    for (const index_t side : {63, 64, 270}) {
        const mat<> a = floor(noise(side, 30) * 9), b = transpose(a);
        const mat<> expected = matmul(a, b);
        BOOST_TEST(array_equal(matmul(a, transpose(a)), expected));
        BOOST_TEST(array_equal(matmul(transpose(b), b), expected));
    }
}

BOOST_AUTO_TEST_CASE(a_product_over_an_empty_axis_writes_zeros) {
    mat<> y = ten::full(nan_f, 2, 3);
    y(_, _) = matmul(ten::ones<float>(2, 0), ten::ones<float>(0, 3));
    BOOST_TEST(has(y, {2, 3}, {0, 0, 0, 0, 0, 0}));
}

BOOST_AUTO_TEST_CASE(array_equal_does_not_broadcast) {
    const vec<> x{1, 1};
    BOOST_TEST((!array_equal(x, vec<>{1}) && !array_equal(x, mat<>{{1, 1}}) &&
                array_equal(x, vec<int>{1, 1})));
    BOOST_TEST((allclose(x, 1.000001) && !allclose(x, 1.001)));
    CHECK_THROWS(value_error, "negative", allclose(x, x, -1));
}

BOOST_AUTO_TEST_SUITE_END()
