// Ops without an operand. They take their sizes from x.
#include "opdb/row.hpp"

namespace opdb {
namespace {

constexpr ten::random::key seed(0x0123456789abcdef);

/// f of each row-major position, in the shape of x or as a vector of its size.
reference numbered(bool keeps_shape, real (*f)(real position, real size)) {
    return {[=](const sample& s) {
        array result{s.x.element, keeps_shape ? s.x.extents : shape{size_of(s.x.extents)}, {}};
        for (std::size_t k = 0; k < s.x.items.size(); ++k)
            result.items.push_back(converted(f(k, s.x.items.size()), s.x.element));
        return outcome{{result}, {}};
    }};
}

/// Word k of a position's block, as a fraction.
real word_at(real position, std::size_t k) {
    return ten::random::philox({static_cast<std::uint32_t>(position), 0, 0, 0}, seed)[k] / 0x1p32L;
}
real cut_to(int bits, real fraction) {
    return std::ldexp(std::floor(std::ldexp(fraction, bits)), -bits);
}
real drawn_below(real count, real position) {
    return std::floor(count * (word_at(position, 2) + word_at(position, 1) / 0x1p32L));
}

real box_muller(real position, real) {
    return std::sqrt(-2 * std::log(cut_to(31, word_at(position, 0)) + 0x1p-32L)) *
           std::sin(std::acos(-1.L) * (cut_to(24, word_at(position, 1)) - 0.5L));
}

outcome shuffled(const sample& s) {
    line items;
    for (std::size_t k = 0; k < s.x.items.size(); ++k) {
        items.emplace_back(k);
        std::swap(items.back(), items[static_cast<std::size_t>(drawn_below(k + 1, k))]);
    }
    return {{{type::int64, {std::ssize(items)}, items}}, {}};
}

outcome shifted_identity(const sample& s) {
    return {{tabulate(s.x.element, {s.k, length_along(s.x, -1)},
                      [&](const shape& i) { return i[1] - i[0] == s.axis ? 1 : 0; })},
            {}};
}

[[maybe_unused]] const bool generators_rows = [] {
    namespace random = ten::random;
    constexpr types<index_t> indices;
    // clang-format off
    row("arange", one_integer, CALL(ten::arange<std::int32_t>(5, 5 - 3 * a.x().size(), -3)), lines, numbered(false, [](real k, real) { return 5 - 3 * k; }));
    row("linspace", one_float, CALL(ten::linspace<float>(1, 2, a.x().size())), lines, numbered(false, [](real k, real n) { return 1 + k / std::max(n - 1, 1.L); }), few_ulp);
    row("eye", one_float, CALL(ten::eye<float>(a.k, with_an_axis(a.x()).extent(-1), a.axis)), lines, {shifted_identity});
    row("full_like", one_float, CALL(full_like(a.x(), 7)), lines, numbered(true, [](real, real) { return 7.L; }));
    row("random::uniform", one_float, CALL(random::uniform<float>(seed, a.x().shape())), lines, numbered(true, [](real k, real) { return cut_to(24, word_at(k, 0)); }));
    row("random::normal", one_float, CALL(random::normal<float>(seed, a.x().shape())), lines, numbered(true, box_muller), accumulated);
    row("random::integers", indices, CALL(random::integers(seed, -3, 997, a.x().shape())), lines, numbered(true, [](real k, real) { return drawn_below(1000, k) - 3; }));
    row("random::permutation", indices, CALL(random::permutation(a.policy, seed, a.x().size())), lines, {shuffled});
    // clang-format on
    return true;
}();

} // namespace
} // namespace opdb
