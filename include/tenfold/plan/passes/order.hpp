// The order of a stage's loops, from its operands' strides.
#pragma once

#include <tenfold/plan/graph.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// Whether a stage joins thin pieces along its last axis, where each would write single elements.
/// They are better laid side by side in a tile, and interleaved when that is read (4 times).
inline bool interleaves(const stage& s) {
    return s.joined == 0 && s.shape[0] <= 4 && s.elements() >= 256;
}

/// Sorts the axes into `s.order`, innermost first. Between two axes the first operand that moves
/// along both decides, and an elementwise stage asks its output first if that is laid out already.
/// Where none does, as in pairwise distances, a result in scratch runs along its longer axis (1.6
/// times). One that a library runs follows its output.
inline void order_axes(planned_stage& s, bool output_is_fixed) {
    // Positive if axis a belongs outside axis b, 0 if nothing decides.
    const auto compare = [&](int a, int b) -> index_t {
        if (s.is_external())
            return magnitude(s.output().stride[a]) - magnitude(s.output().stride[b]);
        if (!output_is_fixed && (a == s.joined || b == s.joined) && interleaves(s))
            return a == s.joined ? 1 : -1;
        const auto vote = [&](const operand& o) {
            return o.stride[a] == 0 || o.stride[b] == 0
                       ? 0
                       : magnitude(o.stride[a]) - magnitude(o.stride[b]);
        };
        index_t verdict = output_is_fixed && !s.reduces() ? vote(s.output()) : 0;
        for (const operand& o : s.inputs())
            if (verdict == 0 && o.from != source::index) verdict = vote(o);
        if (verdict == 0 && !output_is_fixed && s.reduces() && !contains(s.reduced, a) &&
            !contains(s.reduced, b) && s.tile[b] > s.tile[a])
            return s.tile[b] - s.tile[a];
        return verdict;
    };
    for (int axis = 0; axis < s.rank; ++axis) {
        int place = axis;
        for (int k = axis - 1; k >= 0; --k) {
            const index_t verdict = compare(s.order[k], axis);
            if (verdict < 0) break;
            if (verdict > 0) place = k;
        }
        for (int k = axis; k > place; --k) s.order[k] = s.order[k - 1];
        s.order[place] = axis;
    }
}

/// The innermost axis that is longer than 1, or none.
inline int innermost_axis(const planned_stage& s) {
    for (int k = 0; k < s.rank; ++k)
        if (s.shape[s.order[k]] > 1) return s.order[k];
    return none;
}

} // namespace tenfold::detail::inline TENFOLD_ABI
