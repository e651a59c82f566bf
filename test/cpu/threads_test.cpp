// `par` on inputs that are large enough for threads.
#include "support/folds.hpp"
#include "support/formulas.hpp"
#include "support/pipelines.hpp"

#include <cstring>
#include <mutex>
#include <set>
#include <thread>

using ten::par;

BOOST_AUTO_TEST_SUITE(threads)

namespace {

template <ten::expression X> bool same_bits(const X& a, const X& b) {
    return a.shape() == b.shape() &&
           std::memcmp(a.data(), b.data(),
                       static_cast<std::size_t>(a.size()) * sizeof(*a.data())) == 0;
}

/// Large operands whose sums round, so that any change of order shows.
struct large_trial {
    dice roll;
    layout a, b;
    vec<double> a_buffer, b_buffer;
    int i, j;

    explicit large_trial(unsigned seed)
        : roll(seed), a(roll.place(large_shape())), b(roll.place(roll.broadcast_from(a.shape))),
          a_buffer(noise<double>(a.span) / 3), b_buffer(noise<double>(b.span) / 7),
          i(roll.below(3)), j((i + 1 + roll.below(2)) % 3) {}

    shape3 large_shape() {
        for (;;)
            if (const shape3 s = roll.shape(700000); s[0] * s[1] * s[2] >= 270000) return s;
    }
};

constexpr unsigned trials = is_optimised ? 24 : 2;

} // namespace

using namespace formulas;
using varied = std::tuple<blend, softmax_of_sum, total, variance_two_axes, argmax_two_axes,
                          sum_of_minima, cosine, scan_of_a_chain, joined, sum_of_taken>;

