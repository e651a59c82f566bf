// nonzero, nonzero_tuple and masked_select.
#pragma once

#include <tenfold/algorithm/eager.hpp>
#include <tenfold/ops/gather.hpp>

#include <bit>
#include <cstring>

/// @page eager

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// Bit k is `flags[k]`, for up to 64 of them.
TENFOLD_INLINE std::uint64_t bits_of(const bool* flags, index_t count) {
#ifdef TENFOLD_HAS_SIMD
    if (count == 64) return simd::lane_bits(simd::width<64, std::int8_t>::load(flags));
#endif
    std::uint64_t bits = 0;
    index_t k = 0;
    for (; std::endian::native == std::endian::little && k + 8 <= count; k += 8) {
        std::uint64_t bytes = 0;
        std::memcpy(&bytes, flags + k, 8);
        bits |= bytes * 0x0102040810204080 >> 56 << k; // the product has byte j in bit 56 + j
    }
    for (; k < count; ++k) bits |= std::uint64_t{flags[k]} << k;
    return bits;
}

inline index_t count_true(const bool* flags, index_t count) {
    index_t total = 0;
    for (index_t k = 0; k < count; k += 64)
        total += std::popcount(bits_of(flags + k, least(count - k, 64)));
    return total;
}

/// Calls f(an index, the flags from there on as bits) for the elements [begin, end) of a row-major
/// mask. No word goes past the end of its row.
template <index_t Rank, std::invocable<dims<Rank>, std::uint64_t> F>
TENFOLD_INLINE void for_each_word(const bool* mask, const array<index_t, Rank>& shape,
                                  index_t begin, index_t end, F f) {
    dims<Rank> index{};
    for (index_t k = Rank - 1, rest = begin; k >= 0; rest /= shape[k--]) index[k] = rest % shape[k];
    for (const index_t length = shape[Rank - 1]; begin < end;) {
        const index_t count = least(least(end - begin, length - index[Rank - 1]), 64);
        f(index, bits_of(mask + begin, count));
        begin += count;
        index[Rank - 1] += count;
        if (index[Rank - 1] < length) continue;
        index[Rank - 1] = 0;
        TENFOLD_UNROLL
        for (index_t k = Rank - 2; k >= 0; --k) {
            if (++index[k] < shape[k]) break;
            index[k] = 0;
        }
    }
}

/// Writes the indices of the true elements among those.
template <index_t Rank>
void write_true_indices(const bool* mask, const array<index_t, Rank>& shape, index_t begin,
                        index_t end, index_t* out) {
    for_each_word(mask, shape, begin, end, [out](dims<Rank> index, std::uint64_t bits) mutable {
        for (; bits != 0; bits &= bits - 1) {
            TENFOLD_UNROLL
            for (int k = 0; k < Rank - 1; ++k) *out++ = index[k];
            *out++ = index[Rank - 1] + std::countr_zero(bits);
        }
    });
}

/// Counts the true elements of each chunk, allocates exactly, and then fills in each chunk's rows.
template <host_policy Policy, index_t Rank>
auto indices_of_flags(const Policy& policy, const bool* mask, const array<index_t, Rank>& shape) {
    constexpr index_t most_chunks = 256;
    const index_t size = product(shape);
    const index_t chunk = round_up(most(divide_up(size, most_chunks), 1 << 14), 64),
                  chunks = divide_up(size, chunk);
    dims<most_chunks + 1> before;
    before[0] = 0;
    policy.for_each(chunks, size / 8, [&](index_t k) {
        before[k + 1] = count_true(mask + k * chunk, least(chunk, size - k * chunk));
    });
    for (index_t k = 0; k < chunks; ++k) before[k + 1] += before[k];

    auto result = tenfold::empty<index_t>(before[chunks], fixed<Rank>);
    if constexpr (Rank > 0)
        policy.for_each(chunks, size, [&](index_t k) {
            write_true_indices(mask, shape, k * chunk, least((k + 1) * chunk, size),
                               result.data() + before[k] * Rank);
        });
    return result;
}

template <host_policy Policy, expression Mask>
auto true_indices(by_policy, const Policy& policy, const Mask& mask) {
    const auto flags = evaluated_aside(policy, mask);
    return indices_of_flags(policy, flags.data(), shape_of(flags));
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// A `tensor<int64_t, dyn, rank>` with the indices of the elements that are not zero, one to a row,
/// in row-major order.
template <detail::local_policy Policy, expression X>
auto nonzero(const Policy& policy, const X& x) {
    return true_indices(detail::by_policy{}, policy, detail::hold_as<bool>(x));
}

/// The indices of `nonzero` as one vector for each axis, in a class derived from `std::array`. Rank
/// 0 counts as a vector of one element.
template <detail::local_policy Policy, expression X>
auto nonzero_tuple(const Policy& policy, const X& x) {
    if constexpr (detail::rank_v<X> == 0) {
        return tenfold::nonzero_tuple(policy, tenfold::flatten(detail::hold(x)));
    } else {
        const auto found = detail::transient(policy, tenfold::nonzero(policy, x));
        detail::tensor_list<detail::tensor_under_t<Policy, index_t, detail::extents<dyn>>,
                            X::rank()>
            result;
        for (std::size_t k = 0; k < X::rank(); ++k) tenfold::assign(policy, result[k], found(_, k));
        return result;
    }
}

/// A vector of the elements of x where a mask of bools is true, in row-major order. Only those are
/// computed.
/// @like broadcast
template <detail::local_policy Policy, expression X, expression Mask>
detail::tensor_under_t<Policy, detail::value_t<X>, detail::extents<dyn>>
masked_select(const Policy& policy, const X& x, const Mask& mask) {
    static_assert(detail::is_true<std::same_as<detail::value_t<Mask>, bool>>,
                  "tenfold: a mask must hold bools");
    detail::require_broadcastable<detail::extents_t<X>, detail::extents_t<Mask>>();
    constexpr int rank = detail::most(detail::rank_v<X>, detail::rank_v<Mask>);
    const auto joint = detail::broadcast_shapes<rank>("masked_select", detail::shape_of(x),
                                                      detail::shape_of(mask));
    std::array<index_t, std::size_t{rank}> shape{};
    std::copy(joint.begin(), joint.end(), shape.begin());

    const auto found = detail::transient(
        policy, tenfold::nonzero(
                    policy, tenfold::flatten(tenfold::broadcast_to(detail::hold(mask), shape))));
    return tenfold::eval(
        policy, tenfold::take(tenfold::flatten(tenfold::broadcast_to(detail::hold(x), shape)),
                              found(_, 0), 0));
}

template <expression X> auto nonzero(const X& x) {
    return tenfold::nonzero(detail::policy_for<X>, x);
}
template <expression X> auto nonzero_tuple(const X& x) {
    return tenfold::nonzero_tuple(detail::policy_for<X>, x);
}
template <expression X, expression Mask> auto masked_select(const X& x, const Mask& mask) {
    return tenfold::masked_select(detail::policy_for<X, Mask>, x, mask);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
