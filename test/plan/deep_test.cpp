// Formulas that are graphs: their named steps are used many times.
#include "support/small_stack.hpp"

#include <thread>

BOOST_AUTO_TEST_SUITE(deep_formulas)

namespace {

const auto as_it_is = [](const auto& x) { return x; };
const auto stored = [](const auto& x) { return eval(x); };

template <int Times> constexpr auto iterated(const auto& f, const auto& x) {
    if constexpr (Times == 0) return x;
    else return iterated<Times - 1>(f, f(x));
}

template <int Steps> constexpr auto newton(const auto& a, const auto& step) {
    return iterated<Steps>([&](const auto& y) { return step(0.5f * (y + a / y)); }, step(a * 1));
}

auto runge_kutta(const mat<>& a, const auto& step) {
    const auto slope = [&](const auto& u) {
        return step(roll(u, 1, 0) + roll(u, -1, 1) + flip(u, 0) - 3 * u);
    };
    const auto k1 = slope(a);
    const auto k2 = slope(step(a + 0.05f * k1));
    const auto k3 = slope(step(a + 0.05f * k2));
    return step(a + 0.1f * (k1 + 2 * k2 + k3));
}

ten::dynamic_expression<float, 2> chain(const mat<>& x, int steps) {
    ten::dynamic_expression<float, 2> y = x;
    for (int k = 0; k < steps; ++k) y = 0.25f * (y + y) + 1;
    return y;
}

/// From the light way to many tiles.
constexpr std::array shapes{std::pair{1, 5}, std::pair{9, 37}, std::pair{40, 70},
                            std::pair{301, 1003}};

} // namespace

BOOST_AUTO_TEST_CASE(their_size_is_that_of_their_distinct_ops) {
    using deep = decltype(newton<24>(std::declval<const mat<>&>(), as_it_is));
    static_assert(sizeof(deep) < 1024);
    const mat<> a = noise(301, 1003) + 2;
    const auto plan = explain(newton<24>(a, as_it_is));
    BOOST_TEST(plan.stages <= 25);
    BOOST_TEST(plan.fused_stages == plan.stages - 1);
    BOOST_TEST(plan.scratch_bytes <= 64 << 10);
}

BOOST_AUTO_TEST_CASE(they_have_the_values_of_their_stored_steps) {
    for (const auto& [rows, columns] : shapes) {
        const mat<> a = noise(rows, columns) + 2;
        const mat<> roots = newton<6>(a, stored);
        const auto lazy = newton<6>(a, as_it_is);
        BOOST_TEST(array_equal(lazy, roots));
        BOOST_TEST(array_equal(runge_kutta(a, as_it_is), runge_kutta(a, stored)));
        BOOST_TEST(allclose(lazy - mean(lazy, 0), roots - mean(roots, 0), 1e-5, 1e-5));

        mat<> in_place = a;
        in_place = flip(newton<6>(in_place, as_it_is), 1) + in_place;
        BOOST_TEST(array_equal(in_place, flip(roots, 1) + a));
    }
}

BOOST_AUTO_TEST_CASE(they_keep_rank_0_and_a_static_zero_extent) {
    const ten::tensor<float> two(2.f);
    const auto root = newton<7>(two, as_it_is);
    static_assert(decltype(root)::rank() == 0);
    BOOST_TEST(root.item() == newton<7>(two, stored).item());

    const mat<> rows = noise(3, 1);
    const auto nothing = newton<6>(ten::wrap(rows.data(), 3, ten::fixed<0>), as_it_is);
    static_assert(ten::statically_empty<decltype(nothing)>);
    BOOST_TEST(array_equal(sum(nothing, 1), vec<>{0, 0, 0}));
}

BOOST_AUTO_TEST_CASE(a_step_is_computed_once) {
    for (const auto& [rows, columns] : shapes) {
        const mat<> x = noise(rows, columns) + 2, one_row = x(slice(1));
        index_t calls = 0;
        const auto calls_of = [&](const auto& formula) {
            calls = 0;
            static_cast<void>(eval(formula));
            return calls;
        };
        const auto step = map(counter{&calls}, x);
        BOOST_TEST(calls_of(newton<6>(step, as_it_is)) == x.size());
        BOOST_TEST(calls_of(sum(step, 1) / max(step, 1)) == x.size());
        BOOST_TEST(calls_of(stack(sum(step * x, 1), sum(step * one_row, 1), 1)) == x.size());
        BOOST_TEST(calls_of(sum(step) / max(step)) == x.size());
        BOOST_TEST(calls_of(x * map(counter{&calls}, one_row)) == columns);
    }
}

BOOST_AUTO_TEST_CASE(a_slice_computes_only_its_own_elements) {
    const mat<> x = noise(50, 60) + 2;
    index_t calls = 0;
    const auto roots = newton<6>(map(counter{&calls}, x), as_it_is);
    const mat<> all = roots;
    calls = 0;
    BOOST_TEST(roots(7, 8) == all(7, 8));
    BOOST_TEST(calls == 1);
    BOOST_TEST(array_equal(roots(3) - roots(slice(9, 0, -4)), all(3) - all(slice(9, 0, -4))));
    BOOST_TEST(calls == 1 + 4 * 60);
}

BOOST_AUTO_TEST_CASE(a_loop_builds_a_formula_that_fits_a_small_stack) {
    on_small_stack([] {
        for (const index_t columns : {3, 300}) {
            const mat<> x = noise(2, columns);
            BOOST_TEST((allclose(chain(x, 5000), 2) && allclose(sum(chain(x, 5000), 0), 4)));
        }
    });
}

BOOST_AUTO_TEST_CASE(an_erased_formula_stays_lazy_and_converts_as_a_tensor_does) {
    vec<int> x{1, 2, 3};
    ten::any_expression<float, 3> doubled = x * 2 + ten::zeros<int>(3);
    const auto before = doubled;
    x(0) = 5;
    doubled = doubled + sum(doubled);
    BOOST_TEST(has(before, {3}, {10, 4, 6}));
    BOOST_TEST(has(doubled, {3}, {30, 24, 26}));
    CHECK_THROWS(shape_error, "static extents", ten::any_expression<float, 4>(x + 1));

    const ten::any_expression<float> total = sum(x);
    BOOST_TEST(total.item() == 10);
    const mat<> none(ten::zeros<float>(0, 3));
    BOOST_TEST(has(sum(chain(none, 3), 0), {3}, {0, 0, 0}));
    const ten::dynamic_expression<float, 1> single = sum(x, 0, keepdims);
    BOOST_TEST(has(single + x, {3}, {15, 12, 13}));
}

BOOST_AUTO_TEST_CASE(threads_may_share_a_formula) {
    const mat<> x = noise(4, 8);
    const auto shared = chain(x, 3);
    std::array<mat<>, 2> results;
    const auto work = [&](mat<>& into) {
        for (int k = 0; k < 2000; ++k) into = shared + shared;
    };
    std::thread other(work, std::ref(results[1]));
    work(results[0]);
    other.join();
    BOOST_TEST(array_equal(results[0], results[1]));
    BOOST_TEST(array_equal(results[0], 2 * eval(shared)));
}

BOOST_AUTO_TEST_CASE(they_run_in_constant_expressions) {
    constexpr float root = [] {
        const ten::tensor<float, 2> a{4, 9};
        return eval(newton<8>(a, [](const auto& y) { return y; }))(1);
    }();
    BOOST_TEST(root == 3);
}

BOOST_AUTO_TEST_SUITE_END()
