// Finds the costly calls of a launch that have the value of an earlier one. Within a stage that
// value is still in registers. For a later stage it is kept in shared memory.
#pragma once

#include <tenfold/cuda/planner.hpp>
#include <tenfold/plan/passes/group.hpp>
#include <tenfold/plan/passes/share.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// Whether two calls have the same value at each place in a row, counting along its loops.
inline bool same_values(const schedule& p, const planned_call& a, const planned_call& b) {
    const planned_nest &x = p[a.stage].nest, &y = p[b.stage].nest;
    if (a.info != b.info || x.loops_in_row() != y.loops_in_row() || x.extent != y.extent)
        return false;
    for (int i = 0; i < a.operands; ++i)
        if (!same_elements(p.g[a.stage].first[a.first + i], p.g[b.stage].first[b.first + i],
                           x.loops_in_row() + x.row_loops))
            return false;
    return a.info->same(a.code, b.code);
}

/// Plans the costly calls of a group, in the order in which they run. `find_room(call)` says
/// whether the values of a call can be kept.
template <std::predicate<planned_call&> FindRoom>
void plan_calls(const schedule& p, int root, FindRoom find_room) {
    int count = 0;
    for_each_in_group(p.g, root, [&](int id) { count += launcher_of(p.g[id]).calls; });
    std::span<planned_call>& planned = p[root].calls = {p.g.memory.take<planned_call>(count), 0};

    const auto plan = [&](planned_call& call) {
        const planned_call* latest = nullptr;
        for (const planned_call& earlier : planned)
            if (earlier.stage == call.stage && earlier.info == call.info) latest = &earlier;
        if (latest != nullptr && same_values(p, *latest, call)) return reuse::forward;

        for (planned_call& earlier : planned) {
            if (earlier.is_skipped() || !same_values(p, earlier, call)) continue;
            if (earlier.action == reuse::compute && find_room(earlier))
                earlier.action = reuse::keep;
            call.original = &earlier;
            if (earlier.action == reuse::keep) return reuse::fetch;
        }
        return reuse::compute;
    };

    costly_call* const calls = p.g.memory.take<costly_call>(count);
    for_each_in_group(p.g, root, [&](int id) {
        const stage_launcher& code = launcher_of(p.g[id]);
        code.list_calls(p.g[id].code, calls);
        for (int number = 0; number < code.calls; ++number) {
            auto& call =
                *new (planned.data() + planned.size()) planned_call{calls[number], id, number};
            call.action = plan(call);
            planned = {planned.data(), planned.size() + 1};
            if (call.is_skipped()) number += call.inner;
        }
    });
}

/// Whether a stage reads an input, rather than take the value of a call on it from elsewhere.
inline bool is_read(const schedule& p, int id, const operand& input) {
    const auto k = static_cast<int>(&input - p.g[id].first);
    for (const planned_call& call : p[p.g[id].group].calls)
        if (call.stage == id && call.is_skipped() && k >= call.first && k < call.end())
            return false;
    return true;
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
