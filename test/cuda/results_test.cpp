// Ties, the eager ops at sizes that the op database does not reach, iterators, and faults.
#include "trials.hpp"

BOOST_AUTO_TEST_SUITE(device_results)

using device::policy;

BOOST_AUTO_TEST_CASE(a_tie_is_one_launch_and_simultaneous) {
    const mat<> first = noise(9, 70), second = flip(first);
    auto a = device::put(first), b = device::put(second);
    BOOST_TEST(explain(policy, tie(a, b), b - max(a, 1, keepdims), a * 2).launches == 1);
    assign(policy, tie(a, b), b - max(a, 1, keepdims), a * 2);
    BOOST_TEST(array_equal(device::get(a), second - max(first, 1, keepdims)));
    BOOST_TEST(array_equal(device::get(b), first * 2));
}

BOOST_AUTO_TEST_CASE(a_tie_that_overlaps_or_has_several_shapes_is_still_simultaneous) {
    auto x = device::put(vec<>{1, 2, 3, 4, 5});
    const auto low = x(slice(2)), high = x(slice(3, _)), middle = x(slice(1, 3));
    assign(policy, tie(low, high), middle, low);
    BOOST_TEST(holds(x, {5}, {2, 3, 3, 1, 2}));
    assign(policy, tie(x(slice(3)), high), x(slice(2, _)), low);
    BOOST_TEST(holds(x, {5}, {3, 1, 2, 2, 3}));
}

BOOST_AUTO_TEST_CASE(reductions_and_both_parts_of_a_scan_share_a_pass) {
    const mat<> host = noise(3, 40000);
    const auto x = device::put(host);
    auto [low, at] = eval(policy, min(x, 1), argmax(x, 1));
    BOOST_TEST(explain(policy, tie(low, at), min(x, 1), argmax(x, 1)).stages == 1);
    BOOST_TEST(array_equal(device::get(low), min(host, 1)));
    BOOST_TEST(array_equal(device::get(at), argmax(host, 1)));

    for (const index_t rows : {1, 3}) {
        const auto lazy = cummax(x(slice(rows)), 1);
        auto [values, indices] = eval(policy, lazy);
        BOOST_TEST(explain(policy, tie(values, indices), lazy.values, lazy.indices).stages == 1);
        BOOST_TEST(array_equal(device::get(values), cummax(host(slice(rows)), 1).values));
        BOOST_TEST(array_equal(device::get(indices), cummax(host(slice(rows)), 1).indices));
    }
}

BOOST_AUTO_TEST_CASE(the_indices_of_a_gather_may_be_a_reduction) {
    const auto at_the_peak = [](const auto& x) {
        return take_along_axis(flip(x, 1), argmax(x, 1, keepdims), 1);
    };
    for (const index_t columns : {5, 300})
        BOOST_TEST(agrees(noise(70, columns), at_the_peak, 1, 0));
}

BOOST_AUTO_TEST_CASE(many_values_scatter_to_few_targets) {
    const vec<> values = round(noise(9000) * 8);
    const vec<index_t> bins = ten::cast<index_t>(square(noise(9000)) * 5);
    const vec<> x = noise(7) > 0;
    const auto on_x = device::put(x), on_values = device::put(values);
    const auto on_bins = device::put(bins);
    BOOST_TEST(array_equal(device::get(scatter_add(policy, on_x, on_bins, on_values, 0)),
                           scatter_add(x, bins, values, 0)));
    BOOST_TEST(array_equal(device::get(scatter(policy, on_x, on_bins, on_values, 0)),
                           scatter(x, bins, values, 0)));
}

BOOST_AUTO_TEST_CASE(long_lines_are_sorted_and_selected) {
    const mat<> host = round(noise(2, 66000) * 100);
    const auto x = device::put(host);
    BOOST_TEST(array_equal(device::get(argsort(policy, x, ten::descending)),
                           argsort(host, ten::descending)));
    BOOST_TEST(array_equal(device::get(nonzero(policy, x > 50)), nonzero(host > 50)));
}

