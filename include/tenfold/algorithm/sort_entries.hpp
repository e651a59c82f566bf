// The sort of entries on one thread, which serves every type of key. An entry packs a key's
// leading bits and its position, which makes the sort stable. Keys that agree in those bits are
// sorted again by the rest.
#pragma once

#include <tenfold/algorithm/radix.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

inline void sort_entries(const unsorted_entries& all, in_one_piece alone) {
    std::vector<unsorted_entries> waiting;
    const auto take = [&](const unsorted_entries& part) {
        if (part.is_short()) simd::sort_few(part.entries, part.count, part.home);
        else waiting.push_back(part);
    };
    if (all.is_short()) return take(all);
    for (distribute(all, alone, take); !waiting.empty();) {
        const unsorted_entries part = waiting.back();
        waiting.pop_back();
        distribute(part, alone, take);
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI
