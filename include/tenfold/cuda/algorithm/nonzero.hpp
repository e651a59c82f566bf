// The device's part of nonzero and masked_select.
#pragma once

#include <tenfold/algorithm/nonzero.hpp>
#include <tenfold/cuda/policy.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// Writes a row-major position as row k of the indices.
template <int Rank> struct write_indices {
    index_t* rows;
    array<radix, Rank> shape;

    TENFOLD_DEVICE void operator()(index_t k, index_t position) const {
        TENFOLD_UNROLL
        for (int axis = Rank - 1; axis > 0; --axis)
            rows[k * Rank + axis] = shape[axis].take_digit(position);
        rows[k * Rank] = position;
    }
};

/// It waits for the stream, as the count sizes the result.
template <device_runtime Runtime, expression Mask>
auto true_indices(by_policy, const policy<Runtime>& on, [[maybe_unused]] const Mask& mask) {
    constexpr int rank = rank_v<Mask>;
    using extents_type = extents<dyn, rank>;
    using result_type = tensor_under_t<policy<Runtime>, index_t, extents_type>;
    if constexpr (statically_empty<Mask>) {
        return result_type();
    } else {
        if (mask.empty()) return result_type();
        const temporary<bool, Runtime> flags(on.runtime, mask.size());
        tenfold::assign(on, flags.view(shape_of(mask)), mask);
        const index_t count = on.item(tenfold::sum(flags.view(dims<1>{mask.size()})));
        result_type result(uninitialized_t{}, extents_type(dims<2>{count, rank}), on);
        if constexpr (rank > 0)
            if (!result.empty())
                on.runtime.select(
                    flags.data(), mask.size(),
                    write_indices<rank>{data_of(result), radices_of<rank>(shape_of(mask), rank)});
        return result;
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
