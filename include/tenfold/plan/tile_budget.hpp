// What a back end's caches allow the tiles of a graph.
#pragma once

#include <tenfold/simd/target.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

struct tile_budget {
    double tile_bytes;     ///< the intermediate results that a tile aims for
    double scratch_bytes;  ///< the most for those, or for the input that its stages share
    double cached_bytes;   ///< a tensor up to this size costs little to read again
    index_t long_run;      ///< contiguous elements that stream from memory at full speed
    index_t short_run;     ///< and the fewest that are worth a kernel's call
    index_t product_side;  ///< the rows or columns that repay packing a product's other factor
    int recomputed_stages; ///< the most that run again to spare a buffer past `scratch_bytes`

    // For tiles with halos. Prices are in loads or stores of one element in cache.
    double halo_bytes;         ///< the intermediate results that such a tile aims for
    double largest_halo_bytes; ///< and the most, where halos are wide
    double memory_price;       ///< of storing an element out of cache, and reading it back
    index_t row_price;         ///< the elements that take as long as the ends of a row
    int deepest_group; ///< the most stages that are tried at once, so that planning is linear
};

} // namespace tenfold::detail::inline TENFOLD_ABI
