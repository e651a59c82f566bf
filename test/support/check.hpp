// Comparing an expression with expected values.
#pragma once

#include "naive.hpp"

#include <tenfold/tenfold.hpp>

#include <boost/test/unit_test.hpp>

#include <limits>
#include <string>

namespace ten = tenfold;
using namespace ten::placeholders;
using ten::dyn;
using ten::index_t;

template <class T = float> using vec = ten::dynamic_tensor<T, 1>;
template <class T = float> using mat = ten::dynamic_tensor<T, 2>;

inline constexpr float inf = std::numeric_limits<float>::infinity();
inline constexpr float nan_f = std::numeric_limits<float>::quiet_NaN();

using verdict = boost::test_tools::predicate_result;

/// Shapes, infinities and the places of NaN must match; the rest within tolerance * (|expected| +
/// 1).
verdict compare(const naive::array& got, const naive::array& expected, double tolerance);

/// Whether `action` throws an Error whose message holds `part`.
template <std::derived_from<std::exception> Error, std::invocable F>
verdict throws(const std::string& part, F action) {
    verdict result = false;
    try {
        action();
        result.message() << "nothing was thrown";
    } catch (const Error& error) {
        result = std::string(error.what()).find(part) != std::string::npos;
        result.message() << "the message is: " << error.what();
    }
    return result;
}
#define CHECK_THROWS(Error, part, ...)                                                             \
    BOOST_TEST(throws<ten::Error>(part, [&] { static_cast<void>((__VA_ARGS__)); }))

template <ten::expression X> naive::array to_naive(const X& x) {
    if constexpr (ten::detail::stored<X>) {
        const auto shape = x.shape();
        return {{shape.begin(), shape.end()}, {x.begin(), x.end()}};
    } else {
        return to_naive(ten::eval(x));
    }
}

template <ten::expression X>
verdict has(const X& x, const naive::shape& shape, const std::vector<double>& values,
            double tolerance = 0) {
    return compare(to_naive(x), {shape, values}, tolerance);
}

/// Whether X has this element type and these static extents.
template <class X, class T, index_t... Es>
concept typed =
    std::same_as<typename std::remove_cvref_t<X>::value_type, T> &&
    std::same_as<typename std::remove_cvref_t<X>::extents_type, ten::detail::extents<Es...>>;

// An unoptimised build is there for the sanitizers, and would take many minutes over full sizes.
#ifdef __OPTIMIZE__
inline constexpr bool is_optimised = true;
#else
inline constexpr bool is_optimised = false;
#endif

/// Whether TENFOLD_TEST_SLOW=1 asks for the cases that take minutes or gigabytes.
bool is_slow();

inline bool has_simd() { return std::string(ten::simd_instruction_set()) != "none"; }

/// The identity, counting its calls.
struct counter {
    index_t* calls;
    float operator()(float x) const {
        ++*calls;
        return x;
    }
};
struct comparable_counter : counter {
    friend bool operator==(comparable_counter a, comparable_counter b) {
        return a.calls == b.calls;
    }
};

inline constexpr index_t a_few_tiles = 256 << 10;

/// Values in [-1, 1) that do not repeat soon.
template <std::floating_point T = float, class... Ns> auto noise(Ns... extents) {
    auto result = ten::empty<T>(extents...);
    std::uint32_t state = 1;
    for (T& value : result)
        value = static_cast<T>((state = state * 1664525u + 1013904223u) >> 8) / T(1 << 23) - 1;
    return result;
}
