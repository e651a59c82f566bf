// The numbers that depend on caches. They are fixed, not detected, so that results are repeatable.
#pragma once

#include <tenfold/core/aggregates.hpp>
#include <tenfold/plan/tile_budget.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

inline constexpr tile_budget budget{.tile_bytes = 24 << 10,
                                    .reread_bytes = 96 << 10,
                                    .scratch_bytes = 160 << 10,
                                    .cached_bytes = 1 << 20,
                                    .small_elements = 64 << 10,
                                    .long_run = 1024,
                                    .short_run = 32,
                                    .product_side = 512,
                                    .recomputed_stages = 8};

/// All the packed operands of one block, together; twice this if one is transposed.
inline constexpr index_t packed_bytes = 8 << 10;
/// The rows of a block in which an operand is transposed: two cache lines of floats.
inline constexpr index_t transposed_rows = 32;
/// The same, and the packed bytes, when that operand is out of cache and needs longer runs.
inline constexpr index_t distant_rows = 64, distant_bytes = 128 << 10;
/// The results whose states a reduction carries at once.
inline constexpr index_t carried_columns = 1024, carried_rows = 128;
/// The rows that a reduction across rows reads side by side. More defeat the prefetcher.
inline constexpr index_t rows_in_flight = 8;
/// The same for a compute-bound reducer.
inline constexpr index_t compute_bound_rows = 32;
/// The rows of all planes of a block, which make one chain.
inline constexpr index_t rows_in_planes = 16;
/// The blocks of a batch that such a reduction takes through each step of its columns.
inline constexpr index_t batched_blocks = 16;
/// The rows whose sum stays in float: a few bands, each added up apart.
inline constexpr index_t rows_between_widenings = 64;
/// The rows in flight for a scan, which writes as many. They may all fall into one set of the
/// cache.
inline constexpr index_t scanned_rows = 4;
/// `any` and `all` look whether they are decided after so many wide steps.
inline constexpr index_t steps_between_stops = 32;

/// With no more of 64 flags set than this, a write through a mask goes one by one, not in lanes.
inline constexpr int sparse_flags = 16;
/// With more operands than this, a call for each block costs little beside the block.
inline constexpr int most_batched_operands = 8;
/// A row of this length, and of as many bytes as in floats, repays the steps that align its stores.
inline constexpr index_t aligned_columns = 512;
/// The hardware does not prefetch across pages.
inline constexpr index_t page_bytes = 4096;
/// Rows shorter than this are merged into one run, or reduced across rows.
constexpr index_t short_row(index_t lanes) { return least(6 * most(lanes, 2), 64); }
/// Up to this length, the ends of a row cost more than to merge it with the next, if that copies
/// nothing.
inline constexpr index_t middling_row = 128;
/// The fewest results that are worth running lanes across.
constexpr index_t shortest_across(index_t lanes) { return most(lanes, 4); }
/// With fewer results than that, the elements under them that repay a step with idle lanes.
inline constexpr index_t fewest_unpacked = 16;
/// A destination of this size is written past the cache, or prefetched, unless it is also read.
inline constexpr index_t streaming_bytes = 16 << 20, shortest_streamed_run = 512;
/// An operand of this size is taken to be out of cache, and is prefetched where its order is not
/// linear.
inline constexpr index_t prefetching_bytes = 2 << 20;
/// The stack for scratch and a plan: of a formula, of the light way and of each stage that it hands
/// on, and of a part of a stage.
inline constexpr index_t stack_bytes = 72 << 10, light_stack_bytes = 40 << 10,
                         piece_stack_bytes = 22 << 10;
/// A long reduction is cut into parts of this many elements, and at least so many for each result.
inline constexpr index_t part_elements = 128 << 10, elements_per_merge = 256;
/// The part of a long scan, whose states a thread holds in its cache.
inline constexpr index_t scan_part_elements = 32 << 10;
/// A thread is started only for this many cheap steps.
inline constexpr index_t elements_per_thread = 64 << 10;
/// So many terms of a matrix product count as one step. Threads take shares of its panels.
inline constexpr index_t products_per_element = 8, product_shares = 1 << 12;
/// Up to so many short rows cost less one by one than it takes to plan how to merge them.
inline constexpr index_t most_short_rows = 48;
/// A contiguous piece of a join is simply copied up to this size; a larger one may be streamed.
inline constexpr index_t small_piece_bytes = 4 << 10;
/// A padded stage of this size repays planning its borders apart. A roll does if its rows are long
/// too, as short ones are packed with shuffles.
inline constexpr index_t peeled_elements = 32 << 10, peeled_row = 64;

// The light way.

/// The most elements of a stage that is one call of a large kernel. From there on it has parts.
inline constexpr index_t light_elements = 2 * part_elements - 1;
/// The most that a stage may store for another, which then finds it in the first cache.
inline constexpr index_t stored_bytes = 32 << 10;
/// Up to so many elements, the small kernel beats a large one, and packing beats a plan.
inline constexpr index_t small_elements = 4096;
/// Up to so many, single values beat packing; and up to so few, a large kernel that needs none.
inline constexpr index_t scalar_elements = 256, few_elements = 64;
/// The fewest elements that repay lanes: in a row or side by side, and in a row that is reduced.
inline constexpr index_t shortest_row = 5, shortest_reduced_row = 12;

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
