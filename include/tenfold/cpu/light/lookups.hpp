// A reduction over a short vector with gathers, such as a row of a sparse matrix, follows the
// indices in its own loop. To copy first what they name takes several times as long.
#pragma once

#include <tenfold/cpu/kernels/small.hpp>
#include <tenfold/cpu/light/limits.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

template <node N>
inline constexpr bool follows_indices = reduces_vector<N> && census_of<N>.has(node_kind::gather);

/// Evenly spaced positions.
struct progression {
    index_t first = 0, step = 1;

    TENFOLD_INLINE index_t operator[](index_t k) const { return first + k * step; }

    /// Where they lie in a vector with these strides, or in a single value.
    template <index_t Rank>
    TENFOLD_INLINE progression through(index_t offset, const array<index_t, Rank>& strides) const {
        if constexpr (Rank == 0) return {offset, 0};
        else return {offset + first * strides[0], step * strides[0]};
    }
    /// Where they lie in a node that may be broadcast.
    template <node N> TENFOLD_INLINE progression in(const N& n) const {
        return through(0, dims<1>{n.size() != 1});
    }
};

/// A function that gives element `at[k]` of a node with one axis or none. Positions are composed
/// here, so that a loop has one stride for each operand.
template <node N> TENFOLD_INLINE auto reader_of(const N& n, [[maybe_unused]] progression at) {
    using enum node_kind;
    if constexpr (N::tag == scalar) {
        return [value = n.value](index_t) TENFOLD_ALWAYS_INLINE { return value; };
    } else if constexpr (N::tag == step) {
        return reader_of(n.child, at);
    } else if constexpr (N::tag == map) {
        return n.children.unpack([&](const auto&... children) TENFOLD_ALWAYS_INLINE {
            return
                [&function = n.function, ... read = reader_of(children, at.in(children))](index_t k)
                    TENFOLD_ALWAYS_INLINE -> value_t<N> { return function(read(k)...); };
        });
    } else if constexpr (N::tag == operand) {
        return [data = n.elements().first, at = at.through(0, n.elements().strides)](index_t k)
                   TENFOLD_ALWAYS_INLINE -> value_t<N> { return data[at[k]]; };
    } else {
        auto unit = n.map.origin; // the source's own strides
        for (index_t& stride : unit) stride = 1;
        const index_t offset = n.map.offset(unit);
        if constexpr (N::tag == reindex) {
            return reader_of(n.child, at.through(offset, n.map.strides(unit)).in(n.child));
        } else { // only the indices move along the source's one axis
            return [range = n.range, index = reader_of(n.indices(), at.in(n.indices())),
                    source = reader_of(n.source(), {offset})](index_t k)
                       TENFOLD_ALWAYS_INLINE { return source(range.checked(index(k))); };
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
        if (!how.runs() || size > middling_row || to.size() != 1) return false;
        const auto element = reader_of(n.child, {});
        const auto chain = [&](index_t first, index_t count) TENFOLD_ALWAYS_INLINE {
            typename reducer::input_type sample{};
            if (reducer::needs_sample && count > 0) sample = element(first);
            auto partial = n.reducer.start(sample);
            for (index_t k = 0; k < count; step_singly(k))
                partial = n.reducer.add(partial, element(first + k), k);
            return partial;
        };
        if (size <= reducer::chain) {
            *to.first = finish_chain(n.reducer, chain(0, size), size);
        } else if constexpr (reducer::chain < middling_row) { // 3 times on rows of 32
            auto state = empty_state(n.reducer);
            for (index_t first = 0; first < size; first += reducer::chain) {
                const index_t count = least(size - first, reducer::chain);
                const auto added = n.reducer.widen(chain(first, count), coverage{count, first, 1});
                state = first == 0 ? added : n.reducer.merge(state, added);
            }
            *to.first = n.reducer.finish(state, size);
        }
        return true;
    } else {
        return false;
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
