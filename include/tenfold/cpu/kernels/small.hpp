// The small kernel of a stage: a nest of plain loops, with one register of lanes or with none. It
// starts much sooner than the others, and with no lanes it takes any strides.
#pragma once

#include <tenfold/cpu/kernels/inline_value.hpp>
#include <tenfold/cpu/kernels/states.hpp>
#include <tenfold/cpu/light/stage.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Whether a stage is worth compiling with lanes again, in a direction. A reducer that is
/// compute-bound, or a scan along rows, does better in its own kernel.
template <class Stage> constexpr bool has_small_lanes(direction way) {
    if constexpr (narrow_width_t<Stage>::lanes == 1) return false;
    else if constexpr (Stage::kind == stage_kind::map) return way == direction::along;
    else if constexpr (Stage::reduces)
        return !Stage::reducer_type::is_compute_bound &&
               (way == direction::across || !Stage::reducer_type::may_stop);
    else return way == direction::across && !Stage::indexed;
}

template <class Stage, class = std::make_integer_sequence<int, decltype(Stage::formula)::operands>>
class small_loops;

/// A copy of what the kernel is given, which stores cannot alias.
template <class Stage, int... Js> class small_loops<Stage, std::integer_sequence<int, Js...>> {
    using T = typename Stage::type;
    using narrow = narrow_width_t<Stage>;
    using scalar = simd::one_lane;
    static constexpr int inputs = sizeof...(Js);

  public:
    /// The loops with these numbers make the columns, the rows and the planes.
    TENFOLD_INLINE small_loops(const Stage& code, const light_operand* operands,
                               const kernel_loops& loops, int columns, int rows, int planes)
        : stage_(code), inputs_{stream{operands[Js].data, operands[Js].stride[loops.axis[rows]],
                                       operands[Js].stride[loops.axis[columns]],
                                       operands[Js].stride[loops.axis[planes]]}...},
          output_(static_cast<T*>(const_cast<void*>(operands[inputs].data))),
          pitch_(operands[inputs].stride[loops.axis[rows]]),
          step_(operands[inputs].stride[loops.axis[columns]]), columns_(loops.count[columns]),
          rows_(loops.count[rows]), planes_(loops.count[planes]) {}

    /// Goes on to step `done` of the first outer loop, if there is one.
    TENFOLD_INLINE bool advance(const light_operand* operands, axis_set outer,
                                const index_t* extent, index_t done) {
        if (outer == 0) [[likely]]
            return false;
        const int axis = std::countr_zero(outer);
        if (done == extent[axis]) return false;
        ((inputs_[Js].data =
              advanced(inputs_[Js].data, operands[Js].stride[axis] * operands[Js].element->size)),
         ...);
        output_ += operands[inputs].stride[axis];
        return true;
    }

    /// output[r, c] = formula[r, c]
    template <bool Lanes> TENFOLD_INLINE void map() const {
        index_t row = 0;
        do {
            index_t column = 0;
            if constexpr (Lanes) {
                // The last step ends with the row. It loads first, as the output may be an input.
                // No row under `shortest_row` is given lanes.
                auto last = at<narrow, (narrow::lanes > shortest_row)>(
                    row, most(columns_ - narrow::lanes, 0));
                last.live = static_cast<int>(least(columns_, narrow::lanes));
                auto held = inline_value(stage_.formula, last);
                for (; column < last.column; column += narrow::lanes) map_step<narrow>(row, column);
                store(last, held);
            } else { // unrolled by two (1.3 times)
                do {
                    map_step<scalar>(row, column);
                    if (++column == columns_) break;
                    map_step<scalar>(row, column);
                } while (step_singly(column), column < columns_);
            }
        } while (++row < rows_);
    }

    /// output[c] = the reduction of formula[:, :, c], or output[:, c] = the scan of formula[:, c]
    template <class Width> TENFOLD_INLINE void across() const {
        constexpr bool has_lanes = Width::lanes > 1;
        index_t column = 0;
        if constexpr (Stage::reduces) {
            if (const index_t count = rows_ * planes_;
                count <= Stage::reducer_type::chain && columns_ >= Width::lanes) {
                do { // the last step ends with the row
                    auto lanes = at<Width, false>(
                        0, has_lanes ? least(column, columns_ - Width::lanes) : column);
                    store(lanes,
                          finish_chain(stage_.reducer, reduce_chain(lanes, rows_, planes_), count));
                } while ((column += Width::lanes) < columns_);
                return;
            }
            do {
                auto lanes = at<Width, has_lanes>(0, column);
                store(lanes, reduce_chains(lanes));
            } while ((column += Width::lanes) < columns_);
        } else {
            for (; column + Width::lanes <= columns_; column += Width::lanes)
                scan_column(at<Width, false>(0, column));
            if constexpr (has_lanes)
                if (column < columns_) scan_column(at<Width, true>(0, column));
        }
    }

    /// output[r] = the reduction of formula[:, r, :]
    TENFOLD_INLINE void along() const {
        index_t row = 0;
        do output_[row * pitch_] = reduce_row(row);
        while (++row < rows_);
    }

  private:
    Stage stage_;
    array<stream, inputs> inputs_;
    T* output_;
    index_t pitch_, step_, columns_, rows_, planes_;

    template <class Width, bool Partial>
    TENFOLD_INLINE auto at(index_t row, index_t column, index_t plane = 0) const {
        return lanes_at<Width, Partial>{
            inputs_.begin(), row, column,
            Partial ? static_cast<int>(least(columns_ - column, Width::lanes)) : Width::lanes,
            plane};
    }

    template <class Width, bool Partial, class P>
    TENFOLD_INLINE void store(const lanes_at<Width, Partial>& lanes, const P& result) const {
        T* const row = output_ + lanes.row * pitch_;
        // The lanes are made anew, so that no call is given the address of this object.
        if constexpr (Width::lanes == 1) row[lanes.column * step_] = result;
        else if (Partial && lanes.live != Width::lanes)
            lanes_at<Width, Partial>{nullptr, 0, lanes.column, lanes.live}.store(row, result);
        else lanes_at<Width, false>{nullptr, 0, lanes.column}.store(row, result);
    }

    template <class Width> TENFOLD_INLINE void map_step(index_t row, index_t column) const {
        auto lanes = at<Width, false>(row, column);
        store(lanes, inline_value(stage_.formula, lanes));
    }

    template <class Lanes> TENFOLD_INLINE void scan_column(Lanes lanes) const {
        const auto& scanner = stage_.scanner;
        auto state = scanner.start(inline_value(stage_.formula, lanes), 0);
        while (store(lanes, scanner.finish(state)), step_singly(lanes.row), lanes.row < rows_)
            state = scanner.combine(state,
                                    scanner.start(inline_value(stage_.formula, lanes), lanes.row));
    }

    /// The partial result of some rows in some planes, from where the lanes are.
    template <class Width, bool Partial>
    TENFOLD_INLINE auto reduce_chain(lanes_at<Width, Partial> lanes, index_t rows,
                                     index_t planes = 1) const {
        using reducer_type = typename Stage::reducer_type;
        using values = input_lanes_t<Stage, Width>;
        const reducer_type& reducer = stage_.reducer;
        auto partial = reducer.start(values(typename reducer_type::input_type{}));
        index_t k = 0;
        const auto add_plane = [&](auto from) TENFOLD_ALWAYS_INLINE {
            const index_t end = k + rows;
            do {
                values x = inline_value(stage_.formula, from);
                if (reducer_type::needs_sample && k == 0) partial = reducer.start(x);
                partial = reducer.add(partial, x, k);
            } while (++from.row, step_singly(k), k < end);
        };
        add_plane(lanes);
        if (planes > 1) [[unlikely]]
            while (++lanes.plane < planes) add_plane(lanes);
        return partial;
    }

    template <class Width, bool Partial>
    TENFOLD_INLINE auto reduce_chains(lanes_at<Width, Partial> lanes) const {
        using reducer_type = typename Stage::reducer_type;
        const reducer_type& reducer = stage_.reducer;
        auto state = reducer.widen(
            reducer.start(input_lanes_t<Stage, Width>(typename reducer_type::input_type{})),
            coverage{0});
        for (index_t done = 0;;) {
            const index_t count = least(rows_ - lanes.row, reducer_type::chain);
            auto added = reducer.widen(reduce_chain(lanes, count), coverage{count, done, 1});
            if (done == 0) state = added;
            else state = reducer.merge(state, added);
            done += count;
            lanes.row += count;
            if (lanes.row < rows_) continue;
            if (++lanes.plane == planes_) return reducer.finish(state, done);
            lanes.row = 0;
        }
    }

    TENFOLD_INLINE T reduce_row(index_t row) const {
        using reducer_type = typename Stage::reducer_type;
        using values = input_lanes_t<Stage, narrow>;
        const reducer_type& reducer = stage_.reducer;
        auto state = empty_state(reducer);
        for (index_t done = 0, column = 0, plane = 0;;) {
            const index_t begin = column,
                          end = least(begin + reducer_type::chain * narrow::lanes, columns_);
            typename reducer_type::input_type sample{};
            if constexpr (reducer_type::needs_sample)
                sample = inline_value(stage_.formula, at<scalar, false>(row, column, plane));
            auto partial = reducer.start(values(sample));
            for (; column + narrow::lanes <= end; column += narrow::lanes)
                partial = reducer.add(
                    partial,
                    values(inline_value(stage_.formula, at<narrow, false>(row, column, plane))), 0);
            // A few last terms come singly. They may just have been written, as in a triangular
            // solve, and a wide load would wait for the cache (1.3 times).
            constexpr bool ends_singly = narrow::lanes <= few_lanes;
            if (!ends_singly && column < end) {
                auto lanes = at<narrow, true>(row, column, plane);
                values x = inline_value(stage_.formula, lanes);
                partial = select_fields(simd::live_lanes(x, lanes.live), reducer.add(partial, x, 0),
                                        partial);
            }
            auto total = fold_to<1>(reducer, partial);
            for (; ends_singly && column < end; step_singly(column))
                total = reducer.add(
                    total, inline_value(stage_.formula, at<scalar, false>(row, column, plane)), 0);
            auto added = reducer.widen(total, coverage{end - begin});
            if (done == 0) state = added;
            else state = reducer.merge(state, added);
            done += end - begin;
            if (end < columns_) continue;
            if (++plane == planes_) return reducer.finish(state, done);
            column = 0;
        }
    }
};

