// Reshapes, pads, repeats and gathers of one another, on seeded random shapes. The reference stores
// each step, and reads it through strides or `take`.
#include "support/layouts.hpp"
#include "support/ways.hpp"

BOOST_AUTO_TEST_SUITE(random_rearrangements)

namespace {

enum class rearrangement : std::uint8_t { viewed, reshaped, padded, rolled, repeated, gathered };
using enum rearrangement;

/// Makes the same choices for a formula as for its reference.
template <bool IsReference> struct rearranger {
    dice chance;

    template <rearrangement First, rearrangement... Rest, ten::expression X> auto run(X&& x) {
        if constexpr (sizeof...(Rest) > 0) return run<Rest...>(run<First>(std::forward<X>(x)));
        else if constexpr (IsReference) return eval(apply<First>(std::forward<X>(x)));
        else return apply<First>(std::forward<X>(x));
    }

    slice some_of(index_t length) {
        const index_t first = length > 3 ? chance.below(2) : 0,
                      step = length > 3 && chance.below(4) == 0 ? 2 + chance.below(2) : 1;
        return chance.below(5) == 0 ? slice(_, _, -step) : slice(first, _, step);
    }

    template <rearrangement Kind, ten::expression X> auto apply(X&& x) {
        const int axis = chance.below(3), other = chance.below(3);
        const index_t length = x.extent(axis), some = chance.below(4);
        const auto all = ten::arange(length);
        if constexpr (Kind == viewed) {
            const std::array parts{some_of(x.extent(0)), some_of(x.extent(1)),
                                   some_of(x.extent(2))};
            return swapaxes(std::forward<X>(x)(parts[0], parts[1], parts[2]), axis, other);
        } else if constexpr (Kind == reshaped) {
            const index_t inner = std::gcd(x.size(), length * (1 + some));
            const index_t middle = std::gcd(x.size() / inner, x.extent(other) * 6);
            return reshape(std::forward<X>(x), -1, middle, inner);
        } else if constexpr (Kind == padded) {
            const auto mode = static_cast<ten::pad_mode>(chance.below(3));
            const auto before = [&](int k) { return k == axis ? some : k == other ? 1 : 0; };
            const auto after = [&](int k) { return k == axis ? 2 : 0; };
            if constexpr (IsReference) {
                auto y = eval(std::forward<X>(x));
                for (int k = 0; k < 3; ++k)
                    y = eval(take(
                        y, eval(pad(ten::arange(y.extent(k)), {before(k), after(k)}, mode)), k));
                return y;
            } else {
                return pad(std::forward<X>(x),
                           {{before(0), after(0)}, {before(1), after(1)}, {before(2), after(2)}},
                           mode);
            }
        } else if constexpr (Kind == rolled) {
            if constexpr (IsReference)
                return take(std::forward<X>(x), eval((all + some) % length), axis);
            else return roll(std::forward<X>(x), -some, axis);
        } else if constexpr (Kind == repeated) {
            if constexpr (IsReference)
                return take(std::forward<X>(x),
                            eval(floor_divide(ten::arange(length * (1 + some)), 1 + some)), axis);
            else return repeat(std::forward<X>(x), 1 + some, axis);
        } else {
            return take(std::forward<X>(x), eval(all * 7 % length), axis);
        }
    }
};

template <class T, rearrangement... Kinds> void check_rearranged(const auto& source) {
    for (unsigned seed = 0; seed < (is_slow() ? 20000U : 150U); ++seed) {
        dice chance(seed);
        const shape3 shape = chance.shape(seed % 4 == 0 ? 8000 : 500);
        BOOST_TEST_INFO_SCOPE("seed " << seed);
        const auto numbers =
            reshape(ten::arange(shape[0] * shape[1] * shape[2]), shape[0], shape[1], shape[2]);
        const ten::dynamic_tensor<T, 3> stored = ten::cast<T>(numbers),
                                        expected = rearranger<true>{chance}.run<Kinds...>(stored);
        const auto formula = rearranger<false>{chance}.run<Kinds...>(source(numbers, stored));
        BOOST_TEST_REQUIRE(std::ranges::equal(eval(formula), expected));
        BOOST_TEST_REQUIRE(std::ranges::equal(eval(always_planned, formula), expected));
    }
}

const auto in_memory = [](const auto&, const auto& stored) { return stored(_, _, _); };
const auto generated = [](const auto& numbers, const auto&) { return numbers; };

} // namespace

BOOST_AUTO_TEST_CASE(reshapes_and_pads_nest) {
    check_rearranged<float, viewed, reshaped, viewed, padded, viewed, repeated, viewed>(in_memory);
    check_rearranged<std::int16_t, rolled, repeated, repeated, viewed, reshaped>(in_memory);
}

BOOST_AUTO_TEST_CASE(gathers_go_between_them) {
    check_rearranged<float, rolled, gathered, padded, gathered, repeated>(in_memory);
    check_rearranged<float, gathered, gathered, viewed>(in_memory);
}

BOOST_AUTO_TEST_CASE(a_generator_goes_through_them_all) {
    check_rearranged<index_t, viewed, reshaped, padded, gathered, rolled, viewed>(generated);
}

BOOST_AUTO_TEST_SUITE_END()
