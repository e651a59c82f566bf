// The generator's known answers, and the distributions.
#include "support/check.hpp"

BOOST_AUTO_TEST_SUITE(random_numbers)

namespace {

namespace rng = ten::random;
using words = std::array<std::uint32_t, 4>;
constexpr rng::key key{42};

// The known answers for Philox4x32-10 that its authors publish with Random123.
static_assert(rng::philox({0, 0, 0, 0}, rng::key{0}) ==
              words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
static_assert(rng::philox({~0U, ~0U, ~0U, ~0U}, rng::key{-1}) ==
              words{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd});
static_assert(rng::philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344},
                          rng::key{0x299f31d0a4093822}) ==
              words{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1});

static_assert(typed<decltype(rng::normal<float>(key, 3, ten::fixed<0>)), float, dyn, 0> &&
              typed<decltype(rng::uniform(key)), double>);

/// Whether values in [0, 1) are spread evenly over 64 bins, by a chi-square test at about 4 sigma.
template <ten::expression X> bool is_even(const X& x) {
    const double expected = static_cast<double>(x.size()) / 64;
    return sum(square(histogram(x, 64, 0, 1).counts - expected)) / expected < 120;
}

} // namespace

BOOST_AUTO_TEST_CASE(an_element_comes_from_the_block_of_its_position) {
    constexpr index_t far = index_t{5} << 32;
    const vec<> floats = rng::uniform<float>(key, far + 70)(slice(far, _));
    const vec<double> normals = rng::normal(key, 70);
    for (std::uint32_t k = 0; k < 70; ++k) {
        BOOST_TEST(floats(k) ==
                   static_cast<float>(rng::philox({k, 5, 0, 0}, key)[0] >> 8) * 0x1p-24f);
        const words block = rng::philox({k, 0, 0, 0}, key);
        const auto share = [&](std::size_t low) {
            return static_cast<double>(std::uint64_t{block[low + 1]} << 20 | block[low] >> 12) *
                   0x1p-52;
        };
        BOOST_TEST(normals(k) == std::sqrt(-2 * std::log(1 - share(0))) *
                                     std::sin((share(2) - 0.5) * std::numbers::pi),
                   boost::test_tools::tolerance(1e-14));
    }
}

BOOST_AUTO_TEST_CASE(a_slice_sees_the_same_numbers_and_nothing_is_stored) {
    const auto lazy = rng::normal<float>(key, {40, 50});
    const mat<> stored = lazy;
    BOOST_TEST(array_equal(lazy(slice(_, _, -3), 7), stored(slice(_, _, -3), 7)));
    BOOST_TEST(array_equal(transpose(lazy), transpose(stored)));
    BOOST_TEST(array_equal(rng::normal<float>(key, 2000), flatten(stored)));
    BOOST_TEST(explain(mean(rng::uniform(key, 1 << 30))).scratch_bytes <= a_few_tiles);
}

BOOST_AUTO_TEST_CASE(the_distributions_are_right) {
    constexpr index_t n = 1 << 15;
    const auto [first, second] = rng::split(key);
    const vec<double> u = rng::uniform(first, n), v = rng::uniform(second, n);
    BOOST_TEST((is_even(u) && is_even(vec<double>((u + v) % 1)) &&
                is_even(vec<double>((u + roll(u, 1, 0)) % 1))));
    BOOST_TEST(is_even(vec<double>(erfc(rng::normal<float>(key, n) / std::sqrt(2.)) / 2)));
    BOOST_TEST(is_even(vec<double>(rng::integers<std::uint64_t>(key, 0, 3ULL << 62, n) / 0x3p62)));
    const vec<std::int8_t> all = rng::integers<std::int8_t>(rng::fold_in(key, 1), -128, 128, n);
    BOOST_TEST(unique_values(all).size() == 256);
    CHECK_THROWS(value_error, "from 3 to 3 is empty", rng::integers(key, 3, 3, 1));
    CHECK_THROWS(value_error, "does not fit", rng::integers<std::uint8_t>(key, 0, 257, 1));
}

BOOST_AUTO_TEST_CASE(every_permutation_is_as_likely) {
    BOOST_TEST(array_equal(sort(rng::permutation(key, 1000)).values, ten::arange(1000)));
    BOOST_TEST(rng::permutation(key, 0).empty());
    vec<int> seen = ten::zeros<int>(9);
    for (int k = 0; k < 600; ++k) {
        const auto order = rng::permutation(rng::fold_in(key, k), 3);
        ++seen(3 * order(0) + order(1));
    }
    BOOST_TEST(count_nonzero(abs(seen - 100) < 35).item() == 6);
}

BOOST_AUTO_TEST_SUITE_END()
