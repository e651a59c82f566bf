// A costly call that a launch holds several times is computed once.
#include "trials.hpp"

#include <atomic>

namespace {

/// The identity, counting its calls in the device's memory.
struct counted_call {
    int* calls;

    TENFOLD_HD float operator()(float x) const {
#ifdef __CUDA_ARCH__
        atomicAdd(calls, 1);
#else
        ++std::atomic_ref(*calls);
#endif
        return x;
    }
    friend bool operator==(counted_call, counted_call) = default;
};

/// The calls for each element of x in formula(f(x), x). A spare lane would count too.
template <class Formula> double calls_for(const mat<>& host, Formula formula) {
    const auto x = device::put(host);
    auto calls = device::put(ten::zeros<int>(1));
    int* const count = ten::detail::data_of(calls);
    const auto there = device::get(formula(map(counted_call{count}, x), x));
    BOOST_TEST(compare(to_naive(there), to_naive(formula(host, host)), 1e-5));
    return device::get(calls)(0) / static_cast<double>(host.size());
}

const auto shares = [](const auto& e, const auto&) { return e / sum(e * e, 1, keepdims); };

} // namespace

BOOST_AUTO_TEST_SUITE(device_repeats)

BOOST_AUTO_TEST_CASE(a_later_stage_finds_the_values_in_shared_memory) {
    for (const index_t columns : {8, 16, 128, 1024, 16384})
        BOOST_TEST(calls_for(noise(columns > 1024 ? 32 : 70, columns), shares) == 1, columns);
    const auto of_columns = [](const auto& e, const auto&) { return e / max(e + 2, 0, keepdims); };
    BOOST_TEST(calls_for(noise(32, 300), of_columns) == 1);
}

BOOST_AUTO_TEST_CASE(one_stage_finds_them_in_registers) {
    const auto ratio = [](const auto& e, const auto&) { return e / (2 + e) + e; };
    BOOST_TEST(calls_for(noise(4, 1024), ratio) == 1);
}

BOOST_AUTO_TEST_CASE(rows_that_are_read_again_are_not_overwritten) {
    const auto residual = [](const auto& x) { return softmax(x, 1) + x; };
    const auto mirrored = [](const auto& x) {
        return exp(x) / sum(exp(x) * (flip(x, 1) + 2), 1, keepdims);
    };
    for (const index_t columns : {5, 12, 127, 1024}) {
        BOOST_TEST(agrees(noise(37, columns), residual, 1));
        BOOST_TEST(agrees(noise(37, columns), mirrored, 1));
    }
}

BOOST_AUTO_TEST_CASE(calls_on_other_operands_or_scalars_are_not_shared) {
    const auto unlike = [](const auto& x) {
        const auto a = x(slice(10)), b = x(slice(10, _));
        return exp(2 * a) * exp(3 * a) / sum(exp(2 * b) + exp(2 * a), 1, keepdims) + exp(2 * b);
    };
    for (const index_t columns : {5, 100}) BOOST_TEST(agrees(noise(20, columns), unlike, 1));
}

BOOST_AUTO_TEST_CASE(a_softmax_keeps_its_exp_in_place_of_its_row) {
    const auto x = device::put(ten::zeros<float>(64, 20000));
    const std::string plan = explain(device::policy, softmax(x, 1)).text;
    BOOST_TEST(plan.find("reuses the values of 1 costly call") != std::string::npos, plan);
    BOOST_TEST(plan.find("which hold the block's rows") != std::string::npos, plan);
}

BOOST_AUTO_TEST_SUITE_END()
