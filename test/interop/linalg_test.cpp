#include "support/check.hpp"

#include <tenfold/linalg.hpp>

BOOST_AUTO_TEST_SUITE(decompositions)

namespace {

namespace la = ten::linalg;

// Each type compiles all of Eigen's decompositions, so two stand for the four.
using fields = std::tuple<double, std::complex<float>>;
template <class T> using batch = ten::tensor<T, dyn, dyn, dyn>;

template <class T> batch<T> random_matrices(index_t count, index_t rows, index_t columns) {
    const auto parts = noise<double>(2, count, rows, columns);
    if constexpr (std::same_as<T, double>) return parts(0);
    else return ten::cast<T>(parts(0) + parts(1) * std::complex<double>(0, 1));
}

template <class T> batch<T> adjoint(const batch<T>& x) { return conj(matrix_transpose(x)); }
template <class T> batch<T> times(const batch<T>& a, const batch<T>& b) { return matmul(a, b); }
template <class T> batch<T> identities(const batch<T>& x) {
    return broadcast_to(ten::eye<T>(x.extent(2)), x.extent(0), x.extent(2), x.extent(2));
}
template <class T> bool near(const batch<T>& a, const std::type_identity_t<batch<T>>& b) {
    const double tolerance = std::same_as<T, double> ? 1e-11 : 1e-3;
    return a.shape() == b.shape() && allclose(a, b, tolerance, tolerance);
}
template <class T> bool has_orthonormal_columns(const batch<T>& x) {
    return near(times(adjoint(x), x), identities(x));
}

// The last are past the sizes at which Eigen changes its methods.
constexpr index_t sides[] = {0, 1, 2, 5, 19};
constexpr std::pair<index_t, index_t> rectangles[] = {{0, 0}, {0, 3}, {3, 0},  {1, 1},
                                                      {5, 3}, {3, 5}, {21, 18}};

const mat<double> square{{2, -1, 0}, {4, 3, 1}, {-2, 5, 7}}, tall{{1, 2}, {3, 4}, {5, 7}},
    hermitian{{4, 1, -2}, {1, 3, 0}, {-2, 0, 6}};

} // namespace

BOOST_AUTO_TEST_CASE_TEMPLATE(square_systems_have_small_residuals, T, fields) {
    for (const index_t count : {0, 2})
        for (const index_t n : sides) {
            BOOST_TEST_INFO_SCOPE(count << " of side " << n);
            const batch<T> a = random_matrices<T>(count, n, n) + 2 * ten::eye<T>(n),
                           b = random_matrices<T>(count, n, 4), inverse = la::inv(a);
            BOOST_TEST(near(times(a, la::solve(a, b)), b));
            BOOST_TEST(near(times(a, inverse), identities(a)));
            BOOST_TEST(near(la::matrix_power(a, 0), identities(a)));
            BOOST_TEST(near(la::matrix_power(a, -3), times(inverse, times(inverse, inverse))));
            const auto [sign, logarithm] = la::slogdet(a);
            BOOST_TEST(allclose(sign * exp(logarithm), la::det(a), 1e-4));
            BOOST_TEST(allclose(la::det(a) * la::det(inverse), 1, 1e-3));
        }
}

BOOST_AUTO_TEST_CASE(small_static_matrices_agree_with_others) {
    for (const double scale : {1.0, 1e-200}) {
        const mat<double> other = square * vec<double>{1, scale, 1};
        const ten::tensor<double, 3, 3> a = other;
        BOOST_TEST(allclose(la::solve(a, tall), la::solve(other, tall), 1e-13, 0));
        BOOST_TEST(allclose(la::inv(a), la::inv(other), 1e-13, 0));
        BOOST_TEST(allclose(la::det(a), la::det(other), 1e-13, 0));
    }
    ten::tensor<double, 3, 3> a = ten::ones<double>(3, 3);
    CHECK_THROWS(value_error, "is singular", la::inv(a));
    a(1, 1) = NAN;
    BOOST_TEST(any(isnan(la::solve(a, vec<double>{0, 0, 0}))).item());
}