BOOST_AUTO_TEST_CASE(many_lines_of_each_length_are_sorted) {
    for (const index_t length : {2, 256, 257}) {
        const mat<> host = round(noise(length == 256 ? 20 : 600, length) * 20);
        BOOST_TEST(array_equal(device::get(argsort(policy, device::put(host))), argsort(host)));
    }
}

BOOST_AUTO_TEST_CASE(elements_come_in_row_major_order) {
    const auto x = device::put(mat<>{{1, 2, 3}, {4, 6, 8}});
    const auto range = ten::elements(policy, transpose(roll(x, 1, 1) - min(x, 1, keepdims)));
    auto copy = device::put(ten::zeros<float>(range.size()));
#ifdef __CUDACC__
    thrust::copy(range.begin(), range.end(), copy.begin());
#else
    std::copy(range.begin(), range.end(), copy.begin());
#endif
    BOOST_TEST(holds(copy, {6}, {2, 4, 0, 0, 1, 2}));
    BOOST_TEST(ten::elements(policy, x(slice(0))).empty());
}

BOOST_AUTO_TEST_CASE(random_numbers_are_the_hosts) {
    const auto numbers = ten::random::normal<float>(ten::random::key(3), 70, 90)(slice(5, _, 3));
    BOOST_TEST(array_equal(device::get(eval(policy, numbers)), numbers));
}

BOOST_AUTO_TEST_CASE(a_selection_is_written_after_all_is_read) {
    auto x = device::put(vec<>{1, 2, 3, 4});
    const auto places = device::put(vec<index_t>{-1, 0, 3});
    assign(policy, x(places), x(slice(3)));
    BOOST_TEST(holds(x, {4}, {2, 2, 3, 3}));
    assign(policy, x(flip(x) > 2), max(x));
    BOOST_TEST(holds(x, {4}, {3, 3, 3, 3}));
}

BOOST_AUTO_TEST_CASE(faults_are_thrown_at_the_next_synchronisation) {
    const auto n = device::put(vec<index_t>{7, 0});
    CHECK_THROWS(value_error, "division by zero", device::get(n % n));
    CHECK_THROWS(index_error, "take: index 7 is out of range for an axis of extent 2",
                 device::get(take(n, n, 0)));
    CHECK_THROWS(index_error, "scatter_add: index 7", device::get(scatter_add(policy, n, n, 1, 0)));
    BOOST_TEST(holds(n(slice(1)) % n(slice(1)), {1}, {0}));
}

BOOST_AUTO_TEST_CASE(a_fault_in_a_selection_leaves_the_destination_untouched) {
    auto x = device::put(vec<int>{1, 2, 0});
    const auto places = device::put(vec<int>{1, 3});
    assign(policy, x(6 % x == 0), 9);
    CHECK_THROWS(value_error, "division by zero", policy.synchronize());
    assign(policy, x(places), 9);
    CHECK_THROWS(index_error, "index 3", policy.synchronize());
    BOOST_TEST(holds(x, {3}, {1, 2, 0}));
    x(x > 0) *= sum(x);
    BOOST_TEST(holds(x, {3}, {3, 6, 0}));
}

struct scale_by {
    float factor;
    TENFOLD_HD float operator()(float x) const { return x * factor; }
    friend bool operator==(scale_by, scale_by) = default;
};

BOOST_AUTO_TEST_CASE(a_function_with_state_has_one_layout_on_both_sides) {
    BOOST_TEST(holds(map(scale_by{2}, device::put(vec<>{2, 3})), {2}, {4, 6}));
}

BOOST_AUTO_TEST_CASE(complex_numbers_have_the_layout_and_the_values_of_the_standards) {
    const mat<std::complex<double>> z = noise(3, 100) * std::complex(0., 1.) + flip(noise(3, 100));
    const auto formula = [](const auto& x) { return 2.f * exp(x) / sum(conj(x) + 2, 1, keepdims); };
    auto there = device::put(z);
    ten::assign(device::policy, there(real(there) > 0), formula(there)(0, 0));
    BOOST_TEST(allclose(device::get(there), where(real(z) > 0, formula(z)(0, 0), z), 1e-12, 0));
}

BOOST_AUTO_TEST_SUITE_END()
