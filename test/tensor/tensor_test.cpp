#include "support/check.hpp"

#include <numeric>
#include <ranges>

static_assert(sizeof(ten::tensor<float>) == sizeof(float));
static_assert(sizeof(ten::tensor<float, 2, 3>) == 6 * sizeof(float));
static_assert(std::is_trivially_copyable_v<ten::tensor<float>> &&
              std::is_trivially_copyable_v<ten::tensor<int, 2, 2>>);
static_assert(std::is_empty_v<ten::tensor<float, 0, 3>>);
static_assert(std::is_nothrow_move_constructible_v<mat<>> &&
              std::regular_invocable<mat<>&, int, int> && std::semiregular<mat<>>);
static_assert(std::same_as<mat<>, ten::tensor<float, dyn, dyn>>);
static_assert(ten::statically_empty<ten::tensor<float, dyn, 0>> && !ten::statically_empty<mat<>> &&
              !ten::expression<float>);
static_assert(std::ranges::contiguous_range<mat<>>);
static_assert(!std::is_convertible_v<int, vec<>> && !std::is_constructible_v<mat<>, vec<>>);

static_assert(ten::sum(ten::diagonal(ten::tensor<float, 2, 2>{{1, 2}, {3, 4}})).item() == 5);
static_assert(ten::sum(ten::square(ten::arange<int>(ten::fixed<100>))).item() == 328350);
static_assert([] {
    ten::tensor<int, 2, 2> m{{1, 2}, {3, 4}};
    m += transpose(m) * max(m, ten::axis<0>);
    return m(1, 0);
}() == 9);

BOOST_AUTO_TEST_SUITE(tensors)

BOOST_AUTO_TEST_CASE(braces_hold_values) {
    const ten::tensor<float> s = 2.5f;
    const ten::tensor<float, dyn, 3> points;
    BOOST_TEST(s.item() == 2.5f);
    BOOST_TEST(has(points, {0, 3}, {}));
    BOOST_TEST(has(mat<>{{1, 2, 3}, {4, 5, 6}}, {2, 3}, {1, 2, 3, 4, 5, 6}));
    BOOST_TEST(has(mat<int>{{7}, {8}}, {2, 1}, {7, 8}));
    BOOST_TEST(has(vec<int>{5}, {1}, {5}));
    BOOST_TEST(has(mat<>{{}, {}}, {2, 0}, {}));
    CHECK_THROWS(shape_error, "ragged", mat<>{{1, 2}, {3}});
    CHECK_THROWS(shape_error, "(2, 3)", ten::tensor<float, 2, 2>{{1, 2, 3}, {4, 5, 6}});
}

BOOST_AUTO_TEST_CASE(factories) {
    const auto z = ten::zeros<float>(std::size_t{2}, ten::fixed<3>);
    static_assert(std::same_as<decltype(z), const ten::tensor<float, dyn, 3>>);
    static_assert(typed<decltype(ones_like(z > 0)), bool, dyn, 3> &&
                  typed<decltype(ten::zeros_like<int>(z)), int, dyn, 3>);
    BOOST_TEST(has(z, {2, 3}, {0, 0, 0, 0, 0, 0}));
    BOOST_TEST(has(ten::ones<int>(), {}, {1}));
    BOOST_TEST(has(ten::full(2.5f, z(0).shape()), {3}, {2.5, 2.5, 2.5}));
    BOOST_TEST(has(full_like(z(_, 0), 4), {2}, {4, 4}));
    BOOST_TEST(reinterpret_cast<std::uintptr_t>(z.data()) % 64 == 0u);
    BOOST_TEST(!ten::empty<float>(0, 9).data());
}

