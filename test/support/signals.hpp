// Transforms, convolutions and filters on random shapes and strides, against their definitions. A
// Place has a `policy`, and `put` and `get`, which move tensors there and back.
#pragma once

#include "naive_signals.hpp"

template <class T>
inline constexpr double precision_of = sizeof(std::real(T{})) == 4 ? 2e-5 : 1e-12;

template <class T, class Place> struct signal_trial {
    dice roll;
    layout where;
    vec<T> values;
    decltype(Place::put(values)) buffer = Place::put(values);
    exact_cube x = view_of(values, where);

    signal_trial(unsigned seed, index_t limit, index_t shortest_row = 1)
        : roll(seed), where(roll.place(shape(limit, shortest_row))), values(drawn(where.span)) {}

    shape3 shape(index_t limit, index_t shortest_row) {
        for (;;)
            if (const shape3 found = roll.shape(limit); found[2] >= shortest_row) return found;
    }

    vec<T> drawn(index_t count) {
        using real = decltype(std::real(T{}));
        if constexpr (std::floating_point<T>) return roll.values<T>(count);
        else return roll.values<real>(count) + roll.values<real>(count) * T(0, 1);
    }
    auto operand() { return view_of(buffer, where); }
};

/// Each kind of transform that takes T, with a formula on both sides, along a random axis.
template <class T, class Place> void check_transforms(unsigned seeds) {
    namespace fft = ten::fft;
    for (unsigned seed = 0; seed < seeds; ++seed) {
        signal_trial<T, Place> t(seed, seed % 8 == 0 ? 40000 : 1500);
        const int axis = t.roll.below(3);
        const index_t extent = t.x.extent(axis);
        if (extent > 1100) continue;
        const index_t n =
            t.roll.below(2) == 0 ? extent : 1 + t.roll.below(static_cast<int>(extent) + 9);
        const bool is_inverse = t.roll.below(2) == 0;
        const auto norm = is_inverse ? fft::forward : fft::backward;
        const auto check = [&](const auto& got, index_t count, double scale, auto naive) {
            BOOST_TEST_INFO("seed " << seed);
            BOOST_TEST_REQUIRE(is_near(Place::get(got), with_lines(t.x, axis, count, naive) * scale,
                                       precision_of<T>));
        };
        const auto x = t.operand();
        const fft::length length(n);
        const auto whole = [&](const exact_line& v) {
            return naive_transform(v, n, n, is_inverse);
        };
        if (is_inverse)
            check(fft::ifft(x * 2, axis, length) * 3, n, 6 / static_cast<double>(n), whole);
        else check(fft::fft(x, axis, length), n, 1, whole);
        if constexpr (std::floating_point<T>)
            check(is_inverse ? fft::ihfft(x, axis, length, norm) : fft::rfft(x, axis, length, norm),
                  n / 2 + 1, 1, [&](const exact_line& v) {
                      return naive_transform(v, n, n / 2 + 1, is_inverse);
                  });
        else
            check(is_inverse ? fft::irfft(x, axis, length, norm) : fft::hfft(x, axis, length, norm),
                  n, 1,
                  [&](const exact_line& v) { return naive_real_transform(v, n, is_inverse); });
    }
}

/// Over the last Axes axes. Some trials have a NaN or an infinity. Returns how many took
/// transforms.
template <class T, int Axes, class Place> int check_convolutions(unsigned seeds) {
    int transformed = 0;
    for (unsigned seed = 0; seed < seeds; ++seed) {
        signal_trial<T, Place> t(seed, seed % 2 == 0 ? 20000 : 500,
                                 seed % 4 == 0 && Axes == 1 ? 1000 : 1);
        std::array<index_t, Axes> extents;
        shape3 taps{1, 1, 1};
        for (std::size_t k = 0; k < Axes; ++k)
            taps[3 - Axes + k] = extents[k] = 1 + t.roll.below(seed % 4 != 0 ? 6
                                                               : Axes == 1   ? 700
                                                                             : 30);
        vec<T> h = t.drawn(taps[1] * taps[2]);
        if constexpr (std::floating_point<T>) {
            const T special = t.roll.below(2) == 0 ? inf : nan_f;
            if (seed % 5 == 0) h(t.roll.below(static_cast<int>(h.size()))) = special;
            if (seed % 3 == 0) t.values(t.where.offset) = t.values(-1) = -special;
            t.buffer = Place::put(t.values), t.x = view_of(t.values, t.where);
        }
        const auto kept = static_cast<ten::signal::mode>(t.roll.below(Axes == 1 ? 3 : 2));
        const auto got = ten::signal::convolve(t.operand(), Place::put(reshape(h, extents)), kept);
        const std::string plan = explain(Place::policy, got).text;
        transformed += plan.find("a routine") != std::string::npos ? 1 : 0;
        BOOST_TEST_INFO("seed " << seed << '\n' << plan);
        BOOST_TEST_REQUIRE(is_near(
            Place::get(got),
            kept_of(naive_convolution(t.x, reshape(h, taps)), t.x.shape(), taps, Axes, kept),
            precision_of<T>));
    }
    return transformed;
}

/// Stable filters of orders 0 to 11, and 1 to 19 sections.
template <class T, class Place> void check_filters(unsigned seeds) {
    using real = decltype(std::real(T{}));
    for (unsigned seed = 0; seed < seeds; ++seed) {
        signal_trial<T, Place> t(seed, seed % 8 == 0 ? 40000 : 1500);
        const int axis = t.roll.below(3);
        const auto check = [&](const auto& got, auto naive) {
            BOOST_TEST_INFO("seed " << seed);
            BOOST_TEST_REQUIRE(is_near(
                Place::get(got), with_lines(t.x, axis, t.x.extent(axis), naive), precision_of<T>));
        };
        const auto listed = [](const auto& c) { return std::vector<double>(c.begin(), c.end()); };
        const vec<real> b = t.roll.template values<real>(1 + t.roll.below(12));
        vec<real> a = t.roll.template values<real>(1 + t.roll.below(12));
        a(0) = 64;
        check(ten::signal::lfilter(b, a, t.operand(), axis),
              [&](const exact_line& v) { return naive_filter(listed(b), listed(a), v); });

        mat<real> sections =
            reshape(t.roll.template values<real>(6 * (1 + t.roll.below(19))), -1, 6);
        sections /= 16;
        sections(_, slice(_, _, 3)) = 1;
        check(ten::signal::sosfilt(sections, t.operand() * 2, axis) / 2, [&](exact_line v) {
            for (index_t s = 0; s < sections.extent(0); ++s)
                v = naive_filter(listed(sections(s, slice(3))), listed(sections(s, slice(3, 6))),
                                 v);
            return v;
        });
    }
}
