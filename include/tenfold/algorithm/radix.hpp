// The stable order of a line of unsigned keys, and the selection of its smallest.
#pragma once

#include <tenfold/core/arena.hpp>
#include <tenfold/simd/target.hpp>

#include <algorithm>
#include <bit>
#include <memory>
#include <span>
#include <vector>

namespace tenfold::detail::inline TENFOLD_ABI {

/// Runs the passes of a sort over a line in one piece. A policy's threads can take `pieces`
/// instead.
struct in_one_piece {
    static constexpr index_t pieces = 1, most_pieces = 1;
    template <std::invocable<index_t> F> void operator()(F f) const { f(0); }
};

/// Sorts by only the leading bits in which the keys differ: a few more than it takes to count them.
/// That leaves short runs, or ones with a narrower range, which are sorted in the same way.
template <std::unsigned_integral Key> class radix_sorter {
  public:
    struct entry {
        std::uint32_t prefix, at;
    };
    static constexpr index_t longest = UINT32_MAX;

    explicit radix_sorter(index_t length)
        : length_(length),
          keys_(std::make_unique_for_overwrite<Key[]>(static_cast<std::size_t>(length))),
          entries_(std::make_unique_for_overwrite<entry[]>(2 * static_cast<std::size_t>(length))) {
        ask_for_huge_pages(keys_.get(), length * index_t{sizeof(Key)});
        ask_for_huge_pages(entries_.get(), 2 * length * index_t{sizeof(entry)});
    }

    /// Calls put(rank, k) for each k below the length, given key_of(k).
    template <std::invocable<index_t> KeyOf, std::invocable<index_t, index_t> Put, class Split>
    void sort(KeyOf key_of, Put put, const Split& split) const {
        Key* const keys = keys_.get();
        entry* const order = entries_.get();
        for_ranges(split, length_, [=](index_t, index_t begin, index_t end) {
            for (index_t k = begin; k < end; ++k) {
                keys[k] = key_of(k);
                order[k].at = static_cast<std::uint32_t>(k);
            }
        });
        sort_run(order, length_, split);
        for_ranges(split, length_, [=](index_t, index_t begin, index_t end) {
            for (index_t k = begin; k < end; ++k) put(k, order[k].at);
        });
    }

  private:
    static constexpr int spare_bits = 10, most_digit_bits = 11, group = 16;
    static constexpr index_t short_run = sizeof(Key) == 4 ? 160 : 112;

    index_t length_;
    std::unique_ptr<Key[]> keys_;
    std::unique_ptr<entry[]> entries_; ///< and as many again for the other side of a pass

    static int width_of(std::integral auto value) {
        return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(value)));
    }

    template <class Split, class F> static void for_ranges(const Split& split, index_t count, F f) {
        split([&](index_t p) { f(p, count * p / split.pieces, count * (p + 1) / split.pieces); });
    }

    /// An entry's rank is the number that go before it, which takes no branch to count.
    void sort_short_run(entry* run, int count) const {
        using comparable = std::make_signed_t<Key>; // which more processors compare in lanes
        array<comparable, short_run> keys;
        array<entry, short_run> before;
        for (int k = 0; k < count; ++k) {
            before[k] = run[k];
            keys[k] = static_cast<comparable>(keys_[run[k].at] ^ ~(~Key{0} >> 1));
        }
        std::fill(keys.begin() + count, keys.begin() + round_up(count, group), 0);
        array<std::uint8_t, short_run> equals; // of each rank so far
        std::fill_n(equals.begin(), round_up(count, group), 0);
        for (int first = 0; first < count; first += group) {
            comparable ranks[group]{};
            for (int j = 0; j < count; ++j) {
                for (int k = 0; k < group; ++k) ranks[k] += keys[j] < keys[first + k] ? 1 : 0;
            }
            for (int k = 0; k < least(count - first, group); ++k)
                run[ranks[k] + equals[ranks[k]]++] = before[first + k];
        }
    }

    template <class Split>
    void sort_run(entry* const run, index_t count, const Split& split) const {
        if (count <= 3) {
            for (index_t k = 0; k < 2 * count - 3; ++k)
                if (entry* const pair = run + k % 2; keys_[pair[1].at] < keys_[pair[0].at])
                    std::swap(pair[0], pair[1]);
            return;
        }
        if (count <= short_run) return sort_short_run(run, static_cast<int>(count));
        const Key* const keys = keys_.get();
        array<Key, Split::most_pieces> lows, highs;
        for_ranges(split, count, [&, keys, run](index_t piece, index_t begin, index_t end) {
            Key low = keys[run[begin].at], high = low;
            for (index_t k = begin + 1; k < end; ++k) {
                low = std::min(low, keys[run[k].at]);
                high = std::max(high, keys[run[k].at]);
            }
            lows[piece] = low;
            highs[piece] = high;
        });
        const Key low = *std::min_element(lows.begin(), lows.begin() + split.pieces),
                  high = *std::max_element(highs.begin(), highs.begin() + split.pieces);
        if (low == high) return;
        const int range = width_of(high - low), widest = least(width_of(count), most_digit_bits);
        const int passes = (least(least(range, 32), width_of(count) + spare_bits) - 1) / widest + 1;
        const int bits = least(least(range, 32), passes * widest), dropped = range - bits;
        for_ranges(split, count, [=](index_t, index_t begin, index_t end) {
            for (index_t k = begin; k < end; ++k)
                run[k].prefix = static_cast<std::uint32_t>((keys[run[k].at] - low) >> dropped);
        });

        const int digit_bits = (bits - 1) / passes + 1;
        entry *from = run, *to = run + length_;
        for (int pass = 0; pass < passes; ++pass, std::swap(from, to))
            distribute(from, to, count, pass * digit_bits, digit_bits, split);
        if (from != run)
            for_ranges(split, count, [=](index_t, index_t begin, index_t end) {
                std::copy(from + begin, from + end, run + begin);
            });
        if (dropped > 0) sort_ties(run, count, split);
    }

    /// Sorts each run of entries with one prefix.
    template <class Split>
    void sort_ties(entry* const all, index_t count, const Split& split) const {
        const auto end_of_run = [all](index_t k, index_t end) {
            while (k < end && all[k].prefix == all[k - 1].prefix) ++k;
            return k;
        };
        array<index_t, Split::most_pieces + 1> bounds{};
        for (index_t piece = 1; piece <= split.pieces; ++piece)
            bounds[piece] =
                end_of_run(most(count * piece / split.pieces, bounds[piece - 1]), count);
        split([&](index_t piece) {
            for (index_t k = bounds[piece] + 1, end = bounds[piece + 1]; k < end; ++k) {
                if (all[k].prefix != all[k - 1].prefix) [[likely]]
                    continue;
                const index_t begin = k - 1;
                k = end_of_run(k, end);
                sort_run(all + begin, k - begin, in_one_piece{});
            }
        });
    }

    template <class Split>
    static void distribute(const entry* from, entry* to, index_t count, int shift, int bits,
                           const Split& split) {
        const std::uint32_t mask = (1U << bits) - 1;
        // For each piece, how many it has of each digit, and then where the next of them goes.
        array<std::uint32_t, 1 << most_digit_bits> own;
        std::vector<std::uint32_t> several(
            split.pieces > 1 ? static_cast<std::size_t>(split.pieces << bits) : 0);
        std::uint32_t* const places = split.pieces > 1 ? several.data() : own.begin();
        for_ranges(split, count, [=](index_t piece, index_t begin, index_t end) {
            std::uint32_t* const counts = places + (piece << bits);
            std::fill_n(counts, mask + 1, 0);
            for (index_t k = begin; k < end; ++k) ++counts[from[k].prefix >> shift & mask];
        });
        for (std::uint32_t digit = 0, total = 0; digit <= mask; ++digit)
            for (index_t piece = 0; piece < split.pieces; ++piece)
                total += std::exchange(places[(piece << bits) + digit], total);
        for_ranges(split, count, [=](index_t piece, index_t begin, index_t end) {
            std::uint32_t* const next = places + (piece << bits);
            for (index_t k = begin; k < end; ++k) {
                const entry e = from[k];
                to[next[e.prefix >> shift & mask]++] = e;
            }
        });
    }
};

