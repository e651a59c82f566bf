// Runs a stage as patches: boxes in which every operand is a plain strided one. They end where a
// pad meets its border, and where the box of a tile wraps round. The stage is planned once, for the
// patch in its middle, and the others differ from that in their starts and extents.
#pragma once

#include <tenfold/cpu/runtime/join.hpp>
#include <tenfold/plan/passes/bounds.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// How many indices around the middle of an axis a track takes to evenly spaced ones.
inline index_t middle_stretch(const track& t, index_t extent) {
    const index_t middle = extent / 2;
    return t.follow({middle, 1, extent - middle}).count + t.follow({middle, -1, middle + 1}).count -
           1;
}

/// Finds the routes through pads that are worth following, rather than packing (2.4 times).
inline void route_pads(const graph& g, planned_stage& s) {
    const bool is_large = s.elements() >= elements_per_thread / 2;
    const bool may_pay = s.has_halos || g.is_isolated || is_large ||
                         (s.elements() >= packed_elements && !s.info->copies);
    if (!s.is_map() || !may_pay) return;
    for (int j = 0; j < s.input_count; ++j) {
        const operand& o = s.first[j];
        if (o.through == nullptr || (s.routes != nullptr && !s.routes[j].tracks.empty())) continue;
        const route way = route_finder(g.memory, s, o).to_pads();
        bool pays = !way.tracks.empty();
        // Short rows that are only rotated pack quickly.
        const bool rotates_rows = o.through->shape[0] == o.through->length[0];
        index_t patch = 1; // the elements of the one in the middle, as far as they are in a row
        for (int k = 0; k < s.rank; ++k) {
            index_t extent = s.shape[k];
            for (const track& t : way.tracks)
                if (t.along == k) extent = least(extent, middle_stretch(t, s.shape[k]));
            // A box within a box would take more stack.
            if (extent < s.shape[k])
                pays = pays && !g.is_isolated &&
                       (patch * extent >= 2 * short_run || (is_large && !rotates_rows)) &&
                       extent >= s.shape[k] / 4;
            patch *= extent;
        }
        if (pays) routes_of(g, s)[j] = way;
    }
}

inline void plan_patches(const graph& g, planned_stage& s) {
    if (!s.has_halos) s.routes = nullptr; // those of a group that it has left
    route_pads(g, s);
    if (s.routes == nullptr) return;
    for (int j = 0; j < s.input_count; ++j) {
        const route& way = s.routes[j];
        if (way.tracks.empty()) continue;
        straighten(g, s, s.first[j], way);
        for (const track& t : way.tracks)
            if (t.bends() && t.along != none &&
                middle_stretch(t, s.shape[t.along]) < s.shape[t.along])
                s.seams |= axis_bit(t.along);
    }
    s.uneven |= s.seams;
    if (s.seams != 0 && !s.has_halos) s.uneven |= axis_bit(shared_axis(s));
    if (s.seams == 0 && !s.has_halos) s.routes = nullptr;
}

class patch_runner {
  public:
    patch_runner(const workplace& w, int id, const index_t* tile, portion range)
        : w_(w), id_(id), s_(w.g[id]), tile_(tile), range_(range), box_(box_of_tile(s_, tile)) {
        for (int t = 0; t < s_.tile_loops && s_.has_halos; ++t) {
            box_.origin[s_.tiled[t]] = w.interval_of(id, t).begin;
            box_.shape[s_.tiled[t]] = w.interval_of(id, t).count;
        }
        if (s_.tile_loops == 0 && range.loop != none) {
            box_.origin[range.loop] = range.begin;
            box_.shape[range.loop] = range.end - range.begin;
            range_ = {};
        }
        patch_ = box_;
    }

    /// Cuts the box along the axes from the kth inwards.
    void run(int k, bool is_as_planned = true) {
        while (k >= 0 && !contains(s_.uneven, s_.order[k])) --k;
        if (k < 0) return is_as_planned && !is_tall() ? run_as_planned() : run_alone();
        const int axis = s_.order[k];
        index_t &at = patch_.origin[axis], &count = patch_.shape[axis];
        at = box_.origin[axis];
        for (index_t left = box_.shape[axis]; left > 0; left -= count, at += count) {
            if (at == s_.shape[axis]) at = 0;
            count = least(left, s_.shape[axis] - at);
            const bool keeps_pace = !contains(s_.seams, axis) || end_at_seam(axis);
            if (!keeps_pace && count <= 4 &&
                count * s_.result_size(box_.shape) / box_.shape[axis] <= long_run)
                count = 1; // where no stride matters
            run(k - 1, is_as_planned && (keeps_pace || count == 1));
        }
    }

