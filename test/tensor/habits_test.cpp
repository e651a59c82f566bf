// What C++ and NumPy programmers type without thinking.
#include "support/check.hpp"

#include <algorithm>
#include <memory>
#include <numeric>

BOOST_AUTO_TEST_SUITE(habits)

namespace {

enum { channels = 3, last_axis = -1 };
enum code : std::uint8_t { seven = 7 };
enum class scoped { one };

} // namespace

BOOST_AUTO_TEST_CASE(an_enumerator_is_an_integer) {
    mat<> x = ten::ones<float>(2, channels) * channels;
    x += seven;
    BOOST_TEST(has(sum(x, last_axis), {2}, {30, 30}));
    BOOST_TEST(x(0, last_axis) == 10);
    BOOST_TEST(x.extent(last_axis) == 3);
    BOOST_TEST(has(x(0, slice(last_axis)), {2}, {10, 10}));
    BOOST_TEST(has(ten::arange(channels, seven, channels), {2}, {3, 6}));
    BOOST_TEST(has(ten::arange(channels) == channels - 1, {3}, {0, 0, 1}));
    BOOST_TEST(has(min(x, ten::initial(seven)), {}, {7}));
    x(0) = last_axis;
    BOOST_TEST(has(clamp(x(_, 0), channels, seven), {2}, {3, 7}));
    static_assert(typed<decltype(ten::full(seven, 2)), int, dyn>);
    static_assert(typed<decltype(x * channels), float, dyn, dyn>);
    static_assert(!ten::detail::number<scoped> && !ten::detail::extent_like<scoped>);
    CHECK_THROWS(value_error, "does not fit", maximum(vec<std::uint8_t>{1}, last_axis));
}

BOOST_AUTO_TEST_CASE(a_shape_may_be_in_braces) {
    const std::size_t rows = 2;
    BOOST_TEST(has(ten::zeros<float>({rows, 1}), {2, 1}, {0, 0}));
    BOOST_TEST(has(ten::ones({2}), {2}, {1, 1}));
    BOOST_TEST(ten::empty<int>({2, 0, channels}).extent(2) == 3);
    BOOST_TEST(has(ten::full(7, {1, 2}), {1, 2}, {7, 7}));
    BOOST_TEST(has(ten::full({1, 2}, 7), {1, 2}, {7, 7}));
    std::vector<float> values{1, 2, 3, 4};
    BOOST_TEST(has(reshape(ten::wrap(values, {2, 2}), {-1, 1}), {4, 1}, {1, 2, 3, 4}));
    BOOST_TEST(has(broadcast_to(ten::wrap(values.data(), {1}), {2, 1}), {2, 1}, {1, 1}));
    CHECK_THROWS(value_error, "negative", ten::zeros({2, -1}));
}

BOOST_AUTO_TEST_CASE(a_result_of_rank_0_is_a_bound_or_an_extent) {
    const vec<> v{1, 5, 2, 0};
    BOOST_TEST(has(v(slice(argmax(v), argmin(v))), {2}, {5, 2}));
    BOOST_TEST(has(v(slice(eval(argmax(v)))), {1}, {1}));
    BOOST_TEST(has(ten::ones(count_nonzero(v > 1)), {2}, {1, 1}));
    BOOST_TEST(has(ten::arange(argmin(v)), {3}, {0, 1, 2}));
    BOOST_TEST(has(ten::linspace(min(v), max(v), 3), {3}, {0, 2.5, 5}));
}

BOOST_AUTO_TEST_CASE(braces_are_written_through) {
    auto x = ten::zeros<float>(2, 3);
    x(0) = {1, 5, 2};
    x(_, 0) = {7};
    BOOST_TEST(has(x, {2, 3}, {7, 5, 2, 7, 0, 0}));
    x(_, slice(1, _)) = {{1, 2}, {3, 4}};
    BOOST_TEST(has(x, {2, 3}, {7, 1, 2, 7, 3, 4}));
    flatten(transpose(x)) = {1, 2, 3, 4, 5, 6};
    CHECK_THROWS(shape_error, "does not broadcast", x(0) = {1, 2});
    BOOST_TEST(has(x, {2, 3}, {1, 3, 5, 2, 4, 6}));
}

BOOST_AUTO_TEST_CASE(only_a_move_or_another_shape_changes_the_storage) {
    mat<> x{{1, 2}, {3, 4}}, y = x * 2;
    const auto row = x(1);
    x = {{5, 6}, {7, 8}};
    BOOST_TEST(has(row, {2}, {7, 8}));
    CHECK_THROWS(shape_error, "ragged", x = {{0, 0}, {0}});
    BOOST_TEST(has(x, {2, 2}, {5, 6, 7, 8}));
    assign(x, eval(y));
    BOOST_TEST(has(row, {2}, {6, 8}));
    const float* const moved = y.data();
    x = std::move(y);
    BOOST_TEST(x.data() == moved);
    x = {{1}};
    BOOST_TEST(has(x, {1, 1}, {1}));
}

