// Which element an operand reads, axis by axis. Strides and indirections say that for the flat
// position alone, which is not enough to tell the box that a box of the reader needs.
#pragma once

#include <tenfold/plan/graph.hpp>

#include <optional>

namespace tenfold::detail::inline TENFOLD_ABI {

/// Evenly spaced positions.
struct position_run {
    index_t first, step, count;
};

/// An index that is `origin + step . i` for each i in a box.
struct affine_index {
    index_t origin;
    index_t low, high; ///< over the whole box
    dims<max_rank> step;
};

/// The positions `offset + stride . i`, for each i below `shape`.
struct strided_box {
    int rank;
    const loop_dims& shape;
    const loop_dims& stride;
    index_t offset;

    /// Their index along an axis of a dense layout, unless they run on into the next row.
    std::optional<affine_index> index_along(index_t unit, index_t extent) const {
        if (extent <= 1 || unit == 0) return affine_index{};
        const auto index_of = [=](index_t position) {
            if (unit != 1) position /= unit;
            return position < extent ? position : position % extent;
        };
        const index_t origin = index_of(offset);
        affine_index found{origin, origin, origin, {}};
        for (int k = 0; k < rank; ++k) {
            if (stride[k] == 0 || shape[k] == 1) continue;
            found.step[k] = index_of(offset + stride[k]) - origin;
            (found.step[k] < 0 ? found.low : found.high) += found.step[k] * (shape[k] - 1);
        }
        if (found.low < 0 || found.high >= extent) return std::nullopt;
        return found;
    }
};

/// From an index of a reader to one index of what it reads.
struct track {
    int along = none; ///< the reader's axis that moves it furthest
    /// Nearer to the reader. Its result is what `origin` and `step` apply to.
    const track* before = nullptr;
    index_t origin = 0, step = 0;
    bool is_padded = false;
    boundary ends{};
    index_t length = 0; ///< of the axis that it leads to
    /// What the reader's other axes add, as those of a window do: at least, at most, and for each.
    index_t below = 0, above = 0;
    dims<max_rank> others{};

    // Set by `straighten`.
    index_t stride = 0;
    index_t home = 0, pace = 0; ///< away from the ends, index i leads to `home + pace * i`

    bool bends() const { return is_padded || before != nullptr; }

    position_run move(position_run run) const {
        return {origin + step * run.first, step * run.step, run.count};
    }

    /// Where the start of a run leads, for as long as that is evenly spaced.
    position_run follow(position_run run) const {
        if (before != nullptr) run = before->follow(run);
        run = move(run);
        if (!is_padded) return run;
        const stretch here = stretch_at(ends, run.first, length);
        if (const index_t room = run.step > 0 ? here.above : here.below;
            magnitude(run.step) * (run.count - 1) > room)
            run.count = 1 + room / magnitude(run.step);
        return {here.position, here.slope * run.step, run.count};
    }
};

/// A track for each axis of the stage that an operand reads, or else of its last pad.
struct route {
    std::span<track> tracks;
    bool leads_to_stage = false;
    loop_dims stride{}; ///< the operand's, by axis, which the loop nest renumbers
};

/// Finds the route of one operand. It has no tracks if its axes do not move apart from each other.
class route_finder {
  public:
    route_finder(arena& memory, const stage& reader, const operand& o)
        : memory_(memory), operand_(o), rank_(reader.rank), shape_(&reader.shape),
          stride_(&o.stride), offset_(o.offset) {}

    route to_pads() { return {cross_pads() ? found_ : std::span<track>{}, false}; }

    route to_stage(const stage& read) {
        if (!cross_pads() || !cross(read.rank, read.shape, read.output().stride, nullptr))
            return {};
        return {found_, true};
    }

  private:
    arena& memory_;
    const operand& operand_;
    std::span<track> found_;
    // The box whose positions are to be split next.
    int rank_;
    const loop_dims *shape_, *stride_;
    index_t offset_;

