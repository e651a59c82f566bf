// Decides, for each stage, whether it runs inside its reader's tiles or is hoisted, and how large
// the tiles are.
#pragma once

#include <tenfold/plan/group.hpp>
#include <tenfold/plan/order.hpp>
#include <tenfold/plan/share.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// What a back end's caches allow.
struct tile_budget {
    double tile_bytes;      ///< the intermediate results that a tile aims for
    double reread_bytes;    ///< the input that can stay in cache between the stages of a tile
    double scratch_bytes;   ///< past this, a tile's intermediate results cost more than hoisting
    double cached_bytes;    ///< a tensor up to this size costs little to read again
    index_t small_elements; ///< a stage up to this size needs no tiles to stay in cache
    index_t long_run;       ///< contiguous elements that stream from memory at full speed
    index_t short_run;      ///< and the fewest that are worth a kernel's call
};

/// Whether a stage reduces a tensor that is out of cache to a small one.
inline bool is_summary(const stage& s, const tile_budget& budget) {
    if (!s.reduces()) return false;
    const double bytes = s.result_bytes(s.shape);
    return bytes <= budget.tile_bytes && static_cast<double>(s.count) * bytes > budget.cached_bytes;
}

/// Whether the operands of each stage stay in cache, and all intermediate results fit one tile.
inline bool is_small(const graph& g, const tile_budget& budget) {
    double scratch = 0;
    for (int id = 0; id < g.stage_count; ++id) {
        const stage& s = g[id];
        if (s.readers == 0 || s.twin != id) continue;
        const index_t results = s.result_size(s.shape);
        if (results > budget.small_elements ||
            (s.reduces() && results * s.count > budget.small_elements))
            return false;
        if (!s.is_result) scratch += s.result_bytes(s.shape);
    }
    return scratch <= budget.tile_bytes;
}

/// Tiles one stage, the root, and the stages that run in its tiles.
class tiler {
  public:
    tiler(const graph& whole, int root, const tile_budget& budget)
        : g_(whole), id_(root), root_(whole[root]), budget_(budget) {}

    void run(bool is_one_tile) {
        regather();
        if (is_one_tile) return share_within_group(g_, id_);
        for (int k = root_.rank - 1; k >= 0 && members_ > 0; --k)
            if (root_.shape[root_.order[k]] > 1 && !cut_along(root_.order[k])) break;
        if (scratch() > budget_.scratch_bytes) hoist_reducing_readers();
        if (!is_cut_) hoist_summaries();
        if (members_ == 0) assign_axes(root_.tile, root_.shape);
        share_within_group(g_, id_);
    }

  private:
    const graph& g_;
    int id_;
    stage& root_;
    const tile_budget& budget_;
    int members_ = 0;
    bool is_cut_ = false;

    bool is_member(int s) const { return g_[s].group == id_ && is_fused(g_, s); }

    void regather() {
        gather_group(g_, id_);
        order_axes(root_, true);
        members_ = 0;
        for (int s = 0; s < id_; ++s) {
            if (g_[s].group == id_) ++members_;
            else if (g_[s].group == none) assign_axes(g_[s].tile, g_[s].shape);
        }
    }

    void set_tile(int axis, index_t extent) {
        for (int s = 0; s <= id_; ++s)
            if (g_[s].group == id_) g_[s].tile[g_[s].own_axis[axis]] = extent;
    }

    /// The bytes of the members' results for one tile.
    double scratch() const {
        double bytes = 0;
        for (int s = 0; s < id_; ++s)
            if (is_member(s) && (g_[s].twin == s || !is_member(g_[s].twin)))
                bytes += g_[s].result_bytes(g_[s].tile);
        return bytes;
    }

