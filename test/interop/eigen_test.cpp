#include "support/small_stack.hpp"

#include <tenfold/eigen.hpp>

#include <Eigen/LU>
#include <unsupported/Eigen/CXX11/Tensor>

BOOST_AUTO_TEST_SUITE(eigen_views)

namespace {

template <class E> using wrapped = decltype(ten::wrap(std::declval<E>()));
static_assert(std::same_as<wrapped<Eigen::Matrix<int, 2, 3>&>, ten::view<int, 2, 3>>);
static_assert(std::same_as<wrapped<const Eigen::ArrayX3f&>, ten::view<const float, dyn, 3>>);
static_assert(std::same_as<wrapped<Eigen::RowVector3d&>, ten::view<double, 3>>);
static_assert(std::same_as<wrapped<Eigen::VectorXcf&>, ten::view<std::complex<float>, dyn>>);
static_assert(
    std::same_as<wrapped<Eigen::Map<const Eigen::Matrix2f>>, ten::view<const float, 2, 2>>);
static_assert(std::same_as<wrapped<Eigen::TensorFixedSize<int, Eigen::Sizes<2, 3, 4>>&>,
                           ten::view<int, 2, 3, 4>>);
static_assert(std::same_as<wrapped<Eigen::TensorMap<const Eigen::Tensor<int, 1>>>,
                           ten::view<const int, dyn>>);
static_assert(ten::detail::eigen_owns<Eigen::MatrixXf> &&
              ten::detail::eigen_owns<Eigen::Tensor<int, 1>> &&
              ten::detail::eigen_owns<Eigen::Ref<const Eigen::MatrixXf>>);

using orders = std::tuple<std::integral_constant<int, Eigen::RowMajor>,
                          std::integral_constant<int, Eigen::ColMajor>>;

} // namespace

