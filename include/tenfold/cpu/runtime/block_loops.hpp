// Chooses the two loops of a stage that its kernel runs.
#pragma once

#include <tenfold/cpu/runtime/blocking.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

class loop_chooser {
  public:
    loop_chooser(const planned_stage& s, blocking& into)
        : s_(s), b_(into), lanes_(kernels_of(s).lanes) {}

    void run() {
        b_.merges_rows = b_.is_across = false;
        b_.column_loop = 0;
        b_.row_loop = 1;
        b_.run = kernels_of(s_).short_rows;
        if (has_short_rows()) return;
        b_.run = kernels_of(s_).every_other;
        if (takes_every_other()) return;
        if (s_.accumulates()) choose_reduction_loops();
        else choose_map_loops();
        b_.run = b_.is_across ? kernels_of(s_).across : kernels_of(s_).along;
    }

  private:
    const planned_stage& s_;
    blocking& b_;
    index_t lanes_;

    bool is_reduced(int loop) const { return contains(s_.reduced_loops, loop); }
    index_t short_row() const { return cpu::short_row(lanes_); }

    bool has_short_rows() const {
        const stage_kernels& kernels = kernels_of(s_);
        return s_.extent[0] == kernels.static_columns && s_.extent[1] >= 4 * lanes_ &&
               !contains(s_.uneven_loops, 0) &&
               (!s_.reduces() || (is_reduced(0) && !is_reduced(1) && s_.count == s_.extent[0])) &&
               std::all_of(s_.first, &s_.position(), [&](const operand& o) {
                   return o.is_affine() &&
                          kernels.is_short_row(o.stride[1], o.stride[0], &o == &s_.output());
               });
    }

    /// As in halving an image. Packing would take 1.5 times as long, but can stream.
    bool takes_every_other() const {
        return kernels_of(s_).halves_rows_of(s_.extent[0]) && !s_.reads_output &&
               !contains(s_.uneven_loops, 0) && s_.output().stride[0] == 1 &&
               (s_.output().from == source::stage || s_.result_bytes(s_.shape) < streaming_bytes) &&
               std::ranges::all_of(s_.inputs(), [](const operand& o) {
                   return o.is_affine() && o.range == nullptr && o.stride[0] == 2;
               });
    }

    /// The innermost loop that is long enough to run lanes along, or else the longest.
    template <class F> int first_long_loop(F is_long) const {
        int longest = 0;
        for (int k = 0; k < s_.loops; ++k) {
            if (is_long(k)) return k;
            if (s_.extent[k] > s_.extent[longest]) longest = k;
        }
        return longest;
    }

    /// Whether rows of middling length are better merged too, because that packs nothing more than
    /// one repeated row, for enough rows. Without this, `flip(x, 1) + row` over rows of 50
    /// takes 1.7 times as long.
    bool merges_freely() const {
        if (s_.extent[1] < rows_in_flight || s_.extent[0] >= middling_row) return false;
        return std::all_of(s_.first, &s_.position(), [&](const operand& o) {
            const index_t pitch = o.stride[1], step = o.stride[0];
            return o.is_affine() &&
                   (pitch == 0 || pitch == step * s_.extent[0] || step == -1 || step == 2);
        });
    }

    /// The operands that are packed only if rows are merged. Each costs a pass (2 times on a
    /// stencil).
    index_t packed_to_merge() const {
        return std::count_if(s_.first, &s_.position(), [&](const operand& o) {
            return o.is_affine() && o.stride[0] == 1 && o.stride[1] != 0 &&
                   o.stride[1] != s_.extent[0];
        });
    }

    void choose_map_loops() {
        const index_t row = s_.extent[0], plane = row * s_.extent[1];
        if (row >= short_row() ||
                    (row >= lanes_ && (s_.extent[1] < rows_in_flight || packed_to_merge() > 1))
                ? merges_freely()
                : s_.extent[1] > 1 && (plane >= short_row() || s_.loops == 2)) {
            b_.merges_rows = !contains(s_.uneven_loops, 0) && lanes_ > 1;
            if (b_.merges_rows) return;
        } else if (row < lanes_) {
            b_.column_loop = first_long_loop([&](int k) { return s_.extent[k] >= short_row(); });
            if (b_.column_loop != 0) b_.row_loop = 0;
            return;
        }
        // An operand that runs across the rows is packed along the loop in which it is contiguous
        // (10 times).
        for (const operand& o : s_.inputs())
            for (int k = 2; k < s_.loops && magnitude(o.stride[0]) > 1; ++k)
                if (magnitude(o.stride[k]) == 1) b_.row_loop = k;
    }

