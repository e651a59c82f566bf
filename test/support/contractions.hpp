// Seeded trials of einsum on operands of rank 3, with random extents and layouts.
#pragma once

#include "layouts.hpp"

#include <tenfold/ops/einsum.hpp>

#include <map>

/// An extent for each letter, around the sides of the product kernels' blocks and panels.
inline std::map<char, index_t> letter_extents(dice& roll, std::string_view subscripts) {
    constexpr std::array<index_t, 16> extents{1,  2,  3,  4,  5,  7,  8,   15,
                                              16, 17, 33, 49, 50, 65, 130, 530};
    for (;;) {
        std::map<char, index_t> of;
        index_t terms = 1;
        for (const char letter : subscripts)
            if (letter >= 'a' && !of.contains(letter))
                terms *= of[letter] = extents[static_cast<std::size_t>(roll.below(16))];
        if (terms <= 150000 && of['j'] <= 130) return of;
    }
}

/// The operands have elements of types Ts, which are small whole numbers, so that sums are exact.
/// `put` and `get` move a tensor to the policy's memory and back.
template <ten::detail::subscripts Subscripts, class... Ts, class Policy, class Put, class Get>
void check_contraction(const Policy& policy, Put put, Get get, unsigned count) {
    constexpr std::string_view text = Subscripts.text(), output = text.substr(text.find('>') + 1);
    for (unsigned seed = 0; seed < count; ++seed) {
        dice roll(seed);
        auto extents = letter_extents(roll, text);
        const auto shape_of = [&](std::string_view letters) {
            shape3 shape{1, 1, 1};
            std::ranges::transform(letters, shape.end() - letters.size(),
                                   [&](char letter) { return extents[letter]; });
            return shape;
        };
        std::vector<layout> places;
        std::vector<naive::array> values;
        const auto make = [&]<class T>(std::type_identity<T>) {
            shape3 shape = shape_of(text.substr(4 * places.size(), 3));
            if (places.size() == 1 && text[4] == text[0] && roll.below(4) == 0) shape[0] = 1;
            places.push_back(roll.place(shape));
            const vec<T> buffer = ten::cast<T>(floor(roll.values<float>(places.back().span)));
            values.push_back(to_naive(view_of(buffer, places.back())));
            return put(buffer);
        };
        std::tuple buffers{make(std::type_identity<Ts>{})...};
        const auto x = [&]<std::size_t... Is>(std::index_sequence<Is...>) {
            return ten::einsum<Subscripts>(view_of(std::get<Is>(buffers), places[Is])...);
        }(std::index_sequence_for<Ts...>{});

        using T = typename decltype(x)::value_type;
        const layout to = roll.place(shape_of(output));
        vec<T> wanted = ten::full<T>(99, to.span);
        auto result = put(wanted);
        std::ranges::transform(naive::einsum(text, values).values, view_of(wanted, to).begin(),
                               [](double value) { return static_cast<T>(value); });
        BOOST_TEST_INFO(text << ", seed " << seed << '\n'
                             << explain(policy, view_of(result, to), x));
        ten::assign(policy, view_of(result, to), x);
        BOOST_TEST_REQUIRE(compare(to_naive(get(result)), to_naive(wanted), 0));
    }
}
