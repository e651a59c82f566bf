// Cuts the loops of a stage into blocks for its kernel.
#pragma once

#include <tenfold/cpu/runtime/block_loops.hpp>
#include <tenfold/cpu/runtime/block_scratch.hpp>
#include <tenfold/cpu/runtime/copy.hpp>
#include <tenfold/cpu/runtime/hints.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

class block_cutter {
  public:
    block_cutter(graph& whole, int id, blocking& into, binding* bindings)
        : g_(whole), s_(whole[id]), b_(into), bindings_(bindings), lanes_(kernels_of(s_).lanes),
          use_(s_.tile_loops > 0 || s_.reduces() ? g_.period_of(s_.group)
                                                 : period{g_.moment_of(id), g_.moment_of(id)}) {}

    void run() {
        b_.batch_loop = b_.plane_loop = none;
        b_.batch = b_.planes = 1;
        b_.has_packed_output = b_.is_packing_only = false;
        loop_chooser(s_, b_).run();
        // A block of results is finished before the next is begun.
        int next = 0;
        for (const bool reduced : {true, false})
            for (int k = 0; k < s_.loops; ++k)
                if (is_reduced(k) == reduced) b_.visit[next++] = k;
        choose_sizes();
        choose_planes();
        // Rows a large power of two apart would compete for the same sets of the cache (1.6 times).
        b_.tile_pitch = b_.columns + (!b_.merges_rows && b_.columns % 256 == 0 ? 16 : 0);
        choose_cache_hints(g_, s_, bindings_, b_);
        choose_batch();
        reserve_packed(g_, s_, b_, bindings_, use_);
        reserve_states(g_, s_, b_, use_);
        choose_advance();

        b_.may_stop = kernels_of(s_).is_decided != nullptr && s_.leader == none && !b_.is_across &&
                      s_.result_size(s_.shape) == 1;
    }

  private:
    graph& g_;
    const planned_stage& s_;
    blocking& b_;
    binding* bindings_;
    index_t lanes_;
    period use_; ///< of its packed operands and its states

    bool is_reduced(int loop) const { return contains(s_.reduced_loops, loop); }

    /// Whether a block may be narrower than the stage's rows. If it merges them, it packs them all.
    bool may_cut_rows() const {
        return !b_.merges_rows || contains(s_.uneven_loops, b_.column_loop) ||
               (s_.reduces() && s_.extent[b_.column_loop] > middling_row);
    }

    bool needs_packing(const operand& o) const {
        const index_t step = o.stride[b_.column_loop], pitch = o.stride[b_.row_loop];
        const bool is_output = &o >= &s_.output();
        if (!o.is_affine()) return true;
        if (o.range != nullptr) return false; // no kernel loads indices
        if (b_.run == kernels_of(s_).every_other) return false;
        if (b_.merges_rows && may_cut_rows()) return step != 0 || pitch != 0;
        if (b_.merges_rows)
            return (step != 0 && step != 1) || pitch != step * s_.extent[b_.column_loop];
        if (s_.extent[b_.column_loop] <= 1) return false;
        return is_output ? step != 0 && step != 1 : lanes_ > 1 && step != 0 && step != 1;
    }

    /// The first input that reads the same elements as input k, and packs them for both (2 times).
    int first_alike(int k) const {
        const operand& o = s_.first[k];
        for (int j = 0; j < k && o.is_affine() && s_.seams == 0; ++j) {
            const operand& other = s_.first[j];
            if (other.is_affine() && other.range == nullptr && other.data == o.data &&
                other.stage == o.stage && other.part == o.part && other.offset == o.offset &&
                other.element == o.element &&
                std::equal(o.stride.begin(), o.stride.begin() + s_.loops + s_.tile_loops,
                           other.stride.begin()))
                return j;
        }
        return k;
    }

    /// Whole packs, so that a scan groups its elements alike however its rows are cut.
    index_t columns_near(index_t wanted) const {
        const index_t unit = most(lanes_, short_run);
        return least(b_.columns, most(wanted & -unit, unit));
    }

