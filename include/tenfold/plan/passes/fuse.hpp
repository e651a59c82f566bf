// Fusing: from a described graph to one in which each stage has its tiling. A stage runs inside the
// tiles of its readers, or is hoisted.
#pragma once

#include <tenfold/expr/transform.hpp>
#include <tenfold/plan/passes/group.hpp>
#include <tenfold/plan/passes/order.hpp>
#include <tenfold/plan/passes/share.hpp>
#include <tenfold/plan/tile_budget.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// Whether a stage reduces a tensor that is out of cache to a small one.
inline bool is_summary(const stage& s, const tile_budget& budget) {
    if (!s.reduces()) return false;
    const double bytes = s.result_bytes(s.shape);
    return bytes <= budget.tile_bytes && static_cast<double>(s.count) * bytes > budget.cached_bytes;
}

/// Tiles one stage, the root, and the stages that run in its tiles.
class tiler {
  public:
    tiler(const graph& whole, int root, const tile_budget& budget)
        : g_(whole), id_(root), root_(whole[root]), budget_(budget) {}

    [[gnu::cold]] void run() {
        regather();
        for (int k = root_.rank - 1; k >= 0 && first() < id_; --k)
            if (may_cut(root_.order[k]) && !cut_along(root_.order[k])) break;
        if (scratch() > budget_.scratch_bytes) hoist_reducing_readers();
        if (!is_cut_) hoist_summaries();
        if (first() == id_) assign_axes(root_.tile, root_.shape);
    }

  private:
    const graph& g_;
    int id_;
    planned_stage& root_;
    const tile_budget& budget_;
    bool is_cut_ = false;

    int first() const { return root_.first_member; }
    bool is_member(int s) const { return is_fused_into(g_, s, id_); }

    bool may_cut(int axis) const {
        return root_.shape[axis] > 1 && !(root_.transforms() && contains(root_.reduced, axis));
    }

    [[gnu::cold]] void regather() {
        const int before = first();
        gather_group(g_, id_, none, id_ - budget_.deepest_group);
        order_axes(root_, true);
        for (int s = before; s < id_; ++s)
            if (g_[s].group == none) assign_axes(g_[s].tile, g_[s].shape);
    }

    double scratch() const { return tile_scratch(g_, id_); }

    /// The bytes of one tile that several stages read from memory, and that change along `axis`.
    [[gnu::cold]] double reread(int axis) const {
        double total = 0;
        for (int s = first() + 1; s <= id_; ++s) {
            if (g_[s].group != id_) continue;
            for (const operand& o : g_[s].inputs()) {
                if (o.from != source::memory || o.stride[g_[s].own_axis[axis]] == 0 ||
                    !is_second_read(s, o))
                    continue;
                auto bytes = static_cast<double>(o.element->size);
                for (int k = 0; k < g_[s].rank; ++k)
                    if (o.stride[k] != 0) bytes *= static_cast<double>(g_[s].tile[k]);
                total += bytes;
            }
        }
        return total;
    }

    /// Whether `o` is where a second stage first reads its tensor.
    bool is_second_read(int reader, const operand& o) const {
        int stages = 0;
        for (int s = first(); s <= reader && stages < 2; ++s) {
            if (g_[s].group != id_) continue;
            for (const operand& other : g_[s].inputs()) {
                if (other.data != o.data) continue;
                if (s == reader) return stages == 1 && &other == &o;
                ++stages;
                break;
            }
        }
        return false;
    }

    /// Calls f for each member that all tiles along `axis` would read.
    template <class F> void for_each_obstacle(int axis, F f) const {
        for (int s = first(); s <= id_; ++s)
            if (g_[s].group == id_ && g_[s].own_axis[axis] != none)
                for (const operand& o : g_[s].inputs())
                    if (o.from == source::stage && is_member(o.stage) &&
                        g_[o.stage].own_axis[axis] == none)
                        f(g_[o.stage]);
    }

    bool some_reduction_follows(int axis) const {
        for (int s = first(); s < id_; ++s)
            if (is_member(s) && g_[s].reduces() && g_[s].own_axis[axis] != none) return true;
        return false;
    }

