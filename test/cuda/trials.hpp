// Random trials of formulas on the device, and comparisons with the CPU.
#pragma once

#include "device.hpp"
#include "support/properties.hpp"

#include <boost/mp11.hpp>

#if defined(__CUDACC__) && !defined(DEVICE_IS_INTERPRETED)
inline constexpr bool is_gpu = true;
inline constexpr unsigned device_trials = 300;
#else
inline constexpr bool is_gpu = false;
inline const unsigned device_trials = is_slow() ? 600 : 17;
#endif

/// The formulas of a list that this build compiles.
template <class... Formulas> struct share_of {
    template <class I> using is_kept = std::bool_constant<I::value % DEVICE_SHARE == 0>;
    template <class I> using at = boost::mp11::mp_at<std::tuple<Formulas...>, I>;
    using type = boost::mp11::mp_rename<
        boost::mp11::mp_transform<
            at, boost::mp11::mp_filter<is_kept, boost::mp11::mp_iota_c<sizeof...(Formulas)>>>,
        std::tuple>;
};
template <class... Formulas> using some_of = typename share_of<Formulas...>::type;

template <class Formula, std::floating_point T = float> void check_device_values() {
    for (unsigned seed = 0; seed < device_trials; ++seed) {
        trial<T> t(seed);
        auto a = device::put(t.a_buffer), b = device::put(t.b_buffer);
        const auto x = Formula::of(view_of(a, t.a), view_of(b, t.b), t.i, t.j);
        BOOST_TEST_INFO("seed " << seed << '\n' << explain(device::policy, x));
        BOOST_TEST_REQUIRE(
            compare(to_naive(device::get(x)), t.template expected<Formula>(), tolerance_of<T>));
    }
}

template <class Formula, std::floating_point T = float> void check_device_overlap() {
    for (unsigned seed = 0; seed < device_trials; ++seed) {
        overlap_trial<Formula, T> t(seed);
        auto a = device::put(t.a_buffer), b = device::put(t.b_buffer);
        const auto x = Formula::of(view_of(a, t.a), view_of(b, t.b), t.i, t.j);
        BOOST_TEST_INFO("seed " << seed << '\n' << explain(device::policy, view_of(a, t.to), x));
        ten::assign(device::policy, view_of(a, t.to), x);
        BOOST_TEST_REQUIRE(compare(to_naive(device::get(a)), to_naive(t.wanted), tolerance_of<T>));
    }
}

template <ten::expression X>
verdict holds(const X& x, const naive::shape& shape, const std::vector<double>& values) {
    return has(device::get(x), shape, values);
}

/// Whether a formula of one tensor gives the CPU's values, in this many launches.
template <ten::expression Tensor, class Formula>
verdict agrees(const Tensor& x, Formula formula, int launches, double tolerance = 1e-5) {
    const auto there = device::put(x);
    const ten::explanation plan = explain(device::policy, formula(there));
    verdict result =
        compare(to_naive(device::get(formula(there))), to_naive(formula(x)), tolerance);
    if (plan.launches != launches) result = false;
    result.message() << '\n' << plan.text;
    return result;
}
