// Numbers for each axis of a stage. Axes count from the last one here: that way broadcasting moves
// nothing.
#pragma once

#include <tenfold/core/axes.hpp>
#include <tenfold/simd/target.hpp>

#include <cstring>

namespace tenfold::detail::inline TENFOLD_ABI {

/// A stage's axes, plus one that tiling splits in two, plus two that pad a nest to what a kernel
/// takes.
inline constexpr int max_loops = max_rank + 3;
using loop_dims = dims<max_loops>;
using axis_numbers = array<int, max_rank>;
inline constexpr int none = -1;

// In halves, which are a few vector moves, where the whole would be a call.
inline constexpr std::size_t half_of_axes = max_rank / 2 * sizeof(index_t);
TENFOLD_INLINE void assign_axes(loop_dims& to, const loop_dims& from) {
    std::memcpy(&to[0], &from[0], half_of_axes);
    std::memcpy(&to[max_rank / 2], &from[max_rank / 2], half_of_axes);
}
TENFOLD_INLINE void clear_axes(loop_dims& to) {
    std::memset(&to[0], 0, half_of_axes);
    std::memset(&to[max_rank / 2], 0, half_of_axes);
}

/// A shape in the user's order of axes.
struct shape_ref {
    const index_t* extents;
    int rank;

    shape_ref(const index_t* first, int count) : extents(first), rank(count) {}
    template <index_t Rank>
    shape_ref(const array<index_t, Rank>& shape) : extents(shape.begin()), rank(Rank) {}

    loop_dims from_last() const {
        loop_dims result;
        clear_axes(result);
        for (int k = 0; k < rank; ++k) result[k] = extents[rank - 1 - k];
        return result;
    }
};

inline axis_set axes_from_last(axis_set axes, int rank) {
    axis_set result = 0;
    for (int k = 0; k < rank; ++k)
        if (contains(axes, k)) result |= axis_bit(rank - 1 - k);
    return result;
}

} // namespace tenfold::detail::inline TENFOLD_ABI
