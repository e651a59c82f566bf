// Plans each piece of a join, and each box of a stage that is peeled, as an assignment of its own.
#pragma once

#include <tenfold/cuda/planner/schedule.hpp>
#include <tenfold/plan/passes/pieces.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// Calls visit(schedule) for each launch. To count them, it needs no scratch.
template <std::invocable<const schedule&> Visit> class box_planner {
  public:
    box_planner(const schedule& p, std::byte* scratch, Visit visit)
        : p_(p), scratch_(scratch), visit_(visit) {}

    void run(const stage& s) {
        if (!s.joins()) return plan_whole(s, s.output());
        for_each_piece(p_.g, s, [&](const stage& piece, index_t begin) {
            operand output = s.output();
            output.offset += begin * output.stride[s.joined];
            plan_whole(piece, output);
        });
    }

  private:
    const schedule& p_;
    std::byte* scratch_;
    Visit visit_;
    geometry simplest_ = geometry::vector;

    void plan_whole(const stage& s, const operand& output) {
        simplest_ = geometry::vector;
        for (const operand& o : s.inputs())
            if (is_statistic(p_.g, o)) simplest_ = geometry::strided; // it may vary along a line
        plan(s, {{}, s.shape}, output);
    }

    void plan(const stage& model, const box& part, operand output) {
        if (model.result_size(part.shape) == 0) return;
        stack_arena<planning_bytes / 2> memory;
        graph g{memory};
        output.offset = part.start_of(output, model.rank);
        isolate(g, model, part.origin, part.shape, output, [&](const operand& o) {
            return scratch_ == nullptr ? nullptr : base_of(p_.g, o, scratch_);
        });
        if (const std::optional<box> inner = interior_of(memory, g[0])) return peel(g, *inner);

        ungroup(g, 0);
        gather_group(g, 0);
        build_nests(g);
        const schedule alone(g, p_.shared_limit);
        shape_launch(alone, 0, simplest_);
        visit_(alone);
    }

    /// The outer slabs come first, as they have whole rows.
    void peel(const graph& g, const box& inner) {
        const stage& s = g[0];
        box rest{{}, s.shape};
        for (int k = s.rank - 1; k >= 0; --k) {
            box before = rest, after = rest;
            before.shape[k] = rest.origin[k] = inner.origin[k];
            rest.shape[k] = inner.shape[k];
            after.origin[k] = inner.origin[k] + inner.shape[k];
            after.shape[k] -= after.origin[k];
            plan(s, before, s.output());
            plan(s, after, s.output());
        }
        straighten(g, s);
        plan(s, inner, s.output());
    }
};

inline void launch_boxes(const schedule& p, int id, std::byte* scratch, const void* runtime) {
    box_planner(p, scratch, [&](const schedule& part) {
        launcher_of(part.g[0]).launch(part, 0, nullptr, runtime);
    }).run(p.g[id]);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
