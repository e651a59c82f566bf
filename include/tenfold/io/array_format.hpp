// What a file says of an array in it.
#pragma once

#include <tenfold/core/extents.hpp>
#include <tenfold/io/file.hpp>

#include <vector>

namespace tenfold::detail {

/// The kind of bfloat16. NumPy has none, so JAX stores it as two raw bytes, under this letter.
inline constexpr char brain_float = 'V';

struct array_format {
    std::string dtype; ///< as the file spells it
    char kind = 0;     ///< NumPy's b, i, u, f or c, or `brain_float`; 0 for any other
    index_t item_size = 0;
    bool is_swapped = false;
    bool fortran_order = false;
    int rank = 0;
    dims<max_rank> shape{};

    std::vector<index_t> extents() const { return {shape.begin(), shape.begin() + rank}; }

    /// Those of its elements, which must fit 64 bits as any type.
    index_t checked_bytes(const file& source) const {
        index_t widest = 16, bytes = item_size;
        for (int k = 0; k < rank; ++k) {
            if (!multiply_checked(widest, most(shape[k], 1)))
                source.refuse("its shape ", number_list{shape.begin(), rank},
                              " is too large: its size overflows 64 bits");
            bytes *= shape[k];
        }
        return bytes;
    }
};

} // namespace tenfold::detail
