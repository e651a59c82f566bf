// Fusing across shifts: the values of storing every step, in scratch that stays small.
#include "support/pipelines.hpp"

BOOST_AUTO_TEST_SUITE(stencils)

namespace {

using image = ten::dynamic_expression<float, 2>;

const slice back(_, -2), centre(1, -1), forth(2, _);

auto neighbours(const auto& u) {
    return u(back, centre) + u(forth, centre) + u(centre, back) + u(centre, forth);
}

/// So many steps of f, chained. With `stores`, each is evaluated.
image chained(const mat<>& first, int steps, bool stores, const auto& f) {
    image u = first;
    for (int k = 0; k < steps; ++k) {
        u = f(u);
        if (stores) u = mat<>(u);
    }
    return u;
}

const auto smoothed = [](const image& u) -> image {
    return u(centre, centre) / 2 + neighbours(u) / 8;
};

/// The values are those of stored steps, and a taller image takes no more scratch.
void check_chain(int steps, const auto& f) {
    const mat<> x = noise(700, 610), tall = ten::empty<float>(8 * 700, 610);
    const image fused = chained(x, steps, false, f);
    BOOST_TEST(array_equal(mat<>(fused), mat<>(chained(x, steps, true, f))));
    BOOST_TEST(explain(fused).fused_stages >= steps - 1);
    BOOST_TEST(explain(chained(tall, steps, false, f)).scratch_bytes <=
               explain(fused).scratch_bytes * 9 / 8);
    BOOST_TEST(explain(fused).scratch_bytes < 1 << 20);
}

} // namespace

BOOST_AUTO_TEST_CASE(random_pipelines_give_the_values_of_stored_steps) {
    unsigned fused = 0;
    const unsigned count = is_optimised ? 200 : 12;
    for (unsigned seed = 0; seed < count; ++seed) {
        const random_pipeline p(seed);
        BOOST_TEST_INFO_SCOPE("seed " << seed << ", steps" << p.steps);
        BOOST_TEST_REQUIRE(array_equal(stored_grid(p.fused), p.stored));
        BOOST_TEST_REQUIRE(argmax(round(p.fused)).item() == argmax(round(p.stored)).item());
        BOOST_TEST_REQUIRE(
            array_equal(eval(max(p.fused, seed % 3)), eval(max(p.stored, seed % 3))));
        if (explain(p.fused).text.find("for a box of") != std::string::npos) ++fused;
    }
    BOOST_TEST(fused > count / 2);
}

BOOST_AUTO_TEST_CASE(time_steps_are_tiled_in_time) { check_chain(6, smoothed); }

BOOST_AUTO_TEST_CASE(tiles_go_through_pads_and_rolls) {
    for (const ten::pad_mode mode : {ten::edge, ten::reflect, ten::periodic})
        check_chain(
            4, [=](const image& u) -> image { return u / 2 + neighbours(pad(u, 1, mode)) / 8; });
    check_chain(4, [](const image& u) -> image { return u / 2 + neighbours(pad(u, 1)) / 8; });
    check_chain(4, [](const image& u) -> image {
        return roll(u, 1, 0) + roll(u, -1, 1) - roll(u, {-2, 1}, {0, 1});
    });
}

BOOST_AUTO_TEST_CASE(tiles_go_through_windows_and_flips) {
    check_chain(2, [](const image& u) -> image {
        return sum(sliding_window(sum(sliding_window(u, 5, 1), -1), 5, 0), -1) / 25;
    });
    check_chain(3, [](const image& u) -> image { return sum(sliding_window(u, 13, 0), -1); });
    check_chain(3, [](const image& u) -> image { return flip(neighbours(u), 0) / 4; });
}

BOOST_AUTO_TEST_CASE(a_step_is_inline_or_kept_or_stored_by_its_cost_and_its_halo) {
    const mat<> x = noise(900, 700);
    const auto cheap = x * 2;
    const auto slow = exp(x);
    BOOST_TEST(explain(cheap(back) + cheap(forth)).stages == 1);
    BOOST_TEST(explain(slow(back) + slow(forth)).fused_stages == 1);
    BOOST_TEST(
        array_equal(eval(slow(back) + slow(forth)), eval(eval(slow)(back) + eval(slow)(forth))));
    BOOST_TEST(explain(sum(sliding_window(exp(x), 9, 0), -1)).fused_stages == 1);

    // A long chain is stored now and then, where its halo has grown too wide.
    const ten::explanation deep = explain(chained(x, 200, false, smoothed));
    BOOST_TEST(deep.stages == 200);
    BOOST_TEST((deep.fused_stages > 150 && deep.fused_stages < 199));
}

BOOST_AUTO_TEST_CASE(a_function_of_the_user_is_called_once_for_each_element) {
    const mat<> x = noise(900, 700);
    index_t calls = 0;
    const auto counted = map(counter{&calls}, x);
    const mat<> got = smoothed(neighbours(counted));
    BOOST_TEST(calls <= x.size());
    BOOST_TEST(array_equal(got, mat<>(smoothed(eval(neighbours(x))))));
}