  private:
    const workplace& w_;
    int id_;
    const planned_stage& s_;
    const index_t* tile_;
    portion range_;
    box box_, patch_{};

    /// Whether the patch has so many short rows that they are better merged.
    bool is_tall() const {
        if (s_.seams == 0 || !contains(s_.uneven_loops, 0)) return false;
        index_t row = 1;
        for (int k = 0; k < s_.rank; ++k)
            if (s_.loop_of[k] == 0) row = patch_.shape[k] * s_.unit[k];
        return row < short_run && s_.result_size(patch_.shape) > row * long_run / 2;
    }

    /// Shortens the patch along an axis. Returns whether all operands move as in the middle.
    bool end_at_seam(int axis) {
        bool keeps_pace = true;
        for (const route& way : std::span(s_.routes, s_.routes + s_.input_count)) {
            for (const track& t : way.tracks) {
                if (!t.bends() || t.along != axis) continue;
                const position_run run = t.follow({patch_.origin[axis], 1, patch_.shape[axis]});
                patch_.shape[axis] = run.count;
                keeps_pace = keeps_pace && run.step == t.pace;
            }
        }
        return keeps_pace;
    }

    /// The position of an operand's first element in the patch.
    index_t start_of(int j) const {
        const operand& o = s_.first[j];
        const route& way = s_.routes[j];
        const bool is_in_tile = w_.g.lives_in_tile(o);
        index_t start = o.offset;
        if (is_in_tile && !way.leads_to_stage) { // laid out as the stage's own box
            for (int k = 0; k < s_.rank; ++k) {
                const index_t ahead = patch_.origin[k] - box_.origin[k];
                start += (ahead < 0 ? ahead + s_.shape[k] : ahead) * way.stride[k];
            }
            return start;
        }
        for (int k = 0; k < s_.rank; ++k) start += patch_.origin[k] * way.stride[k];
        const auto index_on = [&](const track& t) {
            return t.follow({patch_.origin[t.along], 0, 1}).first;
        };
        for (const track& t : way.tracks)
            if (t.bends() && t.along != none)
                start += (index_on(t) - t.home - t.pace * patch_.origin[t.along]) * t.stride;
        for (int loop = 0; is_in_tile && loop < s_.tile_loops; ++loop) {
            const track& t = way.tracks.data()[w_.g[o.stage].tiled[loop]];
            const interval held = w_.interval_of(o.stage, loop);
            const bool is_wrapped = held.begin + held.count > t.length && index_on(t) < held.begin;
            start -= (is_wrapped ? held.begin - t.length : held.begin) * t.stride;
        }
        return start;
    }

    void run_as_planned() const {
        binding* const bindings = w_.bindings_of(s_);
        for (int j = 0; j <= s_.inputs_and_outputs(); ++j) bindings[j].start = start_of(j);
        tile_runner(w_, id_, tile_, range_, patch_.shape).run();
    }

    /// For a wide border, which has strides of its own, or a tall patch.
    [[gnu::noinline]] void run_alone() const {
        stack_arena<packed_bytes> memory;
        stage border = s_;
        border.first = memory.take<operand>(s_.input_count + 1);
        for (int j = 0; j <= s_.input_count; ++j) {
            operand& o = border.first[j] = s_.first[j];
            o.offset = start_of(j);
            o.stride = s_.routes[j].stride;
            for (const track& t : s_.routes[j].tracks)
                if (t.along != none)
                    o.stride[t.along] +=
                        (t.follow({patch_.origin[t.along], 1, 1}).step - t.pace) * t.stride;
        }
        operand& output = border.output();
        output.data = w_.base_of(output) + std::exchange(output.offset, 0) * output.element->size;
        output.from = source::memory;
        box whole{{}, patch_.shape};
        run_piece(w_, border, whole, output);
    }
};

inline void run_patches(const workplace& w, int id, const index_t* tile, portion range) {
    const planned_stage &s = w.g[id], &root = w.g[s.group];
    if (s.has_halos && id == root.first_member)
        for (int t = 0; t < root.tile_loops; ++t)
            infer_intervals(w.g, s.group, root.tiled[t], root.tile[root.tiled[t]], tile[t],
                            &w.interval_of(id, t));
    patch_runner(w, id, tile, range).run(s.rank - 1);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
