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
        BOOST_TEST(agrees(lines(1, 9000), scanned, 2, 0));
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

BOOST_AUTO_TEST_CASE(division_by_a_statistic_or_a_scalar_is_exact) {
    mat<> x = noise(40, 500) * exp2(ten::cast<float>(ten::arange(40)(_, newaxis) * 6 - 130));
    x(25, 7) = x(26, 8) = -0.f;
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
