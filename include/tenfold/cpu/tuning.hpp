// The thresholds of the CPU. They are fixed, not detected, so that results are repeatable. Here and
// beside any special case, "2 times" is how much longer some statement takes without it, on Zen 3
// or 5.
#pragma once

#include <tenfold/core/aggregates.hpp>
#include <tenfold/plan/tile_budget.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

// Rows.

/// The fewest elements that repay lanes: in a row or side by side, and in a row that is reduced.
inline constexpr index_t shortest_row = 5, shortest_reduced_row = 12;
/// The fewest that repay a call of a large kernel, and so the side of a transposed block.
inline constexpr index_t short_run = 32;
/// Shorter rows are merged into one run, or reduced across rows. Rows up to `middling_row` are
/// merged where that is free (1.7 times).
constexpr index_t short_row(index_t lanes) { return least(6 * most(lanes, 2), 2 * short_run); }
/// Below this length, the ends of a row cost a large kernel as much as its middle.
inline constexpr index_t middling_row = 128;
/// A row of this length, and of as many bytes as in floats, repays the steps that align its stores.
inline constexpr index_t aligned_columns = 512;
/// A run that streams from memory at full speed, and so the most results whose states are carried.
inline constexpr index_t long_run = 1024;
/// The rows that a reduction across rows reads side by side. More defeat the prefetcher. A scan
/// also writes each, and takes half as many (1.9 times on rows of 1024).
inline constexpr index_t rows_in_flight = 8;
/// The steps that any reducer may take between two merges of its state.
inline constexpr index_t shortest_chain = 16;
/// The rows that a sum across rows adds up, in chains, before it widens them (1.3 times on a long
/// filter).
inline constexpr index_t longest_band = 4 * shortest_chain;
/// A row of so few wide steps counts as narrow.
inline constexpr index_t few_steps = 4;
/// With so few lanes, single values beat a part of a register.
inline constexpr index_t few_lanes = 8;

// Caches.

inline constexpr tile_budget budget{.tile_bytes = 24 << 10,
                                    .scratch_bytes = 160 << 10,
                                    .cached_bytes = 1 << 20,
                                    .long_run = long_run,
                                    .short_run = short_run,
                                    .product_side = 512,
                                    .recomputed_stages = 8,
                                    .halo_bytes = 384 << 10,
                                    .largest_halo_bytes = 2 << 20,
                                    .memory_price = 16,
                                    .row_price = 256,
                                    .deepest_group = 128};
/// All the packed operands of one block, together; twice this if one is transposed.
inline constexpr index_t packed_bytes = 8 << 10;
/// A destination of this size is written past the cache, or prefetched, unless it is also read (1.6
/// times).
inline constexpr index_t streaming_bytes = 16 << 20;

// Threads.

/// A thread is started only for this many cheap steps. So many terms of a product count as one.
inline constexpr index_t elements_per_thread = 64 << 10, products_per_element = 8;
/// An element of a transform counts as so many.
inline constexpr index_t steps_per_transformed = 4;
/// A long reduction is cut into parts of this many elements, and at least so many for each result.
inline constexpr index_t part_elements = 2 * elements_per_thread, elements_per_merge = 256;
/// The part of a long scan, whose states a thread holds in its cache.
inline constexpr index_t scan_part_elements = elements_per_thread / 2;

// The light way.

/// The most elements of a stage that needs no plan. From there on it has parts.
inline constexpr index_t light_elements = 2 * part_elements - 1;
/// The most that a stage may store for another, which then finds it in the first cache.
inline constexpr index_t stored_bytes = 32 << 10;
/// Up to so many elements, packing whole operands beats a plan. Narrow ones may be twice as many.
inline constexpr index_t packed_elements = 4096;
/// Up to so many steps, the small kernel beats packing, or a large kernel.
inline constexpr index_t small_steps = 256;
/// Up to so few elements, single values beat any kernel that has to be set up.
inline constexpr index_t few_elements = 64;

/// With no more of 64 flags set than this, a write through a mask goes one by one, not in lanes.
inline constexpr int sparse_flags = 16;

/// The stack for scratch and a plan: of a formula, of the light way and of each stage that it hands
/// on, and of a part of a stage.
inline constexpr index_t stack_bytes = 72 << 10, light_stack_bytes = 40 << 10,
                         piece_stack_bytes = 22 << 10;

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