    bool cross_pads() {
        for (const indirection* next = operand_.through; next != nullptr; next = next->next) {
            const indirection& d = next->by_axis != nullptr ? *next->by_axis : *next;
            loop_dims unit;
            for (index_t k = 0, size = 1; k < d.rank; size *= d.shape[k++]) unit[k] = size;
            if (d.is_lookup() || d.rank > max_rank || !cross(d.rank, d.shape, unit, &d))
                return false;
            rank_ = d.rank, shape_ = &d.length, stride_ = &d.stride, offset_ = d.offset;
        }
        return true;
    }

    bool cross(int rank, const loop_dims& extents, const loop_dims& units, const indirection* pad) {
        const strided_box positions{rank_, *shape_, *stride_, offset_};
        track* const added = memory_.take<track>(rank);
        for (int j = 0; j < rank; ++j) {
            const auto index = positions.index_along(units[j], extents[j]);
            if (!index) return false;
            track& t = *new (added + j) track{.origin = index->origin, .length = extents[j]};
            const int driver = take_steps(t, *index);
            if (operand_.through != nullptr && t.below != t.above) return false;
            t.along = driver;
            if (pad != nullptr) {
                t.origin += pad->start[j];
                t.is_padded = pad->start[j] != 0 || pad->shape[j] != pad->length[j];
                t.ends = pad->ends, t.length = pad->length[j];
            }
            if (driver != none && !found_.empty()) link(t, found_.data()[driver]);
        }
        found_ = {added, added + rank};
        return true;
    }

    /// Makes one track of two where it can.
    static void link(track& t, const track& before) {
        t.along = before.along;
        if (!before.is_padded) {
            t.origin += t.step * before.origin;
            t.step *= before.step;
            t.before = before.before;
        } else if (!t.is_padded && t.origin == 0 && t.step == 1 && t.length == before.length) {
            t = before;
        } else {
            t.before = &before;
        }
    }

    /// Returns the axis that moves an index furthest, or none.
    int take_steps(track& t, const affine_index& index) const {
        int driver = none;
        index_t furthest = 0;
        for (int k = 0; k < rank_; ++k)
            if (const index_t reach = index.step[k] * ((*shape_)[k] - 1);
                magnitude(reach) > magnitude(furthest))
                driver = k, furthest = reach;
        t.below = index.low - index.origin - least(furthest, 0);
        t.above = index.high - index.origin - most(furthest, 0);
        t.others = index.step;
        if (driver != none) t.step = std::exchange(t.others[driver], 0);
        return driver;
    }
};

/// The routes of a stage's inputs and outputs, which have no tracks at first.
inline route* routes_of(const graph& g, planned_stage& s) {
    if (s.routes == nullptr) {
        s.routes = g.memory.take<route>(s.inputs_and_outputs() + 1);
        for (int j = 0; j <= s.inputs_and_outputs(); ++j) new (s.routes + j) route;
    }
    return s.routes;
}

/// Gives an operand the plain strides that hold in the middle of its reader. A stage that it reads
/// must be laid out.
inline void straighten(const graph& g, const stage& reader, operand& o, const route& way) {
    const indirection* last = o.through;
    while (last != nullptr && last->next != nullptr) last = last->next;
    if (last != nullptr && last->by_axis != nullptr) last = last->by_axis;
    const loop_dims& layout = way.leads_to_stage ? g[o.stage].output().stride : last->stride;
    o.offset = way.leads_to_stage ? 0 : last->offset;
    o.through = nullptr;
    clear_axes(o.stride);
    for (int j = 0; track & t : way.tracks) {
        const index_t middle = t.along == none ? 0 : reader.shape[t.along] / 2;
        const position_run there = t.follow({middle, t.along == none ? 0 : 1, 1});
        t.stride = layout[j++];
        t.pace = there.step;
        t.home = there.first - t.pace * middle;
        o.offset += t.home * t.stride;
        for (int k = 0; k < reader.rank; ++k)
            o.stride[k] += (k == t.along ? t.pace : t.others[k]) * t.stride;
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI
