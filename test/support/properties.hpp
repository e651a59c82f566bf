// Seeded property tests: a formula on random shapes, axes and strides, against the reference.
#pragma once

#include "formulas.hpp"
#include "layouts.hpp"
#include "ways.hpp"

template <class T> inline constexpr double tolerance_of = std::same_as<T, float> ? 2e-5 : 1e-12;

inline constexpr unsigned trials = is_optimised ? 300 : 48;

/// Most trials are small. Some are large enough for several tiles and for hoisting.
inline index_t size_limit(unsigned seed) { return seed % 8 == 0 ? 120000 : 4000; }

/// Random operands for a formula.
template <std::floating_point T> struct trial {
    dice roll;
    layout a, b;
    vec<T> a_buffer, b_buffer;
    int i, j;

    explicit trial(unsigned seed)
        : roll(seed), a(roll.place(roll.shape(size_limit(seed)))),
          b(roll.place(roll.broadcast_from(a.shape))), a_buffer(roll.values<T>(a.span)),
          b_buffer(roll.values<T>(b.span)), i(roll.below(3)), j((i + 1 + roll.below(2)) % 3) {}

    template <class Formula> naive::array expected() {
        return Formula::of(to_naive(view_of(a_buffer, a)), to_naive(view_of(b_buffer, b)), i, j);
    }
    template <class Formula> auto expression() {
        return Formula::of(view_of(a_buffer, a), view_of(b_buffer, b), i, j);
    }
};

template <class Formula, std::floating_point T = float> void check_values() {
    for (unsigned seed = 0; seed < trials; ++seed) {
        trial<T> t(seed);
        const auto x = t.template expression<Formula>();
        const naive::array expected = t.template expected<Formula>();
        for (const bool plans : {false, true}) {
            BOOST_TEST_INFO("seed " << seed << (plans ? ", planned" : ""));
            BOOST_TEST_REQUIRE(
                compare(to_naive(eval(either_way<>{{}, plans}, x)), expected, tolerance_of<T>));
        }
    }
}

/// For a formula with the shape of `a`: a random destination in the buffer of `a`, and what all of
/// that buffer must hold afterwards.
template <class Formula, std::floating_point T> struct overlap_trial : trial<T> {
    layout to = this->roll.below(3) == 0 ? this->roll.place(this->a.shape) : this->a;
    vec<T> wanted;

    explicit overlap_trial(unsigned seed) : trial<T>(seed) {
        const int shift = this->roll.below(3) == 0 ? this->roll.below(40) : 0;
        to.offset += shift;
        wanted = this->a_buffer =
            this->roll.template values<T>(std::max(this->a.span, to.span + shift));
        const naive::array values = this->template expected<Formula>();
        std::ranges::transform(values.values, view_of(wanted, to).begin(),
                               [](double value) { return static_cast<T>(value); });
    }
};

template <class Formula, std::floating_point T = float> void check_overlap() {
    for (unsigned run = 0; run < 2 * trials; ++run) {
        const either_way<> way{{}, run % 2 == 1};
        overlap_trial<Formula, T> t(run / 2);
        assign(way, view_of(t.a_buffer, t.to), t.template expression<Formula>());
        BOOST_TEST_INFO("seed " << run / 2 << (way.plans ? ", planned" : ""));
        BOOST_TEST_REQUIRE(compare(to_naive(t.a_buffer), to_naive(t.wanted), tolerance_of<T>));
    }
}
