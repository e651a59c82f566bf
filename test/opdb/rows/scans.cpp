// Scans, and the other ops that keep the shape of a line.
#include "opdb/row.hpp"

namespace opdb {
namespace {

template <int Sign> std::vector<index_t> records(const line& v, const sample&) {
    std::vector<index_t> result;
    for (auto end = v.begin(); end != v.end();)
        result.push_back(extremum_of({v.begin(), ++end}, Sign, true));
    return result;
}

line log_shares(const line& v, const sample& s) {
    line result = v;
    if (v.empty()) return result;
    const real peak = v[static_cast<std::size_t>(extremum_of(v, 1, false))].real();
    for (number& x : result) x -= peak;
    const number total = log_sum_exp_of(result, s.x.element);
    for (number& x : result) x -= total;
    return result;
}

line shares(const line& v, const sample& s) {
    line result = log_shares(v, s);
    for (number& x : result) x = s.x.element == type::complex64 ? std::exp(x) : std::exp(x.real());
    return result;
}

line unit_scaled(const line& v, const sample&) {
    line result = v;
    const real scale = std::sqrt(squared_length_of(v) / static_cast<real>(v.size()) + 0.25L);
    for (number& x : result) x /= scale;
    return result;
}

// It is associative, but not commutative.
struct last_nonzero {
    template <class T> TENFOLD_HD T operator()(T earlier, T later) const {
        return later != 0 ? later : earlier;
    }
};

number last_nonzero_of(const line& v, type) {
    real result = 0;
    for (const number x : v) result = x.real() != 0 ? x.real() : result;
    return result;
}

/// A norm with y as its weight, and if it is centred with x as its bias.
template <bool IsCentred> reference weighted() {
    return {[](const sample& s) {
                const array plain = map_lines(s.x, -1, s.x.element, [&](const line& v) {
                    return unit_scaled(IsCentred ? centred(v) : v, s);
                });
                return outcome{{tabulate(s.x.element, s.x.extents,
                                         [&](const shape& i) {
                                             return times(at(plain, i), at(s.y, i), s.x.element) +
                                                    (IsCentred ? at(s.x, i) : 0);
                                         })},
                               {}};
            },
            true};
}

/// The factors are the signs of y, which keep the results from growing.
outcome recurrent(const sample& s) {
    const type t = s.x.element;
    const auto sign = [](number y) { return y.real() > 0 ? 1.L : -1.L; };
    return {{tabulate(t, s.x.extents,
                      [&](const shape& last) {
                          const std::size_t axis = axis_of(s.x, s.axis);
                          number y = at(s.x, shape_with(last, axis, 0));
                          for (index_t k = 1; !last.empty() && k <= last[axis]; ++k) {
                              const shape i = shape_with(last, axis, k);
                              y = plus(times(sign(at(s.y, i)), y, t), at(s.x, i), t);
                          }
                          return y;
                      })},
            {}};
}

[[maybe_unused]] const bool scans_rows = [] {
    using enum gives;
    constexpr auto ordered = types<bool, std::int16_t, std::int64_t>{} + floats;
    constexpr auto all = floats + complexes;
    // clang-format off
    row("cumsum", bools + integers + all + one_half, CALL(cumsum(a.x(), a.axis)), lines, running(total, sum_of), accumulated);
    row("cumprod", one_integer + all, CALL(cumprod(a.x(), a.axis)), lines, running(total, product_of), accumulated);
    row("logcumsumexp", floats, CALL(logcumsumexp(a.x(), a.axis)), lines, running(floating, log_sum_exp_of), accumulated);
    row("cummin", ordered, CALL(cummin(a.x(), a.axis)), lines, picked(records<-1>));
    row("cummax", one_integer + floats, CALL(cummax(a.x(), a.axis)), lines, picked(records<1>));
    row("scan", one_integer + floats, CALL(scan(a.x(), tenfold::associative(last_nonzero{}), a.axis)), lines, running(same, last_nonzero_of), exact_but_for_zeros);
    row("recurrence", all + one_integer + one_half, CALL(recurrence(ten::cast<std::int8_t>(2 * (ten::real(a.y()) > 0) - 1), a.x(), a.axis)), lines, {recurrent, true}, accumulated);
    row("softmax", all + one_bfloat, CALL(softmax(a.x(), a.axis)), lines, along_axis(floating, shares), accumulated);
    row("log_softmax", floats, CALL(log_softmax(a.x(), a.axis)), lines, along_axis(floating, log_shares), accumulated);
    row("rms_norm", all, CALL(rms_norm(a.x(), 0.25)), lines, along_last_axis(floating, unit_scaled), accumulated);
    row("rms_norm/weight", one_float, CALL(rms_norm(a.x(), a.y(), 0.25)), lines, weighted<false>(), accumulated);
    row("layer_norm/weight", one_float, CALL(layer_norm(a.x(), a.y(), a.x(), 0.25)), lines, weighted<true>(), accumulated);
    row("layer_norm", floats, CALL(layer_norm(a.x(), 0.25)), lines,
        along_last_axis(floating, [](const line& v, const sample& s) { return unit_scaled(centred(v), s); }), accumulated);
    // clang-format on
    return true;
}();

} // namespace
} // namespace opdb