/// Sorts keys that carry nothing along, by their leading 33 differing bits and then by comparing.
template <integer Key> void sort_keys(Key* const keys, index_t count, Key low, Key high) {
    constexpr int most_passes = 3, most_bits = 11;
    if (count < 256) return std::sort(keys, keys + count);
    using distance = std::make_unsigned_t<Key>;
    const auto above = [low](Key key) {
        return static_cast<distance>(static_cast<distance>(key) - static_cast<distance>(low));
    };
    const int range = static_cast<int>(std::bit_width(above(high))),
              dropped = most(range - most_passes * most_bits, 0);
    const auto spare = std::make_unique_for_overwrite<Key[]>(static_cast<std::size_t>(count));
    ask_for_huge_pages(spare.get(), count * index_t{sizeof(Key)});
    Key *from = keys, *to = spare.get();
    for (int shift = dropped; shift < range; shift += most_bits, std::swap(from, to)) {
        const auto digit = [=](Key key) {
            return static_cast<index_t>(above(key) >> shift) & ((1 << most_bits) - 1);
        };
        array<index_t, 1 << most_bits> next{};
        for (index_t k = 0; k < count; ++k) ++next[digit(from[k])];
        for (index_t total = 0; index_t & place : next) total += std::exchange(place, total);
        for (index_t k = 0; k < count; ++k) to[next[digit(from[k])]++] = from[k];
    }
    if (from != keys) std::copy_n(from, count, keys);
    for (index_t begin = 0, end = 1; dropped > 0 && end < count; begin = end++) {
        while (end < count && above(keys[end]) >> dropped == above(keys[begin]) >> dropped) ++end;
        if (end - begin > 1) std::sort(keys + begin, keys + end);
    }
}

