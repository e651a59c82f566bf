#include "opdb/row.hpp"

namespace opdb {
namespace {

real floor_quotient(real x, real y) {
    if (y == 0) return x / y;
    const real rest = std::fmod(x, y);
    const real whole = std::round((x - rest) / y) - (rest != 0 && (rest < 0) != (y < 0) ? 1 : 0);
    return whole == 0 ? std::copysign(0.L, x / y) : whole;
}

real floor_rest(real x, real y) {
    const real rest = std::fmod(x, y);
    return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
}

number power(number x, number y, type t) {
    if (t == type::complex64) return y == number{} ? 1 : std::pow(x, y);
    if (!is_integral(t)) return std::pow(x.real(), y.real());
    if (y.real() < 0) return std::abs(x) == 1 ? std::pow(x.real(), y.real()) : 0;
    number result = 1;
    for (auto left = bits(y.real()); left != 0; left /= 2, x = times(x, x, t))
        if (left % 2 == 1) result = times(result, x, t);
    return result;
}

real next_after(real x, real y, type t) {
    if (t == type::float64) return std::nextafter(static_cast<double>(x), static_cast<double>(y));
    return std::nextafter(static_cast<float>(x), static_cast<float>(y));
}

real saturated(real x, real low, real high) {
    return std::isnan(x) ? 0 : std::clamp(std::trunc(x), low, high);
}

reference cast_to(type to, real (*f)(real)) {
    return {[=](const sample& s) {
                return outcome{{tabulate(to, s.x.extents,
                                         [&](const shape& i) {
                                             const real x = at(s.x, i).real();
                                             return is_integral(s.x.element) ? x : f(x);
                                         })},
                               {}};
            },
            true};
}

struct later_if_larger {
    template <class T> TENFOLD_HD T operator()(T p, T q) const { return p < q ? q : p; }
};

// Long double rounds twice on its way to double, so that a sum or a quotient may be 1 ulp off.
real fused(real x, real y, real z, type t) {
    if (is_integral(t)) return plus(times(x, y, t), z, t).real();
    if (t == type::float32)
        return std::fma(static_cast<float>(x), static_cast<float>(y), static_cast<float>(z));
    return std::fma(static_cast<double>(x), static_cast<double>(y), static_cast<double>(z));
}

constexpr tolerance rounded{2, 0};

[[maybe_unused]] const bool arithmetic_rows = [] {
    using enum gives;
    constexpr auto numbers = integers + floats;
    // clang-format off
    row("add", bools + numbers + short_integers + complexes + one_half + one_bfloat, CALL(a.x() + a.y()), any_values, pointwise(same, ANY(plus(x, y, t))), rounded);
    row("subtract", numbers + complexes, CALL(a.x() - a.y()), any_values, pointwise(same, ANY(plus(x, -y, t))), rounded);
    row("multiply", bools + numbers + short_integers + complexes, CALL(a.x() * a.y()), any_values, pointwise(same, ANY(times(x, y, t))), rounded);
    row("fma", one_integer + floats, CALL(fma(a.x(), a.y(), a.z())), any_values, pointwise(same, REAL(fused(x, y, z, t))));
    row("divide", one_integer + floats + complexes + one_bfloat, CALL(a.x() / a.y()), any_values, pointwise(floating, ANY(x / y)), rounded);
    row("floor_divide", numbers, CALL(floor_divide(a.x(), a.y())), divisors, pointwise(same, REAL(floor_quotient(x, y))), rounded);
    row("remainder", numbers, CALL(a.x() % a.y()), divisors, pointwise(same, REAL(floor_rest(x, y))), rounded);
    row("fmod", numbers, CALL(fmod(a.x(), a.y())), divisors, pointwise(same, REAL(std::fmod(x, y))));
    row("pow", numbers + complexes, CALL(pow(a.x(), a.y())), any_values, pointwise(same, ANY(power(x, y, t))), few_ulp);
    row("pow/scalar", one_integer + floats, CALL(pow(a.x(), 3)), any_values, pointwise(same, ANY(power(x, 3, t))), rounded);
    row("neg", numbers + complexes, CALL(-a.x()), any_values, pointwise(same, ANY(-x)));
    row("abs", numbers + short_integers + complexes, CALL(abs(a.x())), any_values, pointwise(magnitude, ANY(std::abs(x))), rounded);
    row("sign", bools + numbers + complexes, CALL(sign(a.x())), any_values,
        pointwise(same, {OPDB_LAMBDA(real, (x > 0) - (x < 0)), OPDB_LAMBDA(number, x == number{} ? x : x / std::abs(x))}), rounded);
    row("square", numbers + complexes, CALL(square(a.x())), any_values, pointwise(same, ANY(times(x, x, t))), rounded);
    row("reciprocal", one_integer + floats + complexes, CALL(reciprocal(a.x())), any_values, pointwise(floating, ANY(1.L / x)), rounded);
    row("copysign", floats, CALL(copysign(a.x(), a.y())), any_values, pointwise(floating, REAL(std::copysign(x, y))));
    row("nextafter", floats, CALL(nextafter(a.x(), a.y())), any_values, pointwise(floating, REAL(next_after(x, y, t))));
    row("floor", one_integer + floats, CALL(floor(a.x())), any_values, pointwise(same, REAL(std::floor(x))));
    row("ceil", one_integer + floats, CALL(ceil(a.x())), any_values, pointwise(same, REAL(std::ceil(x))));
    row("trunc", one_integer + floats, CALL(trunc(a.x())), any_values, pointwise(same, REAL(std::trunc(x))));
    row("round", one_integer + floats, CALL(round(a.x())), any_values, pointwise(same, REAL(std::nearbyint(x))));
    row("real", floats + complexes, CALL(ten::real(a.x())), any_values, pointwise(magnitude, ANY(std::real(x))));
    row("imag", floats + complexes, CALL(imag(a.x())), any_values, pointwise(magnitude, ANY(std::imag(x))));
    row("conj", floats + complexes, CALL(conj(a.x())), any_values, pointwise(same, ANY(std::conj(x))));
    row("cast/uint8", bools + numbers, CALL(ten::cast<std::uint8_t>(a.x())), any_values, cast_to(type::uint8, [](real x) { return saturated(x, 0, 255); }));
    row("cast/int64", bools + numbers, CALL(ten::cast<std::int64_t>(a.x())), any_values, cast_to(type::int64, [](real x) { return saturated(x, -0x1p63L, 0x1p63L - 1); }));
    row("cast/float32", bools + numbers + complexes, CALL(ten::cast<float>(a.x())), any_values, cast_to(type::float32, [](real x) { return x; }));
    row("map", one_integer + floats, CALL(map(later_if_larger{}, a.x(), a.y())), any_values, pointwise(same, REAL(x < y ? y : x)));
    // clang-format on
    return true;
}();

} // namespace
} // namespace opdb