BOOST_AUTO_TEST_CASE_TEMPLATE(matrices_and_their_parts, Order, orders) {
    using matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Order::value>;
    matrix m{{1, 2, 3}, {4, 5, 6}};
    BOOST_TEST(ten::wrap(m).data() == m.data());
    BOOST_TEST(has(ten::wrap(m.array()), {2, 3}, {1, 2, 3, 4, 5, 6}));
    BOOST_TEST(has(ten::wrap(m.transpose()), {3, 2}, {1, 4, 2, 5, 3, 6}));
    BOOST_TEST(has(ten::wrap(m.row(1)), {3}, {4, 5, 6}));
    BOOST_TEST(has(ten::wrap(m.col(1)), {2}, {2, 5}));
    BOOST_TEST(has(ten::wrap(m.diagonal()), {2}, {1, 5}));
    BOOST_TEST(has(ten::wrap(m.block(1, 1, 1, 2)), {1, 2}, {5, 6}));
    BOOST_TEST(has(ten::wrap(m(Eigen::seq(0, 1), Eigen::seq(1, 2))), {2, 2}, {2, 3, 5, 6}));
    const Eigen::Map<const Eigen::VectorXf, 0, Eigen::InnerStride<5>> ends(m.data(), 2);
    BOOST_TEST(has(ten::wrap(ends), {2}, {1, 6}));

    ten::wrap(m.template rightCols<2>()) *= ten::wrap(m.col(0));
    BOOST_TEST((m == matrix{{1, 2, 12}, {4, 5, 24}}));
    m.resize(0, 3);
    BOOST_TEST(has(ten::wrap(m), {0, 3}, {}));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(tensors, Order, orders) {
    Eigen::Tensor<int, 3, Order::value> t(2, 1, 3);
    t.setValues({{{1, 2, 3}}, {{4, 5, 6}}});
    BOOST_TEST(has(ten::wrap(t), {2, 1, 3}, {1, 2, 3, 4, 5, 6}));
    ten::wrap(Eigen::TensorMap<decltype(t)>(t.data(), 2, 1, 3))(1, 0, 1) = 9;
    BOOST_TEST(t(1, 0, 1) == 9);
    Eigen::Tensor<int, 0, Order::value> scalar;
    scalar() = 7;
    BOOST_TEST(has(ten::wrap(scalar), {}, {7}));
}

BOOST_AUTO_TEST_CASE(maps_go_to_a_solver) {
    const ten::tensor<double, 2, 2> a{{2, 1}, {0, 4}};
    mat<double> x{{0, 8}, {0, 4}};
    static_assert(decltype(ten::as_eigen(a))::RowsAtCompileTime == 2);
    ten::as_eigen(x(_, 0)) = ten::as_eigen(a).partialPivLu().solve(ten::as_eigen(flip(x(_, 1))));
    BOOST_TEST(has(x, {2, 2}, {1, 8, 2, 4}));
}

BOOST_AUTO_TEST_CASE(floats_of_16_bits_pass_as_eigens_own) {
    vec<ten::half> x{0.1, 2};
    ten::as_eigen(x) *= Eigen::half(2);
    BOOST_TEST(has(x, {2}, {2 * ten::half(0.1), 4}));
    Eigen::Matrix<Eigen::bfloat16, 2, 1> theirs(Eigen::bfloat16(1.5F), Eigen::bfloat16(3.F));
    ten::reinterpret<ten::bfloat16>(ten::wrap(theirs)) += x;
    BOOST_TEST(has(ten::cast<ten::bfloat16>(ten::wrap(theirs)), {2}, {ten::bfloat16(1.7), 7}));
    BOOST_TEST(float{Eigen::half(x(1))} == 4);
}

BOOST_AUTO_TEST_CASE(maps_keep_any_strides) {
    mat<> x = noise(3, 4);
    const auto same = [](auto&& v) {
        const Eigen::MatrixXf copy = ten::as_eigen(v);
        return compare(to_naive(ten::wrap(copy)),
                       {{copy.rows(), copy.cols()}, {v.begin(), v.end()}}, 0);
    };
    BOOST_TEST(ten::as_eigen(x).data() == x.data());
    BOOST_TEST(same(x));
    BOOST_TEST(same(transpose(x(slice(_, _, -1), slice(_, _, -2)))));
    BOOST_TEST(same(x(_, 1, newaxis)));
    BOOST_TEST(same(x(newaxis, _, 1)));
    BOOST_TEST(same(broadcast_to(x(_, 0, newaxis), 3, 2)));
    BOOST_TEST(same(reshape(x(slice(1, _)), 4, 2)));
    BOOST_TEST(same(x(slice(0))));
    BOOST_TEST(same(ten::tensor<float>(2)));
    BOOST_TEST(same(ten::tensor<float, 0, 3>()));
}

BOOST_AUTO_TEST_CASE(a_large_product_has_the_same_bits_under_each_policy) {
    const mat<> tall = noise(530, 70), flat = noise(70, 60);
    const mat<> product = matmul(tall, flat), turned = matmul(transpose(flat), transpose(tall));
    BOOST_TEST(allclose(product, sum(tall(ellipsis, newaxis) * flat, 1), 1e-5, 1e-5));
    BOOST_TEST(allclose(product, transpose(turned), 1e-5, 1e-5));
    BOOST_TEST(
        allclose(matmul(tall, transpose(tall)), matmul(tall, eval(transpose(tall))), 1e-5, 1e-5));
#ifdef _OPENMP
    BOOST_TEST(array_equal(product, matmul(ten::par.threads(2), tall, flat)));
#endif
}

BOOST_AUTO_TEST_CASE(a_factor_is_applied_before_the_product) {
    const mat<> g{{3e19f, 1e19f}, {2e19f, 1e19f}};
    BOOST_TEST(has(matmul(g * 1e-19f, transpose(g))(0) / 1e19f, {2}, {10, 7}, 1e-6));
    BOOST_TEST(has(matmul(g, 1e-19f * g(0)) / 1e19f, {2}, {10, 7}, 1e-6));
    BOOST_TEST(has(matmul(0.f * g, g), {2, 2}, {0, 0, 0, 0}));
}

BOOST_AUTO_TEST_CASE(products_fit_a_small_stack) {
    on_small_stack([] {
        for (const index_t n : {20, 100, 160}) {
            const mat<> a = ten::ones<float>(n, n);
            const auto side = static_cast<float>(n);
            BOOST_TEST((matmul(a, a)(0, 0) == side && matmul(a, transpose(a))(1, 0) == side));
            BOOST_TEST(eval(ten::einsum<"ij,jk">(a, a) + 1)(0, 0) == side + 1);
        }
    });
}

BOOST_AUTO_TEST_SUITE_END()
