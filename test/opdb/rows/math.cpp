#include "opdb/row.hpp"

namespace opdb {
namespace {

real log_add_exp(real x, real y) {
    if (x == y) return x + std::log(2.L);
    return (x < y ? y : x) + std::log1p(std::exp(-std::abs(x - y)));
}

[[maybe_unused]] const bool math_rows = [] {
    using enum gives;
    constexpr auto all = floats + complexes;
    // clang-format off
    row("sqrt", one_integer + all, CALL(sqrt(a.x())), any_values, pointwise(floating, ANY(std::sqrt(x))), few_ulp);
    row("cbrt", floats, CALL(cbrt(a.x())), any_values, pointwise(floating, REAL(std::cbrt(x))), few_ulp);
    row("exp", one_integer + all + one_half, CALL(exp(a.x())), any_values, pointwise(floating, ANY(std::exp(x))), few_ulp);
    row("log", all, CALL(log(a.x())), any_values, pointwise(floating, ANY(std::log(x))), few_ulp);
    row("log10", all, CALL(log10(a.x())), any_values, pointwise(floating, ANY(std::log10(x))), few_ulp);
    row("sin", all, CALL(sin(a.x())), any_values, pointwise(floating, ANY(std::sin(x))), few_ulp);
    row("cos", all, CALL(cos(a.x())), any_values, pointwise(floating, ANY(std::cos(x))), few_ulp);
    row("sinc", all + one_integer, CALL(sinc(a.x())), finite_lines, pointwise(floating, ANY(x == 0.L ? 1 : std::sin(x * std::acos(-1.L)) / (x * std::acos(-1.L)))), near_one_or_few_ulp);
    row("tan", all, CALL(tan(a.x())), any_values, pointwise(floating, ANY(std::tan(x))), few_ulp);
    row("asin", all, CALL(asin(a.x())), any_values, pointwise(floating, ANY(std::asin(x))), few_ulp);
    row("acos", all, CALL(acos(a.x())), any_values, pointwise(floating, ANY(std::acos(x))), few_ulp);
    row("atan", all, CALL(atan(a.x())), any_values, pointwise(floating, ANY(std::atan(x))), few_ulp);
    row("sinh", all, CALL(sinh(a.x())), any_values, pointwise(floating, ANY(std::sinh(x))), few_ulp);
    row("cosh", all, CALL(cosh(a.x())), any_values, pointwise(floating, ANY(std::cosh(x))), few_ulp);
    row("tanh", all, CALL(tanh(a.x())), any_values, pointwise(floating, ANY(std::tanh(x))), few_ulp);
    row("asinh", all, CALL(asinh(a.x())), any_values, pointwise(floating, ANY(std::asinh(x))), few_ulp);
    row("acosh", all, CALL(acosh(a.x())), any_values, pointwise(floating, ANY(std::acosh(x))), few_ulp);
    row("atanh", all, CALL(atanh(a.x())), any_values, pointwise(floating, ANY(std::atanh(x))), few_ulp);
    row("rsqrt", all, CALL(rsqrt(a.x())), any_values, pointwise(floating, ANY(1.L / std::sqrt(x))), few_ulp);
    row("exp2", all, CALL(exp2(a.x())), any_values, pointwise(floating, ANY(std::pow(2.L, x))), few_ulp);
    row("log2", all, CALL(log2(a.x())), any_values, pointwise(floating, ANY(std::log(x) / std::log(2.L))), few_ulp);
    row("expm1", all, CALL(expm1(a.x())), any_values, pointwise(floating, {OPDB_LAMBDA(real, std::expm1(x)), OPDB_LAMBDA(number, std::exp(x) - 1.L)}), few_ulp);
    row("log1p", all, CALL(log1p(a.x())), any_values, pointwise(floating, {OPDB_LAMBDA(real, std::log1p(x)), OPDB_LAMBDA(number, std::log(x + 1.L))}), few_ulp);
    row("atan2", floats, CALL(atan2(a.x(), a.y())), any_values, pointwise(floating, REAL(std::atan2(x, y))), few_ulp);
    row("angle", one_float + complexes, CALL(angle(a.x())), any_values, pointwise(floating_magnitude, ANY(std::atan2(std::imag(x), std::real(x)))), few_ulp);
    row("hypot", floats, CALL(hypot(a.x(), a.y())), any_values, pointwise(floating, REAL(std::hypot(x, y))), few_ulp);
    row("logaddexp", floats, CALL(logaddexp(a.x(), a.y())), any_values, pointwise(floating, REAL(log_add_exp(x, y))), near_one_or_few_ulp);
    row("polyval", all + one_integer + one_half, CALL(polyval(ten::cast<std::int8_t>(ten::arange(2, -2, -1)), a.x())), finite_lines, pointwise(same, ANY((2.L * x + 1.L) * x * x - 1.L)), accumulated);
    row("erf", floats, CALL(erf(a.x())), any_values, pointwise(floating, REAL(std::erf(x))), few_ulp);
    row("erfc", floats, CALL(erfc(a.x())), any_values, pointwise(floating, REAL(std::erfc(x))), few_ulp);
    row("lgamma", floats, CALL(lgamma(a.x())), any_values, pointwise(floating, REAL(std::lgamma(x))), near_one_or_few_ulp);
    row("sigmoid", all, CALL(sigmoid(a.x())), any_values, pointwise(floating, ANY(1.L / (1.L + std::exp(-x)))), few_ulp);
    row("silu", floats, CALL(silu(a.x())), any_values, pointwise(floating, REAL(x / (1 + std::exp(-x)))), few_ulp);
    row("gelu", floats, CALL(gelu(a.x())), any_values, pointwise(floating, REAL(x / 2 * std::erfc(-x / std::sqrt(2.L)))), near_one_or_few_ulp);
    row("gelu_tanh", floats, CALL(gelu_tanh(a.x())), any_values, pointwise(floating, REAL(x / 2 * (1 + std::tanh(std::sqrt(2 / std::acos(-1.L)) * (x + 0.044715L * x * x * x))))), near_one_or_few_ulp);
    row("softplus", floats, CALL(softplus(a.x())), any_values, pointwise(floating, REAL(x > 20 ? x : std::log1p(std::exp(x)))), few_ulp);
    // clang-format on
    return true;
}();

} // namespace
} // namespace opdb
