// On the light way, a gather copies what it reads of each operand to scratch.
#pragma once

#include <tenfold/cpu/kernels/small.hpp>
#include <tenfold/cpu/light/loops.hpp>
#include <tenfold/plan/operands.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Calls f with two positions for each index of a shape, in row-major order. Its first Done axes
/// are set.
template <int Done = 0, index_t Rank, class F>
TENFOLD_INLINE void for_each_pair(const array<index_t, Rank>& shape, const light_operand& a,
                                  const light_operand& b, const F& f, index_t in_a = 0,
                                  index_t in_b = 0) {
    if constexpr (Done == Rank) f(in_a, in_b);
    else
        for (index_t k = 0; k < shape[Done]; step_singly(k))
            for_each_pair<Done + 1>(shape, a, b, f, in_a + k * a.stride[Rank - 1 - Done],
                                    in_b + k * b.stride[Rank - 1 - Done]);
}

/// The first operand holds the indices. Unless it `reads`, the copies are not filled.
template <node N>
TENFOLD_INLINE void gather_operands(const N& n, light_operand* indices, light_operand* end,
                                    arena& memory, bool reads) {
    constexpr int rank = rank_v<N>, source_rank = rank_v<decltype(n.source())>;
    const auto* const values = static_cast<const index_t*>(indices->data);
    if (reads && indices + 1 == end)
        for_each_pair(shape_of(n), *indices, *indices,
                      [&](index_t at, index_t)
                          TENFOLD_ALWAYS_INLINE { n.range.checked(values[at]); });
    const auto dense = row_major_strides(shape_of(n));
    TENFOLD_UNROLL
    for (light_operand* o = indices + 1; o != end; ++o) {
        index_t scale = 0;
        for_each_index(static_count<source_rank>{}, [&](int k) TENFOLD_ALWAYS_INLINE {
            scale += k == n.axis ? o->stride[source_rank - 1 - k] : 0;
        });
        const index_t size = o->element->size;
        const void* const from = advanced(o->data, push_map(n.map, o->stride) * size);
        std::byte* to = memory.allocate(n.size() * size);
        o->data = to;
        const auto copy = [&](index_t at, index_t position) TENFOLD_ALWAYS_INLINE {
            std::memcpy(std::exchange(to, to + size),
                        advanced(from, (position + n.range.checked(values[at]) * scale) * size),
                        static_cast<std::size_t>(size));
        };
        if (reads) for_each_pair(shape_of(n), *indices, *o, copy);
        for_each_index(static_count<rank>{}, [&](int k) TENFOLD_ALWAYS_INLINE {
            o->stride[rank - 1 - k] = shape_of(n)[k] == 1 ? 0 : dense[k];
        });
    }
    for_each_index(static_count<rank>{}, [&](int k) TENFOLD_ALWAYS_INLINE {
        indices->stride[k] = 0;
    }); // no kernel reads them
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