/// Finds the `count` smallest of a line in one pass. It keeps those that beat the worst of the best
/// so far, and weeds them out whenever there are twice too many.
template <std::unsigned_integral Key> class selector {
  public:
    selector(index_t length, index_t count)
        : length_(length), count_(count), room_(2 * count + block) {
        kept_.reserve(static_cast<std::size_t>(room_ + block));
    }

    /// Calls put(rank, k) for those, given key_of(k).
    template <std::invocable<index_t> KeyOf, std::invocable<index_t, index_t> Put>
    void select(KeyOf key_of, Put put) {
        kept_.clear();
        index_t k = 0;
        for (; k < least(count_ + block, length_); ++k) kept_.emplace_back(key_of(k), k);
        for (Key limit = weed(); k < length_;) {
            for (; k + block <= length_; k += block) {
                Key lowest = limit;
                for (index_t j = 0; j < block; ++j) lowest = std::min(lowest, key_of(k + j));
                if (lowest < limit) break;
            }
            for (const index_t end = least(k + block, length_); k < end; ++k)
                if (const Key key = key_of(k); key < limit) kept_.emplace_back(key, k);
            if (std::ssize(kept_) >= room_) limit = weed();
        }
        weed();
        std::ranges::sort(kept_);
        for (index_t rank = 0; const auto& [key, at] : kept_) put(rank++, at);
    }

  private:
    static constexpr index_t block = 16;

    index_t length_, count_, room_;
    std::vector<std::pair<Key, index_t>> kept_;

    Key weed() {
        std::ranges::nth_element(kept_, kept_.begin() + count_ - 1);
        kept_.resize(static_cast<std::size_t>(count_));
        return kept_.back().first;
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
