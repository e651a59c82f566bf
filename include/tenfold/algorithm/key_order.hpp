// The stable order of a line of unsigned keys, and the selection of its smallest.
#pragma once

#include <tenfold/algorithm/radix.hpp>
#include <tenfold/core/arena.hpp>

#include <algorithm>
#include <bit>
#include <memory>
#include <vector>

namespace tenfold::detail::inline TENFOLD_ABI {

/// Sorts entries that hold the leading bits of a key above its position. Where
/// those bits are not all that differ, each run of equal ones is sorted again in the same way.
template <std::unsigned_integral Key> class key_sorter {
  public:
    explicit key_sorter(index_t length)
        : length_(length), position_bits_(width_of(length - 1)),
          entries_(
              std::make_unique_for_overwrite<sort_entry[]>(2 * static_cast<std::size_t>(length))) {
        ask_for_huge_pages(entries_.get(), 2 * length * index_t{sizeof(sort_entry)});
    }

    /// Calls put(rank, k) for each rank below `count`, given key_of(k).
    template <std::invocable<index_t> KeyOf, std::invocable<index_t, index_t> Put, class Split>
    void sort(KeyOf key_of, index_t count, Put put, const Split& split) const {
        sort_run(entries_.get(), length_, key_of, [](index_t k) { return k; }, split);
        for_ranges(split, count,
                   [put, at = positions_in(entries_.get())](index_t, index_t begin, index_t end) {
                       for (index_t k = begin; k < end; ++k) put(k, at(k));
                   });
    }

  private:
    index_t length_;
    int position_bits_;
    std::unique_ptr<sort_entry[]> entries_; ///< and as many spare ones

    struct positions {
        const sort_entry* entries;
        index_t mask;
        index_t operator()(index_t k) const { return std::bit_cast<index_t>(entries[k]) & mask; }
    };
    positions positions_in(const sort_entry* entries) const {
        return {entries, (index_t{1} << position_bits_) - 1};
    }

    /// Fills a run with the entries of the positions at(k), in order.
    template <class KeyOf, class At, class Split>
    void sort_run(sort_entry* const run, index_t count, KeyOf key_of, At at,
                  const Split& split) const {
        const int room = entry_bits - position_bits_;
        const auto key = [=](index_t k) { return key_of(at(k)); };
        const auto range = room < std::numeric_limits<Key>::digits
                               ? range_of(count, key, split)
                               : std::pair<Key, Key>(0, ~Key{0});
        const Key low = range.first, high = range.second;
        const int dropped = most(width_of(high - low) - room, 0);
        for_ranges(split, count, [=, shift = position_bits_](index_t, index_t begin, index_t end) {
            for (index_t k = begin; k < end; ++k)
                run[k] = to_entry(std::uint64_t{key(k) - low} >> dropped << shift |
                                  static_cast<std::uint64_t>(at(k)));
        });
        if (low != high) sort_entries({run, run + length_, run, count}, split);
        if (dropped > 0) sort_ties(run, count, key_of, split);
    }

    template <class KeyOf, class Split>
    void sort_ties(sort_entry* const all, index_t count, KeyOf key_of, const Split& split) const {
        const auto is_tie = [all, shift = position_bits_](index_t k) {
            return (std::bit_cast<index_t>(all[k]) ^ std::bit_cast<index_t>(all[k - 1])) >> shift ==
                   0;
        };
        const auto end_of_run = [=](index_t k, index_t end) {
            while (k < end && is_tie(k)) ++k;
            return k;
        };
        array<index_t, Split::most_pieces + 1> bounds{};
        for (index_t piece = 1; piece <= split.pieces; ++piece)
            bounds[piece] =
                end_of_run(most(count * piece / split.pieces, bounds[piece - 1]), count);
        split([&](index_t piece) {
            for (index_t k = bounds[piece] + 1, end = bounds[piece + 1]; k < end; ++k) {
                if (!is_tie(k)) [[likely]]
                    continue;
                const index_t begin = k - 1;
                k = end_of_run(k, end);
                sort_run(all + begin, k - begin, key_of, positions_in(all + begin), in_one_piece{});
            }
        });
    }
};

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
