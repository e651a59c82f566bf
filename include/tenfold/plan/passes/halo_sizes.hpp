// Sizes the tiles of a group with halos, by a model of their cost.
#pragma once

#include <tenfold/plan/passes/bounds.hpp>
#include <tenfold/plan/tile_budget.hpp>

#include <bit>

namespace tenfold::detail::inline TENFOLD_ABI {

/// What one element costs, where a load or a store in cache costs 1.
inline double work_of(const stage& s) { return s.input_count + 1 + (s.info->is_slow ? 32 : 0); }

inline double volume(const stage& s, const loop_dims& extents) {
    double elements = 1;
    for (int k = 0; k < s.rank; ++k) elements *= static_cast<double>(extents[k]);
    return elements;
}

/// A short tile at the end counts as a part of one.
inline double mean_tile_count(const planned_stage& root) {
    double count = 1;
    for (int k = 0; k < root.rank; ++k)
        count *= static_cast<double>(root.shape[k]) / static_cast<double>(root.tile[k]);
    return count;
}

inline void untile(const graph& g, int root) {
    for_each_in_group(g, root, [&](int s) { assign_axes(g[s].tile, g[s].shape); });
}

class halo_sizer {
  public:
    /// Every member moves with `first_axis`.
    halo_sizer(const graph& g, int root, int first_axis, const tile_budget& budget)
        : g_(g), id_(root), first_axis_(first_axis), root_(g[root]), budget_(budget),
          intervals_(g.memory.take<interval>(size())) {}

    /// Halves the tile along whichever axis costs least, again and again, and keeps the best.
    /// Extents are powers of two, so that scratch does not depend on the size of the whole.
    void run() const {
        index_t* const table = g_.memory.take<index_t>(root_.rank * size());
        const auto halved = [&](int axis) { return table + axis * size(); };
        axis_set open = 0;
        const auto prepare = [&](int axis) { // for a tile that stands for all
            open &= ~axis_bit(axis);
            if (!can_cut(axis)) return;
            open |= axis_bit(axis);
            const auto half = static_cast<index_t>(
                std::bit_floor(static_cast<std::uint64_t>(root_.tile[axis] - 1)));
            const index_t number = root_.shape[axis] >= 3 * half ? 1 : 0;
            find_extents(halved(axis), axis, half, number, number + 1);
        };
        double scratch = tile_scratch(g_, id_), least_cost = cost(scratch);
        if (scratch <= budget_.halo_bytes) return;
        for (int axis = 0; axis < root_.rank; ++axis) prepare(axis);

        loop_dims best = root_.shape;
        for (bool fits = false; open != 0;) {
            fits = fits || scratch <= budget_.largest_halo_bytes;
            int chosen = none;
            double price = 0;
            for (int k = root_.rank - 1; k >= 0; --k) {
                const int axis = root_.order[k];
                if (!contains(open, axis)) continue;
                swap_extents(halved(axis), axis);
                const double bytes = tile_scratch(g_, id_), now = cost(bytes);
                if (chosen == none || now < price) chosen = axis, price = now, scratch = bytes;
                swap_extents(halved(axis), axis);
            }
            swap_extents(halved(chosen), chosen);
            if (!fits || price <= least_cost) best = root_.tile, least_cost = price;
            if (scratch <= budget_.halo_bytes || price > 2 * least_cost) break;
            prepare(chosen);
        }
        untile(g_, id_);
        for (int axis = 0; axis < root_.rank; ++axis) {
            if (best[axis] == root_.shape[axis]) continue;
            find_extents(table, axis, best[axis], 0, divide_up(root_.shape[axis], best[axis]));
            swap_extents(table, axis);
        }
    }

  private:
    const graph& g_;
    int id_, first_axis_;
    const planned_stage& root_;
    const tile_budget& budget_;
    interval* intervals_;

    int first() const { return root_.first_member; }
    int size() const { return id_ - first() + 1; }

    /// Where the order of the elements matters, the tiles must keep it.
    bool can_cut(int axis) const {
        bool can = root_.tile[axis] > 1;
        for_each_in_group(g_, id_, [&](int id) {
            const planned_stage& s = g_[id];
            can = can && s.own_axis[axis] != none &&
                  (is_fused(g_, id) || !contains(s.reduced, axis) || s.shape[axis] == s.count ||
                   !(s.info->indexed || s.info->keeps_order) ||
                   (axis == first_axis_ && s.reduced < axis_bit(axis + 1)));
        });
        return can;
    }

    /// For each stage from the first member on, the largest extent that some of the tiles along an
    /// axis need.
    void find_extents(index_t* into, int axis, index_t extent, index_t from, index_t to) const {
        std::fill_n(into, size(), 1);
        for (index_t number = from; number < to; ++number) {
            infer_intervals(g_, id_, axis, extent, number, intervals_);
            for (int k = 0; k < size(); ++k) into[k] = most(into[k], intervals_[k].count);
        }
    }

    void swap_extents(index_t* extents, int axis) const {
        for_each_in_group(g_, id_, [&](int s) {
            std::swap(g_[s].tile[g_[s].own_axis[axis]], extents[s - first()]);
        });
    }

    /// The time that the group takes in its present tiles. Rows and calls have a price of their
    /// own, and scratch past the budget comes from slower caches.
    double cost(double scratch) const {
        double total = 0;
        for_each_in_group(g_, id_, [&](int id) {
            const planned_stage& s = g_[id];
            double row = 1; // short axes merge with the next, unless they are cut
            for (int k = 0; k < root_.rank && row < static_cast<double>(budget_.short_run); ++k) {
                const int axis = root_.order[k];
                const int own = s.own_axis[axis];
                row *= static_cast<double>(own == none ? root_.shape[axis] : s.tile[own]);
                if (root_.tile[axis] != root_.shape[axis]) break;
            }
            const double elements = volume(s, s.tile);
            total +=
                work_of(s) * (elements + elements / row * static_cast<double>(budget_.row_price) +
                              static_cast<double>(budget_.long_run));
        });
        const auto doublings =
            std::bit_width(static_cast<std::uint64_t>(least(scratch / budget_.halo_bytes, 1e9)));
        return total * mean_tile_count(root_) * (1 + static_cast<double>(doublings) / 8);
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
