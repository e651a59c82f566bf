// The small kernel of a stage: a nest of plain loops, with one register of lanes or with none. It
// starts much sooner than the others, and with no lanes it takes any strides.
#pragma once

#include <tenfold/cpu/kernels/lanes.hpp>
#include <tenfold/cpu/kernels/states.hpp>
#include <tenfold/cpu/light/stage.hpp>
#include <tenfold/plan/program.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Steps on, so that the compiler keeps the loop as it is. Vectorised or as a memcpy, it would take
/// longer to start than to run.
TENFOLD_INLINE void step_singly(index_t& k) {
    ++k;
    __asm__ volatile("" :);
}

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

    /// output[r, c] = formula[r, c]
    template <bool Lanes> TENFOLD_INLINE void map() const {
        index_t row = 0;
        do {
            index_t column = 0;
            if constexpr (Lanes) {
                for (; column < whole(); column += narrow::lanes)
                    map_step<narrow, false>(row, column);
                if (rest() > 0) map_step<narrow, true>(row, whole(), rest());
            } else {
                do map_step<scalar, false>(row, column);
                while (step_singly(column), column < columns_);
            }
        } while (++row < rows_);
    }

    /// output[c] = the reduction of formula[:, :, c], or output[:, c] = the scan of formula[:, c]
    template <class Width> TENFOLD_INLINE void across() const {
        index_t column = 0;
        do {
            if constexpr (Stage::reduces)
                store(at<Width, (Width::lanes > 1)>(0, column), reduce_column<Width>(column));
            else scan_column<Width>(column);
        } while ((column += Width::lanes) < columns_);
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

    template <class Lanes> TENFOLD_FLAT TENFOLD_FUSED auto value(const Lanes& lanes) const {
        return stage_.formula.template run<0>(lanes);
    }

    /// The columns that fill their lanes, and the others.
    TENFOLD_INLINE index_t whole() const { return columns_ & -index_t{narrow::lanes}; }
    TENFOLD_INLINE int rest() const { return static_cast<int>(columns_ & (narrow::lanes - 1)); }

    template <class Width, bool Partial>
    TENFOLD_INLINE auto at(index_t row, index_t column, index_t plane = 0) const {
        return lanes_at<Width, Partial>{
            inputs_.begin(), row, column,
            Partial ? static_cast<int>(least(columns_ - column, Width::lanes)) : Width::lanes,
            plane};
    }

    template <class Width, bool Partial, class P>
    TENFOLD_INLINE void store(const lanes_at<Width, Partial>& lanes, const P& result) const {
        if constexpr (Width::lanes == 1)
            output_[lanes.row * pitch_ + lanes.column * step_] = result;
        else lanes.store(output_ + lanes.row * pitch_, result);
    }

    template <class Width, bool Partial>
    TENFOLD_INLINE void map_step(index_t row, index_t column, int live = Width::lanes) const {
        lanes_at<Width, Partial> lanes{inputs_.begin(), row, column, live};
        store(lanes, value(lanes));
    }

    template <class Width> TENFOLD_INLINE void scan_column(index_t column) const {
        const auto& scanner = stage_.scanner;
        auto lanes = at<Width, (Width::lanes > 1)>(0, column);
        auto state = scanner.start(value(lanes), 0);
        while (store(lanes, scanner.finish(state)), step_singly(lanes.row), lanes.row < rows_)
            state = scanner.combine(state, scanner.start(value(lanes), lanes.row));
    }

    template <class Width> TENFOLD_INLINE auto reduce_column(index_t column) const {
        using reducer_type = typename Stage::reducer_type;
        using values = input_lanes_t<Stage, Width>;
        const reducer_type& reducer = stage_.reducer;
        auto lanes = at<Width, (Width::lanes > 1)>(0, column);
        auto state =
            reducer.widen(reducer.start(values(typename reducer_type::input_type{})), coverage{0});
        for (index_t done = 0;;) {
            const index_t begin = lanes.row, end = least(begin + reducer_type::chain, rows_);
            values x = value(lanes);
            auto partial = reducer.add(reducer.start(x), x, 0);
            while (step_singly(lanes.row), lanes.row < end)
                partial = reducer.add(partial, values(value(lanes)), lanes.row - begin);
            if constexpr (reducer_type::ends_with_partial)
                if (end - begin == rows_ * planes_) return partial;
            auto added = reducer.widen(partial, coverage{end - begin, done, 1});
            if (done == 0) state = added;
            else state = reducer.merge(state, added);
            done += end - begin;
            if (end < rows_) continue;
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
                sample = value(at<scalar, false>(row, column, plane));
            auto partial = reducer.start(values(sample));
            for (; column + narrow::lanes <= end; column += narrow::lanes)
                partial =
                    reducer.add(partial, values(value(at<narrow, false>(row, column, plane))), 0);
            if (column < end) {
                lanes_at<narrow, true> lanes{inputs_.begin(), row, column, rest(), plane};
                values x = value(lanes);
                partial = select_fields(simd::live_lanes(x, lanes.live), reducer.add(partial, x, 0),
                                        partial);
            }
            auto added = reducer.widen(fold_to<1>(reducer, partial), coverage{end - begin});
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
                              const kernel_loops& loops) {
    using enum direction;
    if constexpr (Stage::kind == stage_kind::map) {
        small_loops<Stage> all(code, operands, loops, 0, 1, 1);
        if constexpr (Lanes && has_small_lanes<Stage>(along))
            if (loops.way == along) return all.template map<true>();
        all.template map<false>();
    } else {
        if constexpr (Lanes && has_small_lanes<Stage>(along))
            if (loops.way == along)
                return small_loops<Stage>(code, operands, loops, 0, 2, 1).along();
        small_loops<Stage> all(code, operands, loops, 2, 0, 1);
        if constexpr (Lanes && !Total && has_small_lanes<Stage>(across))
            if (loops.way == across) return all.template across<narrow_width_t<Stage>>();
        all.template across<simd::one_lane>();
    }
}

template <class Stage, bool Lanes, bool Total>
[[gnu::noinline]] TENFOLD_FLAT void small_kernel(const void* code, const light_operand* operands,
                                                 const kernel_loops& loops) {
    run_small<Stage, Lanes, Total>(*static_cast<const Stage*>(code), operands, loops);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
