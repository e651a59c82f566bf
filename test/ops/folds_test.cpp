// A user's op is taken in order, unless it is marked as associative.
#include "support/folds.hpp"

BOOST_AUTO_TEST_SUITE(folds)

BOOST_AUTO_TEST_CASE(an_op_is_taken_in_order_at_every_size_and_layout) {
    const index_t many = is_optimised ? 300'000 : 3000;
    for (const hashes& x :
         {to_hash(1, 1, 1), to_hash(2, 0, 3), to_hash(3, 4, 5), to_hash(70, 3, 150),
          to_hash(1, 1, many), to_hash(many, 1, 2), to_hash(2, many / 100, 90)}) {
        const auto back = [](const auto& formula) { return hashes(formula); };
        const hashes turned = flip(transpose(x), 0);
        check_order(x, [](const hashes& plain) { return wrap(plain); }, back);
        check_order(x, [&](const hashes&) { return transpose(flip(turned, 0)); }, back);
    }
}

BOOST_AUTO_TEST_CASE(the_order_holds_inside_a_formula) {
    const hashes x = to_hash(is_optimised ? 40'000 : 400, 2, 9);
    const hashes sums = sum(x, 2, keepdims, ten::dtype<unsigned>);
    BOOST_TEST(same(reduce(sum(x, 2, keepdims, ten::dtype<unsigned>), 7U, hash_step{}, 0, keepdims),
                    folded_in_order(sums, 1)));
    BOOST_TEST(same(x - reduce(x, 7U, hash_step{}, 2, keepdims), x - folded_in_order(x, 4)));
}

BOOST_AUTO_TEST_CASE(small_and_static_folds_are_in_order_too) {
    constexpr auto digits = [](int so_far, int x) { return so_far * 10 + x; };
    constexpr ten::tensor<int, 2, 2> x{{1, 2}, {3, 4}};
    static_assert(reduce(x, 9, digits).item() == 91234 &&
                  reduce(transpose(x), 0, digits).item() == 1324);
    BOOST_TEST(has(reduce(vec<int>{1, 2, 3}, 0, digits, ten::initial(4)), {}, {1234}));
    BOOST_TEST((has(reduce(ten::tensor<int>(2), 1, digits), {}, {12}) &&
                has(scan(x, digits, 0), {2, 2}, {1, 2, 13, 24})));
    BOOST_TEST(has(reduce(ten::tensor<int, 0, 2>(), 5, digits), {}, {5}));
}

BOOST_AUTO_TEST_CASE(an_associative_op_may_be_regrouped) {
    const vec<int> x = ten::arange<int>(1000);
    const auto either_way = ten::associative(ten::vectorized(std::plus{}));
    static_assert(std::same_as<decltype(either_way),
                               const decltype(ten::vectorized(ten::associative(std::plus{})))>);
    BOOST_TEST((array_equal(scan(x, either_way, 0), cumsum(x, 0)) &&
                has(reduce(x, 0, either_way), {}, {499500})));
    BOOST_TEST(explain(reduce(x, 0, either_way)).vectorized == has_simd());
}

BOOST_AUTO_TEST_SUITE_END()