BOOST_AUTO_TEST_CASE(generators) {
    static_assert(typed<decltype(ten::arange(3)), index_t, dyn> &&
                  typed<decltype(ten::eye<int>(ten::fixed<2>)), int, 2, 2>);
    BOOST_TEST(has(ten::arange<int>(4), {4}, {0, 1, 2, 3}));
    BOOST_TEST(has(ten::arange<int>(-4), {0}, {}));
    BOOST_TEST(has(ten::arange<int>(7, 0, -3), {3}, {7, 4, 1}));
    BOOST_TEST(has(ten::arange<float>(0, 1, 0.25), {4}, {0, 0.25, 0.5, 0.75}));
    BOOST_TEST(has(ten::linspace<float>(1, 2, 3), {3}, {1, 1.5, 2}));
    BOOST_TEST(has(ten::linspace<float>(1, 2, 1), {1}, {1}));
    BOOST_TEST(ten::linspace<double>(0, 0.3, 50)(-1) == 0.3);
    BOOST_TEST(has(ten::eye<float>(2, 3), {2, 3}, {1, 0, 0, 0, 1, 0}));
    BOOST_TEST(has(transpose(reshape(ten::arange<int>(6), 2, 3)), {3, 2}, {0, 3, 1, 4, 2, 5}));
    CHECK_THROWS(value_error, "step", ten::arange<int>(0, 1, 0));
    CHECK_THROWS(shape_error, "too large", ten::arange<double>(0, 1e300));
}

BOOST_AUTO_TEST_CASE(impossible_shapes_are_refused) {
    constexpr index_t huge = index_t{1} << 40;
    const float value = 0;
    CHECK_THROWS(value_error, "zeros: shape (2, -1) has a negative extent",
                 ten::zeros<float>(2, -1));
    CHECK_THROWS(shape_error, "too large", ten::zeros<float>(huge, huge));
    CHECK_THROWS(shape_error, "too large", ten::arange(huge)(_, ten::newaxis) + ten::arange(huge));
    CHECK_THROWS(shape_error, "too large", ten::zeros<float>(0, huge, huge));
    CHECK_THROWS(shape_error, "too large", ten::empty<double>(index_t{1} << 61));
    CHECK_THROWS(shape_error, "too large", ten::empty<float>(SIZE_MAX));
    CHECK_THROWS(shape_error, "too large", ten::wrap(&value, huge, huge));
    CHECK_THROWS(shape_error, "too large",
                 ten::broadcast_to(1.f, huge, 1) + ten::broadcast_to(1.f, huge));
    CHECK_THROWS(shape_error, "too large", eval(ten::broadcast_to(1.f, huge, 1 << 22)));
    CHECK_THROWS(shape_error, "overflow", ten::wrap_strided(&value, {huge}, {huge}));
}

BOOST_AUTO_TEST_CASE(elements_and_extents) {
    mat<int> a{{1, 2, 3}, {4, 5, 6}};
    a(-1, 0u) = 9;
    BOOST_TEST(a.at(1, -3) == 9);
    BOOST_TEST(a(0, argmax(a(0))) == 3);
    BOOST_TEST((a * 2)(0, 1) == 4);
    BOOST_TEST(
        (a.extent(-1) == 3 && a.stride(0) == 3 && a.static_extent(0) == dyn && a.size() == 6));
    CHECK_THROWS(index_error, "index 3 is out of range for axis 1 of extent 3", a.at(0, 3));
    CHECK_THROWS(index_error, "out of range", a.at(SIZE_MAX, 0));
    CHECK_THROWS(index_error, "index -3", (a * 2)(-3, 0));
    CHECK_THROWS(axis_error, "axis 2", a.extent(2));
}

BOOST_AUTO_TEST_CASE(copies_are_deep_and_moves_leave_an_empty_tensor) {
    mat<> a{{1, 2}};
    mat<> b = a;
    b(0, 0) = 5;
    const float* storage = b.data();
    b = a;
    BOOST_TEST(b.data() == storage);
    const mat<> c = std::move(b);
    BOOST_TEST(c.data() == storage);
    BOOST_TEST(has(b, {0, 0}, {})); // NOLINT(bugprone-use-after-move)
    BOOST_TEST(has(c, {1, 2}, {1, 2}));
}