    /// Rows that have become one run are best packed as whole rows (2 times on pads), and many of
    /// them as whole packs too.
    index_t in_whole_rows(index_t columns) const {
        if (s_.accumulates() || columns == b_.columns) return columns;
        for (const operand& o : s_.inputs()) {
            if (o.through == nullptr || o.is_looked_up()) continue;
            for (const index_t unit : {short_run * o.through->shape[0], o.through->shape[0]})
                if (2 * unit <= columns) return columns - columns % unit;
        }
        return columns;
    }

    /// Whether packing the one operand that a stage copies is all its work (2.3 times). A tile
    /// remains to stream from, and to keep the many rows of a transposition in cache.
    bool is_packing_only(bool transposes) const {
        const int copied = s_.input_count - 1;
        return kernels_of(s_).copies && bindings_[copied].is_packed && !b_.has_packed_output &&
               (copied == 0 || !bindings_[0].is_packed) &&
               (b_.rows == 1 || !b_.repeats_row(s_.first[copied])) &&
               (!transposes || least(b_.rows, b_.columns) <= 4) &&
               s_.output().stride[b_.column_loop] == 1 && !is_worth_streaming(g_, s_, s_.output());
    }

    /// Of a block across rows. Their states should stay in the first cache. But a kernel that does
    /// not prefetch its bands needs whole rows from memory (2 times).
    index_t most_results() const {
        const stage_kernels& kernels = kernels_of(s_);
        if (!carries_states(kernels, s_.count) && s_.extent[b_.row_loop] == s_.count)
            return 8 * long_run;
        if ((s_.reduces() && !kernels.is_compute_bound) || s_.input_count == 0 ||
            !is_distant_operand(s_, *s_.first))
            return long_run;
        const index_t bytes = states_of_block(kernels, true, long_run).bytes();
        return most(static_cast<index_t>(budget.scratch_bytes) / bytes, 1) * long_run;
    }

    void choose_sizes() {
        b_.columns = most(s_.extent[b_.column_loop], 1);
        b_.rows = most(s_.extent[b_.row_loop], 1);
        index_t bytes = 0, most_rows = b_.rows;
        bool transposes = false, is_distant = false, packs_each_row = false;
        for (int k = 0; k < s_.inputs_and_outputs(); ++k) {
            const operand& o = s_.first[k];
            binding& p = bindings_[k];
            const bool is_input = k < s_.input_count;
            p.is_packed = needs_packing(o);
            p.first_alike = p.is_packed && is_input ? first_alike(k) : k;
            b_.has_packed_output = b_.has_packed_output || (p.is_packed && !is_input);
            // Its destination must not change a reduction's blocks, on which its bits depend.
            if (p.is_packed && p.first_alike == k && (is_input || !s_.reduces()) &&
                !b_.repeats_column(o)) {
                bytes += o.element->size;
                packs_each_row = packs_each_row || !b_.repeats_row(o);
            }
            if (b_.repeats_column(o))
                most_rows = least(most_rows, packed_bytes / o.element->size + 1);
            const index_t pitch = magnitude(o.stride[b_.row_loop]);
            if (pitch == 0 || pitch >= magnitude(o.stride[b_.column_loop])) continue;
            transposes = true;
            is_distant = is_distant ||
                         (may_cut_rows() && b_.rows >= 2 * short_run && is_distant_operand(s_, o));
        }
        if (b_.is_across) b_.columns = least(b_.columns, most_results());
        if (b_.is_packing_only = is_packing_only(transposes); b_.is_packing_only) return;
        b_.rows = most_rows;
        if (bytes == 0 && !transposes) return;
        if (is_distant) { // which needs longer runs (1.6 times on a transpose)
            b_.rows = 2 * short_run;
            b_.columns =
                columns_near(static_cast<index_t>(budget.scratch_bytes) / b_.rows / most(bytes, 4));
            return;
        }

        // In 32 bits, which some processors divide several times as fast.
        const int elements = int{packed_bytes} /
                             (bytes == 1   ? 1
                              : bytes <= 4 ? 4
                                           : 8) *
                             (transposes ? 2 : 1);
        const auto fewest_rows =
            static_cast<int>(transposes ? (b_.rows < 2 * short_run ? b_.rows : short_run) : 1);
        if (may_cut_rows()) b_.columns = in_whole_rows(columns_near(elements / fewest_rows));
        // Whole rows that are packed only once take no more room for being many (3 times on
        // `tril`).
        if (!packs_each_row && !transposes && b_.columns == s_.extent[b_.column_loop]) return;
        const index_t rows = most(elements / static_cast<int>(b_.columns), fewest_rows);
        if (rows < b_.rows) b_.rows = rows > short_run ? rows - rows % short_run : rows;
    }

