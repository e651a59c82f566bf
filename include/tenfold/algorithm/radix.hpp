// Sorts entries by their leading digits, until the parts are short enough for a network.
#pragma once

#include <tenfold/simd/simd.hpp>

#include <algorithm>
#include <bit>
#include <vector>

namespace tenfold::detail::inline TENFOLD_ABI {

/// Entries are positive and normal, so their bits have the same order.
using sort_entry = double;
/// Of a number that `to_entry` takes.
inline constexpr int entry_bits = 61;
inline sort_entry to_entry(std::uint64_t bits) {
    return std::bit_cast<sort_entry>(std::uint64_t{1} << entry_bits | bits);
}

inline int width_of(std::integral auto value) {
    return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(value)));
}

/// Runs the passes of a sort over a line in one piece. A policy's threads can take `pieces`
/// instead.
struct in_one_piece {
    static constexpr index_t pieces = 1, most_pieces = 1;
    template <std::invocable<index_t> F> void operator()(F f) const { f(0); }
};

template <class Split, std::invocable<index_t, index_t, index_t> F>
void for_ranges(const Split& split, index_t count, F f) {
    split([&](index_t p) { f(p, count * p / split.pieces, count * (p + 1) / split.pieces); });
}

/// The least and the most of f(k) for k below the count.
template <std::invocable<index_t> F, class Split>
auto range_of(index_t count, F f, const Split& split) {
    array<decltype(f(0)), Split::most_pieces> lows, highs;
    for_ranges(split, count, [&, f](index_t piece, index_t begin, index_t end) {
        auto low = f(begin), high = low;
        for (index_t k = begin; k < end; ++k) {
            const auto value = f(k);
            low = std::min(low, value);
            high = std::max(high, value);
        }
        lows[piece] = low;
        highs[piece] = high;
    });
    return std::pair(*std::min_element(lows.begin(), lows.begin() + split.pieces),
                     *std::max_element(highs.begin(), highs.begin() + split.pieces));
}

/// Entries that are to end up in order at `home`, which is one of their two buffers.
struct unsorted_entries {
    sort_entry *entries, *spare, *home;
    index_t count;

    bool is_short() const { return count <= simd::longest_network<sort_entry>; }
    unsorted_entries between(index_t begin, index_t end) const {
        return {entries + begin, spare + begin, home + begin, end - begin};
    }
};

/// Moves entries into the order of their leading digit, and calls f with each part that is left to
/// sort: the entries of one digit, or of as many as stay short.
template <class Split, std::invocable<unsorted_entries> F>
void distribute(unsorted_entries all, const Split& split, F f) {
    constexpr int most_bits = 11,
                  digits_in_a_part = 32; // so many, as entries are seldom spread evenly
    const auto bits_at = [from = all.entries](index_t k) {
        return std::bit_cast<index_t>(from[k]);
    };
    const auto range = range_of(all.count, bits_at, split);
    const index_t low = range.first, high = range.second;
    if (low == high) {
        std::fill_n(all.home, all.count, std::bit_cast<sort_entry>(low));
        return;
    }
    const int bits =
                  least(width_of(all.count * digits_in_a_part / simd::longest_network<sort_entry>),
                        most_bits),
              shift = most(width_of(high - low) - bits, 0);
    const auto digit = [=](index_t k) { return (bits_at(k) - low) >> shift; };
    const index_t digits = ((high - low) >> shift) + 1;

    // For each piece, how many it has of each digit, and then where the next of them goes.
    array<index_t, 1 << most_bits> own;
    std::vector<index_t> several(split.pieces > 1 ? static_cast<std::size_t>(split.pieces * digits)
                                                  : 0);
    index_t* const places = split.pieces > 1 ? several.data() : own.begin();
    for_ranges(split, all.count, [=](index_t piece, index_t begin, index_t end) {
        index_t* const counts = places + piece * digits;
        std::fill_n(counts, digits, 0);
        for (index_t k = begin; k < end; ++k) ++counts[digit(k)];
    });
    for (index_t d = 0, total = 0; d < digits; ++d)
        for (index_t piece = 0; piece < split.pieces; ++piece)
            total += std::exchange(places[piece * digits + d], total);
    for_ranges(split, all.count, [=](index_t piece, index_t begin, index_t end) {
        index_t* const next = places + piece * digits;
        for (index_t k = begin; k < end; ++k) all.spare[next[digit(k)]++] = all.entries[k];
    });

    std::swap(all.entries, all.spare);
    const index_t* const ends = places + (split.pieces - 1) * digits;
    for (index_t d = 0, begin = 0; d < digits; begin = ends[d++]) {
        while (d + 1 < digits && ends[d + 1] - begin <= simd::longest_network<sort_entry>) ++d;
        f(all.between(begin, ends[d]));
    }
}

TENFOLD_ONCE void sort_entries(const unsorted_entries& all, in_one_piece alone);

/// The pieces share the passes over long parts, and then each takes the others that begin in it.
template <class Split> void sort_entries(const unsorted_entries& all, const Split& split) {
    std::vector<unsorted_entries> parts{all};
    for (std::size_t k = 0; k < parts.size(); ++k)
        if (parts[k].count > all.count / split.pieces)
            distribute(std::exchange(parts[k], all.between(0, 0)), split,
                       [&](const unsorted_entries& part) { parts.push_back(part); });
    for_ranges(split, all.count, [&](index_t, index_t begin, index_t end) {
        for (const unsorted_entries& part : parts)
            if (part.home >= all.home + begin && part.home < all.home + end)
                sort_entries(part, in_one_piece{});
    });
}

} // namespace tenfold::detail::inline TENFOLD_ABI
