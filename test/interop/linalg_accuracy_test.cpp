// The decompositions on hard matrices, judged as LAPACK judges its own: a residual or a loss of
// orthogonality may be a few times the side times epsilon.
#include "support/check.hpp"
#include "support/small_stack.hpp"

#include <tenfold/linalg.hpp>

#include <numbers>

BOOST_AUTO_TEST_SUITE(linalg_accuracy)

namespace {

namespace la = ten::linalg;

using fields = std::tuple<float, double, std::complex<float>>;
template <class T> using matrix = ten::tensor<T, dyn, dyn>;
template <class T> using real_t = decltype(std::abs(T{}));
template <class T> constexpr double epsilon = std::numeric_limits<real_t<T>>::epsilon();
template <class T> constexpr int exponents = std::numeric_limits<real_t<T>>::max_exponent;

template <class T, class F> matrix<T> matrix_of(index_t m, index_t n, const F& element) {
    matrix<T> a = ten::empty<T>(m, n);
    for (index_t i = 0; i < m; ++i)
        for (index_t j = 0; j < n; ++j) a(i, j) = ten::detail::simd::convert<T>(element(i, j));
    return a;
}
template <class T> matrix<T> random_matrix(index_t m, index_t n) {
    const matrix<double> parts = noise<double>(2 * m + 1, n);
    return matrix_of<T>(m, n, [&](index_t i, index_t j) {
        return std::complex(parts(i + 1, j), parts(m + i + 1, j));
    });
}
template <class T> matrix<T> times(const matrix<T>& a, const matrix<T>& b) { return matmul(a, b); }
template <class T> matrix<T> adjoint(const matrix<T>& a) { return conj(transpose(a)); }
template <class T> matrix<T> identity(index_t n) { return ten::eye<T>(n); }
template <class T, class Values>
matrix<T> with_diagonal(index_t m, index_t n, const Values& values) {
    return matrix_of<T>(m, n, [&](index_t i, index_t j) { return i == j ? double{values(i)} : 0; });
}
template <class T> matrix<T> shifted(matrix<T> a, int exponent) {
    for (T& x : a) x = ten::detail::shifted(x, exponent);
    return a;
}

/// The largest sum over a column of |a - b|. NaN propagates.
template <class T> double distance(const matrix<T>& a, const matrix<T>& b) {
    return max(sum(abs(a - b), 0), ten::initial(0)).item();
}
template <class T> double size_of(const matrix<T>& a) { return distance<T>(a, zeros_like(a)); }

template <class T> void check_small(const char* what, double error, double scale, index_t side) {
    const double ratio = error == 0 ? 0 : error / (scale * static_cast<double>(side) * epsilon<T>);
    if (std::isnan(ratio) || ratio > 20)
        BOOST_ERROR(what << " is " << ratio << " times side * epsilon");
}
template <class T> void check_orthonormal(const char* what, const matrix<T>& q) {
    check_small<T>(what, distance(times(adjoint(q), q), identity<T>(q.extent(1))), 1, q.extent(0));
}

enum class family {
    ones,
    path,
    low_rank,
    repeated,
    clustered,
    geometric,
    one_large,
    rows_graded,
    columns_graded,
    hilbert,
    kahan,
    wilkinson,
    cycle,
    checkerboard,
    zero,
    count
};

template <class T> matrix<T> hard_matrix(family kind, index_t m, index_t n) {
    const auto place = [=](index_t k) {
        return static_cast<double>(k) / static_cast<double>(std::max(m, n));
    };
    const auto with_values = [&](const std::function<double(index_t)>& value) {
        const matrix<T> left = la::qr(random_matrix<T>(m, m)).q,
                        right = la::qr(random_matrix<T>(n, n)).q;
        return times(times(left, with_diagonal<T>(m, n, value)), adjoint(right));
    };
    const auto of = [&](const std::function<double(index_t, index_t)>& element) {
        return matrix_of<T>(m, n, element);
    };
    const auto graded = [&](index_t k) { return std::exp2(-0.6 * exponents<T> * place(k)); };
    switch (kind) {
    case family::ones:
        return of([](index_t, index_t) { return 1; });
    case family::path:
        return of([](index_t i, index_t j) { return std::abs(i - j) == 1; });
    case family::low_rank:
        return with_values([](index_t k) { return k < 3; });
    case family::repeated:
        return with_values([](index_t k) { return k % 3 - 1; });
    case family::clustered:
        return with_values([](index_t k) { return 1 + static_cast<double>(k) * epsilon<T>; });
    case family::geometric:
        return with_values([&](index_t k) { return std::pow(epsilon<T>, place(k)); });
    case family::one_large:
        return with_values([](index_t k) { return k == 0 ? 1 : std::sqrt(epsilon<T>); });
    case family::rows_graded:
        return times(with_diagonal<T>(m, m, graded), random_matrix<T>(m, n));
    case family::columns_graded:
        return times(random_matrix<T>(m, n),
                     with_diagonal<T>(n, n, [&](index_t k) { return graded(n - 1 - k); }));
    case family::hilbert:
        return of([](index_t i, index_t j) { return 1 / static_cast<double>(i + j + 1); });
    case family::kahan:
        return of([](index_t i, index_t j) {
            return std::pow(0.9, i) * (i == j ? 1 : i < j ? -0.4 : 0);
        });
    case family::wilkinson:
        return of([=](index_t i, index_t j) {
            return i == j ? std::abs(i - n / 2) : std::abs(i - j) == 1;
        });
    case family::cycle:
        return of([=](index_t i, index_t j) { return j == (i + 1) % n; });
    case family::checkerboard:
        return of([](index_t i, index_t j) { return (i + j) % 2; });
    default:
        return ten::zeros<T>(m, n);
    }
}

/// Decomposes a * 2^exponent, and judges the factors after scaling them back.
template <class T> void check_factors(const matrix<T>& a, int exponent) {
    const index_t m = a.extent(0), n = a.extent(1), k = std::min(m, n), side = std::max(m, n);
    const matrix<T> scaled = shifted(a, exponent);
    const double size = size_of(a);

    const auto [q, r] = la::qr(scaled);
    check_orthonormal<T>("the loss in q", q);
    check_small<T>("qr's residual", distance(times<T>(q, shifted<T>(r, -exponent)), a), size, side);

    const auto [u, s, vh] = side % 2 == 0 ? la::svd(scaled) : la::svd(scaled, la::reduced);
    const matrix<T> values = shifted(with_diagonal<T>(u.extent(1), vh.extent(0), s), -exponent);
    check_orthonormal<T>("the loss in u", u);
    check_orthonormal<T>("the loss in v", adjoint<T>(vh));
    check_small<T>("svd's residual", distance(times<T>(times<T>(u, values), vh), a), size, side);
    BOOST_TEST((std::is_sorted(s.rbegin(), s.rend()) && s(k - 1) >= 0));
    BOOST_TEST(std::ranges::equal(la::svdvals(scaled), s));
    if (m != n) return;

    const matrix<T> hermitian = (a + adjoint(a)) / 2;
    const auto [eigenvalues, vectors] = la::eigh(shifted(hermitian, exponent));
    check_orthonormal<T>("the loss in the eigenvectors", vectors);
    check_small<T>(
        "eigh's residual",
        distance(times<T>(hermitian, vectors),
                 times<T>(vectors, shifted(with_diagonal<T>(n, n, eigenvalues), -exponent))),
        size, n);

    // These are regular, and the first is positive definite.
    const matrix<T> lift = with_diagonal<T>(
                        n, n, [&](index_t) { return std::max(size_of(hermitian), size) * 2 + 1; }),
                    definite = hermitian + lift, regular = a + lift, b = random_matrix<T>(n, 2);
    const matrix<T> l =
        shifted<T>(la::cholesky(shifted(definite, exponent / 2 * 2)), -exponent / 2);
    check_small<T>("cholesky's residual", distance(times(l, adjoint(l)), definite),
                   size_of(definite), n);
    for (const matrix<T>& x : {la::solve(shifted(regular, exponent), shifted(b, exponent)),
                               la::lstsq(shifted(regular, exponent), shifted(b, exponent)),
                               times(shifted<T>(la::inv(shifted(regular, exponent)), exponent), b)})
        check_small<T>("a solution's residual", distance(times(regular, x), b),
                       size_of(regular) * size_of(x), n);
}

template <class T> bool is_close(T got, double expected) {
    return std::abs(std::complex<double>(got) / expected - 1.0) < 20 * epsilon<T>;
}

} // namespace