BOOST_AUTO_TEST_CASE_TEMPLATE(hermitian_factors_give_the_matrix_back, T, fields) {
    for (const index_t n : sides) {
        BOOST_TEST_INFO_SCOPE("side " << n);
        const batch<T> root = random_matrices<T>(2, n, n),
                       a = times(root, adjoint(root)) + ten::eye<T>(n),
                       lower = a + triu(ten::full(T(NAN), n, n), 1), l = la::cholesky(lower);
        BOOST_TEST((near(times(l, adjoint(l)), a) && near(l, tril(l))));
        BOOST_TEST(near(la::cholesky(adjoint(lower), la::upper), adjoint(l)));
        const auto [values, vectors] = la::eigh(lower);
        BOOST_TEST(near(times(a, vectors), vectors * values(_, newaxis)));
        BOOST_TEST((has_orthonormal_columns(vectors) && all(diff(values) >= 0).item()));
        BOOST_TEST(allclose(la::eigvalsh(a), values, 1e-4));
    }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(factors_of_any_shape_give_the_matrix_back, T, fields) {
    for (const auto& [m, n] : rectangles) {
        BOOST_TEST_INFO_SCOPE(m << " x " << n);
        const index_t k = std::min(m, n);
        const batch<T> a = random_matrices<T>(2, m, n), b = random_matrices<T>(2, m, 2);
        for (const auto& [q, r] : {la::qr(a), la::qr(a, la::complete)})
            BOOST_TEST((near(times(q, r), a) && has_orthonormal_columns(q) && near(r, triu(r))));
        BOOST_TEST((la::qr(a).q.extent(2) == k && la::qr(a, la::complete).q.extent(2) == m));

        for (const auto& [u, s, vh] : {la::svd(a), la::svd(a, la::reduced)}) {
            BOOST_TEST(near(times<T>(u(_, _, slice(k)) * s(_, newaxis), vh(_, slice(k))), a));
            BOOST_TEST((has_orthonormal_columns(u) && has_orthonormal_columns(adjoint(vh))));
            BOOST_TEST((allclose(la::svdvals(a), s, 1e-4) && all(diff(s) <= 0).item()));
        }
        BOOST_TEST((la::svd(a).vh.extent(1) == n && la::svd(a, la::reduced).u.extent(2) == k));

        const batch<T> inverse = la::pinv(a), projection = times(a, inverse);
        BOOST_TEST((near(times(projection, a), a) && near(projection, adjoint(projection))));
        BOOST_TEST(near(la::lstsq(a, b), times(inverse, b)));
        BOOST_TEST(all(la::matrix_rank(a) == k).item());
    }
}

BOOST_AUTO_TEST_CASE(the_answers_are_numpys) {
    constexpr double close = 1e-8;
    const mat<double> low{{1, 2}, {2, 4}, {3, 6}};
    BOOST_TEST(has(la::solve(square, tall(_, 0)), {3}, {0.5161290323, 0.03225806452, 0.8387096774},
                   close));
    BOOST_TEST(has(la::det(square), {}, {62}, close));
    BOOST_TEST(has(la::slogdet(-square).sign, {}, {-1}, close));
    BOOST_TEST(has(la::slogdet(-square).logabsdet, {}, {4.127134385}, close));
    BOOST_TEST(has(la::cholesky(hermitian)(2), {3}, {-1, 0.3015113446, 2.215646838}, close));
    BOOST_TEST(has(la::qr(tall).r, {2, 2}, {-5.916079783, -8.282511696, 0, 0.632455532}, close));
    BOOST_TEST(has(la::eigvalsh(hermitian), {3}, {2, 3.697224362, 7.302775638}, close));
    BOOST_TEST(has(la::svdvals(tall), {2}, {10.19142826, 0.3671376859}, close));
    BOOST_TEST(has(la::pinv(low)(1), {3}, {0.02857142857, 0.05714285714, 0.08571428571}, close));
    BOOST_TEST(has(la::lstsq(low, tall(_, 1)), {2}, {0.4428571429, 0.8857142857}, close));
    BOOST_TEST(has(la::matrix_rank(low), {}, {1}, close));
    BOOST_TEST(has(la::matrix_rank(tall, 0.1), {}, {1}, close));
    BOOST_TEST(has(la::matrix_norm(square), {}, {10.44030651}, close));
    BOOST_TEST(has(la::matrix_norm(square, la::nuclear), {}, {15.42656736}, close));
    BOOST_TEST(has(la::matrix_norm(square, ten::order(1)), {}, {9}, close));
    BOOST_TEST(has(la::matrix_norm(square, ten::order(-1)), {}, {8}, close));
    BOOST_TEST(has(la::matrix_norm(square, ten::order(2)), {}, {9.070085909}, close));
    BOOST_TEST(has(la::matrix_norm(square, ten::order(-2)), {}, {1.371155588}, close));
    BOOST_TEST(has(la::matrix_norm(square, ten::order(inf)), {}, {14}, close));
    BOOST_TEST(has(la::matrix_norm(square, ten::order(-inf)), {}, {3}, close));
}

BOOST_AUTO_TEST_CASE(a_line_is_fitted) {
    const ten::tensor<double, 3, 2> a{{1, 0}, {1, 1}, {1, 2}};
    const auto line = ten::linalg::lstsq(a, ten::tensor<double, 3>{1, 3, 5});
    const auto [u, s, vh] = ten::linalg::svd(a, ten::linalg::reduced);
    BOOST_TEST((has(line, {2}, {1, 2}, 1e-12) && allclose(matmul(u * s, vh), a)));
}

BOOST_AUTO_TEST_CASE(static_extents_are_kept) {
    const ten::tensor<double, 2, 3, 2> a = stack(tall, tall);
    static_assert(typed<decltype(la::qr(a).r), double, 2, 2, 2>);
    static_assert(typed<decltype(la::svd(a).u), double, 2, 3, 3>);
    static_assert(typed<decltype(la::pinv(a)), double, 2, 2, 3>);
    static_assert(typed<decltype(la::matrix_norm(a, ten::keepdims)), double, 2, 1, 1>);
    BOOST_TEST(array_equal(la::svdvals(a)(1), la::svdvals(tall)));

    const ten::tensor<int, 0, 0> none;
    static_assert(typed<decltype(la::inv(none)), double, 0, 0>);
    BOOST_TEST(
        (la::inv(none).empty() && la::det(none).item() == 1 && la::matrix_rank(none).item() == 0));
    BOOST_TEST(has(la::matrix_norm(mat<double>(ten::zeros(0, 3)), ten::order(2)), {}, {0}));
}

BOOST_AUTO_TEST_CASE(batches_broadcast_and_operands_are_any_expressions) {
    const batch<double> a = stack(square, hermitian), b = random_matrices<double>(4, 3, 2);
    const auto x = la::solve(flip(a, 0)(_, newaxis), b + 0);
    BOOST_TEST((x.shape() == std::array<index_t, 4>{2, 4, 3, 2}));
    BOOST_TEST(array_equal(x(1), la::solve(square, b)));
    BOOST_TEST(allclose(x(0, 3, _, 1), la::solve(a, b(3, _, 1))(1)));
    BOOST_TEST(allclose(la::inv(transpose(square)), transpose(la::inv(square))));
    BOOST_TEST(
        array_equal(la::matrix_power(mat<int>{{1, 1}, {1, 0}}, 10), mat<int>{{89, 55}, {55, 34}}));
}

BOOST_AUTO_TEST_CASE(diagonal_and_trace_take_the_last_axes) {
    ten::dynamic_tensor<int, 3> x = reshape(ten::arange<int>(12), 2, 2, 3);
    BOOST_TEST(
        (has(la::diagonal(x), {2, 2}, {0, 4, 6, 10}) && has(la::diagonal(x, -1), {2, 1}, {3, 9})));
    BOOST_TEST((has(la::trace(x), {2}, {4, 16}) &&
                has(la::trace(x, 1, ten::dtype<double>), {2}, {6, 18})));
    BOOST_TEST((has(la::trace(x(_, slice(0))), {2}, {0, 0}) &&
                has(la::trace(ten::tensor<int>(7)), {}, {7})));
    la::diagonal(x) = -1;
    BOOST_TEST(x(1, 1, 1) == -1);
}

BOOST_AUTO_TEST_CASE(a_bad_matrix_is_named) {
    ten::dynamic_tensor<double, 4> a = broadcast_to(hermitian, 2, 3, 3, 3);
    a(1, 2) = a(1, 0) = 0;
    CHECK_THROWS(value_error, "inv: the matrix at (1, 0) of the batch is singular", la::inv(a));
    CHECK_THROWS(value_error, "(1, 0) of the batch is not positive definite", la::cholesky(a));
    CHECK_THROWS(value_error, "solve: the matrix is singular", la::solve(a(1, 0), square(0)));
    BOOST_TEST((la::slogdet(a).sign(1, 0) == 0 && la::slogdet(a).logabsdet(1, 0) == -inf));
    CHECK_THROWS(shape_error, "det: the matrices of shape (3, 2) are not square", la::det(tall));
    CHECK_THROWS(shape_error, "3 rows meet 2", la::solve(square, tall(0)));
    CHECK_THROWS(shape_error, "solve", la::solve(a(0), a(_, 0)));
    CHECK_THROWS(value_error, "tolerance", la::pinv(tall, -1));
    CHECK_THROWS(value_error, "order", la::matrix_norm(tall, ten::order(3)));
    CHECK_THROWS(empty_error, "negative",
                 la::matrix_norm(mat<double>(ten::zeros(0, 0)), ten::order(-2)));
    CHECK_THROWS(value_error, "integers", la::matrix_power(mat<int>{{1}}, -1));
}

BOOST_AUTO_TEST_CASE(nan_propagates_or_is_refused) {
    for (const index_t n : {3, 19})
        for (const double bad : {std::nan(""), HUGE_VAL}) {
            mat<double> a = noise<double>(n, n);
            a(n - 1, 0) = bad;
            BOOST_TEST(!isfinite(la::det(a)).item());
            BOOST_TEST(!all(isfinite(la::qr(a).r)).item());
            BOOST_TEST((std::isinf(bad) || any(isnan(la::inv(a))).item()));
            CHECK_THROWS(value_error, "has NaN or infinities", la::cholesky(a));
            CHECK_THROWS(value_error, "has NaN or infinities", la::eigh(a));
            CHECK_THROWS(value_error, "has NaN or infinities", la::svd(a));
            CHECK_THROWS(value_error, "has NaN or infinities", la::lstsq(a, a));
        }
}

#ifdef _OPENMP
BOOST_AUTO_TEST_CASE(threads_give_the_bits_and_the_error_of_one) {
    const auto threads = ten::par.threads(3).grain(1);
    batch<double> a = random_matrices<double>(600, 3, 3);
    BOOST_TEST(array_equal(la::inv(threads, a), la::inv(a)));
    a(slice(77, _, 200)) = 0;
    CHECK_THROWS(value_error, "at (77) of", la::inv(threads, a));
}
#endif

BOOST_AUTO_TEST_SUITE_END()
