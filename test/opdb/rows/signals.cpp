// Transforms, convolutions and filters, which on a GPU need cuFFT.
#include "opdb/row.hpp"

#ifdef __CUDACC__
#include <tenfold/cufft.hpp>
#else
#include <tenfold/signal.hpp>
#endif

#include <numbers>

namespace opdb {
namespace {

namespace fft = ten::fft;

constexpr real turn = 2 * std::numbers::pi_v<real>;

line transformed(const line& v, std::size_t count, real sign, real scale) {
    line result(count), roots;
    for (std::size_t k = 0; k < v.size(); ++k)
        roots.push_back(std::polar(scale, sign * turn * k / v.size()));
    for (std::size_t k = 0; k < count; ++k)
        for (std::size_t j = 0; j < v.size(); ++j) result[k] += v[j] * roots[j * k % v.size()];
    return result;
}

/// An orthonormal transform along some axes, or else the sample's. With Half, along the last of
/// them the first half is kept.
template <int Sign, bool Half = false, bool IsAll = false> outcome spectrum(const sample& s) {
    array x = s.x;
    for (int axis = IsAll ? -std::max(x.rank(), 1) : s.axis; axis <= (IsAll ? -1 : s.axis);
         ++axis) {
        const auto n = static_cast<std::size_t>(length_along(x, axis));
        if (n == 0) return {{}, "empty"};
        x = map_lines(x, axis, type::complex64, [&](const line& v) {
            return transformed(v, Half && (!IsAll || axis == -1) ? n / 2 + 1 : n, Sign,
                               1 / std::sqrt(real(n)));
        });
    }
    return {{x}, {}};
}

/// The real values whose spectrum begins with a line, as many as that has elements.
template <int Sign, bool IsAll = false> outcome real_values(const sample& s) {
    array x = s.x;
    for (int axis = -x.rank(); IsAll && axis < -1; ++axis) {
        if (length_along(x, axis) == 0) return {{}, "value"};
        x = map_lines(x, axis, type::complex64, [&](const line& v) {
            return transformed(v, v.size(), Sign, 1 / std::sqrt(real(v.size())));
        });
    }
    const int axis = IsAll ? -1 : s.axis;
    if (length_along(x, axis) == 0) return {{}, "value"};
    return {{map_lines(x, axis, type::float32,
                       [](line v) {
                           for (std::size_t k = v.size() / 2 + 1; k < v.size(); ++k)
                               v[k] = std::conj(v[v.size() - k]);
                           v = transformed(v, v.size(), Sign, 1 / std::sqrt(real(v.size())));
                           for (number& value : v) value = value.real();
                           return v;
                       })},
            {}};
}

/// nvcc does not take a specialisation in braces.
reference given_by(outcome (*f)(const sample&)) { return {f}; }

/// As axes that the types do not know, or a static zero extent would not compile.
template <ten::expression X> auto every_axis_of(const X&) {
    if constexpr (X::rank() == 0) return 0;
    else return std::array{0, 1, 2};
}
template <ten::expression X> auto every_length_of(const X& x) {
    if constexpr (X::rank() == 0) return fft::length(1);
    else return fft::length({-1, -1, x.extent(2)});
}

template <class Operands> auto own_length(const Operands& a) {
    return fft::length(with_an_axis(a.x()).extent(a.axis));
}

template <int Direction> line half_rotated(const line& v, const sample&) {
    line result = v;
    const auto half = std::ssize(v) / 2;
    std::rotate(result.begin(), Direction > 0 ? result.end() - half : result.begin() + half,
                result.end());
    return result;
}

/// The middle of the convolution with 2, -1, 3, or with its reverse.
template <bool IsReversed> line smoothed(const line& v, const sample& s) {
    constexpr std::array<real, 3> taps{2, -1, 3};
    line result(v.size());
    for (std::size_t k = 0; k < v.size(); ++k)
        for (std::size_t j = 0; j < 3; ++j)
            if (k + 1 - j < v.size())
                result[k] = plus(result[k],
                                 times(v[k + 1 - j], taps.at(IsReversed ? 2 - j : j), s.x.element),
                                 s.x.element);
    return result;
}

template <class Operands> auto taps_for(const Operands& a) {
    using T = typename decltype(a.x())::value_type;
    const auto k = ten::arange(3);
    if constexpr (decltype(a.x())::rank() == 0) return ten::cast<T>(sum(k) - 4);
    else return ten::cast<T>((7 * k - 13) * k / 2 + 2);
}

/// 2 y[k] - y[k - 1] = x[k] + 3 x[k - 1]
line filtered(const line& v, const sample&) {
    line y = v;
    for (std::size_t k = 0; k < v.size(); ++k)
        y[k] = (k == 0 ? v[0] : v[k] + 3.L * v[k - 1] + y[k - 1]) / 2.L;
    return y;
}

/// f(k, n) for as many elements as x has.
reference sequence(real (*f)(real k, real n), bool is_half = false) {
    return {[=](const sample& s) {
        const index_t n = size_of(s.x.extents);
        return outcome{{tabulate(type::float32, {is_half ? n / 2 + 1 : n},
                                 [&](const shape& i) { return f(i[0], n); })},
                       {}};
    }};
}

template <int Constant, int First, int Second> real window(real k, real n) {
    return n == 1 ? 1
                  : (Constant - First * std::cos(turn * k / (n - 1)) +
                     Second * std::cos(2 * turn * k / (n - 1))) /
                        100;
}

[[maybe_unused]] const bool signals_rows = [] {
    using enum gives;
    using ten::signal::convolve, ten::signal::correlate, ten::signal::lfilter, ten::signal::sosfilt;
    using two = ten::tensor<float, 2>;
    constexpr auto single = one_float + complexes;
    // clang-format off
    row("fft::fft", single + one_integer, CALL(fft::fft(a.x(), a.axis, fft::ortho)), finite_lines, given_by(spectrum<-1>), accumulated);
    row("fft::ifft", single, CALL(fft::ifft(a.x(), a.axis, fft::ortho)), finite_lines, given_by(spectrum<1>), accumulated);
    row("fft::rfft", one_float, CALL(fft::rfft(a.x(), a.axis, fft::ortho)), finite_lines, given_by(spectrum<-1, true>), accumulated);
    row("fft::ihfft", one_float, CALL(fft::ihfft(a.x(), a.axis, fft::ortho)), finite_lines, given_by(spectrum<1, true>), accumulated);
    row("fft::irfft", complexes, CALL(fft::irfft(a.x(), a.axis, own_length(a), fft::ortho)), finite_lines, given_by(real_values<1>), accumulated);
    row("fft::hfft", complexes, CALL(fft::hfft(a.x(), a.axis, own_length(a), fft::ortho)), finite_lines, given_by(real_values<-1>), accumulated);
    row("fft::fftn", complexes, CALL(fft::fftn(a.x(), every_axis_of(a.x()), fft::ortho)), finite_lines, given_by(spectrum<-1, false, true>), accumulated);
    row("fft::ifftn", complexes, CALL(fft::ifftn(a.x(), every_axis_of(a.x()), fft::ortho)), finite_lines, given_by(spectrum<1, false, true>), accumulated);
    row("fft::rfftn", one_float, CALL(fft::rfftn(a.x(), every_axis_of(a.x()), fft::ortho)), finite_lines, given_by(spectrum<-1, true, true>), accumulated);
    row("fft::irfftn", complexes, CALL(fft::irfftn(a.x(), every_length_of(a.x()), fft::ortho)), finite_lines, given_by(real_values<1, true>), accumulated);
    row("fft::fftshift", one_float, CALL(fft::fftshift(a.x(), a.axis)), lines, along_axis(same, half_rotated<1>));
    row("fft::ifftshift", one_float, CALL(fft::ifftshift(a.x(), a.axis)), lines, along_axis(same, half_rotated<-1>));
    row("fft::fftfreq", one_float, CALL(fft::fftfreq<float>(a.x().size(), 0.5)), lines, sequence([](real k, real n) { return 2 * (2 * k < n ? k : k - n) / n; }), few_ulp);
    row("fft::rfftfreq", one_float, CALL(fft::rfftfreq<float>(a.x().size())), lines, sequence([](real k, real n) { return k / std::max(n, 1.L); }, true), few_ulp);
    row("signal::convolve", single + one_integer + one_half, CALL(convolve(a.x(), taps_for(a), ten::signal::same)), lines, along_last_axis(same, smoothed<false>), accumulated);
    row("signal::correlate", one_float, CALL(correlate(a.x(), taps_for(a), ten::signal::same)), lines, along_last_axis(same, smoothed<true>), accumulated);
    row("signal::lfilter", single, CALL(lfilter(two{1, 3}, two{2, -1}, a.x(), a.axis)), finite_lines, along_axis(same, filtered), accumulated);
    row("signal::sosfilt", floats, CALL(sosfilt(ten::tensor<float, 2, 6>{{1, 3, 0, 1, 0, 0}, {0.5, 0, 0, 1, -0.5, 0}}, a.x(), a.axis)), finite_lines, along_axis(same, filtered), accumulated);
    row("signal::hann", one_float, CALL(ten::signal::hann<float>(a.x().size())), lines, sequence(window<50, 50, 0>), near_one_or_few_ulp);
    row("signal::hamming", one_float, CALL(ten::signal::hamming<float>(a.x().size())), lines, sequence(window<54, 46, 0>), near_one_or_few_ulp);
    row("signal::blackman", one_float, CALL(ten::signal::blackman<float>(a.x().size())), lines, sequence(window<42, 50, 8>), near_one_or_few_ulp);
    // clang-format on
    return true;
}();

} // namespace
} // namespace opdb
