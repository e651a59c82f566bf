// half and bfloat16: their conversions, and where a formula rounds.
#include "support/check.hpp"

#include <boost/mp11/list.hpp>

#include <cmath>
#include <iomanip>
#include <sstream>

BOOST_AUTO_TEST_SUITE(float16)

using ten::bfloat16;
using ten::half;
using both = boost::mp11::mp_list<half, bfloat16>;

/// What some bits mean, from the definition of the format. Infinity's give the next power of two.
template <class T> double meaning_of(int bits) {
    using limits = std::numeric_limits<T>;
    const int unit = 1 << (limits::digits - 1), exponent = (bits & 0x7fff) / unit;
    const double size =
        std::ldexp(bits % unit + (exponent > 0 ? unit : 0),
                   std::max(exponent, 1) - 1 + limits::min_exponent - limits::digits);
    return bits >= 0x8000 ? -size : size;
}

template <class T> vec<T> every_value() {
    auto all = ten::empty<T>(1 << 16);
    for (int bits = 0; T & each : all) each = T::from_bits(static_cast<std::uint16_t>(bits++));
    return all;
}

template <class X> std::string printed(const X& x) { return (std::ostringstream() << x).str(); }

BOOST_AUTO_TEST_CASE(the_limits_are_pytorchs) {
    using h = std::numeric_limits<half>;
    using b = std::numeric_limits<bfloat16>;
    static_assert(h::max() == 65504 && h::min() == 0x1p-14F && h::denorm_min() == 0x1p-24F &&
                  h::epsilon() == 0x1p-10F && h::lowest() == -65504 && h::infinity() == inf);
    static_assert(b::max() == 0x1.fep127F && b::min() == 0x1p-126F && b::epsilon() == 0x1p-7F);
    static_assert(h::digits10 == 3 && h::max_digits10 == 5 && h::min_exponent10 == -4 &&
                  h::max_exponent10 == 4 && b::digits10 == 2 && b::max_digits10 == 4 &&
                  b::min_exponent10 == -37 && b::max_exponent10 == 38);
    static_assert(half(1).bits() == 0x3c00 && bfloat16(1).bits() == 0x3f80);
    static_assert(sizeof(half) == 2 && std::is_trivial_v<half> && std::is_trivial_v<bfloat16>);
    BOOST_TEST((std::isnan(h::quiet_NaN()) && std::isnan(b::signaling_NaN())));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(every_value_widens_exactly, T, both) {
    const vec<T> all = every_value<T>();
    const vec<> floats = all;
    const int top = std::numeric_limits<T>::infinity().bits();
    int wrong = 0;
    for (int bits = 0; bits < 1 << 16; ++bits) {
        const float alone = all(bits);
        const int size = bits & 0x7fff;
        const bool is_right = size > top    ? std::isnan(alone)
                              : size == top ? std::isinf(alone)
                                            : alone == meaning_of<T>(bits);
        wrong += !is_right || std::signbit(alone) != (bits >= 0x8000) ||
                 std::bit_cast<int>(alone) != std::bit_cast<int>(floats(bits));
    }
    BOOST_TEST(wrong == 0);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(floats_round_to_nearest_even, T, both) {
    const int top = std::numeric_limits<T>::infinity().bits();
    std::vector<float> given{inf, -inf, std::numeric_limits<float>::max(), 0x1p-149F};
    std::vector<int> expected{top, top + 0x8000, top, 0};
    for (const int sign : {0, 0x8000}) {
        for (int bits = sign; bits < sign + top; ++bits) {
            const double low = meaning_of<T>(bits);
            const auto middle = static_cast<float>((low + meaning_of<T>(bits + 1)) / 2);
            given.insert(given.end(), {static_cast<float>(low), std::nextafter(middle, 0.F), middle,
                                       std::nextafter(middle, 2 * middle)});
            expected.insert(expected.end(), {bits, bits, bits + bits % 2, bits + 1});
        }
    }
    const vec<T> rounded = ten::wrap(given);
    int wrong = 0;
    for (std::size_t k = 0; k < given.size(); ++k)
        wrong += T(given[k]).bits() != expected[k] || rounded(k).bits() != expected[k];
    BOOST_TEST(wrong == 0);

    for (const unsigned bits : {0x7f800001U, 0x7fffffffU, 0xffc00000U, 0xffffffffU}) {
        const T alone = std::bit_cast<float>(bits);
        const vec<T> many = ten::full(std::bit_cast<float>(bits), 100);
        BOOST_TEST((std::isnan(alone) && many(99).bits() == alone.bits()));
    }
}

BOOST_AUTO_TEST_CASE(moving_elements_keeps_every_bit) {
    const vec<half> all = every_value<half>(),
                    moved = flip(concat(all(slice(9)), all(slice(9, _))), 0);
    BOOST_TEST(array_equal(ten::reinterpret<std::uint16_t>(moved), 65535 - ten::arange(65536)));
}

BOOST_AUTO_TEST_CASE(they_promote_as_in_pytorch) {
    const vec<half> h{1, 2};
    const vec<bfloat16> b{1, 2};
    static_assert(typed<decltype(h + h), half, dyn> && typed<decltype(h * 2.5), half, dyn> &&
                  typed<decltype(b / 3), bfloat16, dyn> && typed<decltype(h + b), float, dyn> &&
                  typed<decltype(h + vec<>()), float, dyn> &&
                  typed<decltype(b - vec<double>()), double, dyn> &&
                  typed<decltype(h + vec<index_t>()), half, dyn> &&
                  typed<decltype(h * std::complex(0., 1.)), std::complex<float>, dyn> &&
                  typed<decltype(h < b), bool, dyn> && typed<decltype(mean(b)), bfloat16> &&
                  typed<decltype(sum(h, ten::dtype<float>)), float> &&
                  typed<decltype(sum(vec<>(), ten::dtype<half>)), half>);
    BOOST_TEST(has(h + b * vec<int>{2, 3}, {2}, {3, 8}));
}

// Of the nodes that compute, only the root has 16-bit elements.
#define ROUNDS_ONCE(...)                                                                           \
    {                                                                                              \
        const auto formula = [](const auto& x) { return __VA_ARGS__; };                            \
        using result = decltype(formula(h * h));                                                   \
        static_assert(std::same_as<typename result::value_type, half>);                            \
        static_assert(roundings_in<result> == 1);                                                  \
    }

template <class N, class Children = ten::detail::children_t<N>>
inline constexpr int roundings_in = 0;
template <class N, class... Children>
inline constexpr int roundings_in<N, ten::detail::type_list<Children...>> =
    int{N::tag == ten::detail::node_kind::sealed && std::same_as<typename N::value_type, half>} +
    (0 + ... + roundings_in<Children>)+int{
        (N::tag == ten::detail::node_kind::map || ten::detail::is_stage(N::tag)) &&
        sizeof...(Children) > 0 && std::same_as<typename N::value_type, half>};

BOOST_AUTO_TEST_CASE(a_formula_rounds_once) {
    const mat<half> h{{300, 200}, {100, 50}};
    const vec<index_t> ids{1, 0};
    ROUNDS_ONCE(layer_norm(x) * softmax(x, -1) + logsumexp(x, 0) / 3)
    ROUNDS_ONCE(pow(transpose(x), 2) + reshape(x, 2, -1) + roll(flip(x, 0), 1, 0))
    ROUNDS_ONCE(where(true, pad(x, 1), 0.1) + max(x, ten::initial(0)) + nanstd(x))
    ROUNDS_ONCE(concat(x, x, 0) - cumsum(x, 0)(0) * norm(x, ten::order(3)))
    ROUNDS_ONCE(gradient(x, 0.5, 0) + diff(x, ten::order(2)) + trapezoid(x))

    // The squares are past the largest half.
    const auto squares = h * h;
    BOOST_TEST(has(sqrt(transpose(squares)(ids)), {2, 2}, {200, 50, 300, 100}));
    BOOST_TEST(has(sqrt(ten::cast<half>(squares))(0), {2}, {inf, 200}));
    BOOST_TEST(has(mat<>(squares)(0), {2}, {90000, 40000}));
    BOOST_TEST(has(nan_to_num(squares)(0), {2}, {65504, 40000}));
    BOOST_TEST(has(sum(ten::ones<bfloat16>(4096)), {}, {4096}));
}

template <int Steps, ten::expression X> auto up_and_down(const X& x) {
    const auto large = flip(x * 1024, 0);
    auto back = (large + large) / 2048;
    if constexpr (Steps == 1) return back;
    else return up_and_down<Steps - 1>(back);
}

BOOST_AUTO_TEST_CASE(so_does_one_that_is_sealed) {
    const vec<half> x{100, 200, 300};
    const auto formula = up_and_down<6>(x);
    static_assert(ten::detail::census_of<std::remove_const_t<decltype(formula)>>.sealed > 0);
    BOOST_TEST(has(formula, {3}, {100, 200, 300}));
}

BOOST_AUTO_TEST_CASE(a_scalar_is_rounded_only_to_be_compared_or_chosen) {
    vec<half> x{0.1, 1000};
    BOOST_TEST(has(x == 0.1, {2}, {1, 0}));
    BOOST_TEST(has(minimum(x, 0.1) == 0.1, {2}, {1, 1}));
    BOOST_TEST(has(searchsorted(x, 0.1), {}, {0}));
    x *= 1e-8; // as a half, that would be 0
    BOOST_TEST(x(1).bits() == half(1e-5).bits());
    x(x < 1) = 2;
    x(0) += 1;
    BOOST_TEST(has(x, {2}, {3, 2}));
}

BOOST_AUTO_TEST_CASE(nextafter_steps_through_their_own_values) {
    const vec<half> from{0, 0, 1, -1, 65504, inf, nan_f}, to{1, -1, 2, 0, inf, 0, 1};
    BOOST_TEST(has(nextafter(from, to), {7},
                   {0x1p-24, -0x1p-24, 1 + 0x1p-10, -1 + 0x1p-11, inf, 65504, nan_f}));
}

BOOST_AUTO_TEST_CASE(a_users_function_is_given_floats) {
    const vec<bfloat16> x{1, 2, 3};
    const auto twice = map(ten::vectorized([](auto v) { return v + v; }), x);
    static_assert(typed<decltype(twice), float, dyn>);
    BOOST_TEST(has(twice, {3}, {2, 4, 6}));
}

BOOST_AUTO_TEST_CASE(rank_0_converts_to_its_value_or_a_float) {
    const vec<half> x{1, 2};
    const half total = sum(x);
    const float lazy = sum(x);
    const double stored = eval(sum(x));
    BOOST_TEST((total == 3 && lazy == 3 && stored == 3));
    BOOST_TEST(has(ten::arange(total), {3}, {0, 1, 2}));
}

BOOST_AUTO_TEST_CASE(small_static_formulas_are_constant_expressions) {
    constexpr ten::tensor<half, 3> x{1, 2, 3};
    static_assert(sum(x * x + 0.5).item() == 15.5F);
    BOOST_TEST(has(x * x, {3}, {1, 4, 9}));
}

BOOST_AUTO_TEST_CASE(they_print_with_the_digits_that_identify_them) {
    BOOST_TEST(printed(vec<half>{0.1, -2.5, 3.14159, nan_f}) == "[ 0.1  -2.5   3.14   nan]");
    BOOST_TEST(printed(vec<bfloat16>{0.1, 3.14159}) == "[0.1  3.14]");
    BOOST_TEST(printed(ten::tensor<half>(0.1)) == "0.1");
    BOOST_TEST((std::ostringstream() << std::fixed << vec<half>{0.1}).str() == "[0.099976]");
}

BOOST_AUTO_TEST_SUITE_END()
