// A copy of any rank between two strided places, as the fewest and largest rectangles.
#pragma once

#include <tenfold/cpu/runtime/copy.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

class copy_nest {
  public:
    /// The rotation of the innermost loop, as in a `rectangle`.
    explicit copy_nest(index_t rotation = 0) : rotation_(rotation) {
        loops_[0] = loops_[1] = {1, 0, 0}; // a rectangle has two loops, however few are added
    }

    /// Puts a loop around the others, or lengthens the last if both sides go on evenly.
    void add(copy_loop outer) {
        if (outer.count == 1) return;
        copy_loop& last = loops_[most(count_ - 1, 0)];
        if (count_ > (rotation_ != 0 ? 1 : 0) && outer.to == last.to * last.count &&
            outer.from == last.from * last.count)
            last.count *= outer.count;
        else loops_[count_++] = outer;
    }

    void swap_sides() {
        for (int k = 0; k < count_; ++k) std::swap(loops_[k].to, loops_[k].from);
    }

    /// Calls f with the offsets of each rectangle on both sides, and with its rows and columns.
    template <std::invocable<index_t, index_t, copy_loop, copy_loop> F>
    void for_each_rectangle(const F& f) {
        // The longest loop gives the rows of rectangles that would be tiny (20 times).
        for (int k = 2; k < count_ && loops_[0].count * loops_[1].count <= few_elements; ++k)
            if (loops_[k].count > loops_[1].count) std::swap(loops_[1], loops_[k]);
        visit(f, most(count_ - 1, 1), 0, 0);
    }

    void copy(const element_routines& element, void* to, const void* from) {
        for_each_rectangle([&](index_t to_at, index_t from_at, copy_loop rows, copy_loop columns) {
            void* const written = static_cast<std::byte*>(to) + to_at * element.size;
            const void* const read = advanced(from, from_at * element.size);
            if (columns.to == 1)
                pack(element, written, read,
                     {rows.count, columns.count, rows.from, columns.from, rows.to, rotation_});
            else if (columns.from == 1)
                unpack(element, written, read,
                       {rows.count, columns.count, rows.to, columns.to, rows.from});
            else element.copy_singly(written, read, rows, columns);
        });
    }

  private:
    array<copy_loop, max_rank> loops_;
    int count_ = 0;
    index_t rotation_;

    template <std::invocable<index_t, index_t, copy_loop, copy_loop> F>
    void visit(const F& f, int loop, index_t to, index_t from) const {
        if (loop == 1) return f(to, from, loops_[1], loops_[0]);
        for (index_t k = 0; k < loops_[loop].count; ++k)
            visit(f, loop - 1, to + k * loops_[loop].to, from + k * loops_[loop].from);
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
