// Fuses across shifts. Each tile computes the box that it needs of every stage below it, so the
// boxes of neighbouring tiles overlap by a halo. The tiles are sized by a model of their cost, and
// a stage is stored whole where its halo would cost more than that.
#pragma once

#include <tenfold/plan/passes/bounds.hpp>
#include <tenfold/plan/passes/order.hpp>
#include <tenfold/plan/tile_budget.hpp>

#include <bit>

namespace tenfold::detail::inline TENFOLD_ABI {

/// What one element costs, where a load or a store in cache costs 1.
inline double work_of(const stage& s) { return s.input_count + 1 + (s.info->is_slow ? 32 : 0); }

class halo_tiler {
  public:
    halo_tiler(const graph& g, int root, const tile_budget& budget)
        : g_(g), id_(root), root_(g[root]), budget_(budget) {}

    /// Returns false if the group has no shifted read, and is still to be gathered.
    bool tile() {
        if (root_.runs_in_boxes() || root_.elements() == 0 || !choose_first_axis()) return false;
        lead_other_results();
        for (gather(); has_shifts(); gather()) {
            choose_tile();
            if (!is_cut()) return store_members(), true;
            if (!hoist_wasteful()) return settle(), true;
        }
        leave_other_results();

        return false;
    }

  private:
    const graph& g_;
    int id_;
    planned_stage& root_;
    const tile_budget& budget_;
    int first_axis_ = none; ///< the outermost long one, which every member moves with
    interval* intervals_ = nullptr;

    int first() const { return root_.first_member; }
    int size() const { return id_ - first() + 1; }
    bool is_cut() const {
        return !std::equal(&root_.tile[0], &root_.tile[root_.rank], root_.shape.begin());
    }

    bool choose_first_axis() {
        order_axes(root_, true);
        index_t longest = 1;
        for (int k = root_.rank - 1; k >= 0 && longest < budget_.short_run; --k)
            if (const index_t extent = root_.shape[root_.order[k]]; extent > longest)
                first_axis_ = root_.order[k], longest = extent;
        return first_axis_ != none;
    }

    /// The results of a tie share tiles even if their shapes differ by a margin.
    void lead_other_results() const {
        for (int id = id_ - 1; id >= 0 && root_.is_result; --id) {
            planned_stage& s = g_[id];
            bool fits = s.is_result && s.is_map() && s.group == none && s.rank == root_.rank;
            for (int k = 0; fits && k < s.rank; ++k)
                fits = magnitude(s.shape[k] - root_.shape[k]) <=
                       least(root_.shape[k] / 8, budget_.short_run);
            if (fits) s.leader = id_, root_.first_member = static_cast<int>(least(first(), id));
        }
    }
    void leave_other_results() const {
        for (int id = first(); id < id_; ++id)
            if (planned_stage& s = g_[id];
                s.leader == id_ && !std::equal(&s.shape[0], &s.shape[s.rank], root_.shape.begin()))
                s.leader = s.group = none;
    }

    void untile() const {
        for_each_in_group(g_, id_, [&](int s) { assign_axes(g_[s].tile, g_[s].shape); });
    }

    void gather() {
        untile();
        gather_group(g_, id_, first_axis_,
                     [&](planned_stage& reader, const operand& o, axis_numbers& match) {
                         return follows(reader, o, match);
                     });
        if (intervals_ == nullptr) intervals_ = g_.memory.take<interval>(size());
    }

    /// As `match_axes`, but through any read whose axes move apart from each other.
    bool follows(planned_stage& reader, const operand& o, axis_numbers& match) const {
        const planned_stage& read = g_[o.stage];
        if (read.runs_in_boxes() || read.is_piece || id_ - o.stage > budget_.deepest_group ||
            (o.through != nullptr && !reader.is_map()) ||
            (read.result_bytes(read.shape) <= budget_.tile_bytes && !read.is_map() &&
             !match_axes(reader, o, read, match)))
            return false;
        route& way = routes_of(g_, reader)[&o - reader.first];
        if (way.tracks.empty()) way = route_finder(g_.memory, reader, o).to_stage(read);
        std::fill_n(match.begin(), reader.rank, none);
        for (int j = 0; const track& t : way.tracks) {
            // Along short rows, a pad has more ends than middle.
            if (j == 0 && t.along != none && t.length < budget_.short_run &&
                t.follow({0, 1, reader.shape[t.along]}).count < reader.shape[t.along])
                return way = {}, false;
            if (t.along != none) match[t.along] = j;
            ++j;
        }
        return !way.tracks.empty();
    }

    bool has_shifts() const {
        bool found = false;
        for_each_in_group(g_, id_, [&](int id) {
            axis_numbers match;
            for (const operand& o : g_[id].inputs())
                found = found || (o.from == source::stage && is_fused_into(g_, o.stage, id_) &&
                                  !match_axes(g_[id], o, g_[o.stage], match));
        });
        return found;
    }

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

    double tile_count() const {
        double count = 1;
        for (int k = 0; k < root_.rank; ++k)
            count *= static_cast<double>(root_.shape[k]) / static_cast<double>(root_.tile[k]);
        return count;
    }

    static double volume(const stage& s, const loop_dims& extents) {
        double elements = 1;
        for (int k = 0; k < s.rank; ++k) elements *= static_cast<double>(extents[k]);
        return elements;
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
                if (s.own_axis[axis] != none) row *= static_cast<double>(s.tile[s.own_axis[axis]]);
                if (root_.tile[axis] != root_.shape[axis]) break;
            }
            const double elements = volume(s, s.tile);
            total +=
                work_of(s) * (elements + elements / row * static_cast<double>(budget_.row_price) +
                              static_cast<double>(budget_.long_run));
        });
        const auto doublings =
            std::bit_width(static_cast<std::uint64_t>(least(scratch / budget_.halo_bytes, 1e9)));
        return total * tile_count() * (1 + static_cast<double>(doublings) / 8);
    }

    /// Halves the tile along whichever axis costs least, again and again, and keeps the best.
    /// Extents are powers of two, so that scratch does not depend on the size of the whole.
    void choose_tile() const {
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
        untile();
        for (int axis = 0; axis < root_.rank; ++axis) {
            if (best[axis] == root_.shape[axis]) continue;
            find_extents(table, axis, best[axis], 0, divide_up(root_.shape[axis], best[axis]));
            swap_extents(table, axis);
        }
    }

    /// Storing a stage whole starts the halos below it afresh. That pays once the work that is done
    /// twice, from the root down to it, exceeds the trip to memory. A user's function is called
    /// once for each element.
    bool hoist_wasteful() const {
        auto* const wasted = g_.memory.take<double>(size());
        std::fill_n(wasted, size(), 0);
        const double tiles = tile_count();
        bool found = false;
        for (int id = id_; id >= first(); --id) {
            planned_stage& s = g_[id];
            double& own = wasted[id - first()];
            if (s.group != id_ || own < 0) continue;
            if (is_fused(g_, id)) {
                own += work_of(s) * most(volume(s, s.tile) * tiles / volume(s, s.shape) - 1, 0);
                const double price = s.result_bytes(s.shape) > budget_.cached_bytes
                                         ? budget_.memory_price
                                         : budget_.memory_price / 4;
                if (own > price || (s.info->opaque && overlaps(s))) {
                    found = s.pinned = true;
                    own = -1; // what lies below it leaves the group too
                }
            }
            pass_down(s, own, wasted);
        }
        return found;
    }

    void pass_down(const stage& s, double own, double* wasted) const {
        for (const operand& o : s.inputs())
            if (o.from == source::stage && is_fused_into(g_, o.stage, id_))
                if (double& below = wasted[o.stage - first()]; below >= 0)
                    below = own < 0 ? own : most(below, own);
    }

    bool overlaps(const planned_stage& s) const {
        for (int k = 0; k < root_.rank; ++k)
            if (root_.tile[k] != root_.shape[k] && s.tile[s.own_axis[k]] != root_.tile[k])
                return true;
        return false;
    }

    /// Everything fits one tile, so each stage may as well stand alone.
    void store_members() const {
        leave_other_results();
        for (int id = first(); id <= id_; ++id) {
            planned_stage& s = g_[id];

            if (!is_fused_into(g_, id, id_)) continue;
            s.group = id;
            for (int k = 0; k < s.rank; ++k) s.own_axis[k] = k;
        }
    }

    /// Lays a box out so that the column that is read most, as the centre of a stencil is, starts
    /// on a cache line (1.2 times). Its stores count as two reads.
    index_t skew_of(int id) const {
        const planned_stage& s = g_[id];
        const index_t line = index_t{storage_alignment} / s.output().element->size;
        const int inner = s.own_axis[innermost_axis(root_)];
        if (inner == none || s.tile[inner] < 8 * line) return 0;
        array<int, 4> reads{2};
        for_each_read(g_, id, [&](const planned_stage& reader, const operand& o) {
            const track& t = reader.routes[&o - reader.first].tracks.data()[inner];
            if (t.origin < 4 && t.origin >= 0) ++reads[t.origin];
        });
        const index_t column = std::ranges::max_element(reads) - reads.begin();
        return column > 0 && column < line ? line - column : 0;
    }

    void settle() const {
        for_each_in_group(g_, id_, [&](int id) {
            planned_stage& s = g_[id];
            s.has_halos = true;
            if (is_fused(g_, id)) s.skew = skew_of(id);
            routes_of(g_, s);
            for (int k = 0; k < root_.rank; ++k)
                if (root_.tile[k] != root_.shape[k]) s.uneven |= axis_bit(s.own_axis[k]);
        });
    }
};

[[gnu::cold]] inline bool tile_with_halos(const graph& g, int root, const tile_budget& budget) {
    return halo_tiler(g, root, budget).tile();
}

} // namespace tenfold::detail::inline TENFOLD_ABI
