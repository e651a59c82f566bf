// A reduction over a short vector with gathers, such as a row of a sparse matrix, follows the
// indices in its own loop. To copy first what they name takes several times as long.
#pragma once

#include <tenfold/cpu/kernels/small.hpp>
#include <tenfold/cpu/light/limits.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

template <node N>
inline constexpr bool follows_indices = reduces_vector<N> && census_of<N>.has(node_kind::gather);

/// Element k of a node with one axis or none, which may be broadcast.
template <node N> TENFOLD_INLINE value_t<N> element_of(const N& n, [[maybe_unused]] index_t k) {
    using enum node_kind;
    if constexpr (N::tag == scalar) {
        return n.value;
    } else if constexpr (N::tag == step) {
        return element_of(n.child, k);
    } else if constexpr (N::tag == map) {
        return n.children.unpack([&](const auto&... children) TENFOLD_ALWAYS_INLINE {
            return n.function(element_of(children, k)...);
        });
    } else {
        const auto position = [&](const auto& strides) TENFOLD_ALWAYS_INLINE {
            if constexpr (rank_v<N> == 0) return index_t{0};
            else return n.size() == 1 ? 0 : k * strides[0];
        };
        if constexpr (N::tag == operand) {
            return n.elements().first[position(n.elements().strides)];
        } else {
            auto unit = n.map.origin; // the source's own strides
            for (index_t& stride : unit) stride = 1;
            const index_t at = n.map.offset(unit) + position(n.map.strides(unit));
            if constexpr (N::tag == reindex) return element_of(n.child, at);
            else return element_of(n.source(), at + n.range.checked(element_of(n.indices(), k)));
        }
    }
}

/// Returns whether the node is such a reduction, and has run.
template <node N, node Target>
TENFOLD_INLINE bool try_lookups([[maybe_unused]] const action& how, [[maybe_unused]] const N& n,
                                [[maybe_unused]] const Target& to) {
    if constexpr (follows_indices<N>) {
        using reducer = decltype(N::reducer);
        const index_t size = n.child.size();
        if (!how.runs() || size > least(reducer::chain, few_elements) || to.size() != 1)
            return false;
        typename reducer::input_type sample{};
        if (reducer::needs_sample && size > 0) sample = element_of(n.child, 0);
        auto partial = n.reducer.start(sample);
        for (index_t k = 0; k < size; step_singly(k))
            partial = n.reducer.add(partial, element_of(n.child, k), k);
        *to.first = finish_chain(n.reducer, partial, size);
        return true;
    } else {
        return false;
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
