// Each of these must throw on every process, and leave the processes in step.
#include "world.hpp"

#include <ostream>

BOOST_AUTO_TEST_SUITE(sharded_errors)

namespace {

using matrix = ten::mpi::tensor<float, dyn, dyn>;
template <class X>
concept printable = requires(std::ostream& out, const X& x) { out << x; };
static_assert(!std::convertible_to<decltype(sum(std::declval<matrix>())), float> &&
              !std::convertible_to<matrix, mat<>> && !printable<matrix> &&
              !printable<decltype(sum(std::declval<matrix>()))>);

} // namespace

BOOST_AUTO_TEST_CASE(rows_that_would_move) {
    const matrix x = spread(noise(4, 4));
    CHECK_THROWS(shape_error, "move rows", eval(world(), transpose(x)));
    CHECK_THROWS(shape_error, "move rows", eval(world(), flip(x, 0)));
    CHECK_THROWS(shape_error, "move rows", eval(world(), x(2)));
    CHECK_THROWS(shape_error, "roll: this would move", eval(world(), roll(x, 1, 0)));
    CHECK_THROWS(shape_error, "concat: this would move", eval(world(), concat(x, x, 0)));
    CHECK_THROWS(shape_error, "take: this would move", eval(world(), take(x, vec<int>{1}, 0)));
    CHECK_THROWS(shape_error, "(4) is broadcast to (4, 4)", eval(world(), x - sum(x, 1)));
    CHECK_THROWS(shape_error, "destination is whole", assign(world(), mat<>(), x));
}

BOOST_AUTO_TEST_CASE(no_rows_at_all) {
    const matrix none = spread(ten::zeros<float>(0, 2));
    CHECK_THROWS(empty_error, "(0, 2)", eval(world(), max(none, 0)));
    BOOST_TEST(has(gather(world(), max(none, 0, ten::initial(1.f))), {2}, {1, 1}));
}

BOOST_AUTO_TEST_CASE(shards_that_do_not_fit, *boost::unit_test::label("several")) {
    const int rank = world().rank();
    CHECK_THROWS(shape_error, "(0, 2) on process 0 and (0, 3) on process 1",
                 ten::mpi::shard(world(), ten::zeros<float>(0, 2 + rank)));
    CHECK_THROWS(shape_error, "different ranks",
                 rank == 0 ? ten::mpi::shard(world(), vec<>()).size()
                           : ten::mpi::shard(world(), mat<>()).size());
    const matrix x = spread(noise(4, 4)), y = spread(noise(4, 4), 1);
    CHECK_THROWS(shape_error, "shards start at rows", eval(world(), x + y));
    CHECK_THROWS(shape_error, "spans two shards", eval(world(), reshape(x, 1, 16)));
    CHECK_THROWS(value_error, "other processes", eval(ten::mpi::over(MPI_COMM_SELF), x));
}

BOOST_AUTO_TEST_CASE(a_failure_on_one_process_reaches_all) {
    const auto x = spread(vec<int>{4, 3, 2, 1, 0});
    CHECK_THROWS(value_error, "zero", eval(world(), 1 % x));
    CHECK_THROWS(value_error, "zero", eval(world(), sum(1 % x) + max(x)));
    CHECK_THROWS(value_error, "zero", assign(world(), x(1 % x > 0), 9));

    const auto refuse_zero = [](int a, int b = 1) {
        return a * b != 0 ? a : throw std::domain_error("no zeros");
    };
    BOOST_TEST(throws<std::exception>("no zeros", [&] { gather(world(), map(refuse_zero, x)); }));
    BOOST_TEST(eval(world(), sum(x)).item() == 10);
}

BOOST_AUTO_TEST_CASE(a_failure_inside_a_collective_reaches_all,
                     *boost::unit_test::label("several")) {
    const auto x = ten::mpi::shard(world(), vec<int>{1});
    const auto up_to_one = [](int a, int b) {
        return a + b < 2 ? a + b : throw ten::value_error("two");
    };
    CHECK_THROWS(value_error, "two", eval(world(), reduce(x, 0, up_to_one)));
}

BOOST_AUTO_TEST_CASE(a_null_communicator_is_refused) {
    CHECK_THROWS(value_error, "null", ten::mpi::over(MPI_COMM_NULL));
}

BOOST_AUTO_TEST_SUITE_END()
