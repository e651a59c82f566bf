// A range of addresses. Most statements need no more than these to rule out overlap.
#pragma once

#include <tenfold/expr/leaves.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// The end is excluded.
struct byte_range {
    index_t begin, end;

    static TENFOLD_INLINE byte_range of(const void* element, index_t size, index_t offset = 0) {
        return {address_of(element) + offset * size, address_of(element) + (offset + 1) * size};
    }
    TENFOLD_INLINE bool meets(byte_range other) const {
        return begin < other.end && other.begin < end;
    }
};

/// The bytes that strided elements lie in.
template <std::convertible_to<int> Rank>
TENFOLD_INLINE byte_range reach(const void* first, index_t size, Rank rank, const index_t* stride,
                                const index_t* extent) {
    index_t total = 0, signs = 0, below = 0;
    for_each_index(rank, [&](int k) TENFOLD_ALWAYS_INLINE {
        total += stride[k] * (extent[k] - 1), signs |= stride[k];
    });
    if (signs < 0) [[unlikely]]
        for_each_index(rank, [&](int k) TENFOLD_ALWAYS_INLINE {
            below += least(stride[k], 0) * (extent[k] - 1);
        });
    return {address_of(first) + below * size, address_of(first) + (total - below + 1) * size};
}

template <node N> TENFOLD_INLINE byte_range reach_of(const N& operand) {
    return reach(operand.first, sizeof(value_t<N>), static_count<rank_v<N>>{},
                 operand.strides.begin(), shape_of(operand).begin());
}

} // namespace tenfold::detail::inline TENFOLD_ABI