BOOST_AUTO_TEST_CASE(a_tensor_is_a_container) {
    vec<> a{1, 2, 3}, b{4};
    const float* const first = a.data();
    a.swap(b);
    BOOST_TEST((b.data() == first && a.size() == 1));
    ten::tensor<int, 2> p{1, 2}, q{3, 4};
    p.swap(q);
    BOOST_TEST(has(p, {2}, {3, 4}));
    static_assert(std::is_trivially_copyable_v<decltype(p)>);
    static_assert(std::is_nothrow_move_assignable_v<vec<>>);

    static_assert(std::same_as<decltype(b.cbegin()), const float*>);
    std::sort(b.rbegin(), b.rend());
    BOOST_TEST(has(b, {3}, {3, 2, 1}));
    const auto ends = b(slice(_, _, 2));
    BOOST_TEST((std::vector(ends.crbegin(), ends.crend()) == std::vector{1.f, 3.f}));
    BOOST_TEST(std::accumulate(ends.cbegin(), ends.cend(), 0.f) == 4);
    for (float& value : b(slice(1, _))) value = 0;
    BOOST_TEST(has(b, {3}, {3, 0, 0}));
}

BOOST_AUTO_TEST_CASE(the_names_of_std_may_be_visible) {
    using namespace std; // NOLINT(google-build-using-namespace)
    const vec<> x{-5, 1, 9}, low{0, 0, 0}, high{2, 2, 2};
    const mat<> m{{1, 2}, {3, 4}};
    BOOST_TEST(has(clamp(x, low, high), {3}, {0, 1, 2}));
    BOOST_TEST(has(pow(abs(x), high), {3}, {25, 1, 81}, 1e-6));
    BOOST_TEST(has(max(m, {0, 1}), {}, {4}));
    BOOST_TEST(has(sort(-x).values, {3}, {-9, -1, 5}));
    BOOST_TEST(has(reduce(x, 0, plus{}), {}, {5}));
    BOOST_TEST(has(equal(x, x), {3}, {1, 1, 1}));
    BOOST_TEST(max(sum(x), sum(high)).item() == 6); // std's
}

BOOST_AUTO_TEST_CASE(two_axes_are_swapped) {
    const auto x = reshape(ten::arange(ten::fixed<6>), ten::fixed<1>, ten::fixed<2>, ten::fixed<3>);
    BOOST_TEST(has(swapaxes(x, 0, -1), {3, 2, 1}, {0, 3, 1, 4, 2, 5}));
    static_assert(typed<decltype(swapaxes(x, ten::axis<1>, ten::axis<2>)), index_t, 1, 3, 2>);
    BOOST_TEST(has(swapaxes(sum(x), 0, -1), {}, {15}));
    BOOST_TEST(has(swapaxes(ten::zeros(0, 2), 0, 1), {2, 0}, {}));
    CHECK_THROWS(axis_error, "swapaxes: axis 3", swapaxes(x, 0, 3));
}

// Each of these would overflow a stack of 8 MiB.
BOOST_AUTO_TEST_CASE(a_large_static_extent_stays_off_the_stack) {
    constexpr index_t count = 1'100'000;
    using large = ten::tensor<double, count>;
    auto stored = std::make_unique<large>(ten::arange<double>(ten::fixed<count>));
    const ten::view<double, count> v = *stored;
    const ten::tensor doubled = v * 2;
    static_assert(typed<decltype(doubled), double, dyn>);
    BOOST_TEST(doubled(-1) == 2 * (count - 1));
    BOOST_TEST(zeros_like(v).size() == count);
    BOOST_TEST(std::get<1>(eval(v, -v))(1) == -1);
    const auto owning = std::move(*stored) + 1; // NOLINT(performance-move-const-arg)
    static_assert(sizeof owning < 100);
    BOOST_TEST(owning(2) == 3);
    static_assert((ten::tensor<double, 600>{} + 1).size() == 600); // held without the heap
    static_assert(typed<decltype(sort(v).indices), index_t, dyn>);
    static_assert(typed<decltype(eval(v(newaxis) + v(_, newaxis))), double, dyn, count>);
    static_assert(typed<decltype(ten::eval(ten::eye<float>(ten::fixed<512>))), float, 512, 512>);
    static_assert(typed<decltype(ten::zeros(ten::fixed<count>)), double, dyn>);
}

BOOST_AUTO_TEST_CASE(an_argument_keeps_all_its_digits) {
    using unsigneds = vec<std::uint64_t>;
    using signeds = vec<std::int64_t>;
    constexpr std::uint64_t half = std::uint64_t{1} << 63;
    constexpr std::int64_t odd = (std::int64_t{1} << 53) + 1;
    BOOST_TEST(array_equal(ten::arange<std::uint64_t>(half - 1, half + 2),
                           unsigneds{half - 1, half, half + 1}));
    BOOST_TEST(array_equal(ten::arange<std::uint64_t>(UINT64_MAX, 0, INT64_MIN),
                           unsigneds{UINT64_MAX, half - 1}));
    BOOST_TEST(has(ten::arange<double>(0, UINT64_MAX, half), {2}, {0, 0x1p63}));
    BOOST_TEST(has(ten::arange<float>(-2, std::size_t{1}), {3}, {-2, -1, 0}));
    CHECK_THROWS(value_error, "does not fit int64", ten::arange(half - 1, half + 1));
    CHECK_THROWS(value_error, "no integer type", ten::arange<double>(-1, half, half));
    BOOST_TEST(ten::arange(0.f, 0.3f, 0.1f).size() == 3);
    BOOST_TEST(ten::arange(0.f, 1e8f, 1.f).size() == 100'000'000);
    BOOST_TEST(ten::arange(1, 1.3, 0.1).size() == 4); // as in PyTorch
    BOOST_TEST(
        (ten::arange(0.1L, 1)(0) == 0.1L && ten::linspace<long double>(0, 0.1L, 3)(2) == 0.1L));
    BOOST_TEST(array_equal(ten::linspace<std::int64_t>(-odd, odd, 3), signeds{-odd, 0, odd}));

    const signeds a{odd, odd, INT64_MIN, -1};
    BOOST_TEST(has(isclose(a, signeds{odd - 1, odd, INT64_MAX, -2}, 0, 0), {4}, {0, 1, 0, 0}));
    BOOST_TEST(has(isclose(a, odd + 2, 0, 1.5), {4}, {0, 0, 0, 0}));
    BOOST_TEST(has(isclose(a, unsigneds{odd + 1, 0, half, UINT64_MAX}, 0, 1), {4}, {1, 0, 0, 0}));
    BOOST_TEST(allclose(a(slice(2)), odd + 1000));
    BOOST_TEST(has(roll(ten::arange(3), half), {3}, {1, 2, 0}));
}

BOOST_AUTO_TEST_CASE(what_is_typed_in_the_first_hour) {
    vec<> v{1, 2, 3};
    mat<> x{{1, 2, 3}, {4, 5, 6}};
    const float* __restrict restricted = v.data();
    BOOST_TEST(has(ten::wrap(restricted, 2), {2}, {1, 2}));

    std::ostringstream text;
    text << x.shape() << sum(x).shape() << x(x > 4).shape() << x.strides();
    BOOST_TEST(text.str() == "(2, 3)()(2)(3, 1)");
    const auto [rows, columns] = x.shape();
    BOOST_TEST((rows == 2 && columns == 3));
    auto shape = x.shape();
    shape = {1, 2};
    shape = std::array<index_t, 2>{shape[1], 5};
    BOOST_TEST(ten::empty<int>(shape).size() == 10);

    v[0] = x[1][-1];
    x[x > 4] = 0;
    BOOST_TEST((v[0] == 6 && (v * 2)[1] == 4 && flatten(transpose(x))[1] == 4 && x[x > 2][1] == 4));
    BOOST_TEST(has(eval(x)[1] + 1, {3}, {5, 1, 1}));
    BOOST_TEST(has(sliding_window(v, 2), {2, 2}, {6, 2, 2, 3}));
    BOOST_TEST((has(clamp(v, 3.f, _), {3}, {6, 3, 3}) && has(clamp(v, _, v(1)), {3}, {2, 2, 2})));
}

BOOST_AUTO_TEST_CASE(one_of_several_unnamed_results_is_kept_alive) {
    const vec<> x{1, -2, 3};
    const auto picked = x(nonzero_tuple(x > 0)[0]) + nonzero_tuple(x > 0).back() +
                        std::get<0>(nonzero_tuple(x > 0));
    const auto others = sort(x).values + std::get<1>(eval(x, -x)) + unstack(stack(x, x) + 0)[1] +
                        split(eval(x), 1)[0] + unique_counts(x).counts +
                        std::get<0>(meshgrid(eval(x)));
    BOOST_TEST((has(picked, {2}, {1, 7}) && has(others, {3}, {1, -2, 10})));
}

BOOST_AUTO_TEST_SUITE_END()
