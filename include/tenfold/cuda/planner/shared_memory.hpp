// Lays out a block's shared memory: room for teams to merge, fused results, the values of costly
// calls that later stages need, and windows on rows.
#pragma once

#include <tenfold/cuda/planner/keeping.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// The bytes of a row of an operand, if its rows have no gaps and lie end to end, in whole words.
/// Else 0.
inline index_t dense_row_bytes(const planned_nest& nest, const operand& o) {
    const int in_row = nest.loops_in_row();
    if (!o.is_affine() || nest.length == 0) return 0;
    int moving = 0;
    for (int k = 0; k < in_row; ++k) moving += o.stride[k] != 0 ? 1 : 0;
    index_t span = 1;
    for (; moving > 0; --moving) {
        int k = 0;
        while (k < in_row && o.stride[k] != span) ++k;
        if (k == in_row) return 0;
        span *= nest.extent[k];
    }
    index_t pitch = span;
    for (int k = in_row; k < in_row + nest.row_loops; pitch *= nest.extent[k++])
        if (o.stride[k] != pitch) return 0;
    const index_t size = o.element->size;
    const bool is_in_words = (span * size | (address_of(o.data) + o.offset * size)) % 4 == 0;
    return span > 1 && is_in_words ? span * size : 0;
}

/// Whether an operand's elements lie in the order of the loops within a row, with no gaps.
inline bool is_in_order(const planned_nest& nest, const operand& o) {
    index_t span = 1;
    for (int k = 0; k < nest.loops_in_row(); span *= nest.extent[k++])
        if (o.stride[k] != span) return false;
    return true;
}

inline bool same_rows(const operand& a, const operand& b) {
    return a.from == b.from && a.data == b.data && a.offset == b.offset &&
           a.element->size == b.element->size &&
           (a.from != source::stage || (a.stage == b.stage && a.part == b.part));
}

/// The window that an input of stage `id` is read through, or null.
inline const planned_window* window_on(const schedule& p, int id, const operand& o) {
    for (const planned_window& w : p[p.g[id].group].inputs)
        if (w.of != nullptr && same_rows(*w.of, o) && dense_row_bytes(p[id].nest, o) == w.row_bytes)
            return &w;
    return nullptr;
}

/// Gives a window to rows that several stages read, and to those that a team would take in less
/// than a sector at a time.
class shared_memory {
  public:
    /// The teams of the group are set.
    shared_memory(const schedule& p, int root) : p_(p), root_(root), plan_(p[root]) {
        for_each_in_group(p.g, root, [&](int id) {
            const planned_stage& s = p.g[id];
            if (id != root) row_bytes_ += static_cast<index_t>(s.result_bytes(s.tile));
            const team_shape& team = p[id].nest.team;
            if (s.reduces() && (team.abreast > 0 || team.size > warp_size))
                merging_ = most(merging_, block_threads * launcher_of(s).state.size);
        });
        if (is_held(plan_.shape.stepping)) return;
        const bool is_fusing = has_members(p.g, root);
        plan_calls(p, root, [&](planned_call& call) { return is_fusing && find_room(call); });
        const planned_stage& last = p.g[root];
        if (!is_fusing && plan_.shape.stepping != geometry::short_row) return;

        int count = 0;
        for_each_in_group(p.g, root, [&](int id) {
            for (const operand& o : p.g[id].inputs())
                if (count < most_windows && !is_fused_result(p.g, o) && is_read(p, id, o) &&
                    window_on(p, id, o) == nullptr &&
                    (open_under_kept(count, id, o) || ((is_narrow(id, o) || is_read_again(id, o)) &&
                                                       open(plan_.inputs[count], id, o))))
                    ++count;
        });
        if (!last.reduces() && last.output_count == 1 && is_narrow(root, last.output()))
            open(plan_.output, root, last.output());
    }

    bool has_windows() const { return plan_.inputs[0].of != nullptr || plan_.output.of != nullptr; }
    /// A multiple of 4 rows leaves the next block's windows as aligned as this one's.
    index_t largest_batch() const {
        const bool is_chain_of_short_rows =
            plan_.shape.stepping == geometry::short_row && has_members(p_.g, root_);
        const index_t rows = most(
            (is_chain_of_short_rows ? short_chain_bytes : batch_bytes) / most(row_bytes_, 1), 1);
        return rows > warp_size ? rows - rows % 4 : rows;
    }

