// Fuses across shifts. Each tile computes the box that it needs of every stage below it, so the
// boxes of neighbouring tiles overlap by a halo. A stage is stored whole where its halo would cost
// more than that.
#pragma once

#include <tenfold/plan/passes/halo_sizes.hpp>
#include <tenfold/plan/passes/order.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

class halo_tiler {
  public:
    halo_tiler(const graph& g, int root, const tile_budget& budget)
        : g_(g), id_(root), root_(g[root]), budget_(budget) {}

    /// Returns false if the group has no shifted read, and is still to be gathered.
    bool tile() {
        if (root_.runs_in_boxes() || root_.elements() == 0 || !choose_first_axis()) return false;
        lead_other_results();
        for (gather(); has_shifts(); gather()) {
            halo_sizer(g_, id_, first_axis_, budget_).run();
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

    void gather() {
        untile(g_, id_);
        gather_group(g_, id_, first_axis_,
                     [&](planned_stage& reader, const operand& o, axis_numbers& match) {
                         return follows(reader, o, match);
                     });
    }

    /// As `match_axes`, but through any read whose axes move apart from each other. Small
    /// statistics that are read through a shift stay with the other tiler.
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

    /// Storing a stage whole starts the halos below it afresh. That pays once the work that is done
    /// twice, from the root down to it, exceeds the trip to memory. A user's function is called
    /// once for each element.
    bool hoist_wasteful() const {
        auto* const wasted = g_.memory.take<double>(size());
        std::fill_n(wasted, size(), 0);
        const double tiles = mean_tile_count(root_);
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
