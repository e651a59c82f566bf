// Runs one stage on one tile, block by block.
#pragma once

#include <tenfold/cpu/runtime/cursor.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// A range of one loop of a stage. That of a reduced loop leaves its states unfinished.
struct portion {
    /// Stands for the loops over tiles, taken as one.
    static constexpr int all_tiles = -2;

    int loop = none;
    index_t begin = 0, end = 0;
};

class tile_runner {
  public:
    /// The starts of the operands must be set. `shape` has the extents along the uneven axes.
    tile_runner(const workplace& place, int id, const index_t* tile, portion range,
                const loop_dims& shape)
        : s_(place.g[id]), b_(place.blockings[id]), cursor_(place, id), portion_(range),
          states_(b_.states_at == none ? nullptr : place.local + b_.states_at) {
        for (int k = 0; k < s_.loops + s_.tile_loops; ++k) {
            at_[k] = k < s_.loops ? begin_of(k) : tile[k - s_.loops];
            end_[k] = k == range.loop ? range.end : s_.extent[k];
        }
        for (axis_set rest = s_.uneven; rest != 0; rest &= rest - 1)
            if (const int axis = std::countr_zero(rest); s_.loop_of[axis] != none)
                end_[s_.loop_of[axis]] = shape[axis] * s_.unit[axis];
    }

    void run() {
        for (;;) {
            aim();
            index_t more = 0;
            if (const int loop = b_.advanced_loop; loop != none) {
                more = most((end_of(loop) - at_[loop]) / b_.span_of(loop) - 1, 0);
                at_[loop] += more * b_.span_of(loop);
            }
            for (cursor_.launch(); more > 0; --more) {
                cursor_.advance();
                cursor_.launch();
            }
            if (cursor_.may_stop()) return;
            int k = 0;
            for (; k < s_.loops; ++k) {
                const int loop = b_.visit[k];
                at_[loop] += b_.span_of(loop);
                if (at_[loop] < end_of(loop)) break;
                at_[loop] = begin_of(loop);
            }
            if (k == s_.loops) return;
            if (!contains(s_.reduced_loops, b_.visit[k])) states_ += b_.states_step;
        }
    }

  private:
    const planned_stage& s_;
    const blocking& b_;
    cursor cursor_;
    portion portion_;
    std::byte* states_;
    loop_dims at_, end_;

    /// Has the stage's cursor go to the block that is due.
    void aim() const {
        const auto left = [&](int loop, index_t full) {
            return loop == none ? 1 : least(full, end_of(loop) - at_[loop]);
        };
        block& b = cursor_.aim(at_, left(b_.row_loop, b_.rows), left(b_.column_loop, b_.columns),
                               left(b_.plane_loop, b_.planes), left(b_.batch_loop, b_.batch));
        b.states = states_;
        for (axis_set rest = s_.reduced_loops; rest != 0; rest &= rest - 1) {
            const int loop = std::countr_zero(rest);
            b.is_first = b.is_first && at_[loop] == begin_of(loop);
            b.is_last =
                b.is_last && loop != portion_.loop && at_[loop] + b_.span_of(loop) >= end_of(loop);
        }
    }

    index_t begin_of(int loop) const { return loop == portion_.loop ? portion_.begin : 0; }
    index_t end_of(int loop) const { return end_[loop]; }
};

inline void run_tile(const workplace& w, int id, const index_t* tile, portion range) {
    const planned_stage& s = w.g[id];
    binding* next = w.bindings_of(s);
    for (const operand& o : s.operands()) {
        index_t& start = (next++)->start = o.offset;
        for (int t = 0; t < s.tile_loops; ++t) start += tile[t] * o.stride[s.loops + t];
    }
    loop_dims shape;
    for (int t = 0; t < s.tile_loops; ++t) {
        const int axis = s.tiled[t];
        shape[axis] = least(s.tile[axis], s.shape[axis] - tile[t] * s.tile[axis]);
    }
    tile_runner(w, id, tile, range, shape).run();
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
