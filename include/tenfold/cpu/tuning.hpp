// The numbers that depend on caches. They are fixed, not detected, so that results are repeatable.
#pragma once

#include <tenfold/plan/fuse.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

inline constexpr tile_budget budget{.tile_bytes = 24 << 10,
                                    .reread_bytes = 96 << 10,
                                    .scratch_bytes = 160 << 10,
                                    .cached_bytes = 1 << 20,
                                    .small_elements = 64 << 10,
                                    .long_run = 1024,
                                    .short_run = 32};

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
/// The same for a reducer with several operations for each element, and a costly merge to spread.
inline constexpr index_t busy_rows_in_flight = 32;
template <class Reducer>
inline constexpr bool is_busy_reducer = Reducer::indexed || Reducer::needs_sample;
/// The same for a scan, which writes as many. They may all fall into one set of the cache.
inline constexpr index_t scanned_rows = 4;
/// More reductions than this in one loop would not fit the registers.
inline constexpr int most_siblings = 4;
/// With more operands than this, a call for each block costs little beside the block.
inline constexpr int most_batched_operands = 8;
/// A row of this length repays the steps that align its stores.
inline constexpr index_t aligned_columns = 512;
/// The hardware does not prefetch across pages.
inline constexpr index_t page_bytes = 4096;
/// Rows shorter than this are joined into one run, or reduced across rows.
constexpr index_t short_row(index_t lanes) { return least(6 * most(lanes, 2), 64); }
/// A destination of this size is written past the cache, unless it is also read.
inline constexpr index_t streaming_bytes = 16 << 20, shortest_streamed_run = 512;
/// An operand of this size is taken to be out of cache, and is prefetched where its order is not
/// linear.
inline constexpr index_t prefetching_bytes = 2 << 20;
/// Local and shared scratch up to these sizes are on the stack.
inline constexpr index_t stack_bytes = 32 << 10, shared_stack_bytes = 28 << 10;

/// A long reduction is cut into parts of this many elements, and at least so many for each result.
inline constexpr index_t part_elements = 128 << 10, elements_per_merge = 256;
/// From this size on, planning costs nothing beside the work.
inline constexpr index_t shortcut_elements = 2 * part_elements;
/// A thread is started only for this many cheap steps.
inline constexpr index_t elements_per_thread = 64 << 10;
/// Static trees in which no node has more elements than this are inlined instead of planned.
inline constexpr index_t inlined_elements = 32;

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
