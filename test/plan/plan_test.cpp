// The plans that are chosen, and the promises that rest on them.
#include "support/check.hpp"

#include <cstring>
#include <sstream>

BOOST_AUTO_TEST_SUITE(plans)

namespace {

bool mentions(const ten::explanation& plan, const std::string& words) {
    return plan.text.find(words) != std::string::npos;
}

} // namespace

BOOST_AUTO_TEST_CASE(elementwise_is_one_vectorised_stage_in_any_layout) {
    const mat<> a = noise(200, 300), b = noise(300, 200), wide = noise(200, 600);
    const vec<> row = noise(300);
    const auto check = [&](const auto& other, bool packs) {
        const auto plan = explain(a + other);
        BOOST_TEST(plan.stages == 1);
        BOOST_TEST(plan.vectorized == has_simd());
        BOOST_TEST((plan.scratch_bytes > 0) == (packs && has_simd()));
        BOOST_TEST(plan.scratch_bytes <= 32 << 10);
    };
    check(a, false);
    check(row, false);
    check(a(_, 0, newaxis), false);
    check(transpose(b), true);
    check(flip(a, 1), true);
    check(wide(_, slice(_, _, 2)), true);
    BOOST_TEST(mentions(explain(a + a), "light loops " + std::to_string(a.size()) + ";"));
    BOOST_TEST(mentions(explain(sum(a * a)), "light loops " + std::to_string(a.size()) + ";"));
}

BOOST_AUTO_TEST_CASE(mixed_types_stay_vectorised) {
    const auto image = ten::zeros<std::uint8_t>(50, 60, 3);
    const vec<double> scale{1, 2, 3};
    const auto plan = explain(image / 255.f * scale > 0.5);
    BOOST_TEST(plan.vectorized == has_simd());
    BOOST_TEST(mentions(plan, "merged rows") == has_simd());
}

BOOST_AUTO_TEST_CASE(softmax_runs_in_tiles_and_shares_its_exp) {
    const mat<> x = noise(2000, 500);
    const auto plan = explain(softmax(x, 1));
    BOOST_TEST(plan.stages == 4); // max, exp, sum, divide
    BOOST_TEST(plan.fused_stages == 3);
    BOOST_TEST(plan.vectorized == has_simd());
    BOOST_TEST(plan.scratch_bytes <= 32 << 10);
    std::ostringstream text;
    text << plan;
    BOOST_TEST(text.str() == plan.text);
    BOOST_TEST(mentions(plan, "sum over axes (1) of (2000, 500)"));
}

BOOST_AUTO_TEST_CASE(a_column_statistic_is_hoisted_at_its_own_size) {
    const mat<> x = noise(2000, 500);
    const auto plan = explain(x - mean(x, 0));
    BOOST_TEST(plan.stages == 2);
    BOOST_TEST(plan.fused_stages == 0);
    BOOST_TEST(mentions(plan, "hoisted: runs once, into 2000 bytes"));
    // With the states of a part and of all parts: 8 bytes for a sum, and up to 24 for a mean.
    BOOST_TEST(plan.scratch_bytes <= 26 << 10);
    BOOST_TEST(explain(x - sum(x, 0)).scratch_bytes <= 10 << 10);
}

BOOST_AUTO_TEST_CASE(scratch_does_not_grow_with_the_input) {
    const float value = 0;
    // Planning reads no element, so these need no memory.
    const auto matrix = [&](index_t rows, index_t columns) {
        return ten::wrap(&value, rows, columns);
    };
    for (const auto& x : {matrix(1 << 22, 64), matrix(3, 1 << 26), matrix(1 << 26, 3),
                          matrix(1, 1 << 26), matrix(1 << 13, 1 << 13)}) {
        BOOST_TEST_INFO_SCOPE(x.extent(0) << " x " << x.extent(1));
        BOOST_TEST(explain(softmax(x, 0)).scratch_bytes <= a_few_tiles);
        BOOST_TEST(explain(softmax(x, 1)).scratch_bytes <= a_few_tiles);
        BOOST_TEST(explain(sum(x, 0)).scratch_bytes <= a_few_tiles);
        BOOST_TEST(explain(sum(flatten(transpose(x) + 1))).scratch_bytes <= a_few_tiles);
    }
    for (const index_t points : {4, 1 << 20}) {
        const auto x = matrix(points, 16), centres = matrix((1 << 24) / points, 16);
        const auto cost = sum(min(sum(square(x(_, newaxis) - centres), -1), -1));
        BOOST_TEST(explain(cost).scratch_bytes <= a_few_tiles);
        BOOST_TEST(explain(sqrt(cost)).scratch_bytes <= a_few_tiles);
    }
}

