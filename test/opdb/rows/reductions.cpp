#include "opdb/row.hpp"

namespace opdb {
namespace {

real variance_of(const line& v, real correction) {
    return squared_length_of(centred(v)) / std::max(static_cast<real>(v.size()) - correction, 0.L);
}

real nonzeros_in(const line& v) {
    return static_cast<real>(std::ssize(v) - std::ranges::count(v, number{}));
}

number extreme_of(const line& v, int sign) {
    return v[static_cast<std::size_t>(extremum_of(v, sign, false))];
}

line numbers_or_nan(const line& v) { return without_nan(v).empty() ? v : without_nan(v); }

real cubic_length_of(const line& v) {
    real total = 0;
    for (const number x : v) total += std::pow(std::abs(x.real()), 3.L);
    return std::cbrt(total);
}

struct adder {
    template <class T> TENFOLD_HD T operator()(T a, T b) const { return a + b; }
};

[[maybe_unused]] const bool reductions_rows = [] {
    using enum gives;
    constexpr auto ordered = types<bool, std::int16_t, std::int64_t>{} + floats;
    constexpr auto some = types<bool, float>{};
    constexpr auto all = floats + complexes;
    // clang-format off
    row("sum", bools + integers + all + one_half + one_bfloat, CALL(sum(a.x(), a.axis)), lines, folded(total, sum_of), accumulated);
    row("prod", one_integer + all, CALL(prod(a.x(), a.axis)), lines, folded(total, product_of), accumulated);
    row("mean", types<std::uint8_t>{} + all, CALL(mean(a.x(), a.axis)), lines, folded(floating, mean_of), accumulated);
    row("var", one_integer + all + one_half, CALL(var(a.x(), a.axis)), lines, folded(floating_magnitude, FOLD(variance_of(v, 0))), accumulated);
    row("stddev", all, CALL(stddev(a.x(), a.axis, ten::correction(1))), lines, folded(floating_magnitude, FOLD(std::sqrt(variance_of(v, 1)))), accumulated);
    row("min", ordered, CALL(min(a.x(), a.axis)), lines, folded(same, FOLD(extreme_of(v, -1)), false), exact_but_for_zeros);
    row("max", one_integer + floats, CALL(max(a.x(), a.axis)), lines, folded(same, FOLD(extreme_of(v, 1)), false), exact_but_for_zeros);
    row("argmin", one_integer + floats, CALL(argmin(a.x(), a.axis)), lines, folded(index, FOLD(static_cast<real>(extremum_of(v, -1, false))), false));
    row("argmax", ordered + one_bfloat, CALL(argmax(a.x(), a.axis)), lines, folded(index, FOLD(static_cast<real>(extremum_of(v, 1, false))), false));
    row("any", some + complexes, CALL(any(a.x(), a.axis)), lines, folded(truth, FOLD(nonzeros_in(v))));
    row("all", some, CALL(ten::all(a.x(), a.axis)), lines, folded(truth, FOLD(nonzeros_in(v) == static_cast<real>(v.size()) ? 1 : 0)));
    row("count_nonzero", some + complexes, CALL(count_nonzero(a.x(), a.axis)), lines, folded(index, FOLD(nonzeros_in(v))));
    row("logsumexp", all, CALL(logsumexp(a.x(), a.axis)), lines, folded(floating, log_sum_exp_of), accumulated);
    row("nansum", all, CALL(nansum(a.x(), a.axis)), lines, folded(total, FOLD(sum_of(without_nan(v), t))), accumulated);
    row("nanmean", all, CALL(nanmean(a.x(), a.axis)), lines, folded(floating, FOLD(mean_of(without_nan(v), t))), accumulated);
    row("nanmin", one_float, CALL(nanmin(a.x(), a.axis)), lines, folded(same, FOLD(extreme_of(numbers_or_nan(v), -1)), false), exact_but_for_zeros);
    row("nanmax", one_float, CALL(nanmax(a.x(), a.axis)), lines, folded(same, FOLD(extreme_of(numbers_or_nan(v), 1)), false), exact_but_for_zeros);
    row("nanvar", one_float + complexes, CALL(nanvar(a.x(), a.axis)), lines, folded(floating_magnitude, FOLD(variance_of(without_nan(v), 0))), accumulated);
    row("vecdot", one_float + complexes, CALL(vecdot(a.x(), a.x(), a.axis)), lines, folded(same, FOLD(squared_length_of(v))), accumulated);
    row("norm/order", one_float, CALL(norm(a.x(), a.axis, ten::order(3))), lines, folded(floating_magnitude, FOLD(cubic_length_of(v))), accumulated);
    row("norm", all, CALL(norm(a.x(), a.axis)), lines, folded(floating_magnitude, FOLD(std::sqrt(squared_length_of(v)))), accumulated);
    row("reduce", one_integer + floats, CALL(reduce(a.x(), 0, tenfold::associative(adder{}), a.axis)), lines, folded(same, sum_of), accumulated);
    // clang-format on
    return true;
}();

} // namespace
} // namespace opdb
