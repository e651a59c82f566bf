// Each function over its whole range, against long double. With --log_level=message the worst
// errors are printed, and with TENFOLD_TEST_SLOW=1 the sweeps are thirty times as dense.
#include "support/check.hpp"

#include <bit>
#include <cmath>
#include <numbers>
#include <random>

BOOST_AUTO_TEST_SUITE(math)

namespace {

using real = long double;

std::uint32_t points() { return is_slow() ? 1000003 : is_optimised ? 30011 : 3001; }

/// Evenly spaced bit patterns, which reach every exponent; ranges where functions overflow or
/// change their method; and the neighbours of 1 and of multiples of pi / 2, where digits cancel.
template <std::floating_point T> vec<T> arguments() {
    using bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    using limits = std::numeric_limits<T>;
    std::vector<T> all{
        T{0}, -T{0}, limits::infinity(), -limits::infinity(), limits::denorm_min(), limits::max(),
        T{1}, T{-1}};
    const bits count = points();
    for (bits k = 0; k < count; ++k) {
        const T part = static_cast<T>(k) / static_cast<T>(count) * 2 - 1;
        const real turns = k % 4 == 0 ? std::floor(std::exp2(21 * (part + 1.L))) : k;
        all.insert(all.end(), {std::bit_cast<T>(static_cast<bits>(k * (~bits{0} / count))),
                               std::log(limits::max()) * part * T(1.6), part * 28, part * T(2.1),
                               1 + std::copysign(std::exp2(-limits::digits * std::abs(part)), part),
                               static_cast<T>(turns * std::numbers::pi_v<real> / 2)});
    }
    return ten::wrap(all);
}

/// The same values in another order, as a second operand.
template <std::floating_point T> vec<T> shuffled(ten::tensor<T, dyn> x) {
    std::shuffle(x.begin(), x.end(), std::mt19937(1));
    return x;
}

/// In ulp, or with `near_one` in eps * (|exact| + 1). A wrong NaN or sign counts as infinite.
template <std::floating_point T> real error_of(T got, real exact, bool near_one) {
    using limits = std::numeric_limits<T>;
    const auto rounded = static_cast<T>(exact);
    if (std::isnan(rounded) && std::isnan(got)) return 0;
    if (std::isnan(rounded) || std::isnan(got) ||
        (!near_one && std::signbit(rounded) != std::signbit(got)))
        return limits::infinity();
    if (rounded == got && std::isinf(got)) return 0;
    // Infinity stands one step past the largest number.
    const auto finite = [](real x) {
        return std::isinf(static_cast<T>(x))
                   ? std::copysign(std::ldexp(1.L, limits::max_exponent), x)
                   : x;
    };
    const real distance = std::abs(finite(got) - finite(exact));
    if (near_one) return distance / (limits::epsilon() * (std::abs(finite(exact)) + 1));
    const int exponent =
        std::clamp(std::ilogb(rounded), limits::min_exponent - 1, limits::max_exponent - 1);
    return distance / std::ldexp(1.L, exponent - limits::digits + 1);
}

template <std::floating_point T>
void check(const char* name, const vec<T>& got, const vec<T>& x, const vec<T>& y,
           real (*exact)(real, real), double limit) {
    real worst = 0;
    index_t at = 0;
    for (index_t k = 0; k < x.size(); ++k) {
        const real error = error_of(got.data()[k], exact(x.data()[k], y.data()[k]), limit > 8);
        if (error > worst) worst = error, at = k;
    }
    BOOST_TEST_MESSAGE(name << (sizeof(T) == 4 ? " float " : " double ") << worst);
    BOOST_TEST(worst <= limit,
               name << " is off by " << worst << " at " << std::hexfloat << x(at) << ", " << y(at));
}

real log_add_exp(real a, real b) {
    return a == b ? a + std::log(2.L) : (a < b ? b : a) + std::log1p(std::exp(-std::abs(a - b)));
}

} // namespace

// A limit of 16 is for the functions that are held to eps * (|exact| + 1).
#define SWEEP(limit, call, ...)                                                                    \
    check<T>(#call, call, x, y, [](real a, [[maybe_unused]] real b) { return __VA_ARGS__; }, limit)

using floating_types = std::tuple<float, double>;

BOOST_AUTO_TEST_CASE_TEMPLATE(functions_of_one_operand, T, floating_types) {
    const vec<T> x = arguments<T>();
    const vec<T>& y = x;
    SWEEP(0.501, sqrt(x), std::sqrt(a));
    SWEEP(2, rsqrt(x), 1 / std::sqrt(a));
    SWEEP(2, cbrt(x), std::cbrt(a));
    SWEEP(2, exp(x), std::exp(a));
    SWEEP(2, exp2(x), std::exp2(a));
    SWEEP(4, expm1(x), std::expm1(a));
    SWEEP(2, log(x), std::log(a));
    SWEEP(2, log2(x), std::log2(a));
    SWEEP(3, log10(x), std::log10(a));
    SWEEP(2, log1p(x), std::log1p(a));
    SWEEP(3, sin(x), std::sin(a));
    SWEEP(3, cos(x), std::cos(a));
    SWEEP(5, tan(x), std::tan(a));
    SWEEP(3, asin(x), std::asin(a));
    SWEEP(3, acos(x), std::acos(a));
    SWEEP(3, atan(x), std::atan(a));
    SWEEP(3, sinh(x), std::sinh(a));
    SWEEP(3, cosh(x), std::cosh(a));
    SWEEP(7, tanh(x), std::tanh(a));
    SWEEP(3, asinh(x), std::asinh(a));
    SWEEP(3, acosh(x), std::acosh(a));
    SWEEP(3, atanh(x), std::atanh(a));
    SWEEP(8, erf(x), std::erf(a));
    SWEEP(8, erfc(x), std::erfc(a));
    SWEEP(4, sigmoid(x), 1 / (1 + std::exp(-a)));
    SWEEP(8, silu(x), a / (1 + std::exp(-a)));
    SWEEP(4, softplus(x), a > 20 ? a : std::log1p(std::exp(a)));
    SWEEP(16, gelu(x), a / 2 * std::erfc(-a / std::sqrt(2.L)));
    SWEEP(16, gelu_tanh(x),
          a / (1 + std::exp(-std::sqrt(8 / std::acos(-1.L)) * (a + 0.044715L * a * a * a))));
    SWEEP(16, lgamma(x), std::lgamma(a));
    SWEEP(0, floor(x), std::floor(a));
    SWEEP(0, round(x), std::nearbyint(a));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(hypot_does_not_depend_on_its_neighbours, T, floating_types) {
    using limits = std::numeric_limits<T>;
    const vec<T> y = ten::arange<T>(64) / 7, plain = hypot(y * y, y);
    for (const T odd : {limits::max(), limits::min(), limits::infinity(), limits::quiet_NaN()}) {
        vec<T> x = y * y;
        x(slice(0, _, 2)) = odd;
        const vec<T> mixed = hypot(x, y);
        BOOST_TEST(array_equal(mixed(slice(1, _, 2)), plain(slice(1, _, 2))), odd);
        BOOST_TEST((mixed(0) == odd || (std::isnan(odd) && std::isnan(mixed(0)))), odd);
    }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(functions_of_two_operands, T, floating_types) {
    const vec<T> x = arguments<T>();
    vec<T> y = shuffled(x);
    SWEEP(4, atan2(x, y), std::atan2(a, b));
    SWEEP(2, hypot(x, y), std::hypot(a, b));
    SWEEP(0, fmod(x, y), std::fmod(a, b));
    SWEEP(16, logaddexp(x, y), log_add_exp(a, b));
    SWEEP(1.1, pow(x, y), std::pow(a, b));
    // Exponents that take each base across the whole range of results.
    y = noise<T>(x.size()) * (T(1.1) * std::log(std::numeric_limits<T>::max())) / log(abs(x));
    SWEEP(1.1, pow(x, y), std::pow(a, b));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(each_part_of_a_complex_exp, T, floating_types) {
    using complex = std::complex<T>;
    const vec<T> x = arguments<T>(), y = shuffled(x);
    auto z = ten::empty<complex>(x.size());
    std::transform(x.begin(), x.end(), y.begin(), z.begin(),
                   [](T a, T b) { return complex(a, b); });
    const vec<complex> got = exp(z);
    check<T>(
        "real of exp", ten::real(got), x, y,
        [](real a, real b) { return std::exp(std::complex(a, b)).real(); }, 4);
    check<T>(
        "imag of exp", ten::imag(got), x, y,
        [](real a, real b) { return std::exp(std::complex(a, b)).imag(); }, 4);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(results_that_can_be_held_are_exact, T, floating_types) {
    const vec<T> n = ten::arange<T>(11), tens = cumprod(where(n == 0, 1, n * 0 + 10), 0);
    BOOST_TEST(array_equal(log10(tens), n));
    BOOST_TEST(array_equal(pow(10, n), tens));
    const vec<T> k = ten::arange<T>(-120, 120);
    BOOST_TEST(array_equal(log2(exp2(k)), k));
    BOOST_TEST(array_equal(pow(k, k * 0 + 3), k * k * k));
    BOOST_TEST(array_equal(pow(k * k, k * 0 + T(0.5)), abs(k)));
    const vec<T> x = noise<T>(1000);
    BOOST_TEST(array_equal(pow(x, 2), x * x));
}

BOOST_AUTO_TEST_CASE(the_tail_gives_the_bits_of_the_body) {
    vec<> x = noise(64) * 5;
    x(40) = 1e9; // its neighbours must not follow it to the slow path of sin
    const auto formula = [](const auto& a) {
        return eval(exp(-abs(a)) * tanh(a) + log(abs(a)) + sin(a));
    };
    const vec<> whole = formula(x);
    for (int length = 1; length < 64; ++length) {
        const vec<> part = formula(x(slice(length)));
        BOOST_TEST(std::equal(part.begin(), part.end(), whole.begin()));
    }
}

BOOST_AUTO_TEST_SUITE_END()
