// The entry points of the CPU's run time, which plans and runs a described graph. None of it
// depends on the formula: runtime/ defines it.
#pragma once

#include <tenfold/cpu/stage_kernels.hpp>
#include <tenfold/plan/explanation.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

struct team_size {
    int most_threads = 1; ///< or 0 for OpenMP's default
    index_t grain = INT64_MAX;

    constexpr bool is_one(index_t elements) const { return elements >> 1 < grain; }
};

TENFOLD_ONCE void plan_and_run(graph& g);

/// Plans a graph as running it would.
TENFOLD_ONCE void explain_graph(explanation& to, graph& g, int threads = 1);

#ifdef _OPENMP
TENFOLD_ONCE int threads_for(team_size team, const graph& g);
TENFOLD_ONCE void plan_and_run(graph& g, team_size team);
#endif

// For `stage_kernels`. A program compiles only those that its formulas name.

TENFOLD_ONCE void run_join(const workplace& p, int id, const index_t* tile, portion range);

TENFOLD_ONCE void run_products(const workplace& w, int id, const index_t* tile, portion range);
TENFOLD_ONCE void run_transform(const workplace& w, int id, const index_t* tile, portion range);
TENFOLD_ONCE bool find_columns(const graph& g, const stage& s, column_list& starts);

TENFOLD_ONCE void pack_indirect(std::byte* tile, const operand& o, const std::byte* data,
                                index_t position, rectangle area, const stream* own);
TENFOLD_ONCE void check_indices(const index_range& range, const stream& indices, index_t rows,
                                index_t columns);

// For a graph with shifts.

struct schedule;

struct shift_routines : shift_passes {
    void (*share_prefetching)(const schedule& p, int root);
    void (*run_patches)(const workplace& w, int id, const index_t* tile, portion range);
};
TENFOLD_ONCE void plan_patches(const graph& g, planned_stage& s);
TENFOLD_ONCE void share_prefetching(const schedule& p, int root);
TENFOLD_ONCE void run_patches(const workplace& w, int id, const index_t* tile, portion range);

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
