// Each kind of launch, at a size that selects it.
#include "support/folds.hpp"
#include "trials.hpp"

namespace {

/// The plan for a formula of a matrix that is never read.
template <class Formula> ten::explanation plan_for(index_t rows, index_t columns, Formula formula) {
    const auto one = device::put(ten::zeros<float>(1));
    return explain(device::policy,
                   formula(ten::wrap_strided(one.data(), {rows, columns}, {columns, 1})));
}

struct last_positive {
    TENFOLD_HD float operator()(float earlier, float later) const {
        return later > 0.99f ? later : earlier;
    }
};

const auto row_softmax = [](const auto& x) { return softmax(x, 1); };
const auto row_sums = [](const auto& x) { return sum(x, 1); };
const auto column_sums = [](const auto& x) { return sum(x, 0); };

} // namespace

BOOST_AUTO_TEST_SUITE(device_schedules)

BOOST_AUTO_TEST_CASE(a_row_chain_is_one_launch) {
    for (const index_t columns : {2, 5, 16, 127, 1024, 2049, 20000, 30000})
        BOOST_TEST(agrees(noise(20000 / columns + 2, columns), row_softmax, 1));
    for (const index_t columns : {5, 1024, 1 << 20})
        BOOST_TEST(plan_for(4096, columns, row_softmax).scratch_bytes == 0);
}

BOOST_AUTO_TEST_CASE(a_row_that_fits_a_team_stays_in_registers) {
    for (const index_t columns : {16, 64, 65, 8192}) {
        const ten::explanation plan = plan_for(100, columns, row_softmax);
        BOOST_TEST(plan.text.find("in registers") != std::string::npos, plan);
    }
    // The second operand is of the type of the row, and has two loops over rows.
    const auto masked = [](const auto& x) {
        const auto mask = x(0, _, _);
        return (x - mean(x, -1, keepdims)) * mask + x / sum(mask, -1, keepdims);
    };
    const auto winner = [](const auto& x) { return argmax(x - x(-1) * mean(x), -1); };
    for (const index_t columns : {17, 64, 100, 1024, 1500, 4099}) {
        BOOST_TEST(agrees(ten::eval(noise(3, 2, columns) + 2), masked, 2));
        BOOST_TEST(compare(to_naive(device::get(winner(device::put(noise(5, columns))))),
                           to_naive(winner(noise(5, columns))), 0));
    }
}

