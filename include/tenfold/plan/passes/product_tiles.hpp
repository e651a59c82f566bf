// Fuses matrix products with the stages around them. Each tile packs the other factor again, so
// these tiles are much larger than others, and are taken only if they spare a large buffer.
#pragma once

#include <tenfold/plan/passes/fuse.hpp>
#include <tenfold/plan/product.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

class product_tiler {
  public:
    product_tiler(const graph& g, int root, const tile_budget& budget)
        : g_(g), id_(root), root_(g[root]), budget_(budget) {}

    bool tile() {
        order_axes(root_, true);
        for (int k = root_.rank - 1; k >= 0; --k) {
            if (!is_free(root_.order[k])) continue;
            gather_group(g_, id_, root_.order[k], id_ - budget_.deepest_group);
            const double spared = spared_bytes();
            if (spared <= budget_.cached_bytes) continue;
            for (const index_t side : {budget_.product_side, budget_.product_side / 2}) {
                const index_t tiles = cut_inwards(k, side);
                if (tiles > 1 && tile_scratch(g_, id_) < spared && 2 * tiles >= most_panels())
                    return true;
                for_each_in_group(g_, id_, [&](int s) { assign_axes(g_[s].tile, g_[s].shape); });
            }
        }
        return false;
    }

  private:
    const graph& g_;
    int id_;
    planned_stage& root_;
    const tile_budget& budget_;

    /// Whether threads could take the tiles along an axis, as they would a product's panels.
    bool is_free(int axis) const { return root_.shape[axis] > 1 && !contains(root_.carried, axis); }

    /// Cuts the axes from the kth on, and counts the tiles.
    index_t cut_inwards(int k, index_t side) const {
        index_t tiles = 1;
        for (; k >= 0; --k) {
            const int axis = root_.order[k];
            if (!is_free(axis) || !can_cut(axis)) continue;
            const index_t whole = root_.shape[axis], extent = extent_along(axis, side);
            set_tile(g_, id_, axis, extent);
            tiles *= divide_up(whole, extent);
        }
        return tiles;
    }

    /// A matrix times its own transpose stays whole, since half of that is only mirrored.
    bool can_cut(int axis) const {
        bool can = true;
        for_each_in_group(g_, id_, [&](int id) {
            const planned_stage& s = g_[id];
            const int own = s.own_axis[axis];
            can = can && own != none &&
                  (!s.multiplies() || !squares(s) || index_of(s, own) == &product_layout::batch);
        });
        return can;
    }

    /// The tiles along an axis are about equal, and leave each product `side` rows or columns.
    index_t extent_along(int axis, index_t side) const {
        set_tile(g_, id_, axis, 1);
        auto extent = static_cast<index_t>(budget_.scratch_bytes / most(tile_scratch(g_, id_), 1));
        if (axis == innermost_axis(root_)) extent = most(extent, side);
        for_each_product([&](const planned_stage& s) {
            if (const auto index = index_of(s, s.own_axis[axis]); index != &product_layout::batch)
                extent = most(extent, divide_up(side, (product_layout(s, s.tile).*index).size));
        });
        const index_t whole = root_.shape[axis];
        extent = divide_up(whole, most(whole / most(extent, 1), 1));
        return least(extent > 4 * budget_.short_run ? round_up(extent, budget_.short_run) : extent,
                     whole);
    }

    template <std::invocable<const planned_stage&> F> void for_each_product(F f) const {
        for_each_in_group(g_, id_, [&](int s) {
            if (g_[s].multiplies()) f(g_[s]);
        });
    }

    /// The results and the factors of products that would be stored whole, but for this group.
    double spared_bytes() const {
        double bytes = 0;
        const auto add = [&](const operand& o) {
            if (o.from == source::stage && is_fused_into(g_, o.stage, id_))
                bytes += g_[o.stage].result_bytes(g_[o.stage].shape);
        };
        for_each_product([&](const stage& s) {
            for (const role of : {left_factor, right_factor, product_result}) add(s.first[of]);
        });
        return bytes;
    }

    /// About as many threads as a product could occupy on its own.
    index_t most_panels() const {
        index_t panels = 1;
        for_each_product([&](const stage& s) {
            const product_layout whole(s, s.shape);
            const index_t side = most(whole.rows.size, whole.columns.size);
            panels = most(panels, least(whole.batch.size * most(side / budget_.product_side, 1),
                                        s.elements() / panel_terms));
        });
        return least(panels, enough_panels);
    }

    static bool squares(const stage& s) {
        const operand &a = s.first[left_factor], &b = s.first[right_factor];
        return a.data == b.data && a.stage == b.stage && a.offset == b.offset;
    }

    static product_layout::member index_of(const stage& s, int axis) {
        return product_layout::index_for(s.first[left_factor].stride[axis],
                                         s.first[right_factor].stride[axis]);
    }
};

[[gnu::cold]] inline bool tile_products(const graph& g, int root, const tile_budget& budget) {
    return product_tiler(g, root, budget).tile();
}

} // namespace tenfold::detail::inline TENFOLD_ABI
