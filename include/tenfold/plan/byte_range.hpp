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
        return {begin + least(step * (count - 1), 0), end + most(step * (count - 1), 0)};
    }
    TENFOLD_INLINE bool meets(byte_range other) const {
        return begin < other.end && other.begin < end;
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