BOOST_AUTO_TEST_CASE(teams_lie_abreast_where_lines_are_adjacent) {
    const auto shifted = [](const auto& x) { return x - x(-1); };
    const auto winners = [](const auto& x) { return argmin(x, 0); };
    for (const index_t columns : {3, 15, 50, 70}) {
        BOOST_TEST(agrees(noise(300, columns), shifted, 1, 0));
        BOOST_TEST(agrees(noise(100, columns), winners, 1, 0));
    }
    BOOST_TEST(plan_for(1 << 20, 3, shifted).text.find("abreast") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(the_interior_of_a_large_stage_with_pads_has_its_own_launch) {
    const auto x = noise(1030, 1021);
    BOOST_TEST(agrees(x, [](const auto& y) { return pad(y, 1) * 2; }, 5, 0));
    BOOST_TEST(agrees(x, [](const auto& y) { return roll(y, 1, 1) - roll(y, -3, 0); }, 3, 0));
}

BOOST_AUTO_TEST_CASE(whole_rows_are_gathered_in_runs) {
    const auto x = noise(30, 200);
    const auto there = device::put(x);
    const vec<index_t> rows{29, 0, 7, 7};
    const auto taken = take(there, device::put(rows), 0) + ten::arange<int>(200);
    BOOST_TEST(explain(device::policy, taken).text.find("4 adjacent") != std::string::npos);
    BOOST_TEST(array_equal(device::get(taken), take(x, rows, 0) + ten::arange<int>(200)));
    CHECK_THROWS(index_error, "30", device::get(take(there, device::put(rows + 1), 0)));
}

BOOST_AUTO_TEST_CASE(a_kernel_may_need_more_than_its_parameters_hold) {
    const auto nested = [](const auto& x) {
        return pad(roll(roll(x * x(0) + x(1) * x(2) + x(3) * x + x(4) * x(5) + x * x, 1, 0), 1, 1),
                   1);
    };
    BOOST_TEST(agrees(noise(6, 7), nested, 1));
}

BOOST_AUTO_TEST_CASE(a_few_very_long_rows_are_split) {
    BOOST_TEST(agrees(noise(2, 70001), row_softmax, 5));
}

BOOST_AUTO_TEST_CASE(short_rows_long_rows_and_columns_are_summed) {
    BOOST_TEST(agrees(noise(1001, 5), row_sums, 1));
    BOOST_TEST(agrees(noise(1, 140001), row_sums, 2, 1e-4));
    BOOST_TEST(agrees(noise(9001, 3), column_sums, 2, 1e-4));
    BOOST_TEST(agrees(noise(40, 700), column_sums, 1));
}

BOOST_AUTO_TEST_CASE(a_large_batch_of_short_rows_takes_several_turns) {
    BOOST_TEST(agrees(noise(530001, 2), row_sums, 1));
}

BOOST_AUTO_TEST_CASE(short_rows_are_taken_element_by_element) {
    const ten::explanation plan = plan_for(1 << 24, 5, row_sums);
    BOOST_TEST(plan.text.find("of 128 threads: 16777216 rows, 1536 to a block; lines of 5, 1 "
                              "thread to each, one element at a time") != std::string::npos,
               plan);
    const auto running = [](const auto& x) { return cumsum(x(_, slice(_, _, -2)), 1); };
    const auto winners = [](const auto& x) { return argmax(x * x(-1), 1); };
    const auto of_columns = [](const auto& x) { return softmax(transpose(x), 0); };
    for (const index_t columns : {2, 9, 15}) {
        BOOST_TEST(agrees(noise(301, columns), running, 1));
        BOOST_TEST(agrees(noise(301, columns), winners, 1, 0));
        BOOST_TEST(agrees(noise(301, columns), of_columns, 1));
    }
}

BOOST_AUTO_TEST_CASE(distances_under_an_argmin_are_not_stored) {
    const auto nearest = [](const auto& x) {
        return argmin(sum(square(x(_, newaxis) - x(slice(40))), -1), -1);
    };
    BOOST_TEST(agrees(noise(300, 3), nearest, 1));
    BOOST_TEST(agrees(noise(50, 70), nearest, 1));
    BOOST_TEST(plan_for(1 << 20, 16, nearest).scratch_bytes == 0);
}

BOOST_AUTO_TEST_CASE(scans_keep_their_order_across_parts) {
    for (const int axis : {0, 1}) {
        const auto scanned = [=](const auto& x) {
            return scan(x, ten::associative(last_positive{}), axis);
        };
        const auto lines = [=](index_t count, index_t length) {
            return axis == 0 ? noise(length, count) : noise(count, length);
        };
        BOOST_TEST(agrees(lines(300, 7), scanned, 1, 0));
        BOOST_TEST(agrees(lines(33, 4200), scanned, 3, 0));
        BOOST_TEST(agrees(lines(2, 70001), scanned, 3, 0));
        BOOST_TEST(agrees(lines(1, 9000), scanned, 3, 0));
        if (axis == 1) BOOST_TEST(agrees(lines(1, 600001), scanned, 3, 0));
    }
}

BOOST_AUTO_TEST_CASE(an_op_that_is_not_associative_is_taken_in_order) {
    for (const hashes& x : {to_hash(2, 0, 3), to_hash(3, 4, 5), to_hash(40, 3, 50),
                            to_hash(1, 1, 9000), to_hash(5000, 1, 2)})
        check_order(
            x, [](const hashes& on_host) { return device::put(on_host); },
            [](const auto& formula) { return hashes(device::get(formula)); });
}

BOOST_AUTO_TEST_CASE(alignment_changes_no_bit) {
    const auto x = device::put(noise(3 * 1000 + 1));
    auto shifted = device::put(ten::zeros<float>(x.size()));
    ten::assign(device::policy, shifted(slice(1, _)), x(slice(-1)));
    BOOST_TEST(array_equal(device::policy, row_softmax(ten::wrap(x.data(), 3, 1000)),
                           row_softmax(ten::wrap(shifted.data() + 1, 3, 1000))));
}

BOOST_AUTO_TEST_CASE(spare_lanes_do_not_divide_by_zero) {
    // One operand is aligned and the other is not. Their elements differ, but only side by side.
    const auto all = device::put(ten::arange<int>(101) % 2);
    const auto a = all(slice(100)), b = all(slice(1, _));
    BOOST_TEST(holds(sum(floor_divide(2, abs(a - b))), {}, {200}));
}

BOOST_AUTO_TEST_CASE(division_by_a_statistic_or_a_scalar_is_exact) {
    mat<> x = noise(40, 500) * exp2(ten::cast<float>(ten::arange(40)(_, newaxis) * 6 - 130));
    x(25, 7) = x(26, 8) = -0.f;
    x(_, slice(100, 300, 3)) = 0;
    x(20, 9) = 0x1p-120f;
    BOOST_TEST(agrees(x, [](const auto& y) { return y / max(y, 1, keepdims) / 7.f; }, 1, 0));
}

BOOST_AUTO_TEST_CASE(an_empty_result_launches_nothing_and_an_empty_input_gives_the_identity) {
    BOOST_TEST(agrees(ten::zeros<float>(0, 3), row_sums, 0));
    BOOST_TEST(agrees(ten::zeros<float>(0, 3), column_sums, 1));
}

BOOST_AUTO_TEST_CASE(sizes_pass_2_to_the_31) {
    const ten::explanation plan = plan_for(index_t{1} << 42, 5, row_softmax);
    BOOST_TEST(plan.text.find("4398046511104 rows") != std::string::npos, plan);
}

BOOST_AUTO_TEST_SUITE_END()
