// The elementwise ops, against the host.
#include "device.hpp"

namespace {

template <ten::expression X> auto smooth(const X& x) {
    return sin(x) + cos(x) + tan(x) + asin(x) + acos(x) + atan2(atan(x), x) + sinh(x) + cosh(x) +
           asinh(x) + acosh(x + 2) + atanh(x / 2) + exp2(x) + expm1(x) + log1p(x / 2) +
           log2(x + 2) + log10(x + 2) + logaddexp(x, 1) + erf(x) + erfc(x) + lgamma(x + 2) +
           sigmoid(x) + silu(x) + gelu(x) + softplus(x) + hypot(x, 2) + rsqrt(x + 2) +
           reciprocal(x + 2) + pow(x + 2, x) + pow(x, 2);
}

template <ten::expression X> auto stepped(const X& x) {
    const auto n = ten::cast<int>(x);
    return floor(x) + ceil(x) + trunc(x) + round(x) + sign(x) + relu(x) + copysign(2, x) +
           nextafter(x, 0) + fmod(x, 3) + floor_divide(x, 3) + floor_divide(n, -3) + pow(n, n % 3) +
           signbit(x) + isnan(x) + isinf(x) + isfinite(x) + isclose(x, 1, 0.5) + real(conj(x)) +
           imag(x);
}

} // namespace

BOOST_AUTO_TEST_CASE(the_device_agrees_with_the_host) {
    const mat<> x = noise(30, 50);
    const auto there = ten::to_device(x);
    BOOST_TEST(compare(to_naive(ten::to_host(smooth(there))), to_naive(smooth(x)), 1e-5));
    BOOST_TEST(compare(to_naive(ten::to_host(stepped(there * 9))), to_naive(stepped(x * 9)), 0));
}
