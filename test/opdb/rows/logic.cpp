#include "opdb/row.hpp"

namespace opdb {
namespace {

real shifted(real x, real count, bool left, type t) {
    if (count < 0 || count >= bits_of(t)) return !left && x < 0 ? -1 : 0;
    const auto by = static_cast<int>(count);
    return left ? static_cast<real>(bits(x) << by) : std::floor(std::ldexp(x, -by));
}

real larger(real x, real y) { return std::isnan(x) || x > y ? x : y; }
real smaller(real x, real y) { return std::isnan(x) || x < y ? x : y; }

bool is_close(number x, number y) {
    return x == y ||
           (std::isfinite(std::abs(x - y)) && std::abs(x - y) <= 0.25L + 0.125L * std::abs(y));
}

reference everywhere(const reference& each) {
    return {[=](const sample& s) {
        const line all = each.of(s).results[0].items;
        return outcome{{{type::boolean, {}, {std::ranges::count(all, number{}) == 0 ? 1.L : 0.L}}},
                       {}};
    }};
}

outcome chosen(const sample& s) {
    return {
        {tabulate(s.x.element, s.x.extents,
                  [&](const shape& i) { return at(at(s.mask, i) != number{} ? s.x : s.y, i); })},
        {}};
}

[[maybe_unused]] const bool logic_rows = [] {
    using enum gives;
    constexpr auto ordered = bools + integers + floats;
    constexpr auto some = types<bool, std::int64_t, float>{};
    // clang-format off
    row("equal", ordered + complexes, CALL(a.x() == a.y()), any_values, pointwise(truth, ANY(x == y ? 1.L : 0.L)));
    row("not_equal", some + complexes, CALL(a.x() != a.y()), any_values, pointwise(truth, ANY(x != y ? 1.L : 0.L)));
    row("less", ordered + short_integers + one_half, CALL(a.x() < a.y()), any_values, pointwise(truth, REAL(x < y)));
    row("less_equal", ordered, CALL(a.x() <= a.y()), any_values, pointwise(truth, REAL(x <= y)));
    row("greater", some, CALL(a.x() > a.y()), any_values, pointwise(truth, REAL(x > y)));
    row("greater_equal", some, CALL(a.x() >= a.y()), any_values, pointwise(truth, REAL(x >= y)));
    row("isclose", one_integer + floats + complexes, CALL(isclose(a.x(), a.y(), 0.125, 0.25)), any_values, pointwise(truth, ANY(is_close(x, y) ? 1.L : 0.L)));
    row("isnan", bools + floats + complexes, CALL(isnan(a.x())), any_values, pointwise(truth, ANY(is_nan(x) ? 1.L : 0.L)));
    row("isinf", bools + floats + complexes, CALL(isinf(a.x())), any_values, pointwise(truth, ANY(std::isinf(std::abs(x)) ? 1.L : 0.L)));
    row("isfinite", bools + floats + complexes, CALL(isfinite(a.x())), any_values, pointwise(truth, ANY(std::isfinite(std::abs(x)) ? 1.L : 0.L)));
    row("signbit", one_integer + floats, CALL(signbit(a.x())), any_values, pointwise(truth, REAL(std::signbit(x))));
    row("logical_not", some, CALL(!a.x()), any_values, pointwise(truth, REAL(x == 0)));
    row("logical_and", some, CALL(logical_and(a.x(), a.y())), any_values, pointwise(truth, REAL(x != 0 && y != 0)));
    row("logical_or", some, CALL(logical_or(a.x(), a.y())), any_values, pointwise(truth, REAL(x != 0 || y != 0)));
    row("logical_xor", some, CALL(logical_xor(a.x(), a.y())), any_values, pointwise(truth, REAL((x != 0) != (y != 0))));
    row("bitwise_not", bools + integers, CALL(~a.x()), any_values, pointwise(same, REAL(t == type::boolean ? 1 - x : -1 - x)));
    row("bitwise_and", bools + one_integer, CALL(a.x() & a.y()), any_values, pointwise(same, REAL(static_cast<real>(bits(x) & bits(y)))));
    row("bitwise_or", bools + one_integer, CALL(a.x() | a.y()), any_values, pointwise(same, REAL(static_cast<real>(bits(x) | bits(y)))));
    row("bitwise_xor", bools + one_integer, CALL(a.x() ^ a.y()), any_values, pointwise(same, REAL(static_cast<real>(bits(x) ^ bits(y)))));
    row("left_shift", integers + short_integers, CALL(a.x() << a.y()), any_values, pointwise(same, REAL(shifted(x, y, true, t))));
    row("right_shift", integers + short_integers, CALL(a.x() >> a.y()), any_values, pointwise(same, REAL(shifted(x, y, false, t))));
    row("minimum", ordered, CALL(minimum(a.x(), a.y())), any_values, pointwise(same, REAL(smaller(x, y))), exact_but_for_zeros);
    row("maximum", ordered, CALL(maximum(a.x(), a.y())), any_values, pointwise(same, REAL(larger(x, y))), exact_but_for_zeros);
    row("clamp", one_integer + floats, CALL(clamp(a.x(), a.y(), a.z())), any_values, pointwise(same, REAL(smaller(larger(x, y), z))), exact_but_for_zeros);
    row("relu", one_integer + floats, CALL(relu(a.x())), any_values, pointwise(same, REAL(larger(x, 0))), exact_but_for_zeros);
    row("nan_to_num", one_float, CALL(nan_to_num(a.x(), 1, 2, 3)), any_values, pointwise(same, REAL(std::isnan(x) ? 1 : !std::isinf(x) ? x : x > 0 ? 2 : 3)));
    row("where", sizes + complexes + one_bfloat, CALL(where(a.mask(), a.x(), a.y())), any_values, {chosen, true});
    row("allclose", types<float>{}, CALL(allclose(a.policy, a.x(), a.y(), 0.125, 0.25)), any_values, everywhere(pointwise(truth, REAL(is_close(x, y)))));
    row("array_equal", types<bool, float>{}, CALL(array_equal(a.policy, a.x(), a.x())), any_values, everywhere(pointwise(truth, REAL(!std::isnan(x)))));
    // clang-format on
    return true;
}();

} // namespace
} // namespace opdb