BOOST_AUTO_TEST_CASE(each_reduction_reads_its_input_once) {
    for (const auto& [rows, columns] : {std::pair{7, 5}, {300, 3}, {3, 50001}, {700, 301}}) {
        const mat<> x = noise(rows, columns);
        index_t calls = 0;
        const auto counted = map(counter{&calls}, x);
        const auto reads = [&](const auto& expression) {
            calls = 0;
            static_cast<void>(eval(expression));
            return calls;
        };
        for (const int axis : {0, 1}) {
            BOOST_TEST(reads(x - mean(counted, axis, keepdims)) == x.size());
            BOOST_TEST(reads(sum(x * flip(var(counted, axis, keepdims), 1 - axis), 1 - axis)) ==
                       x.size());
            BOOST_TEST(reads(broadcast_to(max(counted, axis, keepdims), 3, rows, columns)) ==
                       x.size());
            // The max occurs twice in a softmax, but runs once. The other reads are those of exp.
            BOOST_TEST(reads(softmax(map(comparable_counter{{&calls}}, x), axis)) <= 3 * x.size());
        }
        BOOST_TEST(reads(x / sum(counted)) == x.size());
    }
}

BOOST_AUTO_TEST_CASE(only_equal_stages_are_shared) {
    const mat<> a = noise(40, 50), b = a * 2;
    BOOST_TEST(explain(sum(a * 2, 1) + sum(a * 2, 1)).stages == 2);
    BOOST_TEST(explain(sum(a * 2, 1) + sum(b * 2, 1)).stages == 3);
    BOOST_TEST(explain(sum(a * 2, 1) + sum(a * 3, 1)).stages == 3);
    BOOST_TEST(explain(var(a, 1) + var(a, 1, ten::correction(1))).stages == 3);
}

BOOST_AUTO_TEST_CASE(overlap_copies_only_when_it_must) {
    mat<> a = noise(400, 400);
    const auto copies = [](auto&& to, const auto& x) { return explain(to, x).copies_for_overlap; };
    BOOST_TEST(!copies(a, a - mean(a, 1, keepdims)));
    BOOST_TEST(!copies(a, a - mean(a, 1))); // hoisted
    BOOST_TEST(!copies(a, softmax(a, 1)));
    BOOST_TEST(!copies(a(_, 0), a(_, 1)));
    BOOST_TEST(!copies(a(_, slice(0, 200)), a(_, slice(200, _))));
    BOOST_TEST(copies(a, transpose(a)));
    BOOST_TEST(copies(a(slice(1, -1)), a(slice(2, _)) + a(slice(_, -2))));
    BOOST_TEST(mentions(explain(a, transpose(a)), "forced by overlap"));

    const naive::array before = to_naive(a);
    a -= mean(a, 1);
    BOOST_TEST(compare(to_naive(a), before - mean(before, 1), 1e-6));
    const naive::array next = to_naive(a);
    a -= expand_dims(mean(a, 0), 1);
    BOOST_TEST(compare(to_naive(a), next - expand_dims(mean(next, 0), 1), 1e-6));
}

BOOST_AUTO_TEST_CASE(a_repeated_reduction_may_overlap_its_destination) {
    mat<> x = noise(20000, 3);
    const naive::array before = to_naive(x);
    BOOST_TEST(explain(x(ellipsis), sum(flip(x, 0), 1, keepdims)).stages == 3);
    x(ellipsis) = sum(flip(x, 0), 1, keepdims);
    BOOST_TEST(compare(to_naive(x), sum(flip(before, 0), 1, keepdims) + before * 0, 1e-6));
}

BOOST_AUTO_TEST_CASE(shortcuts_are_explained_too) {
    const ten::tensor<float, 2, 2> m{{1, 2}, {3, 4}};
    BOOST_TEST(mentions(explain(sum(m * m)), "unrolled"));
    BOOST_TEST(explain(softmax(ten::zeros<float>(0, 5), 1)).stages == 0);
}

BOOST_AUTO_TEST_CASE(bits_do_not_depend_on_alignment) {
    const mat<> x = noise(37, 203), expected = softmax(x, 1);
    vec<> in = ten::zeros<float>(x.size() + 16), out = in;
    for (int shift = 1; shift < 16; ++shift) {
        const auto from = ten::wrap(in.data() + shift, x.shape()),
                   to = ten::wrap(out.data() + 16 - shift, x.shape());
        from = x;
        to = softmax(from, 1);
        BOOST_TEST(std::equal(to.begin(), to.end(), expected.begin()));
    }
}

BOOST_AUTO_TEST_CASE(results_larger_than_the_cache) {
    constexpr index_t rows = is_optimised ? 2101 : 801, columns = 2003;
    const mat<> x = noise(rows, columns), turned = transpose(x);
    vec<> buffer = ten::zeros<float>(x.size() + 2);
    const auto y = ten::wrap(buffer.data() + 1, rows, columns); // unaligned, between two guards
    const auto holds = [&](float factor) {
        return std::ranges::equal(
                   y, x, [=](float got, float source) { return got == factor * source; }) &&
               buffer(0) == 0 && buffer(-1) == 0;
    };
    y = x + x;
    BOOST_TEST(holds(2));
    y = x * 2 - transpose(turned);
    BOOST_TEST(holds(1));
}

BOOST_AUTO_TEST_CASE(a_product_is_rounded_alike_in_every_stage) {
    const mat<> x = noise(9, 77) * 1e20f;
    BOOST_TEST(
        has(max(x * 1.7f - max(x * 1.7f, 1, keepdims), 1), {9}, std::vector<double>(9, 0.0)));
}

BOOST_AUTO_TEST_SUITE_END()
