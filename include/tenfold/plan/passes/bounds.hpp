// Bounds inference: from the box that a tile writes, the box that it needs of each stage below.
// Each tiled axis is inferred alone.
#pragma once

#include <tenfold/plan/passes/group.hpp>
#include <tenfold/plan/passes/routes.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// The shortest interval that holds two others, on an axis whose ends are joined.
TENFOLD_INLINE interval covering(interval a, interval b, index_t length) {
    if (a.count == 0) return b;
    if (const index_t begin = least(a.begin, b.begin),
        end = most(a.begin + a.count, b.begin + b.count);
        end - begin <= least(a.count + b.count, length)) [[likely]]
        return {begin, end - begin};
    const auto from = [=](interval first, interval second) {
        const index_t gap = second.begin - first.begin;
        return interval{first.begin,
                        most(first.count, (gap < 0 ? gap + length : gap) + second.count)};
    };
    const interval one = from(a, b), other = from(b, a);
    const interval shorter = one.count <= other.count ? one : other;
    return shorter.count < length ? shorter : interval{0, length};
}

TENFOLD_INLINE void add_run(interval& needed, const track& way, position_run run) {
    const index_t reach = run.step * (run.count - 1);
    needed = covering(
        needed,
        {run.first + least(reach, 0) + way.below, magnitude(reach) + 1 + way.above - way.below},
        way.length);
}

/// Widens `needed` by what an interval of a reader's axis, which has some length, reads.
TENFOLD_INLINE void add_image(interval& needed, const track& way, interval part, index_t length) {
    if (!way.bends() && part.count > 0 && part.begin + part.count <= length) [[likely]]
        return add_run(needed, way, way.move({part.begin, 1, part.count}));
    while (part.count > 0) {
        const position_run run =
            way.follow({part.begin, 1, least(part.count, length - part.begin)});
        add_run(needed, way, run);
        part.begin = part.begin + run.count == length ? 0 : part.begin + run.count;
        part.count -= run.count;
    }
}

/// Finds the interval of each stage of a group, for the tile with some number along an axis of the
/// root. `of` starts at the first member.
inline void infer_intervals(const graph& g, int root, int axis, index_t extent, index_t number,
                            interval* of) {
    const int first = g[root].first_member;
    std::fill(of, of + (root - first), interval{});
    const bool is_last = (number + 1) * extent >= g[root].shape[axis];
    for (int id = root; id >= first; --id) {
        const planned_stage& s = g[id];
        if (s.group != root) continue;
        const index_t length = s.shape[s.own_axis[axis]];
        if (!is_fused(g, id)) { // a result, which may be longer or shorter than the root
            const index_t begin = least(number * extent, length);
            of[id - first] = {begin, is_last ? length - begin : least(extent, length - begin)};
        }
        for (int j = 0; j < s.input_count; ++j)
            if (const operand& o = s.first[j];
                o.from == source::stage && is_fused_into(g, o.stage, root))
                add_image(of[o.stage - first], s.routes[j].tracks.data()[g[o.stage].own_axis[axis]],
                          of[id - first], length);
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI
