// Formulas too large for one kernel: their sealed parts are launches of their own.
#include "trials.hpp"

BOOST_AUTO_TEST_SUITE(device_deep_formulas)

namespace {

struct two_chains {
    static auto of(const auto& x) {
        return softmax(layer_norm(x), 1) * log_softmax(layer_norm(x * x), 1);
    }
};

struct stencil_steps {
    static auto of(const auto& x) {
        const auto slope = [](const auto& u) { return roll(u, 1, 0) + roll(u, -1, 1) - 2 * u; };
        const auto k1 = slope(x);
        const auto k2 = slope(x + 0.1f * k1);
        const auto k3 = slope(x + 0.1f * k2);
        return (k1 + k2 + k3)(slice(1, _));
    }
};

using deep = some_of<two_chains, stencil_steps>;

} // namespace

BOOST_AUTO_TEST_CASE_TEMPLATE(values, Formula, deep) {
    const mat<> host = noise(7, 45);
    const auto x = device::put(host);
    BOOST_TEST(compare(to_naive(device::get(Formula::of(x))), to_naive(Formula::of(host)), 1e-5));
    BOOST_TEST(explain(device::policy, Formula::of(x)).launches > 1);
}

BOOST_AUTO_TEST_SUITE_END()
