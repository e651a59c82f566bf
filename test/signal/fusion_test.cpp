// Transforms inside formulas give the values that they give when each step is stored.
#include "host.hpp"

#include <tenfold/eigen.hpp>

BOOST_AUTO_TEST_SUITE(fused_transforms)

namespace {

const auto lazily = [](auto x) { return x; };
const auto stored = [](const auto& x) { return eval(x); };

/// `formula(x, i, j, step)` passes its steps through `step`. The two axes differ.
template <class Formula> void check_fused(Formula formula) {
    for (unsigned seed = 0; seed < (is_optimised ? 40 : 8); ++seed) {
        signal_trial<double, on_host> t(seed, seed % 2 == 0 ? 150000 : 3000);
        const int i = t.roll.below(3), j = (i + 1 + t.roll.below(2)) % 3;
        const auto fused = formula(t.operand(), i, j, lazily);
        const exact_cube expected = formula(t.operand(), i, j, stored);
        BOOST_TEST_INFO("seed " << seed << '\n' << explain(fused));
        BOOST_TEST_REQUIRE(is_near(fused, expected, 1e-12));
        if (fused.shape() != t.where.shape) continue;
        assign(t.operand(), fused);
        BOOST_TEST_INFO("seed " << seed << ", in place");
        BOOST_TEST_REQUIRE(is_near(t.operand(), expected, 1e-12));
    }
}

} // namespace

BOOST_AUTO_TEST_CASE(between_reductions_and_scans) {
    check_fused([](const auto& x, int i, int j, auto step) {
        const auto power = step(abs(step(fft::fft(step(x - mean(x, j, keepdims)), i))));
        return step(cumsum(power, j) / (1 + max(power, i, keepdims)));
    });
}

BOOST_AUTO_TEST_CASE(between_stencils) {
    check_fused([](const auto& x, int i, int j, auto step) {
        const auto bent = step(x * x + x);
        const auto y = step(real(step(fft::fft(step(roll(bent, 1, j) - bent), i))) * 2 + x);
        return step(roll(y, 1, i) + roll(y, -1, j) + flip(y));
    });
}

BOOST_AUTO_TEST_CASE(between_products) {
    check_fused([](const auto& x, int i, int, auto step) {
        const auto y = step(abs(
            step(fft::rfft(step(ten::einsum<"abc,cd">(x, noise<double>(x.extent(2), 24))), i))));
        return step(ten::einsum<"abc,dc">(y, noise<double>(70, y.extent(2))));
    });
}

BOOST_AUTO_TEST_CASE(in_a_row_and_in_a_join) {
    check_fused([](const auto& x, int i, int j, auto step) {
        const auto y = step(ten::signal::lfilter({1, 2}, {4, 1}, transpose(step(x + 1)), 2 - i));
        const auto z =
            step(fft::irfft(step(fft::rfft(transpose(y), j)), j, fft::length(x.extent(j))));
        return step(concat(z, x, i)(slice(x.extent(0)), slice(x.extent(1)), slice(x.extent(2))) +
                    x);
    });
}

BOOST_AUTO_TEST_CASE(as_the_last_stage) {
    check_fused([](const auto& x, int i, int j, auto step) {
        return step(ten::signal::lfilter({1, 2}, {4, 1}, step(x * sum(x, j, keepdims)), i));
    });
}

BOOST_AUTO_TEST_CASE(in_the_results_of_a_tie) {
    for (const index_t lines : {3, 900}) {
        const auto x = noise(lines, 64);
        const auto z = fft::rfft(x);
        const auto [whole, part, total] = eval(z, imag(z), sum(abs(z), 0));
        BOOST_TEST((array_equal(whole, z) && array_equal(part, imag(whole))));
        BOOST_TEST(allclose(total, sum(abs(whole), 0)));
    }
}

BOOST_AUTO_TEST_SUITE_END()
