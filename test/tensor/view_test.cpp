#include "support/check.hpp"

#include <numeric>
#include <ranges>
#include <span>

BOOST_AUTO_TEST_SUITE(views)

namespace {

template <class X>
concept wrappable = requires(X&& x) { ten::wrap(std::forward<X>(x)); };

using vector_view = ten::view<float, dyn>;
static_assert(wrappable<std::vector<float>&> && wrappable<std::span<float>> &&
              !wrappable<std::vector<float>> && !wrappable<mat<>>);
static_assert(!std::is_assignable_v<vector_view&, vector_view> &&
              !std::is_swappable_v<vector_view>);
static_assert(std::is_assignable_v<vector_view, vector_view>);
static_assert(!std::is_convertible_v<const vec<>&, vector_view> &&
              !std::is_convertible_v<vec<>, vector_view>);
static_assert(std::ranges::random_access_range<vector_view> &&
              std::ranges::borrowed_range<vector_view>);

template <class... Ns> auto counting(Ns... extents) {
    auto result = ten::empty<int>(extents...);
    std::iota(result.begin(), result.end(), 0);
    return result;
}

int corner(ten::dynamic_view<const int, 2> x) { return x(-1, -1); }

/// The part of std::mdspan that `wrap` needs.
struct column_major {
    int* elements;
    static constexpr std::size_t rank() { return 2; }
    static constexpr std::size_t static_extent(std::size_t k) {
        return k == 0 ? 2 : std::dynamic_extent;
    }
    static std::size_t extent(std::size_t k) { return k + 2; }
    static std::size_t stride(std::size_t k) { return k + 1; }
    int* const& data_handle() const { return elements; }
};

} // namespace

BOOST_AUTO_TEST_CASE(wrapping) {
    std::vector<int> values{0, 1, 2, 3, 4, 5};
    std::array<int, 2> pair{1, 2};
    static_assert(std::same_as<decltype(ten::wrap(values.data(), 2, 3)), ten::view<int, dyn, dyn>>);
    static_assert(typed<decltype(ten::wrap(pair)), int, 2> &&
                  typed<decltype(ten::wrap(column_major{})), int, 2, dyn>);
    BOOST_TEST(has(ten::wrap(values, 3, 2), {3, 2}, {0, 1, 2, 3, 4, 5}));
    BOOST_TEST(has(ten::wrap(column_major{values.data()}), {2, 3}, {0, 2, 4, 1, 3, 5}));
    BOOST_TEST(has(ten::wrap_strided(&values[5], {2, values.size() / 2}, {-1, -2}), {2, 3},
                   {5, 3, 1, 4, 2, 0}));
    BOOST_TEST(has(ten::wrap(&values[4]), {}, {4}));
    CHECK_THROWS(shape_error, "6 elements", ten::wrap(values, 2, 2));
    CHECK_THROWS(value_error, "null", ten::wrap(static_cast<int*>(nullptr), 2));
    CHECK_THROWS(value_error, "share one element",
                 ten::wrap_strided(values.data(), {2}, {0}) = ten::wrap(pair));
}

BOOST_AUTO_TEST_CASE(a_dynamic_view_takes_any_tensor_of_its_rank) {
    const auto x = counting(2, 3);
    BOOST_TEST(corner(x) == 5);
    BOOST_TEST(corner(flip(x, 1)) == 3);
    BOOST_TEST(corner(ten::tensor<int, 1, 2>{{7, 8}}) == 8);
    CHECK_THROWS(shape_error, "(2, 3)", ten::view<const int, dyn, 4>(x));
}

BOOST_AUTO_TEST_CASE(slicing_follows_python) {
    const auto x = counting(4);
    BOOST_TEST(has(x(slice(9, 0, -1)), {3}, {3, 2, 1}));
    BOOST_TEST(has(x(slice(9, 12)), {0}, {}));
    BOOST_TEST(has(x(slice(-9, -1)), {3}, {0, 1, 2}));
    BOOST_TEST(has(x(slice(_, _, -2)), {2}, {3, 1}));
    BOOST_TEST(has(x(slice(_, -9, -3)), {2}, {3, 0}));
    BOOST_TEST(has(x(slice(1, _, INT64_MAX)), {1}, {1}));
    BOOST_TEST(has(x(slice(_, _, INT64_MIN)), {1}, {3}));
    BOOST_TEST(has(x(slice(2)), {2}, {0, 1}));
    CHECK_THROWS(value_error, "step", x(slice(_, _, 0)));

    const auto m = counting(ten::fixed<2>, ten::fixed<3>);
    static_assert(typed<decltype(m(_, newaxis, slice(1))), int, 2, 1, dyn> &&
                  typed<decltype(m(1)), int, 3>);
    BOOST_TEST(has(m(ellipsis, 0), {2}, {0, 3}));
    BOOST_TEST(has(m(slice(1, _), slice(_, _, -2), newaxis), {1, 2, 1}, {5, 3}));
    BOOST_TEST(has((m + 1)(-1, slice(1, _)), {2}, {5, 6}));
    CHECK_THROWS(index_error, "index 2", m(2));
}

BOOST_AUTO_TEST_CASE(views_are_written_through) {
    auto x = counting(2, 3);
    x(0, _) = x(1, _);
    x(_, 1) = 9;
    x(1) += vec<int>{10};
    diagonal(x) = -1;
    BOOST_TEST(has(x, {2, 3}, {-1, 9, 5, 13, -1, 15}));
    const auto top = x(0), bottom = x(1);
    assign(top, bottom);
    std::ranges::sort(bottom);
    BOOST_TEST(has(x, {2, 3}, {13, -1, 15, -1, 13, 15}));
    x(ellipsis) = max(x, 0);
    BOOST_TEST(has(x, {2, 3}, {13, 13, 15, 13, 13, 15}));
    CHECK_THROWS(shape_error, "does not broadcast", top = x(_, 0) + 1);
}