BOOST_AUTO_TEST_CASE(threads_share_the_tiles_of_a_pipeline) {
    for (unsigned seed = 0; seed < 3 * trials; ++seed) {
        const random_pipeline p(seed);
        BOOST_TEST_INFO_SCOPE("seed " << seed << ", steps" << p.steps);
        const auto team = par.threads(3).grain(1);
        BOOST_TEST_REQUIRE(same_bits(eval(team, p.fused), p.stored));
        BOOST_TEST_REQUIRE(same_bits(eval(team, sum(p.fused)), eval(sum(p.fused))));
    }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(the_bits_are_those_of_one_thread, Formula, varied) {
    for (unsigned seed = 0; seed < trials; ++seed) {
        large_trial t(seed);
        const auto a = view_of(t.a_buffer, t.a), b = view_of(t.b_buffer, t.b);
        const auto x = Formula::of(a, b, t.i, t.j);
        const auto alone = eval(x);
        BOOST_TEST_INFO_SCOPE("seed " << seed);
        BOOST_TEST_REQUIRE(same_bits(eval(par.threads(2 + seed % 4), x), alone));
        // Only inputs of this size are cut into parts, so they meet the reference here too.
        if (seed % 3 == 0)
            BOOST_TEST_REQUIRE(
                compare(to_naive(alone), Formula::of(to_naive(a), to_naive(b), t.i, t.j), 1e-9));
    }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_small_input_has_those_bits_without_a_plan, Formula, varied) {
    for (unsigned seed = 0; seed < 10 * trials; ++seed) {
        dice roll(seed);
        const shape3 shape = roll.shape(20000);
        vec<double> a_buffer = noise<double>(shape[0] * shape[1] * shape[2]) / 3,
                    b_buffer = 1 / (a_buffer + 2);
        const std::array<index_t, 3> strides{shape[1] * shape[2], shape[2], 1};
        const int i = roll.below(3), j = (i + 1 + roll.below(2)) % 3;
        const auto x = Formula::of(ten::wrap_strided(a_buffer.data(), shape, strides),
                                   ten::wrap_strided(b_buffer.data(), shape, strides), i, j);
        BOOST_TEST_INFO_SCOPE("seed " << seed);
        BOOST_TEST_REQUIRE(same_bits(eval(par.threads(3).grain(1), x), eval(x)));
    }
}

BOOST_AUTO_TEST_CASE(a_short_last_portion_writes_nothing_past_its_end) {
    const vec<> x = noise(140);
    const auto from = [&](int k) { return x(slice(k, k + 133, 2)); };
    vec<> y = ten::zeros<float>(100);
    assign(par.grain(1).threads(2), y(slice(67)), from(0) + from(1) + from(2));
    BOOST_TEST(array_equal(y(slice(67)), eval(from(0)) + eval(from(1)) + eval(from(2))));
    BOOST_TEST(all(y(slice(67, _)) == 0).item());
}

BOOST_AUTO_TEST_CASE(ties_and_eager_ops) {
    mat<> x = noise(4000, 100);
    const auto policy = par.threads(3);
    BOOST_TEST(same_bits(nonzero(policy, x > 0.5), nonzero(x > 0.5)));
    const auto [mean_1, spread_1] = eval(mean(x, 0), var(x, 0));
    const auto [mean_3, spread_3] = eval(policy, mean(x, 0), var(x, 0));
    BOOST_TEST((same_bits(mean_1, mean_3) && same_bits(spread_1, spread_3)));
    BOOST_TEST(compare(to_naive(spread_3), var(to_naive(x), 0), 1e-6));
    const mat<> expected = x - flip(x, 0);
    assign(policy, x, x - flip(x, 0));
    BOOST_TEST(same_bits(x, expected));
}

BOOST_AUTO_TEST_CASE(only_a_large_input_leaves_the_calling_thread) {
    std::mutex lock;
    std::set<std::thread::id> seen;
    const auto noted = [&](float value) {
        const std::scoped_lock guard(lock);
        seen.insert(std::this_thread::get_id());
        return value;
    };
    const auto threads_in = [&](const auto& x) {
        seen.clear();
        eval(par.threads(3), x);
        return seen.size();
    };
    BOOST_TEST(threads_in(map(noted, noise(1000))) == 1u);
    BOOST_TEST(threads_in(map(noted, noise(400000))) == 3u);
    BOOST_TEST(threads_in(sqrt(sum(map(noted, noise(400000))))) == 3u);
    BOOST_TEST(threads_in(cumsum(map(noted, noise(400000)), 0)) == 3u);
    BOOST_TEST(array_equal(eval(par.threads(3), stack(noise(200001), noise(200001), 1))(_, 1),
                           noise(200001)));
    BOOST_TEST(explain(par.threads(3), softmax(noise(500, 500), 1)).threads == 3);
    CHECK_THROWS(value_error, "not positive", par.threads(0));
}

BOOST_AUTO_TEST_CASE(one_long_scan_is_shared_out_in_parts) {
    constexpr index_t size = 300007;
    const vec<double> x = noise<double>(2 * size) / 3;
    const vec<index_t> counts = ten::arange<index_t>(size);
    BOOST_TEST(array_equal(eval(par.threads(3), cumsum(counts, 0)), counts * (counts + 1) / 2));
    for (const int step : {1, 2, -1}) {
        const auto from = x(slice(_, _, step))(slice(size));
        vec<double> alone = x, shared = x;
        alone(slice(_, _, step))(slice(size)) = cumsum(from * 0.1, 0);
        const auto to = shared(slice(_, _, step))(slice(size));
        assign(par.threads(3), to, cumsum(to * 0.1, 0));
        BOOST_TEST(same_bits(alone, shared));
        BOOST_TEST(allclose(to(-1), sum(from * 0.1)));
    }
    const auto later = [](double, double b) { return b; }; // associative, but not commutative
    BOOST_TEST(array_equal(eval(par.threads(2), scan(x, later, 0)), x));
    BOOST_TEST(explain(par, cumsum(x, 0)).text.find("parts") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(an_exception_in_a_worker_reaches_the_caller) {
    vec<int> divisors = ten::ones<int>(600000);
    divisors(-1) = 0;
    CHECK_THROWS(value_error, "division by zero", eval(par.threads(4), 7 % divisors));
    CHECK_THROWS(value_error, "division by zero", eval(par.threads(4), sum(7 % divisors)));
}

BOOST_AUTO_TEST_CASE(a_decided_reduction_ends_on_every_thread) {
    vec<> x = ten::ones<float>(1000000);
    BOOST_TEST(allclose(par.threads(3), x, 1));
    for (const index_t at : {0, 140000, 999999}) {
        x(at) = 2;
        BOOST_TEST(!allclose(par.threads(3), x, 1));
        x(at) = 1;
    }
}

BOOST_AUTO_TEST_CASE(pads_and_random_numbers_are_those_of_one_thread) {
    const auto numbers = ten::random::normal<float>(ten::random::key(5), 400, 700);
    const mat<> x = numbers;
    BOOST_TEST(same_bits(eval(par.threads(3), numbers), x));
    const auto p = pad(x, 1, ten::periodic);
    const auto stencil = p(slice(-2), slice(2, _)) - p(slice(2, _), slice(-2));
    BOOST_TEST(same_bits(eval(par.threads(3), stencil), eval(stencil)));
}

BOOST_AUTO_TEST_CASE(sorting_gives_the_order_of_one_thread) {
    for (const index_t lines : {1, 700}) {
        const mat<double> x = exp(floor(noise<double>(lines, 210000 / lines) * 5e4) / 1e3);
        BOOST_TEST(same_bits(argsort(par.threads(3), x), argsort(x)));
        BOOST_TEST(same_bits(topk(par.threads(3), x, 5).indices,
                             eval(argsort(x, ten::descending)(_, slice(5)))));
    }
}

BOOST_AUTO_TEST_CASE(threads_keep_the_order_of_an_op) {
    for (const hashes& x : {to_hash(1, 1, is_optimised ? 300'000 : 3000), to_hash(200, 3, 100)})
        check_order(
            x, [](const hashes& plain) { return wrap(plain); },
            [](const auto& formula) { return hashes(eval(par.threads(3).grain(100), formula)); });
}

BOOST_AUTO_TEST_CASE(threads_share_out_a_mask) {
    const mat<> x = noise(300, 301);
    mat<> y = x;
    assign(par.threads(3).grain(100), y(x < 0), 0);
    BOOST_TEST(array_equal(y, relu(x)));
}

BOOST_AUTO_TEST_SUITE_END()
