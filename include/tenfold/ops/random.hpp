// Random numbers as generators. Element k is made from the block that Philox4x32-10 (Salmon,
// Moraes, Dror and Shaw, 2011) gives for the counter k, so it needs no state and no neighbour.
#pragma once

#include <tenfold/ops/arithmetic.hpp>
#include <tenfold/ops/math.hpp>

#include <array>
#include <numbers>

/// @page random Random numbers
/// An element is a function of the key and its row-major position. So a slice, a thread, a GPU and
/// a process all see the same bits, except under `-ffast-math`. They are not NumPy's or PyTorch's
/// numbers, and not fit for secrets.

namespace tenfold {
namespace random {

/// Names a stream of numbers. The same key always gives the same ones.
struct key {
    std::uint64_t seed = 0;

    constexpr key() = default;
    template <detail::integer I>
    constexpr explicit key(I from) : seed(static_cast<std::uint64_t>(from)) {}
    friend constexpr bool operator==(key, key) = default;
};

} // namespace random

namespace detail::inline TENFOLD_ABI {

/// The third word of a counter, which keeps new keys apart from the numbers.
enum class purpose : std::uint8_t { draw, split, fold_in };

/// Four words of 32 bits. Each is the low half of 64, as that is how lanes multiply.
template <class W> struct philox_block {
    W a, b, c, d;

    TENFOLD_HD TENFOLD_FUSED constexpr philox_block mixed(std::uint64_t key) const {
        philox_block x = *this;
        std::uint64_t low = key, high = key >> 32;
        TENFOLD_UNROLL
        for (int round = 0; round < 10; ++round, low += 0x9E3779B9, high += 0xBB67AE85) {
            W first = simd::multiply_halves(x.a, W(0xD2511F53)),
              second = simd::multiply_halves(x.c, W(0xCD9E8D57));
            x.a = simd::shifted_right<32>(second) ^ x.b ^ W(low);
            x.c = simd::shifted_right<32>(first) ^ x.d ^ W(high);
            x.b = second;
            x.d = first;
        }
        return x;
    }

    TENFOLD_HD TENFOLD_FUSED constexpr W first_half() const { return joined(a, b); }
    TENFOLD_HD TENFOLD_FUSED constexpr W second_half() const { return joined(c, d); }

    /// A number below `count`, as the block's first 96 bits are a fraction of 1. The chances of any
    /// two differ by at most one part in 2^32.
    TENFOLD_HD TENFOLD_FUSED constexpr W below(const W& count) const {
        return carried(carried(carried(W(0), a, count), b, count), c, count);
    }

  private:
    TENFOLD_HD static TENFOLD_FUSED constexpr W joined(const W& low, const W& high) {
        return (low & W(UINT32_MAX)) | simd::shifted_left<32>(high);
    }
    /// (word * count + carry) / 2^32
    TENFOLD_HD static TENFOLD_FUSED constexpr W carried(const W& carry, const W& word,
                                                        const W& count) {
        W low = simd::multiply_halves(word, count) + (carry & W(UINT32_MAX));
        return simd::multiply_halves(word, simd::shifted_right<32>(count)) +
               simd::shifted_right<32>(carry) + simd::shifted_right<32>(low);
    }
};

template <class P>
TENFOLD_HD TENFOLD_FUSED constexpr auto block_at(random::key of, const P& position,
                                                 purpose use = purpose::draw) {
    auto counter = simd::convert<std::uint64_t>(position);
    using W = decltype(counter);
    return philox_block<W>{counter, simd::shifted_right<32>(counter),
                           W(static_cast<std::uint64_t>(use)), W(0)}
        .mixed(of.seed);
}

/// The highest Bits of a word, as a float below 1.
template <int Bits, class W> TENFOLD_HD TENFOLD_FUSED constexpr auto float_from(const W& word) {
    auto whole = simd::convert<float>(simd::bits_as<std::int32_t>(
        simd::shifted_right<32 - Bits>(simd::convert<std::uint32_t>(word))));
    return simd::multiply(whole, decltype(whole)(1.f / static_cast<float>(1U << Bits)));
}

/// The highest 52 of 64 bits, as a double below 1.
template <class W> TENFOLD_HD TENFOLD_FUSED constexpr auto double_from(const W& bits) {
    auto above_one =
        simd::bits_as<double>(simd::shifted_right<12>(bits) | W(std::uint64_t{1023} << 52));
    return above_one - decltype(above_one)(1);
}

template <class T>
concept drawn_real = simd::one_of<T, half, bfloat16, float, double>;

struct draw_fn : elementwise_op {
    static constexpr bool costly = true;
    random::key key;

