// The entry points of the GPU's planner. None of it depends on the formula: planner/ defines it.
#pragma once

#include <tenfold/cuda/schedule.hpp>
#include <tenfold/plan/explanation.hpp>
#include <tenfold/plan/passes.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// Has the last stage, a joint one, write these destinations of one shape.
TENFOLD_ONCE void set_destinations(graph& g, std::span<const operand> destinations,
                                   shape_ref shape);

/// From a described graph to one whose stages are in groups, so that overlap can be judged.
TENFOLD_ONCE schedule find_groups(graph& g, int shared_limit);

/// Whether a joint stage would overwrite what another thread reads.
TENFOLD_ONCE bool overwrites_too_soon(const graph& g, int root);

/// From groups to a schedule in which each has its launch. The stage `whole` is not to be peeled.
TENFOLD_ONCE void shape_launches(const schedule& p, int whole = none);

TENFOLD_ONCE explanation explain_schedule(const schedule& p);

/// Launches a join, or a stage that is peeled.
TENFOLD_ONCE void launch_boxes(const schedule& p, int id, std::byte* scratch, const void* runtime);

// A kernel's arguments.

/// The indirections of one launch.
template <int Loops> struct indirection_list {
    device_indirection<Loops>* first;
    int count = 0;
};

/// An operand of stage `id`.
TENFOLD_ONCE device_operand<max_loops> translated(const schedule& p, int id, const operand& o,
                                                  std::byte* scratch,
                                                  indirection_list<max_loops>& indirections);

/// Fills in the stages that end with `root`, their operands and costly calls, and the windows.
TENFOLD_ONCE void translate(const schedule& p, int root, std::byte* scratch,
                            const argument_places<few_loops>& to);
TENFOLD_ONCE void translate(const schedule& p, int root, std::byte* scratch,
                            const argument_places<max_loops>& to);

/// The same for the root alone, without its inputs.
TENFOLD_ONCE void translate_outputs(const schedule& p, int root, std::byte* scratch,
                                    const argument_places<max_loops>& to);

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
