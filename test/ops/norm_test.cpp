// A norm that can be represented is right, though its powers may not be.
#include "support/check.hpp"

BOOST_AUTO_TEST_SUITE(norms)

namespace {

using reals = std::tuple<float, double>;

template <class T> long double long_norm(ten::dynamic_view<const T, 1> x, long double p) {
    long double scale = p > 0 ? 0 : HUGE_VALL, sum = 0;
    for (const long double value : x)
        scale = p > 0 ? std::max(scale, std::abs(value)) : std::min(scale, std::abs(value));
    if (scale == 0) return 0;
    for (const long double value : x) sum += std::pow(std::abs(value) / scale, p);
    return scale * std::pow(sum, 1 / p);
}

template <class T> bool is_right(T got, long double expected) {
    return std::abs(got - expected) <= 40 * std::numeric_limits<T>::epsilon() * expected +
                                           2 * std::numeric_limits<T>::denorm_min();
}

} // namespace

BOOST_AUTO_TEST_CASE_TEMPLATE(rows_of_every_scale, T, reals) {
    constexpr int top = std::numeric_limits<T>::max_exponent;
    for (const index_t n : {1, 3, 37, 1100}) {
        // Each row has a scale of its own, and some of its elements are much smaller.
        mat<T> x = noise<T>(41, n) + 2;
        for (int r = 0; r < 41; ++r)
            for (index_t c = 0; c < n; ++c)
                x(r, c) =
                    std::ldexp(x(r, c), (r - 20) * (top - 14) / 20 - (c % 5 == 4 ? r % 4 * 9 : 0));
        x(20) = 0;
        const mat<T> columns = transpose(x);
        const vec<T> along = norm(x, 1), across = norm(columns, 0);
        for (index_t r = 0; r < 41; ++r) {
            BOOST_TEST_INFO_SCOPE("row " << r << " of " << n);
            const long double expected = long_norm<T>(x(r), 2);
            BOOST_TEST((is_right(along(r), expected) && is_right(across(r), expected) &&
                        is_right(norm(x(r)).item(), expected)));
        }
        BOOST_TEST(is_right(norm(x).item(), long_norm<T>(flatten(x), 2)));
        for (const double p : {1., 2., 3., 20., 1000., -1., -2.5}) {
            const vec<T> by_rows = norm(x, 1, ten::order(p)),
                         by_columns = norm(columns, 0, ten::order(p));
            for (index_t r = 0; r < 41; ++r) {
                BOOST_TEST_INFO_SCOPE("order " << p << ", row " << r << " of " << n);
                const long double expected = long_norm<T>(x(r), p);
                BOOST_TEST((is_right(by_rows(r), expected) && is_right(by_columns(r), expected)));
            }
        }
    }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(infinities_and_nan, T, reals) {
    for (const index_t n : {2, 100}) {
        mat<T> x = ten::ones<T>(3, n);
        x(0, 0) = x(1, 0) = inf;
        x(1, 1) = x(2, 1) = nan_f;
        BOOST_TEST((has(norm(x, 1), {3}, {inf, nan_f, nan_f}) &&
                    has(norm(x, 1, ten::order(3.)), {3}, {inf, nan_f, nan_f})));
        BOOST_TEST(has(norm(mat<T>(transpose(x)), 0), {3}, {inf, nan_f, nan_f}));
    }
}

BOOST_AUTO_TEST_CASE(other_types) {
    BOOST_TEST(is_right(norm(vec<std::complex<float>>{{3e30f, 0}, {0, 4e30f}}).item(), 5e30L));
    BOOST_TEST(std::isnan(norm(vec<std::complex<float>>{{inf, 0}, {0, nan_f}}).item()));
    BOOST_TEST(is_right(norm(ten::tensor<double, 2>{3e-200, 4e-200}).item(), 5e-200L));
    BOOST_TEST(is_right(norm(ten::full(INT64_MAX, 16)).item(), 0x1p65L));
    BOOST_TEST(has(norm(vec<ten::bfloat16>{0x3p100f, 0x4p100f}), {}, {0x5p100}));
}

BOOST_AUTO_TEST_SUITE_END()
