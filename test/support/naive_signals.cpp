#include "naive_signals.hpp"

#include <numbers>

namespace {

template <std::invocable<index_t, index_t, index_t> F> void for_each_index(shape3 shape, F f) {
    for (index_t i = 0; i < shape[0]; ++i)
        for (index_t j = 0; j < shape[1]; ++j)
            for (index_t k = 0; k < shape[2]; ++k) f(i, j, k);
}

/// That of real numbers if both are, so that an infinity gives no NaN.
exact times(exact a, exact b) {
    return a.imag() == 0 && b.imag() == 0 ? a.real() * b.real() : a * b;
}

} // namespace

exact_cube with_lines(const exact_cube& x, int axis, index_t length,
                      const std::function<exact_line(const exact_line&)>& f) {
    shape3 shape = x.shape();
    index_t& along = shape.at(static_cast<std::size_t>(axis));
    along = length;
    exact_cube result = ten::empty<exact>(shape);
    along = 1;
    for_each_index(shape, [&](index_t i, index_t j, index_t k) {
        exact_line line;
        for (index_t t = 0; t < x.extent(axis); ++t)
            line.push_back((&x(i, j, k))[t * x.stride(axis)]);
        for (index_t t = 0; const exact value : f(line))
            (&result(i, j, k))[t++ * result.stride(axis)] = value;
    });
    return result;
}

exact_line naive_transform(exact_line x, index_t n, index_t count, bool is_inverse) {
    const auto size = static_cast<std::size_t>(n);
    x.resize(size);
    exact_line roots, result(static_cast<std::size_t>(count));
    for (index_t k = 0; k < n; ++k)
        roots.push_back(std::polar(1.0, (is_inverse ? 2 : -2) * std::numbers::pi *
                                            static_cast<double>(k) / static_cast<double>(n)));
    for (std::size_t k = 0; k < result.size(); ++k)
        for (std::size_t j = 0, turn = 0; j < size; ++j, turn = (turn + k) % size)
            result[k] += x[j] * roots[turn];
    return result;
}

exact_line naive_real_transform(exact_line half, index_t n, bool is_inverse) {
    const auto size = static_cast<std::size_t>(n);
    half.resize(size / 2 + 1);
    while (half.size() < size) half.push_back(std::conj(half[size - half.size()]));
    exact_line result = naive_transform(half, n, n, is_inverse);
    for (exact& value : result) value = value.real();
    return result;
}

exact_cube naive_convolution(const exact_cube& x, const exact_cube& h) {
    exact_cube result =
        ten::empty<exact>(x.extent(0) + h.extent(0) - 1, x.extent(1) + h.extent(1) - 1,
                          x.extent(2) + h.extent(2) - 1);
    std::fill_n(result.data(), result.size(), 0);
    for_each_index(x.shape(), [&](index_t i, index_t j, index_t k) {
        const exact value = x(i, j, k), *tap = h.data();
        for_each_index({h.extent(0), h.extent(1), 1}, [&](index_t a, index_t b, index_t) {
            for (exact& sum :
                 std::span(&result(i + a, j + b, k), static_cast<std::size_t>(h.extent(2))))
                sum += times(value, *tap++);
        });
    });
    return result;
}

exact_cube kept_of(const exact_cube& full, shape3 x, shape3 h, int axes, ten::signal::mode kept) {
    shape3 shape = full.shape(), first{};
    for (auto k = static_cast<std::size_t>(3 - axes); k < 3 && kept != ten::signal::full; ++k) {
        const index_t count = kept == ten::signal::same ? x[k] : std::abs(x[k] - h[k]) + 1;
        first[k] = (std::exchange(shape[k], count) - count) / 2;
    }
    exact_cube result = ten::empty<exact>(shape);
    for_each_index(shape, [&](index_t i, index_t j, index_t k) {
        result(i, j, k) = full(i + first[0], j + first[1], k + first[2]);
    });
    return result;
}

exact_line naive_filter(const std::vector<double>& b, const std::vector<double>& a,
                        const exact_line& x) {
    exact_line y(x.size());
    for (std::size_t t = 0; t < x.size(); ++t) {
        for (std::size_t k = 0; k <= t && k < b.size(); ++k) y[t] += b[k] * x[t - k];
        for (std::size_t k = 1; k <= t && k < a.size(); ++k) y[t] -= a[k] * y[t - k];
        y[t] /= a[0];
    }
    return y;
}

verdict is_near(const exact_cube& got, const exact_cube& expected, double tolerance) {
    verdict result = got.shape() == expected.shape();
    if (!result) return result.message() << "the shapes differ", result;
    double largest = 1;
    for (const exact value : expected)
        if (std::isfinite(std::abs(value))) largest = std::max(largest, std::abs(value));
    for (index_t k = 0; k < got.size(); ++k) {
        const exact ours = got.data()[k], wanted = expected.data()[k];
        if (ours == wanted || std::abs(ours - wanted) <= tolerance * largest ||
            (std::isnan(ours.real()) && std::isnan(wanted.real())))
            continue;
        result = false;
        result.message() << "element " << k << " is " << ours << ", not " << wanted;
        break;
    }
    return result;
}
