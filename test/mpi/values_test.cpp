#include "support/folds.hpp"
#include "world.hpp"

BOOST_AUTO_TEST_SUITE(sharded_values)

BOOST_AUTO_TEST_CASE(a_mean_counts_rows_and_not_processes) {
    const auto x = spread(vec<double>{1, 2, 6}, 2);
    const double average = eval(world(), mean(x));
    BOOST_TEST(average == 3);
    BOOST_TEST(has(eval(world(), mean(spread(ten::zeros<double>(0)))), {}, {nan_f}));
}

BOOST_AUTO_TEST_CASE(chains_over_any_axes) {
    for (const auto& shape : {std::array{3, 3, 3}, {70, 2, 37}, {1, 4, 1}}) {
        const auto whole = noise(shape);
        for (const int i : {0, 1, 2}) {
            const int j = (i + 1) % 3;
            BOOST_TEST_CONTEXT("axes " << i << " and " << j << " of " << shape[0] << " rows") {
                CHECK_AGREES(
                    whole, softmax((x - mean(x, j, keepdims)) / (var(x, {i, j}, keepdims) + 1), i));
                CHECK_AGREES(whole, argmax(round(x * 2), {i, j}));
                CHECK_AGREES(whole,
                             cummin(round(x * 2), i).indices - max(cumsum(x, j), i, keepdims));
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(an_op_that_is_not_associative_is_taken_in_order) {
    for (int cut = 0; cut < cut_count; ++cut)
        for (const hashes& x :
             {to_hash(0, 2, 3), to_hash(4, 0, 3), to_hash(1, 2, 1), to_hash(11, 3, 4)})
            check_order(
                x, [&](const hashes& whole) { return spread(whole, cut); },
                [](const auto& formula) { return hashes(gather(world(), formula)); });
}

BOOST_AUTO_TEST_CASE(whole_operands_are_cut_to_each_shard) {
    const mat<> square = noise(5, 5);
    CHECK_AGREES(square, x * transpose(square) + cumsum(square, 0) + square(0));
    CHECK_AGREES(square, sum(x, 0) * sum(x, ten::axis<1>) + flip(min(x, ten::axis<0>), 0));
    CHECK_AGREES(square, argmin(x) + tril(x));
}

BOOST_AUTO_TEST_CASE(shape_ops_that_keep_rows_at_home) {
    const mat<> whole = noise(11, 4);
    const vec<int> picks{3, 0, 3};
    CHECK_AGREES(whole, x(slice(2, 10, 3), newaxis, slice(_, _, -1)) + sum(x(slice(0))));
    CHECK_AGREES(whole, flatten(concat(roll(x, 1, 1), whole, 1))(slice(5, _)));
    CHECK_AGREES(whole, take(x, picks, 1) + take(whole(0), argmax(x, 1), 0)(_, newaxis));
    CHECK_AGREES(whole, x(slice(8), 0) * roll(concat(sum(x, 0), whole(1), 0), 3, 0));
}

BOOST_AUTO_TEST_CASE(a_shard_refers_to_named_rows_and_assign_writes_through) {
    mat<> rows = ten::full(2.f, world().rank(), 2);
    const auto x = ten::mpi::shard(world(), rows);
    BOOST_TEST(x.first_row() == world().rank() * (world().rank() - 1) / 2);
    assign(world(), x, x + sum(x, 0));
    BOOST_TEST(all(rows == 2 + 2 * x.extent(0)).item());

    vec<> totals;
    assign(world(), totals, sum(x * 0 + 1, 0));
    const auto [same, split] = eval(world(), sum(x * 0 + 1, 0), x - 1);
    BOOST_TEST((same.is_whole() && !split.is_whole() && split.local().shape() == rows.shape()));
    BOOST_TEST(array_equal(same.local(), totals));
    BOOST_TEST(all(totals == x.extent(0)).item());
}

BOOST_AUTO_TEST_CASE(masks_pads_lookups_and_random_numbers) {
    const mat<> whole = noise(11, 4);
    const vec<> grid{-0.5f, 0, 0.25f};
    const vec<int> picks{-1, 0};
    CHECK_AGREES(whole, x + ten::random::normal<float>(ten::random::key(1), 11, 4));
    CHECK_AGREES(whole, pad(x, {{0, 0}, {5, 1}}, ten::reflect) + tile(whole(0), {3})(slice(10)));
    CHECK_AGREES(whole, grid(searchsorted(grid(slice(2)), x(_, picks))));
    CHECK_AGREES(whole, gradient(repeat(x, 2, 1), 1, 1));
    CHECK_THROWS(shape_error, "", gather(world(), pad(spread(whole), 1, ten::edge)));

    const auto x = spread(whole);
    assign(world(), x(x < 0), 0);
    BOOST_TEST(array_equal(gather(world(), x), relu(whole)));
    assign(world(), x(whole(_, 0) > 0), max(x, 0));
    BOOST_TEST(array_equal(gather(world(), x),
                           where(whole(_, slice(1)) > 0, max(relu(whole), 0), relu(whole))));
    assign(world(), x(sum(x) > 0), spread(whole));
    BOOST_TEST(array_equal(gather(world(), x), whole));
}

BOOST_AUTO_TEST_CASE(a_repeated_reduction_runs_once_and_only_equal_ones_are_shared) {
    index_t calls = 0;
    const auto x = spread(noise(8, 3), 1), y = spread(mat<>(noise(8, 3) + 1), 1);
    const auto total = sum(map(comparable_counter{{&calls}}, x), 0);
    eval(world(), max(total * x, 0) + total);
    BOOST_TEST(calls == x.local().size());
    BOOST_TEST(has(gather(world(), sum(y, 0) - sum(x, 0)), {3}, {8, 8, 8}, 1e-5));
}

BOOST_AUTO_TEST_CASE(the_mean_of_equal_values_is_that_value) {
    for (const index_t rows : {3, 77}) // with 3, a process may have none
        BOOST_TEST(has(gather(world(), mean(spread(ten::full(0.1, rows, 1)), 0)), {1}, {0.1}));
}

#ifdef _OPENMP
BOOST_AUTO_TEST_CASE(threads_give_the_same_bits) {
    const auto threaded = ten::mpi::over(MPI_COMM_WORLD, ten::par.threads(2).grain(50));
    const auto x = spread(noise(40000, 3));
    BOOST_TEST(array_equal(gather(threaded, x / var(x, ten::axis<0>)),
                           gather(world(), x / var(x, ten::axis<0>))));
}
#endif

BOOST_AUTO_TEST_SUITE_END()