    /// Whether some member runs its lanes along `axis`, so that a narrow tile would starve them.
    bool is_contiguous_somewhere(int axis) const {
        for (int s = first(); s < id_; ++s) {
            if (!is_member(s) || g_[s].count <= 1) continue;
            for (const operand& o : g_[s].inputs())
                if (o.from == source::memory && magnitude(o.stride[g_[s].own_axis[axis]]) == 1)
                    return true;
        }
        return false;
    }

    /// How many of the present tiles give each transform the lines that it takes at once.
    index_t tiles_for_transforms() const {
        index_t tiles = 1;
        for_each_in_group(g_, id_, [&](int id) {
            if (const planned_stage& s = g_[id]; s.transforms() && s.count > 0)
                tiles =
                    most(tiles, divide_up(static_cast<const routine_base*>(s.code)->lines_at_once,
                                          most(s.result_size(s.tile) / s.count, 1)));
        });
        return tiles;
    }

    /// Cuts the tile along one axis, or leaves the axis whole. Returns whether to go on inwards.
    [[gnu::cold]] bool cut_along(int axis) {
        double hoisted = 0;
        for_each_obstacle(axis, [&](const stage& s) { hoisted += s.result_bytes(s.shape); });
        if (hoisted > 0) {
            const double now = scratch();
            if (now <= budget_.scratch_bytes && (is_cut_ || !some_reduction_follows(axis)))
                return false;
            // A short axis under large statistics, as in a softmax over the 3 of (3, N), stays
            // whole.
            const auto strip =
                static_cast<double>(root_.shape[axis]) * static_cast<double>(budget_.long_run);
            if (hoisted > budget_.scratch_bytes && (strip < hoisted || (is_cut_ && now < hoisted)))
                return true;
            for_each_obstacle(axis, [](planned_stage& s) { s.pinned = true; });
            regather();
            if (first() == id_) return false;
        }

        set_tile(g_, id_, axis, 1);
        const double slice_scratch = scratch();
        auto extent = static_cast<index_t>(least(budget_.tile_bytes / most(slice_scratch, 1),
                                                 budget_.scratch_bytes / most(reread(axis), 1)));
        if (is_contiguous_somewhere(axis)) {
            const auto affordable =
                static_cast<index_t>(budget_.scratch_bytes / most(slice_scratch, 1));
            extent = most(extent, most(least(affordable, budget_.long_run), budget_.short_run));
        }
        if (extent > budget_.short_run) extent -= extent % budget_.short_run;
        extent = least(round_up(most(extent, 1), tiles_for_transforms()), root_.shape[axis]);
        set_tile(g_, id_, axis, extent);
        is_cut_ = is_cut_ || extent < root_.shape[axis];
        return extent == 1;
    }

    /// The root's axes cannot make the tile small enough. A member that reduces the large results
    /// can, once it is a root itself (2.3 times).
    [[gnu::cold]] void hoist_reducing_readers() {
        // For each stage, the largest result of a member that it depends on.
        const int base = first();
        auto* const under = g_.memory.take<double>(id_ - base);
        for (int s = base; s < id_; ++s) {
            double& largest = under[s - base] = 0;
            for (const operand& o : g_[s].inputs())
                if (o.from == source::stage && is_member(o.stage))
                    largest = most(most(largest, under[o.stage - base]),
                                   g_[o.stage].result_bytes(g_[o.stage].tile));
        }
        for (int s = id_ - 1; s > first(); --s) {
            if (!is_member(s) || !g_[s].reduces() ||
                g_[s].result_bytes(g_[s].shape) >= under[s - base])
                continue;
            g_[s].pinned = true;
            regather();
        }
    }

    /// In a single tile they would each make a pass over memory. Hoisted, they can share one.
    [[gnu::cold]] void hoist_summaries() {
        bool found = false;
        for (int s = first(); s < id_; ++s)
            if (is_member(s) && is_summary(g_[s], budget_)) found = g_[s].pinned = true;
        if (found) regather();
    }
};

/// Whether two stages read one tensor, or the result of one elementwise stage, in like order.
inline bool read_alike(const graph& g, const stage& a, const stage& b) {
    for (const operand& x : a.inputs())
        for (const operand& y : b.inputs())
            if (x.data == y.data && x.stage == y.stage && x.stride[0] == y.stride[0] &&
                (x.from == source::memory || (x.from == source::stage && g[x.stage].is_map())))
                return true;
    return false;
}

/// Has `root` lead the stages that can share its pass over memory: other results of its shape, or,
/// if it is hoisted, other reductions of a large tensor into a small one.
[[gnu::cold]] inline void find_companions(const graph& g, int root, const tile_budget& budget) {
    planned_stage& leader = g[root];
    if (leader.runs_in_boxes() || leader.count == 0 || !(leader.is_result || leader.reduces()))
        return;
    for (int id = root - 1; id >= 0 && (leader.is_result || root - id < budget.deepest_group);
         --id) {
        planned_stage& s = g[id];
        bool fits = s.is_result == leader.is_result && s.runs() && s.group == none &&
                    !s.runs_in_boxes() && s.rank == leader.rank &&
                    (s.reduced == leader.carried || s.reduced == 0 || leader.carried == 0);
        for (int k = 0; fits && k < s.rank; ++k) fits = s.shape[k] == leader.shape[k];
        if (fits && !s.is_result) {
            fits = s.reduces() &&
                   (s.pinned || g[s.last_reader].is_piece || is_summary(s, budget)) &&
                   read_alike(g, s, leader);
            // With all its readers in groups already, it is certain to be hoisted.
            for_each_read(g, id, [&](const planned_stage& reader, const operand&) {
                fits = fits && (reader.group != none || reader.is_piece);
            });
        }
        if (!fits) continue;
        s.leader = root;
        leader.carried |= s.reduced;
        leader.first_member = id;
    }
}

/// The elementwise stages that stage `id` stands on, itself included, counted up to `limit`.
inline int depth_of_work(const graph& g, int id, int limit) {
    int count = 1;
    for (const operand& o : g[id].inputs())
        if (count <= limit && o.from == source::stage && g[o.stage].is_map() &&
            !g[o.stage].info->opaque)
            count += depth_of_work(g, o.stage, limit - count);
    return count;
}

/// Finds the large hoisted stages that are cheaper to compute again than to store, such as the exp
/// of a softmax over a long axis, and gives their first readers a copy of their own.
[[gnu::cold]] inline bool split_shared_stages(graph& g, const tile_budget& budget) {
    bool has_split = false;
    for (int id = g.last(); id >= 0 && g.copies_left > 0; --id) {
        const planned_stage& s = g[id];
        if (s.group != id || !s.is_map() || s.output().from != source::stage || s.info->opaque ||
            s.result_bytes(s.shape) <= budget.scratch_bytes ||
            depth_of_work(g, id, budget.recomputed_stages) > budget.recomputed_stages)
            continue;
        const planned_stage* first = nullptr;
        bool could_fuse = true, is_one_group = true;
        for_each_read(g, id, [&](const planned_stage& reader, const operand& o) {
            axis_numbers match;
            if (first == nullptr) first = &reader;
            is_one_group = is_one_group && reader.group == first->group;
            could_fuse = could_fuse && reader.runs() && reader.elements() == s.elements() &&
                         match_axes(reader, o, s, match);
        });
        if (!could_fuse || first == &g[s.last_reader]) continue;
        const int copy = duplicate(g, id);
        for (int later = copy + 1; later < g.stage_count; ++later)
            if (is_one_group ? &g[later] == first : g[later].group == first->group)
                for (operand& o : g[later].inputs())
                    if (o.stage == id) o.stage = copy;
        g[copy].group = first->group;
        count_readers(g);
        has_split = true;
    }
    return has_split;
}

inline void fuse(graph& g, const tile_budget& budget) {
    do {
        decltype(stage_info::tile_products) tile_products = nullptr;
        for (int s = 0; s < g.stage_count; ++s) {
            ungroup(g, s);
            if (g[s].multiplies()) tile_products = g[s].info->tile_products;
        }
        for (int s = g.last(); s >= 0; --s) {
            if (!g[s].runs() || g[s].group != none) continue;
            find_companions(g, s, budget);
            if (g.shifts != nullptr && g.shifts->tile_with_halos(g, s, budget)) continue;
            if (tile_products == nullptr || !tile_products(g, s, budget)) tiler(g, s, budget).run();
        }
    } while (split_shared_stages(g, budget));
}

} // namespace tenfold::detail::inline TENFOLD_ABI
