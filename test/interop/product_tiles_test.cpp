#include "support/contractions.hpp"

#include <tenfold/eigen.hpp>

// The operands are small whole numbers, so that a product in tiles equals one that is stored.
BOOST_AUTO_TEST_SUITE(product_tiles)

using ten::einsum;
using cube = ten::dynamic_tensor<float, 3>;

template <std::integral... Ns> auto wholes(Ns... extents) {
    return eval(round(noise(extents...) * 4));
}

/// Checks that a formula stores less than `whole` does, and has the wanted values on any threads.
template <ten::expression X, ten::expression Whole, ten::expression Wanted>
void check_in_tiles(const X& x, const Whole& whole, const Wanted& wanted) {
    const ten::explanation plan = explain(x);
    BOOST_TEST_INFO_SCOPE(plan);
    BOOST_TEST(plan.scratch_bytes < whole.size() * 4 * 2 / 3);
    const auto got = eval(x);
    BOOST_TEST(array_equal(got, wanted));
#ifdef _OPENMP
    // LLVM's OpenMP leaks when a team grows past four, which the sanitizer reports.
    BOOST_TEST(array_equal(eval(ten::par.threads(4), x), got));
#endif
}

BOOST_AUTO_TEST_CASE(a_bias_and_an_activation_run_in_the_tiles_of_a_product) {
    for (const auto [batch, rows, columns] :
         {shape3{1, 3001, 90}, {7, 300, 130}, {1, 70, 4100}, {2, 1100, 125}, {1, 9, 31001}}) {
        const cube x = wholes(batch, rows, 3);
        const mat<> w = wholes(columns, 3);
        const auto bias = wholes(columns);
        const cube stored = einsum<"bti,oi->bto">(x, w);
        check_in_tiles(relu(einsum<"bti,oi->bto">(x, w) + bias), stored, relu(stored + bias));
    }
}

BOOST_AUTO_TEST_CASE(statistics_decide_along_which_axis_a_product_is_cut) {
    const mat<> a = wholes(1100, 2), b = wholes(2, 1030), stored = matmul(a, b);
    const auto product = einsum<"ik,kj">(a, b);
    for (const int axis : {0, 1})
        check_in_tiles(product - max(product, axis, ten::keepdims), stored,
                       stored - max(stored, axis, ten::keepdims));
}

BOOST_AUTO_TEST_CASE(a_small_result_takes_the_tiles_of_a_large_product) {
    const mat<> a = wholes(1100, 2), b = wholes(2, 1030), stored = matmul(a, b);
    check_in_tiles(max(einsum<"ik,kj">(a, b), 1) + a(_, 0), stored, max(stored, 1) + a(_, 0));
}

BOOST_AUTO_TEST_CASE(attention_never_stores_all_its_scores) {
    const auto q = wholes(3, 90, 13, 2), k = wholes(3, 100, 13, 2), v = wholes(3, 100, 13, 3);
    const auto scores = einsum<"bqhd,bkhd->bhqk">(q, k);
    const auto stored = eval(scores);
    const auto weights = eval(stored - max(stored, -1, ten::keepdims));
    check_in_tiles(einsum<"bhqk,bkhd->bqhd">(scores - max(scores, -1, ten::keepdims), v), stored,
                   einsum<"bhqk,bkhd->bqhd">(weights, v));
}

BOOST_AUTO_TEST_CASE(each_element_under_a_product_is_computed_once) {
    const mat<> a = wholes(7000, 40), b = wholes(40, 3);
    index_t left = 0, right = 0;
    const auto x = einsum<"ik,kj">(map(counter{&left}, a), map(counter{&right}, b));
    BOOST_TEST(explain(x).fused_stages == 1);
    BOOST_TEST(array_equal(eval(x), matmul(a, b)));
    BOOST_TEST(left == a.size());
    BOOST_TEST(right == b.size());
}

BOOST_AUTO_TEST_CASE(a_tile_may_overwrite_only_the_rows_that_it_has_read) {
    const mat<> start = wholes(22001, 12), w = wholes(12, 12);
    for (const index_t step : {1, -1}) {
        mat<> x = start;
        const auto rows = x(slice(_, _, step));
        const mat<> wanted = x + matmul(rows, w);
        const auto sum = x + einsum<"ik,kj">(rows, w);
        BOOST_TEST(explain(x, sum).fused_stages == 1);
        BOOST_TEST(explain(x, sum).copies_for_overlap == (step < 0));
        x = sum;
        BOOST_TEST(array_equal(x, wanted));
    }
}

BOOST_AUTO_TEST_SUITE_END()