// Each side takes the first two families and a share of the others, or all if there is time.
BOOST_AUTO_TEST_CASE_TEMPLATE(hard_matrices_of_every_side, T, fields) {
    for (index_t n = 1; n <= 130; ++n)
        for (int kind = 0; kind < static_cast<int>(family::count); ++kind) {
            if (kind > 1 && n > 20 && (n + kind) % 7 != 0 && !is_slow()) continue;
            BOOST_TEST_INFO_SCOPE("family " << kind << " of side " << n);
            check_factors(hard_matrix<T>(family(kind), n, n), 0);
        }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(rectangles_and_scales, T, fields) {
    const int far = exponents<T> * 3 / 4;
    for (const auto& [m, n] :
         {std::pair{1, 9}, {2, 2}, {7, 1}, {17, 17}, {23, 31}, {60, 60}, {110, 50}, {20, 90}})
        for (int kind = 0; kind < static_cast<int>(family::count); ++kind)
            for (const int exponent : {-far, 0, far}) {
                BOOST_TEST_INFO_SCOPE("family " << kind << ", " << m << " x " << n << ", times 2^"
                                                << exponent);
                check_factors(hard_matrix<T>(family(kind), m, n), exponent);
            }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(known_values_ranks_and_pseudoinverses, T, fields) {
    for (index_t n = 2; n <= 130; ++n) {
        BOOST_TEST_INFO_SCOPE("side " << n);
        const matrix<T> path = hard_matrix<T>(family::path, n, n),
                        ones = hard_matrix<T>(family::ones, n, n);
        const auto values = la::svdvals(path);
        for (index_t k = 0; k < n; ++k) {
            const index_t number = k / 2 + 1;
            const double angle =
                std::numbers::pi * static_cast<double>(number) / static_cast<double>(n + 1);
            check_small<T>("a value's error", std::abs(values(k) - 2 * std::cos(angle)), 1, n);
        }
        BOOST_TEST(
            (la::matrix_rank(path).item() == n / 2 * 2 && la::matrix_rank(ones).item() == 1));
        check_small<T>("pinv's residual",
                       distance(times(times<T>(path, la::pinv(path)), path), path),
                       static_cast<double>(n), n);
        check_small<T>("pinv's error", distance<T>(la::pinv(ones), ones / (n * n)),
                       1 / static_cast<double>(n), n);
    }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(nothing_overflows_midway, T, fields) {
    const double big = std::exp2(exponents<T> * 0.8), tiny = 1 / big,
                 most = std::numeric_limits<real_t<T>>::max();
    const auto of = [](std::array<double, 4> all) {
        return matrix_of<T>(
            2, 2, [&](index_t i, index_t j) { return all[static_cast<std::size_t>(2 * i + j)]; });
    };
    const matrix<T> by_rows = of({big, big, tiny, 2 * tiny}),
                    by_columns = of({3 * big, tiny, 4 * big, 2 * tiny});
    BOOST_TEST((is_close(la::det(by_rows).item(), 1) && is_close(la::det(by_columns).item(), 2)));
    BOOST_TEST(
        (is_close(la::inv(by_rows)(0, 0), 2 * tiny) && is_close(la::inv(by_rows)(0, 1), -big)));
    BOOST_TEST(is_close(la::solve(by_columns, of({3, tiny, 4, 2 * tiny}))(1, 1), 1));
    BOOST_TEST((is_close(la::qr(by_columns).r(0, 0), -5 * big) &&
                is_close(la::qr(by_columns).r(1, 1), 0.4 * tiny)));

    const matrix<T> huge = of({most, most, -most, most});
    BOOST_TEST(is_close(la::slogdet(huge).logabsdet.item(), 2 * std::log(most) + std::log(2)));
    BOOST_TEST((la::matrix_rank(huge).item() == 2 && is_close(la::lstsq(huge, huge)(1, 1), 1)));
    BOOST_TEST(is_close(la::matrix_norm(of({3 * tiny, 0, 0, 4 * tiny})).item(), 5 * tiny));
    BOOST_TEST(is_close(la::svdvals(of({1, 1, 0, tiny}))(1), tiny / std::sqrt(2)));

    const matrix<T> solved = la::solve(of({4, 4, -4, 4}), of({most, tiny, most, tiny}));
    BOOST_TEST((solved(0, 0) == T{0} && is_close(solved(1, 0), most / 4) &&
                is_close(solved(1, 1), tiny / 4)));

    // Pivots that are ordinary, but whose running product is not.
    const auto up_and_down = [](index_t k) { return k < 64 ? 0x1p24 : 0x1p-24; };
    BOOST_TEST(la::det(with_diagonal<T>(128, 128, up_and_down)).item() == T{1});
    BOOST_TEST(la::det(with_diagonal<T>(64, 64, [](index_t k) {
                   return k < 63 ? 1e6 : 0;
               })).item() == T{0});
}

BOOST_AUTO_TEST_CASE(products_and_decompositions_fit_a_small_stack) {
    on_small_stack([] {
        for (const index_t n : {20, 70, 100, 128, 160})
            check_factors(hard_matrix<double>(family::geometric, n, n), 0);
        CHECK_THROWS(value_error, "singular", la::inv(hard_matrix<double>(family::zero, 99, 99)));
    });
}

BOOST_AUTO_TEST_SUITE_END()