BOOST_AUTO_TEST_CASE(the_results_of_a_tie_share_their_tiles) {
    const mat<> x = noise(900, 700);
    const image u = chained(x, 3, false, smoothed);
    const mat<> stored = u;
    mat<> down = ten::empty<float>(893, 694), across = ten::empty<float>(894, 693);
    assign(tie(down, across), diff(u, 0), diff(u, 1));
    BOOST_TEST(array_equal(down, eval(diff(stored, 0))));
    BOOST_TEST(array_equal(across, eval(diff(stored, 1))));
    BOOST_TEST(explain(tie(down, across), diff(u, 0), diff(u, 1)).scratch_bytes < 1 << 20);
}

BOOST_AUTO_TEST_CASE(a_pipeline_may_end_in_a_reduction) {
    const mat<> x = noise(1500, 1100);
    const auto residual = [](const image& u) {
        return sum(square(neighbours(u) - 4 * u(centre, centre)));
    };
    const auto fused = residual(chained(x, 3, false, smoothed));
    BOOST_TEST(has(fused, {}, {residual(chained(x, 3, true, smoothed)).item()}, 1e-6));
    BOOST_TEST(explain(fused).scratch_bytes < 1 << 20);

    const auto jump = [](const image& u) { return max(abs(roll(u, 1, 0) - u)); };
    BOOST_TEST(jump(chained(x, 3, false, smoothed)).item() ==
               jump(chained(x, 3, true, smoothed)).item());
    BOOST_TEST(explain(jump(chained(x, 3, false, smoothed))).scratch_bytes < 1 << 20);
}

BOOST_AUTO_TEST_CASE(a_pipeline_may_end_in_no_elements_or_in_rank_0) {
    for (const auto& [rows, columns] : {std::pair{6, 40000}, {40000, 6}, {6, 6}}) {
        const image none = chained(noise(rows, columns), 3, false, smoothed);
        BOOST_TEST((mat<>(none).shape() == std::array<index_t, 2>{rows - 6, columns - 6}));
        BOOST_TEST(sum(none).item() == 0);
    }
    const mat<> x = noise(700, 610), stored = chained(x, 3, true, smoothed);
    const image fused = chained(x, 3, false, smoothed);
    BOOST_TEST(mat<>(fused(slice(9, 9), _)).empty());
    BOOST_TEST(ten::tensor<float>(fused(slice(1, _), _)(350, 20)).item() == stored(351, 20));
    BOOST_TEST(eval(max(fused)).item() == max(stored).item());
}

BOOST_AUTO_TEST_CASE(a_pipeline_may_overwrite_its_input) {
    mat<> x = noise(700, 610);
    const mat<> expected = chained(x, 2, true, smoothed);
    auto inner = x(slice(2, -2), slice(2, -2));
    inner = chained(x, 2, false, smoothed);
    BOOST_TEST(array_equal(inner, expected));
}

BOOST_AUTO_TEST_CASE(a_pipeline_may_have_short_rows) {
    for (const index_t columns : {11, 12, 13, 21, 35, 131, 133, 259}) {
        const mat<> x = noise(900, columns);
        BOOST_TEST(array_equal(mat<>(chained(x, 2, false, smoothed)),
                               mat<>(chained(x, 2, true, smoothed))),
                   columns);
    }
}

BOOST_AUTO_TEST_CASE(a_stencil_may_take_every_other_column) {
    for (const index_t columns : {31, 33, 35, 63, 65, 131, 1001}) {
        const mat<> x = noise(300, columns);
        const auto left = x(_, slice(0, -2, 2)), middle = x(_, slice(1, -1, 2)),
                   right = x(_, slice(2, _, 2));
        const mat<> a = left, b = middle, c = right;
        BOOST_TEST(array_equal(eval(left + 2 * middle + right), eval(a + 2 * b + c)), columns);
    }
}

BOOST_AUTO_TEST_CASE(a_long_window_gives_the_sum_of_its_taps) {
    const vec<> x = round(noise(9001) * 9), taps = round(noise(101) * 9);
    vec<> expected = ten::zeros<float>(8901);
    for (index_t k = 0; k < 101; ++k) expected += x(slice(k, k + 8901)) * taps(k);
    BOOST_TEST(array_equal(eval(sum(sliding_window(x, 101) * taps, -1)), expected));
}

BOOST_AUTO_TEST_CASE(equal_stages_far_down_a_chain_are_shared) {
    const mat<> x = noise(300, 300);
    image u = x;
    for (int k = 0; k < 200; ++k) u = u / 2 + max(x, 0);
    BOOST_TEST(explain(u).stages <= 202);
}

BOOST_AUTO_TEST_CASE(one_element_of_a_chain_computes_only_what_leads_to_it) {
    const mat<> x = noise(900, 700);
    const image u = chained(x, 30, false, smoothed);
    BOOST_TEST(u(5, 7) == mat<>(u)(5, 7));
    const ten::explanation plan = explain(u(slice(5, 6), 7));
    BOOST_TEST(plan.scratch_bytes < 200 << 10);
    BOOST_TEST(plan.stages < 60);
}

BOOST_AUTO_TEST_SUITE_END()