/// With Lanes, it has them wherever `has_small_lanes`.
template <class Stage, bool Lanes, bool Total>
TENFOLD_INLINE void run_small(const Stage& code, const light_operand* operands,
                              const kernel_loops& loops, axis_set outer = 0,
                              const index_t* extent = nullptr) {
    using enum direction;
    constexpr bool is_map = Stage::kind == stage_kind::map;
    index_t done = 0;
    if constexpr (Lanes && has_small_lanes<Stage>(along)) {
        if (loops.way == along) {
            small_loops<Stage> nest(code, operands, loops, 0, is_map ? 1 : 2, 1);
            do {
                if constexpr (is_map) nest.template map<true>();
                else nest.along();
            } while (nest.advance(operands, outer, extent, ++done));
            return;
        }
    }
    small_loops<Stage> nest(code, operands, loops, is_map ? 0 : 2, is_map ? 1 : 0, 1);
    if constexpr (Lanes && !Total && has_small_lanes<Stage>(across)) {
        if (loops.way == across) {
            do nest.template across<narrow_width_t<Stage>>();
            while (nest.advance(operands, outer, extent, ++done));
            return;
        }
    }
    do {
        if constexpr (is_map) nest.template map<false>();
        else nest.template across<simd::one_lane>();
    } while (nest.advance(operands, outer, extent, ++done));
}

template <class Stage, bool Lanes, bool Total>
[[gnu::noinline]] TENFOLD_FLAT void small_kernel(const void* code, const light_operand* operands,
                                                 const light_loops& loops) {
    run_small<Stage, Lanes, Total>(*static_cast<const Stage*>(code), operands, loops,
                                   Total ? 0 : loops.outer, loops.extent.begin());
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