    friend constexpr bool operator==(const draw_fn& a, const draw_fn& b) { return a.key == b.key; }
};

template <class T> struct uniform_fn : draw_fn {
    static constexpr const char* name = "uniform";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr auto operator()(const P& position) const {
        auto block = block_at(key, position);
        if constexpr (std::same_as<T, double>) return double_from(block.first_half());
        else return float_from<std::numeric_limits<T>::digits>(block.a);
    }
};

/// Box and Muller's transform. It has a logarithm and a sine of its own, in which every operation
/// is rounded as IEEE 754 says, so that all processors give the same bits.
template <class T> struct normal_fn : draw_fn {
    static constexpr const char* name = "normal";

    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr auto operator()(const P& position) const {
        auto block = block_at(key, position);
        if constexpr (std::same_as<T, float>) {
            auto share = float_from<31>(block.a);
            return from(share + decltype(share)(0x1p-32f), float_from<24>(block.b));
        } else {
            auto share = double_from(block.first_half());
            return from(decltype(share)(1) - share, double_from(block.second_half()));
        }
    }

  private:
    static constexpr bool is_float = std::same_as<T, float>;
    using bits = std::make_unsigned_t<signed_of_size<sizeof(T)>>;
    static constexpr int mantissa = std::numeric_limits<T>::digits - 1;
    static constexpr T ln2 = std::numbers::ln2_v<T>, pi = std::numbers::pi_v<T>;
    static constexpr bits one = std::bit_cast<bits>(T{1}),
                          root_half = std::bit_cast<bits>(std::numbers::sqrt2_v<T> / 2);

    /// `share` is in (0, 1], and `turn` in [0, 1). Half a circle has all values of the sine.
    template <class V>
    TENFOLD_HD static TENFOLD_FUSED constexpr V from(const V& share, const V& turn) {
        using simd::multiply;
        // share = 2^n (1 + f), and log(1 + f) = 2 atanh(f / (f + 2)).
        using B = decltype(simd::bits_as<bits>(share));
        B moved = simd::bits_as<bits>(share) + B(one - root_half);
        V n = simd::bits_as<T>(simd::shifted_right<mantissa>(moved) |
                               B(one + (bits{mantissa} << mantissa))) -
              V(T{(bits{1} << mantissa) + (one >> mantissa)});
        V f = simd::bits_as<T>((moved & B((bits{1} << mantissa) - 1)) + B(root_half)) - V(1);
        V s = f / (f + V(2)), angle = multiply(turn - V(T{0.5}), V(T{pi}));
        V square = multiply(n, V(-2 * ln2)) - multiply(s, atanh_terms<0>(multiply(s, s)));
        return multiply(multiply(simd::sqrt(square), angle),
                        sine_terms<0>(multiply(angle, angle), 1));
    }

    /// Taylor's series of 4 atanh(x) / x and of sin(x) / x, from term K on, given x^2.
    template <int K, class V>
    TENFOLD_HD static TENFOLD_FUSED constexpr V atanh_terms(const V& square) {
        if constexpr (K == (is_float ? 4 : 9)) return V(T{4} / (2 * K + 1));
        else return V(T{4} / (2 * K + 1)) + simd::multiply(square, atanh_terms<K + 1>(square));
    }
    template <int K, class V>
    TENFOLD_HD static TENFOLD_FUSED constexpr V sine_terms(const V& square, double term) {
        if constexpr (K == (is_float ? 6 : 10)) return V(static_cast<T>(term));
        else
            return V(static_cast<T>(term)) +
                   simd::multiply(square,
                                  sine_terms<K + 1>(square, -term / ((2 * K + 2) * (2 * K + 3))));
    }
};

/// A number below the second operand.
struct below_fn : draw_fn {
    static constexpr const char* name = "integers";
    template <class P, class W>
    TENFOLD_HD TENFOLD_FUSED constexpr W operator()(const P& position, const W& count) const {
        return block_at(key, position).below(count);
    }
};

/// Each element's row-major position in a shape.
template <class... Ns> constexpr auto positions_in(const char* op, const Ns&... ns) {
    const auto extents = checked_extents<char>(op, ns...);
    return index_node(extents, extents.strides());
}

constexpr random::key derived_key(random::key of, index_t number, purpose use) {
    return random::key(block_at(of, number, use).first_half());
}

} // namespace detail::inline TENFOLD_ABI

namespace random::inline TENFOLD_ABI {

/// The four words that the generator, Philox4x32-10, gives for a counter. The low half of the seed
/// is its first word of key.
constexpr std::array<std::uint32_t, 4> philox(const std::array<std::uint32_t, 4>& counter, key of) {
    const auto [a, b, c, d] =
        detail::philox_block<std::uint64_t>{counter[0], counter[1], counter[2], counter[3]}.mixed(
            of.seed);
    return {static_cast<std::uint32_t>(a), static_cast<std::uint32_t>(b),
            static_cast<std::uint32_t>(c), static_cast<std::uint32_t>(d)};
}

/// New keys, whose numbers are independent of each other's and of this one's.
template <std::size_t Count = 2> constexpr std::array<key, Count> split(key of) {
    std::array<key, Count> keys;
    for (index_t k = 0; key & each : keys)
        each = detail::derived_key(of, k++, detail::purpose::split);
    return keys;
}

/// A new key for each number, such as that of a step in a loop.
template <detail::integer I> constexpr key fold_in(key of, I number) {
    return detail::derived_key(of, static_cast<index_t>(number), detail::purpose::fold_in);
}

/// Numbers in [0, 1), of a float up to `double`. They have no more bits than T, so that none is
/// rounded up to 1.
/// @like generated extents
template <detail::drawn_real T = double, class... Ns>
    requires detail::shape_like<Ns...>
constexpr auto uniform(key of, const Ns&... extents) {
    return detail::result_for<T>(detail::make_map(detail::uniform_fn<T>{{{}, of}},
                                                  detail::positions_in("uniform", extents...)));
}

/// Normally distributed numbers, of mean 0 and variance 1, and of a float up to `double`.
/// @like generated extents
template <detail::drawn_real T = double, class... Ns>
    requires detail::shape_like<Ns...>
constexpr auto normal(key of, const Ns&... extents) {
    return detail::result_for<T>(
        detail::make_map(detail::normal_fn<detail::computed_t<T>>{{{}, of}},
                         detail::positions_in("normal", extents...)));
}

/// Integers from `low` up to but not including `high`.
/// @like generated extents
/// @throws value_error if that range is empty, or does not fit T.
template <detail::integer T = index_t, detail::integer Low, detail::integer High, class... Ns>
    requires detail::shape_like<Ns...>
constexpr auto integers(key of, Low low, High high, const Ns&... extents) {
    if (std::cmp_greater_equal(+low, +high))
        detail::fail<value_error>("integers: the range from ", low, " to ", high, " is empty");
    if (std::cmp_less(+low, +detail::simd::lowest<T>) ||
        std::cmp_greater(high - 1, +detail::simd::highest<T>))
        detail::fail<value_error>("integers: the range from ", low, " to ", high,
                                  " does not fit the type of the result");
    const auto first = static_cast<std::uint64_t>(+low);
    return tenfold::cast<T>(tenfold::add(
        detail::make_map(detail::below_fn{{{}, of}}, detail::positions_in("integers", extents...),
                         detail::scalar_node(static_cast<std::uint64_t>(+high) - first)),
        first));
}

template <detail::drawn_real T = double, std::size_t N>
constexpr auto uniform(key of, const detail::any_integer (&extents)[N]) {
    return random::uniform<T>(of, detail::to_array(extents));
}
template <detail::drawn_real T = double, std::size_t N>
constexpr auto normal(key of, const detail::any_integer (&extents)[N]) {
    return random::normal<T>(of, detail::to_array(extents));
}
template <detail::integer T = index_t, detail::integer Low, detail::integer High, std::size_t N>
constexpr auto integers(key of, Low low, High high, const detail::any_integer (&extents)[N]) {
    return random::integers<T>(of, low, high, detail::to_array(extents));
}

} // namespace random::inline TENFOLD_ABI
} // namespace tenfold
