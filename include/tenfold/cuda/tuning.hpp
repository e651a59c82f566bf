// The numbers that shape launches. They are fixed, not read from the device, so that a plan, and
// with it the order of a reduction, follows from shapes and strides alone.
#pragma once

#include <tenfold/cuda/arguments.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// The threads that a split reduction aims for, and the fewest that keep a large GPU busy.
inline constexpr index_t plenty_of_threads = 1 << 20, enough_threads = 1 << 15;
/// The blocks below which a batch stays as small as it can be.
inline constexpr index_t enough_blocks = 1 << 10;
/// The elements that one thread may take on while the GPU is not full.
inline constexpr index_t serial_elements = 128;
/// The blocks of fused stages or of short rows are small, so that some fetch their rows while
/// others compute.
inline constexpr int small_block_threads = 128;
/// The elements of short rows that a thread takes, over which it spreads the cost of starting.
inline constexpr index_t short_row_elements = 60;
/// The steps that a thread takes rather than pay for the launches that join parts.
inline constexpr index_t serial_steps = 8;
/// The threads that a scan in parts aims for, and the parts whose totals one block has to scan.
inline constexpr index_t scan_threads = 1 << 18, most_scan_parts = 8192;
/// The most steps of a thread in an elementwise stage. They spread the cost of finding its line.
inline constexpr index_t map_steps = 4;
/// Longer rows are held 32 elements to a thread. Fewer threads would not fill sectors.
inline constexpr index_t longest_held_short = 64;

/// The most adjacent lines that are all taken by one block.
inline constexpr index_t widest_abreast = 64;
/// The elements of a stage with pads from which its interior has a launch of its own.
inline constexpr index_t peeled_elements = 1 << 20;

/// The stack that a graph takes before it goes to the heap.
inline constexpr index_t planning_bytes = 24 << 10;

/// Lines up to this length are sorted in quadratic time.
inline constexpr index_t longest_counted_line = 256;

/// The shared memory that a batch aims for, which the fused results of one row must not exceed.
inline constexpr index_t batch_bytes = 32 << 10;
/// Less for a chain over short rows, which needs more threads to hide its latencies.
inline constexpr index_t short_chain_bytes = 16 << 10;
/// The kept values of a line, for each of its threads. More would leave too few threads running.
inline constexpr index_t kept_thread_bytes = 512;
/// Memory moves in sectors. A team that takes less at a time wastes the rest.
inline constexpr index_t sector_bytes = 32;
/// A narrow team makes a block's elements a square tile, which suits a transposed operand.
inline constexpr int transposing_team = 8;

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
