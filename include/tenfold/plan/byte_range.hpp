// A range of addresses, for the tests of overlap.
#pragma once

#include <tenfold/core/aggregates.hpp>
#include <tenfold/simd/target.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// The end is excluded.
struct byte_range {
    index_t begin, end;

    static TENFOLD_INLINE byte_range of(const void* element, index_t size, index_t offset = 0) {
        return {address_of(element) + offset * size, address_of(element) + (offset + 1) * size};
    }
    /// What `count` copies cover, each `step` bytes after the last.
    TENFOLD_INLINE byte_range extended(index_t step, index_t count) const {
        const index_t last = step * (count - 1);
        if (step < 0) [[unlikely]]
            return {begin + last, end};
        return {begin, end + last};
    }
    TENFOLD_INLINE bool meets(byte_range other) const {
        return begin < other.end && other.begin < end;
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