    /// The bytes of one tile that several stages read from memory, and that change along `axis`.
    double reread(int axis) const {
        double total = 0;
        for (int s = 1; s <= id_; ++s) {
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
        for (int s = 0; s <= reader; ++s) {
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
    template <class F> void for_each_blocker(int axis, F f) const {
        for (int s = 1; s <= id_; ++s)
            if (g_[s].group == id_ && g_[s].own_axis[axis] != none)
                for (const operand& o : g_[s].inputs())
                    if (o.from == source::stage && is_member(o.stage) &&
                        g_[o.stage].own_axis[axis] == none)
                        f(g_[o.stage]);
    }

    bool some_reduction_follows(int axis) const {
        for (int s = 0; s < id_; ++s)
            if (is_member(s) && g_[s].reduces() && g_[s].own_axis[axis] != none) return true;
        return false;
    }

    /// Whether some member runs its lanes along `axis`, so that a narrow tile would starve them.
    bool is_contiguous_somewhere(int axis) const {
        for (int s = 0; s < id_; ++s) {
            if (!is_member(s) || g_[s].count <= 1) continue;
            for (const operand& o : g_[s].inputs())
                if (o.from == source::memory && magnitude(o.stride[g_[s].own_axis[axis]]) == 1)
                    return true;
        }
        return false;
    }

    /// Cuts the tile along one axis, or leaves the axis whole. Returns whether to go on inwards.
    bool cut_along(int axis) {
        double hoisted = 0;
        for_each_blocker(axis, [&](const stage& s) { hoisted += s.result_bytes(s.shape); });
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
            for_each_blocker(axis, [](stage& s) { s.pinned = true; });
            regather();
            if (members_ == 0) return false;
        }

        set_tile(axis, 1);
        const double slice_scratch = scratch();
        auto extent = static_cast<index_t>(least(budget_.tile_bytes / most(slice_scratch, 1),
                                                 budget_.reread_bytes / most(reread(axis), 1)));
        if (is_contiguous_somewhere(axis)) {
            const auto affordable =
                static_cast<index_t>(budget_.scratch_bytes / most(slice_scratch, 1));
            extent = most(extent, most(least(affordable, budget_.long_run), budget_.short_run));
        }
        if (extent > budget_.short_run) extent -= extent % budget_.short_run;
        extent = least(most(extent, 1), root_.shape[axis]);
        set_tile(axis, extent);
        is_cut_ = is_cut_ || extent < root_.shape[axis];
        return extent == 1;
    }

    /// The root's axes cannot make the tile small enough. A member that reduces the large results
    /// can, once it is a root itself.
    void hoist_reducing_readers() {
        for (int s = id_ - 1; s > 0; --s) {
            if (!is_member(s) || !g_[s].reduces() ||
                g_[s].result_bytes(g_[s].shape) >= scratch_under(s))
                continue;
            g_[s].pinned = true;
            regather();
        }
    }

    /// In a single tile they would each make a pass over memory. Hoisted, they can share one.
    void hoist_summaries() {
        bool found = false;
        for (int s = 0; s < id_; ++s)
            if (is_member(s) && is_summary(g_[s], budget_)) found = g_[s].pinned = true;
        if (found) regather();
    }

    /// The largest result, for one tile, of a member that stage `s` depends on.
    double scratch_under(int s) const {
        double largest = 0;
        for (const operand& o : g_[s].inputs())
            if (o.from == source::stage && is_member(o.stage))
                largest = most(largest, most(g_[o.stage].result_bytes(g_[o.stage].tile),
                                             scratch_under(o.stage)));
        return largest;
    }
};

inline bool read_same_tensor(const stage& a, const stage& b) {
    for (const operand& x : a.inputs())
        for (const operand& y : b.inputs())
            if (x.from == source::memory && x.data == y.data && x.stride[0] == y.stride[0])
                return true;
    return false;
}

/// Whether all readers of a stage are in groups already, so that it is certain to be hoisted.
inline bool is_left_over(const graph& g, int id) {
    for (int s = id + 1; s < g.stage_count; ++s)
        for (const operand& o : g[s].inputs())
            if (o.from == source::stage && o.stage == id && g[s].readers > 0 && g[s].group == none)
                return false;
    return true;
}

/// Has `root` lead the stages that can share its pass over memory: other results of its shape, or,
/// if it is hoisted, other reductions of a large tensor into a small one.
inline void find_siblings(const graph& g, int root, const tile_budget& budget) {
    stage& leader = g[root];
    if (leader.joins() || leader.count == 0) return;
    for (int id = root - 1; id >= 0; --id) {
        stage& s = g[id];
        if (s.is_result != leader.is_result || s.readers == 0 || s.group != none || s.joins() ||
            s.rank != leader.rank ||
            (s.reduced != leader.carried && s.reduced != 0 && leader.carried != 0))
            continue;
        bool fits = true;
        for (int k = 0; k < s.rank; ++k) fits = fits && s.shape[k] == leader.shape[k];
        if (fits && !s.is_result)
            fits = is_summary(s, budget) && leader.reduces() && read_same_tensor(s, leader) &&
                   is_left_over(g, id);
        if (!fits) continue;
        s.leader = root;
        leader.carried |= s.reduced;
    }
}

/// Sets the group and the tile of every stage that runs. Equal stages have been found.
inline void fuse(const graph& g, const tile_budget& budget) {
    const bool is_one_tile = g.stage_count > 1 && is_small(g, budget);
    for (int s = g.last(); s >= 0; --s) {
        if (g[s].readers == 0 || g[s].group != none || g[s].is_piece) continue;
        if (s == 0) return gather_group(g, 0); // it reads no stage, so it needs no tiles
        find_siblings(g, s, budget);
        tiler(g, s, budget).run(is_one_tile);
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI
