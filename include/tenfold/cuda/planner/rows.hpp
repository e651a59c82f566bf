// Cuts a stage into independent rows, and decides which reductions run in its launch.
#pragma once

#include <tenfold/cuda/planner.hpp>
#include <tenfold/plan/passes/group.hpp>
#include <tenfold/plan/passes/order.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

class row_finder {
  public:
    row_finder(const schedule& p, int root) : p_(p), g_(p.g), id_(root), root_(p.g[root]) {}

    void run() {
        gather_group(g_, id_);
        hoist_if([&](int s) { return !is_within_reach(s); });
        const axis_set rows = root_.accumulates() ? long_axes() & ~root_.reduced : best_rows();
        hoist_if([&](int s) { return (followed_axes(s) & rows) != rows; });

        cut(rows);
        double bytes = 0;
        hoist_if([&](int s) {
            const double with_it = bytes + g_[s].result_bytes(g_[s].tile);
            if (with_it <= batch_bytes) bytes = with_it;
            return with_it > batch_bytes;
        });
        // A fused row cannot be split, so a few long ones would leave most of the GPU idle.
        bool starves = false;
        for_each_in_group(g_, id_, [&](int s) { starves = starves || is_too_serial(s, rows); });
        hoist_if([&](int) { return starves; });
        if (!root_.accumulates() && !has_members(g_, id_)) cut(0);
    }

  private:
    const schedule& p_;
    const graph& g_;
    int id_;
    planned_stage& root_;

    /// A kernel has the code of the reductions under its root, down to any other kind of stage.
    bool is_within_reach(int s) const {
        const auto covers = [&](int above) { return s > above - launcher_of(g_[above]).stages; };
        for (int above = s; above < id_; ++above)
            if (!g_[above].reduces() && covers(above)) return false;
        return covers(id_);
    }

    axis_set long_axes() const {
        axis_set axes = 0;
        for (int k = 0; k < root_.rank; ++k)
            if (root_.shape[k] > 1) axes |= axis_bit(k);
        return axes;
    }

    axis_set followed_axes(int s) const {
        axis_set axes = 0;
        for (int k = 0; k < root_.rank; ++k)
            if (g_[s].own_axis[k] != none) axes |= axis_bit(k);
        return axes;
    }

    /// The most axes that some member follows.
    axis_set best_rows() const {
        axis_set rows = 0;
        for (int s = 0; s < id_; ++s)
            if (g_[s].group == id_ && g_[s].count > 1 &&
                std::popcount(followed_axes(s)) >= std::popcount(rows))
                rows = followed_axes(s);
        return rows;
    }

    index_t row_count(axis_set rows) const {
        index_t count = 1;
        for (int k = 0; k < root_.rank; ++k)
            if (contains(rows, k)) count *= root_.shape[k];
        return count;
    }

    bool is_too_serial(int id, axis_set rows) const {
        const planned_stage& s = g_[id];
        const index_t lines = s.accumulates()   ? row_length(s) / most(s.count, 1)
                              : p_[id].is_along ? 1
                                                : row_length(s) / shortest_shared_line;
        const index_t team = !p_[id].is_along ? 1 : s.scans() ? warp_size : block_threads;
        const index_t threads = least(least(most(lines, 1), block_threads) * team, block_threads);
        return row_count(rows) < enough_threads / threads &&
               row_length(s) > threads * serial_elements;
    }

    /// Readers go first, since a stage that leaves takes with it those that only it reads.
    template <std::predicate<int> F> void hoist_if(F unfit) const {
        for (int s = id_ - 1; s >= 0; --s) {
            if (g_[s].group != id_ || !unfit(s)) continue;
            g_[s].pinned = true;
            gather_group(g_, id_);
        }
    }

    void cut(axis_set rows) const {
        for_each_in_group(g_, id_, [&](int id) {
            planned_stage& s = g_[id];
            s.tile = s.shape;
            for (int k = 0; k < root_.rank; ++k)
                if (contains(rows, k)) s.tile[s.own_axis[k]] = 1;
            order_axes(s, id == id_);
            const int inner = innermost_axis(s);
            const bool is_in_line =
                inner != none && (s.accumulates() ? contains(s.reduced, inner) : s.tile[inner] > 1);
            // The parts of a scan are far apart, so only its rows can be neighbours.
            const bool lacks_neighbours = s.scans() && row_count(rows) < warp_size;
            p_[id].is_along = (is_in_line || lacks_neighbours) && !s.info->keeps_order &&
                              (s.accumulates() ? s.count : row_length(s)) >= shortest_shared_line;
        });
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
