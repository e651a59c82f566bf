#include "support/contractions.hpp"

#include <tenfold/eigen.hpp>

BOOST_AUTO_TEST_SUITE(contractions)

using ten::einsum;

template <ten::detail::subscripts Subscripts, class... Ts> void check_on_host() {
    const auto same = [](const auto& x) { return x; };
#ifdef _OPENMP
    check_contraction<Subscripts, Ts...>(ten::par.threads(3).grain(1), same, same, 20);
#endif
    check_contraction<Subscripts, Ts...>(ten::seq, same, same,
                                         is_optimised || is_slow() ? 1500 : 80);
}

template <class... Ns> auto whole_noise(Ns... extents) {
    return eval(round(noise(extents...) * 4));
}

template <ten::expression X> bool explains(const X& x, const char* part) {
    return explain(x).text.find(part) != std::string::npos;
}

BOOST_AUTO_TEST_CASE(a_convolution_may_have_any_step) {
    const auto image = whole_noise(3, 15, 109);
    const auto filters = whole_noise(40, 3, 7, 7);
    for (const int step : {1, 2, 3}) {
        const auto patches = sliding_window(sliding_window(image, 7, 1, step), 7, 2, step);
        const auto terms = patches * filters(_, _, newaxis, newaxis);
        BOOST_TEST(array_equal(einsum<"chwij,fcij->fhw">(patches, filters), sum(terms, {1, 4, 5})));
    }
}

BOOST_AUTO_TEST_CASE(any_layout_gives_the_sum_of_products) {
    check_on_host<"bik,bkj->bij", float, float>();
    check_on_host<"bik,bjk->jbi", std::int8_t, float>();
    check_on_host<"ikl,jkl->ij", float, float>();
    check_on_host<"abk,kjj->jab", float, float>();
    check_on_host<"abk,kjl->ajb", float, float>();
    check_on_host<"aik,akj,ajl->ail", float, float, float>();
}

BOOST_AUTO_TEST_CASE(subscripts_are_read_as_pytorch_reads_them) {
    const auto a = whole_noise(2, 3, 4);
    const mat<> m = whole_noise(4, 4);
    const auto agrees = [](const auto& x, const char* spelt, const auto&... operands) {
        return compare(to_naive(x), naive::einsum(spelt, {to_naive(operands)...}), 0);
    };
    BOOST_TEST(agrees(einsum<"...k, kj">(a, m), "abk,kj->abj", a, m));
    BOOST_TEST(agrees(einsum<"z...k,kB">(a, m), "zbk,kj->bjz", a, m));
    BOOST_TEST(agrees(einsum<"...k->k">(a), "abk->k", a));
    BOOST_TEST(agrees(einsum<"...i,...j->ij...">(a, a(0)), "abi,bj->ijab", a, a(0)));
    BOOST_TEST(agrees(einsum<"ji">(m), "ji->ij", m));
    BOOST_TEST(agrees(einsum<"ii">(m), "ii->", m));
    BOOST_TEST(agrees(einsum<"ii->i">(m + m), "ii->i", m + m));
    BOOST_TEST(agrees(einsum<"i,ij,j">(m(0), m, m(1)), "i,ij,j->", m(0), m, m(1)));
    const mat<> turn{{0, 1}, {-1, 0}};
    BOOST_TEST(has(einsum<"ab,bc,cd,de,ef,fg,gh,hi,ij,jk">(turn, turn, turn, turn, turn, turn, turn,
                                                           turn, turn, turn),
                   {2, 2}, {-1, 0, 0, -1}));
}

BOOST_AUTO_TEST_CASE(static_extents_and_element_types_are_kept) {
    constexpr ten::tensor<int, 2, 2> m{{1, 2}, {3, 4}};
    static_assert(eval(einsum<"ij,jk">(m, m))(1, 0) == 15);
    const ten::tensor<float, dyn, 3> points = whole_noise(5, 3);
    static_assert(typed<decltype(einsum<"ni,nj->ij">(points, points)), float, 3, 3>);
    static_assert(
        typed<decltype(einsum<"ij,ni->nj">(ten::tensor<double, 3, 0>(), points)), double, dyn, 0>);
    const mat<bool> edges{{false, true}, {true, true}};
    BOOST_TEST(has(einsum<"ij,jk">(edges, edges), {2, 2}, {1, 1, 1, 1}));
}

BOOST_AUTO_TEST_CASE(rank_0_and_empty_operands_work) {
    const ten::tensor<float> two(2);
    BOOST_TEST(has(einsum<",->">(two, two), {}, {4}));
    BOOST_TEST(has(einsum<"...,i">(two, vec<>{1, 2}), {2}, {2, 4}));
    const mat<> none = ten::zeros<float>(2, 0), some = ten::ones<float>(2, 3);
    BOOST_TEST(has(einsum<"ik,jk">(none, none), {2, 2}, {0, 0, 0, 0}));
    BOOST_TEST(!any(einsum<"ik,jk">(none, ten::zeros<float>(90, 0))).item());
    BOOST_TEST(has(sum(einsum<"ki,kj">(none, some), 0), {3}, {0, 0, 0}));
    BOOST_TEST(has(einsum<"ik,jk,jl">(none, none, some), {2, 3}, {0, 0, 0, 0, 0, 0}));
}

BOOST_AUTO_TEST_CASE(a_product_is_a_stage_that_reads_and_writes_in_place) {
    const auto x = whole_noise(2, 30, 4, 8);
    const auto scores = einsum<"bqhd,bkhd->bhqk">(x, x);
    BOOST_TEST(explains(scores, "8 matrix products of 30 x 8 by 8 x 30"));
    BOOST_TEST(explain(scores).scratch_bytes == 0);
    BOOST_TEST(explain(scores + 1).scratch_bytes >= scores.size() * index_t{sizeof(float)});
    const mat<> tall = whole_noise(400, 2), wide = whole_noise(2, 500), last = whole_noise(500, 3);
    BOOST_TEST(explains(einsum<"ij,jk,kl">(tall, wide, last), "of 2 x 500 by 500 x 3"));
    BOOST_TEST(!explains(einsum<"ij,j">(tall, tall(0)), "matrix product"));
}

BOOST_AUTO_TEST_CASE(a_formula_under_a_product_is_computed_once) {
    const mat<> a = whole_noise(300, 200), b = whole_noise(200, 7);
    index_t calls = 0;
    const auto product = einsum<"ik,kj">(map(counter{&calls}, a), b);
    const mat<> got = product / max(product, 1, ten::keepdims), wanted = matmul(a, b);
    BOOST_TEST(calls == a.size());
    BOOST_TEST(array_equal(got, wanted / max(wanted, 1, ten::keepdims)));
}

BOOST_AUTO_TEST_CASE(a_product_may_overwrite_its_factor) {
    mat<> a = whole_noise(50, 50);
    const mat<> wanted = matmul(a, a);
    a = einsum<"ik,kj">(a, a);
    BOOST_TEST(array_equal(a, wanted));
}

using weight_types = std::tuple<std::pair<float, std::uint8_t>, std::pair<float, std::int16_t>,
                                std::pair<float, index_t>, std::pair<double, float>,
                                std::pair<float, ten::bfloat16>, std::pair<double, ten::half>>;

BOOST_AUTO_TEST_CASE_TEMPLATE(weights_are_converted_as_they_are_read, Types, weight_types) {
    using weights = mat<typename Types::second_type>;
    const mat<typename Types::first_type> x = whole_noise(7, 37);
    const weights w = ten::cast<typename weights::value_type>(round(noise(37, 91) * 250)),
                  turned = transpose(w);
    const naive::array wanted = naive::einsum("ik,kj->ij", {to_naive(x), to_naive(w)});
    BOOST_TEST(compare(to_naive(matmul(x, w)), wanted, 0));
    BOOST_TEST(compare(to_naive(matmul(x, transpose(turned))), wanted, 0));
}

BOOST_AUTO_TEST_CASE(large_products_are_cut_into_panels) {
    const mat<> a = whole_noise(520, 82), b = whole_noise(82, 52);
    const naive::array wanted = naive::einsum("ik,kj->ij", {to_naive(a), to_naive(b)});
    BOOST_TEST(compare(to_naive(einsum<"ik,kj">(ten::cast<std::int8_t>(a), b)), wanted, 0));
    BOOST_TEST(
        compare(to_naive(matmul(mat<std::int8_t>(ten::cast<std::int8_t>(a)), b)), wanted, 0));
    BOOST_TEST(
        compare(to_naive(transpose(einsum<"ik,kj->ji">(flip(a, 1), flip(b, 0)))), wanted, 0));
}

BOOST_AUTO_TEST_CASE(thin_products_of_any_proportions_are_right) {
    for (const auto& [rows, depth, columns] : {std::array<index_t, 3>{32, 128, 70},
                                               {32, 129, 70},
                                               {9, 5, 131},
                                               {200, 3, 17},
                                               {5, 35, 4100}}) {
        BOOST_TEST_INFO_SCOPE(rows << " x " << depth << " x " << columns);
        const mat<> a = whole_noise(rows, depth), b = whole_noise(depth, columns),
                    turned = transpose(b);
        const mat<> wanted = sum(a(_, _, newaxis) * b, 1);
        BOOST_TEST(array_equal(einsum<"ik,kj">(a, b(slice(_, _))), wanted));
        BOOST_TEST(array_equal(einsum<"ik,kj">(a, transpose(turned)), wanted));
    }
}

#ifdef _OPENMP
BOOST_AUTO_TEST_CASE(threads_change_no_bit_of_a_thin_product) {
    const mat<> a = noise(7, 70), b = noise(70, 129), turned = transpose(b);
    for (const auto& right : {b(slice(_, _)), b(slice(_, _, -1)), transpose(turned)}) {
        const auto x = einsum<"ik,kj">(a, right);
        BOOST_TEST(array_equal(eval(ten::par.threads(3).grain(1), x), eval(x)));
    }
}
#endif

BOOST_AUTO_TEST_CASE(many_operands_out_of_order_leave_small_partial_results) {
    const mat<> a = ten::eye(40) + ten::roll(ten::eye(40), 1, 0);
    const auto ring = einsum<"ab,cd,ef,gh,ij,bc,de,fg,hi,ja->">(a, a, a, a, a, a, a, a, a, a);
    BOOST_TEST(explain(ring).scratch_bytes < 1 << 20);
    BOOST_TEST(ring.item() == 40);
}

BOOST_AUTO_TEST_CASE(tensordot_pairs_axes) {
    const auto a = whole_noise(2, 3, 4), b = whole_noise(3, 4, 5), c = whole_noise(3, 2, 5);
    BOOST_TEST(array_equal(tensordot(a, b, 2), einsum<"ijk,jkl">(a, b)));
    BOOST_TEST(array_equal(tensordot(a, c, {1, 0}, {0, -2}), einsum<"ijk,jil">(a, c)));
    BOOST_TEST(array_equal(tensordot(b(0), c(0, 0), ten::fixed<1>), einsum<"ij,j">(b(0), c(0, 0))));
    BOOST_TEST(array_equal(tensordot(a(0, 0), a(0), ten::fixed<0>), einsum<"i,jk">(a(0, 0), a(0))));
    CHECK_THROWS(value_error, "write fixed<1>", tensordot(a, b, 1));
    CHECK_THROWS(axis_error, "repeat an axis", tensordot(a, c, {1, 1}, {0, 1}));
}

BOOST_AUTO_TEST_CASE(extents_that_do_not_pair_are_named) {
    const mat<> m = ten::ones<float>(2, 3);
    CHECK_THROWS(shape_error, "einsum: axis 0 of shape (2, 3) is paired with an axis of extent 3",
                 einsum<"ij,jk">(m, m));
    CHECK_THROWS(shape_error, "axis 1 of shape (1, 3)", einsum<"ii">(m(slice(1))));
}

BOOST_AUTO_TEST_SUITE_END()