BOOST_AUTO_TEST_CASE(a_tensor_takes_the_shape_of_what_is_assigned) {
    const mat<> a{{1, 2, 3}, {4, 5, 6}};
    ten::tensor y = a + 1;
    static_assert(std::same_as<decltype(y), mat<>>);
    const float* storage = y.data();
    y = y + 1;
    BOOST_TEST(y.data() == storage);
    y = transpose(y);
    BOOST_TEST(has(y, {3, 2}, {3, 6, 4, 7, 5, 8}));
    y = sum(a);
    BOOST_TEST(has(y, {3, 2}, {21, 21, 21, 21, 21, 21}));
    ten::assign(ten::seq, y, mat<int>{{7}});
    BOOST_TEST(has(y, {1, 1}, {7}));
    y = {{1}, {2}};
    BOOST_TEST(has(y, {2, 1}, {1, 2}));
    y = a(slice(0, 0));
    BOOST_TEST(has(y, {0, 3}, {}));
}

BOOST_AUTO_TEST_CASE(a_refused_assignment_changes_nothing) {
    ten::tensor<float, dyn, 2> y{{1, 2}};
    const mat<> a{{1, 2, 3}}, b{{1, 2}, {3, 4}};
    CHECK_THROWS(shape_error, "(1, 3)", y = a);
    CHECK_THROWS(shape_error, "shape (2, 2) does not broadcast to the destination's shape (1, 2)",
                 y += b);
    CHECK_THROWS(shape_error, "add: shapes (1, 3) and (2, 2) do not broadcast", y = a + b);
    CHECK_THROWS(axis_error, "sum: axis 2 is out of range for rank 2", y = sum(b, 2, keepdims));
    BOOST_TEST(has(y, {1, 2}, {1, 2}));
}

BOOST_AUTO_TEST_CASE(compound_assignment) {
    vec<int> a{5, 6};
    ((((a += 7) -= 2) *= 3) %= 17) <<= 2;
    BOOST_TEST(has(a, {2}, {52, 64}));
    (((a >>= 1) |= 1) &= 15) ^= a(0);
    BOOST_TEST(has(a, {2}, {0, 10}));
    ten::tensor<double> s = 3;
    s /= 2;
    BOOST_TEST(s.item() == 1.5);
}

BOOST_AUTO_TEST_CASE(aliasing_acts_as_if_the_right_side_came_first) {
    mat<> x{{1, 2}, {5, 9}};
    x += transpose(x);
    BOOST_TEST(has(x, {2, 2}, {2, 7, 7, 18}));
    vec<> v{1, 2, 3, 4};
    v(slice(1, _)) = v(slice(_, -1));
    BOOST_TEST(has(v, {4}, {1, 1, 2, 3}));
    mat<> y{{1, 2, 6}, {4, 4, 7}};
    y -= mean(y, 1, keepdims);
    BOOST_TEST(has(y, {2, 3}, {-2, -1, 3, -1, -1, 2}));
    vec<> w = ten::full(3.f, 100);
    w -= w(ellipsis, 0);
    BOOST_TEST(has(w, {100}, std::vector<double>(100, 0.0)));
}

BOOST_AUTO_TEST_CASE(an_expression_owns_what_had_no_name) {
    vec<> x{1, 2};
    const auto scaled = [&] {
        const float c = 3;
        const auto part = x * c;
        return part + vec<>{10, 20} + ten::tensor<float, 2>{100, 200};
    }();
    const auto column = mat<>{{1, 2}, {3, 4}}(_, 0);
    BOOST_TEST(has(scaled, {2}, {113, 226}));
    BOOST_TEST(has(column, {2}, {1, 3}));
    x(0) = 0; // nothing is cached
    BOOST_TEST(has(scaled, {2}, {110, 226}));
}

BOOST_AUTO_TEST_SUITE_END()
