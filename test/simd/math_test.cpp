// Each function over its whole range, against long double.
#include "support/check.hpp"

#include <bit>
#include <cmath>

namespace {

/// Evenly spaced bit patterns, which reach every exponent, then a dense range and special values.
template <std::floating_point T> vec<T> arguments() {
    using bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    using limits = std::numeric_limits<T>;
    constexpr bits count = 100003;
    std::vector<T> all{
        T{0},          -T{0}, limits::infinity(), -limits::infinity(), limits::denorm_min(),
        limits::max(), T{1}};
    for (bits k = 0; k < count; ++k) {
        all.push_back(std::bit_cast<T>(static_cast<bits>(k * (~bits{0} / count))));
        all.push_back(std::log(limits::max()) * (static_cast<T>(k) / count * T(2.3) - T(1.2)));
        all.push_back(static_cast<T>(k) / count * 4);
    }
    return ten::wrap(all);
}

/// In units of the last place. A wrong infinity, NaN or sign counts as infinite.
template <std::floating_point T>
double worst_error(const vec<T>& x, const vec<T>& got, long double (*exact)(long double)) {
    using limits = std::numeric_limits<T>;
    long double worst = 0;
    for (index_t k = 0; k < x.size(); ++k) {
        const long double wanted = exact(x(k));
        const auto rounded = static_cast<T>(wanted);
        if (std::isnan(rounded) && std::isnan(got(k))) continue;
        if (std::isnan(rounded) || std::isnan(got(k)) ||
            std::signbit(rounded) != std::signbit(got(k)))
            return std::numeric_limits<double>::infinity();
        if (rounded == got(k)) continue;
        const int exponent =
            std::clamp(std::ilogb(rounded), limits::min_exponent - 1, limits::max_exponent);
        worst = std::max(worst, std::abs(got(k) - wanted) /
                                    std::ldexp(1.0L, exponent - limits::digits + 1));
    }
    return static_cast<double>(worst);
}

} // namespace

BOOST_AUTO_TEST_SUITE(math)

using floating_types = std::tuple<float, double>;
BOOST_AUTO_TEST_CASE_TEMPLATE(errors_are_a_few_ulp, T, floating_types) {
    const vec<T> x = arguments<T>();
    BOOST_TEST(worst_error<T>(x, sqrt(x), [](long double a) { return std::sqrt(a); }) <= 0.501);
    BOOST_TEST(worst_error<T>(x, exp(x), [](long double a) { return std::exp(a); }) <= 2);
    BOOST_TEST(worst_error<T>(x, log(x), [](long double a) { return std::log(a); }) <= 2);
    BOOST_TEST(worst_error<T>(x, tanh(x), [](long double a) { return std::tanh(a); }) <= 7);
}

BOOST_AUTO_TEST_CASE(the_tail_gives_the_bits_of_the_body) {
    const vec<> x = noise(64) * 5;
    const auto formula = [](const auto& a) { return eval(exp(a) * tanh(a) + log(abs(a))); };
    const vec<> whole = formula(x);
    for (int length = 1; length < 64; ++length) {
        const vec<> part = formula(x(slice(length)));
        BOOST_TEST(std::equal(part.begin(), part.end(), whole.begin()));
    }
}

BOOST_AUTO_TEST_SUITE_END()