    /// A reduction has no direction, so it need not reverse its inputs to pack them (4 times).
    void reverse_inner_loop() {
        if (!s_.reduces() || s_.info->indexed || lanes_ == 1 || contains(s_.uneven_loops, 0))
            return;
        bool descends = false;
        for (const operand& o : s_.inputs()) {
            if (o.stride[0] > 0 || !o.is_affine()) return;
            descends = descends || o.stride[0] < 0;
        }
        if (!descends) return;
        for (operand& o : s_.operands()) {
            o.offset += (s_.extent[0] - 1) * o.stride[0];
            o.stride[0] = -o.stride[0];
        }
    }

    /// A long loop over results along which windows slide, or none. Lanes across those have no row
    /// to end (3 times on a filter of 101 taps).
    int sliding_loop() const {
        for (int k = 1; k < s_.loops && s_.reduces() && b_.column_loop == 0 && is_reduced(0); ++k) {
            if (is_reduced(k) || s_.extent[k] < middling_row) continue;
            bool slides = false, fits = true;
            for (const operand& o : s_.inputs()) {
                slides = slides || (o.stride[0] == 1 && o.stride[k] == 1);
                fits = fits && o.is_affine() && (o.stride[k] == 0 || o.stride[k] == 1);
            }
            if (slides && fits) return k;
        }
        return none;
    }

    /// Whether results that do not fill a register still take the lanes, as nothing is packed then
    /// (6 times on a depthwise convolution), or little, as in a pooling (2 times). Only a long
    /// reduction packs cheaply.
    bool repays_spare_lanes(int loop) const {
        const bool is_long = s_.reduces() && s_.count >= middling_row;
        const index_t longest_step = s_.reduces() && s_.count <= shortest_chain ? 4 : 1;
        return s_.extent[loop] >= (is_long ? 2 : 1) * shortest_row &&
               s_.output().stride[loop] == 1 &&
               std::ranges::all_of(s_.inputs(), [&](const operand& o) {
                   return o.is_affine() && o.stride[loop] >= 0 && o.stride[loop] <= longest_step;
               });
    }

    void choose_reduction_loops() {
        reverse_inner_loop();
        b_.column_loop = first_long_loop([&](int k) {
            return s_.extent[k] >= (is_reduced(k) ? short_row() : most(lanes_, 4)) ||
                   (!is_reduced(k) && repays_spare_lanes(k));
        });
        if (const int loop = sliding_loop(); loop != none) b_.column_loop = loop;
        if (kernels_of(s_).across == nullptr && !is_reduced(b_.column_loop)) b_.column_loop = 0;
        b_.is_across = !is_reduced(b_.column_loop);
        b_.row_loop = 0;
        while (is_reduced(b_.row_loop) != b_.is_across) ++b_.row_loop;
        if (s_.reduces() && !s_.info->indexed && lanes_ > 1) merge_reduced_rows();
    }

    /// An operand that lies along neither loop of the block would be packed one element at a time.
    /// If it lies along another reduced loop, as in `sum(a * transpose(b))`, the block is a
    /// rectangle of two reduced loops instead, which the kernel takes as one run (11 times).
    void merge_reduced_rows() {
        const int own = b_.is_across ? b_.row_loop : b_.column_loop;
        int other = none;
        for (const operand& o : s_.inputs()) {
            const index_t step = magnitude(o.stride[b_.column_loop]);
            if (!o.is_affine() || o.range != nullptr || (b_.is_across && step == 1)) return;
            for (int k = 0; k < s_.loops && step > 1 && o.stride[b_.row_loop] != 1; ++k)
                if (is_reduced(k) && o.stride[k] == 1) other = k;
        }
        if (other == none || (b_.is_across && s_.extent[own] * s_.extent[other] < middling_row))
            return;
        b_.merges_rows = true;
        b_.is_across = false;
        b_.column_loop = static_cast<int>(least(own, other));
        b_.row_loop = static_cast<int>(most(own, other));
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