    /// A few rows, as in a pooling, do not repay a state. They are taken with the next reduced loop
    /// (4.3 times).
    void choose_planes() {
        if (!b_.is_across || !s_.reduces() || kernels_of(s_).is_compute_bound) return;
        int loop = b_.row_loop + 1;
        while (loop < s_.loops && !is_reduced(loop)) ++loop;
        if (loop == s_.loops || s_.extent[b_.row_loop] > rows_in_flight) return;
        for (const operand& o : s_.inputs())
            if (o.range != nullptr || !o.is_affine()) return;
        b_.plane_loop = loop;
        b_.planes = least(s_.extent[loop], shortest_chain / b_.rows);
        if (const index_t bytes = packed_along(loop); bytes > 2 * packed_bytes)
            b_.columns = columns_near(b_.columns * 2 * packed_bytes / bytes);
    }

    /// The bytes of a block that have to be packed anew for each step of a loop.
    index_t packed_along(int loop) const {
        index_t size = 0;
        for (int k = 0; k < s_.input_count; ++k)
            if (bindings_[k].is_packed && s_.first[k].stride[loop] != 0)
                size += s_.first[k].element->size;
        return size * b_.planes * b_.rows * b_.columns;
    }

    /// The kernel across rows can go through the blocks along a third loop by itself (4.5 times on
    /// a pooling).
    void choose_batch() {
        if (!b_.is_across || !s_.reduces() || b_.has_packed_output || s_.accumulates_over_tiles() ||
            b_.columns < s_.extent[b_.column_loop])
            return;
        int loop = none;
        for (int k = 0; k < s_.loops; ++k)
            if (!is_reduced(k) && k != b_.column_loop &&
                (loop == none ||
                 (s_.extent[loop] < shortest_chain && s_.extent[k] > s_.extent[loop])))
                loop = k;
        if (loop == none || s_.extent[loop] <= 1) return;
        // Small blocks are packed together, and gain more by that than by prefetching (4 times).
        const index_t bytes = packed_along(loop);
        if (bytes == 0 ? b_.prefetch.of != nullptr : bytes > packed_bytes) return;
        b_.batch_strides = g_.memory.take<index_t>(s_.inputs_and_outputs() + 1);
        for (int k = 0; k < s_.inputs_and_outputs(); ++k) {
            const operand& o = s_.first[k];
            if (!o.is_affine() || o.range != nullptr) return;
            const bool is_in_tile = bindings_[k].is_packed && o.stride[loop] != 0;
            b_.batch_strides[k] =
                (is_in_tile ? b_.block_pitch(o) : o.stride[loop]) * o.element->size;
        }
        b_.prefetch = {};
        b_.batch_loop = loop;
        b_.batch = least(s_.extent[loop], bytes == 0 ? INT64_MAX : 2 * packed_bytes / bytes);
        b_.batch_strides[s_.inputs_and_outputs()] = 0;
    }

    /// Small blocks cost as much to aim at as to run, so the cursor advances to most (2 times).
    void choose_advance() {
        int k = 0;
        while (k < s_.loops && b_.span_of(b_.visit[k]) >= s_.extent[b_.visit[k]]) ++k;
        b_.advanced_loop = none;
        if (k == s_.loops || is_reduced(b_.visit[k]) || b_.states_step != 0) return;
        const int loop = b_.visit[k];
        for (int i = 0; i < s_.inputs_and_outputs(); ++i) {
            const operand& o = s_.first[i];
            if (!o.is_affine() || o.range != nullptr) return;
            binding& p = bindings_[i];
            p.advance_bytes = o.stride[loop] * b_.span_of(loop) * o.element->size;
            p.repacks = i < s_.input_count && !b_.is_packing_only && p.first_alike == i &&
                        p.advance_bytes != 0;
        }
        b_.advanced_loop = loop;
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