BOOST_AUTO_TEST_CASE(axes_move) {
    const auto x = counting(ten::fixed<1>, ten::fixed<2>, ten::fixed<3>);
    static_assert(typed<decltype(transpose(x)), int, 3, 2, 1> &&
                  typed<decltype(permute(x, ten::axes<2, 0, 1>)), int, 3, 1, 2>);
    static_assert(typed<decltype(moveaxis(x, ten::axis<0>, ten::axis<-1>)), int, 2, 3, 1>);
    static_assert(typed<decltype(squeeze(x, ten::axis<0>)), int, 2, 3> &&
                  typed<decltype(expand_dims(x, ten::axis<-1>)), int, 1, 2, 3, 1>);
    BOOST_TEST(has(matrix_transpose(x), {1, 3, 2}, {0, 3, 1, 4, 2, 5}));
    BOOST_TEST(has(permute(x, {2, 0, -2}), {3, 1, 2}, {0, 3, 1, 4, 2, 5}));
    BOOST_TEST(has(moveaxis(x, 2, 0), {3, 1, 2}, {0, 3, 1, 4, 2, 5}));
    BOOST_TEST(has(moveaxis(x, 0, 1), {2, 1, 3}, {0, 1, 2, 3, 4, 5}));
    BOOST_TEST(has(expand_dims(squeeze(x, 0), 1), {2, 1, 3}, {0, 1, 2, 3, 4, 5}));
    BOOST_TEST(has(flip(x, {1, 2}), {1, 2, 3}, {5, 4, 3, 2, 1, 0}));
    CHECK_THROWS(axis_error, "repeat", permute(x, {0, 1, -2}));
    CHECK_THROWS(axis_error, "axis 4", expand_dims(x, 4));
    CHECK_THROWS(shape_error, "extent 1", squeeze(x, 1));
}

BOOST_AUTO_TEST_CASE(diagonals_windows_and_broadcasts) {
    auto x = counting(2, 3);
    static_assert(
        std::same_as<decltype(broadcast_to(x, 4, 2, 3)), ten::view<const int, dyn, dyn, dyn>>);
    static_assert(std::same_as<decltype(sliding_window(x, ten::fixed<2>, 1)),
                               ten::view<const int, dyn, dyn, 2>>);
    BOOST_TEST(has(diagonal(x, 1), {2}, {1, 5}));
    BOOST_TEST(has(diagonal(x + 1, -1), {1}, {4}));
    BOOST_TEST(has(diagonal(x, 7), {0}, {}));
    BOOST_TEST(has(sliding_window(x, 2, 1), {2, 2, 2}, {0, 1, 1, 2, 3, 4, 4, 5}));
    BOOST_TEST(has(sum(sliding_window(x + 1, 2, 0), -1), {1, 3}, {5, 7, 9}));
    BOOST_TEST(has(sliding_window(x, 5, 1), {2, 0, 5}, {}));
    BOOST_TEST(has(broadcast_to(x(_, 1, newaxis), 2, 2), {2, 2}, {1, 1, 4, 4}));
    CHECK_THROWS(shape_error, "(2, 3) does not broadcast to (2, 4)", broadcast_to(x, 2, 4));
    CHECK_THROWS(value_error, "negative", sliding_window(x, -1, 0));
}

BOOST_AUTO_TEST_CASE(reshaping) {
    auto x = counting(2, 3);
    static_assert(std::same_as<decltype(reshape(x, -1, ten::fixed<2>)), ten::view<int, dyn, 2>>);
    static_assert(typed<decltype(flatten(ten::tensor<int, 2, 3>{})), int, 6>);
    BOOST_TEST(reshape(x, 3, -1).data() == x.data());
    BOOST_TEST(has(reshape(transpose(x), 2, -1), {2, 3}, {0, 3, 1, 4, 2, 5}));
    BOOST_TEST(
        has(flatten(transpose(reshape(transpose(x) + 0, 2, 3)))(slice(_, _, -2)), {3}, {5, 2, 4}));
    CHECK_THROWS(shape_error, "6 elements", reshape(x, 4, -1));
    CHECK_THROWS(value_error, "more than one -1", reshape(x, -1, -1));
    CHECK_THROWS(value_error, "negative", reshape(x, -2, 3));

    flatten(transpose(x)) = ten::arange<int>(6);
    flatten(transpose(x))(1) += 10;
    BOOST_TEST(has(x, {2, 3}, {0, 2, 4, 11, 3, 5}));
    BOOST_TEST(corner(reshape(flip(x), 3, 2)) == 0);
    CHECK_THROWS(shape_error, "has no view", corner(reshape(transpose(x), 2, 3)));
}

BOOST_AUTO_TEST_CASE(the_highest_rank_works) {
    const auto x = counting(2, 1, 2, 1, 2, 1, 2, 1, 2, 2, 2, 2, 2, 2, 2, 2);
    const naive::array reference = to_naive(x);
    BOOST_TEST(compare(to_naive(sum(transpose(x), {0, 2, 4, 15})),
                       sum(transpose(reference), {0, 2, 4, 15}), 0));
}

BOOST_AUTO_TEST_SUITE_END()