    /// Sets where everything is, and returns the bytes in all.
    int place(int batch, int threads) const {
        const int copies = is_held(plan_.shape.stepping) ? threads : batch;
        index_t used = 0;
        const auto take = [&](index_t bytes) {
            return static_cast<int>(std::exchange(used, used + round_up(bytes, widest_access)));
        };
        take(merging_);
        for (int id = 0; id < root_; ++id)
            if (planned_stage& s = p_.g[id]; s.group == root_)
                s.result_at[0] = take(copies * static_cast<index_t>(s.result_bytes(s.tile)));
        for (planned_window& w : plan_.inputs) w.shared_at = take(batch * w.row_bytes);
        for (planned_call& call : plan_.calls)
            if (call.action == reuse::keep)
                call.shared_at = call.window != none
                                     ? plan_.inputs[call.window].shared_at
                                     : take(batch * call.pitch * call.info->element->size);
        plan_.output.shared_at = take(batch * plan_.output.row_bytes);
        return static_cast<int>(used);
    }

  private:
    const schedule& p_;
    int root_;
    stage_plan& plan_;
    index_t merging_ = 0, row_bytes_ = 0;
    int kept_ = 0;

    bool is_narrow(int id, const operand& o) const {
        const planned_nest& nest = p_[id].nest;
        return nest.lines == 1 && nest.team.size == 1 &&
               run_of(plan_.shape.stepping) * o.element->size < sector_bytes;
    }

    /// Whether f(stage, input) holds for some read of the same rows as `o`, from stage `id` on.
    template <class F> bool any_read(int id, const operand& o, F f) const {
        for (int s = id; s <= root_; ++s)
            for (const operand& other : p_.g[s].inputs())
                if (p_.g[s].group == root_ && same_rows(o, other) && is_read(p_, s, other) &&
                    f(s, other))
                    return true;
        return false;
    }
    bool is_read_again(int id, const operand& o) const {
        return any_read(id + 1, o, [](int, const operand&) { return true; });
    }

    bool reserve(index_t bytes) {
        const index_t padding = widest_access * (root_ + most_windows + kept_ + 2);
        if (merging_ + row_bytes_ + bytes + padding > p_.shared_limit) return false;
        row_bytes_ += bytes;
        return true;
    }

    bool open(planned_window& w, int id, const operand& o) {
        const index_t bytes = dense_row_bytes(p_[id].nest, o);
        if (bytes == 0 || !reserve(bytes)) return false;
        w = {&o, static_cast<int>(bytes), 0};
        return true;
    }

    bool find_room(planned_call& call) {
        const planned_nest& nest = p_[call.stage].nest;
        const index_t values = nest.length * nest.lines;
        if (!call.info->fits_shared || values == 0 ||
            divide_up(nest.length, nest.team.size) > kept_thread_bytes / call.info->element->size)
            return false;
        // With a thread for each row, an odd pitch spreads a warp over all the banks.
        const index_t pitch = run_of(plan_.shape.stepping) == 1 ? values | 1 : values;
        if (pitch > p_.shared_limit || !reserve(pitch * call.info->element->size)) return false;
        call.pitch = static_cast<int>(pitch);
        ++kept_;
        return true;
    }

    /// Whether a call's values can replace the elements of `o`: each thread has then read its own
    /// for the last time, and no other thread's.
    bool may_overwrite(const planned_call& call, int id, const operand& o) const {
        const planned_nest& nest = p_[call.stage].nest;
        return call.action == reuse::keep && call.window == none &&
               call.info->element == o.element &&
               dense_row_bytes(p_[id].nest, o) ==
                   nest.length * nest.lines * call.info->element->size &&
               !any_read(call.stage, o, [&](int s, const operand& other) {
                   return s > call.stage || &other >= p_.g[s].first + call.end() ||
                          !is_in_order(nest, other);
               });
    }

    /// A window costs nothing where kept values will take its place.
    bool open_under_kept(int number, int id, const operand& o) {
        for (planned_call& call : plan_.calls) {
            if (!may_overwrite(call, id, o)) continue;
            const index_t bytes = dense_row_bytes(p_[id].nest, o);
            plan_.inputs[number] = {&o, static_cast<int>(bytes), 0};
            call.window = number;
            call.pitch = static_cast<int>(bytes / call.info->element->size);
            return true;
        }
        return false;
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
